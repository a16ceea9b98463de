//! Downsamples to blocks so large that one invocation per block could trip the GPU's watchdog.
//!
//! `shaders/view/block_sums.wgsl` counts the cells in blocks of 2^`LEVEL` cells a side, and the
//! host adds those counts up. `store.rs` uses this for views that are zoomed out beyond that level.

use super::epochs::summary_shader;
use crate::Result;
use crate::board::Rect;
use crate::board::downsample::{Blocks, Shares, share_byte};
use crate::gpu::shader::Shader;
use crate::gpu::{Kernel, Layout, Textures};

/// The base-2 logarithm of the side of the blocks that the GPU counts. The host adds those blocks
/// up into larger ones.
pub(super) const LEVEL: u32 = 10;
/// The number of rows that one invocation counts.
const ROWS: u32 = 256;

/// The counting kernel, and the buffer of four counts for each block.
pub(super) struct BlockSums {
    kernel: Kernel,
    sums: wgpu::Buffer,
}

pub(super) fn shader(layout: Layout, tile_rows: u32, has_earlier: bool) -> Shader {
    summary_shader(layout, tile_rows)
        .constant("LEVEL", LEVEL)
        .constant("ROWS", ROWS)
        .flag("HAS_EARLIER", has_earlier)
        .build("block-sums", "view/block_sums")
}

impl BlockSums {
    pub fn new(textures: &Textures, tile_rows: u32, has_earlier: bool) -> Result<Self> {
        let Textures { gpu, layout, .. } = textures;
        let bytes = Blocks::covering(layout.size.rect(), LEVEL).len() * size_of::<[u32; 4]>();
        Ok(Self {
            kernel: Kernel::new(gpu, shader(*layout, tile_rows, has_earlier), ROWS),
            sums: gpu.storage_buffer("block sums", bytes as u64)?,
        })
    }

    /// Waits for the counts, and returns the shares of live, barrier or dying, and changed cells in
    /// each block, with its mean age. Change is measured against `earlier`, which is valid only in
    /// the tiles that `epochs` shows as active since `epoch`.
    pub fn downsample(
        &self,
        textures: &mut Textures,
        blocks: Blocks,
        earlier: &wgpu::TextureView,
        (epochs, epoch): (&wgpu::Buffer, u32),
    ) -> Result<Shares> {
        let Textures {
            layout,
            front,
            queue,
            ..
        } = textures;
        queue.clear(&self.sums)?;
        let resources = [
            (&*front).into(),
            epochs.into(),
            earlier.into(),
            (&self.sums).into(),
        ];
        queue.dispatch(
            self.kernel.with(&resources, &epoch),
            layout.invocations(1, ROWS),
        )?;
        let sums = queue.read_soon(&self.sums)?;
        let sums: &[[u32; 4]] = queue.wait_for(&sums)?.as_chunks().0;

        let (board, side) = (layout.size.rect(), 1 << blocks.level);
        let across = Blocks::covering(board, LEVEL).columns as usize;
        let oldest = ((1 << layout.states.age_planes()) - 1).max(1);
        let shares_of = |index: i128| {
            let (column, row) = (
                index % i128::from(blocks.columns),
                index / i128::from(blocks.columns),
            );
            let block = Rect::square(blocks.x + column * side, blocks.y + row * side, side);
            let block = block
                .intersection(board)
                .expect("blocks start inside the board");
            let parts = Blocks::covering(block, LEVEL);
            let (left, top) = ((parts.x >> LEVEL) as usize, (parts.y >> LEVEL) as usize);
            let rows = (top..top + parts.rows as usize)
                .map(|row| &sums[row * across + left..][..parts.columns as usize]);
            let share = |channel: usize, most: u32| {
                let count: u64 = rows
                    .clone()
                    .flatten()
                    .map(|part| u64::from(part[channel]))
                    .sum();
                share_byte(count as f32 / (block.width * block.height * i128::from(most)) as f32)
            };
            [share(0, 1), share(1, 1), share(2, 1), share(3, oldest)]
        };
        Ok((0..blocks.len() as i128).map(shares_of).collect())
    }
}
