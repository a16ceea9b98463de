//! Defines the *haul* of a search, which is the sum of the censuses of its soups so far. Its fields
//! are also the keys of the search's JSON, so their names must not change.

use super::Search;
use super::counts::Counts;
use crate::census::Kind;
use serde::{Deserialize, Serialize};

/// The number of soups that are kept for each kind of object, and of the longest-lived soups.
pub(super) const KEPT_SOUPS: usize = 10;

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
    /// Adds the objects and the unsettled soups of the next soups. It leaves the lifespans to the
    /// caller, and the order of the objects to [`sort`](Self::sort).
    pub(super) fn add(&mut self, search: &Search, counts: &mut Counts) {
        let name = |&number: &u64| search.soup_name(number);
        self.soups += counts.soups;
        counts.unsettled.sort_unstable();
        self.unsettled.extend(counts.unsettled.iter().map(name));
        for (kind, found) in &counts.kinds {
            let object = self.object_for(kind);
            object.count += found.count;
            let room = KEPT_SOUPS.saturating_sub(object.soups.len());
            object.soups.extend(found.soups.iter().take(room).map(name));
        }
    }

    pub(super) fn sort(&mut self) {
        self.objects.sort_by(|one, other| {
            let by_count = other.count.cmp(&one.count);
            by_count.then_with(|| one.apgcode.cmp(&other.apgcode))
        });
    }

    /// Returns the object of this kind, which is added with a count of 0 if it is new.
    fn object_for(&mut self, kind: &Kind) -> &mut Object {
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
