//! Defines the *haul* of a search, which is the sum of the censuses of its soups so far. Its fields
//! are also the keys of the search's JSON, so their names must not change.

use super::soup::Fate;
use crate::census::Entry;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// The number of soups that are kept for each kind of object, and of the longest-lived soups.
const KEPT_SOUPS: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Haul {
    /// The number of soups that have been added, which is also the number of the next.
    pub soups: u64,
    /// The kinds of object, with the commonest first and otherwise in the order of their apgcodes.
    pub objects: Vec<Object>,
    /// The soups that took longest to settle, with the longest first and otherwise the earliest.
    pub longest_lived: Vec<Lifespan>,
    /// The names of all the soups that did not settle. Their objects are not counted.
    pub unsettled: Vec<String>,
}

/// One kind of object, with its count over all soups.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Object {
    pub apgcode: String,
    pub name: Option<String>,
    pub count: u64,
    pub period: usize,
    pub speed: Option<String>,
    /// The names of the first soups that hold it.
    pub soups: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lifespan {
    pub soup: String,
    pub generations: u64,
}

impl Haul {
    /// Returns the lifespan that a soup must exceed to be among the longest-lived, or `None` if any
    /// will do.
    pub(super) fn lifespan_to_beat(&self) -> Option<u128> {
        self.longest_lived
            .get(KEPT_SOUPS - 1)
            .map(|last| last.generations.into())
    }

    /// Adds the next soup, which has this `name`.
    pub(super) fn add(&mut self, name: &str, fate: &Fate) {
        self.soups += 1;
        let Fate::Settled { census, lifespan } = fate else {
            return self.unsettled.push(name.into());
        };
        for entry in &census.entries {
            let object = self.object_for(entry);
            object.count += entry.count() as u64;
            if object.soups.len() < KEPT_SOUPS {
                object.soups.push(name.into());
            }
        }
        self.objects.sort_by(|one, other| {
            other
                .count
                .cmp(&one.count)
                .then_with(|| one.apgcode.cmp(&other.apgcode))
        });
        if let &Some(generations) = lifespan {
            self.longest_lived.push(Lifespan {
                soup: name.into(),
                generations: generations as u64,
            });
            self.longest_lived
                .sort_by_key(|lifespan| Reverse(lifespan.generations));
            self.longest_lived.truncate(KEPT_SOUPS);
        }
    }

    /// Returns the object of the entry's kind, which is added with a count of 0 if it is new.
    fn object_for(&mut self, Entry { kind, .. }: &Entry) -> &mut Object {
        let known = self
            .objects
            .iter()
            .position(|object| object.apgcode == kind.key());
        let index = known.unwrap_or_else(|| {
            self.objects.push(Object {
                apgcode: kind.key().into(),
                name: kind.name.clone(),
                count: 0,
                period: kind.period,
                speed: kind.speed(),
                soups: Vec::new(),
            });
            self.objects.len() - 1
        });
        &mut self.objects[index]
    }
}
