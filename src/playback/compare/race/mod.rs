//! Implements a *race*, in which two engines (the *sides*, 0 and 1) run copies of one board for the
//! same number of generations (the *distance*). A *flood*, which is a run of barrier death, runs
//! until no more cells can die. If exactly one side is on a real GPU, the two run at once.
//! Otherwise they take turns, and get equal time.
//!
//! `distance` picks a distance, and `runner` runs and times one side. `pending_checks` compares the
//! sides' cells at fixed generations and at the finish. A difference (a *mismatch*) ends the race.

mod distance;
mod pending_checks;
mod runner;

use super::lockstep::LiveMismatch;
use super::solve_timings::SolveTimings;
use crate::board::Rect;
use crate::engine::{EngineSpec, Finding};
use crate::error::refuse;
use crate::gpu::Gpu;
use crate::playback::timeline::clock::Clock;
use crate::playback::timeline::setup::Setup;
use crate::playback::view::layers;
use crate::progress::Progress;
use crate::render::{Layer, VisibleArea};
use crate::rule::Dynamics;
use crate::timing::EngineRun;
use crate::{EngineKind, Goal, Result, Simulation, World};
use pending_checks::PendingChecks;
use runner::{Finish, Runner, RunnerStats};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The run that compiles a GPU engine's kernels before the race. It is long enough for the deepest
/// fused pass, and for the single-generation passes after it.
const WARM_UP: Goal = Goal::Generations(17);

/// The settings of a race, as the user gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RaceSpec {
    /// The two engines, which may include `auto`.
    pub engines: [EngineSpec; 2],
    /// The number of generations to run, or `None` to have it picked. A flood ignores it.
    pub distance: Option<u128>,
}

impl RaceSpec {
    /// Returns the settings of a race whose distance is picked for it.
    pub fn between(engines: [EngineSpec; 2]) -> Self {
        Self {
            engines,
            distance: None,
        }
    }

    /// Parses a distance, such as `5000` or `1e6`.
    pub fn parse_distance(text: &str) -> Result<u128> {
        match crate::count::parse(text)? {
            0 => refuse!("the distance of a race must be at least 1 generation"),
            distance => Ok(distance),
        }
    }

    /// Refuses a distance that a board at `generation` cannot run.
    pub fn check(self, generation: u128) -> Result<()> {
        if generation.checked_add(self.distance.unwrap_or(0)).is_none() {
            refuse!("at that distance, the generation count would pass 2^128 - 1");
        }
        Ok(())
    }
}

/// The state of a race, as the window shows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RaceReport {
    pub asked: RaceSpec,
    /// The number of generations that each side runs, or `None` for a flood.
    pub distance: Option<u128>,
    pub sides: [RunnerStats; 2],
    pub lead: Option<Lead>,
    /// Whether the two sides share a processor, and so run in turn.
    pub takes_turns: bool,
    /// The number of times that the sides' boards have been found equal.
    pub checks: u32,
    /// The last generation at which the boards were found equal, not counting the finish.
    pub checked_through: Option<u128>,
    /// Whether both sides have finished with equal boards.
    pub is_finish_checked: bool,
}

impl RaceReport {
    /// Returns whether both sides have reached the finish.
    pub fn is_finished(&self) -> bool {
        self.sides.iter().all(|side| side.is_finished)
    }
}

/// The advantage of the faster side. Both sides are timed over the same generations, because later
/// generations may be cheaper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lead {
    /// The index of the faster side.
    pub side: usize,
    pub times_faster: f64,
    /// The number of generations from the start over which the sides are compared.
    pub generations: u128,
}

/// A race between two engines.
pub(crate) struct Race {
    /// The board from which both sides start.
    pub start: Arc<World>,
    pub asked: RaceSpec,
    finish: Finish,
    setups: [Setup; 2],
    runners: [Runner; 2],
    /// Whether the two sides share a processor, and so run in turn.
    takes_turns: bool,
    pending_checks: Mutex<PendingChecks>,
    solve_timings: Option<SolveTimings>,
}

/// Returns the place where a race from `start` ends.
fn finish_of(
    start: &World,
    distance: Option<u128>,
    setups: &[Setup; 2],
    progress: &Progress,
) -> Result<Finish> {
    Ok(match (start.rule.dynamics(), distance) {
        (Dynamics::Stepping, Some(distance)) => Finish::Distance(distance),
        (Dynamics::Stepping, None) => Finish::Distance(distance::pick(start, setups, progress)?),
        (Dynamics::Flooding, _) => {
            let mut solved =
                Simulation::start(start.try_clone()?, &EngineKind::Cpu.into(), progress)?;
            solved.solve_with_progress(&progress.uncounted())?;
            Finish::FixedPoint {
                populations: [start.cells.population()?, solved.population()?],
            }
        }
    })
}

