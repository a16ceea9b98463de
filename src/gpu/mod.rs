//! The GPU's plumbing: adapters, devices, shaders, and boards in textures.

pub(crate) mod adapter;
mod device;
pub(crate) mod fault;
mod layout;
pub(crate) mod shader;
mod sweep;
mod textures;

pub(crate) use device::Gpu;
pub(crate) use layout::Layout;
pub(crate) use sweep::Sweep;
pub(crate) use textures::Textures;
