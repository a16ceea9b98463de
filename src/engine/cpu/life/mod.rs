//! Life and Generations on the CPU, computed only where it is changing.
//!
//! Ash repeats every two generations. Every pass runs an odd number of them from the front buffer to the
//! back, and then swaps the two. So a tile that repeats, and whose buffers hold its two phases, is right
//! after any pass without being touched. A pass finds the *unrest*: the cells of which that is not known.
//! Nothing travels more than a cell a generation, so the next pass need only compute the tiles within
//! `MAX_DEPTH` cells of any.

mod columns;
mod counts;
mod gather;
mod geometry;
mod kernel;
mod pass;
mod pictures;
mod step;
mod store;
mod tiles;

use super::circuit::{Conway, Logic, Seeds};
use super::simd::InstructionSet;
use crate::engine::{Engine, LifeEngine, Skip, Steps, Store, Work};
use crate::rule::GenerationsRule;
use crate::{Board, Cells, Edges, Result, Size};
use columns::Columns;
use geometry::{Geometry, MAX_DEPTH};
use kernel::Pass;
use store::{Lookback, TiledBoard};
use tiles::{DirtyTiles, TileSet};

const PASSES_PER_SEARCH: u64 = 4;

pub(crate) struct Life {
    board: TiledBoard,
    back: Vec<Columns>,
    logic: Logic,
    last_age: u8,
    skip: Skip,
    dirty: DirtyTiles<TileSet>,
    /// The tiles of the current or the last pass.
    awake: TileSet,
    /// Whether the back buffer is the generation before the front, also where there is unrest.
    is_back_previous: bool,
    /// Passes in a row in which every tile was awake.
    restless_passes: u64,
    work: Work,
}

impl Life {
    /// The bytes that the engine takes for each plane.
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

    /// An engine that is wrong, because it takes a change to spread one cell less far than it can.
    #[cfg(test)]
    pub fn with_short_reach(board: Board, rule: impl Into<GenerationsRule>, edges: Edges) -> Result<Self> {
        let geometry = Geometry::new(board.size(), edges, MAX_DEPTH - 1);
        Self::with_geometry(board, geometry, rule.into(), Skip::On, InstructionSet::best())
    }

    fn with_geometry(
        board: Board,
        geometry: Geometry,
        rule: GenerationsRule,
        skip: Skip,
        simd: InstructionSet,
    ) -> Result<Self> {
        let (dirty, awake) = (DirtyTiles::everywhere(&geometry), TileSet::full(&geometry));
        // The board is dropped before the second buffer is made.
        let board = TiledBoard::new(board, geometry, simd)?;
        let back = board.front.iter().map(|_| Columns::new(&board.geometry)).collect::<Result<_>>()?;
        Ok(Self {
            board,
            back,
            logic: Logic::new(rule.two_state),
            last_age: rule.states.last_age,
            skip,
            dirty,
            awake,
            is_back_previous: false,
            restless_passes: 0,
            work: Work::default(),
        })
    }

    fn run(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        while steps.has_more()? {
            if self.skip == Skip::On {
                self.dirty.wake(&self.board.geometry, &mut self.awake);
            }
            let generations = if self.awake.is_empty() { steps.left() } else { self.next_depth(steps.left()) as u128 };
            let computed = if self.awake.is_empty() { 0 } else { self.compute(generations as usize) };
            if generations % 2 == 1 {
                self.board.swap(&mut self.back);
            }
            self.board.note_pass(&self.awake, &self.dirty.anywhere, generations);
            self.work.add(computed as f64 / self.board.geometry.size.area() as f64, generations);
            steps.complete(generations);
        }
        Ok(())
    }

    /// The largest odd depth that fits. The lookback needs the last two generations to be single.
    fn next_depth(&self, left: u128) -> usize {
        let singles = if self.board.lookback.is_some() { 2 } else { 0 };
        let most = left.saturating_sub(singles).clamp(1, MAX_DEPTH as u128) as usize;
        (most - 1) | 1
    }

    /// While all of the board is awake, most passes spare themselves the search for unrest.
    fn is_search_due(&mut self, depth: usize) -> bool {
        let geometry = &self.board.geometry;
        let is_all_awake = self.awake.len() == geometry.columns * geometry.tile_rows;
        self.restless_passes = if is_all_awake { self.restless_passes + 1 } else { 0 };
        let may_spare =
            self.restless_passes > PASSES_PER_SEARCH && !self.restless_passes.is_multiple_of(PASSES_PER_SEARCH);
        depth == 1 || self.skip == Skip::On && !may_spare
    }

    /// Writes the awake tiles to the back buffer, `depth` generations on. Returns how many cells they have.
    fn compute(&mut self, depth: usize) -> u64 {
        let finds_unrest = self.is_search_due(depth);
        let TiledBoard { geometry, front, lookback, simd, .. } = &mut self.board;
        let earlier = lookback.as_mut().filter(|_| depth == 1).map(Lookback::cells_mut);
        let mut strips = pass::strips(geometry, &self.awake, depth, *simd, &mut self.back, earlier);
        let (geometry, planes, last_age) = (&*geometry, &front[..], self.last_age);
        match &self.logic {
            Logic::Conway => {
                pass::run(Pass { geometry, planes, last_age, depth, stepper: Conway, finds_unrest }, &mut strips, *simd)
            }
            Logic::Seeds => {
                pass::run(Pass { geometry, planes, last_age, depth, stepper: Seeds, finds_unrest }, &mut strips, *simd)
            }
            &Logic::Polynomial(stepper) => {
                pass::run(Pass { geometry, planes, last_age, depth, stepper, finds_unrest }, &mut strips, *simd)
            }
            Logic::Gates(gates) => pass::run(
                Pass { geometry, planes, last_age, depth, stepper: &**gates, finds_unrest },
                &mut strips,
                *simd,
            ),
        }
        // A single generation is compared with the back buffer. Where that proves nothing, the old unrest stays.
        let is_conclusive = depth > 1 || self.is_back_previous;
        self.is_back_previous = depth == 1;
        if finds_unrest {
            pass::collect_dirty_tiles(&strips, &mut self.dirty, is_conclusive);
        } else {
            self.dirty = DirtyTiles::everywhere(geometry);
        }
        strips.iter().map(|strip| (strip.target.len() * geometry.column_cells(strip.column)) as u64).sum()
    }
}

impl Engine for Life {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        // From within the pool, handing out a pass does not wait for a thread to wake. Getting there does.
        const PASSES_THAT_REPAY: u128 = 4;
        if steps.left() >= PASSES_THAT_REPAY * MAX_DEPTH as u128 {
            rayon::scope(|_| self.run(steps))
        } else {
            self.run(steps)
        }
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        let Some(area) = source.size().at(x, y).intersection(self.board.geometry.size.rect()) else { return Ok(()) };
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
        let Self { mut board, back, .. } = *self;
        drop(back);
        board.lookback = None;
        board.read(board.extent()).map(Cells::Finite)
    }
}

impl LifeEngine for Life {
    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.board.keep_lookback(keep)
    }

    fn work(&self) -> Work {
        self.work
    }
}
