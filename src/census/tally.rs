//! Collects the objects that the census finds, by kind. A *find* is the place of one object. A
//! large board has millions of them, so each is packed into about 20 bytes.

use super::{Entry, Find, Kind};
use crate::board::Rect;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A [`Find`] whose place is stored as an offset from the origin of its batch.
#[derive(Clone, Debug, PartialEq)]
struct Packed {
    offset: [i32; 2],
    size: [u32; 2],
    heading: [i16; 2],
}

/// A list of finds that lie near enough to one origin for 32-bit offsets.
#[derive(Clone, Debug, PartialEq)]
struct Batch {
    origin: [i128; 2],
    /// The bounding box of all the finds, which lets a query skip the batch.
    bounds: Rect,
    finds: Vec<Packed>,
}

impl Batch {
    fn unpack(
        &self,
        Packed {
            offset,
            size,
            heading,
        }: &Packed,
    ) -> Find {
        let [x, y] = [0, 1].map(|axis| self.origin[axis] + i128::from(offset[axis]));
        Find {
            area: Rect {
                x,
                y,
                width: size[0].into(),
                height: size[1].into(),
            },
            heading: *heading,
        }
    }
}

/// The places of all the objects of one kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Finds(Vec<Batch>);

impl Finds {
    fn push(&mut self, Find { area, heading }: Find) {
        let offset_in = |batch: &Batch| {
            Some([
                i32::try_from(area.x - batch.origin[0]).ok()?,
                i32::try_from(area.y - batch.origin[1]).ok()?,
            ])
        };
        let offset = self.0.last().and_then(offset_in).unwrap_or_else(|| {
            self.0.push(Batch {
                origin: [area.x, area.y],
                bounds: area,
                finds: Vec::new(),
            });
            [0, 0]
        });
        let batch = self.0.last_mut().expect("there is one now");
        batch.bounds = batch.bounds.union(area);
        batch.finds.push(Packed {
            offset,
            size: [area.width as u32, area.height as u32],
            heading,
        });
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|batch| batch.finds.len()).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = Find> {
        self.0
            .iter()
            .flat_map(|batch| batch.finds.iter().map(|packed| batch.unpack(packed)))
    }

    pub fn get(&self, mut index: usize) -> Option<Find> {
        for batch in &self.0 {
            match batch.finds.get(index) {
                Some(packed) => return Some(batch.unpack(packed)),
                None => index -= batch.finds.len(),
            }
        }
        None
    }

    /// Lists the finds in `area`, and some around it. If there are more than `most`, they are
    /// thinned out evenly.
    pub fn near(&self, area: Rect, most: usize) -> impl Iterator<Item = Find> {
        let batches = self
            .0
            .iter()
            .filter(move |batch| batch.bounds.intersection(area).is_some());
        let step = batches
            .clone()
            .map(|batch| batch.finds.len())
            .sum::<usize>()
            .div_ceil(most)
            .max(1);
        batches.flat_map(move |batch| {
            batch
                .finds
                .iter()
                .step_by(step)
                .map(|packed| batch.unpack(packed))
        })
    }
}

/// The objects that have been counted so far, by kind. Each task fills its own tally for one part
/// of the board, and these are merged.
#[derive(Default)]
pub(super) struct Tally {
    entries: FxHashMap<String, Entry>,
    pub unidentified_cells: u64,
}

impl Tally {
    pub fn add(&mut self, kind: &Arc<Kind>, find: Find, cells: u64) {
        if !self.entries.contains_key(kind.key()) {
            self.entries.insert(
                kind.key().into(),
                Entry {
                    kind: kind.clone(),
                    cells: 0,
                    finds: Finds::default(),
                },
            );
        }
        let entry = self.entries.get_mut(kind.key()).expect("it is there now");
        entry.cells += cells;
        entry.finds.push(find);
    }

    /// Frees the spare capacity of the lists of finds.
    pub fn compacted(mut self) -> Self {
        for batch in self
            .entries
            .values_mut()
            .flat_map(|entry| &mut entry.finds.0)
        {
            batch.finds.shrink_to_fit();
        }
        self
    }

    pub fn merge(&mut self, other: Self) {
        self.unidentified_cells += other.unidentified_cells;
        for (key, entry) in other.entries {
            match self.entries.get_mut(&key) {
                Some(known) => {
                    known.cells += entry.cells;
                    known.finds.0.extend(entry.finds.0);
                }
                None => drop(self.entries.insert(key, entry)),
            }
        }
    }

    /// Returns the entries with the commonest kind first, and of equally common kinds the smallest.
    pub fn into_entries(self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = self.entries.into_values().collect();
        entries.sort_by_cached_key(|entry| {
            (
                std::cmp::Reverse(entry.count()),
                entry.cells,
                entry.kind.key().to_owned(),
            )
        });
        entries
    }
}
