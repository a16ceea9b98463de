//! Gathers the tests that use Soupglass from outside. They form one binary, because each further
//! binary would link wgpu again.
//!
//! The modules in `program` run the `soupglass` executable through `program/runner.rs`, and the
//! others call the library. `support` and `skip` hold the helpers that they share.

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
    #[cfg(target_os = "linux")]
    mod desktop;
    mod docs;
    #[cfg(target_os = "linux")]
    mod faults;
    #[cfg(target_os = "linux")]
    mod gpu_faults;
    mod inputs;
    mod lifespans;
    #[cfg(unix)]
    mod losses;
    mod pictures;
    mod promises;
    #[cfg(target_os = "linux")]
    mod queue;
    mod reports;
    mod runner;
    mod search;
    #[cfg(target_os = "linux")]
    mod signals;
    #[cfg(unix)]
    mod soups;
    #[cfg(target_os = "linux")]
    mod window;
}
