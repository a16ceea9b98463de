//! Adds the methods that move a [`Timeline`] through its history: running forwards, rewinding,
//! making checkpoints, and restarting the engine. A *moment* is a generation with a number of the
//! recorded changes applied. A *checkpoint* is a copy of the board, and rewinding replays the
//! history from one on a new engine. Barrier death has *settled* when no more cells can die.

use super::setup::Setup;
use super::{Integrity, Moment, Origin, Timeline};
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{EngineKind, EngineOptions, Result, Simulation, memory};
use std::time::Duration;

/// The least computing time between checkpoints. Less work than this is quick to replay.
pub(super) const CHECKPOINT_EVERY: Duration = Duration::from_millis(250);
/// The least ratio of the computing time between checkpoints to the time that making one takes.
const WORK_PER_CHECKPOINT: u32 = 10;

impl Timeline {
    /// Returns the moment at `generation` after all the changes that were made in that generation.
    pub fn moment(&self, generation: u128) -> Moment {
        self.history.moment(generation)
    }

    /// Goes part of the way to `goal`. It replays the next change if that is due, and otherwise
    /// calls `run` with the number of generations up to the next change or the goal. Returns false,
    /// having done nothing, if the board has reached the goal or has settled.
    pub fn go_towards(
        &mut self,
        goal: Moment,
        progress: &Progress,
        run: impl FnOnce(&mut Simulation, u128, &Setup) -> Result<()>,
    ) -> Result<bool> {
        if self.now() >= goal || self.is_settled() {
            return Ok(false);
        }
        progress.check()?;
        let next_change = self.history.entries[..goal.applied].get(self.applied);
        let generations =
            next_change.map_or(goal.generation, |entry| entry.generation) - self.generation();
        let started = self.setup.clock.now();
        if generations == 0 {
            self.changing(|timeline| {
                timeline.history.entries[timeline.applied].change.apply(
                    &mut timeline.simulation,
                    &timeline.setup,
                    progress,
                )
            })?;
            self.applied += 1;
            self.note_jump();
            self.work += self.setup.clock.since(started);
            return Ok(true);
        }
        // An engine that returns an error still holds a whole generation, so the error is wrapped
        // in `Ok`. Only a panic leaves the board in need of repair.
        let before = self.generation();
        let ran = self
            .changing(|timeline| Ok(run(&mut timeline.simulation, generations, &timeline.setup)))?;
        let time = self.setup.clock.since(started);
        self.work += time;
        self.history.time += time;
        if ran.is_ok() && self.simulation.flood().is_settled && !self.is_past_all_changes() {
            // The engine stops counting once it has settled, but the next change was made some
            // turns later. Nothing died in those turns, so they are skipped.
            self.simulation.generation = before + generations;
        }
        self.history.furthest = self.history.furthest.max(self.generation());
        ran.map(|()| true)
    }

    /// Runs forwards to a moment that has been reached before.
    pub(super) fn run_to(&mut self, goal: Moment, progress: &Progress) -> Result<()> {
        let run = |simulation: &mut Simulation, generations: u128, _: &Setup| {
            simulation.advance_with_progress(generations, progress)
        };
        while self.go_towards(goal, progress, run)? {}
        Ok(())
    }

    /// Returns whether running forwards is the quickest way to `goal`, rather than replaying from a
    /// checkpoint.
    pub fn is_quickest_by_running(&self, goal: Moment) -> bool {
        let is_ahead = goal > self.now() || goal == self.now() && !self.is_wrong();
        is_ahead
            && self
                .history
                .checkpoints
                .before(goal)
                .is_none_or(|(moment, _)| moment <= self.now())
    }

    /// Replays the history to `goal` on a new engine. On failure, the board stays where it is.
    pub fn restore(&mut self, goal: Moment, progress: &Progress) -> Result<()> {
        let started = self.setup.clock.now();
        self.simulation = self.history.replay(goal, &self.setup, progress)?;
        self.applied = goal.applied;
        self.integrity = Integrity::Sound;
        self.note_jump();
        self.work += self.setup.clock.since(started);
        Ok(())
    }