impl Race {
    /// Starts both engines, and compiles their kernels. Nothing is timed until the first step.
    pub fn new(start: World, asked: RaceSpec, setup: &Setup, progress: &Progress) -> Result<Self> {
        asked.check(start.generation)?;
        let setups = asked.engines.map(|engine| Setup {
            options: setup.options.with_spec(engine),
            ..setup.clone()
        });
        let finish = finish_of(&start, asked.distance, &setups, progress)?;
        let runner = |side: usize| {
            setups[side]
                .start_warm(&start, WARM_UP, progress)
                .map(|simulation| Runner::new(side, asked.engines[side], finish, simulation))
        };
        let runners = [runner(0)?, runner(1)?];
        let takes_turns =
            runners[0].simulation.is_on_hardware() == runners[1].simulation.is_on_hardware();
        Ok(Self {
            start: Arc::new(start),
            asked,
            finish,
            setups,
            runners,
            takes_turns,
            pending_checks: Mutex::default(),
            solve_timings: None,
        })
    }

    /// Returns the settings that repeat this race, over the same distance even if that was picked.
    pub fn settled_spec(&self) -> RaceSpec {
        RaceSpec {
            distance: self.finish.distance(),
            ..self.asked
        }
    }

    fn pending_checks(&self) -> MutexGuard<'_, PendingChecks> {
        self.pending_checks
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the area of the cells of the side that is behind. On the unbounded plane, the
    /// leader's pattern may have grown far larger.
    pub fn extent(&self) -> Rect {
        self.runners
            .iter()
            .min_by_key(|runner| runner.now.generations)
            .expect("there are two")
            .extent
    }

    /// Returns a copy of the left side's board.
    pub fn left_world(&mut self, progress: &Progress) -> Result<World> {
        self.runners[0].simulation.world_with_progress(progress)
    }

    pub fn is_flood(&self) -> bool {
        self.start.rule.dynamics() == Dynamics::Flooding
    }

    /// Returns whether both sides have finished, or a mismatch has been found.
    pub fn is_over(&self) -> bool {
        self.runners.iter().all(|runner| runner.is_finished)
            || self.pending_checks().mismatch.is_some()
    }

    /// Runs the race for a few hundredths of a second, or for one generation if that takes longer.
    pub fn step(&mut self, clock: &Clock, progress: &Progress) -> Result<()> {
        if self.is_over() {
            return Ok(());
        }
        if !self.takes_turns && self.runners.iter().all(|runner| !runner.is_finished) {
            return self.step_together(clock, progress);
        }
        let unfinished = self.runners.iter_mut().filter(|runner| !runner.is_finished);
        let next = unfinished
            .min_by_key(|runner| runner.now.time)
            .expect("the race is not over");
        next.step(&self.pending_checks, clock, progress)
    }

