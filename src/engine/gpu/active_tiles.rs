//! Decides which tiles each pass of the Life engine (`life.rs`) must compute, and queues the pass.
//!
//! # Skipping
//!
//! Most of an old soup repeats every two generations. If the two textures hold a tile's two phases,
//! swapping the textures advances that tile, and no pass need touch it. A *tile* is one texel (128
//! cells) wide and some rows high.
//!
//! Time is cut into *epochs*. At the start of each, the *search* (`shaders/life/wake.wgsl`) finds
//! the cells that do not repeat. A change travels at a bounded speed, so only the tiles within
//! *reach* of those cells can do anything new during the epoch. The search lists them as *active*,
//! and the others *sleep*:
//!
//! ```text
//! . . . . . . . . .     #  a tile with cells that do not repeat
//! . a a a . . . . .     a  a tile within reach of those cells, which is active too
//! . a # a . . a a .     .  a sleeping tile
//! . a a a . . # a .
//! . . . . . . . . .
//! ```
//!
//! A *listed* pass computes only the active tiles, and a *full* pass computes the whole board.
//! While passes are listed, the next search need only look at the active tiles too.
//!
//! # Without waiting for the list
//!
//! The device turns the list's length into the size of each pass
//! (`shaders/life/dispatch_sizes.wgsl`), so the host queues whole epochs without waiting:
//!
//! ```text
//! device   search, sizes, pass ... pass | search, sizes, pass ... pass | search, ...
//!                    \
//! host                `-- the count arrives some epochs later
//! ```
//!
//! The late count of active tiles only chooses between listed and full passes, and says how long
//! they will take. Either choice gives the same cells.
//!
//! # Parity
//!
//! A pass's *depth* is the number of generations that it computes. The search reads the back
//! texture, which is one pass old. For a tile that was repeating then, the two textures hold the
//! same phase if that pass's depth was even, and opposite phases if it was odd. That suits all
//! further passes whose depth has the same parity. So when the parity changes, one pass must run
//! over the whole board.

use super::epoch_plan::EpochPlan;
use super::life_kernels::{LifeKernels, SIZE_SLOTS};
use super::segments::SegmentParameters;
use super::store::GpuBoard;
use crate::engine::{ComputedTiles, Skip, Work};
use crate::gpu::{Gpu, IndirectPass, LateRead, Layout, PassSize, Resource, WorkQueue};
use crate::progress::Progress;
use crate::{Result, Size};
use std::collections::VecDeque;
use wgpu::BufferUsages;

/// The number of words in one kernel's dispatch arguments. This constant and the next two describe
/// `EpochSizes` in `shaders/life/dispatch_sizes.wgsl`.
const WORDS_PER_KERNEL: u32 = 4;
const WORDS_PER_SLOT: u32 = 16;
const WORD_OF_COUNT: u32 = 12;
/// The search's index among the three kernels that read the list. Indices 0 and 1 are those of
/// `LifeKernels::steps`.
const SEARCH: usize = 2;

/// The part of the board that a pass computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coverage {
    /// The pass computes every tile.
    Full,
    /// The pass computes only the active tiles.
    Listed,
    /// The pass computes nothing, because the whole board repeats, and will until it is edited.
    Nothing,
}

/// The number of active tiles that a queued search will report.
struct PendingCount {
    /// The search's slot in the buffer of dispatch sizes.
    slot: u32,
    sizes: LateRead,
    /// The number of generations that have been queued as passes over this search's list.
    listed_generations: u128,
    /// Whether the board has been edited since the search, so that the count says nothing about
    /// later passes.
    is_outdated: bool,
}

/// The kernels, the lists of active tiles, and the host's state in the current epoch.
pub(super) struct ActiveTiles {
    pub kernels: LifeKernels,
    plan: EpochPlan,
    skip: Skip,
    /// Two lists of tiles, each a count followed by tile numbers. The first has this epoch's active
    /// tiles. The second is empty, and the next search fills it.
    lists: [wgpu::Buffer; 2],
    /// The arguments of the indirect dispatches, with one slot for each recent epoch.
    sizes: wgpu::Buffer,
    /// This epoch's slot in `sizes`.
    slot: u32,
    /// The number of dispatches that a listed pass is split into, for each kernel that reads the
    /// list.
    parts: [u32; 3],
    coverage: Coverage,
    /// The latest count of active tiles that has arrived since the last edit.
    count: Option<u32>,
    /// The searches whose counts have not been taken yet, the oldest first.
    pending: VecDeque<PendingCount>,
    /// The number of generations until the next search is due.
    generations_left: u32,
    /// The length in generations of the last epoch of full passes.
    full_epoch: u32,
    /// The depth of the last pass that was queued.
    last_depth: u32,
    last_coverage: Coverage,
    work: Work,
}

