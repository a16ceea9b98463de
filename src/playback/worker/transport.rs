//! Runs and pauses the board on the worker thread, like the transport controls of a media player.
//! It keeps the speed, runs the board in *slices* (batches of generations of about 10 ms), and acts
//! when the board comes to an end. A *flood* is a run of barrier death, which *settles* when no
//! more cells can die. In a *race*, two engines run copies of the board as fast as they can.

use super::outbox::Outbox;
use super::pacing::{Pacer, Speed};
use super::protocol::AtEnd;
use crate::engine::Completion;
use crate::playback::analysis::Ending;
use crate::playback::compare::comparer::CompareKind;
use crate::playback::compare::race::Race;
use crate::playback::session::Session;
use crate::playback::timeline::clock::Clock;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{EngineKind, Result};
use std::time::{Duration, Instant};

/// The time that a paused board tells the thread to wait. A request ends the wait early.
const IDLE: Duration = Duration::from_secs(3600);
/// The least time for which a board is shown before one with a new seed replaces it, so that a
/// board that ends at once can still be seen.
const SHORTEST_SHOWING: Duration = Duration::from_secs(1);
/// The highest speed at which every generation is shown under a rule that makes empty space flash.
const FASTEST_STROBE: Speed = Speed(2.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RunState {
    Running,
    Paused,
    /// The board is paused only because its flood has settled, so an edit that makes cells dead
    /// sets it running again.
    Settled,
}

/// The state of playback: whether the board runs, how fast, and what happens when it ends.
pub(super) struct Transport {
    state: RunState,
    pacer: Pacer,
    /// Whether the engine waits for the GPU. Work is left queued only while more is due at once,
    /// because otherwise waiting costs nothing.
    completion: Completion,
    at_end: AtEnd,
    /// The ending that has already been acted on, which is kept so that the user can run on past
    /// it.
    known_ending: Option<Ending>,
    /// The time at which the current board replaced the previous one.
    shown_since: Instant,
    /// Whether the board has ended, and is waiting to be replaced by one with a new seed.
    is_reseed_due: bool,
    /// The speed from before a gallery item was opened. An item's speed suits only that item, so
    /// the next board goes back to this speed.
    speed_before_preset: Option<Speed>,
    /// The generation at which the board pauses by itself, once.
    pause_at: Option<u128>,
    /// Whether the window is hidden, so that nobody sees the board run.
    is_hidden: bool,
    pub clock: Clock,
}

impl Transport {
    pub fn new(is_running: bool, speed: Speed, clock: Clock) -> Self {
        Self {
            state: if is_running {
                RunState::Running
            } else {
                RunState::Paused
            },
            pacer: Pacer::new(speed, clock.now()),
            completion: Completion::Wait,
            at_end: AtEnd::default(),
            known_ending: None,
            shown_since: clock.now(),
            is_reseed_due: false,
            speed_before_preset: None,
            pause_at: None,
            is_hidden: false,
            clock,
        }
    }

    pub fn state(&self) -> RunState {
        self.state
    }

    pub fn is_running(&self) -> bool {
        self.state == RunState::Running
    }

    /// Sets the state, cancels any pending reseed, and restarts the pacing from the current time.
    pub fn set_state(&mut self, state: RunState) {
        self.state = state;
        self.is_reseed_due = false;
        self.pacer = Pacer::new(self.pacer.speed, self.clock.now());
    }

    /// Notes whether the window is hidden, and restarts the pacing so that nothing is caught up.
    pub fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden;
        self.pacer = Pacer::new(self.pacer.speed, self.clock.now());
    }

    pub fn speed(&self) -> Speed {
        self.pacer.speed
    }

    /// Returns the generations a second that are being achieved.
    pub fn rate(&self) -> f64 {
        if self.is_running() {
            self.pacer.achieved()
        } else {
            0.0
        }
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.pacer = Pacer::new(speed, self.clock.now());
        self.speed_before_preset = None;
    }

    /// Runs a gallery item at its own speed, and remembers the previous speed.
    pub fn run_preset(&mut self, speed: Speed) {
        self.speed_before_preset.get_or_insert(self.pacer.speed);
        self.pacer.speed = speed;
        self.set_state(RunState::Running);
    }

    /// Runs a new board at a speed of its own. With a `last_generation`, it pauses there, and goes back
    /// to the previous speed.
    pub fn run_until(&mut self, last_generation: Option<u128>, speed: Speed) {
        self.run_preset(speed);
        self.pause_at = last_generation;
    }

    pub fn at_end(&self) -> AtEnd {
        self.at_end
    }

    pub fn set_at_end(&mut self, at_end: AtEnd) {
        self.at_end = at_end;
        self.known_ending = None;
        self.is_reseed_due = false;
    }

    /// Pauses on a board that has just replaced another. It restores the speed from before a
    /// gallery item, unless `keeps_preset` says that the new board is still that item.
    pub fn start_board(&mut self, keeps_preset: bool) {
        self.pacer.speed = self
            .speed_before_preset
            .take_if(|_| !keeps_preset)
            .unwrap_or(self.pacer.speed);
        self.known_ending = None;
        self.pause_at = None;
        self.shown_since = self.clock.now();
        self.set_state(RunState::Paused);
    }

    /// Pauses at the user's request. The activity view needs the cells of two generations ago,
    /// which an engine keeps only at the end of a slice. The request may have cut a slice short,
    /// and in that case this runs two more generations.
    pub fn pause(&mut self, session: &mut Session) -> Result<()> {
        let has_run = self.pacer.has_run();
        self.set_state(RunState::Paused);
        let timeline = &mut session.timeline;
        let wants_lookback = timeline.setup().keeps_lookback
            && timeline.simulation().rule.dynamics() == Dynamics::Stepping;
        if has_run && wants_lookback && !timeline.is_wrong() && !timeline.store().has_lookback() {
            session.advance(2, &Progress::default())?;
        }
        Ok(())
    }

    pub fn leaves_work_queued(&self) -> bool {
        self.completion == Completion::LeaveQueued
    }

    /// Sets whether the engine waits for the GPU, or leaves its work queued.
    pub fn set_completion(&mut self, session: &mut Session, completion: Completion) -> Result<()> {
        self.completion = completion;
        session.timeline.store().set_completion(completion)
    }

    /// Calls `drive` to run the race, and pauses if the race is over afterwards.
    pub fn drive_race(
        &mut self,
        session: &mut Session,
        drive: impl FnOnce(&mut Race) -> Result<()>,
    ) -> Result<()> {
        let driven = session.comparer.drive_race(drive);
        if session.comparer.race().is_none_or(Race::is_over) {
            self.set_state(RunState::Paused);
        }
        driven
    }

    /// Runs a slice of generations, or a step of the race, if one is due. Returns how long to wait
    /// before the next call.
    pub fn run_due(
        &mut self,
        session: &mut Session,
        outbox: &Outbox,
        progress: &Progress,
    ) -> Result<Duration> {
        // A race and a run at unlimited speed are there for their results, and any other run is there
        // to be watched.
        let is_for_results =
            self.pacer.speed == Speed::MAX || session.comparer.kind() == CompareKind::Race;
        if !self.is_running() || self.is_hidden && !is_for_results {
            return Ok(IDLE);
        }
        assert!(
            !crate::injection::should_inject("worker-panic"),
            "an injected fault"
        );
        if session.comparer.kind() == CompareKind::Race {
            outbox.begin_task("Racing", progress, true);
            let clock = self.clock.clone();
            return self
                .drive_race(session, |race| race.step(&clock, progress))
                .map(|()| Duration::ZERO);
        }
        let (started, before) = (self.clock.now(), session.timeline.generation());
        let left = self.pause_at.and_then(|last| last.checked_sub(before));
        if left == Some(0) {
            self.pause_at = None;
            self.set_speed(self.speed_before_preset.unwrap_or(self.pacer.speed));
            self.set_state(RunState::Paused);
            return Ok(Duration::ZERO);
        }
        let in_powers = session.timeline.simulation().engine() == EngineKind::Hashlife;
        let mut generations = match self.pacer.due(started, in_powers) {
            Ok(generations) => generations.min(left.unwrap_or(u128::MAX)),
            Err(wait) => return Ok(wait),
        };
        if session.timeline.simulation().rule.strobes() && self.pacer.speed > FASTEST_STROBE {
            // Only the even generations are shown, in which empty space is dead.
            generations += before.wrapping_add(generations) % 2;
        }
        outbox.begin_task("Computing", progress, true);
        // The lockstep check, in which a second engine repeats each slice, reads the cells and
        // times the engine, so it must wait for the GPU.
        let is_flat_out = self.pacer.is_behind_after(generations)
            && session.comparer.kind() != CompareKind::Lockstep;
        self.set_completion(
            session,
            if is_flat_out {
                Completion::LeaveQueued
            } else {
                Completion::Wait
            },
        )?;
        let ran = session.advance(generations, progress);
        self.pacer.ran(
            session.timeline.generation() - before,
            started,
            self.clock.now(),
            in_powers,
        );
        ran?;
        if session.timeline.is_wrong() {
            self.set_state(RunState::Paused);
        } else if session.timeline.is_settled() {
            self.set_state(RunState::Settled);
            self.is_reseed_due = self.at_end == AtEnd::Reseed;
        }
        Ok(Duration::ZERO)
    }

    /// Pauses if the board has just come to an end, unless the user has chosen to keep running. If
    /// the user has chosen a new seed, that becomes due.
    pub fn react_to_ending(&mut self, session: &Session) {
        if session.comparer.kind() == CompareKind::Race {
            return;
        }
        let ending = session.analysis.ending(&session.timeline);
        let is_new =
            std::mem::replace(&mut self.known_ending, ending) != ending && ending.is_some();
        if is_new && self.is_running() && self.at_end != AtEnd::Continue {
            self.set_state(RunState::Paused);
            self.is_reseed_due = self.at_end == AtEnd::Reseed;
        }
    }

    /// Returns the time until the board should get a new seed, or `None` if no reseed is pending.
    /// Zero means that it is due now, and is returned only once.
    pub fn take_reseed_wait(&mut self) -> Option<Duration> {
        let wait = self
            .is_reseed_due
            .then(|| SHORTEST_SHOWING.saturating_sub(self.clock.since(self.shown_since)))?;
        self.is_reseed_due = !wait.is_zero();
        Some(wait)
    }
}
