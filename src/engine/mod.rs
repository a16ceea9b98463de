//! The engines, behind one interface.

mod choice;
pub(crate) mod compare;
pub(crate) mod cpu;
pub(crate) mod cycle;
mod estimate;
mod fallback;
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

use lookback::Lookback;
pub use options::{EngineKind, EngineOptions, Fuse, Skip};
pub(crate) use options::{Listener, UnionFind, Workload};
pub use simulation::Simulation;
pub(crate) use spec::EngineSpec;
pub(crate) use steps::Steps;
pub(crate) use work::Work;

use crate::board::downsample::{Blocks, Shares};
use crate::board::{Board, Rect, Size};
use crate::error::refuse;
use crate::gpu::Picture;
use crate::progress::Progress;
use crate::{Cells, Result};

/// An engine keeps its cells in a layout of its own, and nothing but its own methods changes them.
pub(crate) trait Engine: Send {
    /// Does whatever would otherwise make the first steps slow, so that no timing includes it.
    fn warm_up(&mut self) -> Result<()> {
        Ok(())
    }

    /// Runs the generations or turns that `steps` asks for, and counts them there.
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()>;

    /// Overwrites the cells under `source`. What lies outside a finite board is dropped.
    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()>;

    fn store(&mut self) -> &mut dyn Store;

    fn into_cells(self: Box<Self>) -> Result<Cells>;
}

pub(crate) trait LifeEngine: Engine {
    /// Whether to keep the cells of two generations ago, so that downsampled pictures show change.
    fn keep_lookback(&mut self, keep: bool) -> Result<()>;

    /// An engine that leaves nothing out need not say.
    fn work(&self) -> Work {
        Work::default()
    }
}

/// Its `advance` counts only turns in which something dies, and stops at the first in which nothing does.
pub(crate) trait FloodEngine: Engine {
    /// Goes to the fixed point. Returns the turns that this stands for, if it counts them.
    ///
    /// After a failure, the board may be part of the way there, at no turn in particular.
    fn solve(&mut self, progress: &Progress) -> Result<Option<u128>>;

    /// Makes the next of the passes that `solve` would make.
    fn solve_one_pass(&mut self, _: &Progress) -> Result<Pass> {
        refuse!("only the gpu engine solves a flood in passes")
    }

    fn flood(&self) -> Flood;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PassKind {
    ExactTurn,
    Relaxation,
    UnionFind,
}

pub(crate) struct Pass {
    pub kind: PassKind,
    pub tile: Size,
    /// The column and row of each tile that it computed.
    pub awake: Vec<[u32; 2]>,
}

pub(crate) enum AnyEngine {
    Life(Box<dyn LifeEngine>),
    Flood(Box<dyn FloodEngine>),
}

impl AnyEngine {
    pub fn common(&mut self) -> &mut dyn Engine {
        match self {
            Self::Life(engine) => engine.as_mut(),
            Self::Flood(engine) => engine.as_mut(),
        }
    }

    pub fn into_cells(self) -> Result<Cells> {
        match self {
            Self::Life(engine) => engine.into_cells(),
            Self::Flood(engine) => engine.into_cells(),
        }
    }
}

/// Reads an engine's cells, wherever they live. Nothing here moves more of them than it must.
pub(crate) trait Store {
    fn cells(&mut self, progress: &Progress) -> Result<Cells>;

    /// The whole board, or the box around a pattern.
    fn extent(&self) -> Rect;

    fn counts(&mut self) -> Result<Counts>;

    /// Asks for the counts of the cells as they are now. Under [`Completion::LeaveQueued`] they may arrive during a
    /// later call to the engine.
    fn request_counts(&mut self) -> Result<LateCounts> {
        self.counts().map(|counts| LateCounts::new(move || Some(counts)))
    }

    /// Going back to [`Completion::Wait`] waits for all that is queued. An engine that queues nothing ignores this.
    fn set_completion(&mut self, _: Completion) -> Result<()> {
        Ok(())
    }

    /// What lies outside a finite board reads as dead.
    fn read(&mut self, area: Rect) -> Result<Board>;

    /// On a finite board, the blocks must all start inside it.
    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled>;

    /// Whether downsampled pictures show change now. They do from two generations after `keep_lookback`.
    fn has_lookback(&mut self) -> bool;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub population: u128,
    pub barriers: u64,
    /// Equal for equal cells on one engine, and nearly never otherwise.
    pub digest: u64,
}

/// Counts that may still be on their way from the GPU.
pub(crate) struct LateCounts(Box<dyn Fn() -> Option<Counts> + Send>);

impl LateCounts {
    pub fn new(get: impl Fn() -> Option<Counts> + Send + 'static) -> Self {
        Self(Box::new(get))
    }

    pub fn get(&self) -> Option<Counts> {
        self.0()
    }
}

/// Whether running, requesting counts and downsampling wait for the GPU. Reading cells always does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Completion {
    Wait,
    /// The calls return with some milliseconds of work queued, so that the GPU stays busy between them. A failure of
    /// that work is then reported by a later call, and the generation counts what was queued.
    LeaveQueued,
}

/// How barrier death has gone so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flood {
    /// Passes over the board, up to the first that changed nothing.
    pub passes: u64,
    /// Whether the last pass changed nothing, and nothing has been written since.
    pub is_settled: bool,
}

impl Flood {
    /// Plays turns as a [`FloodEngine`] must. `turn` returns whether anything died.
    pub fn play(&mut self, steps: &mut Steps<'_>, mut turn: impl FnMut() -> Result<bool>) -> Result<()> {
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

/// Downsampled cells, left where it was made.
#[derive(Clone)]
pub(crate) enum Downsampled {
    Host(Shares),
    Device(Picture),
}

impl Downsampled {
    pub fn into_shares(self) -> Result<Shares> {
        match self {
            Self::Host(shares) => Ok(shares),
            Self::Device(picture) => picture.read(),
        }
    }
}
