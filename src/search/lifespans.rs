//! Finds the longest-lived soups of a search.
//!
//! Counting a soup only gives a generation by which it had settled. Its exact lifespan takes a hundred
//! times as long to find. So that is put off until the haul is wanted, and then done only for the
//! soups whose bound is high enough, from the highest down. Under a rule whose soups all settle quickly,
//! every bound is high enough. So a quick run first tells whether a soup can beat the tenth lifespan at all.

use super::counts::Settled;
use super::cpu::Runner;
use super::haul::{Haul, KEPT_SOUPS, Lifespan};
use super::worker::Context;
use super::{Search, exact};
use crate::progress::Progress;
use crate::{Cells, Edges, Result, World};
use std::cmp::Reverse;

/// Returns the lifespan below which a soup cannot be among the longest-lived of `haul`.
pub(super) fn least_kept(haul: &Haul) -> u64 {
    let last = haul.longest_lived.get(KEPT_SOUPS - 1);
    last.map_or(0, |last| last.generations)
}

/// Adds those of `candidates` to the haul's longest-lived soups that belong there, and empties
/// `candidates`. They must all be later soups than those that the haul lists.
pub(super) fn resolve(
    context: &Context,
    candidates: &mut Vec<Settled>,
    haul: &mut Haul,
) -> Result<()> {
    // The soups that are listed already have no number, which sorts them first among equals.
    let listed = haul.longest_lived.iter().cloned();
    let mut longest: Vec<(Lifespan, Option<u64>)> = listed.map(|known| (known, None)).collect();
    let mut runner = None;
    candidates.sort_unstable_by_key(|candidate| (Reverse(candidate.generation), candidate.soup));
    for &Settled { generation, soup } in &*candidates {
        let runner = runner.get_or_insert_with(|| context.runner());
        if let Some((last, number)) = longest.get(KEPT_SOUPS - 1) {
            if generation < last.generations {
                break;
            }
            // An earlier soup wins a tie.
            let too_short = last.generations.checked_sub((Some(soup) < *number).into());
            let cells = context.search.soup(soup)?;
            if too_short.is_some_and(|generation| runner.has_settled_by(&cells, generation)) {
                continue;
            }
        }
        let lifespan = Lifespan {
            soup: context.search.soup_name(soup),
            generations: lifespan(context, runner, soup)?,
        };
        longest.push((lifespan, Some(soup)));
        longest.sort_by_key(|(lifespan, number)| (Reverse(lifespan.generations), *number));
        longest.truncate(KEPT_SOUPS);
    }
    haul.longest_lived = longest.into_iter().map(|(lifespan, _)| lifespan).collect();
    candidates.clear();
    Ok(())
}

/// Returns the exact lifespan of a soup that is known to settle.
fn lifespan(context: &Context, runner: &mut Runner<'_>, number: u64) -> Result<u64> {
    let (search @ Search { rule, .. }, options) = (&context.search, &context.exact_options);
    // This is not cancelled, because the result of an interrupted search needs it too.
    let progress = Progress::default();
    let from = |start: World| -> Result<Option<u64>> {
        let ash = exact::settle(start.try_clone()?, options, &progress)?;
        let settled = ash.map(|ash| ash.first_settled(start, options, &progress));
        Ok(settled.transpose()?.map(|world| world.generation as u64))
    };
    if let Some((generation, cells)) = runner.shortly_before_settling(&search.soup(number)?)? {
        let mut start = World::from_cells(Cells::Unbounded(cells), *rule, Edges::Unbounded)?;
        start.generation = generation.into();
        // The shortcut proves nothing if the soup had settled even earlier.
        if let Some(lifespan) = from(start)?.filter(|&lifespan| lifespan > generation.into()) {
            return Ok(lifespan);
        }
    }
    Ok(from(search.world(number)?)?.unwrap_or_default())
}
