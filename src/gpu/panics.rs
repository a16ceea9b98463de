//! Catches the panics that wgpu raises when a device is lost or a driver fails to start, so that
//! `device.rs` and `adapter.rs` can handle them as ordinary failures.

use std::cell::Cell;

thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });

/// Runs `work`, and returns `None` if it panics. The panic is not printed if
/// `silence_caught_panics` has been called.
pub(crate) fn catch_quietly<T>(work: impl FnOnce() -> T) -> Option<T> {
    let was_catching = IS_CATCHING.replace(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.ok()
}

/// Installs a panic hook that does not print the panics that `catch_quietly` catches. The hook is
/// global, so only the program installs it, and the library does not.
pub(crate) fn silence_caught_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_CATCHING.get() {
            report(panic);
        }
    }));
}
