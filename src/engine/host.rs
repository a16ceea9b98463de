//! Stores that keep cells in main memory as a plain [`Board`] or [`Pattern`], for the engines that
//! have no layout of their own: the reference, HashLife, and the CPU's Larger than Life and barrier
//! death. Each can also keep a *lookback*, the cells of two generations ago, against which pictures
//! show change. `HostFlood` is the engine that runs barrier death on such a board.

use super::{Counts, Downsampled, Engine, Flood, Lookback, Steps, Store};
use crate::board::downsample::Blocks;
use crate::board::{Board, Rect};
use crate::plane::{Pattern, Square};
use crate::progress::Progress;
use crate::{BarrierRule, Cells, Result};

/// The store of a finite board.
pub(super) struct HostBoard {
    pub board: Board,
    lookback: Lookback<Board>,
}

impl HostBoard {
    pub fn new(board: Board) -> Self {
        Self {
            board,
            lookback: Lookback::OFF,
        }
    }

    /// Runs `steps` one generation at a time, swapping the board with `back` after each. The `step`
    /// callback reads one board and writes its next generation to the other.
    pub fn ping_pong(
        &mut self,
        back: &mut Board,
        steps: &mut Steps<'_>,
        mut step: impl FnMut(&Board, &mut Board) -> Result<()>,
    ) -> Result<()> {
        while steps.has_more()? {
            // `back` holds the generation before this one, which the lookback swaps out to keep.
            self.lookback.before_single_step(back);
            step(&self.board, back).inspect_err(|_| self.lookback.mark_invalid())?;
            std::mem::swap(&mut self.board, back);
            steps.complete(1);
        }
        Ok(())
    }

    pub fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.lookback.keep(keep, || blank_like(&self.board))
    }
}

/// Returns a board of dead cells with the same size as `board`, and with room for the same dying
/// states.
pub(super) fn blank_like(board: &Board) -> Result<Board> {
    let mut blank = Board::new(board.size())?;
    blank.allow_ages(board.ages().len())?;
    Ok(blank)
}

impl Store for HostBoard {
    fn cells(&mut self, _: &Progress) -> Result<Cells> {
        self.board.try_clone().map(Cells::Finite)
    }

    fn extent(&self) -> Rect {
        self.board.size().rect()
    }

    fn counts(&mut self) -> Result<Counts> {
        Ok(Counts {
            population: self.board.population().into(),
            barriers: self.board.barrier_count(),
            digest: self.board.hash(),
        })
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.board.crop(area)
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        Ok(Downsampled::Host(self.board.downsample(
            blocks,
            self.lookback.earlier().map(Board::alive),
        )))
    }

    fn has_lookback(&mut self) -> bool {
        self.lookback.earlier().is_some()
    }
}

/// An engine for barrier death on a plain board. The reference and the CPU each supply their own
/// way to play turns and to solve.
pub(super) struct HostFlood {
    pub store: HostBoard,
    pub rule: BarrierRule,
    /// The passes so far, and whether the board has settled.
    pub flood: Flood,
    /// The function that plays a number of turns.
    pub play: fn(&mut Board, BarrierRule, &mut Flood, &mut Steps<'_>) -> Result<()>,
    /// The function that runs to the fixed point. It returns the turns taken, if it counts them.
    pub solve: fn(&mut Board, BarrierRule, &Progress) -> Result<Option<u128>>,
}

impl Engine for HostFlood {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        (self.play)(&mut self.store.board, self.rule, &mut self.flood, steps)
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.flood.is_settled = false;
        self.store.board.paste(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        Ok(Cells::Finite(self.store.board))
    }

    fn solve(&mut self, progress: &Progress) -> Result<Option<u128>> {
        let turns = (self.solve)(&mut self.store.board, self.rule, progress)?;
        self.flood.passes += 1;
        self.flood.is_settled = true;
        Ok(turns)
    }

    fn flood(&self) -> Flood {
        self.flood
    }
}

/// The store of a pattern on the unbounded plane.
pub(super) struct HostPattern {
    pub pattern: Pattern,
    /// The lookback, as a second root in the pattern's forest, and the number of generations by
    /// which it lags. The engine raises the lag from 0 to 2 as it steps, and pictures use the
    /// lookback only at 2.
    pub lookback: Option<(Square, u8)>,
}

impl HostPattern {
    pub fn new(pattern: Pattern) -> Self {
        Self {
            pattern,
            lookback: None,
        }
    }

    pub fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.pattern.paste(source.alive(), x, y)?;
        // The lookback is stepped on its own and would never see the edit, so it starts again.
        self.lookback = self.lookback.map(|_| (self.pattern.root, 0));
        Ok(())
    }

    pub fn keep_lookback(&mut self, keep: bool) {
        self.lookback = keep.then(|| self.lookback.unwrap_or((self.pattern.root, 0)));
    }
}

impl Store for HostPattern {
    fn cells(&mut self, _: &Progress) -> Result<Cells> {
        Ok(Cells::Unbounded(self.pattern.compacted()))
    }

    fn extent(&self) -> Rect {
        self.pattern.bounds().unwrap_or(Rect::cell(0, 0))
    }

    fn counts(&mut self) -> Result<Counts> {
        Ok(Counts {
            population: self.pattern.population()?,
            barriers: 0,
            digest: self.pattern.hash(),
        })
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.pattern.crop(area)
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        let earlier = self
            .lookback
            .filter(|&(_, lag)| lag == 2)
            .map(|(root, _)| root);
        self.pattern
            .downsample(blocks, earlier)
            .map(Downsampled::Host)
    }

    fn has_lookback(&mut self) -> bool {
        matches!(self.lookback, Some((_, 2)))
    }
}
