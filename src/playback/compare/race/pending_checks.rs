//! Compares the boards of the two engines (the *sides*) in a race, although they run at different
//! speeds. At each *checkpoint*, the side that is ahead leaves a copy of its cells, with which the
//! other side compares its own when it gets there. A checkpoint here is only a fixed generation,
//! counted from the start of the race, and has nothing to do with the checkpoints of rewinding.

use crate::engine::Excerpts;
use crate::{Cells, Result};
use std::collections::VecDeque;

/// The most copies that may be waiting. Beyond this, the leader passes checkpoints without leaving
/// a copy, and they go unchecked.
const MAX_WAITING: usize = 32;
/// The memory of the waiting copies at which the leader likewise stops leaving more.
const MAX_WAITING_BYTES: u128 = 256 << 20;

/// Returns the first checkpoint after `generations`. Checkpoints lie at the powers of four up to
/// 256, and from there on there are four in each doubling.
pub(super) fn next_check_generation(generations: u128) -> u128 {
    const FIRST: [u128; 5] = [1, 4, 16, 64, 256];
    FIRST
        .into_iter()
        .find(|&checkpoint| checkpoint > generations)
        .unwrap_or_else(|| {
            let spacing = 1 << (generations.ilog2() - 2);
            (generations / spacing + 1).saturating_mul(spacing)
        })
}

/// The copies that are waiting to be compared, and the results so far.
#[derive(Default)]
pub(super) struct PendingChecks {
    /// The last checkpoint that each side has reached.
    reached: [u128; 2],
    /// The leader's copies with their checkpoints, oldest first.
    waiting: VecDeque<(u128, Cells)>,
    /// The final board of the side that finished first.
    finished: Option<Cells>,
    /// The number of comparisons that have found equal boards.
    pub checks: u32,
    /// The last checkpoint at which the boards were equal.
    pub checked_through: Option<u128>,
    /// Whether both sides have finished with equal boards.
    pub is_finish_checked: bool,
    /// The first difference that was found, with its checkpoint, or with `None` for the finish.
    pub mismatch: Option<(Option<u128>, Excerpts)>,
}

impl PendingChecks {
    /// Notes that `side` has reached `checkpoint`, and either keeps its cells or compares them with
    /// the leader's. `cells` is called only if they are needed.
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
            && self.agree(side, [&cells()?, &left], Some(checkpoint))?
        {
            self.checked_through = Some(checkpoint);
        }
        Ok(())
    }

    /// Keeps the final board of the first side to finish, and compares that of the second with it.
    pub fn finish(&mut self, side: usize, cells: Cells) -> Result<()> {
        match self.finished.take() {
            Some(first) => self.is_finish_checked = self.agree(side, [&cells, &first], None)?,
            None => self.finished = Some(cells),
        }
        Ok(())
    }

    /// Compares the board of `side` with that of the other side, which are given in that order.
    /// Records the result, and returns whether they are equal.
    fn agree(
        &mut self,
        side: usize,
        boards: [&Cells; 2],
        checkpoint: Option<u128>,
    ) -> Result<bool> {
        let Some(excerpts) = Excerpts::between(boards[side], boards[1 - side])? else {
            self.checks += 1;
            return Ok(true);
        };
        self.mismatch.get_or_insert((checkpoint, excerpts));
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checkpoints_thin_out() {
        let all = std::iter::successors(Some(1), |&at| Some(next_check_generation(at)));
        assert!(
            all.take(10)
                .eq([1, 4, 16, 64, 256, 320, 384, 448, 512, 640])
        );
        assert_eq!(next_check_generation(321), 384);
    }
}