impl ActiveTiles {
    pub fn new(gpu: &Gpu, kernels: LifeKernels, skip: Skip, work: Work) -> Result<Self> {
        let plan = kernels.plan;
        let list =
            || gpu.storage_buffer("list of tiles", 4 + 4 * u64::from(Self::room(plan, skip)));
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC;
        Ok(Self {
            plan,
            skip,
            lists: [list()?, list()?],
            sizes: gpu.buffer(
                "dispatch sizes",
                u64::from(4 * WORDS_PER_SLOT * SIZE_SLOTS),
                usage,
            )?,
            slot: 0,
            parts: [1; 3],
            coverage: Coverage::Full,
            count: None,
            pending: VecDeque::new(),
            generations_left: plan.generations,
            full_epoch: plan.generations,
            last_depth: kernels.tuning().depth,
            last_coverage: Coverage::Full,
            work,
            kernels,
        })
    }

    /// Returns the number of tiles that the buffers must have room for.
    pub fn room(plan: EpochPlan, skip: Skip) -> u32 {
        if skip == Skip::On { plan.tiles } else { 1 }
    }

    /// Goes back to full passes, and discards what is known about sleeping tiles. This must be
    /// called whenever anything but a complete pass writes to a texture.
    pub fn wake_all(&mut self, board: &mut GpuBoard) {
        self.count = None;
        self.pending
            .iter_mut()
            .for_each(|pending| pending.is_outdated = true);
        self.stop_listing(board);
    }

    /// Switches to full passes, starting with an epoch of the shortest length.
    fn stop_listing(&mut self, board: &mut GpuBoard) {
        self.coverage = Coverage::Full;
        board.epochs.note_full_passes();
        self.generations_left = self.plan.generations;
        self.full_epoch = self.plan.generations;
    }

    /// Takes the counts of active tiles that have arrived, and switches between full passes, listed
    /// passes and no passes as they suggest.
    pub fn take_counts(&mut self, board: &mut GpuBoard) {
        while let Some(pending) = self
            .pending
            .pop_front_if(|pending| pending.sizes.get().is_some())
        {
            let sizes = pending.sizes.get().expect("it has arrived");
            let count = sizes[(pending.slot * WORDS_PER_SLOT + WORD_OF_COUNT) as usize];
            self.work
                .add(self.share_of(count), pending.listed_generations);
            if pending.is_outdated {
                continue;
            }
            self.count = Some(count);
            match self.coverage {
                Coverage::Nothing => {}
                _ if count == 0 => {
                    self.coverage = Coverage::Nothing;
                    board.epochs.begin_next();
                }
                // The list behind this count has expired, or soon will, so the next pass starts
                // with a new search.
                Coverage::Full if self.is_worth_listing() => self.generations_left = 0,
                Coverage::Listed if !self.is_worth_listing() => self.stop_listing(board),
                Coverage::Full | Coverage::Listed => {}
            }
        }
    }

    fn is_worth_listing(&self) -> bool {
        self.count
            .is_some_and(|count| count <= self.plan.max_listed_tiles)
    }

    fn share_of(&self, count: u32) -> f64 {
        f64::from(count) / f64::from(self.plan.tiles)
    }

    /// Returns what the next pass must compute. If that pass starts an epoch, the search is queued
    /// first.
    pub fn coverage_of_next(
        &mut self,
        board: &mut GpuBoard,
        depth: u32,
        progress: &Progress,
    ) -> Result<Coverage> {
        self.take_counts(board);
        if self.skip == Skip::On
            && self.coverage != Coverage::Nothing
            && self.generations_left < depth
        {
            self.begin_epoch(board, progress)
                .inspect_err(|_| self.wake_all(board))?;
        }
        Ok(if depth % 2 == self.last_depth % 2 {
            self.coverage
        } else {
            Coverage::Full
        })
    }

