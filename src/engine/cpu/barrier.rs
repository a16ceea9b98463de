//! The CPU engine for barrier death. `advance` plays exact turns with `turn`, and after the first
//! looks only at the rows next to a death. `solve` goes straight to the fixed point with `flood`,
//! which does not count turns.

use super::turn::Planes;
use crate::engine::host::HostBoard;
use crate::engine::{Engine, Flood, Steps, Store};
use crate::progress::Progress;
use crate::{BarrierRule, Board, Cells, Result};

pub(super) struct Barrier {
    store: HostBoard,
    rule: BarrierRule,
    flood: Flood,
}

impl Barrier {
    pub fn new(board: Board, rule: BarrierRule) -> Self {
        Self {
            store: HostBoard::new(board),
            rule,
            flood: Flood::default(),
        }
    }
}

/// Plays a turn on `rows`, which must be in ascending order, and returns the rows that can change
/// in the next turn.
fn turn(board: &mut Board, rule: BarrierRule, rows: &[u32]) -> Result<Vec<u32>> {
    let dying = Planes::new(board, rule).dying_in(rows)?;
    let (mut next, height) = (Vec::new(), board.size().height);
    for (dying, &y) in dying
        .chunks(board.alive().stride())
        .zip(rows)
        .filter(|(dying, _)| dying.iter().any(|&word| word != 0))
    {
        board.kill_in_row(y, dying);
        let first = next
            .last()
            .map_or(0, |last| last + 1)
            .max(y.saturating_sub(1));
        next.extend(first..height.min(y + 2));
    }
    Ok(next)
}

impl Engine for Barrier {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let mut rows: Vec<u32> = (0..self.store.board.size().height).collect();
        self.flood.play(steps, || {
            rows = turn(&mut self.store.board, self.rule, &rows)?;
            Ok(!rows.is_empty())
        })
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
        super::flood::solve(&mut self.store.board, self.rule, progress)?;
        self.flood = Flood {
            passes: self.flood.passes + 1,
            is_settled: true,
        };
        Ok(None)
    }

    fn flood(&self) -> Flood {
        self.flood
    }
}
