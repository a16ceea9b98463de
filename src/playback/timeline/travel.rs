//! Moving along a timeline: running on, rewinding, checkpoints, and starting the engine anew.

use super::setup::Setup;
use super::{Integrity, Moment, Origin, Timeline};
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{EngineKind, EngineOptions, Result, Simulation, memory};
use std::time::Duration;

/// Replaying this much work is quick enough not to need a checkpoint.
pub(super) const CHECKPOINT_EVERY: Duration = Duration::from_millis(250);
/// Between checkpoints, the board runs at least this many times as long as making one takes.
const WORK_PER_CHECKPOINT: u32 = 10;

impl Timeline {
    pub fn moment(&self, generation: u128) -> Moment {
        self.history.moment(generation)
    }

    /// Goes part of the way to `goal`: replays the change that is due, or lets `run` go up to the next.
    /// Returns false, having done nothing, once there or settled.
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
        // An engine that fails still holds a whole generation; only a panic leaves it unsettled.
        let before = self.generation();
        let ran = self
            .changing(|timeline| Ok(run(&mut timeline.simulation, generations, &timeline.setup)))?;
        let time = self.setup.clock.since(started);
        self.work += time;
        self.history.time += time;
        if ran.is_ok() && self.simulation.flood().is_settled && !self.is_past_all_changes() {
            // The next change was made after turns in which nothing died.
            self.simulation.generation = before + generations;
        }
        self.history.furthest = self.history.furthest.max(self.generation());
        ran.map(|()| true)
    }

    /// Runs on to a moment that has been reached before.
    pub(super) fn run_to(&mut self, goal: Moment, progress: &Progress) -> Result<()> {
        let run = |simulation: &mut Simulation, generations: u128, _: &Setup| {
            simulation.advance_with_progress(generations, progress)
        };
        while self.go_towards(goal, progress, run)? {}
        Ok(())
    }

    /// Whether running on is the quickest way to `goal`.
    pub fn is_next_stop(&self, goal: Moment) -> bool {
        let is_ahead = goal > self.now() || goal == self.now() && !self.is_wrong();
        is_ahead
            && self
                .history
                .checkpoints
                .before(goal)
                .is_none_or(|(moment, _)| moment <= self.now())
    }

    /// Goes to `goal` on a new engine. On failure the board stays where it is.
    pub fn restore(&mut self, goal: Moment, progress: &Progress) -> Result<()> {
        let started = self.setup.clock.now();
        self.simulation = self.history.replay(goal, &self.setup, progress)?;
        self.applied = goal.applied;
        self.integrity = Integrity::Sound;
        self.note_jump();
        self.work += self.setup.clock.since(started);
        Ok(())
    }

    /// Replays the last two generations if the activity view lacks them.
    pub fn recover_lookback(&mut self, progress: &Progress) -> Result<()> {
        let has_past = self.generation() - self.span()[0] >= 2;
        let is_wanted = self.setup.keeps_lookback
            && self.simulation.rule.dynamics() == Dynamics::Stepping
            && !self.is_wrong();
        if is_wanted && has_past && !self.store().has_lookback() {
            self.restore(self.now(), progress)?;
        }
        Ok(())
    }

    /// Starts afresh on an engine of `kind` from the checkpoint before `goal`, and runs on to there. If that is
    /// cancelled, the board is sound, at an earlier generation.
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

    /// Takes the engine's cells as they are, where no repair is possible.
    pub fn give_up_repair(&mut self) {
        self.integrity = Integrity::Sound;
        self.note_jump();
    }

    /// Moves the board to another engine. On failure it stays on the old one.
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

    pub fn checkpoint_if_due(&mut self, progress: &Progress) -> Result<()> {
        if self.work < CHECKPOINT_EVERY.max(self.checkpoint_cost * WORK_PER_CHECKPOINT) {
            return Ok(());
        }
        self.checkpoint(progress)
    }

    /// Keeps a copy of the board as it is now, if there is room.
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

    /// 0 on the unbounded plane, where only a copy tells.
    pub(super) fn board_bytes(&self) -> u128 {
        self.simulation.size.map_or(0, |size| {
            size.packed_bytes() * u128::from(self.simulation.rule.requirements().planes())
        })
    }
}
