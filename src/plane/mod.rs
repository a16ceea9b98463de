//! Defines `Pattern`, which holds the cells of the unbounded plane as a quadtree. File readers
//! build patterns, and the HashLife engine steps their trees directly.
//!
//! A *square* of *level* `n` is 2^`n` cells on a side. A square of level 4 is a *leaf*, which holds
//! its 16 x 16 cells as bits. A larger square is a *node*, which holds only the ids of its four
//! quarters. All squares live in a `Forest`, which stores each distinct one once. Here a square of
//! 64 x 64 cells has the same leaf, `a`, in three places:
//!
//! ```text
//!   +---+---+-------+
//!   | a | . |       |    level 6          R = [P, empty, P, Q]
//!   +---P---+ empty |                          |         |  |
//!   | . | . |       |                          +----+----+  +--------+
//!   +---+---R---+---+                               v                v
//!   | a | . | . | b |    level 5          P = [a, ., ., .]   Q = [., b, a, .]
//!   +---P---+---Q---+
//!   | . | . | a | . |    level 4          a and b are leaves, and . is empty
//!   +---+---+---+---+
//! ```
//!
//! Empty space of any size is one id, and a repeated square costs nothing more. So memory depends
//! on how many distinct squares there are, and not on how far apart the cells lie. The population,
//! the bounding box and the hash are likewise computed once for each distinct node. A square never
//! changes: an edit makes new squares on the paths from the changed leaves up to the root.
//!
//! The root is centred on the origin, except that it lies one row lower, as in Golly's macrocell
//! files: its south-east quarter starts at column 0, row 1. The root is *expanded* to twice its
//! width when cells fall outside it, and *trimmed* back to the smallest root that holds them all.
//! Dying cells are kept in further trees (see `ages`).

mod ages;
pub(crate) mod forest;
mod overlay;
mod square;
mod tiles;

pub(crate) use square::{MAX_LEVEL, Square};
pub(crate) use tiles::{StateTiles, Tiles};

use crate::board::bits::{BitGrid, low_bits, word_at};
use crate::board::hash::combine;
use crate::board::{Board, Rect};
use crate::error::refuse;
use crate::{Error, Result, memory};
use forest::{Forest, Id, LEAF_LEVEL, Leaf};
use rustc_hash::FxHashMap;
use std::borrow::Borrow;

/// The live and dying cells of the unbounded plane. Columns grow to the right and rows downwards.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) forest: Forest,
    /// The root of the live cells' tree. It is always trimmed, so that equal cells make equal
    /// trees.
    pub(crate) root: Square,
    /// One tree for each bit of the dying cells' ages, with the lowest bit first. The last tree is
    /// never empty, and none has ages of its own.
    ages: Vec<Pattern>,
}

impl Default for Pattern {
    fn default() -> Self {
        Self::of_tree(Forest::default(), Square::EMPTY_ROOT)
    }
}

/// Fails if there is not enough memory for `count` more squares.
fn require_squares(count: u128) -> Result<()> {
    memory::require(count * Forest::BYTES_PER_SQUARE as u128, "the pattern")
}

impl Pattern {
    /// Wraps a tree as a pattern without dying cells. It does not trim `root`.
    pub(crate) fn of_tree(forest: Forest, root: Square) -> Self {
        Self {
            forest,
            root,
            ages: Vec::new(),
        }
    }

    /// Returns whether the cell in column `x` and row `y` is alive.
    pub fn is_alive(&self, x: i128, y: i128) -> bool {
        let reach = -(1 << MAX_LEVEL)..1 << MAX_LEVEL;
        let mut alive = false;
        if reach.contains(&x) && reach.contains(&y) {
            self.root
                .for_each_leaf(&self.forest, Rect::cell(x, y), &mut |square, leaf| {
                    alive = leaf[(y - square.y) as usize] >> (x - square.x) & 1 == 1;
                });
        }
        alive
    }

    /// Counts the cells that are alive or dying. Fails if the count does not fit in 128 bits.
    pub fn population(&self) -> Result<u128> {
        let of_leaf = |leaf: &Leaf| Some(leaf.iter().map(|row| u128::from(row.count_ones())).sum());
        let of_node = |parts: [Option<u128>; 4], _| {
            parts
                .into_iter()
                .try_fold(0u128, |sum, part| sum.checked_add(part?))
        };
        self.occupied()?
            .fold(&of_leaf, &of_node)
            .ok_or_else(|| Error::input("the population is too large: it does not fit in 128 bits"))
    }

