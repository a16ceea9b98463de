//! What the player does unasked: it runs the board, counts it, draws it and backs it up.

use super::{Playback, Player};
use crate::engine::Completion;
use crate::error::Cause;
use crate::playback::worker::pacing::Speed;
use crate::playback::worker::protocol::{AtEnd, Event};
use crate::progress::Progress;
use crate::{EngineKind, Result};
use std::time::Duration;

/// How soon a side job that is resting is looked at again.
const RETRY: Duration = Duration::from_millis(5);
const IDLE: Duration = Duration::from_secs(3600);
/// A running board gets this many times as long as counting it takes.
const RUNNING_PER_COUNTING: u32 = 12;
/// A board that ends at once stays this long before a new one replaces it, so that it can be seen.
const SHORTEST_SHOWING: Duration = Duration::from_secs(1);
/// Up to this speed, a rule under which the whole board flashes shows every generation.
const FASTEST_STROBE: Speed = Speed(2.0);

impl Player {
    /// Does what is due, until `interruption` is cancelled. Returns how long to wait before the next call.
    pub fn work_in_background(&mut self, interruption: &Progress) -> Duration {
        let until_step = self.run_background_job(|player| player.run_due(interruption)).unwrap_or(Duration::ZERO);
        if !until_step.is_zero() {
            self.run_background_job(|player| player.set_completion(Completion::Wait));
        }
        self.run_background_job(|player| player.count(interruption));
        self.react_to_ending();
        let until_reseed = self.run_background_job(|player| player.reseed_if_due(interruption)).flatten();
        self.run_background_job(|player| player.draw(interruption));
        let until_backup = self.run_background_job(|player| player.back_up_if_due(interruption)).flatten();

        // While the board runs, the next frame soon carries the status.
        let status = self.status();
        let is_old = self.posted.as_ref().is_some_and(|posted| {
            *posted == status || posted.is_running && status.is_running && posted.board == status.board
        });
        if !is_old || !self.events.is_empty() {
            self.post(|_| {});
        }
        let version = self.session.timeline().version();
        let is_behind = self.counting.is_stale(version) || self.frames.is_behind(self.picture_version());
        [until_backup, until_reseed, is_behind.then_some(RETRY)].into_iter().flatten().fold(until_step, Duration::min)
    }

    /// A failure is shown, and pauses the board so that it does not come round again.
    pub(super) fn run_background_job<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let mut has_lost_device = false;
        let result = self.attempt(|player| {
            work(player).inspect_err(|_| has_lost_device = player.session.timeline().simulation().has_lost_its_device())
        });
        self.mailbox.set_task_quietly(None);
        match result {
            Ok(value) => return Some(value),
            // The repair has said what became of a lost device.
            Err(error) if error.typed_cause() == Cause::Cancelled || has_lost_device => {}
            Err(error) => {
                self.set_playback(Playback::Paused);
                self.events.push(Event::Failed(error));
            }
        }
        None
    }

    /// Tells the window of background work that may well take long.
    pub(super) fn announce(&self, activity: &'static str, progress: &Progress) {
        progress.begin(0);
        let task = self.task(activity, progress, true);
        self.mailbox.post(|update| update.task = Some(task));
    }

    pub(super) fn set_completion(&mut self, completion: Completion) -> Result<()> {
        self.completion = completion;
        self.session.timeline_mut().store().set_completion(completion)
    }

    /// Runs a slice if one is due, and returns how long to wait before the next.
    fn run_due(&mut self, progress: &Progress) -> Result<Duration> {
        if self.playback != Playback::Running {
            return Ok(IDLE);
        }
        assert!(!crate::injection::should_inject("worker-panic"), "an injected fault");
        if self.race.is_some() {
            self.mailbox.set_task_quietly(Some(self.task("Racing", progress, true)));
            let clock = self.clock.clone();
            return self.drive_race(|race| race.step(&clock, progress)).map(|()| Duration::ZERO);
        }
        let (started, before) = (self.clock.now(), self.session.timeline().generation());
        let in_powers = self.session.timeline().simulation().engine() == EngineKind::Hashlife;
        let mut generations = match self.pacer.due(started, in_powers) {
            Ok(generations) => generations,
            Err(wait) => return Ok(wait),
        };
        if self.session.timeline().simulation().rule.strobes() && self.pacer.speed > FASTEST_STROBE {
            // Only the even generations are shown, in which empty space is dead.
            generations += before.wrapping_add(generations) % 2;
        }
        self.mailbox.set_task_quietly(Some(self.task("Computing", progress, true)));
        // A lockstep check reads the cells after each slice, and times the engine.
        let is_flat_out = self.pacer.is_behind_after(generations) && self.session.verification().is_none();
        self.set_completion(if is_flat_out { Completion::LeaveQueued } else { Completion::Wait })?;
        let ran = self.session.advance(generations, progress);
        let timeline = self.session.timeline();
        self.pacer.ran(timeline.generation() - before, started, self.clock.now(), in_powers);
        ran?;
        if timeline.is_wrong() {
            self.set_playback(Playback::Paused);
        } else if timeline.is_settled() {
            self.set_playback(Playback::Resting);
            self.is_reseed_due = self.at_end == AtEnd::Reseed;
        }
        Ok(Duration::ZERO)
    }

    fn count(&mut self, progress: &Progress) -> Result<()> {
        let (timeline, now) = (self.session.timeline(), self.clock.now());
        let (version, is_counting) = (timeline.version(), self.session.analysis().is_counting(timeline));
        if !is_counting && self.counting.is_stale(version) && self.counting.is_rested(now) {
            self.counting.begin(version, now);
            self.session.request_count()?;
        }
        if !self.session.take_count() {
            return Ok(());
        }
        let is_running = self.playback == Playback::Running;
        self.counting.finish(self.clock.now(), if is_running { RUNNING_PER_COUNTING } else { 1 });
        if self.session.suspects_cycle() {
            self.announce("Confirming a repeat", progress);
            self.session.confirm_cycle(progress)?;
        }
        Ok(())
    }

    fn react_to_ending(&mut self) {
        if self.race.is_some() {
            return;
        }
        let ending = self.session.ending();
        let is_new = std::mem::replace(&mut self.known_ending, ending) != ending && ending.is_some();
        if !is_new || self.playback != Playback::Running || self.at_end == AtEnd::Continue {
            return;
        }
        self.set_playback(Playback::Paused);
        self.is_reseed_due = self.at_end == AtEnd::Reseed;
    }

    /// Returns how long it is until a new board is due, if one is.
    fn reseed_if_due(&mut self, progress: &Progress) -> Result<Option<Duration>> {
        let wait = SHORTEST_SHOWING.saturating_sub(self.clock.since(self.shown_since));
        if !self.is_reseed_due || !wait.is_zero() {
            return Ok(self.is_reseed_due.then_some(wait));
        }
        self.is_reseed_due = false;
        self.announce("Generating", progress);
        self.reseed(progress).map(|()| Some(Duration::ZERO))
    }
}
