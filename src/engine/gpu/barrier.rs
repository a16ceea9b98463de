//! Runs barrier death on the GPU, as passes of `shaders/flood/relax.wgsl` until one changes
//! nothing.
//!
//! A pass is either an *exact turn* of the rule, or a *relaxation*, which spreads death as far as
//! it can through each tile. A flood that relaxation does not finish soon gets union-find
//! (`regions.rs`). A tile is *calm* if the last pass left it unchanged, and a pass skips a calm
//! tile whose neighbours are calm too.
//!
//! Passes are queued in *groups*, and the host reads whether a group changed anything only after it
//! has queued the next. So the GPU never waits for the host. The group after the last change finds
//! every tile calm, and costs little.

use super::epochs::Epochs;
use super::flood_shader::common_shader;
use super::regions::{Condition, Regions};
use super::store::GpuBoard;
use crate::engine::{
    ComputedTiles, Engine, EngineOptions, Flood, Pass, PassKind, Steps, Store, UnionFind,
};
use crate::gpu::shader::Shader;
use crate::gpu::{Gpu, Kernel, LateRead, Layout, Textures};
use crate::progress::Progress;
use crate::{BarrierRule, Board, Cells, Goal, Result, Size};
use std::collections::VecDeque;

/// The width of a tile in cells, which is one texel.
const TILE_COLUMNS: u32 = 128;
const TILE_ROWS: u32 = 32;
/// The number of relaxation passes after which an unfinished flood gets union-find.
const RELAXATIONS_BEFORE_UNION_FIND: u32 = 8;
/// The number of passes in a group at first. Groups grow as the flood goes on.
const SMALLEST_GROUP: u32 = 4;
const LARGEST_GROUP: u32 = 256;

/// The GPU engine for barrier death.
pub(super) struct Barrier {
    store: GpuBoard,
    turn: Kernel,
    relaxation: Kernel,
    /// The union-find kernels, or `None` if union-find is switched off or its labels cannot fit.
    regions: Option<Regions>,
    /// Two buffers with a flag for each tile. The first tells which tiles the last pass left
    /// unchanged. The next pass writes to the second.
    calm_tiles: [wgpu::Buffer; 2],
    /// A buffer of one word, which holds the number of the last pass that changed anything.
    last_change: wgpu::Buffer,
    /// The number of the last pass that has been queued. It wraps.
    last_pass: u32,
    /// The groups whose outcome has not been read yet, the oldest first.
    groups: VecDeque<Group>,
    flood: Flood,
    solving: Solving,
}

/// A group of queued passes of one kind.
struct Group {
    kind: PassKind,
    /// The number of the pass just before the group's first.
    previous_pass: u32,
    passes: u32,
    /// The number of the last pass that had changed anything when the group ended.
    last_change: LateRead,
}

/// A record of the passes that have been queued on the way to the fixed point.
#[derive(Clone, Copy, Default)]
struct Solving {
    has_played_a_turn: bool,
    relaxations: u32,
    has_tried_union_find: bool,
}

/// Returns the shader of an exact turn, or else of a relaxation pass.
pub(super) fn shader(layout: Layout, rule: BarrierRule, exact_turn: bool) -> Shader {
    common_shader(layout, rule)
        .constant("ROWS", TILE_ROWS)
        .flag("EXACT_TURN", exact_turn)
        .build(
            if exact_turn {
                "flood-turn"
            } else {
                "flood-relax"
            },
            "flood/relax",
        )
}

impl Barrier {
    pub fn new(
        gpu: &Gpu,
        layout: Layout,
        rule: BarrierRule,
        board: &Board,
        options: &EngineOptions,
        progress: &Progress,
    ) -> Result<Self> {
        let [turn, relaxation] =
            [true, false].map(|exact| Kernel::new(gpu, shader(layout, rule, exact), 4 * TILE_ROWS));
        let regions =
            Regions::new(gpu, layout, rule).filter(|_| options.union_find == UnionFind::On);
        let mut needed = vec![&turn];
        if options.workload.goal == Some(Goal::FixedPoint) {
            needed.push(&relaxation);
            needed.extend(regions.iter().flat_map(|regions| &regions.kernels));
        }
        // Compiling comes before the upload, because a device that holds no board need not try each
        // shader on a spare device first.
        Kernel::compile_all(gpu, &needed)?;
        let calm_tiles = || {
            gpu.storage_buffer(
                "calm tiles",
                4 * u64::from(layout.invocations(1, TILE_ROWS)),
            )
        };
        Ok(Self {
            store: GpuBoard::new(
                Textures::new(gpu, layout, board, progress)?,
                Epochs::new(gpu, TILE_ROWS, 1)?,
            ),
            turn,
            relaxation,
            regions,
            calm_tiles: [calm_tiles()?, calm_tiles()?],
            last_change: gpu.storage_buffer("last change", 4)?,
            last_pass: 0,
            groups: VecDeque::new(),
            flood: Flood::default(),
            solving: Solving::default(),
        })
    }

