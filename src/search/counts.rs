//! Defines `Counts`, the result of some soups that have not been added to the haul yet. The soups may
//! be counted in any order.

use super::haul::KEPT_SOUPS;
use crate::census::Kind;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The objects of one kind.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Found {
    pub count: u64,
    /// The lowest numbers of the soups that are known to hold one, in order.
    pub soups: Vec<u64>,
}

/// A soup with a generation by which it had settled, which is an upper bound on its lifespan.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settled {
    pub generation: u64,
    pub soup: u64,
}

#[derive(Debug, Default)]
pub(super) struct Counts {
    /// The number of soups that have been counted.
    pub soups: u64,
    /// The number of those soups that the fast path gave up on. With `gpu`, that is its kernels.
    pub reruns: u64,
    pub kinds: FxHashMap<Arc<Kind>, Found>,
    /// The numbers of the soups that did not settle.
    pub unsettled: Vec<u64>,
    /// The soups that may be among the longest-lived.
    pub settled: Vec<Settled>,
}

impl Found {
    fn add(&mut self, count: u64, soups: impl IntoIterator<Item = u64>) {
        self.count += count;
        for soup in soups {
            if let Err(index @ ..KEPT_SOUPS) = self.soups.binary_search(&soup) {
                self.soups.truncate(KEPT_SOUPS - 1);
                self.soups.insert(index, soup);
            }
        }
    }
}

impl Counts {
    /// Adds `count` objects of a kind, which lie in `soups`.
    pub fn add(&mut self, kind: &Arc<Kind>, count: u64, soups: impl IntoIterator<Item = u64>) {
        match self.kinds.get_mut(kind) {
            Some(found) => found.add(count, soups),
            None => self
                .kinds
                .entry(kind.clone())
                .or_default()
                .add(count, soups),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.soups += other.soups;
        self.reruns += other.reruns;
        for (kind, found) in other.kinds {
            self.add(&kind, found.count, found.soups);
        }
        self.unsettled.extend(other.unsettled);
        self.settled.extend(other.settled);
    }
}
