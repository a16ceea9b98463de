//! Counting and viewing a board that stays on the GPU.
//!
//! Both are done again only where tiles have been active. A sleeping tile has two phases, so each is kept once
//! for even and once for odd generations.

use super::WORKGROUP;
use super::block_sums::{self, BlockSums};
use super::epochs::Epochs;
use crate::board::downsample::Blocks;
use crate::board::{Board, Rect};
use crate::engine::{Completion, Counts, Downsampled, LateCounts, Lookback, Store};
use crate::gpu::shader::Shader;
use crate::gpu::{Kernel, LateRead, Layout, Picture, Textures};
use crate::progress::Progress;
use crate::{Cells, Result};
use std::collections::HashMap;

const COUNT_ROWS: u32 = 256;
/// Both phases of the view, the minimap and the magnifier.
const PICTURES_KEPT: usize = 6;

/// Something made from the board, and the epoch in which it last was.
struct Summary<T> {
    content: T,
    epoch: u32,
}

/// The blocks, the phase, and whether it shows change.
type PictureKey = (Blocks, usize, bool);

/// What depends on the size of the tiles.
#[derive(Default)]
struct Summaries {
    /// The kernel that counts, and the buffer for its totals.
    counter: Option<(Kernel, wgpu::Buffer)>,
    parts: [Option<Summary<wgpu::Buffer>>; 2],
    /// By level, and by whether they measure change.
    downsamplers: HashMap<(u32, bool), Kernel>,
    /// By whether they measure change.
    block_sums: [Option<BlockSums>; 2],
    /// The most recently used last.
    pictures: Vec<(PictureKey, Summary<Picture>)>,
}

pub(super) struct GpuBoard {
    pub textures: Textures,
    pub epochs: Epochs,
    pub lookback: Option<Lookback<wgpu::TextureView>>,
    /// The epoch whose awake tiles the lookback holds; 0 if it holds all.
    pub lookback_epoch: u32,
    /// 0 or 1, by the parity of the generation.
    phase: usize,
    completion: Completion,
    summaries: Summaries,
}

impl GpuBoard {
    pub fn new(textures: Textures, epochs: Epochs) -> Self {
        let (completion, summaries) = (Completion::Wait, Summaries::default());
        Self { textures, epochs, lookback: None, lookback_epoch: 0, phase: 0, completion, summaries }
    }

    /// Starts a new record of epochs. Whatever refers to the old record is dropped.
    pub fn change_tiles(&mut self, epochs: Epochs) {
        self.epochs = epochs;
        self.summaries = Summaries::default();
        self.break_off_lookback();
    }

    pub fn restart_epochs(&mut self) -> Result<()> {
        self.epochs.anew(&self.textures.gpu).map(|epochs| self.change_tiles(epochs))
    }

    /// Notes that passes for this many generations have been queued.
    pub fn note_generations(&mut self, generations: u128) {
        self.phase ^= (generations % 2) as usize;
        self.textures.queue.count_steps(generations);
    }

    /// Submits the work so far, and waits for it unless the caller wants it left queued.
    pub fn end_of_work(&mut self) -> Result<()> {
        let queue = &mut self.textures.queue;
        match self.completion {
            Completion::Wait => queue.finish(),
            Completion::LeaveQueued => queue.submit().and_then(|()| queue.confirm_finished()),
        }
    }

    fn queue_counting(&mut self) -> Result<LateRead> {
        let (Textures { gpu, layout, front, queue, .. }, epochs) = (&mut self.textures, &self.epochs);
        let invocations = layout.invocations(1, COUNT_ROWS);
        let (counter, totals) = match &mut self.summaries.counter {
            Some(counter) => counter,
            empty => {
                let counter = Kernel::new(gpu, count_shader(*layout, epochs.tile_rows), COUNT_ROWS);
                empty.insert((counter, gpu.storage_buffer("totals", size_of::<[u64; 3]>() as u64)?))
            }
        };
        let parts = match &mut self.summaries.parts[self.phase] {
            Some(parts) => parts,
            empty => {
                empty.insert(Summary { content: gpu.storage_buffer("counts", 16 * u64::from(invocations))?, epoch: 0 })
            }
        };
        queue.clear(totals)?;
        let resources = [(&*front).into(), (&epochs.buffer).into(), (&*totals).into(), (&parts.content).into()];
        queue.dispatch(counter.with(&resources, &epochs.since(parts.epoch)), invocations)?;
        parts.epoch = epochs.current;
        queue.read_soon(totals)
    }
}

