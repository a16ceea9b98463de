//! Runs and pauses the board: the speed, the slices of work, and what happens when the board ends.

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

/// A paused board has nothing to do for this long, unless a request comes.
const IDLE: Duration = Duration::from_secs(3600);
/// A board that ends at once stays this long before a new one replaces it, so that it can be seen.
const SHORTEST_SHOWING: Duration = Duration::from_secs(1);
/// Up to this speed, a rule under which the whole board flashes shows every generation.
const FASTEST_STROBE: Speed = Speed(2.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RunState {
    Running,
    Paused,
    /// The board is paused only because its flood has settled, so opening a wall sets it going again.
    Settled,
}

pub(super) struct Transport {
    state: RunState,
    pacer: Pacer,
    /// Work is left queued on the GPU only while more is due at once. Otherwise waiting costs nothing.
    completion: Completion,
    at_end: AtEnd,
    /// The ending that has been acted on, so that the user can run on past it.
    known_ending: Option<Ending>,
    /// The time at which the board took the window's place.
    shown_since: Instant,
    /// Whether the board has ended, and waits to be replaced by one with a new seed.
    is_reseed_due: bool,
    /// A gallery item's speed suits that item alone, so the next board goes back to this one.
    speed_before_preset: Option<Speed>,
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
            clock,
        }
    }

    pub fn state(&self) -> RunState {
        self.state
    }

    pub fn is_running(&self) -> bool {
        self.state == RunState::Running
    }

    pub fn set_state(&mut self, state: RunState) {
        self.state = state;
        self.is_reseed_due = false;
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

    pub fn run_preset(&mut self, speed: Speed) {
        self.speed_before_preset.get_or_insert(self.pacer.speed);
        self.pacer.speed = speed;
        self.set_state(RunState::Running);
    }

    pub fn at_end(&self) -> AtEnd {
        self.at_end
    }

    pub fn set_at_end(&mut self, at_end: AtEnd) {
        self.at_end = at_end;
        self.known_ending = None;
        self.is_reseed_due = false;
    }

    /// Pauses on a board that has just replaced another.
    pub fn start_board(&mut self, keeps_preset: bool) {
        self.pacer.speed = self
            .speed_before_preset
            .take_if(|_| !keeps_preset)
            .unwrap_or(self.pacer.speed);
        self.known_ending = None;
        self.shown_since = self.clock.now();
        self.set_state(RunState::Paused);
    }

    /// Pauses for the user. That cuts a slice short, so this makes up the two single generations
    /// that the activity view needs at a slice's end.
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

    pub fn set_completion(&mut self, session: &mut Session, completion: Completion) -> Result<()> {
        self.completion = completion;
        session.timeline.store().set_completion(completion)
    }

    /// Lets `drive` run the race, and pauses if that ends it.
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

    /// Runs a slice of generations if one is due, and returns how long to wait before the next.
    pub fn run_due(
        &mut self,
        session: &mut Session,
        outbox: &Outbox,
        progress: &Progress,
    ) -> Result<Duration> {
        if !self.is_running() {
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
        let in_powers = session.timeline.simulation().engine() == EngineKind::Hashlife;
        let mut generations = match self.pacer.due(started, in_powers) {
            Ok(generations) => generations,
            Err(wait) => return Ok(wait),
        };
        if session.timeline.simulation().rule.strobes() && self.pacer.speed > FASTEST_STROBE {
            // Only the even generations are shown, in which empty space is dead.
            generations += before.wrapping_add(generations) % 2;
        }
        outbox.begin_task("Computing", progress, true);
        // A lockstep check reads the cells after each slice, and times the engine.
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

    /// Pauses if the board has just come to an end and the user has asked for that.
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

    /// Returns how long it is until the board should get a new seed, if it should. Zero is
    /// returned only once.
    pub fn take_reseed_wait(&mut self) -> Option<Duration> {
        let wait = self
            .is_reseed_due
            .then(|| SHORTEST_SHOWING.saturating_sub(self.clock.since(self.shown_since)))?;
        self.is_reseed_due = !wait.is_zero();
        Some(wait)
    }
}
