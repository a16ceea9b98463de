//! Faults on request, to test what follows them: `SOUPGLASS_FAULT=device-lost:40` loses the device
//! at the 40th submission, and `surface-lost:5` the window's surface at the 5th frame.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

/// Counts one chance for the fault of this name, and says whether it is the one.
pub(crate) fn strikes(name: &str) -> bool {
    static PLANNED: LazyLock<Option<(String, AtomicI64)>> = LazyLock::new(|| {
        let plan = std::env::var("SOUPGLASS_FAULT").ok()?;
        let (name, count) = plan.split_once(':')?;
        Some((name.into(), AtomicI64::new(count.parse().ok()?)))
    });
    PLANNED.as_ref().is_some_and(|(planned, left)| planned == name && left.fetch_sub(1, Relaxed) == 1)
}
