//! The engines, which compute generations, and the traits that they all implement. The rest of the
//! crate reaches an engine through `Simulation`.
//!
//! An `Engine` runs either barrier death or some of the other rules. Barrier death's generations
//! are called *turns*: death spreads from the dead cells like a flood fill, until the board is
//! *settled* at a fixed point. An engine's cells are read through a `Store`. The *lookback* is a
//! copy of the cells of two generations ago, against which pictures show change.

mod choice;
pub(crate) mod compare;
mod computed_tiles;
pub(crate) mod cpu;
pub(crate) mod cycle;
mod estimate;
mod fallback;
mod finding;
pub(crate) mod gpu;
mod growing;
mod hashlife;
mod host;
mod lookback;
mod options;
pub(crate) mod reference;
mod simulation;
mod spec;
mod start;
mod steps;
#[cfg(test)]
mod tests;
mod transposed;
mod work;

pub(crate) use computed_tiles::ComputedTiles;
pub(crate) use finding::{Excerpts, Finding};
use lookback::Lookback;
pub use options::{EngineKind, EngineOptions, Fuse, Goal, Skip};
pub(crate) use options::{Listener, UnionFind, Workload};
pub use simulation::Simulation;
pub(crate) use spec::EngineSpec;
pub(crate) use steps::Steps;
pub(crate) use work::Work;

use crate::board::downsample::{Blocks, Shares};
use crate::board::{Board, Rect};
use crate::error::refuse;
use crate::gpu::Picture;
use crate::progress::Progress;
use crate::{Cells, Edges, Result};

/// The operations that every engine has. An engine keeps its cells in a layout of its own, and
/// nothing but its own methods changes them.
pub(crate) trait Engine: Send {
    /// Does whatever would otherwise make the first steps slow, so that no timing includes it.
    fn warm_up(&mut self) -> Result<()> {
        Ok(())
    }

    /// Runs the generations or turns that `steps` asks for, and counts them there. Barrier death
    /// counts only the turns in which something dies, and stops at the first in which nothing does.
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()>;

    /// Overwrites cells with `source`, whose top left goes to `x`, `y`. Whatever falls outside a
    /// finite board is dropped.
    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()>;

    /// Returns the interface through which the engine's cells are read.
    fn store(&mut self) -> &mut dyn Store;

    fn into_cells(self: Box<Self>) -> Result<Cells>;

    /// Sets whether the engine keeps the cells of two generations ago, so that downsampled pictures
    /// show change. The default suits barrier death, which keeps none.
    fn keep_lookback(&mut self, _: bool) -> Result<()> {
        Ok(())
    }

    /// Returns how much of the board has been computed. The default suits an engine that skips
    /// nothing.
    fn work(&self) -> Work {
        Work::default()
    }

    /// Takes barrier death to its fixed point. Returns the number of turns that this stands for, if
    /// the engine counts them.
    ///
    /// After a failure, the board may be part of the way there, at no turn in particular.
    fn solve(&mut self, _: &Progress) -> Result<Option<u128>> {
        refuse!("only barrier death has a fixed point to solve for")
    }

    /// Makes the next of the passes that `solve` would make.
    fn solve_one_pass(&mut self, _: &Progress) -> Result<Pass> {
        refuse!("only the gpu engine solves a flood in passes")
    }

    /// Returns the tiles that the last pass of a stepping rule computed.
    fn tiles_of_last_pass(&mut self) -> Result<ComputedTiles> {
        refuse!("only the gpu engine computes a board in passes")
    }

    /// Returns how far barrier death has come. The default suits any other rule.
    fn flood(&self) -> Flood {
        Flood::default()
    }
}

/// The method by which one GPU pass advances a flood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PassKind {
    /// The pass plays exactly one turn of the rule.
    ExactTurn,
    /// The pass carries death through whole runs and tiles, without counting turns.
    Relaxation,
    /// The pass finds the connected regions by union-find, and kills those that death reaches.
    UnionFind,
}

/// A report of one pass of `Engine::solve_one_pass`.
pub(crate) struct Pass {
    pub kind: PassKind,
    pub tiles: ComputedTiles,
}

/// Read access to an engine's cells, whether they are in main memory or on the GPU. No method
/// transfers more cells than it must.
pub(crate) trait Store {
    /// Returns a copy of all the cells.
    fn cells(&mut self, progress: &Progress) -> Result<Cells>;

