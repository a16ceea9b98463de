//! Does the computing for `soupglass run` and `--until-stable`. A job runs a number of generations,
//! solves barrier death, or searches for a *cycle*, which is a board that comes back after some
//! period.
//!
//! A search, like `--stats`, steps one generation at a time and asks the engine for each board's
//! *counts*, which are its population and a hash of its cells. The GPU's counts arrive late, so the
//! engine runs ahead of them. Counts that repeat only suggest a cycle, which is then confirmed by
//! replaying the run and comparing every cell. A pattern on the plane never repeats if spaceships
//! escape from it, so there the search also tests now and then whether only *ash* is left.

use super::output::unless_reader_is_gone;
use super::paths;
use super::stability::Stability;
use crate::census::Ash;
use crate::engine::cycle::{Cycle, CycleDetector};
use crate::engine::{Completion, LateCounts, Workload, cycle};
use crate::error::refuse;
use crate::format::atomic;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{EngineOptions, Error, Goal, Result, Simulation, World};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

/// The description of how far a job runs and what it records.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    /// The most generations to run, or `None` to run barrier death until nothing changes.
    pub limit: Option<u128>,
    /// Whether the run stops once the board repeats, or once all that moves is escaping spaceships.
    pub until_stable: bool,
    /// The CSV file that receives the population of each generation.
    pub stats: Option<&'a Path>,
    /// Whether the `stats` file already has the rows up to this run's first generation.
    pub appends_stats: bool,
    /// Whether a board or a report is written afterwards. If so, the run goes on even when the
    /// reader of the statistics closes its pipe.
    pub has_output_besides_stats: bool,
}

impl Plan<'_> {
    /// Describes the work ahead, so that a suitable engine can be chosen.
    fn workload(self) -> Workload {
        let goal = self.limit.map_or(Goal::FixedPoint, Goal::Generations);
        Workload {
            goal: Some(goal),
            counts_every_generation: self.stats.is_some() || self.until_stable,
            is_timed: false,
        }
    }
}

/// A simulation with the plan for running it and, afterwards, what the run found.
pub(super) struct Job<'a> {
    pub simulation: Simulation,
    /// Whether the simulation's generation is the true one. It is not if an engine solved barrier
    /// death without counting turns.
    pub knows_generation: bool,
    /// The cycle that the run found. Solved barrier death is a cycle of period 1.
    cycle: Option<Cycle>,
    /// The number of spaceships that escape, if the run has stopped because nothing else moves.
    spaceships: Option<usize>,
    plan: Plan<'a>,
    options: &'a EngineOptions,
    /// A copy of the starting world. It is kept only if a replay may have to confirm a cycle.
    starting_world: Option<World>,
}

impl<'a> Job<'a> {
    /// Starts an engine on `world`, without running it yet.
    pub fn new(world: World, options: &'a EngineOptions, plan: Plan<'a>) -> Result<Self> {
        // Barrier death only ever settles, so it needs no replay to confirm a cycle.
        let may_cycle = plan.until_stable && world.rule.dynamics() == Dynamics::Stepping;
        let starting_world = if may_cycle {
            Some(world.try_clone()?)
        } else {
            None
        };
        // A run of 0 generations only converts a file, which needs no engine's own layout.
        let start = if plan.limit == Some(0) {
            Simulation::idle
        } else {
            Simulation::new
        };
        let simulation = start(
            world,
            &EngineOptions {
                workload: plan.workload(),
                ..options.clone()
            },
        )?;
        Ok(Self {
            simulation,
            knows_generation: true,
            cycle: None,
            spaceships: None,
            plan,
            options,
            starting_world,
        })
    }

    /// Carries out the plan. After an error, `simulation` stays at the generation that it reached.
    pub fn run(&mut self, progress: &Progress) -> Result<()> {
        match (self.plan.stats, self.plan.limit) {
            (Some(path), _) => self.run_with_stats(path, progress),
            (None, Some(_)) if self.plan.until_stable => self.one_by_one(progress, |_, _| Ok(())),
            (None, Some(generations)) => {
                self.simulation.advance_with_progress(generations, progress)
            }
            (None, None) => {
                self.knows_generation = self.simulation.solve_with_progress(progress)?.is_some();
                self.cycle = Some(Cycle {
                    start: self.simulation.generation,
                    period: 1,
                });
                Ok(())
            }
        }
    }

    /// Returns the board that a finished job has reached, and how it has ended.
    pub fn finish(self) -> Result<(World, Stability)> {
        let mut world = self.simulation.into_world()?;
        // The job ends on the same cells as a cycle's first board, so they take its generation.
        world.generation = self.cycle.map_or(world.generation, |cycle| cycle.start);
        let stability = match (self.cycle, self.spaceships) {
            (Some(Cycle { period, .. }), _) => Stability::Repeats { period },
            (None, Some(spaceships)) => Stability::Escaping { spaceships },
            (None, None) => Stability::Unknown,
        };
        Ok((world, stability))
    }

    /// Runs the plan, and writes the population of each generation to `path` as CSV.
    fn run_with_stats(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let has_output_besides_stats = self.plan.has_output_besides_stats;
        let allow_closed_pipe = |written: std::io::Result<()>| {
            let written = written.map_err(Error::from_write);
            if has_output_besides_stats {
                unless_reader_is_gone(written)
            } else {
                written
            }
        };
        let (first, appends) = (self.simulation.generation, self.plan.appends_stats);
        let mut ran = Ok(());
        // The run's error is kept out of this closure's result, so that the rows so far are saved
        // even if the run fails.
        paths::write(path, |file| {
            let mut file = BufWriter::new(file);
            if !appends {
                allow_closed_pipe(writeln!(file, "generation,population"))?;
            } else if !paths::is_dash(path) && !atomic::is_stream(path) {
                copy_stats(path, first, &mut file)?;
            }
            ran = self.one_by_one(progress, |generation, population| match generation {
                _ if appends && generation == first => Ok(()),
                _ => allow_closed_pipe(writeln!(file, "{generation},{population}")),
            });
            allow_closed_pipe(file.flush())
        })?;
        ran
    }