    /// Queues a pass from the front texture to the back texture. The caller swaps the textures.
    pub fn queue_pass(
        &self,
        board: &mut GpuBoard,
        (depth, coverage): (u32, Coverage),
        progress: &Progress,
    ) -> Result<()> {
        let index = self.kernels.index_of(depth);
        let resources = board.textures.pass_resources(&self.lists[0]);
        self.queue_kernel(board, (index, coverage), &resources, progress)
    }

    /// Notes that passes of `depth` have been queued for this many generations.
    pub fn note_passes(&mut self, generations: u128, depth: u32, coverage: Coverage) {
        self.generations_left = self
            .generations_left
            .saturating_sub(generations.try_into().unwrap_or(u32::MAX));
        self.last_depth = depth;
        self.last_coverage = coverage;
        match self.pending.back_mut() {
            Some(pending) if coverage == Coverage::Listed => {
                pending.listed_generations += generations
            }
            _ => self.work.add(self.active_share(), generations),
        }
    }

    /// Returns the share of the board that the last pass computed, as far as the host knows it.
    fn active_share(&self) -> f64 {
        match self.last_coverage {
            Coverage::Full => 1.0,
            Coverage::Listed => self.count.map_or(1.0, |count| self.share_of(count)),
            Coverage::Nothing => 0.0,
        }
    }

    /// Returns the statistics of the work so far. Listed passes are included once their counts have
    /// arrived.
    pub fn work(&self) -> Work {
        let mut work = self.work;
        work.add(self.active_share(), 0);
        work
    }

    /// Returns the tiles that the last pass computed. After a listed pass, this waits for the list.
    pub fn of_last_pass(&self, board: &mut GpuBoard) -> Result<ComputedTiles> {
        let (size, queue) = (board.textures.layout.size, &mut board.textures.queue);
        let numbers = match self.last_coverage {
            Coverage::Full => (0..self.plan.tiles).collect(),
            Coverage::Nothing => Vec::new(),
            Coverage::Listed => {
                let list = queue.read_soon(&self.lists[0])?;
                let words = queue.wait_for(&list)?;
                words[1..][..words[0] as usize].to_vec()
            }
        };
        let columns = size.width.div_ceil(Layout::TEXEL_CELLS);
        Ok(ComputedTiles {
            board: size,
            tile: Size::new(Layout::TEXEL_CELLS, self.plan.tile_rows)?,
            active: numbers
                .iter()
                .map(|number| [number % columns, number / columns])
                .collect(),
        })
    }

    /// Estimates the size of a listed pass of the kernel at `index`, from the latest count.
    fn size_of_listed_pass(&self, index: usize) -> PassSize {
        let invocations_per_tile = self.kernels.at(index)[1].listed_pass(self.plan.tile_rows).1;
        // The full passes are the only work that has been timed on the whole board.
        let full = &self.kernels.steps[0].full;
        PassSize {
            likely_invocations: self.count.unwrap_or(self.plan.tiles) * invocations_per_tile,
            most_invocations: self.plan.tiles * invocations_per_tile,
            most_load: full.kernel.load(full.full_pass().1),
        }
    }

    /// Queues a pass of the step or search kernel at `index`, over the tiles that `coverage` names.
    fn queue_kernel(
        &self,
        board: &mut GpuBoard,
        (index, coverage): (usize, Coverage),
        resources: &[Resource],
        progress: &Progress,
    ) -> Result<()> {
        let (queue, epoch) = (&mut board.textures.queue, board.epochs.current);
        let [full, listed] = self.kernels.at(index);
        match coverage {
            Coverage::Nothing => Ok(()),
            Coverage::Full => {
                let (mut parameters, invocations) = full.full_pass();
                parameters.epoch = epoch;
                queue.dispatch_unless_cancelled(
                    full.kernel.with(resources, &parameters),
                    invocations,
                    progress,
                )
            }
            Coverage::Listed => {
                let (mut parameters, _) = listed.listed_pass(self.plan.tile_rows);
                parameters.epoch = epoch;
                let pass = IndirectPass {
                    sizes: &self.sizes,
                    offset: 4 * u64::from(
                        self.slot * WORDS_PER_SLOT + index as u32 * WORDS_PER_KERNEL,
                    ),
                    parts: self.parts[index],
                    guess: self.size_of_listed_pass(index),
                };
                queue.dispatch_indirect(listed.kernel.with(resources, &parameters), pass, progress)
            }
        }
    }

