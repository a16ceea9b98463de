//! The GPU's plumbing: adapters, devices, shaders, and boards in textures.

pub(crate) mod adapter;
mod device;
mod dispatcher;
pub(crate) mod headless;
mod layout;
pub(crate) mod panics;
mod picture;
mod pool;
mod receipts;
pub(crate) mod shader;
mod textures;
mod transfer;

pub(crate) use device::{Gpu, WeakGpu, last_line};
pub(crate) use dispatcher::Dispatcher;
pub(crate) use layout::Layout;
pub(crate) use picture::Picture;
pub(crate) use textures::Textures;
