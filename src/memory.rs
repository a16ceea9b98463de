//! Checks how much memory is left before a large allocation, so that a board or a pattern that is
//! too large gives an error instead of getting the process killed.

use crate::{Error, Result};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The size of the smallest allocation that is checked. Below it, querying the system costs more
/// than allocating.
const MIN_CHECKED_BYTES: u128 = 32 << 20;

/// Returns the bytes that this process can still allocate: the least that the machine, its
/// container, its own control group and its address-space limit allow.
pub(crate) fn available() -> u64 {
    let Ok(mut system) = System::new() else {
        return u64::MAX;
    };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let process = sysinfo::get_current_pid().ok().and_then(|id| {
        let only_memory = ProcessRefreshKind::nothing().with_memory().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, only_memory);
        system
            .process(id)
            .map(|process| (process.cgroup_limits(), process.virtual_memory()))
    });
    let (own_group, address_space_used) = process.unwrap_or_default();
    // A control group's page cache is given back on demand, so only its resident memory counts.
    let groups = [system.cgroup_limits(), own_group]
        .map(|group| group.map(|it| it.total_memory.saturating_sub(it.rss)));
    let address_space_left =
        address_space_limit().map(|limit| limit.saturating_sub(address_space_used));
    // Tests can pretend that the system does not know the figure.
    let reported = if crate::injection::should_inject("memory-unknown") {
        0
    } else if cfg!(target_os = "macos") {
        // The figure for available memory includes the pages that other programs are using there.
        system.total_memory().saturating_sub(system.used_memory())
    } else {
        system.available_memory()
    };
    // A system that reports 0 bytes does not know the figure, so the total stands in for it.
    let machine = [reported, system.total_memory()]
        .into_iter()
        .find(|&bytes| bytes > 0);
    groups
        .into_iter()
        .chain([address_space_left, machine])
        .flatten()
        .min()
        .unwrap_or(u64::MAX)
}

#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}

/// Fails if `what` needs more bytes than are available. The message gives both sizes.
pub(crate) fn require(bytes: u128, what: impl std::fmt::Display) -> Result<()> {
    if bytes < MIN_CHECKED_BYTES {
        return Ok(());
    }
    let left = u128::from(available());
    if bytes > left {
        let (needed, left) = (format_bytes(bytes), format_bytes(left));
        return Err(Error::machine(format!(
            "{what} is too large: it needs {needed} of memory, and {left} is available"
        )));
    }
    Ok(())
}

/// Allocates a zeroed vector. If memory is short, it returns an error instead of aborting.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(
    length: u128,
    what: impl std::fmt::Display,
) -> Result<Vec<T>> {
    let bytes = length * size_of::<T>() as u128;
    require(bytes, &what)?;
    let vector = usize::try_from(length)
        .ok()
        .and_then(|length| bytemuck::try_zeroed_vec(length).ok());
    vector.ok_or_else(|| {
        Error::machine(format!(
            "the system refused {} of memory for {what}",
            format_bytes(bytes)
        ))
    })
}

/// Formats a number of bytes in binary units, as in `1.5 GiB`.
pub(crate) fn format_bytes(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1) {
        0 => format!("{bytes} bytes"),
        unit => format!(
            "{:.1} {}",
            bytes as f64 / (1u64 << (10 * unit)) as f64,
            UNITS[unit]
        ),
    }
}
