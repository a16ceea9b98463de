//! Counting and viewing a board that stays on the GPU.
//!
//! Both are done again only where tiles have been awake. A sleeping tile has two phases, so each is kept once
//! for even and once for odd generations.

use super::WORKGROUP;
use super::awake::Epochs;
use super::block_sums::{self, BlockSums};
use crate::board::downsample::Blocks;
use crate::board::{Board, Rect};
use crate::engine::{Counts, Downsampled, Lookback, Store};
use crate::gpu::shader::Shader;
use crate::gpu::{Dispatcher, Layout, Picture, Textures};
use crate::progress::Progress;
use crate::{Cells, Result};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use wgpu::BindingResource::TextureView;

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
    /// The kernel, and the buffer for its totals.
    counter: Option<(Dispatcher, wgpu::Buffer)>,
    parts: [Option<Summary<wgpu::Buffer>>; 2],
    /// By level, and by whether they measure change.
    downsamplers: HashMap<(u32, bool), Dispatcher>,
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
    summaries: Summaries,
}

impl GpuBoard {
    pub fn new(textures: Textures, epochs: Epochs) -> Self {
        Self { textures, epochs, lookback: None, lookback_epoch: 0, phase: 0, summaries: Summaries::default() }
    }

    pub fn change_tiles(&mut self, epochs: Epochs) {
        self.epochs = epochs;
        self.summaries = Summaries::default();
    }

    /// If the lookback has just moved on, `is_lookback_listed` says whether it got only the awake tiles.
    pub fn note_generations(&mut self, generations: u128, epochs: &Epochs, is_lookback_listed: Option<bool>) {
        self.phase ^= (generations % 2) as usize;
        self.epochs.clone_from(epochs);
        if let Some(is_listed) = is_lookback_listed {
            self.lookback_epoch = if is_listed { epochs.current } else { 0 };
        }
    }
}

pub(super) fn summary_shader(layout: Layout, tile_rows: u32) -> Shader {
    let shader = layout.shader(WORKGROUP).constant("TILE_ROWS", tile_rows);
    shader.include(include_str!("../../../shaders/epochs.wgsl"))
}

pub(super) fn count_shader(layout: Layout, tile_rows: u32) -> Shader {
    let shader = summary_shader(layout, tile_rows).constant("ROWS", COUNT_ROWS);
    shader.include(include_str!("../../../shaders/count.wgsl")).named("count")
}

pub(super) fn downsample_shader(layout: Layout, tile_rows: u32, level: u32, has_earlier: bool) -> Shader {
    summary_shader(layout, tile_rows)
        .constant("LEVEL", level)
        .constant("FIELD_LEVEL", level.min(4))
        .flag("HAS_EARLIER", has_earlier)
        .include(include_str!("../../../shaders/downsample.wgsl"))
        .named("downsample")
}

impl Store for GpuBoard {
    fn cells(&mut self, progress: &Progress) -> Result<Cells> {
        self.textures.download(self.extent(), progress).map(Cells::Finite)
    }

    fn extent(&self) -> Rect {
        self.textures.layout.size.rect()
    }

    fn counts(&mut self) -> Result<Counts> {
        let (Textures { gpu, layout, .. }, epochs) = (&self.textures, &self.epochs);
        let invocations = layout.invocations(1, COUNT_ROWS);
        let (counter, totals) = match &mut self.summaries.counter {
            Some(counter) => counter,
            empty => {
                let counter = Dispatcher::new(gpu, count_shader(*layout, epochs.rows), COUNT_ROWS)?;
                empty.insert((counter, gpu.storage_buffer("totals", size_of::<[u64; 3]>() as u64)?))
            }
        };
        let parts = match &mut self.summaries.parts[self.phase] {
            Some(parts) => parts,
            empty => {
                empty.insert(Summary { content: gpu.storage_buffer("counts", 16 * u64::from(invocations))?, epoch: 0 })
            }
        };
        gpu.queue.write_buffer(totals, 0, bytemuck::bytes_of(&[0u64; 3]));
        counter.arguments[0] = epochs.since(parts.epoch);
        let [epoch_list, sums, kept] = [&epochs.buffer, totals, &parts.content].map(wgpu::Buffer::as_entire_binding);
        counter.run_once(counter.bind([self.textures.source(), epoch_list, sums, kept]), invocations)?;
        parts.epoch = epochs.current;
        let [population, barriers, digest]: [u64; 3] = bytemuck::cast(gpu.read_words::<6>(totals)?);
        Ok(Counts { population: population.into(), barriers, digest })
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.textures.read(area)
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        let (Textures { gpu, layout, front, .. }, epochs) = (&self.textures, &self.epochs);
        let Summaries { downsamplers, pictures, block_sums, .. } = &mut self.summaries;
        let (earlier, side) = (self.lookback.as_ref().and_then(Lookback::earlier), 1u32 << blocks.level);
        if blocks.level > block_sums::LEVEL {
            let sums = match &mut block_sums[usize::from(earlier.is_some())] {
                Some(sums) => sums,
                empty => empty.insert(BlockSums::new(&self.textures, epochs.rows, earlier.is_some())?),
            };
            let awake = (&epochs.buffer, self.lookback_epoch);
            return sums.downsample(&self.textures, blocks, earlier.unwrap_or(front), awake).map(Downsampled::Host);
        }
        let downsampler = match downsamplers.entry((blocks.level, earlier.is_some())) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let shader = downsample_shader(*layout, epochs.rows, blocks.level, earlier.is_some());
                let cost = side.min(layout.size.height) * (side / Layout::TEXEL_CELLS).clamp(1, layout.stride);
                entry.insert(Dispatcher::new(gpu, shader, cost)?)
            }
        };
        let key = (blocks, self.phase, earlier.is_some());
        let picture = match pictures.iter().position(|(kept, _)| *kept == key) {
            Some(index) => pictures.remove(index).1,
            None => Summary { content: Picture::new(gpu, [blocks.columns, blocks.rows])?, epoch: 0 },
        };

        downsampler.arguments = [blocks.x as u32 / Layout::TEXEL_CELLS, blocks.y as u32, blocks.columns, blocks.rows];
        downsampler.more_arguments = [epochs.since(picture.epoch), self.lookback_epoch, 0, 0];
        let [now, earlier, target] = [front, earlier.unwrap_or(front), &picture.content.texture].map(TextureView);
        let bindings = downsampler.bind([now, epochs.buffer.as_entire_binding(), earlier, target]);
        downsampler.run_once(bindings, blocks.columns.div_ceil((Layout::TEXEL_CELLS / side).max(1)) * blocks.rows)?;

        if pictures.len() == PICTURES_KEPT {
            pictures.remove(0);
        }
        pictures.push((key, Summary { content: picture.content.clone(), epoch: epochs.current }));
        Ok(Downsampled::Device(picture.content))
    }

    fn has_lookback(&mut self) -> bool {
        self.lookback.as_ref().and_then(Lookback::earlier).is_some()
    }
}
