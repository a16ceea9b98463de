//! Describes the properties of an adapter that decide which Life kernel suits it. wgpu reports few
//! of them, so most are inferred from the vendor, name and type. `tuning.rs` and `epoch_plan.rs`
//! choose by them.

use crate::gpu::Gpu;
use wgpu::{AdapterInfo, Backend, DeviceType};

/// The most lanes of a subgroup that the kernels use as one lane group.
pub(super) const FULL_LANE_GROUP: u32 = 32;

/// AMD's PCI vendor ID.
const AMD: u32 = 0x1002;
/// NVIDIA's PCI vendor ID.
const NVIDIA: u32 = 0x10de;

/// The capabilities and rough speed of an adapter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeviceCaps {
    pub is_software: bool,
    /// The number of lanes that every subgroup is sure to have. It is 1 without subgroups, and at
    /// most [`FULL_LANE_GROUP`].
    pub lanes: u32,
    /// The number of registers that an invocation can use without spilling any to memory.
    pub registers: u32,
    pub gates: GateSet,
    /// Whether workgroup memory is faster than subgroup shuffles. On AMD's RDNA a shuffle takes
    /// seven instructions.
    pub has_slow_shuffles: bool,
    /// The rough number of Life cell updates a second on a GPU of this kind, at one generation a
    /// pass.
    pub rate: f64,
    /// Whether the adapter could compute many cells in the time that a dispatch costs. A hardware
    /// GPU could, and a software driver could not.
    pub has_costly_dispatches: bool,
}

/// The logic gates that an adapter computes in one instruction. Conway's rule has a circuit for
/// each set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GateSet {
    /// The adapter has only gates of two inputs.
    TwoInputs,
    /// The GPU also has a few gates of three inputs, such as a three-way XOR.
    SomeOfThreeInputs,
    /// The GPU computes any gate of three inputs from a truth table.
    Lookup,
}

impl DeviceCaps {
    /// The `rate` that is assumed for any adapter but an integrated GPU.
    pub const FASTEST_RATE: f64 = 1e13;

    pub fn of(gpu: &Gpu) -> Self {
        Self::from_info(
            &gpu.info,
            gpu.is_software(),
            gpu.device.features().contains(wgpu::Features::SUBGROUP),
        )
    }

    pub(super) fn from_info(info: &AdapterInfo, is_software: bool, has_subgroups: bool) -> Self {
        let is_apple = info.name.starts_with("Apple");
        let lanes = match info.backend {
            _ if !has_subgroups => 1,
            // wgpu reports the smallest subgroup size of any Metal device, which is too small for
            // Apple's own GPUs.
            Backend::Metal if is_apple => FULL_LANE_GROUP,
            _ => info.subgroup_min_size.min(FULL_LANE_GROUP),
        };
        let registers = match info.vendor {
            // Mesa 22.3, which names RDNA 3 this way, uses only half of that GPU's registers.
            AMD if info.name.contains("RADV GFX11") => 128,
            AMD | NVIDIA => 256,
            _ if info.device_type == DeviceType::Cpu => 256,
            _ if is_apple => 128,
            // Before Xe3, Intel gives 128 registers of eight lanes to a thread that usually runs
            // sixteen. Other vendors are assumed to have no more.
            _ => 64,
        };
        let gates = match info.vendor {
            _ if is_software => GateSet::TwoInputs,
            NVIDIA => GateSet::Lookup,
            _ => GateSet::SomeOfThreeInputs,
        };
        let rate = match info.device_type {
            DeviceType::IntegratedGpu if is_apple => 1e12,
            DeviceType::IntegratedGpu => 2.5e11,
            _ => Self::FASTEST_RATE,
        };
        let (has_slow_shuffles, has_costly_dispatches) =
            (info.vendor == AMD, info.device_type != DeviceType::Cpu);
        Self {
            is_software,
            lanes,
            registers,
            gates,
            has_slow_shuffles,
            rate,
            has_costly_dispatches,
        }
    }

    /// Returns how many invocations it takes to keep a large GPU, or a software driver's threads,
    /// busy.
    pub(super) fn invocations(self) -> u32 {
        if self.is_software { 1 << 8 } else { 1 << 16 }
    }
}

#[cfg(test)]
impl DeviceCaps {
    /// Describes a discrete GPU that has subgroups of 32 lanes. Its vendor is taken from its name.
    pub(super) fn named(name: &str) -> Self {
        let vendor = [("RADV", AMD), ("NVIDIA", NVIDIA)]
            .into_iter()
            .find(|(start, _)| name.starts_with(start));
        let info = AdapterInfo {
            name: name.into(),
            vendor: vendor.map_or(0, |(_, id)| id),
            subgroup_min_size: 32,
            ..AdapterInfo::new(DeviceType::DiscreteGpu, Backend::Vulkan)
        };
        Self::from_info(&info, false, true)
    }
}
