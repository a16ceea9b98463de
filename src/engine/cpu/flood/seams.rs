//! Joins the regions of neighbouring bands of a flood, by union-find over their labels. The parent
//! module fills each band of rows on its own, and labels the regions that touch a *seam*, the
//! boundary between two bands. This file finds which of those regions no seed reaches.

use super::field::{Side, Touch};
use crate::disjoint_sets::DisjointSets;
use crate::{Result, memory};
use rayon::prelude::*;

/// The label of a cell that death cannot take.
const CLOSED: u32 = 0;
/// The label of a cell that a seed of its own band has reached. Each higher label names one other
/// region of the band.
pub(super) const REACHED: u32 = 1;

/// The label of each cell in a band's first and last row. A side with no band beyond it has no
/// labels.
pub(super) struct SeamLabels {
    labels: [Vec<u32>; 2],
    last_label: u32,
}

impl SeamLabels {
    pub fn new(width: u32, seams: &[Side]) -> Result<Self> {
        let mut labels = [Vec::new(), Vec::new()];
        for &side in seams {
            labels[side as usize] = memory::zeroed(width.into(), "the labels of a flood")?;
        }
        Ok(Self {
            labels,
            last_label: REACHED,
        })
    }

    pub fn new_label(&mut self) -> u32 {
        self.last_label += 1;
        self.last_label
    }

    /// Gives `label` to the cells in `touches`, except on a side that is not a seam.
    pub fn label(&mut self, touches: impl Iterator<Item = Touch>, label: u32) {
        for Touch {
            side,
            column,
            mut cells,
        } in touches
        {
            let labels = &mut self.labels[side as usize];
            while cells != 0 && !labels.is_empty() {
                labels[64 * column + cells.trailing_zeros() as usize] = label;
                cells &= cells - 1;
            }
        }
    }

    /// Lists the side, the x and the label of each cell along the band's seams.
    pub fn labelled_cells(&self) -> impl Iterator<Item = (Side, usize, usize)> {
        [Side::Top, Side::Bottom].into_iter().flat_map(|side| {
            self.labels[side as usize]
                .iter()
                .enumerate()
                .map(move |(x, &label)| (side, x, label as usize))
        })
    }
}

/// Returns the pairs of labels that touch across a seam, with the upper band's label first.
fn touching_labels(upper: &SeamLabels, lower: &SeamLabels) -> Vec<[u32; 2]> {
    let (above, below) = (
        &upper.labels[Side::Bottom as usize],
        &lower.labels[Side::Top as usize],
    );
    let (mut pairs, mut before) = (Vec::new(), [CLOSED; 2]);
    for (&upper, &lower) in above.iter().zip(below) {
        let here = [upper, lower];
        if here == before {
            continue;
        }
        // Open cells that lie side by side have the same label, so a pair straight across the seam
        // stands for both diagonals too.
        let diagonal = if upper == CLOSED {
            [before[0], lower]
        } else {
            [upper, before[1]]
        };
        if let Some(pair) = [here, diagonal]
            .into_iter()
            .find(|pair| !pair.contains(&CLOSED))
        {
            pairs.push(pair);
        }
        before = here;
    }
    pairs
}

/// Returns, for each band from the top and each of its labels, whether the label names a region
/// that death does not reach.
pub(super) fn find_spared(band_seams: &[&SeamLabels]) -> Vec<Vec<bool>> {
    let (mut firsts, mut total) = (Vec::new(), 0);
    for seam_labels in band_seams {
        firsts.push(total);
        total += seam_labels.last_label as usize + 1;
    }
    let mut regions = DisjointSets::new(total);
    for first in &firsts {
        regions.join(REACHED as usize, first + REACHED as usize);
    }
    let seams: Vec<_> = band_seams
        .par_windows(2)
        .map(|pair| touching_labels(pair[0], pair[1]))
        .collect();
    for (seam, firsts) in seams.into_iter().zip(firsts.windows(2)) {
        for [upper, lower] in seam {
            regions.join(firsts[0] + upper as usize, firsts[1] + lower as usize);
        }
    }
    let spared_of = |(seam_labels, first): (&&SeamLabels, usize)| {
        let is_spared = |label: u32| {
            label != CLOSED && regions.root(first + label as usize) != REACHED as usize
        };
        (0..=seam_labels.last_label).map(is_spared).collect()
    };
    band_seams.iter().zip(firsts).map(spared_of).collect()
}