/// Reads the struct `Counts` of `shaders/view/count.wgsl`.
fn counts_from(words: &[u32]) -> Counts {
    let [population, barriers, digest]: [u64; 3] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(words));
    Counts { population: population.into(), barriers, digest }
}

pub(super) fn summary_shader(layout: Layout, tile_rows: u32) -> Shader {
    layout.shader(WORKGROUP).constant("TILE_ROWS", tile_rows)
}

pub(super) fn count_shader(layout: Layout, tile_rows: u32) -> Shader {
    let shader = summary_shader(layout, tile_rows).constant("ROWS", COUNT_ROWS);
    shader.build("count", "view/count")
}

pub(super) fn downsample_shader(layout: Layout, tile_rows: u32, level: u32, has_earlier: bool) -> Shader {
    summary_shader(layout, tile_rows)
        .constant("LEVEL", level)
        .constant("FIELD_LEVEL", level.min(4))
        .flag("HAS_EARLIER", has_earlier)
        .build("downsample", "view/downsample")
}

impl Store for GpuBoard {
    fn cells(&mut self, progress: &Progress) -> Result<Cells> {
        self.textures.download(self.extent(), progress).map(Cells::Finite)
    }

    fn extent(&self) -> Rect {
        self.textures.layout.size.rect()
    }

    fn counts(&mut self) -> Result<Counts> {
        let totals = self.queue_counting()?;
        self.textures.queue.wait_for(&totals).map(counts_from)
    }

    fn request_counts(&mut self) -> Result<LateCounts> {
        let totals = self.queue_counting()?;
        self.end_of_work()?;
        Ok(LateCounts::new(move || totals.get().map(counts_from)))
    }

    fn set_completion(&mut self, completion: Completion) -> Result<()> {
        let has_changed = std::mem::replace(&mut self.completion, completion) != completion;
        if has_changed { self.end_of_work() } else { Ok(()) }
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.textures.read(area)
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        let (textures, epochs) = (&mut self.textures, &self.epochs);
        let Summaries { downsamplers, pictures, block_sums, .. } = &mut self.summaries;
        let (earlier, side) = (self.lookback.as_ref().and_then(Lookback::earlier), 1u32 << blocks.level);
        let (has_earlier, earlier) = (earlier.is_some(), earlier.unwrap_or(&textures.front).clone());
        if blocks.level > block_sums::LEVEL {
            let sums = match &mut block_sums[usize::from(has_earlier)] {
                Some(sums) => sums,
                empty => empty.insert(BlockSums::new(textures, epochs.tile_rows, has_earlier)?),
            };
            let active = (&epochs.buffer, self.lookback_epoch);
            return sums.downsample(textures, blocks, &earlier, active).map(Downsampled::Host);
        }
        let Textures { gpu, layout, front, queue, .. } = textures;
        let downsampler = downsamplers.entry((blocks.level, has_earlier)).or_insert_with(|| {
            let cost = side.min(layout.size.height) * (side / Layout::TEXEL_CELLS).clamp(1, layout.stride);
            Kernel::new(gpu, downsample_shader(*layout, epochs.tile_rows, blocks.level, has_earlier), cost)
        });
        let key = (blocks, self.phase, has_earlier);
        let picture = match pictures.iter().position(|(kept, _)| *kept == key) {
            Some(index) => pictures.remove(index).1,
            None => Summary { content: Picture::new(gpu, [blocks.columns, blocks.rows])?, epoch: 0 },
        };

        let origin = [blocks.x as u32 / Layout::TEXEL_CELLS, blocks.y as u32];
        let parameters = [origin, [blocks.columns, blocks.rows], [epochs.since(picture.epoch), self.lookback_epoch]];
        let resources =
            [(&*front).into(), (&epochs.buffer).into(), (&earlier).into(), (&*picture.content.texture).into()];
        let invocations = blocks.columns.div_ceil((Layout::TEXEL_CELLS / side).max(1)) * blocks.rows;
        queue.dispatch(downsampler.with(&resources, &parameters), invocations)?;

        if pictures.len() == PICTURES_KEPT {
            pictures.remove(0);
        }
        pictures.push((key, Summary { content: picture.content.clone(), epoch: epochs.current }));
        self.end_of_work().map(|()| Downsampled::Device(picture.content))
    }

    fn has_lookback(&mut self) -> bool {
        self.lookback.as_ref().and_then(Lookback::earlier).is_some()
    }
}
