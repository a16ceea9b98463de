//! What the choice of a kernel depends on in an adapter.

use crate::gpu::Gpu;
use wgpu::{AdapterInfo, Backend, DeviceType};

/// The kernels use subgroups of up to this many lanes.
pub(super) const FULL_LANE_GROUP: u32 = 32;

const AMD: u32 = 0x1002;
const NVIDIA: u32 = 0x10de;

#[derive(Clone, Copy, Debug)]
pub(crate) struct DeviceCaps {
    pub is_software: bool,
    /// Every subgroup has at least this many lanes. It is 1 without subgroups, and at most [`FULL_LANE_GROUP`].
    pub lanes: u32,
    /// An invocation can have this many registers without spilling any to memory.
    pub registers: u32,
    pub gates: GateSet,
    /// On RDNA a subgroup shuffle takes seven instructions, which is more than a trip through workgroup memory.
    pub has_slow_shuffles: bool,
    /// A chip of this kind makes roughly this many cell updates of Life a second, at one generation a pass.
    pub rate: f64,
    /// A chip could compute much in the time of a dispatch. A software driver could not.
    pub has_costly_dispatches: bool,
}

/// The logic gates that an adapter computes in one instruction. Conway's rule has a circuit for each set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GateSet {
    TwoInputs,
    /// The chip also has a few gates of three inputs, such as a three-way XOR.
    SomeOfThreeInputs,
    /// The chip looks any gate of three inputs up in a truth table.
    Lookup,
}

impl DeviceCaps {
    pub const FASTEST_RATE: f64 = 1e13;

    pub fn of(gpu: &Gpu) -> Self {
        Self::from_info(&gpu.info, gpu.is_software(), gpu.device.features().contains(wgpu::Features::SUBGROUP))
    }

    pub(super) fn from_info(info: &AdapterInfo, is_software: bool, has_subgroups: bool) -> Self {
        let is_apple = info.name.starts_with("Apple");
        let lanes = match info.backend {
            _ if !has_subgroups => 1,
            // wgpu reports the least that any Metal device has.
            Backend::Metal if is_apple => FULL_LANE_GROUP,
            _ => info.subgroup_min_size.min(FULL_LANE_GROUP),
        };
        let registers = match info.vendor {
            // Mesa 22.3, which names RDNA 3 this way, uses only half of its registers.
            AMD if info.name.contains("RADV GFX11") => 128,
            AMD | NVIDIA => 256,
            _ if info.device_type == DeviceType::Cpu => 256,
            _ if is_apple => 128,
            // Before Xe3, Intel gives 128 registers of eight lanes to a thread that usually runs sixteen. Other vendors
            // are assumed to have no more.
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
        let (has_slow_shuffles, has_costly_dispatches) = (info.vendor == AMD, info.device_type != DeviceType::Cpu);
        Self { is_software, lanes, registers, gates, has_slow_shuffles, rate, has_costly_dispatches }
    }

    /// Returns how many invocations it takes to keep a large chip busy, or a software driver's threads.
    pub(super) fn invocations(self) -> u32 {
        if self.is_software { 1 << 8 } else { 1 << 16 }
    }
}

#[cfg(test)]
impl DeviceCaps {
    /// Describes a discrete GPU that has subgroups of 32 lanes. Its vendor is taken from its name.
    pub(super) fn named(name: &str) -> Self {
        let vendor = [("RADV", AMD), ("NVIDIA", NVIDIA)].into_iter().find(|(start, _)| name.starts_with(start));
        let info = AdapterInfo {
            name: name.into(),
            vendor: vendor.map_or(0, |(_, id)| id),
            subgroup_min_size: 32,
            ..AdapterInfo::new(DeviceType::DiscreteGpu, Backend::Vulkan)
        };
        Self::from_info(&info, false, true)
    }
}