    /// Returns the rectangle of a finite board, or the bounding box of an unbounded pattern.
    fn extent(&self) -> Rect;

    fn counts(&mut self) -> Result<Counts>;

    /// Asks for the counts of the cells as they are now. Under [`Completion::LeaveQueued`] they may
    /// arrive during a later call to the engine.
    fn request_counts(&mut self) -> Result<LateCounts> {
        self.counts()
            .map(|counts| LateCounts::new(move || Some(counts)))
    }

    /// Sets whether calls wait for the GPU. Going back to [`Completion::Wait`] waits for all queued
    /// work. An engine that queues nothing ignores this setting.
    fn set_completion(&mut self, _: Completion) -> Result<()> {
        Ok(())
    }

    /// Returns a copy of the cells in `area`. Whatever lies outside a finite board reads as dead.
    fn read(&mut self, area: Rect) -> Result<Board>;

    /// Returns a copy of the cells in `area` as a rule sees them. Under wrapped `edges`, whatever
    /// lies outside the board comes from its other side.
    fn read_around(&mut self, area: Rect, edges: Edges) -> Result<Board> {
        if edges != Edges::Wrap {
            return self.read(area);
        }
        let (whole, mut board) = (self.extent(), Board::new(area.size()?)?);
        let laps = |start: i128, end: i128, side: i128| {
            (start.div_euclid(side)..=(end - 1).div_euclid(side)).map(move |lap| lap * side)
        };
        for y in laps(area.y, area.bottom(), whole.height) {
            for x in laps(area.x, area.right(), whole.width) {
                let part = area
                    .intersection(whole.shifted(x, y))
                    .expect("the lap meets the area");
                board.paste(
                    &self.read(part.shifted(-x, -y))?,
                    part.x - area.x,
                    part.y - area.y,
                )?;
            }
        }
        Ok(board)
    }

    /// Returns the shares of live, changed and other cells in each of `blocks`. On a finite board,
    /// the blocks must all start inside the board.
    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled>;

    /// Returns whether downsampled pictures show change yet. They do from two generations after
    /// `keep_lookback` is turned on.
    fn has_lookback(&mut self) -> bool;
}

/// Totals over all the cells of one generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    /// The number of cells that are alive or dying.
    pub population: u128,
    pub barriers: u64,
    /// A hash of the cells. On one engine, equal cells have equal digests, and different cells
    /// nearly never do.
    pub digest: u64,
}

/// Counts that may still be on their way from the GPU.
pub(crate) struct LateCounts(Box<dyn Fn() -> Option<Counts> + Send>);

impl LateCounts {
    pub fn new(get: impl Fn() -> Option<Counts> + Send + 'static) -> Self {
        Self(Box::new(get))
    }

    /// Returns the counts, or `None` if they have not arrived yet.
    pub fn get(&self) -> Option<Counts> {
        self.0()
    }
}

/// Whether running, requesting counts and downsampling wait for the GPU. Reading cells always does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Completion {
    /// The calls return only when their work is finished.
    Wait,
    /// The calls return with some milliseconds of work queued, so that the GPU stays busy between
    /// them. A failure of that work is then reported by a later call, and the generation counts
    /// what was queued.
    LeaveQueued,
}

/// How barrier death has gone so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flood {
    /// The number of passes over the board, up to the first that changed nothing.
    pub passes: u64,
    /// Whether the last pass changed nothing, and nothing has been written since.
    pub is_settled: bool,
}

impl Flood {
    /// Plays the turns that `steps` asks for, and counts them as an [`Engine`] must. The `turn`
    /// callback plays one turn and returns whether anything died.
    pub fn play(
        &mut self,
        steps: &mut Steps<'_>,
        mut turn: impl FnMut() -> Result<bool>,
    ) -> Result<()> {
        while steps.has_more()? {
            self.is_settled = !turn()?;
            self.passes += 1;
            if self.is_settled {
                break;
            }
            steps.complete(1);
        }
        Ok(())
    }
}

/// A downsampled picture of the cells, left in the memory where it was made.
#[derive(Clone)]
pub(crate) enum Downsampled {
    Host(Shares),
    Device(Picture),
}

impl Downsampled {
    /// Returns the picture in main memory, reading it back from the GPU if necessary.
    pub fn into_shares(self) -> Result<Shares> {
        match self {
            Self::Host(shares) => Ok(shares),
            Self::Device(picture) => picture.read(),
        }
    }
}
