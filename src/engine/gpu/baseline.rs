//! Runs `shaders/shared/copy.wgsl`, a kernel that only copies the board. The benchmark reports its
//! speed as the limit that memory bandwidth sets on a pass of Life.

use super::automaton::{Automaton, segment_shader};
use super::calibration;
use super::segments::SegmentKernel;
use super::tuning::{Design, Tuning};
use crate::gpu::shader::Shader;
use crate::gpu::{Kernel, Layout, Textures};
use crate::{Board, Fuse, Result};

/// The copying kernel, with the board that it copies.
pub(crate) struct CopyKernel {
    textures: Textures,
    kernel: SegmentKernel,
    /// An empty list of active tiles, which the shader must have bound although a full pass ignores
    /// it.
    no_list: wgpu::Buffer,
}

pub(super) fn copy_shader(layout: Layout, tuning: Tuning) -> Shader {
    segment_shader(layout, tuning).build("copy", "shared/copy")
}

impl CopyKernel {
    /// Creates the kernel, and tunes it with the same calibration search as the kernel of
    /// `automaton` would get.
    pub fn new(mut textures: Textures, mut automaton: Automaton) -> Result<Self> {
        // A copy has no use for lane groups.
        automaton.caps.lanes = 1;
        let (gpu, layout) = (textures.gpu.clone(), textures.layout);
        let kernel_of = |tuning: Tuning| SegmentKernel {
            kernel: Kernel::new(&gpu, copy_shader(layout, tuning), tuning.cost()),
            tuning: Tuning {
                design: Design::Streaming,
                ..tuning
            },
            layout,
        };
        let time = |tuning| {
            calibration::seconds_per_pass(
                &mut textures,
                &kernel_of(tuning),
                automaton.caps.invocations(),
            )
        };
        let kernel = kernel_of(calibration::search(
            automaton,
            Fuse::Off,
            automaton.guess(Fuse::Off),
            time,
        )?);
        Ok(Self {
            no_list: gpu.storage_buffer("empty list", 8)?,
            textures,
            kernel,
        })
    }

    pub fn tuning(&self) -> Tuning {
        self.kernel.tuning
    }

    /// Copies the board `passes` times, and waits for the last copy.
    pub fn run(&mut self, passes: u64) -> Result<()> {
        let (parameters, invocations) = self.kernel.full_pass();
        for _ in 0..passes {
            let resources = self.textures.pass_resources(&self.no_list);
            self.textures.queue.dispatch(
                self.kernel.kernel.with(&resources, &parameters),
                invocations,
            )?;
            self.textures.flip();
        }
        self.textures.queue.finish()
    }

    pub fn board(&mut self) -> Result<Board> {
        self.textures.read(self.textures.layout.size.rect())
    }
}
