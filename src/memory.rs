//! Asks how much memory is left before taking a lot of it.

use crate::{Error, Result};
use sysinfo::{MemoryRefreshKind, System};

/// Asking costs more than an allocation below this size.
const TRIFLE: u128 = 32 << 20;

/// Bytes that this process can still take: the least that the machine, its container and its
/// address-space limit allow.
pub(crate) fn available() -> u64 {
    if !sysinfo::IS_SUPPORTED_SYSTEM {
        return u64::MAX;
    }
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // A container's page cache is given back on demand, so only its resident memory counts.
    let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    [container, address_space_left(&mut system)].into_iter().flatten().fold(system.available_memory(), u64::min)
}

#[cfg(unix)]
fn address_space_left(system: &mut System) -> Option<u64> {
    let limit = rustix::process::getrlimit(rustix::process::Resource::As).current?;
    let pid = sysinfo::get_current_pid().ok()?;
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[pid]), false);
    Some(limit.saturating_sub(system.process(pid)?.virtual_memory()))
}

#[cfg(not(unix))]
fn address_space_left(_: &mut System) -> Option<u64> {
    None
}

/// Refuses, with both sizes, if `what` needs more than is left.
pub(crate) fn require(bytes: u128, what: impl std::fmt::Display) -> Result<()> {
    if bytes < TRIFLE {
        return Ok(());
    }
    let left = u128::from(available());
    if bytes > left {
        let (needed, left) = (describe(bytes), describe(left));
        return Err(Error::machine(format!(
            "{what} is too large: it needs {needed} of memory, and {left} is available"
        )));
    }
    Ok(())
}

/// A zeroed vector, or a refusal instead of an abort.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(length: u128, what: impl std::fmt::Display) -> Result<Vec<T>> {
    let bytes = length * size_of::<T>() as u128;
    require(bytes, &what)?;
    let vector = usize::try_from(length).ok().and_then(|length| bytemuck::try_zeroed_vec(length).ok());
    vector.ok_or_else(|| Error::machine(format!("the system refused {} of memory for {what}", describe(bytes))))
}

/// A byte count as people read it.
pub(crate) fn describe(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1) {
        0 => format!("{bytes} bytes"),
        unit => format!("{:.1} {}", bytes as f64 / (1u64 << (10 * unit)) as f64, UNITS[unit]),
    }
}
