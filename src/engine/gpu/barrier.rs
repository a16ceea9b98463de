//! Barrier death on the GPU: passes of `shaders/relax.wgsl` until the GPU reports no change.

use super::awake::Epochs;
use super::flood_shader::common_shader;
use super::regions;
use super::store::GpuBoard;
use crate::engine::{Engine, Flood, FloodEngine, Pass, PassKind, Steps, Store, UnionFind};
use crate::gpu::shader::Shader;
use crate::gpu::{Dispatcher, Layout, Textures};
use crate::progress::Progress;
use crate::{BarrierRule, Board, Cells, Result, Size};

/// A tile is a texel wide.
const TILE_COLUMNS: u32 = 128;
const TILE_ROWS: u32 = 32;
/// Relaxation passes between two looks at the flag. A flood that outlasts one batch gets union-find.
const BATCH: u64 = 8;
/// The most exact turns between two looks.
const MAX_TURNS: u64 = 1024;
/// Bytes before the tiles in the shader's `Activity`.
const ACTIVITY_HEADER: u64 = 12;

pub(super) struct Barrier {
    store: GpuBoard,
    rule: BarrierRule,
    /// The kernels for relaxation and for exact turns.
    dispatchers: [Dispatcher; 2],
    /// Which tiles the last pass changed, and where the next one writes that.
    activity: [wgpu::Buffer; 2],
    /// The GPU's count of the passes that changed something, when it was last read. It wraps.
    changing_passes: u32,
    flood: Flood,
    union_find: UnionFind,
    solving: Solving,
}

/// How far the way to the fixed point has come.
#[derive(Clone, Copy, Default)]
struct Solving {
    has_played_a_turn: bool,
    relaxations: u64,
    has_tried_union_find: bool,
}

pub(super) fn shader(layout: Layout, rule: BarrierRule, exact_turn: bool) -> Shader {
    common_shader(layout, rule)
        .constant("ROWS", TILE_ROWS)
        .flag("EXACT_TURN", exact_turn)
        .include(include_str!("../../../shaders/relax.wgsl"))
        .named(if exact_turn { "flood-turn" } else { "flood-relax" })
}

impl Barrier {
    pub fn new(textures: Textures, rule: BarrierRule, union_find: UnionFind) -> Result<Self> {
        let Textures { gpu, layout, .. } = &textures;
        let dispatcher = |exact_turn: bool| Dispatcher::new(gpu, shader(*layout, rule, exact_turn), 4 * TILE_ROWS);
        let buffer =
            || gpu.storage_buffer("activity", ACTIVITY_HEADER + 4 * u64::from(layout.invocations(1, TILE_ROWS)));
        let (dispatchers, activity) = ([dispatcher(false)?, dispatcher(true)?], [buffer()?, buffer()?]);
        gpu.queue.write_buffer(&activity[1], 0, &1u32.to_le_bytes());
        let epochs = Epochs::none(&textures)?;
        Ok(Self {
            store: GpuBoard::new(textures, epochs),
            rule,
            dispatchers,
            activity,
            changing_passes: 0,
            flood: Flood::default(),
            union_find,
            solving: Solving::default(),
        })
    }

    /// Marks every tile as changed, for when something other than a pass may have changed it.
    fn wake_tiles(&mut self) -> Result<()> {
        let gpu = &self.store.textures.gpu;
        self.flood.is_settled = false;
        let mut encoder = gpu.encoder("wake tiles");
        encoder.clear_buffer(&self.activity[0], ACTIVITY_HEADER, None);
        gpu.submit_and_wait(encoder)
    }

