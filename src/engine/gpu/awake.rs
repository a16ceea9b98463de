//! Which tiles a pass of Life must compute.
//!
//! Time is cut into *epochs*. At the start of each, `shaders/life_wake.wgsl` lists the tiles that may do
//! anything in it but repeat every two generations, and the passes walk that list. So a pass spends
//! nothing on deciding, and the host reads one number an epoch.
//!
//! The search reads the back texture, which is one pass old. A tile that was repeating then has the right
//! phase in both textures for all passes of that depth's parity. A pass of the other parity first runs once
//! over the whole board.

use super::automaton::Automaton;
use super::kernel::Walks;
use super::tuning::Tuning;
use crate::Result;
use crate::engine::Skip;
use crate::gpu::{Dispatcher, Gpu, Textures};
use wgpu::BindingResource::TextureView;

/// The fewest generations in an epoch. A longer one searches less often, and wakes more.
const EPOCH: u32 = 32;
/// Under a wide neighbourhood it is shorter, down to this, so that a change wakes about as many cells around it as these.
const SHORTEST_EPOCH: u32 = 4;
const WIDE_REACH: u32 = 128;
/// While a search finds more than this share awake, the list is not used, and epochs double up to the longest.
const WORTH_LISTING: f64 = 0.85;
/// The same where the whole board is walked in wider strips, which cost less for each cell.
const WORTH_LISTING_FOR_WIDE_STRIPS: f64 = 0.6;
const LONGEST_EPOCH: u32 = 8 * EPOCH;

/// For each tile, the last epoch in which it was awake. Epochs count from 1.
#[derive(Clone)]
pub(super) struct Epochs {
    pub buffer: wgpu::Buffer,
    /// A tile's height. It is a texel wide.
    pub rows: u32,
    pub current: u32,
    /// The last one in which any tile may have changed, whatever the buffer says.
    last_unlisted: u32,
}

impl Epochs {
    /// For a board that is always awake.
    pub fn none(textures: &Textures) -> Result<Self> {
        Ok(Self { buffer: textures.gpu.storage_buffer("epochs", 4)?, rows: EPOCH, current: 1, last_unlisted: 1 })
    }

    /// What a shader must be given to find the tiles that may have changed from `epoch` on.
    pub fn since(&self, epoch: u32) -> u32 {
        if self.last_unlisted >= epoch { 0 } else { epoch }
    }
}

pub(super) struct Awake {
    automaton: Automaton,
    tuning: Tuning,
    skip: Skip,
    /// Its generations, while the list is used.
    epoch: u32,
    /// How far a change is taken to spread between the generation that a search reads and the one that the next reads.
    reach: u32,
    search: Option<Dispatcher>,
    /// This epoch's tiles, and room for the next one's.
    lists: [wgpu::Buffer; 2],
    /// `None` while all are awake.
    listed: Option<u32>,
    epochs: Epochs,
    generations_left: u32,
    unlisted_epoch: u32,
    last_depth: u32,
}

impl Awake {
    pub fn new(textures: &Textures, automaton: Automaton, tuning: Tuning, skip: Skip) -> Result<Self> {
        let (gpu, tiles) = (&textures.gpu, u64::from(automaton.layout.invocations(1, automaton.tiles(tuning).rows)));
        let room = if skip == Skip::On { 4 * tiles } else { 4 };
        let buffer = gpu.storage_buffer("epochs", room)?;
        let range = automaton.rule.range();
        let epoch = (WIDE_REACH / range).clamp(SHORTEST_EPOCH, EPOCH);
        Ok(Self {
            automaton,
            tuning,
            skip,
            epoch,
            reach: (epoch + tuning.depth - 1) * range,
            search: None,
            lists: [gpu.storage_buffer("list of tiles", 4 + room)?, gpu.storage_buffer("list of tiles", 4 + room)?],
            listed: None,
            epochs: Epochs { buffer, rows: automaton.tiles(tuning).rows, current: 1, last_unlisted: 1 },
            generations_left: epoch,
            unlisted_epoch: epoch,
            last_depth: tuning.depth,
        })
    }

    /// Makes it wrong, by one cell.
    #[cfg(test)]
    pub fn shorten_reach(&mut self) {
        self.reach -= 1;
    }

    pub fn tiles_tuning(&self) -> Tuning {
        self.automaton.tiles(self.tuning)
    }

    pub fn epochs(&self) -> &Epochs {
        &self.epochs
    }

    /// For when something other than a pass has written to a texture.
    pub fn wake_all(&mut self) {
        self.listed = None;
        self.epochs.last_unlisted = self.epochs.current;
        self.generations_left = self.epoch;
        self.unlisted_epoch = self.epoch;
    }

