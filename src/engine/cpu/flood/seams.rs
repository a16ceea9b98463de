//! Joins the regions of neighbouring bands, by union-find over their labels.

use super::field::{Side, Touch};
use crate::disjoint_sets::DisjointSets;
use crate::{Result, memory};

/// The label of a cell that death cannot take, and of those that a seed has reached. Regions follow.
const CLOSED: u32 = 0;
pub(super) const DOOMED: u32 = 1;

/// The label of each cell in a band's first and last row. A side with no band beyond it has none.
pub(super) struct Rim {
    labels: [Vec<u32>; 2],
    last_label: u32,
}

impl Rim {
    pub fn new(width: u32, seams: &[Side]) -> Result<Self> {
        let mut labels = [Vec::new(), Vec::new()];
        for &side in seams {
            labels[side as usize] = memory::zeroed(width.into(), "the labels of a flood")?;
        }
        Ok(Self { labels, last_label: DOOMED })
    }

    pub fn new_label(&mut self) -> u32 {
        self.last_label += 1;
        self.last_label
    }

    pub fn label(&mut self, touches: impl Iterator<Item = Touch>, label: u32) {
        for Touch { side, column, mut cells } in touches {
            let labels = &mut self.labels[side as usize];
            while cells != 0 && !labels.is_empty() {
                labels[64 * column + cells.trailing_zeros() as usize] = label;
                cells &= cells - 1;
            }
        }
    }

    /// Each with its side and its `x`.
    pub fn labelled_cells(&self) -> impl Iterator<Item = (Side, usize, usize)> {
        [Side::Top, Side::Bottom].into_iter().flat_map(|side| {
            self.labels[side as usize].iter().enumerate().map(move |(x, &label)| (side, x, label as usize))
        })
    }
}

/// For each band from the top and each of its labels, whether that is a region which death does not reach.
pub(super) fn find_spared(rims: &[&Rim]) -> Vec<Vec<bool>> {
    let (mut firsts, mut total) = (Vec::new(), 0);
    for rim in rims {
        firsts.push(total);
        total += rim.last_label as usize + 1;
    }
    let mut regions = DisjointSets::new(total);
    for first in &firsts {
        regions.join(DOOMED as usize, first + DOOMED as usize);
    }
    for (pair, firsts) in rims.windows(2).zip(firsts.windows(2)) {
        let (above, below) = (&pair[0].labels[Side::Bottom as usize], &pair[1].labels[Side::Top as usize]);
        let mut last_joined = (CLOSED, CLOSED);
        for (x, &upper) in above.iter().enumerate().filter(|(_, label)| **label != CLOSED) {
            for &lower in &below[x.saturating_sub(1)..below.len().min(x + 2)] {
                if lower != CLOSED && (upper, lower) != last_joined {
                    regions.join(firsts[0] + upper as usize, firsts[1] + lower as usize);
                    last_joined = (upper, lower);
                }
            }
        }
    }
    let spared_of = |(rim, first): (&&Rim, usize)| {
        let is_spared = |label: u32| label != CLOSED && regions.root(first + label as usize) != DOOMED as usize;
        (0..=rim.last_label).map(is_spared).collect()
    };
    rims.iter().zip(firsts).map(spared_of).collect()
}
