//! Cells in main memory, for every engine but the GPU's.

use super::{Census, Picture, Store, Trail};
use crate::board::bits::BitGrid;
use crate::board::tally::Blocks;
use crate::board::{Board, Rect};
use crate::plane::{Pattern, Square};
use crate::watch::Watch;
use crate::{Cells, Result};

pub(super) struct HostBoard {
    pub board: Board,
    trail: Option<Trail<BitGrid>>,
}

impl HostBoard {
    pub fn new(board: Board) -> Self {
        Self { board, trail: None }
    }

    /// Runs Life. `step` writes some generations on from one grid to another, `limit` at most.
    pub fn ping_pong(
        &mut self,
        back: &mut BitGrid,
        generations: u128,
        limit: u32,
        watch: &Watch,
        mut step: impl FnMut(&BitGrid, &mut BitGrid, u32),
    ) -> u128 {
        let in_bulk = generations - Trail::singles_in(self.trail.as_ref(), generations);
        let mut done = 0;
        while done < generations && !watch.is_cancelled() {
            let count = in_bulk.saturating_sub(done).clamp(1, limit.into());
            match &mut self.trail {
                Some(trail) if count == 1 => trail.before_single(back),
                Some(trail) => trail.break_off(),
                None => {}
            }
            step(&self.board.alive, back, count as u32);
            std::mem::swap(&mut self.board.alive, back);
            done += count;
            watch.add(count);
        }
        done
    }
}

impl Store for HostBoard {
    fn cells(&mut self) -> Result<Cells> {
        self.board.try_clone().map(Cells::Finite)
    }

    fn extent(&self) -> Rect {
        self.board.size().rect()
    }

    fn census(&mut self) -> Result<Census> {
        Ok(Census {
            population: self.board.population().into(),
            barriers: self.board.barrier_count(),
            digest: self.board.hash(),
        })
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.board.crop(area)
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.board.paste(source, x, y)
    }

    fn tally(&mut self, blocks: Blocks) -> Result<Picture> {
        Ok(Picture::Host(self.board.tally(blocks, self.trail.as_ref().and_then(Trail::earlier))))
    }

    fn has_trail(&self) -> bool {
        self.trail.as_ref().and_then(Trail::earlier).is_some()
    }

    fn keep_trail(&mut self, keep: bool) -> Result<()> {
        if keep != self.trail.is_some() {
            self.trail = keep.then(|| BitGrid::new(self.board.size()).map(Trail::new)).transpose()?;
        }
        Ok(())
    }
}

pub(super) struct HostPattern {
    pub pattern: Pattern,
    /// A second root in the pattern's forest, and how many generations it lags: 2 once under way.
    pub trail: Option<(Square, u8)>,
}

impl HostPattern {
    pub fn new(pattern: Pattern) -> Self {
        Self { pattern, trail: None }
    }
}

impl Store for HostPattern {
    fn cells(&mut self) -> Result<Cells> {
        Ok(Cells::Unbounded(self.pattern.compacted()))
    }

    fn extent(&self) -> Rect {
        self.pattern.bounds().unwrap_or(Rect::cell(0, 0))
    }

    fn census(&mut self) -> Result<Census> {
        Ok(Census { population: self.pattern.population()?, barriers: 0, digest: self.pattern.hash() })
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.pattern.crop(area)
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.pattern.paste(source, x, y)?;
        // The old trail would go on to a future without the edit.
        self.trail = self.trail.map(|_| (self.pattern.root, 0));
        Ok(())
    }

    fn tally(&mut self, blocks: Blocks) -> Result<Picture> {
        let earlier = self.trail.filter(|&(_, lag)| lag == 2).map(|(root, _)| root);
        self.pattern.tally(blocks, earlier).map(Picture::Host)
    }

    fn has_trail(&self) -> bool {
        matches!(self.trail, Some((_, 2)))
    }

    fn keep_trail(&mut self, keep: bool) -> Result<()> {
        self.trail = keep.then(|| self.trail.unwrap_or((self.pattern.root, 0)));
        Ok(())
    }
}
