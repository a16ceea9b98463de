//! Merges, compares and downsamples patterns. All three work on the quadtree itself, so their cost
//! does not depend on how far the pattern spreads. Downsampling gives the fraction of live cells in
//! each square block of about a pixel, as `board::downsample` does for a finite board.

use super::forest::{Forest, Id, LEAF_LEVEL, Leaf};
use super::{Pattern, Square};
use crate::Result;
use crate::board::Difference;
use crate::board::bits::set_bits;
use crate::board::downsample::{ALIVE, Blocks, CHANGED, Shares, share_byte};
use rustc_hash::FxHashMap;
use std::ops::{BitOr, BitXor};

/// A bitwise operation on the rows of two leaves. It must give 0 for two 0 bits, so that empty
/// space stays empty.
type Merge = fn(u16, u16) -> u16;

impl Pattern {
    /// Compares two patterns, and returns `None` if they are equal.
    pub(crate) fn difference(&self, other: &Self) -> Result<Option<Difference>> {
        let (mut changes, none) = (self.merged(other, u16::bitxor)?, Self::default());
        for bit in 0..self.ages.len().max(other.ages.len()) {
            let [ours, theirs] =
                [self, other].map(|pattern| pattern.ages.get(bit).unwrap_or(&none));
            changes = changes.merged(&ours.merged(theirs, u16::bitxor)?, u16::bitor)?;
        }
        let Some(bounds) = changes.bounds() else {
            return Ok(None);
        };
        // The first differing cell is in the top row of the bounds. This descends to the leftmost
        // leaf that has a cell in that row.
        let (mut square, mut in_row) = (changes.root, FxHashMap::default());
        while square.level > LEAF_LEVEL {
            let quarters = square.quarters(&changes.forest);
            let found = quarters
                .into_iter()
                .find(|&quarter| touches_row(&changes.forest, quarter, bounds.y, &mut in_row));
            square = found.expect("the top row of the bounds holds a cell");
        }
        let column =
            changes.forest.leaf(square.id)[(bounds.y - square.y) as usize].trailing_zeros();
        Ok(Some(Difference {
            cells: changes.population()?,
            x: square.x + i128::from(column),
            y: bounds.y,
        }))
    }

    /// Combines the live cells of both patterns with `merge`. The result has no dying cells.
    pub(super) fn merged(&self, other: &Self, merge: Merge) -> Result<Self> {
        let mut forest = Forest::default();
        let [ours, theirs] = [self, other].map(|pattern| Square {
            id: forest.import(&pattern.forest, pattern.root.id, &mut FxHashMap::default()),
            ..pattern.root
        });
        let mut both = Self::of_tree(forest, ours);
        both.root = both.merged_root(theirs, merge)?.trimmed(&mut both.forest);
        Ok(both)
    }

    /// Combines the live cells with those under `other`, which is another root in this pattern's
    /// forest. The root that it returns is not trimmed.
    fn merged_root(&mut self, mut other: Square, merge: Merge) -> Result<Square> {
        let mut now = self.root;
        while now.level != other.level {
            let smaller = if now.level < other.level {
                &mut now
            } else {
                &mut other
            };
            *smaller = smaller.expanded(&mut self.forest)?;
        }
        Ok(Square {
            id: merge_squares(
                &mut self.forest,
                [now.id, other.id],
                merge,
                &mut FxHashMap::default(),
            ),
            ..now
        })
    }

    /// Returns the shares of live and of changed cells in `blocks`. `earlier` is a root in this
    /// pattern's forest, against which change is measured.
    ///
    /// The tree's squares lie one row below the blocks. Blocks that are larger than a leaf ignore
    /// that offset.
    pub(crate) fn downsample(&mut self, blocks: Blocks, earlier: Option<Square>) -> Result<Shares> {
        let changes = earlier
            .map(|earlier| self.merged_root(earlier, u16::bitxor))
            .transpose()?;
        let mut sums = vec![0f32; blocks.len()];
        let mut shares = vec![[0; 4]; blocks.len()];
        for (channel, root) in [(ALIVE, Some(self.root)), (CHANGED, changes)] {
            let Some(root) = root else { continue };
            sums.fill(0.0);
            let mut downsampler = Downsampler {
                forest: &self.forest,
                blocks,
                sums: &mut sums,
                populations: FxHashMap::default(),
            };
            // A root straddles the origin, so only its quarters line up with blocks.
            root.quarters(&self.forest)
                .into_iter()
                .for_each(|quarter| downsampler.add(quarter));
            shares
                .iter_mut()
                .zip(&sums)
                .for_each(|(share, &sum)| share[channel] = share_byte(sum));
        }
        Ok(shares)
    }
}

