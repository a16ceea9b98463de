//! Provides the layer between wgpu and the rest of the program: adapters, devices, shader assembly,
//! queues of work, and boards in textures. The GPU engines in `engine::gpu` and the renderer are
//! built on it.

pub(crate) mod adapter;
mod batch;
mod budget;
mod completion;
mod device;
pub(crate) mod headless;
mod kernel;
mod layout;
pub(crate) mod panics;
mod picture;
mod pipeline;
mod pool;
mod queue;
pub(crate) mod shader;
mod textures;
mod transfer;

pub(crate) use batch::LateRead;
pub(crate) use device::{Gpu, WeakGpu, last_line};
pub(crate) use kernel::{Kernel, Resource};
pub(crate) use layout::Layout;
pub(crate) use picture::Picture;
pub(crate) use queue::{IndirectPass, PassSize, WorkQueue};
pub(crate) use textures::Textures;
