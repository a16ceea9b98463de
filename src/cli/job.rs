//! The computing that `soupglass run` does: a number of steps, a fixed point, or a search for a cycle.

use super::output::unless_reader_is_gone;
use crate::engine::cycle::{self, Cycle, CycleDetector};
use crate::format::atomic;
use crate::progress::Progress;
use crate::{EngineOptions, Error, Result, Simulation, World};
use std::io::{BufWriter, Write};
use std::path::Path;

/// How far to run.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    /// Without one, to the fixed point.
    pub limit: Option<u128>,
    pub until_stable: bool,
    /// Where each generation's population goes.
    pub stats: Option<&'a Path>,
    /// Whether the board is saved afterwards, so that the run matters even if nobody reads the statistics.
    pub has_other_output: bool,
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
        let may_cycle = plan.until_stable && !world.rule.has_fixed_point();
        let origin = if may_cycle { Some(world.try_clone()?) } else { None };
        let simulation =
            if plan.limit == Some(0) { Simulation::idle(world, options) } else { Simulation::new(world, options) }?;
        Ok(Self { simulation, knows_generation: true, cycle: None, plan, options, origin })
    }

    pub fn run(&mut self, progress: &Progress) -> Result<()> {
        match (self.plan.stats, self.plan.limit) {
            (Some(path), _) => self.run_with_stats(path, progress),
            (None, Some(_)) if self.plan.until_stable => self.one_by_one(progress, |_, _| Ok(())),
            (None, Some(generations)) => self.simulation.advance_with_progress(generations, progress),
            (None, None) => {
                self.knows_generation = self.simulation.solve_with_progress(progress)?.is_some();
                self.cycle = Some(Cycle { start: self.simulation.generation, period: 1 });
                Ok(())
            }
        }
    }

    fn run_with_stats(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let has_other_output = self.plan.has_other_output;
        let checked = |written: std::io::Result<()>| {
            let written = written.map_err(Error::from_write);
            if has_other_output { unless_reader_is_gone(written) } else { written }
        };
        let mut ran = Ok(());
        // The rows so far are worth keeping even if the run fails.
        atomic::replace(path, |file| {
            let mut file = BufWriter::new(file);
            checked(writeln!(file, "generation,population"))?;
            ran = self
                .one_by_one(progress, |generation, population| checked(writeln!(file, "{generation},{population}")));
            checked(file.flush())
        })?;
        ran
    }

    fn one_by_one(&mut self, progress: &Progress, mut record: impl FnMut(u128, u128) -> Result<()>) -> Result<()> {
        let stops_when_settled = self.plan.until_stable || self.plan.limit.is_none();
        let first = self.simulation.generation;
        let mut detector = CycleDetector::default();
        loop {
            let generation = self.simulation.generation;
            if stops_when_settled && self.simulation.flood().is_settled {
                self.cycle = Some(Cycle { start: generation - 1, period: 1 });
                return Ok(());
            }
            let counts = self.simulation.store().counts()?;
            record(generation, counts.population)?;
            if let Some(origin) = &self.origin
                && let Some(seen) = detector.record(counts, generation)
            {
                let replay = |generation: u128| {
                    let mut simulation = Simulation::new(origin.try_clone()?, self.options)?;
                    simulation.advance_with_progress(generation - first, progress)?;
                    Ok(simulation)
                };
                self.cycle = cycle::confirm(first, seen, generation, progress, replay)?;
                if let Some(Cycle { start, period }) = self.cycle {
                    // Go on to where the cycle's first board comes round again.
                    return self.simulation.advance((period - (generation - start) % period) % period);
                }
            }
            if Some(generation - first) == self.plan.limit {
                return Ok(());
            }
            self.simulation.advance_with_progress(1, progress)?;
        }
    }
}
