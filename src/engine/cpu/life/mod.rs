//! The CPU engine for two-state and Generations rules, which computes only where the board changes.
//!
//! The board is cut into columns, and each column into *tiles* of 16 rows (see `geometry`). A
//! *pass* reads the front buffer, writes some tiles to the back buffer up to `MAX_DEPTH`
//! generations later (see `kernel`), and swaps the buffers. The number of generations is the pass's
//! *depth*, and it is always odd.
//!
//! # Why skipping is exact
//!
//! Nearly all ash repeats every two generations. After a pass that ends at generation t, a cell is
//! *clean* if it is known to be as it was at t - 2, and if the back buffer holds its state at
//! t - 1. Any other cell is *dirty*, as is an edited one.
//!
//! A cell's next state depends only on its neighbours. So if they are all as they were two
//! generations ago, its next state is also the one of two generations before. A departure from
//! period 2 can therefore start only at a dirty cell, and it spreads by at most one cell a
//! generation. The next pass computes the *active* tiles, which include all those within
//! `MAX_DEPTH` cells of a dirty cell. Every other tile goes on alternating between its two phases,
//! A and B, throughout the pass. The depth is odd, so the tile ends in the other phase, which the
//! swap brings to the front:
//!
//! ```text
//!   generation       t-2  t-1   t   t+1  t+2  t+3      (a pass of depth 3)
//!   a skipped tile    A    B    A    B    A    B
//!
//!   before the pass   front = A (t)      back = B (t-1)
//!   after the swap    front = B (t+3)    back = A (t+2)
//! ```
//!
//! The skipped tile is right without being touched, and is clean again. Nothing in this argument
//! depends on the rule, so it holds for B0 rules too.

mod columns;
mod counts;
mod gather;
mod geometry;
mod kernel;
mod pass;
mod pictures;
mod step;
mod store;
mod strip;
mod tiles;

use super::circuit::{Conway, Logic, Seeds};
use super::simd::InstructionSet;
use crate::engine::{Engine, Skip, Steps, Store, Work};
use crate::rule::GenerationsRule;
use crate::{Board, Cells, Edges, Result, Size};
use columns::Columns;
use geometry::{Geometry, MAX_DEPTH};
use store::TiledBoard;
use strip::Pass;
use tiles::{DirtyTiles, TileSet};

/// While every tile stays active, only one pass in this many searches for dirty tiles.
const PASSES_PER_SEARCH: u64 = 4;

/// The CPU engine for two-state and Generations rules.
pub(crate) struct Life {
    /// The front buffer, which holds the current generation, and its summaries.
    board: TiledBoard,
    /// The back buffer, with the same planes as the front.
    back: Vec<Columns>,
    logic: Logic,
    /// The age of a dying cell in its last state, or 0 if the rule has no dying states.
    last_age: u8,
    skip: Skip,
    /// The tiles with a cell that is not known to repeat every two generations.
    dirty: DirtyTiles<TileSet>,
    /// The active tiles of the current or the last pass.
    active: TileSet,
    /// Whether the back buffer holds the generation just before the front everywhere, even in dirty
    /// tiles.
    is_back_previous: bool,
    /// The number of passes in a row in which every tile was active.
    all_active_passes: u64,
    work: Work,
}

impl Life {
    /// Returns the bytes that the engine takes for each plane.
    pub fn bytes(size: Size) -> u128 {
        2 * Geometry::bytes(size)
    }

    pub fn new(
        board: Board,
        rule: impl Into<GenerationsRule>,
        edges: Edges,
        skip: Skip,
        simd: InstructionSet,
    ) -> Result<Self> {
        let geometry = Geometry::new(board.size(), edges, MAX_DEPTH);
        Self::with_geometry(board, geometry, rule.into(), skip, simd)
    }

    /// Creates an engine that is deliberately wrong, because it assumes that a change spreads one
    /// cell less far than it can. Tests use it to show that they would catch that mistake.
    #[cfg(test)]
    pub fn with_short_reach(
        board: Board,
        rule: impl Into<GenerationsRule>,
        edges: Edges,
    ) -> Result<Self> {
        let geometry = Geometry::new(board.size(), edges, MAX_DEPTH - 1);
        Self::with_geometry(
            board,
            geometry,
            rule.into(),
            Skip::On,
            InstructionSet::best(),
        )
    }

    fn with_geometry(
        board: Board,
        geometry: Geometry,
        rule: GenerationsRule,
        skip: Skip,
        simd: InstructionSet,
    ) -> Result<Self> {
        let (dirty, active) = (DirtyTiles::everywhere(&geometry), TileSet::full(&geometry));
        // The board is dropped before the second buffer is made.
        let board = TiledBoard::new(board, geometry, simd)?;
        let back = board
            .front
            .iter()
            .map(|_| Columns::new(&board.geometry))
            .collect::<Result<_>>()?;
        Ok(Self {
            board,
            back,
            logic: Logic::new(rule.two_state),
            last_age: rule.states.last_age,
            skip,
            dirty,
            active,
            is_back_previous: false,
            all_active_passes: 0,
            work: Work::default(),
        })
    }

