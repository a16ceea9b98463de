//! Runs one world on several engines, times each, and compares the results cell for cell. If an
//! engine disagrees, a bisection finds the generation in which it goes wrong.

use super::{EngineKind, EngineOptions, Excerpts, Goal, Simulation, Work};
use crate::error::refuse;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{Difference, Result, World};
use std::time::{Duration, Instant};

/// The time that one engine took in a comparison.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The engine that ran.
    pub engine: EngineKind,
    /// The name of the engine's adapter, if it has one.
    pub adapter: Option<String>,
    /// The time from a loaded board to a finished result.
    pub time: Duration,
    /// The number of passes that a flood made over the board, which is 0 for other rules.
    pub(crate) passes: u64,
    /// The turns of a flood in which anything died, if the engine counted them.
    pub(crate) turns: Option<u128>,
    pub(crate) work: Work,
    /// The share of the cell updates that were computed, if the engine works cell by cell.
    pub(crate) computed_share: Option<f64>,
    /// Whether the adapter is a software driver.
    pub(crate) is_software: bool,
}

impl Timing {
    /// Runs `simulation` to `goal`, and times the run.
    pub(crate) fn of(simulation: &mut Simulation, goal: Goal, progress: &Progress) -> Result<Self> {
        let (started, first) = (Instant::now(), simulation.generation);
        let turns = match goal {
            Goal::FixedPoint => simulation.solve_with_progress(progress)?,
            Goal::Generations(generations) => {
                simulation.advance_until_settled(generations, progress)?;
                let turns = simulation.generation - first;
                simulation.generation = first + generations;
                (simulation.rule.dynamics() == Dynamics::Flooding).then_some(turns)
            }
        };
        Ok(Self {
            turns,
            ..Self::so_far(simulation, started.elapsed())
        })
    }

    /// Describes what `simulation` has run so far, which the caller has timed.
    pub(crate) fn so_far(simulation: &Simulation, time: Duration) -> Self {
        Self {
            engine: simulation.engine(),
            adapter: simulation.adapter().map(str::to_owned),
            time,
            passes: simulation.flood().passes,
            turns: None,
            work: simulation.work(),
            computed_share: simulation.computed_share(),
            is_software: simulation.is_on_software(),
        }
    }

    /// Returns the number of passes of a flood on the GPU, the only engine that solves in passes.
    pub(crate) fn flood_passes(&self) -> Option<u64> {
        (self.engine == EngineKind::Gpu && self.passes > 0).then_some(self.passes)
    }
}

/// The point at which an engine first disagrees with the first engine of the list.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mismatch {
    /// The index of the disagreeing engine in the list.
    pub engine: usize,
    /// The first generation that differs, or `None` if the goal was the fixed point.
    pub generation: Option<u128>,
    /// The cells that differ at that point.
    pub difference: Difference,
}

/// The result of [`compare`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The first engine's result.
    pub world: World,
    /// The timing of each engine, in the order of the list.
    pub timings: Vec<Timing>,
    /// The first disagreement, or `None` if all the engines agree.
    pub mismatch: Option<Mismatch>,
    /// The two boards around that disagreement.
    pub(crate) excerpts: Option<Excerpts>,
}

/// Runs `world` to `goal` on each engine in turn and compares whole boards.
pub fn compare(world: &World, engines: &[EngineOptions], goal: Goal) -> Result<Comparison> {
    compare_with(
        world,
        engines.len(),
        goal,
        &Progress::default(),
        |engine, world| Simulation::new(world, &engines[engine].with_goal(goal)),
    )
}

/// Compares `engines` engines, as `compare` does. The `start` callback hands a world to the engine
/// with a given index.
pub(crate) fn compare_with(
    world: &World,
    engines: usize,
    goal: Goal,
    progress: &Progress,
    start: impl Fn(usize, World) -> Result<Simulation>,
) -> Result<Comparison> {
    if engines == 0 {
        refuse!("there is no engine to compare");
    }
    let run = |engine: usize, from: &World, goal: Goal| {
        let mut simulation = start(engine, from.try_clone()?)?;
        let timing = Timing::of(&mut simulation, goal, progress)?;
        Ok::<_, crate::Error>((simulation.into_world()?, timing))
    };
    let (result, timing) = run(0, world, goal)?;
    let mut comparison = Comparison {
        world: result,
        timings: vec![timing],
        mismatch: None,
        excerpts: None,
    };
    for engine in 1..engines {
        let (result, timing) = run(engine, world, goal)?;
        comparison.timings.push(timing);
        if comparison.mismatch.is_some() {
            continue;
        }
        let Some(mut excerpts) = Excerpts::between(&comparison.world.cells, &result.cells)? else {
            continue;
        };
        let mut generation = None;
        if let Goal::Generations(generations) = goal {
            // This bisects between the start, where the engines agree, and a count at which they
            // differ. Every try starts afresh, so that a fault which needs a long run still shows.
            let (mut agree, mut differ) = (0, generations);
            while differ - agree > 1 {
                let middle = agree.midpoint(differ);
                let cells_of = |engine| {
                    run(engine, world, Goal::Generations(middle)).map(|(world, _)| world.cells)
                };
                match Excerpts::between(&cells_of(0)?, &cells_of(engine)?)? {
                    Some(earlier) => (differ, excerpts) = (middle, earlier),
                    None => agree = middle,
                }
            }
            generation = Some(world.generation + differ);
        }
        comparison.mismatch = Some(Mismatch {
            engine,
            generation,
            difference: excerpts.difference,
        });
        comparison.excerpts = Some(excerpts);
    }
    Ok(comparison)
}
