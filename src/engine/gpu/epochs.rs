//! Records when each tile was last active. This is the host's side of `shaders/shared/epochs.wgsl`.

use crate::Result;
use crate::gpu::Gpu;

pub(super) struct Epochs {
    /// This holds the last epoch in which each tile was active. Epochs count from 1.
    pub buffer: wgpu::Buffer,
    /// A tile is this many rows high, and one texel wide.
    pub tile_rows: u32,
    pub current: u32,
    /// In this epoch any tile may have changed, whatever the buffer says.
    last_full: u32,
}

impl Epochs {
    /// A board that never sleeps needs room for only one tile, because its buffer is never read.
    pub fn new(gpu: &Gpu, tile_rows: u32, room: u32) -> Result<Self> {
        Ok(Self { buffer: gpu.storage_buffer("epochs", 4 * u64::from(room))?, tile_rows, current: 1, last_full: 1 })
    }

    /// Returns an empty record of the same size.
    pub fn anew(&self, gpu: &Gpu) -> Result<Self> {
        Self::new(gpu, self.tile_rows, (self.buffer.size() / 4) as u32)
    }

    pub fn begin_next(&mut self) {
        self.current += 1;
    }

    /// A fast chip can use up the numbers within a day.
    pub fn are_running_out(&self) -> bool {
        self.current >= u32::MAX - 2
    }

    pub fn note_full_passes(&mut self) {
        self.last_full = self.current;
    }

    /// Returns the epoch that a shader must be given to find the tiles that may have changed from `epoch` on.
    pub fn since(&self, epoch: u32) -> u32 {
        if self.last_full >= epoch { 0 } else { epoch }
    }
}
