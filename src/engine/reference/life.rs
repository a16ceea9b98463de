//! The reference step for two-state rules, which looks at each cell's eight neighbours. `finite`
//! calls it for finite boards, and this file's `Growing` engine runs it on the unbounded plane.

use crate::board::Board;
use crate::board::bits::BitGrid;
use crate::engine::host::HostPattern;
use crate::engine::{Engine, Steps, Store};
use crate::progress::Progress;
use crate::rule::{Square, TwoStateRule};
use crate::{Cells, Edges, Result};

/// Writes to `to` the generation that follows `from`.
pub(super) fn step(
    from: &BitGrid,
    to: &mut BitGrid,
    rule: TwoStateRule,
    edges: Edges,
    progress: &Progress,
) -> Result<()> {
    let (width, height) = (from.size().width, from.size().height);
    // This unpacks a row to one byte per cell, with the cell that lies beyond each end.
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
        progress.check()?;
        let below = unpack(i64::from(y) + 1);
        let next = |x: usize| {
            let rule = match &rule {
                TwoStateRule::Counting(rule) => rule,
                TwoStateRule::Map(rule) => {
                    let cells = [&above, &level, &below]
                        .into_iter()
                        .flat_map(|row| &row[x..x + 3]);
                    return rule.next(Square(
                        cells.fold(0, |bits, &cell| bits << 1 | u16::from(cell)),
                    ));
                }
            };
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
            *word = (left..(left + 64).min(width as usize))
                .map(|x| u64::from(next(x)) << (x - left))
                .sum();
        }
        (above, level) = (level, below);
    }
    Ok(())
}

/// The reference engine for the unbounded plane. It copies the pattern to a board with a margin,
/// runs up to 16 generations there, and copies it back.
pub(super) struct Growing {
    pub store: HostPattern,
    pub rule: TwoStateRule,
}

impl Engine for Growing {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        while steps.has_more()? {
            let Some(bounds) = self.store.pattern.bounds() else {
                steps.complete(steps.left());
                break;
            };
            // Nothing travels more than a cell a generation.
            let margin = steps.left().min(16);
            let area = bounds.grown(margin as i128);
            let board = self.store.pattern.crop(area);
            let mut alive = board
                .map_err(|error| {
                    error.within("the reference engine needs a board around the whole pattern")
                })?
                .into_alive();
            let mut back = alive.try_clone()?;
            for _ in 0..margin {
                step(&alive, &mut back, self.rule, Edges::Dead, steps.progress)?;
                std::mem::swap(&mut alive, &mut back);
            }
            self.store = HostPattern::new(crate::Pattern::from_board(
                &Board::from_planes(alive, None),
                area.x,
                area.y,
            )?);
            steps.complete(margin);
        }
        Ok(())
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.store.write(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        Ok(Cells::Unbounded(self.store.pattern))
    }

    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.store.keep_lookback(keep);
        Ok(())
    }
}
