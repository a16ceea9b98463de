//! Defines `Square`, a quadtree node together with its size and its place on the plane. An `Id`
//! alone has neither, since equal squares share one wherever they lie. Code that needs coordinates
//! therefore walks a tree as `Square`s.

use super::forest::{Forest, Id, LEAF_LEVEL, Leaf};
use crate::Result;
use crate::board::Rect;
use crate::error::refuse;

/// The level of the largest root. It leaves room for sums of coordinates in an `i128`.
pub(crate) const MAX_LEVEL: u32 = 122;

/// A square of 2^`level` cells a side, whose top-left cell is at `x`, `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Square {
    pub id: Id,
    pub level: u32,
    pub x: i128,
    pub y: i128,
}

impl Square {
    /// The level of the smallest root, which is the lowest level that still has grandchildren.
    const MIN_ROOT_LEVEL: u32 = LEAF_LEVEL + 2;
    pub const EMPTY_ROOT: Self = Self::root(Id::EMPTY, Self::MIN_ROOT_LEVEL);

    /// Places a square as a root. As in Golly's macrocell files, a root's south-east quarter starts
    /// at column 0, row 1.
    pub const fn root(id: Id, level: u32) -> Self {
        let half = 1 << (level - 1);
        Self {
            id,
            level,
            x: -half,
            y: 1 - half,
        }
    }

    pub fn rect(self) -> Rect {
        Rect::square(self.x, self.y, 1 << self.level)
    }

    /// Returns the four children, in the order north-west, north-east, south-west, south-east.
    pub fn quarters(self, forest: &Forest) -> [Self; 4] {
        let (children, level) = (forest.children(self.id), self.level - 1);
        let at = |corner: usize| {
            (
                self.x + ((corner as i128 & 1) << level),
                self.y + ((corner as i128 >> 1) << level),
            )
        };
        std::array::from_fn(|corner| Self {
            id: children[corner],
            level,
            x: at(corner).0,
            y: at(corner).1,
        })
    }

    /// Returns a root that is twice as wide and holds the same cells. Fails at [`MAX_LEVEL`].
    pub fn expanded(self, forest: &mut Forest) -> Result<Self> {
        if self.level >= MAX_LEVEL {
            refuse!(
                "the pattern has outgrown the coordinate range of about 2^{} cells each way",
                MAX_LEVEL - 3
            );
        }
        let children = forest.children(self.id);
        let padded = std::array::from_fn(|corner| {
            let mut quad = [Id::EMPTY; 4];
            quad[3 - corner] = children[corner];
            forest.join(quad)
        });
        Ok(Self::root(forest.join(padded), self.level + 1))
    }

    /// Returns the smallest root that holds the same cells.
    pub fn trimmed(mut self, forest: &mut Forest) -> Self {
        let only_inner = |forest: &Forest, (corner, child): (usize, Id)| {
            forest
                .children(child)
                .iter()
                .enumerate()
                .all(|(inner, &id)| inner == 3 - corner || id == Id::EMPTY)
        };
        while self.level > Self::MIN_ROOT_LEVEL {
            let children = forest.children(self.id);
            if !children
                .into_iter()
                .enumerate()
                .all(|child| only_inner(forest, child))
            {
                break;
            }
            self = Self::root(forest.middle(children, self.level - 1), self.level - 1);
        }
        self
    }

    /// Visits the leaves that touch `area` and hold live cells.
    pub fn for_each_leaf(self, forest: &Forest, area: Rect, visit: &mut impl FnMut(Self, &Leaf)) {
        if self.id == Id::EMPTY || self.rect().intersection(area).is_none() {
            return;
        }
        if self.level == LEAF_LEVEL {
            return visit(self, forest.leaf(self.id));
        }
        self.quarters(forest)
            .into_iter()
            .for_each(|quarter| quarter.for_each_leaf(forest, area, visit));
    }
}