    /// Queues the search that starts an epoch, and chooses between listed and full passes for it.
    /// After listed passes only the active tiles are searched, because the others are known to
    /// repeat up to the end of the old epoch.
    fn begin_epoch(&mut self, board: &mut GpuBoard, progress: &Progress) -> Result<()> {
        if board.epochs.are_running_out() {
            board.restart_epochs()?;
            self.wake_all(board);
            return Ok(());
        }
        if self.coverage == Coverage::Full {
            // A search that was cancelled may have left tiles in the list.
            board.textures.queue.clear(&self.lists[1])?;
        }
        board.epochs.begin_next();
        let resources = self.search_resources(board);
        self.queue_kernel(board, (SEARCH, self.coverage), &resources, progress)?;
        self.lists.swap(0, 1);
        let queue = &mut board.textures.queue;
        self.queue_sizes(queue)?;
        let sizes = queue.read_late(&self.sizes);
        self.pending.push_back(PendingCount {
            slot: self.slot,
            sizes,
            listed_generations: 0,
            is_outdated: false,
        });

        if self.is_worth_listing() {
            self.coverage = Coverage::Listed;
            self.generations_left =
                self.plan.generations + self.kernels.tuning().depth - self.last_depth;
            return Ok(());
        }
        board.epochs.note_full_passes();
        self.full_epoch = self.plan.longest.min(self.plan.growth * self.full_epoch);
        self.generations_left = self.full_epoch;
        // This count may end the full passes, so it should not wait for the batch to fill.
        board.textures.queue.submit()
    }

    fn search_resources(&self, board: &GpuBoard) -> [Resource; 4] {
        let [list, next] = self.lists.each_ref().map(Resource::from);
        [
            (&board.textures.back).into(),
            list,
            next,
            (&board.epochs.buffer).into(),
        ]
    }

    /// Queues the kernel that computes the dispatch sizes of the passes over the first list, and
    /// empties the second list.
    fn queue_sizes(&mut self, queue: &mut WorkQueue) -> Result<()> {
        self.slot = (self.slot + 1) % SIZE_SLOTS;
        let mut parameters = [0, 0, 0, self.slot];
        for (index, tiles_per_workgroup) in parameters.iter_mut().enumerate().take(self.parts.len())
        {
            let listed = self.kernels.at(index)[1];
            self.parts[index] = self.size_of_listed_pass(index).parts(&listed.kernel);
            *tiles_per_workgroup = self.parts[index]
                * (listed.tuning.workgroup / listed.listed_pass(self.plan.tile_rows).1);
        }
        let resources = [&self.lists[0], &self.lists[1], &self.sizes].map(Resource::from);
        queue.dispatch(self.kernels.dispatch_sizes.with(&resources, &parameters), 1)
    }

    /// Dispatches each kernel that has been compiled with nothing to do, because some drivers only
    /// finish compiling at the first dispatch.
    pub fn warm_up(&mut self, board: &mut GpuBoard) -> Result<()> {
        let (searching, nothing) = (self.search_resources(board), SegmentParameters::default());
        let textures = &mut board.textures;
        let stepping = textures.pass_resources(&self.lists[0]);
        let steps = self
            .kernels
            .steps
            .iter()
            .flat_map(|steps| [&steps.full.kernel, &steps.listed.kernel]);
        for kernel in steps.filter(|kernel| kernel.is_compiled()) {
            textures
                .queue
                .dispatch(kernel.with(&stepping, &nothing), 1)?;
        }
        if self.kernels.search.kernel.is_compiled() {
            textures
                .queue
                .dispatch(self.kernels.search.kernel.with(&searching, &nothing), 1)?;
            self.queue_sizes(&mut textures.queue)?;
        }
        textures.queue.finish()
    }
}
