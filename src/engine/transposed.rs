//! Runs a tall, narrow board transposed, behind a wrapper that hides this from callers.
//!
//! The `cpu` and `gpu` engines pack rows into words, so a board one cell wide would use one bit of
//! each word. `start` therefore gives them the transposed board, and wraps the engine.

use super::{
    Completion, ComputedTiles, Counts, Downsampled, Engine, Flood, LateCounts, Pass, Steps, Store,
    Work,
};
use crate::board::downsample::Blocks;
use crate::board::{Board, Rect, Size};
use crate::progress::Progress;
use crate::{Cells, Result, Rule};

/// Returns whether a board is tall and narrow enough to transpose, under a rule that allows it.
pub(super) fn is_worthwhile(size: Size, rule: Rule) -> bool {
    rule.is_transposable() && size.width < 128 && size.height >= 1024
}

/// A wrapper that makes an engine with a transposed board seem to hold the original board.
pub(super) struct Transposed {
    pub inner: Box<dyn Engine>,
    /// The size of the original board, which is the one that callers see.
    pub size: Size,
}

/// Transposes the inner engine's cells back.
fn upright(cells: &Cells) -> Result<Cells> {
    cells
        .board()
        .expect("only finite boards are transposed")
        .transposed()
        .map(Cells::Finite)
}

impl Engine for Transposed {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        self.inner.advance(steps)
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.inner.write(&source.transposed()?, y, x)
    }

    fn store(&mut self) -> &mut dyn Store {
        self
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        upright(&self.inner.into_cells()?)
    }

    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.inner.keep_lookback(keep)
    }

    fn work(&self) -> Work {
        self.inner.work()
    }

    fn solve(&mut self, progress: &Progress) -> Result<Option<u128>> {
        self.inner.solve(progress)
    }

    fn solve_one_pass(&mut self, progress: &Progress) -> Result<Pass> {
        let Pass { kind, tiles } = self.inner.solve_one_pass(progress)?;
        Ok(Pass {
            kind,
            tiles: tiles.transposed(),
        })
    }

    fn tiles_of_last_pass(&mut self) -> Result<ComputedTiles> {
        self.inner
            .tiles_of_last_pass()
            .map(ComputedTiles::transposed)
    }

    fn flood(&self) -> Flood {
        self.inner.flood()
    }
}

impl Store for Transposed {
    fn cells(&mut self, progress: &Progress) -> Result<Cells> {
        upright(&self.inner.store().cells(progress)?)
    }

    fn extent(&self) -> Rect {
        self.size.rect()
    }

    fn counts(&mut self) -> Result<Counts> {
        self.inner.store().counts()
    }

    fn request_counts(&mut self) -> Result<LateCounts> {
        self.inner.store().request_counts()
    }

    fn set_completion(&mut self, completion: Completion) -> Result<()> {
        self.inner.store().set_completion(completion)
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.inner.store().read(area.transposed())?.transposed()
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        let sideways = Blocks::covering(blocks.rect().transposed(), blocks.level);
        let shares = self.inner.store().downsample(sideways)?.into_shares()?;
        // A row of blocks starts on a whole texel, so the transposed blocks may start earlier than
        // the requested ones.
        let skipped = ((blocks.y - sideways.x) >> blocks.level) as usize;
        let (columns, rows) = (blocks.columns as usize, blocks.rows as usize);
        let mut upright = Vec::with_capacity(blocks.len());
        for row in 0..rows {
            upright.extend(
                (0..columns)
                    .map(|column| shares[column * sideways.columns as usize + skipped + row]),
            );
        }
        Ok(Downsampled::Host(upright))
    }

    fn has_lookback(&mut self) -> bool {
        self.inner.store().has_lookback()
    }
}
