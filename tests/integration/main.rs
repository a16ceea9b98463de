//! Everything that is tested from outside. It is one binary, because each would link wgpu again.

mod cases;
mod conformance;
mod families;
mod formats;
mod golly;
mod pasted;
mod pictures;
mod rules;
mod skip;
mod support;

#[cfg(feature = "app")]
mod program {
    mod census;
    mod commands;
    mod comparing;
    mod docs;
    #[cfg(target_os = "linux")]
    mod faults;
    #[cfg(target_os = "linux")]
    mod gpu_faults;
    mod inputs;
    #[cfg(unix)]
    mod losses;
    mod pictures;
    mod promises;
    #[cfg(target_os = "linux")]
    mod queue;
    mod runner;
    #[cfg(target_os = "linux")]
    mod signals;
    #[cfg(target_os = "linux")]
    mod window;
}
