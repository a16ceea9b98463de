//! Finds when and where a soup shows what a search has reported of it, so that the window can play the
//! soup up to there.

use super::{Search, exact};
use crate::census::{Ash, Find, Kind};
use crate::error::refuse;
use crate::progress::Progress;
use crate::{EngineOptions, Result, Simulation, World};
use std::sync::Arc;

/// The generation in which an object has formed for good, with its place then.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub generation: u128,
    pub kind: Arc<Kind>,
    pub find: Find,
}

impl Search {
    /// Returns the first sighting of an object with this apgcode that the soup leaves.
    pub fn sighting(&self, soup: &str, apgcode: &str, progress: &Progress) -> Result<Sighting> {
        let (start, options) = (self.named_world(soup)?, &EngineOptions::default());
        let progress = &progress.uncounted();
        let ash = exact::settle(start.try_clone()?, options, progress)?;
        let is_wanted = |entry: &&crate::census::Entry| entry.kind.key() == apgcode;
        let Some((Ash { world: ash, .. }, entry)) =
            (ash.as_ref()).and_then(|ash| Some((ash, ash.census.entries.iter().find(is_wanted)?)))
        else {
            refuse!("the soup {soup} leaves no {apgcode}")
        };
        let (last, period) = (
            entry.finds.get(0).expect("an entry has a find"),
            entry.kind.period as u128,
        );
        let (cells, phase) = (ash.cells.crop(last.area)?, ash.generation % period);
        // The bisection counts in periods, so that the object is always in the same phase.
        let find_after = |periods: u128| {
            let back = (ash.generation / period - periods) as i128;
            let [east, south] = last.heading.map(|cells| i128::from(cells) * back);
            Find {
                area: last.area.shifted(-east, -south),
                ..last
            }
        };
        let (mut before, mut range): (World, _) = (start, 0..ash.generation / period);
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            let generations = phase + middle * period - before.generation;
            let mut simulation = Simulation::new(before.try_clone()?, options)?;
            simulation.advance_with_progress(generations, progress)?;
            let world = simulation.into_world()?;
            if world.cells.crop(find_after(middle).area)? == cells {
                range.end = middle;
            } else {
                (before, range.start) = (world, middle + 1);
            }
        }
        Ok(Sighting {
            generation: phase + range.end * period,
            kind: entry.kind.clone(),
            find: find_after(range.end),
        })
    }
}
