//! Faults: the panics that wgpu answers a lost device with, and faults on request for tests.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });

/// `None` if `work` panics.
pub(crate) fn catch_quietly<T>(work: impl FnOnce() -> T) -> Option<T> {
    let was_catching = IS_CATCHING.replace(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.ok()
}

/// Keeps caught panics off the terminal. The hook is global, so only the program sets it, not the library.
pub(crate) fn silence_caught_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_CATCHING.get() {
            report(panic);
        }
    }));
}

/// Counts one chance for the fault of this name, and says whether it is the one that
/// `SOUPGLASS_FAULT=name:count` asks for.
pub(crate) fn strikes(name: &str) -> bool {
    static PLANNED: LazyLock<Option<(String, AtomicI64)>> = LazyLock::new(|| {
        let plan = std::env::var("SOUPGLASS_FAULT").ok()?;
        let (name, count) = plan.split_once(':')?;
        Some((name.into(), AtomicI64::new(count.parse().ok()?)))
    });
    PLANNED.as_ref().is_some_and(|(planned, left)| planned == name && left.fetch_sub(1, Relaxed) == 1)
}
