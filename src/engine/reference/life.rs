//! Life by counting each cell's eight neighbours.

use crate::board::Board;
use crate::board::bits::BitGrid;
use crate::engine::host::{HostBoard, HostPattern};
use crate::engine::{Engine, Store};
use crate::progress::Progress;
use crate::{Cells, Edges, LifeRule, Result};

fn step(from: &BitGrid, to: &mut BitGrid, rule: LifeRule, edges: Edges) {
    let (width, height) = (from.size().width, from.size().height);
    // A row as bytes, with what lies beyond each end.
    let unpack = |y: i64| {
        let mut row = vec![0u8; width as usize + 2];
        if edges == Edges::Wrap || (0..height.into()).contains(&y) {
            let y = y.rem_euclid(height.into()) as u32;
            (0..width).for_each(|x| row[x as usize + 1] = from.get(x, y).into());
        }
        if edges == Edges::Wrap {
            (row[0], row[width as usize + 1]) = (row[width as usize], row[1]);
        }
        row
    };
    let (mut above, mut level) = (unpack(-1), unpack(0));
    for y in 0..height {
        let below = unpack(i64::from(y) + 1);
        let next = |x: usize| {
            let neighbours = above[x]
                + above[x + 1]
                + above[x + 2]
                + level[x]
                + level[x + 2]
                + below[x]
                + below[x + 1]
                + below[x + 2];
            rule.next(level[x + 1] == 1, neighbours)
        };
        for (word, left) in to.row_mut(y).iter_mut().zip((0..).step_by(64)) {
            *word = (left..(left + 64).min(width as usize)).map(|x| u64::from(next(x)) << (x - left)).sum();
        }
        (above, level) = (level, below);
    }
}

pub(super) struct Finite {
    pub store: HostBoard,
    pub back: Option<BitGrid>,
    pub rule: LifeRule,
    pub edges: Edges,
}

impl Engine for Finite {
    fn advance(&mut self, generations: u128, progress: &Progress) -> Result<u128> {
        let back = self.back.take().map_or_else(|| BitGrid::new(self.store.board.size()), Ok)?;
        let back = self.back.insert(back);
        Ok(self.store.ping_pong(back, generations, 1, progress, |from, to, _| step(from, to, self.rule, self.edges)))
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        Ok(Cells::Finite(self.store.board))
    }
}

/// The unbounded plane, on a board that grows with the pattern.
pub(super) struct Growing {
    pub store: HostPattern,
    pub rule: LifeRule,
}

impl Engine for Growing {
    fn advance(&mut self, generations: u128, progress: &Progress) -> Result<u128> {
        let mut done = 0;
        while done < generations && !progress.is_cancelled() {
            let Some(bounds) = self.store.pattern.bounds() else { return Ok(generations) };
            // Nothing travels more than a cell a generation.
            let margin = (generations - done).min(16);
            let area = bounds.grown(margin as i128);
            let mut alive = self
                .store
                .pattern
                .crop(area)
                .map_err(|error| error.within("the reference engine needs a board around the whole pattern"))?
                .into_alive();
            let mut back = alive.try_clone()?;
            for _ in 0..margin {
                step(&alive, &mut back, self.rule, Edges::Dead);
                std::mem::swap(&mut alive, &mut back);
            }
            self.store =
                HostPattern::new(crate::Pattern::from_board(&Board::from_planes(alive, None), area.x, area.y)?);
            done += margin;
            progress.add(margin);
        }
        Ok(done)
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        Ok(Cells::Unbounded(self.store.pattern))
    }
}
