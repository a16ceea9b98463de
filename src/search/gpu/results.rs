//! Reads what the kernels of the search send back, which `shaders/search/finish.wgsl` describes, and adds
//! it up batch by batch.

use super::table::Table;
use crate::census::Kind;
use crate::search::cluster::{self, Cells, SIDE};
use crate::search::counts::{Counts, Settled};
use crate::search::dictionary::{MAX_ENTRIES, Reader};
use std::ops::Range;
use std::sync::Arc;

/// The number of batches that can be under way at once. A batch waits for its slowest soup, and the
/// slots go on with later batches meanwhile.
pub(super) const BATCHES: usize = 16;
pub(super) const REPORT_WORDS: usize = 1 << 16;
const SHAPE_ROWS: usize = 32;

/// This must match `Results` in `shaders/search/finish.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Results {
    reserved_words: u32,
    finished_soups: [u32; BATCHES],
    counts: [[u32; MAX_ENTRIES]; BATCHES],
    reports: [u32; REPORT_WORDS],
}

#[derive(Default)]
struct Batch {
    /// The number of soups that the GPU is done with, including those that it has handed back.
    finished: u64,
    handed_back: u64,
    counts: Counts,
}

/// The batches of a range of soups that are under way.
pub(super) struct Batches {
    soups: Range<u64>,
    batch_soups: u64,
    /// The number of batches that have been taken.
    taken: u64,
    ring: [Batch; BATCHES],
}

impl Batches {
    pub fn new(soups: Range<u64>, batch_soups: u64) -> Self {
        Self {
            soups,
            batch_soups,
            taken: 0,
            ring: Default::default(),
        }
    }

    /// Returns the first soup of a batch, or the end of the range, counted from the range's start.
    fn start_of(&self, batch: u64) -> u64 {
        (batch * self.batch_soups).min(self.soups.end - self.soups.start)
    }

    /// Returns the number of soups that the GPU may have started, so that no two batches share an index.
    pub fn allowed_soups(&self) -> u32 {
        self.start_of(self.taken + BATCHES as u64) as u32
    }

    pub fn are_all_taken(&self) -> bool {
        self.start_of(self.taken) == self.start_of(self.taken + 1)
    }

    /// Returns the next batch with the number of its first soup, if the GPU is done with it.
    pub fn take_next(&mut self) -> Option<(u64, Counts)> {
        let [first, end] = [self.taken, self.taken + 1].map(|batch| self.start_of(batch));
        let next = &mut self.ring[self.taken as usize % BATCHES];
        if first == end || next.finished < end - first {
            return None;
        }
        let mut batch = std::mem::take(next);
        batch.counts.soups = batch.finished - batch.handed_back;
        self.taken += 1;
        Some((self.soups.start + first, batch.counts))
    }

    /// Adds one reading of the results, and returns the soups that the host has to run again.
    pub fn add(&mut self, results: &Results, table: &Table, reader: &mut Reader<'_>) -> Vec<u64> {
        for (index, batch) in self.ring.iter_mut().enumerate() {
            batch.finished += u64::from(results.finished_soups[index]);
            let counted = table.entries.iter().zip(results.counts[index]);
            for (entry, count) in counted.filter(|&(_, count)| count > 0) {
                (entry.kinds.iter()).for_each(|kind| batch.counts.add(kind, count.into(), []));
            }
        }
        let (mut rest, mut handed_back) = (&results.reports[..], Vec::new());
        // The words after the last report are zero.
        while let &[words, number, generation, shapes, ..] = rest
            && words > 0
        {
            let (report, later) = rest.split_at(words as usize);
            let (shapes, objects) = report[4..].split_at(2 * SHAPE_ROWS * shapes as usize);
            rest = later;
            let batch = &mut self.ring[(u64::from(number) / self.batch_soups) as usize % BATCHES];
            let soup = self.soups.start + u64::from(number);
            let Some(unlisted) = identify(shapes, reader).filter(|_| generation > 0) else {
                batch.handed_back += 1;
                handed_back.push(soup);
                continue;
            };
            // The GPU has counted the objects of a soup without shapes, and only says where they are.
            let count = u64::from(!shapes.is_empty());
            let listed = objects
                .iter()
                .flat_map(|&index| &table.entries[index as usize].kinds);
            for kind in listed.chain(&unlisted) {
                batch.counts.add(kind, count, [soup]);
            }
            let generation = generation.into();
            batch.counts.settled.push(Settled { generation, soup });
        }
        handed_back
    }
}

/// Returns the objects in some clusters, each of which is the rows of an envelope and then of a phase.
fn identify(shapes: &[u32], reader: &mut Reader<'_>) -> Option<Vec<Arc<Kind>>> {
    let mut found = Vec::new();
    for shape in shapes.as_chunks::<SHAPE_ROWS>().0.as_chunks::<2>().0 {
        let [rows, cells]: [[u64; SIDE]; 2] =
            shape.map(|rows| std::array::from_fn(|y| rows.get(y).map_or(0, |&row| row.into())));
        let is_occupied = |&row: &u64| row != 0;
        let span = rows.iter().position(is_occupied)?..rows.iter().rposition(is_occupied)? + 1;
        cluster::identify(&Cells { rows, span }, &cells, reader, &mut found)?;
    }
    Some(found)
}
