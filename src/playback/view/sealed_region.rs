//! Outlines the *sealed region* of a cell that survives barrier death. That is the cell and all the
//! survivors that it touches, directly or through others, and whose walls keep death out.

use rustc_hash::FxHashSet;

/// The most cells of a region that is outlined.
const MAX_CELLS: usize = 50_000;

/// A sealed region, as the window draws it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SealedRegion {
    pub cells: usize,
    /// The sides of its cells that face other cells, each from one corner of the grid to the next.
    pub outline: Vec<[[i128; 2]; 2]>,
}

impl SealedRegion {
    /// Finds the region of the cell at `start`. Returns `None` if that cell does not survive, or if
    /// its region is too large. `survives` must be false outside the board.
    pub fn around(start: [i128; 2], survives: impl Fn([i128; 2]) -> bool) -> Option<Self> {
        if !survives(start) {
            return None;
        }
        let (mut seen, mut waiting) = (FxHashSet::from_iter([start]), vec![start]);
        let mut outline = Vec::new();
        while let Some([x, y]) = waiting.pop() {
            // Death also spreads across corners, so a region holds together across them.
            let neighbours = (0..9).map(|index| [x + index % 3 - 1, y + index / 3 - 1]);
            waiting.extend(neighbours.filter(|&cell| survives(cell) && seen.insert(cell)));
            if seen.len() > MAX_CELLS {
                return None;
            }
            let sides = [
                ([x, y - 1], [[x, y], [x + 1, y]]),
                ([x, y + 1], [[x, y + 1], [x + 1, y + 1]]),
                ([x - 1, y], [[x, y], [x, y + 1]]),
                ([x + 1, y], [[x + 1, y], [x + 1, y + 1]]),
            ];
            outline.extend(
                sides
                    .into_iter()
                    .filter(|&(beyond, _)| !survives(beyond))
                    .map(|(_, side)| side),
            );
        }
        Some(Self {
            cells: seen.len(),
            outline,
        })
    }
}