/// Returns whether `square` has a live cell in row `y`.
fn touches_row(forest: &Forest, square: Square, y: i128, memo: &mut FxHashMap<Id, bool>) -> bool {
    if square.id == Id::EMPTY || !(square.y..square.rect().bottom()).contains(&y) {
        return false;
    }
    if square.level == LEAF_LEVEL {
        return forest.leaf(square.id)[(y - square.y) as usize] != 0;
    }
    if let Some(&known) = memo.get(&square.id) {
        return known;
    }
    let touches = square
        .quarters(forest)
        .into_iter()
        .any(|quarter| touches_row(forest, quarter, y, memo));
    memo.insert(square.id, touches);
    touches
}

/// Combines two squares of the same level cell by cell, visiting each distinct pair of nodes once.
fn merge_squares(
    forest: &mut Forest,
    [a, b]: [Id; 2],
    merge: Merge,
    memo: &mut FxHashMap<(Id, Id), Id>,
) -> Id {
    let kept_if = |id: Id, outcome: u16| if outcome == 0 { Id::EMPTY } else { id };
    match (a, b) {
        _ if a == b => kept_if(a, merge(1, 1)),
        (_, Id::EMPTY) => kept_if(a, merge(1, 0)),
        (Id::EMPTY, _) => kept_if(b, merge(0, 1)),
        _ if a.is_leaf() => forest.add_leaf(std::array::from_fn(|y| {
            merge(forest.leaf(a)[y], forest.leaf(b)[y])
        })),
        _ => memo.get(&(a, b)).copied().unwrap_or_else(|| {
            let (left, right) = (forest.children(a), forest.children(b));
            let children = std::array::from_fn(|corner| {
                merge_squares(forest, [left[corner], right[corner]], merge, memo)
            });
            *memo.entry((a, b)).or_insert(forest.join(children))
        }),
    }
}

/// A walk over a tree that adds each square's live cells to the blocks that they lie in.
struct Downsampler<'a> {
    forest: &'a Forest,
    blocks: Blocks,
    /// The fraction of each block that is alive, in reading order.
    sums: &'a mut [f32],
    /// The cached populations of the nodes that have been counted.
    populations: FxHashMap<Id, f64>,
}

impl Downsampler<'_> {
    fn add(&mut self, square: Square) {
        if square.id == Id::EMPTY || square.rect().intersection(self.blocks.rect()).is_none() {
            return;
        }
        let cell_share = 0.25f64.powi(self.blocks.level as i32);
        if square.level == LEAF_LEVEL && self.blocks.level <= LEAF_LEVEL {
            for (y, &row) in (square.y..).zip(self.forest.leaf(square.id)) {
                set_bits(row.into())
                    .for_each(|x| self.add_at(square.x + i128::from(x), y, cell_share));
            }
        } else if square.level <= self.blocks.level {
            let of_leaf =
                |leaf: &Leaf| f64::from(leaf.iter().map(|row| row.count_ones()).sum::<u32>());
            let population = self.forest.fold(
                square.id,
                square.level,
                &mut self.populations,
                &of_leaf,
                &|parts, _| parts.iter().sum(),
            );
            self.add_at(square.x, square.y, population * cell_share);
        } else {
            square
                .quarters(self.forest)
                .into_iter()
                .for_each(|quarter| self.add(quarter));
        }
    }

    /// Adds `share` to the block that holds the cell at `x`, `y`. A share that is too small for an
    /// `f32` is rounded up, so that the block is not drawn as empty.
    fn add_at(&mut self, x: i128, y: i128, share: f64) {
        let Blocks {
            level,
            columns,
            rows,
            ..
        } = self.blocks;
        let (column, row) = ((x - self.blocks.x) >> level, (y - self.blocks.y) >> level);
        if (0..columns.into()).contains(&column) && (0..rows.into()).contains(&row) {
            self.sums[row as usize * columns as usize + column as usize] +=
                (share as f32).max(f32::MIN_POSITIVE);
        }
    }
}