    /// Steps both sides at once, on two threads. Each side keeps stepping until the other has
    /// completed a step too, so that neither stands idle.
    fn step_together(&mut self, clock: &Clock, progress: &Progress) -> Result<()> {
        /// A guard that marks a side's first step as over even if it fails or panics. Otherwise the
        /// other side would never stop.
        struct FirstStep<'a>(&'a AtomicUsize);
        impl Drop for FirstStep<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, Relaxed);
            }
        }
        let (pending_checks, first_steps) = (&self.pending_checks, AtomicUsize::new(2));
        let run = |runner: &mut Runner| {
            let first_step = FirstStep(&first_steps);
            runner.step(pending_checks, clock, progress)?;
            drop(first_step);
            while first_steps.load(Relaxed) > 0 && !runner.is_finished {
                runner.step(pending_checks, clock, progress)?;
            }
            Ok(())
        };
        let [left, right] = &mut self.runners;
        std::thread::scope(|scope| {
            let other = scope.spawn(|| run(right));
            let own = run(left);
            own.and(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        })
    }

    /// Times both sides as they take the flood from its start straight to its fixed point, which
    /// ends the race.
    pub fn solve(&mut self, progress: &Progress) -> Result<()> {
        let (solve_timings, solved) = SolveTimings::measure(&self.start, &self.setups, progress)?;
        for (runner, simulation) in self.runners.iter_mut().zip(solved) {
            runner.simulation = simulation;
            runner.is_finished = true;
        }
        let excerpts = solve_timings.excerpts.clone();
        self.solve_timings = Some(solve_timings);
        let mut pending_checks = self.pending_checks();
        match excerpts {
            Some(excerpts) => pending_checks.mismatch = Some((None, excerpts)),
            None => pending_checks.is_finish_checked = true,
        }
        Ok(())
    }

    pub fn solve_timings(&self) -> Option<SolveTimings> {
        self.solve_timings.clone()
    }

    /// Sets whether the engines keep the lookback, which is the copy of the cells of two
    /// generations ago that the activity view needs.
    pub fn keep_lookback(&mut self, keep: bool) {
        for runner in &mut self.runners {
            // If there is no memory for the lookback, the activity view shows density instead.
            let _ = runner.simulation.keep_lookback(keep);
        }
    }

    /// Returns the generation that a side's flood has reached, or `u128::MAX` if it has finished.
    /// The views of death times draw the flood up to there.
    pub fn flood_generation(&self, side: usize) -> u128 {
        let runner = &self.runners[side];
        if runner.is_finished {
            u128::MAX
        } else {
            runner.simulation.generation
        }
    }

    /// Returns a picture of one side's board, in a form that the device `display` can draw.
    pub fn layer(
        &mut self,
        side: usize,
        visible: VisibleArea,
        display: Option<&Gpu>,
    ) -> Result<Arc<Layer>> {
        // Activity is shown only if both sides can show it, so that the panes are coloured alike.
        let shows_activity = self
            .runners
            .iter_mut()
            .all(|runner| runner.simulation.store().has_lookback());
        let shading = layers::shading(self.start.rule, shows_activity);
        layers::of_store(
            self.runners[side].simulation.store(),
            self.start.cells.size(),
            visible,
            shading,
            display,
        )
    }

    /// Returns the mismatch, if one has been found. Its example is the starting world, with a
    /// comment that gives the command to reproduce it.
    pub fn mismatch(&self) -> Result<Option<LiveMismatch>> {
        let Some((checkpoint, excerpts)) = self.pending_checks().mismatch.clone() else {
            return Ok(None);
        };
        let generations = checkpoint.or(self.finish.distance());
        let ([left, right], mut example) = (self.asked.engines, self.start.try_clone()?);
        let length = generations.map_or(String::new(), |generations| {
            format!(" --generations {generations}")
        });
        let command = format!("soupglass compare FILE --engines {left},{right}{length}");
        example
            .notes
            .comments
            .push(format!("Two engines disagree on this board: {command}"));
        let generation = generations.map(|generations| self.start.generation + generations);
        let between = self
            .runners
            .each_ref()
            .map(|runner| runner.stats().run.spec.to_string());
        Ok(Some(LiveMismatch {
            finding: Finding {
                between,
                generation,
                excerpts,
            },
            example: Arc::new(example),
        }))
    }

    /// Returns which side is faster, or `None` until both have run a generation or finished.
    fn lead(&self) -> Option<Lead> {
        let [left, right] = &self.runners;
        let generations = left.now.generations.min(right.now.generations);
        let seconds = match &self.solve_timings {
            Some(timings) => timings.solves.each_ref().map(EngineRun::seconds),
            None if left.is_finished && right.is_finished => {
                [left, right].map(|runner| runner.stats().run.seconds())
            }
            None if generations == 0 => return None,
            None => [left, right].map(|runner| runner.seconds_for(generations).max(1e-9)),
        };
        let side = usize::from(seconds[1] < seconds[0]);
        Some(Lead {
            side,
            times_faster: seconds[1 - side] / seconds[side],
            generations,
        })
    }

    pub fn report(&self) -> RaceReport {
        let pending_checks = self.pending_checks();
        let mut sides = self.runners.each_ref().map(Runner::stats);
        for (side, solve) in sides.iter_mut().zip(
            self.solve_timings
                .iter()
                .flat_map(|timings| &timings.solves),
        ) {
            side.run = solve.clone();
        }
        RaceReport {
            asked: self.asked,
            distance: self.finish.distance(),
            sides,
            lead: self.lead(),
            takes_turns: self.takes_turns,
            checks: pending_checks.checks,
            checked_through: pending_checks
                .checked_through
                .map(|generations| self.start.generation + generations),
            is_finish_checked: pending_checks.is_finish_checked,
        }
    }
}

#[cfg(test)]
mod tests;