    /// Replays the board if the activity view is on and the engine lacks its lookback, which is the
    /// copy of the cells of two generations ago.
    pub fn recover_lookback(&mut self, progress: &Progress) -> Result<()> {
        let has_past = self.generation() - self.earliest_generation() >= 2;
        let is_wanted = self.setup.keeps_lookback
            && self.simulation.rule.dynamics() == Dynamics::Stepping
            && !self.is_wrong();
        if is_wanted && has_past && !self.store().has_lookback() {
            self.restore(self.now(), progress)?;
        }
        Ok(())
    }

    /// Starts a new engine of `kind` from the checkpoint before `goal`, and runs forwards to
    /// `goal`. If that run is cancelled, the board is valid but at an earlier generation.
    pub fn repair(&mut self, goal: Moment, kind: EngineKind, progress: &Progress) -> Result<()> {
        let mut setup = Setup {
            options: self.setup.options.with_kind(kind),
            ..self.setup.clone()
        };
        setup.options.gpu.take_if(|gpu| gpu.check().is_err());
        let (start, simulation) = self
            .history
            .start_before(goal, &setup, &Progress::default())?;
        self.simulation = simulation;
        self.applied = start.applied;
        self.setup = setup;
        self.integrity = Integrity::Sound;
        self.note_jump();
        progress.begin(goal.generation - start.generation);
        self.run_to(goal, progress)
    }

    /// Accepts the engine's cells as they are, for when no repair is possible.
    pub fn give_up_repair(&mut self) {
        self.integrity = Integrity::Sound;
        self.note_jump();
    }

    /// Moves the board to another engine. If the old engine's cells are wrong or lost, the new one
    /// replays the history. On failure, the board stays on the old engine.
    pub fn set_engine(&mut self, options: EngineOptions, progress: &Progress) -> Result<()> {
        let setup = Setup {
            options,
            ..self.setup.clone()
        };
        let is_untrusted = self.is_wrong() || self.simulation.has_lost_its_device();
        let simulation = if is_untrusted && self.history.reaches(self.now()) {
            self.history.replay(self.now(), &setup, progress)?
        } else {
            setup.start(self.simulation.world_with_progress(progress)?, progress)?
        };
        progress.check()?;
        self.simulation = simulation;
        self.setup = setup;
        self.integrity = Integrity::Sound;
        self.note_jump();
        Ok(())
    }

    /// Makes a checkpoint if enough computing time has passed since the last one.
    pub fn checkpoint_if_due(&mut self, progress: &Progress) -> Result<()> {
        if self.work < CHECKPOINT_EVERY.max(self.checkpoint_cost * WORK_PER_CHECKPOINT) {
            return Ok(());
        }
        self.checkpoint(progress)
    }

    /// Makes a checkpoint of the current board, if its cells are valid and there is room.
    pub fn checkpoint(&mut self, progress: &Progress) -> Result<()> {
        let (now, cap) = (self.now(), self.setup.history_cap);
        // Room is made first, so that the cap holds even while the copy is made.
        let expected = self.board_bytes();
        let is_wanted = self.integrity == Integrity::Sound && !self.history.checkpoints.has(now);
        if is_wanted
            && self.history.make_room(expected, cap, now)
            && memory::require(expected, "").is_ok()
        {
            let started = self.setup.clock.now();
            let origin = Origin::World(self.simulation.world_with_progress(progress)?);
            self.checkpoint_cost = self.setup.clock.since(started);
            if self.history.make_room(origin.bytes(), cap, now) {
                self.history.checkpoints.insert(now, origin);
            }
        }
        self.work = Duration::ZERO;
        Ok(())
    }

    /// Returns the memory that a copy of a finite board takes. It returns 0 on the unbounded plane,
    /// where the size is known only once a copy has been made.
    pub(super) fn board_bytes(&self) -> u128 {
        self.simulation.size.map_or(0, |size| {
            size.packed_bytes() * u128::from(self.simulation.rule.requirements().planes())
        })
    }
}
