//! The CPU engine for barrier death. `play` makes exact turns with `turn`, and after the first
//! looks only at the rows next to a death. `solve` goes straight to the fixed point with `flood`,
//! which does not count turns.

use super::turn::Planes;
use crate::engine::host::{HostBoard, HostFlood};
use crate::engine::{Flood, Steps};
use crate::progress::Progress;
use crate::{BarrierRule, Board, Result};

pub(super) fn new(board: Board, rule: BarrierRule) -> HostFlood {
    HostFlood {
        store: HostBoard::new(board),
        rule,
        flood: Flood::default(),
        play,
        solve,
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

fn play(
    board: &mut Board,
    rule: BarrierRule,
    flood: &mut Flood,
    steps: &mut Steps<'_>,
) -> Result<()> {
    let mut rows: Vec<u32> = (0..board.size().height).collect();
    flood.play(steps, || {
        rows = turn(board, rule, &rows)?;
        Ok(!rows.is_empty())
    })
}

fn solve(board: &mut Board, rule: BarrierRule, progress: &Progress) -> Result<Option<u128>> {
    super::flood::solve(board, rule, progress).map(|()| None)
}
