//! The GPU's plumbing: adapters, devices, shaders, and boards in textures.

pub(crate) mod adapter;
mod device;
mod dispatcher;
mod layout;
pub(crate) mod panics;
pub(crate) mod shader;
mod textures;

pub(crate) use device::Gpu;
pub(crate) use dispatcher::Dispatcher;
pub(crate) use layout::Layout;
pub(crate) use textures::Textures;