    /// Returns a hash of the cells alone, which is the same on every platform and in every release.
    pub fn hash(&self) -> u64 {
        let of_leaf = |leaf: &Leaf| {
            combine(leaf.as_chunks::<4>().0.iter().map(|rows| {
                rows.iter()
                    .fold(0, |word, &row| word << 16 | u64::from(row))
            }))
        };
        let alive = self.fold(&of_leaf, &|parts, level| {
            combine(parts.into_iter().chain([level.into()]))
        });
        self.ages
            .iter()
            .fold(alive, |hash, plane| combine([hash, plane.hash(), 1]))
    }

    fn fold<T: Copy>(
        &self,
        of_leaf: &impl Fn(&Leaf) -> T,
        of_node: &impl Fn([T; 4], u32) -> T,
    ) -> T {
        self.forest.fold(
            self.root.id,
            self.root.level,
            &mut FxHashMap::default(),
            of_leaf,
            of_node,
        )
    }

    /// Returns the bounding box of the cells that are not dead, if there are any.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        let of_node = |parts: [Option<Rect>; 4], level: u32| {
            let placed = |(corner, part): (i128, Option<Rect>)| {
                Some(part?.shifted((corner & 1) << (level - 1), (corner >> 1) << (level - 1)))
            };
            (0..).zip(parts).filter_map(placed).reduce(Rect::union)
        };
        let alive = self.fold(
            &|leaf| Rect::around_bits(0, 0, &leaf.map(u64::from)),
            &of_node,
        );
        let alive = alive.map(|bounds| bounds.shifted(self.root.x, self.root.y));
        self.ages
            .iter()
            .filter_map(Self::bounds)
            .chain(alive)
            .reduce(Rect::union)
    }

    pub(crate) fn bytes(&self) -> u128 {
        (self.forest.len() * Forest::BYTES_PER_SQUARE) as u128
            + self.ages.iter().map(Self::bytes).sum::<u128>()
    }

    /// Returns a copy without the squares that the pattern no longer uses.
    pub(crate) fn compacted(&self) -> Self {
        let mut forest = Forest::default();
        let id = forest.import(&self.forest, self.root.id, &mut FxHashMap::default());
        Self {
            forest,
            root: Square { id, ..self.root },
            ages: self.ages.iter().map(Self::compacted).collect(),
        }
    }

    /// Builds a pattern from a board, whose top-left cell goes to `x`, `y`.
    pub(crate) fn from_board(board: &Board, x: i128, y: i128) -> Result<Self> {
        Self::from_boards(std::iter::once(Ok((board, x, y))))
    }

    /// Builds a pattern from boards that do not overlap. Each comes with the column and row of its
    /// top-left cell.
    pub(crate) fn from_boards(
        boards: impl Iterator<Item = Result<(impl Borrow<Board>, i128, i128)>>,
    ) -> Result<Self> {
        // The first tree gets the live cells, and each further one gets a bit of the ages.
        let mut trees = vec![Self::default()];
        for placed in boards {
            let (board, x, y) = placed?;
            let (alive, ages) = (board.borrow().alive(), board.borrow().used_ages());
            trees.resize_with(trees.len().max(1 + ages.len()), Self::default);
            for (tree, plane) in trees.iter_mut().zip(std::iter::once(alive).chain(ages)) {
                tree.paste(plane, x, y)?;
            }
        }
        Ok(trees.remove(0).with_ages(trees))
    }

    /// Builds a tree bottom-up from tiles of 64 x 64 cells, which must be aligned with its squares.
    /// The keys are the tiles' columns and rows, counted in tiles.
    fn from_tiles(tiles: FxHashMap<(i128, i128), Box<[u64; 64]>>) -> Result<Self> {
        let filled_leaves = |tile: &[u64; 64]| {
            tile.iter()
                .map(|row| u128::from(row.count_ones()))
                .sum::<u128>()
                .min(16)
        };
        require_squares(
            tiles
                .values()
                .map(|tile| 1 + filled_leaves(tile) * 5 / 4)
                .sum(),
        )?;
        let mut forest = Forest::default();
        let mut squares: FxHashMap<(i128, i128), Id> = FxHashMap::default();
        for (place, tile) in tiles {
            let quarters = [0, 1, 2, 3].map(|outer| {
                let leaves = [0, 1, 2, 3].map(|inner| {
                    let (x, y) = (
                        outer % 2 * 32 + inner % 2 * 16,
                        outer / 2 * 32 + inner / 2 * 16,
                    );
                    forest.add_leaf(std::array::from_fn(|row| (tile[y + row] >> x) as u16))
                });
                forest.join(leaves)
            });
            squares.insert(place, forest.join(quarters));
        }
        let mut level = LEAF_LEVEL + 2;
        while squares.keys().any(|&(x, y)| x.min(y) < -1 || x.max(y) > 0) {
            let mut quads: FxHashMap<(i128, i128), [Id; 4]> = FxHashMap::default();
            for ((x, y), id) in squares {
                quads.entry((x >> 1, y >> 1)).or_insert([Id::EMPTY; 4])
                    [(x & 1 | (y & 1) << 1) as usize] = id;
            }
            squares = quads
                .into_iter()
                .map(|(place, quad)| (place, forest.join(quad)))
                .collect();
            level += 1;
        }
        if level >= MAX_LEVEL {
            refuse!(
                "the pattern lies outside the coordinate range of 2^{} cells each way",
                MAX_LEVEL - 1
            );
        }
        let quad = [(-1, -1), (0, -1), (-1, 0), (0, 0)]
            .map(|place| squares.get(&place).copied().unwrap_or(Id::EMPTY));
        let root = Square::root(forest.join(quad), level + 1).trimmed(&mut forest);
        Ok(Self::of_tree(forest, root))
    }

    /// Returns the cells of `area` as a board.
    pub(crate) fn crop(&self, area: Rect) -> Result<Board> {
        let mut alive = BitGrid::new(area.size()?)?;
        self.root
            .for_each_leaf(&self.forest, area, &mut |square, leaf| {
                for (y, &row) in (square.y - area.y..).zip(leaf) {
                    alive.or_word((square.x - area.x) as i64, y as i64, row.into());
                }
            });
        let ages = self
            .ages
            .iter()
            .map(|plane| plane.crop(area).map(Board::into_alive));
        Ok(Board::from_planes(alive, None).with_ages(ages.collect::<Result<_>>()?))
    }

    /// Overwrites the cells under `source`, placed with its top-left at `x`, `y`. This pattern must
    /// have no dying cells.
    pub(crate) fn paste(&mut self, source: &BitGrid, x: i128, y: i128) -> Result<()> {
        assert!(self.ages.is_empty());
        let area = source.size().at(x, y);
        require_squares(u128::from(source.count()).min(u128::from(source.size().area()) / 192))?;
        let mut root = self.root;
        while !root.rect().contains(area) {
            root = root.expanded(&mut self.forest)?;
        }
        root.id = self.overwrite(root, source, area);
        self.root = root.trimmed(&mut self.forest);
        Ok(())
    }

    /// Returns the id of a copy of `square` in which `source` replaces the cells of `area`.
    fn overwrite(&mut self, square: Square, source: &BitGrid, area: Rect) -> Id {
        let Some(overlap) = square.rect().intersection(area) else {
            return square.id;
        };
        if square.level > LEAF_LEVEL {
            let children = square
                .quarters(&self.forest)
                .map(|quarter| self.overwrite(quarter, source, area));
            return self.forest.join(children);
        }
        let mut leaf = *self.forest.leaf(square.id);
        let mask = (low_bits(overlap.width as i64) << (overlap.x - square.x)) as u16;
        for y in overlap.y..overlap.bottom() {
            let cells = word_at(source.row((y - area.y) as u32), (square.x - area.x) as i64);
            let row = &mut leaf[(y - square.y) as usize];
            *row = *row & !mask | cells as u16 & mask;
        }
        self.forest.add_leaf(leaf)
    }

    /// Visits the live cells in reading order. `visit` gets a column, a row, and a non-zero word
    /// whose bit 0 is the cell at that place. Each word is one row of a leaf.
    pub(crate) fn for_each_word<E>(
        &self,
        visit: &mut impl FnMut(i128, i128, u64) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut bands = vec![vec![self.root]];
        while let Some(band) = bands.pop() {
            let Some(first) = band.first() else { continue };
            if first.level > LEAF_LEVEL {
                for half in [2, 0] {
                    let quarters = band.iter().flat_map(|square| {
                        square.quarters(&self.forest).into_iter().skip(half).take(2)
                    });
                    bands.push(quarters.filter(|quarter| quarter.id != Id::EMPTY).collect());
                }
                continue;
            }
            for row in 0..16 {
                for square in &band {
                    match self.forest.leaf(square.id)[row] {
                        0 => {}
                        bits => visit(square.x, square.y + row as i128, bits.into())?,
                    }
                }
            }
        }
        Ok(())
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        let mut both = self.compacted();
        self.root.level == other.root.level
            && both
                .forest
                .import(&other.forest, other.root.id, &mut FxHashMap::default())
                == both.root.id
            && self.ages == other.ages
    }
}

impl Eq for Pattern {}