    /// Marks every tile as changed, for when something other than a pass may have changed it.
    fn wake_tiles(&mut self) -> Result<()> {
        self.store.textures.queue.clear(&self.calm_tiles[0])
    }

    /// Forgets whether the flood has ended, and wakes every tile, before the flood is played or
    /// solved from the current board.
    fn restart(&mut self) -> Result<()> {
        self.flood.is_settled = false;
        self.groups.clear();
        self.wake_tiles()
    }

    /// Queues the pass with this `number` over the first `tiles` tiles. The caller swaps the
    /// textures.
    fn queue_pass(&mut self, kind: PassKind, number: u32, tiles: u32) -> Result<()> {
        let kernel = if kind == PassKind::ExactTurn {
            &self.turn
        } else {
            &self.relaxation
        };
        let Textures {
            front, back, queue, ..
        } = &mut self.store.textures;
        let [was_calm, is_calm] = &self.calm_tiles;
        let resources = [
            (&*front).into(),
            (&*back).into(),
            was_calm.into(),
            is_calm.into(),
            (&self.last_change).into(),
        ];
        let goes_upwards = number.is_multiple_of(2);
        queue.dispatch(
            kernel.with(&resources, &[number, goes_upwards.into()]),
            tiles,
        )
    }

    /// Queues a group of `most` passes, or fewer if it is cancelled. Returns how many were queued.
    fn queue_group(&mut self, kind: PassKind, most: u32, progress: &Progress) -> Result<u32> {
        let (previous_pass, tiles) = (
            self.last_pass,
            self.store.textures.layout.invocations(1, TILE_ROWS),
        );
        let queued = (0..most)
            .take_while(|&pass| pass == 0 || !progress.is_cancelled())
            .try_for_each(|_| {
                self.queue_pass(kind, self.last_pass.wrapping_add(1), tiles)?;
                self.last_pass = self.last_pass.wrapping_add(1);
                self.store.textures.flip();
                self.calm_tiles.swap(0, 1);
                Ok(())
            });
        // The passes before a failure have changed the board, so they must be counted too.
        let passes = self.last_pass.wrapping_sub(previous_pass);
        self.end_group(kind, previous_pass, passes)
            .and(queued)
            .map(|()| passes)
    }

    /// Submits a group's passes, with a request for the number of the last one that changed
    /// anything.
    fn end_group(&mut self, kind: PassKind, previous_pass: u32, passes: u32) -> Result<()> {
        let last_change = self.store.textures.queue.read_soon(&self.last_change)?;
        self.groups.push_back(Group {
            kind,
            previous_pass,
            passes,
            last_change,
        });
        Ok(())
    }

    /// Waits for the oldest groups until only `unread` are left. Returns how many of their passes
    /// changed anything.
    fn read_groups(&mut self, unread: usize) -> Result<u32> {
        let mut all_changing = 0;
        while self.groups.len() > unread {
            let Group {
                kind,
                previous_pass,
                passes,
                last_change,
            } = self.groups.pop_front().expect("there are some");
            let last_change = self.store.textures.queue.wait_for(&last_change)?[0];
            // Once a pass has changed nothing, no later pass does.
            let changing = Some(last_change.wrapping_sub(previous_pass))
                .filter(|&count| count <= passes)
                .unwrap_or(0);
            all_changing += changing;
            self.flood.passes += u64::from(passes.min(changing + 1));
            self.flood.is_settled = kind != PassKind::UnionFind && changing < passes;
            if self.flood.is_settled {
                self.groups.clear();
            }
        }
        Ok(all_changing)
    }

