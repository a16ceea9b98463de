//! Defines the *window* in which `scan` and `history` step a tile: the tile's 64 x 64 cells with a
//! margin around them, held as one 128-bit word for each row.
//!
//! A window can be stepped without reading anything else. Each step makes one more ring of its
//! outermost cells wrong, so the tile itself stays exact for [`MARGIN`] generations.

use super::field::{Surroundings, TILE};
use super::shape::{Area, Shape};
use super::stepper::Stepper;
use std::ops::Range;

/// The width of the margin on each side of the tile, in cells.
pub(super) const MARGIN: usize = 32;
pub(super) const SIDE: usize = TILE as usize + 2 * MARGIN;
/// The window's place, counted from the top left of its tile.
pub(super) const AREA: Area = Area {
    x: -(MARGIN as i64),
    y: -(MARGIN as i64),
    width: SIDE as i64,
    height: SIDE as i64,
};

/// The rows of a window, from the top. Bit 0 of a row is its leftmost cell.
pub(super) type Window = [u128; SIDE];

pub(super) fn read(around: Surroundings<'_>) -> Window {
    let row =
        |y: i64| u128::from(around.word(AREA.x, y)) | u128::from(around.word(AREA.x + 64, y)) << 64;
    std::array::from_fn(|y| row(AREA.y + y as i64))
}

/// Returns the next generation of `rows`, which must leave out the first and the last row. All
/// other rows of the result are dead.
pub(super) fn step(cells: &Window, rows: Range<usize>, stepper: &Stepper) -> Window {
    let (mut next, input) = ([0; SIDE], &cells[rows.start - 1..=rows.end]);
    stepper.step(
        |y| [input[y] << 1, input[y], input[y] >> 1],
        &mut next[rows],
    );
    next
}

/// Returns the range of rows and the mask of columns that `area` covers. It must lie within the
/// window.
pub(super) fn rows_and_columns(area: Area) -> (Range<usize>, u128) {
    let top = (area.y - AREA.y) as usize;
    (
        top..top + area.height as usize,
        u128::MAX >> (AREA.width - area.width) << (area.x - AREA.x),
    )
}

/// Adds the cells that are at most `reach` columns from a cell of `row`.
pub(super) fn widened(row: u128, reach: usize) -> u128 {
    (0..reach).fold(row, |row, _| row | row << 1 | row >> 1)
}

/// A connected set of a window's cells.
pub(super) struct Component {
    pub cells: Window,
    /// A range of rows outside which the component has no cells.
    pub rows: Range<usize>,
}

impl Component {
    pub const EMPTY: Self = Self {
        cells: [0; SIDE],
        rows: 0..0,
    };

    /// Replaces this component with the cells of `remaining` that are linked to the lowest bit of
    /// `seeds`, in row `start`, by steps of at most `reach` cells. Those cells are removed from
    /// `remaining`.
    pub fn take_from(&mut self, remaining: &mut Window, start: usize, seeds: u128, reach: usize) {
        self.cells[self.rows.clone()].fill(0);
        self.cells[start] = seeds & seeds.wrapping_neg();
        self.rows = start..start + 1;
        remaining[start] &= !self.cells[start];
        // Each bit stands for a row whose new cells have not been followed yet.
        let mut waiting: u128 = 1 << start;
        while waiting != 0 {
            let y = waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            let near = widened(self.cells[y], reach);
            for (other, row) in remaining
                .iter_mut()
                .enumerate()
                .take(y + reach + 1)
                .skip(y.saturating_sub(reach))
            {
                if *row & near != 0 {
                    self.cells[other] |= *row & near;
                    *row &= !near;
                    waiting |= 1 << other;
                    self.rows = self.rows.start.min(other)..self.rows.end.max(other + 1);
                }
            }
        }
    }

    pub fn add_to(&self, window: &mut Window) {
        self.rows.clone().for_each(|y| window[y] |= self.cells[y]);
    }

    /// Returns the bounding box, counted from the top left of the tile.
    pub fn area(&self) -> Area {
        let columns = self.cells[self.rows.clone()]
            .iter()
            .fold(0, |all, row| all | row);
        let (x, width) = (
            columns.trailing_zeros(),
            128 - columns.leading_zeros() - columns.trailing_zeros(),
        );
        let (y, height) = (self.rows.start as i64, self.rows.len() as i64);
        Area {
            x: AREA.x + i64::from(x),
            y: AREA.y + y,
            width: width.into(),
            height,
        }
    }

    /// Returns the component's cells that are also in `cells`.
    pub fn shape_in(&self, cells: &Window) -> Shape {
        Shape::new(self.area(), |x, y| {
            let y = (y - AREA.y) as usize;
            ((self.cells[y] & cells[y]) >> (x - AREA.x)) as u64
        })
    }
}
