//! Searches soups: it runs many small named soups until each has settled, and adds up their objects.
//!
//! The soups of a search are named by its *root* and a number, as in `k_test0`, `k_test1` and so on.
//! Their sum is a *haul*, which is Catagolue's word. Each soup must give what it would give alone on
//! the unbounded plane. `exact` runs it just so, with a full census, but that is slow.
//!
//! The *fast path*, in `cpu` and `gpu`, gives each soup a finite *place* instead. It runs *passes* of 6
//! generations on the tiles that have changed, and looks at the soup after each *epoch* of two passes:
//!
//! ```text
//!   +-----------------------------+
//!   | place                       |    A live cell beyond the *fence* must belong to a spaceship.
//!   |    +-------------------+    |    That is counted and taken out, and its course is noted.
//!   |    | fence           .-|--. |
//!   |    |    ##   ###     | |# | |    No live cell may come near that course, until the spaceship
//!   |    |    ##           |#|# | |    is too far beyond the fence to be reached. No two courses
//!   |    |         ##      '-|--' |    may meet.
//!   |    +-------------------+    |
//!   +-----------------------------+    If no tile has changed, the rest is ash, and is counted.
//! ```
//!
//! While these conditions hold, no cell has met the edge of the place, and nothing would have touched
//! a spaceship that was taken out. So the result is exact. If one fails, the soup starts again with a
//! larger fence, and at last on the slow path. It also goes there if it has an oscillator whose period
//! does not divide 6, because it then never stops changing.
//!
//! The fast path splits ash into clusters (`cluster`), and the census identifies each new shape among
//! them once (`dictionary`). `run` shares out the soups and adds their counts up.

mod cluster;
mod counts;
mod cpu;
mod dictionary;
mod exact;
mod file;
pub(crate) mod gpu;
mod haul;
mod lifespans;
mod run;
mod sighting;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use file::{FileFormat, Record, is_saved_in, read};
pub(crate) use haul::Haul;
pub(crate) use run::Run;
pub(crate) use sighting::Sighting;

use crate::board::named_soup;
use crate::error::refuse;
use crate::progress::Progress;
use crate::rule::TwoStateRule;
use crate::{Board, Edges, EngineOptions, Result, Rule, Symmetry, World, census, count};
use rayon::prelude::*;
use worker::Context;

/// The generations in a pass. Still lifes, blinkers and pulsars all look unchanged after that many.
const PASS_GENERATIONS: usize = 6;
const EPOCH_GENERATIONS: u32 = 2 * PASS_GENERATIONS as u32;
/// The generation after which the fast path gives up on a soup.
const MAX_FAST_GENERATIONS: u32 = 24_000;
/// The number of soups that are tried to tell whether a rule explodes.
const TRIAL_SOUPS: u64 = 8;

/// The three things that decide the soups of a search, and what becomes of each.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Search {
    pub rule: Rule,
    pub symmetry: Symmetry,
    pub root: String,
}

impl Search {
    /// Returns a random root in the style of apgsearch's.
    pub fn fresh_root() -> String {
        let letters: String = std::iter::repeat_with(fastrand::alphanumeric)
            .take(12)
            .collect();
        format!("k_{letters}")
    }

    pub fn soup_name(&self, number: u64) -> String {
        format!("{}{number}", self.root)
    }

    pub fn soup(&self, number: u64) -> Result<Board> {
        named_soup::generate(&self.soup_name(number), self.symmetry)
    }

    pub fn world(&self, number: u64) -> Result<World> {
        self.named_world(&self.soup_name(number))
    }

    /// Returns the soup with this name on the unbounded plane.
    pub fn named_world(&self, name: &str) -> Result<World> {
        let soup = named_soup::generate(name, self.symmetry)?;
        let mut world = World::new(soup, self.rule, Edges::Unbounded)?;
        world.notes.name = Some(named_soup::title(name, self.symmetry));
        Ok(world)
    }

    /// Returns the rule as a two-state one, or fails if the census does not know its objects.
    pub fn check_rule(&self) -> Result<TwoStateRule> {
        census::check_rule(self.rule)?;
        match self.rule.as_two_state() {
            Some(rule) => Ok(rule),
            None => refuse!(
                "barrier death has no soups to search; `soupglass census` counts its regions"
            ),
        }
    }

    /// Returns a search like this one with a fixed root, for trials that must not depend on the root.
    fn trial(&self) -> Self {
        Self {
            root: "trial".into(),
            ..self.clone()
        }
    }

    /// Fails if most soups of the rule grow without bound.
    pub fn check_soups_settle(&self, progress: &Progress) -> Result<()> {
        let trial = self.trial();
        let (context, progress) = (
            Context::new(&trial, &EngineOptions::default())?,
            progress.uncounted(),
        );
        let explodes = |number| {
            let settles = context.runner().count(&trial.soup(number)?);
            let options = &context.exact_options;
            Ok(u64::from(
                !settles && exact::explodes(trial.world(number)?, options, &progress)?,
            ))
        };
        let exploding: u64 = (0..TRIAL_SOUPS)
            .into_par_iter()
            .map(explodes)
            .sum::<Result<_>>()?;
        if 2 * exploding > TRIAL_SOUPS {
            refuse!(
                "the soups of {} explode, so they leave nothing to count: {exploding} of {TRIAL_SOUPS} grew past {} cells",
                self.rule,
                count::grouped(exact::EXPLODED_POPULATION)
            );
        }
        Ok(())
    }
}