    /// Runs passes with no read-back between them, fewer if cancelled. Returns how many changed anything.
    fn run(&mut self, exact_turn: bool, passes: u64, progress: &Progress) -> Result<u32> {
        let (dispatcher, textures) = (&mut self.dispatchers[usize::from(exact_turn)], &mut self.store.textures);
        let [even, odd] = self.activity.each_ref().map(wgpu::Buffer::as_entire_binding);
        let [[front, back], _] = textures.turns();
        let bindings = [
            dispatcher.bind([front.clone(), back.clone(), even.clone(), odd.clone()]),
            dispatcher.bind([back, front, odd, even]),
        ];
        let mut done = 0;
        dispatcher
            .run(&bindings, textures.layout.invocations(1, TILE_ROWS), passes, progress, |passes| done += passes)?;
        textures.flip(done);
        self.activity.rotate_left(done as usize % 2);
        let [_, last_changed, earlier_changes] = textures.gpu.read_words(&self.activity[0])?;
        let before = std::mem::replace(&mut self.changing_passes, earlier_changes.wrapping_add(last_changed));
        let changing = self.changing_passes.wrapping_sub(before);
        // The rest of a batch, after a pass that changed nothing, finds every tile asleep.
        let passes = self.flood.passes + done.min(u64::from(changing) + 1);
        self.flood = Flood { passes, is_settled: done > 0 && last_changed == 0 };
        Ok(changing)
    }

    /// Makes at least one pass towards the fixed point, and at most `most`, all of one kind.
    fn solve_further(&mut self, most: u64, progress: &Progress) -> Result<PassKind> {
        progress.check()?;
        // Only the first turn can kill by enclosure; after it the rest is a flood.
        if !self.solving.has_played_a_turn {
            self.advance(&mut Steps::new(1, progress))?;
            self.solving.has_played_a_turn = true;
            return Ok(PassKind::ExactTurn);
        }
        if self.union_find == UnionFind::On && self.solving.relaxations >= BATCH && !self.solving.has_tried_union_find {
            self.solving.has_tried_union_find = true;
            if regions::flood(&mut self.store.textures, self.rule, progress)? {
                self.flood.passes += 1;
                self.wake_tiles()?;
                return Ok(PassKind::UnionFind);
            }
        }
        let batch = self.solving.relaxations.clamp(BATCH, MAX_TURNS).min(most);
        self.run(false, batch, progress)?;
        self.solving.relaxations += batch;
        Ok(PassKind::Relaxation)
    }

    /// The shader leaves out the tiles that lie among calm ones.
    fn awake_tiles(&self, is_calm: &[u32]) -> Vec<[u32; 2]> {
        let Layout { size, stride, .. } = self.store.textures.layout;
        let rows = size.height.div_ceil(TILE_ROWS);
        let around = |at: u32, limit: u32| at.saturating_sub(1)..limit.min(at + 2);
        let is_awake = |&[column, row]: &[u32; 2]| {
            around(row, rows).any(|y| around(column, stride).any(|x| is_calm[(y * stride + x) as usize] == 0))
        };
        (0..rows).flat_map(|row| (0..stride).map(move |column| [column, row])).filter(is_awake).collect()
    }
}

impl Engine for Barrier {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        self.wake_tiles()?;
        let mut batch = BATCH;
        while !self.flood.is_settled && steps.has_more()? {
            let passes = steps.left().min(batch.into()) as u64;
            let turns = self.run(true, passes, steps.progress)?;
            steps.complete(turns.into());
            batch = MAX_TURNS.min(2 * batch);
        }
        Ok(())
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.flood.is_settled = false;
        self.solving = Solving::default();
        self.store.textures.write(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        self.store.textures.into_board().map(Cells::Finite)
    }
}

impl FloodEngine for Barrier {
    fn solve(&mut self, progress: &Progress) -> Result<Option<u128>> {
        self.solving = Solving::default();
        loop {
            self.solve_further(u64::MAX, progress)?;
            if self.flood.is_settled {
                return Ok(None);
            }
        }
    }

    fn solve_one_pass(&mut self, progress: &Progress) -> Result<Pass> {
        let mut activity: Vec<u32> = self.store.textures.gpu.read_buffer(&self.activity[0])?;
        let kind = self.solve_further(1, progress)?;
        if kind != PassKind::Relaxation {
            activity.fill(0);
        }
        let awake = self.awake_tiles(&activity[ACTIVITY_HEADER as usize / 4..]);
        Ok(Pass { kind, tile: Size::new(TILE_COLUMNS, TILE_ROWS)?, awake })
    }

    fn flood(&self) -> Flood {
        self.flood
    }
}
