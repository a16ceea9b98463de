//! Runs one soup on an engine for the unbounded plane, with a full census, until it is ash or is given
//! up on. This is the slow path of a search, which takes every soup that the fast path cannot.

use crate::census::Ash;
use crate::progress::Progress;
use crate::{EngineOptions, Result, Simulation, World};

/// The generation by which a soup must have settled.
const MAX_GENERATIONS: u128 = 1 << 17;
/// The population above which a soup is taken to grow for ever.
const MAX_POPULATION: u128 = 50_000;
/// The population that an exploding soup has passed by [`EXPLODED_GENERATION`].
pub(super) const EXPLODED_POPULATION: u128 = 10_000;
const EXPLODED_GENERATION: u128 = 1 << 13;
/// The generations between two populations that are compared. The common periods divide it.
const COMMON_PERIOD: u128 = 24;
/// The first generation at which a soup gets a census whatever its population does.
const FIRST_FORCED_CENSUS: u128 = 1 << 13;
/// From this generation on, each stride gets a new engine, so that HashLife's cache does not pile up.
const FIRST_RESTART: u128 = 1 << 13;
/// A soup is growing if it beats its highest population by this many cells, and by a sixteenth.
const LEAST_GROWTH: u128 = 256;

/// Runs `start` until it is ash. Returns `None` if it outgrows [`MAX_POPULATION`], or has not settled
/// by [`MAX_GENERATIONS`].
pub(super) fn settle(
    start: World,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<Option<Ash>> {
    let first = start.generation;
    let mut simulation = Simulation::new(start, options)?;
    let mut next_forced_census = first + FIRST_FORCED_CENSUS;
    let mut highest_population = 0;
    loop {
        let stride = Ash::stride_after(simulation.generation - first);
        simulation.advance_with_progress(stride, progress)?;
        let earlier_population = simulation.population()?;
        simulation.advance_with_progress(COMMON_PERIOD, progress)?;
        let (generation, population) = (simulation.generation, simulation.population()?);
        if population > MAX_POPULATION {
            return Ok(None);
        }
        let is_growing =
            population > highest_population + LEAST_GROWTH.max(highest_population / 16);
        highest_population = highest_population.max(population);
        // A census is slow, so it waits for a steady population. An object of a rare period never
        // gives one, and is found by the censuses that are forced now and then. A soup that is still
        // growing is spared those, which would take more time and memory than any others.
        let is_forced = generation >= next_forced_census.min(MAX_GENERATIONS) && !is_growing;
        if (is_forced || population == earlier_population)
            && let Some(ash) = Ash::of(simulation.world_with_progress(progress)?, progress)?
        {
            return Ok(Some(ash));
        }
        if generation >= MAX_GENERATIONS {
            return Ok(None);
        }
        if is_forced {
            next_forced_census *= 4;
        }
        if generation >= FIRST_RESTART {
            simulation = Simulation::new(simulation.into_world()?, options)?;
        }
    }
}

/// Returns whether a soup soon grows far larger than any soup that settles does.
pub(super) fn explodes(soup: World, options: &EngineOptions, progress: &Progress) -> Result<bool> {
    let mut simulation = Simulation::new(soup, options)?;
    while simulation.generation < EXPLODED_GENERATION {
        simulation.advance_with_progress(Ash::stride_after(simulation.generation), progress)?;
        if simulation.population()? > EXPLODED_POPULATION {
            return Ok(true);
        }
    }
    Ok(false)
}
