//! Splits ash into clusters and islands, and looks their objects up in the dictionary.
//!
//! The *envelope* of ash is the set of cells that are alive in any of its phases. A *cluster* is a set
//! of envelope cells that are linked by gaps of at most one cell, so different clusters never affect
//! each other. An *island* is a set of envelope cells that touch.
//!
//! Clusters come in endless variety, but few kinds of island make up nearly all of them. If each
//! island of a cluster repeats by itself with the same envelope, the islands are separate objects.
//! Otherwise, as in a pulsar, the cluster is identified as a whole.
//!
//! `shaders/search/clusters.wgsl` does the same on the GPU.

use super::dictionary::{Piece, Reader};
use crate::census::Kind;
use std::ops::Range;
use std::sync::Arc;

/// The width and the height of the square in which a cluster is followed.
pub(super) const SIDE: usize = 64;
/// The greatest distance at which two cells have a neighbour in common.
pub(super) const CLUSTER_REACH: usize = 2;
const ISLAND_REACH: usize = 1;
/// The greatest distance at which spaceships are identified together. Their courses could not tell that
/// they leave each other alone.
pub(super) const FLOTILLA_REACH: usize = 4;

/// A set of cells within a square. The rows outside `span` are empty.
pub(super) struct Cells {
    pub rows: [u64; SIDE],
    pub span: Range<usize>,
}

impl Cells {
    /// Returns the cells of a square that are linked to cell `[x, y]` by steps of up to `REACH` cells.
    /// `row` reads a row of the square.
    pub fn linked_to<const REACH: usize>([x, y]: [usize; 2], row: impl Fn(usize) -> u64) -> Self {
        let (mut rows, mut span) = ([0; SIDE], y..y + 1);
        rows[y] = 1 << x;
        // Each bit stands for a row whose new cells have not been followed yet.
        let mut waiting = 1u64 << y;
        while waiting != 0 {
            let y = waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            let near = (0..REACH).fold(rows[y], |near, _| near << 1 | near | near >> 1);
            let first = y.saturating_sub(REACH);
            for (other, known) in (first..y + REACH + 1).zip(&mut rows[first..]) {
                let new = row(other) & near & !*known;
                if new != 0 {
                    *known |= new;
                    waiting |= 1 << other;
                    span = span.start.min(other)..span.end.max(other + 1);
                }
            }
        }
        Self { rows, span }
    }

    /// Returns the rows in `span`.
    pub fn occupied_rows(&self) -> &[u64] {
        &self.rows[self.span.clone()]
    }

    /// Returns whether a cluster lies so near the square's edge that it may go on beyond it.
    pub fn may_be_cut(&self) -> bool {
        let inner_columns = u64::MAX << (2 * CLUSTER_REACH) >> CLUSTER_REACH;
        self.span.start < CLUSTER_REACH
            || self.span.end > SIDE - CLUSTER_REACH
            || (self.occupied_rows().iter()).any(|row| row & !inner_columns != 0)
    }
}

/// Adds the objects of one cluster to `found`, given its envelope and the cells of one phase in the
/// same square. Returns `None` if they cannot be identified.
pub(super) fn identify(
    envelope: &Cells,
    cells: &[u64; SIDE],
    reader: &mut Reader<'_>,
    found: &mut Vec<Arc<Kind>>,
) -> Option<()> {
    let (mut remaining, found_before) = (envelope.rows, found.len());
    for y in envelope.span.clone() {
        while remaining[y] != 0 {
            let first = [remaining[y].trailing_zeros() as usize, y];
            let island = Cells::linked_to::<ISLAND_REACH>(first, |y| remaining[y]);
            (island.span.clone()).for_each(|y| remaining[y] &= !island.rows[y]);
            match Piece::stationary(&island, cells).and_then(|piece| reader.look_up(piece)) {
                Some(entry) => found.extend_from_slice(&entry.kinds),
                None => {
                    found.truncate(found_before);
                    found.extend(reader.objects_of_whole(envelope, cells)?);
                    return Some(());
                }
            }
        }
    }
    Some(())
}
