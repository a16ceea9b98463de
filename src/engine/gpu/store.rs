//! Counts and downsamples a board that stays on the GPU, as the `Store` of both GPU engines.
//!
//! Counts and pictures are *summaries* of the board. They are cached, and computed again only where
//! tiles have been active since (see `epochs.rs`). A sleeping tile alternates between two *phases*,
//! so each summary is kept once for even and once for odd generations.

use super::block_sums::{self, BlockSums};
use super::epochs::{Epochs, summary_shader};
use crate::board::downsample::Blocks;
use crate::board::{Board, Rect};
use crate::engine::{Completion, Counts, Downsampled, LateCounts, Lookback, Store};
use crate::gpu::shader::Shader;
use crate::gpu::{Kernel, LateRead, Layout, Picture, Textures};
use crate::progress::Progress;
use crate::{Cells, Result};
use std::collections::HashMap;

/// The number of rows that one invocation of the counting kernel takes.
const COUNT_ROWS: u32 = 256;
/// The number of cached pictures: two phases each of the main view, the minimap and the magnifier.
const PICTURES_KEPT: usize = 6;

/// A cached result that was computed from the board, and the epoch in which it was last updated.
struct Summary<T> {
    content: T,
    epoch: u32,
}

/// The key of a cached picture: its blocks, its phase, and whether it shows change.
type PictureKey = (Blocks, usize, bool);

/// The cached kernels and results, all of which depend on the size of the tiles.
#[derive(Default)]
struct Summaries {
    /// The kernel that counts, and the buffer for its totals.
    counter: Option<(Kernel, wgpu::Buffer)>,
    /// For each phase, the partial counts of every invocation of the counting kernel.
    parts: [Option<Summary<wgpu::Buffer>>; 2],
    /// The downsampling kernels, by level and by whether they measure change.
    downsamplers: HashMap<(u32, bool), Kernel>,
    /// The downsamplers for the largest blocks, indexed by whether they measure change.
    block_sums: [Option<BlockSums>; 2],
    /// The cached pictures, the most recently used last.
    pictures: Vec<(PictureKey, Summary<Picture>)>,
}

/// A board on the GPU, with its record of active tiles and its cached summaries.
pub(super) struct GpuBoard {
    pub textures: Textures,
    pub epochs: Epochs,
    /// The texture with the cells of two generations ago, if the activity view needs it.
    pub lookback: Lookback<wgpu::TextureView>,
    /// The epoch whose active tiles the lookback holds, or 0 if it holds every tile.
    pub lookback_epoch: u32,
    /// The parity, 0 or 1, of the number of generations queued so far.
    phase: usize,
    completion: Completion,
    summaries: Summaries,
}

impl GpuBoard {
    pub fn new(textures: Textures, epochs: Epochs) -> Self {
        let (completion, summaries) = (Completion::Wait, Summaries::default());
        Self {
            textures,
            epochs,
            lookback: Lookback::OFF,
            lookback_epoch: 0,
            phase: 0,
            completion,
            summaries,
        }
    }

    /// Replaces the record of epochs, and drops the summaries and the lookback's contents, which
    /// refer to the old record.
    pub fn replace_epochs(&mut self, epochs: Epochs) {
        self.epochs = epochs;
        self.summaries = Summaries::default();
        self.lookback.mark_invalid();
    }

    /// Numbers the epochs from 1 again, with an empty record.
    pub fn restart_epochs(&mut self) -> Result<()> {
        self.epochs
            .empty_like(&self.textures.gpu)
            .map(|epochs| self.replace_epochs(epochs))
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

    /// Submits a count of the board, and returns the pending read of its totals.
    fn queue_counting(&mut self) -> Result<LateRead> {
        let (
            Textures {
                gpu,
                layout,
                front,
                queue,
                ..
            },
            epochs,
        ) = (&mut self.textures, &self.epochs);
        let invocations = layout.invocations(1, COUNT_ROWS);
        let (counter, totals) = match &mut self.summaries.counter {
            Some(counter) => counter,
            empty => {
                let counter = Kernel::new(gpu, count_shader(*layout, epochs.tile_rows), COUNT_ROWS);
                empty.insert((
                    counter,
                    gpu.storage_buffer("totals", size_of::<[u64; 3]>() as u64)?,
                ))
            }
        };
        let parts = match &mut self.summaries.parts[self.phase] {
            Some(parts) => parts,
            empty => empty.insert(Summary {
                content: gpu.storage_buffer("counts", 16 * u64::from(invocations))?,
                epoch: 0,
            }),
        };
        queue.clear(totals)?;
        let resources = [
            (&*front).into(),
            (&epochs.buffer).into(),
            (&*totals).into(),
            (&parts.content).into(),
        ];
        queue.dispatch(
            counter.with(&resources, &epochs.since(parts.epoch)),
            invocations,
        )?;
        parts.epoch = epochs.current;
        queue.read_soon(totals)
    }
}

/// Decodes the struct `Counts` of `shaders/view/count.wgsl`.
fn counts_from(words: &[u32]) -> Counts {
    let [population, barriers, digest]: [u64; 3] =
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(words));
    Counts {
        population: population.into(),
        barriers,
        digest,
    }
}

