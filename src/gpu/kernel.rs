//! Defines a *kernel*, a compute shader that is compiled when it is first needed, and a *call*,
//! which pairs a kernel with its resources and parameters. The engines hand calls to a `WorkQueue`.

use super::Gpu;
use super::budget::Budget;
use super::device::Pipeline;
use super::shader::Shader;
use crate::Result;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// A compute shader, with its pipeline once that is compiled, and its budget of workgroups per
/// submission.
pub(crate) struct Kernel {
    pub shader: Shader,
    pipeline: OnceLock<Pipeline>,
    pub(super) budget: Arc<Budget>,
}

impl Kernel {
    /// Creates a kernel without compiling it. `cost` is about how many texels' worth of work one
    /// invocation does, and sets the kernel's first budget.
    pub fn new(gpu: &Gpu, shader: Shader, cost: u32) -> Self {
        let budget = Budget::new(
            gpu.is_software(),
            u64::from(cost) * u64::from(shader.workgroup),
        );
        Self {
            shader,
            pipeline: OnceLock::new(),
            budget: Arc::new(budget),
        }
    }

    /// Compiles the kernels in parallel, since a driver takes about a tenth of a second for each.
    pub fn compile_all(gpu: &Gpu, kernels: &[&Self]) -> Result<()> {
        // GL has one context, and wgpu gives up on a thread that waits long for it.
        let per_thread = if gpu.info.backend == wgpu::Backend::Gl {
            usize::MAX
        } else {
            1
        };
        let distinct: HashMap<&str, &Self> = kernels
            .iter()
            .map(|&kernel| (&*kernel.shader.source, kernel))
            .collect();
        let compile = |kernel: &&Self| kernel.pipeline(gpu).map(drop);
        let compiled = Vec::from_iter(distinct.into_values())
            .par_iter()
            .with_min_len(per_thread)
            .try_for_each(compile);
        // One refused kernel can lose the device, which makes the others fail too. The refusal is
        // the error to report.
        compiled.map_err(|error| gpu.check_no_refusal().err().unwrap_or(error))
    }

    pub fn is_compiled(&self) -> bool {
        self.pipeline.get().is_some()
    }

    pub(super) fn pipeline(&self, gpu: &Gpu) -> Result<&Pipeline> {
        if let Some(pipeline) = self.pipeline.get() {
            return Ok(pipeline);
        }
        let pipeline = gpu.pipeline(&self.shader)?;
        Ok(self.pipeline.get_or_init(|| pipeline))
    }

    /// Returns the number of workgroups that this many invocations need.
    pub fn workgroups(&self, invocations: u32) -> u32 {
        invocations.div_ceil(self.shader.workgroup)
    }

    /// Returns the share of a submission's time that this many invocations are expected to take.
    pub fn load(&self, invocations: u32) -> f64 {
        f64::from(self.workgroups(invocations)) / self.budget.workgroups() as f64
    }

    /// Returns a call of this kernel. `resources` go to the bindings of the shader's group 1, in
    /// order, and `parameters` must match its struct `Parameters`.
    pub fn with<'a>(
        &'a self,
        resources: &'a [Resource],
        parameters: &'a impl bytemuck::Pod,
    ) -> Call<'a> {
        Call {
            kernel: self,
            resources,
            parameters: bytemuck::bytes_of(parameters),
        }
    }
}

/// A kernel together with everything that it reads and writes.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(super) kernel: &'a Kernel,
    pub(super) resources: &'a [Resource],
    pub(super) parameters: &'a [u8],
}

/// A texture or a whole buffer that is bound to a kernel.
#[derive(Clone, PartialEq)]
pub(crate) enum Resource {
    Texture(wgpu::TextureView),
    Buffer(wgpu::Buffer),
}

impl Resource {
    pub(super) fn as_binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Buffer(buffer) => buffer.as_entire_binding(),
        }
    }
}

impl From<&wgpu::TextureView> for Resource {
    fn from(view: &wgpu::TextureView) -> Self {
        Self::Texture(view.clone())
    }
}

impl From<&wgpu::Buffer> for Resource {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self::Buffer(buffer.clone())
    }
}
