//! Counts soups on a thread of the host. A worker tries each soup on the fast path, and runs it again on
//! the slow path if that fails.

use super::counts::{Counts, Settled};
use super::cpu::Runner;
use super::dictionary::Dictionary;
use super::{Search, exact};
use crate::engine::cpu::simd::InstructionSet;
use crate::progress::Progress;
use crate::rule::TwoStateRule;
use crate::{EngineKind, EngineOptions, Result};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// All that the threads of a search share.
pub(super) struct Context {
    pub search: Search,
    pub rule: TwoStateRule,
    pub dictionary: Dictionary,
    /// The options of the slow path, whose engine runs the unbounded plane.
    pub exact_options: EngineOptions,
    /// A soup that has settled before this generation is not among the longest-lived.
    pub least_lifespan: AtomicU64,
}

impl Context {
    /// Fails if the search's rule cannot be searched.
    pub fn new(search: &Search, options: &EngineOptions) -> Result<Self> {
        let rule = search.check_rule()?;
        let exact_engine = match options.kind {
            EngineKind::Reference => EngineKind::Reference,
            _ => EngineKind::Hashlife,
        };
        Ok(Self {
            search: search.clone(),
            rule,
            dictionary: Dictionary::new(rule),
            exact_options: options.with_kind(exact_engine),
            least_lifespan: AtomicU64::new(0),
        })
    }

    pub fn runner(&self) -> Runner<'_> {
        let simd = self.exact_options.simd.unwrap_or_else(InstructionSet::best);
        Runner::new(self.rule, &self.dictionary, simd)
    }

    /// Counts some soups. Without a `runner`, they all take the slow path.
    pub fn count(
        &self,
        soups: Range<u64>,
        mut runner: Option<&mut Runner<'_>>,
        progress: &Progress,
    ) -> Result<Counts> {
        let mut counts = Counts::default();
        for soup in soups {
            progress.check()?;
            counts.soups += 1;
            let cells = self.search.soup(soup)?;
            let generation = if let Some(runner) = &mut runner
                && runner.count(&cells)
            {
                (runner.found.iter()).for_each(|kind| counts.add(kind, 1, [soup]));
                Some(runner.generation.into())
            } else {
                counts.reruns += 1;
                self.count_exactly(soup, &mut counts, progress)?
            };
            let Some(generation) = generation else {
                counts.unsettled.push(soup);
                continue;
            };
            let least = self.least_lifespan.load(Relaxed);
            let is_too_short =
                |runner: &mut &mut Runner<'_>| least > 0 && runner.has_settled_by(&cells, least);
            if generation >= least && !runner.as_mut().is_some_and(is_too_short) {
                counts.settled.push(Settled { generation, soup });
            }
        }
        Ok(counts)
    }

    /// Adds a soup's objects to `counts`, and returns a generation by which it had settled, if it has.
    fn count_exactly(
        &self,
        soup: u64,
        counts: &mut Counts,
        progress: &Progress,
    ) -> Result<Option<u64>> {
        let ash = exact::settle(self.search.world(soup)?, &self.exact_options, progress)?;
        Ok(ash.map(|ash| {
            for entry in &ash.census.entries {
                counts.add(&entry.kind, entry.count() as u64, [soup]);
            }
            ash.census.generation as u64
        }))
    }
}
