//! The benchmark's measure of the most that one pass could do: a kernel that only copies the board.

use super::automaton::copy_shader;
use super::kernel::{Kernel, Walks};
use super::tuning::{Chip, Tuning};
use crate::gpu::Textures;
use crate::progress::Progress;
use crate::rule::Stencil;
use crate::{Board, Fuse, Result};

pub(crate) struct CopyKernel {
    textures: Textures,
    kernel: Kernel,
    no_list: wgpu::Buffer,
}

impl CopyKernel {
    /// Fitted to the adapter in the same way as Life.
    pub fn new(textures: Textures) -> Result<Self> {
        let compile =
            |tuning: Tuning| Kernel::new(&textures, copy_shader(textures.layout, tuning), tuning, tuning.cost());
        let chip = Chip { lanes: 1, ..Chip::of(&textures.gpu) };
        let guess = Tuning::guess(chip, textures.layout, Stencil::CONWAY, Fuse::Off);
        let kernel = compile(guess.search(chip, false, |tuning| compile(tuning)?.seconds_per_generation(&textures))?)?;
        Ok(Self { no_list: textures.gpu.storage_buffer("empty list", 8)?, textures, kernel })
    }

    pub fn tuning(&self) -> Tuning {
        self.kernel.tuning
    }

    pub fn run(&mut self, passes: u64) -> Result<()> {
        let Tuning { span, rows, .. } = self.kernel.tuning;
        let walks = Walks::all(self.textures.layout, span, rows, &self.no_list);
        self.kernel.run(&mut self.textures, walks, passes, &Progress::default(), |_| {})
    }

    pub fn board(&self) -> Result<Board> {
        self.textures.read(self.textures.layout.size.rect())
    }
}