    /// A list of the tiles that have slept from `epoch` on, and their number.
    pub fn list_sleeping(&self, gpu: &Gpu, epoch: u32) -> Result<(wgpu::Buffer, u32)> {
        let epochs: Vec<u32> = gpu.read_buffer(&self.epochs.buffer)?;
        let sleeping: Vec<u32> = (0..self.tiles()).filter(|&tile| epochs[tile as usize] < epoch).collect();
        // The next search overwrites this list before it is read.
        let list = self.lists[1].clone();
        gpu.queue.write_buffer(&list, 4, bytemuck::cast_slice(&sleeping));
        Ok((list, sleeping.len() as u32))
    }

    fn tiles(&self) -> u32 {
        self.automaton.layout.invocations(1, self.epochs.rows)
    }

    /// The `listed` tiles, or else the whole board in the walks of `tuning`.
    fn walks(&self, listed: Option<u32>, tuning: Tuning) -> Walks<'_> {
        match listed {
            Some(count) => Walks { list: &self.lists[0], is_listed: true, rows: self.epochs.rows, count },
            None => Walks::all(self.automaton.layout, tuning.span, tuning.rows, &self.lists[0]),
        }
    }

    /// What passes of `depth` must walk, the share of the board that this is, and for how many passes it holds.
    pub fn plan(&mut self, textures: &Textures, depth: u32) -> Result<(Walks<'_>, f64, u64)> {
        if self.skip == Skip::On && self.generations_left < depth && self.listed != Some(0) {
            self.begin_epoch(textures)?;
        }
        let (listed, passes) = match self.listed {
            _ if self.skip == Skip::Off => (None, u64::MAX),
            Some(_) if depth % 2 != self.last_depth % 2 => (None, 1),
            Some(0) => (Some(0), u64::MAX),
            listed => (listed, u64::from(self.generations_left / depth)),
        };
        let share = listed.map_or(1.0, |count| f64::from(count) / f64::from(self.tiles()));
        Ok((self.walks(listed, self.tuning), share, passes))
    }

    pub fn note_passes(&mut self, passes: u64, depth: u32) {
        if passes > 0 {
            let generations = u32::try_from(passes).unwrap_or(u32::MAX).saturating_mul(depth);
            self.generations_left = self.generations_left.saturating_sub(generations);
            self.last_depth = depth;
        }
    }

    fn compile_search(&self, gpu: &Gpu) -> Result<Dispatcher> {
        let tiles = self.tiles_tuning();
        Dispatcher::new(gpu, self.automaton.wake_shader(tiles, self.reach), self.automaton.cost(tiles.shallow(1)))
    }

    /// Compiles the search now. Some drivers only do that at the first dispatch; this one has no walk.
    pub fn prepare(&mut self, textures: &Textures) -> Result<()> {
        let mut search = self.compile_search(&textures.gpu)?;
        self.run_search(&mut search, textures, [0; 4], 1)?;
        self.search = Some(search);
        Ok(())
    }

    fn run_search(&self, search: &mut Dispatcher, textures: &Textures, arguments: [u32; 4], count: u32) -> Result<()> {
        search.arguments = arguments;
        search.more_arguments[0] = self.epochs.current + 1;
        let [list, next] = self.lists.each_ref().map(wgpu::Buffer::as_entire_binding);
        let epochs = self.epochs.buffer.as_entire_binding();
        search.run_once(search.bind([TextureView(&textures.back), list, next, epochs]), count)
    }

    /// Only the tiles that were awake are searched: the others are known to repeat up to the epoch's end.
    fn begin_epoch(&mut self, textures: &Textures) -> Result<()> {
        let gpu = &textures.gpu;
        if self.epochs.current == u32::MAX {
            // No later epoch can be told from this one, so every tile stays awake.
            self.wake_all();
            return Ok(());
        }
        let mut search = self.search.take().map_or_else(|| self.compile_search(gpu), Ok)?;
        let (walks, next) = (self.walks(self.listed, self.tiles_tuning()), &self.lists[1]);
        gpu.queue.write_buffer(next, 0, &[0; 4]);
        self.run_search(&mut search, textures, walks.arguments(), walks.count)?;
        let [count] = gpu.read_words(next)?;

        self.search = Some(search);
        self.lists.swap(0, 1);
        self.epochs.current += 1;
        let worth_listing = if self.tuning.span > 1 { WORTH_LISTING_FOR_WIDE_STRIPS } else { WORTH_LISTING };
        if f64::from(count) > worth_listing * f64::from(self.tiles()) {
            self.listed = None;
            self.epochs.last_unlisted = self.epochs.current;
            self.unlisted_epoch = LONGEST_EPOCH.min(2 * self.unlisted_epoch);
            self.generations_left = self.unlisted_epoch;
        } else {
            self.listed = Some(count);
            self.unlisted_epoch = self.epoch;
            self.generations_left = self.epoch + self.tuning.depth - self.last_depth;
        }
        Ok(())
    }
}
