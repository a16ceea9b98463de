//! The computing that `soupglass run` does: a number of steps, a fixed point, or a search for a cycle.

use super::output::unless_reader_is_gone;
use super::paths;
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

/// How far to run.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    /// Without one, to the fixed point.
    pub limit: Option<u128>,
    pub until_stable: bool,
    /// Where each generation's population goes.
    pub stats: Option<&'a Path>,
    /// Whether that file already has the rows up to the first generation.
    pub appends_stats: bool,
    /// Whether the board is saved afterwards, so that the run matters even if nobody reads the statistics.
    pub has_other_output: bool,
}

impl Plan<'_> {
    fn workload(self) -> Workload {
        let goal = self.limit.map_or(Goal::FixedPoint, Goal::Generations);
        Workload {
            goal: Some(goal),
            counts_every_generation: self.stats.is_some() || self.until_stable,
        }
    }
}

pub(super) struct Job<'a> {
    pub simulation: Simulation,
    /// False where an engine solved barrier death without counting turns.
    pub knows_generation: bool,
    pub cycle: Option<Cycle>,
    plan: Plan<'a>,
    options: &'a EngineOptions,
    /// The start, kept only where a cycle may have to be confirmed.
    origin: Option<World>,
}

impl<'a> Job<'a> {
    pub fn new(world: World, options: &'a EngineOptions, plan: Plan<'a>) -> Result<Self> {
        let may_cycle = plan.until_stable && world.rule.dynamics() == Dynamics::Stepping;
        let origin = if may_cycle {
            Some(world.try_clone()?)
        } else {
            None
        };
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
            plan,
            options,
            origin,
        })
    }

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

    fn run_with_stats(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let has_other_output = self.plan.has_other_output;
        let checked = |written: std::io::Result<()>| {
            let written = written.map_err(Error::from_write);
            if has_other_output {
                unless_reader_is_gone(written)
            } else {
                written
            }
        };
        let (first, appends) = (self.simulation.generation, self.plan.appends_stats);
        let mut ran = Ok(());
        // The rows so far are worth keeping even if the run fails.
        paths::write(path, |file| {
            let mut file = BufWriter::new(file);
            if !appends {
                checked(writeln!(file, "generation,population"))?;
            } else if !paths::is_dash(path) && !atomic::is_stream(path) {
                copy_stats(path, first, &mut file)?;
            }
            ran = self.one_by_one(progress, |generation, population| match generation {
                _ if appends && generation == first => Ok(()),
                _ => checked(writeln!(file, "{generation},{population}")),
            });
            checked(file.flush())
        })?;
        ran
    }

    /// Runs single generations, and hands each one's population to `record`.
    fn one_by_one(
        &mut self,
        progress: &Progress,
        mut record: impl FnMut(u128, u128) -> Result<()>,
    ) -> Result<()> {
        let mut search = Search {
            first: self.simulation.generation,
            detector: CycleDetector::default(),
            counts: VecDeque::new(),
        };
        // The GPU runs on while earlier counts are on their way back.
        self.simulation
            .store()
            .set_completion(Completion::LeaveQueued)?;
        let ran = self.run_and_count(&mut search, progress, &mut record);
        self.simulation.store().set_completion(Completion::Wait)?;
        let recorded = self.take_counts(&mut search, progress, &mut record);
        ran.and(recorded)?;
        match self.cycle.filter(|_| self.origin.is_some()) {
            // The board goes on to where the cycle's first board comes round again.
            Some(Cycle { start, period }) => self
                .simulation
                .advance((period - (self.simulation.generation - start) % period) % period),
            None => Ok(()),
        }
    }

    fn run_and_count(
        &mut self,
        search: &mut Search,
        progress: &Progress,
        record: Record<'_>,
    ) -> Result<()> {
        let stops_when_settled = self.plan.until_stable || self.plan.limit.is_none();
        loop {
            let generation = self.simulation.generation;
            if stops_when_settled && self.simulation.flood().is_settled {
                self.cycle = Some(Cycle {
                    start: generation - 1,
                    period: 1,
                });
                return Ok(());
            }
            search
                .counts
                .push_back((generation, self.simulation.store().request_counts()?));
            self.take_counts(search, progress, record)?;
            if self.cycle.is_some() || Some(generation - search.first) == self.plan.limit {
                return Ok(());
            }
            self.simulation.advance_with_progress(1, progress)?;
        }
    }

    /// Records the counts that have arrived, up to the first that confirms a cycle.
    fn take_counts(
        &mut self,
        search: &mut Search,
        progress: &Progress,
        record: Record<'_>,
    ) -> Result<()> {
        while let Some((generation, Some(counts))) = search
            .counts
            .front()
            .map(|(at, counts)| (*at, counts.get()))
        {
            search.counts.pop_front();
            record(generation, counts.population)?;
            let Some(origin) = &self.origin else { continue };
            let Some(seen) = search.detector.record(counts, generation) else {
                continue;
            };
            let replay = |generation: u128| {
                let options = self
                    .options
                    .with_goal(Goal::Generations(generation - search.first));
                let mut simulation = Simulation::new(origin.try_clone()?, &options)?;
                simulation.advance_with_progress(generation - search.first, progress)?;
                Ok(simulation)
            };
            self.cycle = cycle::confirm(search.first, seen, generation, progress, replay)?;
            if self.cycle.is_some() {
                search.counts.clear();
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

/// Takes a generation and its population.
type Record<'a> = &'a mut dyn FnMut(u128, u128) -> Result<()>;

/// The state of a run that counts every generation.
struct Search {
    first: u128,
    detector: CycleDetector,
    /// The generations whose counts have been asked for but not recorded. The oldest comes first.
    counts: VecDeque<(u128, LateCounts)>,
}
