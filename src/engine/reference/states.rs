//! The reference step for dying states, cell by cell. `finite` calls it for rules with more than
//! two states.

use crate::progress::Progress;
use crate::rule::States;
use crate::{Board, Result};

/// Finishes a generation by applying the dying states. On entry, the live cells of `to` must be
/// what the rule would make of `from` if it had no dying states.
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
