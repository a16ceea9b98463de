//! Two engines run copies of one board, each as fast as it can, and check each other as they go.

mod pending_checks;
mod runner;

pub(crate) use runner::RunnerStats;

use super::lockstep::LiveMismatch;
use super::solve_timings::SolveTimings;
use crate::board::Rect;
use crate::engine::EngineSpec;
use crate::gpu::Gpu;
use crate::playback::timeline::clock::Clock;
use crate::playback::timeline::setup::Setup;
use crate::playback::view::layers;
use crate::progress::Progress;
use crate::render::{Layer, VisibleArea};
use crate::rule::Dynamics;
use crate::{Goal, Result, World};
use pending_checks::{FINISH, PendingChecks};
use runner::Runner;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Enough for the deepest fused pass, and the single ones after it.
const WARM_UP: Goal = Goal::Generations(17);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RaceReport {
    pub asked: [EngineSpec; 2],
    pub sides: [RunnerStats; 2],
    pub lead: Option<Lead>,
    /// Whether the two share a processor.
    pub takes_turns: bool,
    /// Boards that have been found equal, and the generation of the last before the finish.
    pub checks: u32,
    pub checked_through: Option<u128>,
    pub is_finish_checked: bool,
}

/// Both sides' times are for the same generations, since later ones may be cheaper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lead {
    pub side: usize,
    pub times_faster: f64,
    pub generations: u128,
}

pub(crate) struct Race {
    start: Arc<World>,
    setups: [Setup; 2],
    runners: [Runner; 2],
    takes_turns: bool,
    pending_checks: Mutex<PendingChecks>,
    solve_timings: Option<SolveTimings>,
}

impl Race {
    pub fn new(
        start: World,
        engines: [EngineSpec; 2],
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self> {
        let setups = engines.map(|engine| Setup {
            options: setup.options.with_spec(engine),
            ..setup.clone()
        });
        let runner = |side: usize| {
            setups[side]
                .start_warm(&start, WARM_UP, progress)
                .map(|simulation| Runner::new(side, engines[side], simulation))
        };
        let runners = [runner(0)?, runner(1)?];
        let takes_turns =
            runners[0].simulation.is_on_hardware() == runners[1].simulation.is_on_hardware();
        Ok(Self {
            start: Arc::new(start),
            setups,
            runners,
            takes_turns,
            pending_checks: Mutex::default(),
            solve_timings: None,
        })
    }

    pub fn engines(&self) -> [EngineSpec; 2] {
        self.setups.each_ref().map(|setup| setup.options.spec())
    }

    fn pending_checks(&self) -> MutexGuard<'_, PendingChecks> {
        self.pending_checks
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// That of the side which is behind, since the other may be out of all proportion.
    pub fn extent(&self) -> Rect {
        self.runners
            .iter()
            .min_by_key(|runner| runner.now.generations)
            .expect("there are two")
            .extent
    }

    pub fn is_flood(&self) -> bool {
        self.start.rule.dynamics() == Dynamics::Flooding
    }

    pub fn is_over(&self) -> bool {
        self.runners.iter().all(|runner| runner.is_finished)
            || self.pending_checks().mismatch.is_some()
    }

    /// Runs for a few hundredths of a second, or for one generation if that takes longer.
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

    /// Each side goes on until the other has made a step too, so that neither stands idle.
    fn step_together(&mut self, clock: &Clock, progress: &Progress) -> Result<()> {
        /// Counts a side out even if it panics, or the other would never stop.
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

    /// Both solve the flood from the start, which ends the race.
    pub fn solve(&mut self, progress: &Progress) -> Result<()> {
        let (solve_timings, solved) = SolveTimings::measure(&self.start, &self.setups, progress)?;
        for (runner, simulation) in self.runners.iter_mut().zip(solved) {
            runner.simulation = simulation;
            runner.is_finished = true;
        }
        self.solve_timings = Some(solve_timings);
        let mut pending_checks = self.pending_checks();
        pending_checks.mismatch = pending_checks.mismatch.or(solve_timings
            .difference
            .map(|difference| (None, difference)));
        Ok(())
    }

    pub fn solve_timings(&self) -> Option<SolveTimings> {
        self.solve_timings
    }

    pub fn keep_lookback(&mut self, keep: bool) {
        for runner in &mut self.runners {
            // Without the memory for it, the activity view shows density.
            let _ = runner.simulation.keep_lookback(keep);
        }
    }

    /// How far a side's flood has come, for the views that time it.
    pub fn flood_generation(&self, side: usize) -> u128 {
        let runner = &self.runners[side];
        if runner.is_finished {
            u128::MAX
        } else {
            runner.simulation.generation
        }
    }

    pub fn layer(
        &mut self,
        side: usize,
        visible: VisibleArea,
        display: Option<&Gpu>,
    ) -> Result<Arc<Layer>> {
        // Both panes are always coloured alike.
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

    pub fn mismatch(&self) -> Result<Option<LiveMismatch>> {
        let Some((checkpoint, difference)) = self.pending_checks().mismatch else {
            return Ok(None);
        };
        let generations = checkpoint.or(match self.start.rule.dynamics() {
            Dynamics::Stepping => Some(FINISH),
            Dynamics::Flooding => None,
        });
        let ([left, right], mut example) = (self.engines(), self.start.try_clone()?);
        let length = generations.map_or(String::new(), |generations| {
            format!(" --generations {generations}")
        });
        let command = format!("soupglass compare FILE --engines {left},{right}{length}");
        example
            .notes
            .comments
            .push(format!("Two engines disagree on this board: {command}"));
        let generation = generations.map(|generations| self.start.generation + generations);
        Ok(Some(LiveMismatch {
            generation,
            difference,
            example: Arc::new(example),
        }))
    }

    fn lead(&self) -> Option<Lead> {
        let generations = self
            .runners
            .iter()
            .map(|runner| runner.now.generations)
            .min()
            .filter(|&least| least > 0)?;
        let seconds = self
            .runners
            .each_ref()
            .map(|runner| runner.seconds_for(generations).max(1e-9));
        let side = usize::from(seconds[1] < seconds[0]);
        Some(Lead {
            side,
            times_faster: seconds[1 - side] / seconds[side],
            generations,
        })
    }

    pub fn report(&self) -> RaceReport {
        let pending_checks = self.pending_checks();
        RaceReport {
            asked: self.engines(),
            sides: self.runners.each_ref().map(Runner::stats),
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
