//! Suspends a [`Timeline`], which keeps its history but frees its engine, and resumes it later. The
//! document does this with a board that another one replaces, so that undo can bring it back.
//! Resuming replays the history from a *checkpoint*, which is a stored copy of the board.

use super::setup::Setup;
use super::travel::CHECKPOINT_EVERY;
use super::{History, Moment, Timeline};
use crate::progress::Progress;
use crate::{Result, Simulation};

impl Timeline {
    /// Makes a checkpoint of the current board, if the board was slow to compute and fits in
    /// `bytes`. Returns whether the suspended history would fit in `bytes` and have a checkpoint of
    /// the current board, so that resuming would be quick.
    pub fn prepare_to_suspend(&mut self, bytes: u128, progress: &Progress) -> Result<bool> {
        if self.history.time >= CHECKPOINT_EVERY
            && self.board_bytes() <= bytes
            && !self.needs_repair()
        {
            self.checkpoint(progress)?;
        }
        let essential =
            self.history.entry_bytes() + self.history.checkpoints.essential_bytes(self.now());
        Ok(self.history.checkpoints.has(self.now()) && essential <= bytes)
    }

    /// Drops the engine, and all checkpoints but the first and the one that resuming starts from.
    /// Returns the history and the current moment, or `None` if that moment cannot be replayed.
    pub fn suspend(mut self) -> Option<(History, Moment)> {
        let now = self.now();
        self.history.checkpoints.keep_essential(now);
        self.history.reaches(now).then_some((self.history, now))
    }

    /// Rebuilds a suspended timeline. `simulation` must be the result of replaying `history` to
    /// `moment`.
    pub fn resume(simulation: Simulation, history: History, moment: Moment, setup: Setup) -> Self {
        assert_eq!(simulation.generation, moment.generation);
        Self::at(simulation, history, moment.applied, setup)
    }
}
