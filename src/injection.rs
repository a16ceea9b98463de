//! Faults on request, for the tests. Only their builds have the `fault-injection` feature.

/// Counts one chance for the fault of this name, and says whether it is the one that
/// `SOUPGLASS_FAULT=name:count` asks for.
#[cfg(feature = "fault-injection")]
pub(crate) fn strikes(name: &str) -> bool {
    use std::sync::LazyLock;
    use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

    static PLANNED: LazyLock<Option<(String, AtomicI64)>> = LazyLock::new(|| {
        let plan = std::env::var("SOUPGLASS_FAULT").ok()?;
        let (name, count) = plan.split_once(':')?;
        Some((name.into(), AtomicI64::new(count.parse().ok()?)))
    });
    let strikes = PLANNED.as_ref().is_some_and(|(planned, left)| planned == name && left.fetch_sub(1, Relaxed) == 1);
    if strikes {
        log::warn!("injected the fault {name}");
    }
    strikes
}

#[cfg(not(feature = "fault-injection"))]
pub(crate) fn strikes(_: &str) -> bool {
    false
}