    /// Queues the next group on the way to the fixed point, with at most `most` passes.
    fn queue_towards_fixed_point(&mut self, most: u32, progress: &Progress) -> Result<PassKind> {
        progress.check()?;
        // Only the first turn can kill a cell that barriers enclose. After that turn, death only
        // spreads from dead cells, which relaxation and union-find can compute.
        if !self.solving.has_played_a_turn {
            self.restart()?;
            self.queue_group(PassKind::ExactTurn, 1, progress)?;
            self.solving.has_played_a_turn = true;
            return Ok(PassKind::ExactTurn);
        }
        let is_long = self.solving.relaxations >= RELAXATIONS_BEFORE_UNION_FIND;
        if is_long
            && !std::mem::replace(&mut self.solving.has_tried_union_find, true)
            && self.queue_union_find(progress)?
        {
            return Ok(PassKind::UnionFind);
        }
        let passes = (self.solving.relaxations / 2)
            .clamp(SMALLEST_GROUP, LARGEST_GROUP)
            .min(most);
        let passes = self.queue_group(PassKind::Relaxation, passes, progress)?;
        self.solving.relaxations = self.solving.relaxations.saturating_add(passes);
        Ok(PassKind::Relaxation)
    }

    /// Queues union-find as a group of one pass. Returns false if union-find is not available or
    /// there is no memory for it.
    fn queue_union_find(&mut self, progress: &Progress) -> Result<bool> {
        let Some(regions) = &self.regions else {
            return Ok(false);
        };
        let condition = Condition {
            last_change: &self.last_change,
            previous_pass: self.last_pass,
        };
        let queued = regions.queue(&mut self.store.textures, condition, progress);
        self.wake_tiles()?;
        if queued == Ok(true) {
            self.end_group(PassKind::UnionFind, self.last_pass, 1)?;
        }
        queued
    }

    /// Queues exact turns in growing groups, until `steps` are all queued or the flood has ended.
    fn queue_turns(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let (mut unqueued, mut group) = (steps.left(), SMALLEST_GROUP);
        while unqueued > 0 && !self.flood.is_settled {
            steps.progress.check()?;
            let passes = self.queue_group(
                PassKind::ExactTurn,
                unqueued.min(group.into()) as u32,
                steps.progress,
            )?;
            unqueued -= u128::from(passes);
            group = LARGEST_GROUP.min(2 * group);
            steps.complete(self.read_groups(1)?.into());
        }
        Ok(())
    }

    /// Returns the column and row of each tile that a pass computes, given which tiles were calm
    /// before it. Like the shader, this leaves out a calm tile whose neighbours are calm too.
    fn active_tiles(&self, is_calm: &[u32]) -> Vec<[u32; 2]> {
        let Layout { size, stride, .. } = self.store.textures.layout;
        let rows = size.height.div_ceil(TILE_ROWS);
        let around = |at: u32, limit: u32| at.saturating_sub(1)..limit.min(at + 2);
        let is_active = |&[column, row]: &[u32; 2]| {
            around(row, rows)
                .any(|y| around(column, stride).any(|x| is_calm[(y * stride + x) as usize] == 0))
        };
        (0..rows)
            .flat_map(|row| (0..stride).map(move |column| [column, row]))
            .filter(is_active)
            .collect()
    }
}

impl Engine for Barrier {
    fn warm_up(&mut self) -> Result<()> {
        // These passes reuse the number of a finished pass, and the textures are not swapped, so
        // the board stays as it is.
        self.queue_pass(PassKind::ExactTurn, self.last_pass, 1)?;
        if self.relaxation.is_compiled() {
            self.queue_pass(PassKind::Relaxation, self.last_pass, 1)?;
        }
        if let Some(regions) = self
            .regions
            .as_ref()
            .filter(|regions| regions.kernels[0].is_compiled())
        {
            regions.warm_up(&mut self.store.textures, &self.last_change)?;
        }
        self.store.textures.queue.finish()
    }

    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        self.restart()?;
        let queued = self.queue_turns(steps);
        steps.complete(self.read_groups(0)?.into());
        queued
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

    fn solve(&mut self, progress: &Progress) -> Result<Option<u128>> {
        self.solving = Solving::default();
        loop {
            self.queue_towards_fixed_point(u32::MAX, progress)?;
            self.read_groups(1)?;
            if self.flood.is_settled {
                return Ok(None);
            }
        }
    }

    fn solve_one_pass(&mut self, progress: &Progress) -> Result<Pass> {
        let calm_tiles = self.store.textures.queue.read_soon(&self.calm_tiles[0])?;
        let kind = self.queue_towards_fixed_point(1, progress)?;
        self.read_groups(0)?;
        let mut is_calm = self.store.textures.queue.wait_for(&calm_tiles)?.to_vec();
        if kind != PassKind::Relaxation {
            is_calm.fill(0);
        }
        Ok(Pass {
            kind,
            tiles: ComputedTiles {
                board: self.store.textures.layout.size,
                tile: Size::new(TILE_COLUMNS, TILE_ROWS)?,
                active: self.active_tiles(&is_calm),
            },
        })
    }

    fn flood(&self) -> Flood {
        self.flood
    }
}
