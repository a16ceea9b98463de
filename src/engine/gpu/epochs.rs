//! Records the *epoch* (the time between two searches for active tiles) in which each tile was last
//! active, so that `store.rs` counts and downsamples again only where the board may have changed.
//! `shaders/life/wake.wgsl` writes the record, and `shaders/shared/epochs.wgsl` reads it.

use super::WORKGROUP;
use crate::Result;
use crate::gpu::shader::Shader;
use crate::gpu::{Gpu, Layout};

/// The record of when each tile was last active, and the number of the current epoch.
pub(super) struct Epochs {
    /// The last epoch in which each tile was active, as one word per tile. Epochs count from 1.
    pub buffer: wgpu::Buffer,
    /// The height of a tile in rows. A tile is one texel wide.
    pub tile_rows: u32,
    pub current: u32,
    /// The last epoch that had full passes. Any tile may have changed in it, whatever the buffer
    /// says.
    last_full: u32,
}

impl Epochs {
    /// Creates a record with room for `room` tiles. A board whose tiles never sleep needs room for
    /// only one, because its buffer is never read.
    pub fn new(gpu: &Gpu, tile_rows: u32, room: u32) -> Result<Self> {
        Ok(Self {
            buffer: gpu.storage_buffer("epochs", 4 * u64::from(room))?,
            tile_rows,
            current: 1,
            last_full: 1,
        })
    }

    /// Returns an empty record of the same size.
    pub fn empty_like(&self, gpu: &Gpu) -> Result<Self> {
        Self::new(gpu, self.tile_rows, (self.buffer.size() / 4) as u32)
    }

    pub fn begin_next(&mut self) {
        self.current += 1;
    }

    /// Returns whether the epoch numbers are about to overflow. A fast GPU can use them up within a
    /// day.
    pub fn are_running_out(&self) -> bool {
        self.current >= u32::MAX - 2
    }

    /// Notes that any tile may change in the current epoch.
    pub fn note_full_passes(&mut self) {
        self.last_full = self.current;
    }

    /// Returns the epoch that a shader must be given to find the tiles that may have changed from
    /// `epoch` on. That is 0, which stands for every tile, if there have been full passes since.
    pub fn since(&self, epoch: u32) -> u32 {
        if self.last_full >= epoch { 0 } else { epoch }
    }
}

/// Starts a shader that imports `shaders/shared/epochs.wgsl`.
pub(super) fn summary_shader(layout: Layout, tile_rows: u32) -> Shader {
    layout.shader(WORKGROUP).constant("TILE_ROWS", tile_rows)
}
