//! Keeps the GPU's copy of the dictionary, which is a hash table that only grows. So an entry's index
//! means the same whenever the GPU reports it.
//!
//! An entry is *rare* until each of its kinds has been seen in as many soups as a haul names. Until then
//! the GPU reports every soup that has it.

use crate::census::Kind;
use crate::search::counts::Counts;
use crate::search::dictionary::{Dictionary, Entry, MAX_ENTRIES, PIECE_SIDE, Piece};
use crate::search::haul::KEPT_SOUPS;
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(super) const BUCKETS: usize = 4 * MAX_ENTRIES;
pub(super) const HASH_FACTOR: u32 = 0x9e37_79b1;
/// The size of `Dictionary` in `shaders/search/clusters.wgsl`.
pub(super) const TABLE_BYTES: usize = 4 * BUCKETS + MAX_ENTRIES * size_of::<DeviceEntry>();
/// This must match the constant in `shaders/search/slots.wgsl`.
const IS_RARE: u32 = 1 << 31;

/// This must match `Entry` in `shaders/search/clusters.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct DeviceEntry {
    piece: [u32; PIECE_SIDE],
    reach: [i32; 4],
    velocity: [f32; 2],
    object: u32,
    padding: u32,
}

#[derive(Default)]
pub(super) struct Table {
    pub entries: Vec<Entry>,
    /// The number of soups, in the batches that are complete, that are known to hold each kind.
    soups: FxHashMap<Arc<Kind>, usize>,
    has_new_common_kind: bool,
}

fn first_bucket(Piece(rows): Piece) -> usize {
    let mix = |hash: u32, row: u32| (hash >> 15 ^ hash ^ row).wrapping_mul(HASH_FACTOR);
    (rows.into_iter().fold(0, mix) >> 16) as usize % BUCKETS
}

impl Table {
    /// Notes the soups of a complete batch. Every soup that is still running must come after it.
    pub fn note_soups(&mut self, batch: &Counts) {
        for (kind, found) in &batch.kinds {
            let soups = self.soups.entry(kind.clone()).or_default();
            if *soups < KEPT_SOUPS {
                *soups += found.soups.len();
                self.has_new_common_kind |= *soups >= KEPT_SOUPS;
            }
        }
    }

    /// Takes the dictionary's new entries. Returns the bytes to upload, if the table has changed.
    pub fn update(&mut self, dictionary: &Dictionary) -> Option<Vec<u8>> {
        let new_entries = dictionary.entries_from(self.entries.len());
        if !std::mem::take(&mut self.has_new_common_kind) && new_entries.is_empty() {
            return None;
        }
        self.entries.extend(new_entries);
        let (mut buckets, mut entries) = (vec![0; BUCKETS], Vec::new());
        for (index, entry) in (0..).zip(&self.entries) {
            let mut bucket = first_bucket(entry.piece);
            while buckets[bucket] != 0 {
                bucket = (bucket + 1) % BUCKETS;
            }
            buckets[bucket] = index + 1;
            entries.push(self.for_device(entry, index));
        }
        let parts: [&[u8]; 2] = [
            bytemuck::cast_slice(&buckets),
            bytemuck::cast_slice(&entries),
        ];
        Some(parts.concat())
    }

    fn for_device(&self, entry: &Entry, index: u32) -> DeviceEntry {
        let is_rare = |kind| self.soups.get(kind).is_none_or(|&soups| soups < KEPT_SOUPS);
        let mut own = DeviceEntry {
            piece: entry.piece.0,
            object: index,
            ..bytemuck::Zeroable::zeroed()
        };
        if entry.kinds.iter().any(is_rare) {
            own.object |= IS_RARE;
        }
        if let Some(course) = entry.course {
            let reach = course.reach;
            own.reach = [reach.x, reach.y, reach.right(), reach.bottom()].map(|edge| edge as i32);
            own.velocity = course.velocity.map(|cells| cells as f32);
        }
        own
    }
}
