//! Counts the generations or turns that an engine completes. `Simulation` passes a `Steps` to
//! `Engine::advance` by reference, so it knows how far the engine came even if the call fails.

use crate::Result;
use crate::progress::Progress;

/// The generations or turns that an engine has been asked for, and those that it has done.
///
/// Invariant: whenever the engine returns, its cells have advanced by exactly `done` steps.
pub(crate) struct Steps<'a> {
    wanted: u128,
    done: u128,
    pub progress: &'a Progress,
}

impl<'a> Steps<'a> {
    pub fn new(wanted: u128, progress: &'a Progress) -> Self {
        Self {
            wanted,
            done: 0,
            progress,
        }
    }

    pub fn done(&self) -> u128 {
        self.done
    }

    pub fn left(&self) -> u128 {
        self.wanted - self.done
    }

    /// Returns whether any steps are left. Fails if some are left and the work has been cancelled.
    pub fn has_more(&self) -> Result<bool> {
        if self.left() == 0 {
            return Ok(false);
        }
        self.progress.check()?;
        Ok(true)
    }

    /// Counts `steps` more as done, and reports them as progress.
    pub fn complete(&mut self, steps: u128) {
        assert!(steps <= self.left(), "an engine ran past its goal");
        self.done += steps;
        self.progress.add(steps);
    }

    /// Takes back steps that were counted when they were queued, and that the device then failed to
    /// do.
    pub fn take_back(&mut self, steps: u128) {
        self.done = self.done.saturating_sub(steps);
    }
}
