//! Runs and times one of the two engines (the *sides*) in a race. A [`Runner`] advances in short
//! steps, and stops at each *checkpoint*, which is a generation at which the two sides' cells are
//! compared. It also records [`Mark`]s, from which the window plots its speed.

use super::pending_checks::{PendingChecks, next_check_generation};
use crate::board::Rect;
use crate::engine::EngineSpec;
use crate::playback::timeline::clock::Clock;
use crate::playback::view::caption::Caption;
use crate::progress::Progress;
use crate::timing::EngineRun;
use crate::{Result, Simulation, Timing, count};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// The time that a step should take, so that requests and frames are served between steps.
const STEP: Duration = Duration::from_millis(15);
/// The spacing of marks. One is kept whenever the generations have grown by one part in this many.
const MARK_PARTS: u128 = 6;

/// The progress of one side, as the window shows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RunnerStats {
    /// The engine, and the time that it has spent computing.
    pub run: EngineRun,
    pub generation: u128,
    /// The share of the way to the finish that the side has come, from 0 to 1.
    pub progress: f64,
    /// The points of the speed plot. Each holds a number of generations since the start, and the
    /// generations a second just before then.
    pub rates: Vec<[f64; 2]>,
    pub is_finished: bool,
}

impl RunnerStats {
    /// Returns the most recent speed, in generations a second.
    pub fn rate(&self) -> Option<f64> {
        self.rates.last().map(|&[_, rate]| rate)
    }

    /// Returns the side's title, and its time and work so far. `step` is "generation" or "turn".
    pub fn caption(&self, step: &str) -> Caption {
        let time = count::duration(self.run.timing.time);
        let pace = match self.rate() {
            _ if self.is_finished => format!("Finished in {time}"),
            Some(rate) => format!("{time} so far, {} {step}s/s", count::rounded(rate)),
            None => "Not started".into(),
        };
        let work = self
            .run
            .work()
            .filter(|_| self.is_finished || self.rate().is_some());
        Caption::new(self.run.title(), [Some(pace), work].into_iter().flatten())
    }
}

/// The place where a race ends.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    /// The race ends after this many generations.
    Distance(u128),
    /// The race ends at a flood's fixed point. The populations at its start and at its end tell how
    /// far a side has come.
    FixedPoint { populations: [u128; 2] },
}

impl Finish {
    pub fn distance(self) -> Option<u128> {
        match self {
            Self::Distance(distance) => Some(distance),
            Self::FixedPoint { .. } => None,
        }
    }
}

/// A number of generations since the start of the race, and the time that computing them took.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub generations: u128,
    pub time: Duration,
}

/// One side of a race.
pub(super) struct Runner {
    pub simulation: Simulation,
    /// The generations and the computing time so far.
    pub now: Mark,
    pub is_finished: bool,
    /// The whole of a finite board, or the bounding box of an unbounded pattern.
    pub extent: Rect,
    side: usize,
    asked: EngineSpec,
    finish: Finish,
    /// The share of the way to the finish that the side has come.
    progress: f64,
    /// The most generations in a step, which is adjusted so that a step takes about [`STEP`].
    stride: u128,
    /// The marks in order of generation. The first is the start of the race.
    marks: Vec<Mark>,
}

impl Runner {
    pub fn new(side: usize, asked: EngineSpec, finish: Finish, mut simulation: Simulation) -> Self {
        let now = Mark::default();
        Self {
            extent: simulation.store().extent(),
            simulation,
            now,
            is_finished: false,
            side,
            asked,
            finish,
            progress: 0.0,
            stride: 1,
            marks: vec![now],
        }
    }

    /// Runs one step, and offers the cells to `pending_checks` at a checkpoint or the finish. Only
    /// computing counts towards the side's time, and copying and comparing cells does not.
    pub fn step(
        &mut self,
        pending_checks: &Mutex<PendingChecks>,
        clock: &Clock,
        progress: &Progress,
    ) -> Result<()> {
        let distance = self.finish.distance().unwrap_or(u128::MAX);
        let checkpoint = next_check_generation(self.now.generations).min(distance);
        let generations = self.stride.min(checkpoint - self.now.generations);
        let (before, started) = (self.simulation.generation, clock.now());
        let ran = self.simulation.advance_until_settled(generations, progress);
        let time = clock.since(started);
        self.now.generations += self.simulation.generation - before;
        self.now.time += time;
        self.extent = self.simulation.store().extent();
        if time > 2 * STEP {
            self.stride = (generations / 2).max(1);
        } else if time < STEP {
            self.stride = self.stride.max(generations.saturating_mul(2));
        }
        let last = self.marks.last().map_or(0, |mark| mark.generations);
        if self.now.generations > last.saturating_add(last / MARK_PARTS) {
            self.marks.push(self.now);
        }

        self.is_finished = self.simulation.flood().is_settled || self.now.generations == distance;
        self.progress = match self.finish {
            Finish::Distance(distance) => self.now.generations as f64 / distance as f64,
            Finish::FixedPoint {
                populations: [first, last],
            } => {
                let killed = first.saturating_sub(self.simulation.population()?);
                killed as f64 / first.saturating_sub(last).max(1) as f64
            }
        };
        if self.is_finished || self.now.generations == checkpoint {
            let mut pending_checks = pending_checks
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            let mut cells = || self.simulation.store().cells(&Progress::default());
            if self.is_finished {
                pending_checks.finish(self.side, cells()?)?;
            } else {
                pending_checks.reach(self.side, checkpoint, cells)?;
            }
        }
        ran
    }

    /// Returns the seconds that the first `generations` took, interpolated between marks. The side
    /// must have run at least that far.
    pub fn seconds_for(&self, generations: u128) -> f64 {
        let index = self
            .marks
            .partition_point(|mark| mark.generations < generations)
            .max(1);
        let (before, after) = (
            self.marks[index - 1],
            self.marks.get(index).copied().unwrap_or(self.now),
        );
        let share = (generations - before.generations) as f64
            / (after.generations - before.generations).max(1) as f64;
        before.time.as_secs_f64() + share * (after.time - before.time).as_secs_f64()
    }

    pub fn stats(&self) -> RunnerStats {
        let rate = |from: Mark, to: Mark| {
            let seconds = (to.time - from.time).as_secs_f64().max(1e-9);
            [
                to.generations as f64,
                (to.generations - from.generations) as f64 / seconds,
            ]
        };
        // The last span skips the newest mark and ends at `now`, so that it is never so short that
        // its rate is noise.
        let ends = self.marks[1..]
            .iter()
            .rev()
            .skip(1)
            .rev()
            .chain([&self.now]);
        let spans = self
            .marks
            .iter()
            .zip(ends)
            .filter(|(from, to)| to.generations > from.generations);
        let is_flood = self.finish.distance().is_none();
        // A flood is raced turn by turn, so the GPU's passes are its turns.
        let timing = Timing {
            passes: 0,
            turns: is_flood.then_some(self.now.generations),
            ..Timing::so_far(&self.simulation, self.now.time)
        };
        RunnerStats {
            run: EngineRun::new(self.asked, timing),
            generation: self.simulation.generation,
            progress: if self.is_finished { 1.0 } else { self.progress },
            rates: spans.map(|(&from, &to)| rate(from, to)).collect(),
            is_finished: self.is_finished,
        }
    }
}
