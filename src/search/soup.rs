//! Runs one soup of a search alone on the unbounded plane, until it is ash or is given up on.

use super::Search;
use crate::board::named_soup;
use crate::census::{Ash, Census};
use crate::progress::Progress;
use crate::{Edges, EngineOptions, Result, Simulation, World};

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

/// What has become of a soup.
pub(super) enum Fate {
    Settled {
        census: Census,
        /// The soup's lifespan, unless that is known to be too short to matter.
        lifespan: Option<u128>,
    },
    /// The soup has outgrown [`MAX_POPULATION`], or has not settled by [`MAX_GENERATIONS`].
    Unsettled,
}

fn world(search: &Search, number: u64) -> Result<World> {
    let board = named_soup::generate(&search.soup_name(number), search.symmetry)?;
    World::new(board, search.rule, Edges::Unbounded)
}

/// Runs soup `number`. Its lifespan is looked for only if that may be above `lifespan_to_beat`.
pub(super) fn run(
    search: &Search,
    number: u64,
    lifespan_to_beat: Option<u128>,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<Fate> {
    progress.check()?;
    let mut simulation = Simulation::new(world(search, number)?, options)?;
    let mut next_forced_census = FIRST_FORCED_CENSUS;
    loop {
        simulation.advance_with_progress(Ash::stride_after(simulation.generation), progress)?;
        let earlier_population = simulation.population()?;
        simulation.advance_with_progress(COMMON_PERIOD, progress)?;
        let (generation, population) = (simulation.generation, simulation.population()?);
        if population > MAX_POPULATION {
            return Ok(Fate::Unsettled);
        }
        // A census is slow, so it waits for a steady population. An object of a rare period never
        // gives one, and is found by the censuses that are forced now and then.
        let is_forced = generation >= next_forced_census.min(MAX_GENERATIONS);
        if population != earlier_population && !is_forced {
            continue;
        }
        if let Some(ash) = Ash::of(simulation.world_with_progress(progress)?, progress)? {
            let may_matter = lifespan_to_beat.is_none_or(|to_beat| generation > to_beat);
            let settled =
                may_matter.then(|| ash.first_settled(world(search, number)?, options, progress));
            return Ok(Fate::Settled {
                lifespan: settled.transpose()?.map(|world| world.generation),
                census: ash.census,
            });
        }
        if generation >= MAX_GENERATIONS {
            return Ok(Fate::Unsettled);
        }
        if is_forced {
            next_forced_census *= 4;
        }
    }
}

/// Returns whether soup `number` soon grows far larger than any soup that settles does.
pub(super) fn explodes(
    search: &Search,
    number: u64,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<bool> {
    let mut simulation = Simulation::new(world(search, number)?, options)?;
    while simulation.generation < EXPLODED_GENERATION {
        simulation.advance_with_progress(Ash::stride_after(simulation.generation), progress)?;
        if simulation.population()? > EXPLODED_POPULATION {
            return Ok(true);
        }
    }
    Ok(false)
}
