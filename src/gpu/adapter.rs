//! Finds adapters and chooses one.

use crate::{Error, Result};
use wgpu::{Adapter, Backend, DeviceType, PowerPreference};

pub(crate) const DRIVER_ADVICE: &str = "install a Vulkan driver (on Debian or Ubuntu: mesa-vulkan-drivers)";

/// `descriptor` with wgpu's environment variables applied. Validation layers are off unless those ask.
pub(crate) fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // Past its budget Windows pages GPU memory and crawls. A refusal lets `auto` choose the CPU.
    let memory_budget_thresholds =
        wgpu::MemoryBudgetThresholds { for_resource_creation: Some(97), for_device_loss: None };
    let flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(wgpu::InstanceDescriptor { flags, memory_budget_thresholds, ..descriptor }.with_env())
}

pub(crate) fn headless_instance() -> wgpu::Instance {
    instance(wgpu::InstanceDescriptor::new_without_display_handle())
}

/// Every adapter, the best first.
pub(crate) fn list(instance: &wgpu::Instance) -> Vec<Adapter> {
    let saves_power = PowerPreference::from_env() == Some(PowerPreference::LowPower);
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_cached_key(|adapter| {
        let info = adapter.get_info();
        let preferred = if saves_power { DeviceType::IntegratedGpu } else { DeviceType::DiscreteGpu };
        (!can_compute(adapter), is_software(&info), info.device_type != preferred, info.backend == Backend::Gl)
    });
    adapters
}

pub(crate) fn can_compute(adapter: &Adapter) -> bool {
    adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
}

pub(crate) fn is_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == DeviceType::Cpu && !crate::injection::strikes_at("pass-for-hardware", &describe(info))
}

/// The name and the backend, which together tell adapters apart.
pub(crate) fn describe(info: &wgpu::AdapterInfo) -> String {
    format!("{} on {:?}", info.name, info.backend)
}

pub(crate) fn describe_driver(info: &wgpu::AdapterInfo) -> String {
    format!("{} {}", info.driver, info.driver_info).trim().into()
}

/// The adapters whose description contains `name`, or else `WGPU_ADAPTER_NAME`. There is at least one.
pub(crate) fn matching<'a>(adapters: &'a [Adapter], name: Option<&str>) -> Result<Vec<&'a Adapter>> {
    if adapters.is_empty() {
        return Err(Error::machine(format!("no GPU adapter was found; {DRIVER_ADVICE}")));
    }
    let name = name.map(str::to_owned).or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok()).unwrap_or_default();
    let description = |adapter: &Adapter| describe(&adapter.get_info());
    let is_named = |adapter: &&Adapter| description(adapter).to_lowercase().contains(&name.to_lowercase());
    let found: Vec<&Adapter> = adapters.iter().filter(is_named).collect();
    if found.is_empty() {
        let known: Vec<String> = adapters.iter().map(description).collect();
        return Err(Error::machine(format!("no adapter is named {name:?}; there are: {}", known.join("; "))));
    }
    Ok(found)
}