    /// Runs one generation at a time, and passes each generation and its population to `record`.
    fn one_by_one(
        &mut self,
        progress: &Progress,
        mut record: impl FnMut(u128, u128) -> Result<()>,
    ) -> Result<()> {
        let mut run = CountedRun {
            first: self.simulation.generation,
            detector: CycleDetector::default(),
            counts: VecDeque::new(),
            next_ash_test: self.simulation.generation,
        };
        // The GPU runs on while earlier counts are on their way back.
        self.simulation
            .store()
            .set_completion(Completion::LeaveQueued)?;
        let ran = self.run_and_count(&mut run, progress, &mut record);
        self.simulation.store().set_completion(Completion::Wait)?;
        let recorded = self.take_counts(&mut run, progress, &mut record);
        ran.and(recorded)?;
        match self.cycle.filter(|_| self.starting_world.is_some()) {
            // A replay has confirmed the cycle, and the engine has run past its start. The engine goes
            // on until the cycle's first board comes round again.
            Some(Cycle { start, period }) => {
                let phase = (self.simulation.generation - start) % period;
                self.simulation
                    .advance_with_progress((period - phase) % period, progress)
            }
            None => Ok(()),
        }
    }

    /// Steps and requests counts until the limit is reached or a cycle is found. Some counts may
    /// still be on their way when it returns.
    fn run_and_count(
        &mut self,
        run: &mut CountedRun,
        progress: &Progress,
        record: Record<'_>,
    ) -> Result<()> {
        let stops_when_settled = self.plan.until_stable || self.plan.limit.is_none();
        loop {
            let generation = self.simulation.generation;
            if stops_when_settled && self.simulation.flood().is_settled {
                // The last turn of barrier death killed nothing, so the board before it was final.
                self.cycle = Some(Cycle {
                    start: generation - 1,
                    period: 1,
                });
                return Ok(());
            }
            run.counts
                .push_back((generation, self.simulation.store().request_counts()?));
            self.take_counts(run, progress, record)?;
            let is_last = Some(generation - run.first) == self.plan.limit;
            if self.cycle.is_none() && (is_last || generation >= run.next_ash_test) {
                run.next_ash_test = generation + Ash::stride_after(generation - run.first);
                self.look_for_escape(progress)?;
            }
            if self.cycle.is_some() || self.spaceships.is_some() || is_last {
                return Ok(());
            }
            self.simulation.advance_with_progress(1, progress)?;
        }
    }

    /// Takes the simulation back to its lifespan, if all that still moves is escaping spaceships.
    fn look_for_escape(&mut self, progress: &Progress) -> Result<()> {
        let start = self.starting_world.as_ref();
        let Some(start) = start.filter(|start| Ash::is_known_under(start.rule, start.edges)) else {
            return Ok(());
        };
        let present = self.simulation.world_with_progress(&progress.uncounted())?;
        if let Some(ash) = Ash::of(present, progress)?.filter(|ash| ash.spaceships() > 0) {
            let settled = ash.first_settled(start.try_clone()?, self.options, progress)?;
            self.simulation = Simulation::new(settled, self.options)?;
            self.spaceships = Some(ash.spaceships());
        }
        Ok(())
    }

    /// Records the counts that have arrived, up to the first that confirms a cycle.
    fn take_counts(
        &mut self,
        run: &mut CountedRun,
        progress: &Progress,
        record: Record<'_>,
    ) -> Result<()> {
        while let Some((generation, Some(counts))) =
            run.counts.front().map(|(at, counts)| (*at, counts.get()))
        {
            run.counts.pop_front();
            record(generation, counts.population)?;
            let Some(starting_world) = &self.starting_world else {
                continue;
            };
            let Some(earlier_generation) = run.detector.record(counts, generation) else {
                continue;
            };
            let replay = |generation: u128| {
                let options = self
                    .options
                    .with_goal(Goal::Generations(generation - run.first));
                let mut simulation = Simulation::new(starting_world.try_clone()?, &options)?;
                simulation.advance_with_progress(generation - run.first, progress)?;
                Ok(simulation)
            };
            self.cycle =
                cycle::confirm(run.first, earlier_generation, generation, progress, replay)?;
            if self.cycle.is_some() {
                run.counts.clear();
            }
        }
        Ok(())
    }
}

/// Copies the rows of an earlier run, which must end at generation `last`.
fn copy_stats(path: &Path, last: u128, output: &mut impl Write) -> Result<()> {
    let unreadable = |error| Error::input(format!("cannot read: {error}"));
    let mut row = String::new();
    for line in BufReader::new(std::fs::File::open(path).map_err(unreadable)?).lines() {
        row = line.map_err(unreadable)?;
        writeln!(output, "{row}").map_err(Error::from_write)?;
    }
    if !row.starts_with(&format!("{last},")) {
        refuse!("its last row is not of generation {last}, so this run does not continue it");
    }
    Ok(())
}

/// A callback that receives a generation and its population.
type Record<'a> = &'a mut dyn FnMut(u128, u128) -> Result<()>;

/// The state of a run that counts every generation.
struct CountedRun {
    /// The generation at which the run started.
    first: u128,
    detector: CycleDetector,
    /// The generations whose counts have been asked for but not recorded. The oldest comes first.
    counts: VecDeque<(u128, LateCounts)>,
    /// The generation at which the pattern is next tested for being ash.
    next_ash_test: u128,
}