    /// Runs passes until `steps` is complete. Once no tile is active, all the remaining generations
    /// take at most one swap.
    fn run(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        while steps.has_more()? {
            if self.skip == Skip::On {
                self.dirty.wake(&self.board.geometry, &mut self.active);
            }
            let (generations, computed) = if self.active.is_empty() {
                (steps.left(), 0)
            } else {
                let depth = self.next_depth(steps.left());
                (depth as u128, self.compute(depth))
            };
            if generations % 2 == 1 {
                self.board.swap(&mut self.back);
            }
            self.board
                .note_pass(&self.active, &self.dirty.anywhere, generations);
            self.work.add(
                computed as f64 / self.board.geometry.size.area() as f64,
                generations,
            );
            steps.complete(generations);
        }
        Ok(())
    }

    /// Returns the largest odd depth that fits in `left` generations. If the lookback (the cells of
    /// two generations ago) is kept, the last two generations get a pass each.
    fn next_depth(&self, left: u128) -> usize {
        let singles = if self.board.lookback.is_some() { 2 } else { 0 };
        let most = left.saturating_sub(singles).clamp(1, MAX_DEPTH as u128) as usize;
        (most - 1) | 1
    }

    /// Returns whether this pass should search for dirty tiles. While the whole board is active,
    /// most passes leave the search out. A pass of depth 1 always searches, as it stores its cells.
    fn is_search_due(&mut self, depth: usize) -> bool {
        let geometry = &self.board.geometry;
        let is_all_active = self.active.len() == geometry.columns * geometry.tile_rows;
        self.all_active_passes = if is_all_active {
            self.all_active_passes + 1
        } else {
            0
        };
        let may_skip_search = self.all_active_passes > PASSES_PER_SEARCH
            && !self.all_active_passes.is_multiple_of(PASSES_PER_SEARCH);
        depth == 1 || self.skip == Skip::On && !may_skip_search
    }

    /// Writes the active tiles to the back buffer, `depth` generations on, and updates the dirty
    /// tiles. Returns the number of cells in the active tiles.
    fn compute(&mut self, depth: usize) -> u64 {
        let finds_dirty_tiles = self.is_search_due(depth);
        let TiledBoard {
            geometry,
            front,
            lookback,
            simd,
            ..
        } = &mut self.board;
        let earlier = lookback
            .as_mut()
            .filter(|_| depth == 1)
            .map(|lookback| &mut lookback.cells);
        let mut strips = pass::strips(
            geometry,
            &self.active,
            depth,
            *simd,
            &mut self.back,
            earlier,
        );
        let (geometry, planes, last_age) = (&*geometry, &front[..], self.last_age);
        match &self.logic {
            Logic::Conway => pass::run(
                Pass {
                    geometry,
                    planes,
                    last_age,
                    depth,
                    stepper: Conway,
                    finds_dirty_tiles,
                },
                &mut strips,
                *simd,
            ),
            Logic::Seeds => pass::run(
                Pass {
                    geometry,
                    planes,
                    last_age,
                    depth,
                    stepper: Seeds,
                    finds_dirty_tiles,
                },
                &mut strips,
                *simd,
            ),
            &Logic::Polynomial(stepper) => pass::run(
                Pass {
                    geometry,
                    planes,
                    last_age,
                    depth,
                    stepper,
                    finds_dirty_tiles,
                },
                &mut strips,
                *simd,
            ),
            Logic::Gates(gates) => pass::run(
                Pass {
                    geometry,
                    planes,
                    last_age,
                    depth,
                    stepper: &**gates,
                    finds_dirty_tiles,
                },
                &mut strips,
                *simd,
            ),
        }
        // A pass of depth 1 compares its result with the back buffer. Unless that held the
        // generation before the front, a match proves nothing, and the old dirty tiles stay dirty.
        let is_conclusive = depth > 1 || self.is_back_previous;
        self.is_back_previous = depth == 1;
        if finds_dirty_tiles {
            pass::collect_dirty_tiles(&strips, &mut self.dirty, is_conclusive);
        } else {
            self.dirty = DirtyTiles::everywhere(geometry);
        }
        strips
            .iter()
            .map(|strip| (strip.target.len() * geometry.column_cells(strip.column)) as u64)
            .sum()
    }
}

impl Engine for Life {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        // Inside the pool, handing out a pass does not wait for a thread to wake. Entering the pool
        // does wait, so it pays only for a run of several passes.
        const MIN_PASSES_IN_POOL: u128 = 4;
        if steps.left() >= MIN_PASSES_IN_POOL * MAX_DEPTH as u128 {
            rayon::scope(|_| self.run(steps))
        } else {
            self.run(steps)
        }
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        let Some(area) = source
            .size()
            .at(x, y)
            .intersection(self.board.geometry.size.rect())
        else {
            return Ok(());
        };
        self.board.write(area, source, [x, y])?;
        for set in self.dirty.sets_mut() {
            set.insert_area(area);
        }
        self.is_back_previous = false;
        Ok(())
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.board
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        let Self {
            mut board, back, ..
        } = *self;
        drop(back);
        board.lookback = None;
        board.read(board.extent()).map(Cells::Finite)
    }

    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.board.keep_lookback(keep)
    }

    fn work(&self) -> Work {
        self.work
    }
}
