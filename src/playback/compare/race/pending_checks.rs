//! The boards that the leader of a race leaves behind, until the other side comes to check them.
//!
//! Generations here are counted from the start of the race.

use crate::{Cells, Difference, Result};
use std::collections::VecDeque;

/// An engine that has nothing left to compute would otherwise count for ever.
pub(super) const FINISH: u128 = 1 << 40;
/// A leader that is further ahead than these hold passes checkpoints without leaving a board.
const MAX_WAITING: usize = 32;
const MAX_WAITING_BYTES: u128 = 256 << 20;

/// They lie at the powers of four up to 256, and from there at four to each doubling.
pub(super) fn next_checkpoint(generations: u128) -> u128 {
    const FIRST: [u128; 5] = [1, 4, 16, 64, 256];
    FIRST
        .into_iter()
        .find(|&checkpoint| checkpoint > generations)
        .unwrap_or_else(|| {
            let spacing = 1 << (generations.ilog2() - 2);
            (generations / spacing + 1) * spacing
        })
}

#[derive(Default)]
pub(super) struct PendingChecks {
    /// The last checkpoint of each side.
    reached: [u128; 2],
    /// Oldest first, and all from the side that is ahead.
    waiting: VecDeque<(u128, Cells)>,
    /// The last board of the side that finished first.
    finished: Option<Cells>,
    pub checks: u32,
    pub checked_through: Option<u128>,
    pub is_finish_checked: bool,
    /// With its checkpoint, or `None` for the finish.
    pub mismatch: Option<(Option<u128>, Difference)>,
}

impl PendingChecks {
    /// `cells` is called only if the board is wanted.
    pub fn reach(
        &mut self,
        side: usize,
        checkpoint: u128,
        cells: impl FnOnce() -> Result<Cells>,
    ) -> Result<()> {
        self.reached[side] = checkpoint;
        if self.reached[1 - side] < checkpoint {
            let bytes: u128 = self.waiting.iter().map(|(_, cells)| cells.bytes()).sum();
            if self.waiting.len() < MAX_WAITING && bytes < MAX_WAITING_BYTES {
                self.waiting.push_back((checkpoint, cells()?));
            }
        } else if let Some((_, left)) = self
            .waiting
            .pop_front_if(|(left_at, _)| *left_at == checkpoint)
            && self.agree(&left, &cells()?, Some(checkpoint))?
        {
            self.checked_through = Some(checkpoint);
        }
        Ok(())
    }

    pub fn finish(&mut self, cells: Cells) -> Result<()> {
        match self.finished.take() {
            Some(first) => self.is_finish_checked = self.agree(&first, &cells, None)?,
            None => self.finished = Some(cells),
        }
        Ok(())
    }

    fn agree(&mut self, first: &Cells, second: &Cells, checkpoint: Option<u128>) -> Result<bool> {
        let difference = first.difference(second)?;
        match difference {
            Some(difference) => self.mismatch = self.mismatch.or(Some((checkpoint, difference))),
            None => self.checks += 1,
        }
        Ok(difference.is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checkpoints_thin_out_and_meet_the_finish() {
        let all: Vec<u128> =
            std::iter::successors(Some(0), |&at| (at < FINISH).then(|| next_checkpoint(at)))
                .collect();
        assert_eq!(all[1..11], [1, 4, 16, 64, 256, 320, 384, 448, 512, 640]);
        assert_eq!(all.last(), Some(&FINISH));
        assert_eq!(next_checkpoint(321), 384);
    }
}
