//! Implements `soupglass adapters`, which lists the adapters that wgpu finds on this machine. An
//! adapter is one GPU, or one software driver, as one graphics API offers it.

use super::Outcome;
use super::output::{notify, print};
use crate::Result;
use crate::gpu::adapter::{self, Adapters};
use serde_json::json;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Returns the word by which reports name a type of adapter.
pub(super) fn kind(device_type: wgpu::DeviceType) -> &'static str {
    match device_type {
        wgpu::DeviceType::DiscreteGpu => "discrete",
        wgpu::DeviceType::IntegratedGpu => "integrated",
        wgpu::DeviceType::VirtualGpu => "virtual",
        wgpu::DeviceType::Cpu => "software",
        wgpu::DeviceType::Other => "other",
    }
}

/// Prints the adapters, the best first. Finding none is not a failure.
pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let adapters = Adapters::headless();
    if adapters.iter().next().is_none() {
        notify(format_args!(
            "no GPU adapter was found; {}. The cpu engine works without one",
            adapter::DRIVER_ADVICE
        ));
    }
    let mut entries = Vec::new();
    for found in adapters.iter() {
        let (info, side, computes) = (
            &found.info,
            found.raw.limits().max_texture_dimension_2d,
            found.can_compute(),
        );
        let (name, kind) = (adapter::describe(info), kind(info.device_type));
        let driver = adapter::describe_driver(info);
        if arguments.json {
            let (backend, software) = (info.backend.to_str(), adapter::is_software(info));
            entries.push(json!({ "name": name, "backend": backend, "type": kind, "software": software, "driver": driver, "compute": computes, "max_texture_side": side }));
        } else {
            print(format_args!(
                "{name}\n  {kind}, {driver}, textures up to {side} a side{}",
                if computes { "" } else { ", no compute shaders" }
            ))?;
        }
    }
    if arguments.json {
        print(json!({ "adapters": entries }))?;
    }
    Ok(Outcome::Done)
}
