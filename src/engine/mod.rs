//! The engines, behind one interface.

mod choice;
pub(crate) mod compare;
pub(crate) mod cpu;
pub(crate) mod cycle;
pub(crate) mod gpu;
mod hashlife;
mod host;
mod options;
pub(crate) mod reference;
mod simulation;
#[cfg(test)]
mod tests;

pub use options::{EngineKind, EngineOptions, Fuse};
pub use simulation::Simulation;

use crate::board::downsample::{Blocks, Shares};
use crate::board::{Board, Rect};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::{Cells, Result};

pub(crate) trait Engine: Send {
    /// Runs generations or turns, counts them in `progress`, and returns how many it ran: fewer only
    /// after cancellation, which still leaves a whole generation.
    fn advance(&mut self, generations: u128, progress: &Progress) -> Result<u128>;

    /// Takes barrier death to its fixed point. Returns the turns that this stands for, if counted.
    fn solve(&mut self, _progress: &Progress) -> Result<Option<u128>> {
        unreachable!("only barrier death has a fixed point to solve for")
    }

    fn flood(&self) -> Flood {
        Flood::default()
    }

    fn store(&mut self) -> &mut dyn Store;

    fn into_cells(self: Box<Self>) -> Result<Cells>;
}

/// An engine's cells, wherever they live. Nothing here moves more of them than it must.
pub(crate) trait Store {
    fn cells(&mut self) -> Result<Cells>;

    /// The whole board, or the box around a pattern.
    fn extent(&self) -> Rect;

    fn counts(&mut self) -> Result<Counts>;

    /// What lies outside a finite board reads as dead.
    fn read(&mut self, area: Rect) -> Result<Board>;

    /// What lies outside a finite board is dropped.
    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()>;

    /// On a finite board, the blocks must all start inside it.
    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled>;

    /// Whether downsampled pictures show change now. They do from two generations after `keep_lookback`.
    fn has_lookback(&self) -> bool;

    /// Whether to keep the cells of two generations ago, so that downsampled pictures show change.
    fn keep_lookback(&mut self, keep: bool) -> Result<()>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub population: u128,
    pub barriers: u64,
    /// Equal for equal cells on one engine, and nearly never otherwise.
    pub digest: u64,
}

/// How barrier death has gone so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flood {
    /// Passes over the board.
    pub passes: u64,
    /// Whether the last pass changed nothing.
    pub is_settled: bool,
}

impl Flood {
    /// Plays turns as [`Engine::advance`] does. Once `turn` reports no change, the rest are free.
    pub fn play(&mut self, turns: u128, progress: &Progress, mut turn: impl FnMut() -> bool) -> u128 {
        for done in 0..turns {
            if progress.is_cancelled() {
                return done;
            }
            *self = Self { passes: self.passes + 1, is_settled: !turn() };
            progress.add(1);
            if self.is_settled {
                break;
            }
        }
        turns
    }
}

/// Downsampled cells, left where it was made.
#[derive(Clone)]
pub(crate) enum Downsampled {
    Host(Shares),
    Device(Gpu, wgpu::TextureView),
}

impl Downsampled {
    pub fn into_shares(self) -> Result<Shares> {
        match self {
            Self::Host(shares) => Ok(shares),
            Self::Device(gpu, view) => gpu.read_picture(view.texture()),
        }
    }
}

/// The cells of two generations ago, for an engine that ping-pongs two buffers.
///
/// Before a single generation, the back buffer holds just what the lookback needs afterwards, so the
/// two are swapped and nothing is copied.
pub(crate) struct Lookback<T> {
    buffer: T,
    /// Single generations in a row, up to 2.
    singles: u8,
}

impl<T> Lookback<T> {
    pub fn new(buffer: T) -> Self {
        Self { buffer, singles: 0 }
    }

    /// How many of `generations` must run one at a time, at the end.
    pub fn singles_in(lookback: Option<&Self>, generations: u128) -> u128 {
        lookback.map_or(0, |_| generations.min(2))
    }

    pub fn before_single(&mut self, back: &mut T) {
        std::mem::swap(&mut self.buffer, back);
        self.singles = (self.singles + 1).min(2);
    }

    pub fn break_off(&mut self) {
        self.singles = 0;
    }

    pub fn earlier(&self) -> Option<&T> {
        (self.singles == 2).then_some(&self.buffer)
    }
}
