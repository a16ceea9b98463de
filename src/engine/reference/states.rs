//! Dying states, cell by cell.

use crate::progress::Progress;
use crate::rule::States;
use crate::{Board, Result};

/// The live cells of `to` are what a rule without dying states would make of `from`. This finishes the generation.
pub(super) fn age(from: &Board, to: &mut Board, states: States, progress: &Progress) -> Result<()> {
    for y in 0..from.size().height {
        progress.check()?;
        for x in 0..from.size().width {
            let next = match (from.state_number(x, y), to.alive().get(x, y)) {
                (0 | 1, true) => 1,
                (0, false) => 0,
                (state, _) => (u32::from(state) + 1) % states.count(),
            };
            to.set_state_number(x, y, next as u8)?;
        }
    }
    Ok(())
}
