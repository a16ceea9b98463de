//! Putting a timeline away without its engine, and taking it up again.

use super::setup::Setup;
use super::travel::CHECKPOINT_EVERY;
use super::{History, Moment, Timeline};
use crate::progress::Progress;
use crate::{Result, Simulation};

impl Timeline {
    /// Gets ready to be put away in at most `bytes`. Returns whether coming back would then be quick.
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

    /// Gives up the engine, and all but the checkpoints that coming back needs.
    pub fn suspend(mut self) -> Option<(History, Moment)> {
        let now = self.now();
        self.history.checkpoints.keep_essential(now);
        self.history.reaches(now).then_some((self.history, now))
    }

    /// `simulation` is what `history` replays for `moment`.
    pub fn resume(simulation: Simulation, history: History, moment: Moment, setup: Setup) -> Self {
        assert_eq!(simulation.generation, moment.generation);
        Self::at(simulation, history, moment.applied, setup)
    }
}
