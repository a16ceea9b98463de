//! Searches soups: it runs many small named soups until each has settled, and adds up their objects.
//!
//! The soups of a search are named by its *root* and a number, as in `k_test0`, `k_test1` and so on.
//! Each runs alone on the unbounded plane (see `soup`). Their sum is a *haul*, which is Catagolue's
//! word (see `haul`). Soups run in parallel but are added in order, so the haul of the first N soups
//! is the same whatever the threads, and wherever the search was paused (see `file`).

mod file;
mod haul;
mod soup;

pub(crate) use file::{Record, read};
pub(crate) use haul::Haul;

use crate::census;
use crate::error::refuse;
use crate::progress::Progress;
use crate::{EngineOptions, Result, Rule, Symmetry, count};
use rayon::prelude::*;
use soup::Fate;

/// The number of soups that are tried to tell whether a rule explodes.
const TRIAL_SOUPS: u64 = 8;
/// The number of soups in a batch for each thread. A batch waits for its slowest soup.
const BATCH_PER_THREAD: u64 = 128;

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

    /// Fails if the census does not know the rule's objects.
    pub fn check_rule(&self) -> Result<()> {
        census::check_rule(self.rule)?;
        if self.rule.has_barriers() {
            refuse!("barrier death has no soups to search; `soupglass census` counts its regions");
        }
        Ok(())
    }

    /// Fails if most soups of the rule grow without bound. The trial uses soups of its own, so that
    /// its verdict does not depend on the root.
    pub fn check_soups_settle(&self, options: &EngineOptions, progress: &Progress) -> Result<()> {
        let trial = Self {
            root: "trial".into(),
            ..self.clone()
        };
        let explodes =
            |number| soup::explodes(&trial, number, options, &progress.uncounted()).map(u64::from);
        let exploding: u64 = (0..TRIAL_SOUPS)
            .into_par_iter()
            .map(explodes)
            .sum::<Result<_>>()?;
        if 2 * exploding > TRIAL_SOUPS {
            refuse!(
                "the soups of {} explode, so they leave nothing to count: {exploding} of {TRIAL_SOUPS} grew past {} cells",
                self.rule,
                count::grouped(soup::EXPLODED_POPULATION)
            );
        }
        Ok(())
    }

    /// Adds a batch of the next soups to `haul`, but none from number `end` on. If it fails or is
    /// cancelled, `haul` still gains the soups before the first that did not finish.
    pub fn run_batch(
        &self,
        haul: &mut Haul,
        end: u64,
        options: &EngineOptions,
        progress: &Progress,
    ) -> Result<()> {
        let batch = BATCH_PER_THREAD * rayon::current_num_threads() as u64;
        let numbers = haul.soups..end.min(haul.soups.saturating_add(batch));
        let lifespan_to_beat = haul.lifespan_to_beat();
        let run = |number: u64| {
            let fate = soup::run(
                self,
                number,
                lifespan_to_beat,
                options,
                &progress.uncounted(),
            );
            progress.add(1);
            (number, fate)
        };
        // The bridge hands the soups out in order, so that a cancellation wastes few of them.
        let mut fates: Vec<(u64, Result<Fate>)> = numbers.par_bridge().map(run).collect();
        fates.sort_unstable_by_key(|&(number, _)| number);
        for (number, fate) in fates {
            haul.add(&self.soup_name(number), &fate?);
        }
        Ok(())
    }
}
