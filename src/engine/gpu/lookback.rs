//! Maintains the *lookback*, a third texture with the cells of two generations ago, against which
//! the activity view measures change.
//!
//! `life.rs` calls these methods before single generations and edits. While tiles sleep, the
//! lookback holds only the active tiles, because a sleeping tile equals its cells of two
//! generations ago.

use super::store::GpuBoard;
use crate::Result;
use crate::gpu::Kernel;

impl GpuBoard {
    /// Swaps the back texture with the lookback, before a single generation that overwrites the
    /// whole back texture.
    pub fn swap_lookback(&mut self) {
        if self.lookback.is_kept() {
            self.lookback.before_single_step(&mut self.textures.back);
            self.lookback_epoch = 0;
        }
    }

    /// Copies the back texture's active tiles to the lookback, before a single generation that
    /// computes only those tiles.
    pub fn copy_to_lookback(&mut self, copy_tiles: &Kernel) -> Result<()> {
        let Some(target) = self.lookback.before_copying_single_step().cloned() else {
            return Ok(());
        };
        self.lookback_epoch = self.epochs.current;
        self.copy_tiles(copy_tiles, [&self.textures.back.clone(), &target], true)
    }

    /// Copies the sleeping tiles, which the lookback has left out, into it. This must precede an
    /// edit, so that the edit shows as change.
    pub fn complete_lookback(&mut self, copy_tiles: &Kernel) -> Result<()> {
        let earlier = self.lookback.earlier();
        if let Some(target) = earlier.filter(|_| self.lookback_epoch != 0).cloned() {
            self.copy_tiles(copy_tiles, [&self.textures.front.clone(), &target], false)?;
            self.lookback_epoch = 0;
        }
        Ok(())
    }

    /// Copies either the tiles that have been active since the lookback's epoch, or all the others.
    fn copy_tiles(
        &mut self,
        kernel: &Kernel,
        [source, target]: [&wgpu::TextureView; 2],
        active: bool,
    ) -> Result<()> {
        let resources = [source.into(), (&self.epochs.buffer).into(), target.into()];
        let tiles = self.textures.layout.invocations(1, self.epochs.tile_rows);
        self.textures.queue.dispatch(
            kernel.with(&resources, &[self.lookback_epoch, active.into()]),
            tiles,
        )
    }
}
