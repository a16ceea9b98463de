//! Describes the computer that the program runs on, for `soupglass doctor` and for reports. People
//! post that description, so it must not name the host or the user.

use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// Returns the operating system with its version, and the processor's architecture.
pub(crate) fn system() -> String {
    let name = System::long_os_version().unwrap_or("unknown".into());
    format!("{name}, {}", std::env::consts::ARCH)
}

/// Returns the processor's brand name.
pub(crate) fn processor() -> String {
    let machine =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let cpu = machine
        .as_ref()
        .ok()
        .and_then(|machine| machine.cpus().first());
    cpu.map_or("unknown", |cpu| cpu.brand().trim()).into()
}