pub(super) fn count_shader(layout: Layout, tile_rows: u32) -> Shader {
    let shader = summary_shader(layout, tile_rows).constant("ROWS", COUNT_ROWS);
    shader.build("count", "view/count")
}

pub(super) fn downsample_shader(
    layout: Layout,
    tile_rows: u32,
    level: u32,
    has_earlier: bool,
) -> Shader {
    summary_shader(layout, tile_rows)
        .constant("LEVEL", level)
        .constant("FIELD_LEVEL", level.min(4))
        .flag("HAS_EARLIER", has_earlier)
        .build("downsample", "view/downsample")
}

impl Store for GpuBoard {
    fn cells(&mut self, progress: &Progress) -> Result<Cells> {
        self.textures
            .download(self.extent(), progress)
            .map(Cells::Finite)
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
        if has_changed {
            self.end_of_work()
        } else {
            Ok(())
        }
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.textures.read(area)
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        let (textures, epochs) = (&mut self.textures, &self.epochs);
        let Summaries {
            downsamplers,
            pictures,
            block_sums,
            ..
        } = &mut self.summaries;
        let (earlier, side) = (self.lookback.earlier(), 1u32 << blocks.level);
        let (has_earlier, earlier) = (
            earlier.is_some(),
            earlier.unwrap_or(&textures.front).clone(),
        );
        if blocks.level > block_sums::LEVEL {
            let sums = match &mut block_sums[usize::from(has_earlier)] {
                Some(sums) => sums,
                empty => empty.insert(BlockSums::new(textures, epochs.tile_rows, has_earlier)?),
            };
            let active = (&epochs.buffer, self.lookback_epoch);
            return sums
                .downsample(textures, blocks, &earlier, active)
                .map(Downsampled::Host);
        }
        let Textures {
            gpu,
            layout,
            front,
            queue,
            ..
        } = textures;
        let downsampler = downsamplers
            .entry((blocks.level, has_earlier))
            .or_insert_with(|| {
                let cost = side.min(layout.size.height)
                    * (side / Layout::TEXEL_CELLS).clamp(1, layout.stride);
                Kernel::new(
                    gpu,
                    downsample_shader(*layout, epochs.tile_rows, blocks.level, has_earlier),
                    cost,
                )
            });
        let key = (blocks, self.phase, has_earlier);
        let picture = match pictures.iter().position(|(kept, _)| *kept == key) {
            Some(index) => pictures.remove(index).1,
            None => Summary {
                content: Picture::new(gpu, [blocks.columns, blocks.rows])?,
                epoch: 0,
            },
        };

        let origin = [blocks.x as u32 / Layout::TEXEL_CELLS, blocks.y as u32];
        let parameters = [
            origin,
            [blocks.columns, blocks.rows],
            [epochs.since(picture.epoch), self.lookback_epoch],
        ];
        let resources = [
            (&*front).into(),
            (&epochs.buffer).into(),
            (&earlier).into(),
            (&*picture.content.texture).into(),
        ];
        let invocations =
            blocks.columns.div_ceil((Layout::TEXEL_CELLS / side).max(1)) * blocks.rows;
        queue.dispatch(downsampler.with(&resources, &parameters), invocations)?;

        if pictures.len() == PICTURES_KEPT {
            pictures.remove(0);
        }
        pictures.push((
            key,
            Summary {
                content: picture.content.clone(),
                epoch: epochs.current,
            },
        ));
        self.end_of_work()
            .map(|()| Downsampled::Device(picture.content))
    }

    fn has_lookback(&mut self) -> bool {
        self.lookback.earlier().is_some()
    }
}
