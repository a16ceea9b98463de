//! Cuts a Larger than Life board into tiles, and finds the tiles that are within the rule's range
//! of each other. The engine in the parent module uses that to skip tiles which cannot change.

use crate::{Edges, Size};
use std::ops::Range;

/// The desired side of a tile, as a multiple of the range. A tile's sums also cover a halo as wide
/// as the range, so the tile should be many times wider.
const SIDE_IN_RANGES: usize = 8;
const LEAST_WIDTH: usize = 1024;
const LEAST_HEIGHT: usize = 128;

/// The division of the board's width or height into tiles.
pub(super) struct Axis {
    /// The board's length along this axis, in cells.
    side: usize,
    /// The length of each tile but the last, in cells.
    pub tile: usize,
    /// For each tile, the tiles within range of it, including itself.
    reached: Vec<Vec<usize>>,
}

impl Axis {
    fn new(side: u32, tile: usize, range: u32, edges: Edges) -> Self {
        let mut axis = Self {
            side: side as usize,
            tile,
            reached: Vec::new(),
        };
        let (side, range) = (i64::from(side), i64::from(range));
        let reached_from = |index: usize| {
            let Range { start, end } = axis.cells(index);
            let margins =
                (start as i64 - range..=start as i64).chain(end as i64..end as i64 + range);
            let on_board = margins.filter(|cell| edges == Edges::Wrap || (0..side).contains(cell));
            let mut tiles: Vec<usize> = on_board
                .map(|cell| cell.rem_euclid(side) as usize / tile)
                .collect();
            tiles.dedup();
            tiles
        };
        axis.reached = (0..axis.side.div_ceil(tile)).map(reached_from).collect();
        axis
    }

    pub fn len(&self) -> usize {
        self.reached.len()
    }

    pub fn cells(&self, tile: usize) -> Range<usize> {
        tile * self.tile..self.side.min((tile + 1) * self.tile)
    }
}

/// The grid of tiles. A set of tiles is a slice with a flag for each tile, in reading order.
pub(super) struct Tiling {
    pub columns: Axis,
    pub rows: Axis,
}

impl Tiling {
    pub fn new(size: Size, range: u32, edges: Edges) -> Self {
        let (wanted, height) = (SIDE_IN_RANGES * range as usize, size.height as usize);
        // Every thread gets as many bands as the others.
        let bands = (height / wanted.max(LEAST_HEIGHT))
            .max(1)
            .next_multiple_of(rayon::current_num_threads());
        Self {
            columns: Axis::new(
                size.width,
                wanted.max(LEAST_WIDTH).next_multiple_of(64),
                range,
                edges,
            ),
            rows: Axis::new(
                size.height,
                height.div_ceil(bands).max(LEAST_HEIGHT),
                range,
                edges,
            ),
        }
    }

    pub fn len(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    /// Returns the set of tiles that are within range of any of `tiles`.
    pub fn within_range_of(&self, tiles: &[bool]) -> Vec<bool> {
        let across = self.columns.len();
        let is_reached = |index: usize| {
            let (rows, columns) = (
                &self.rows.reached[index / across],
                &self.columns.reached[index % across],
            );
            rows.iter()
                .any(|row| columns.iter().any(|column| tiles[row * across + column]))
        };
        (0..self.len()).map(is_reached).collect()
    }

    /// Returns the share of the board's cells that lie in `tiles`.
    pub fn share_of(&self, tiles: &[bool]) -> f64 {
        let across = self.columns.len();
        let cells = |index: usize| {
            self.rows.cells(index / across).len() * self.columns.cells(index % across).len()
        };
        let sum: usize = (0..self.len())
            .filter(|&index| tiles[index])
            .map(cells)
            .sum();
        sum as f64 / (self.columns.side * self.rows.side) as f64
    }
}
