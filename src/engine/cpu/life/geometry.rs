//! The layout of the CPU Life engine's board, which all its modules share.
//!
//! The board is cut into *columns* of 224 cells, and each column into *tiles* of 16 rows. A column
//! is stored from its top row down, so any vertical run of tiles is contiguous in memory. A stored
//! row is 256 bits, which leaves room for a *halo* of 16 cells on each side:
//!
//! ```text
//!      column 0   column 1   column 2
//!    +----------+----------+-------+
//!    |   tile   |   tile   | tile  |   16 rows
//!    +----------+----------+-------+
//!    |   tile   |   tile   | tile  |   The last column and the last row of tiles may be short.
//!    +----------+----------+-------+
//!              /            \
//!      +------+--------------+------+
//!      |  16  |  224 cells   |  16  |   one row of a column
//!      +------+--------------+------+
//!        halo                  halo
//!
//!    place in the row   0 1 2 3 4 5 6 7 8 ... 255
//!    word               0 1 2 3 0 1 2 3 0 ...   3
//!    bit                0 0 0 0 1 1 1 1 2 ...  63
//! ```
//!
//! The halo is zero in storage. The kernel fills it from the neighbouring columns in a scratch
//! copy, which can then run for 15 generations without looking at them again. The four words of a
//! row are *interleaved*, as drawn, so that most of a cell's horizontal neighbours are the same bit
//! of another word and need no shift.

use crate::{Edges, Size};

/// A row of a column, as four [interleaved](crate::board::interleave) words. They hold 256 cells:
/// the column's own, and a halo on each side. In storage the halo is 0, and so is every cell beyond
/// the board.
pub(super) type Row = [u64; 4];

/// The width of the halo on each side of a column, in cells.
pub(super) const HALO: usize = 16;
/// The width of a column without its halo, in cells.
pub(super) const COLUMN_CELLS: usize = 256 - 2 * HALO;
/// The number of rows in a tile, which is one column wide.
pub(super) const TILE_ROWS: usize = 16;
/// The most generations in a pass. It is odd, so that a skipped tile ends in its other phase, and
/// it exceeds neither the halo's width nor a tile's height.
pub(super) const MAX_DEPTH: usize = 15;

/// Returns a mask of the cells from `left` up to `right`. They are counted from the column's first
/// own cell, so they range from -16 to 240.
fn span(left: isize, right: isize) -> Row {
    let mut row = [0; 4];
    for cell in left..right {
        let place = (cell + HALO as isize) as usize;
        row[place % 4] |= 1 << (place / 4);
    }
    row
}

/// A column that supplies cells to a given column's rows: either a neighbour that overlaps the
/// halo, or the given column itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Source {
    pub column: usize,
    /// The position of the source's first cell, counted from the given column's first cell.
    pub offset: isize,
}

/// Masks of a column's own cells, and of those from which a change can reach past its western or
/// its eastern side within a pass.
#[derive(Clone, Copy)]
pub(super) struct Masks {
    pub own: Row,
    pub west: Row,
    pub east: Row,
}

/// The division of one board into columns and tiles.
pub(super) struct Geometry {
    pub size: Size,
    pub wraps: bool,
    pub columns: usize,
    pub height: usize,
    /// The number of tiles in a column.
    pub tile_rows: usize,
    /// The masks of every column but the last, and the masks of the last column.
    masks: [Masks; 2],
    /// The sources of the first column and of the last two. Every other column lies between two
    /// whole columns, so its sources need no table.
    edge_sources: Vec<(usize, Vec<Source>)>,
}

impl Geometry {
    /// Lays out a board. `reach` is the number of cells by which a change is assumed to spread in a
    /// pass. Only a test makes it less than [`MAX_DEPTH`].
    pub fn new(size: Size, edges: Edges, reach: usize) -> Self {
        let (columns, height) = (
            (size.width as usize).div_ceil(COLUMN_CELLS),
            size.height as usize,
        );
        let masks = [
            COLUMN_CELLS,
            size.width as usize - (columns - 1) * COLUMN_CELLS,
        ]
        .map(|cells| {
            let (cells, reach) = (cells as isize, reach.min(cells) as isize);
            Masks {
                own: span(0, cells),
                west: span(0, reach),
                east: span(cells - reach, cells),
            }
        });
        let (wraps, tile_rows) = (edges == Edges::Wrap, height.div_ceil(TILE_ROWS));
        let mut geometry = Self {
            size,
            wraps,
            columns,
            height,
            tile_rows,
            masks,
            edge_sources: Vec::new(),
        };
        let edge_columns = [0, columns.saturating_sub(2), columns - 1];
        geometry.edge_sources = edge_columns
            .map(|column| (column, geometry.find_sources(column)))
            .into();
        geometry
    }

    /// Returns the bytes that one copy of one plane takes.
    pub fn bytes(size: Size) -> u128 {
        u128::from(size.width).div_ceil(COLUMN_CELLS as u128)
            * u128::from(size.height)
            * size_of::<Row>() as u128
    }

    /// Returns the width of a column, which is less than `COLUMN_CELLS` only for the last.
    pub fn column_cells(&self, column: usize) -> usize {
        COLUMN_CELLS.min(self.size.width as usize - column * COLUMN_CELLS)
    }

    pub fn masks(&self, column: usize) -> &Masks {
        &self.masks[usize::from(column + 1 == self.columns)]
    }

    /// Returns the sources of the first column or of one of the last two. Returns `None` for any
    /// other column, which lies between two whole ones.
    pub fn edge_sources(&self, column: usize) -> Option<&[Source]> {
        self.edge_sources
            .iter()
            .find(|(edge, _)| *edge == column)
            .map(|(_, sources)| &sources[..])
    }

    /// Calls `visit` with each source of `column`, including the column itself.
    pub fn for_each_source(&self, column: usize, visit: impl FnMut(Source)) {
        const STEP: isize = COLUMN_CELLS as isize;
        match self.edge_sources(column) {
            Some(sources) => sources.iter().copied().for_each(visit),
            None => [(column - 1, -STEP), (column, 0), (column + 1, STEP)]
                .map(|(column, offset)| Source { column, offset })
                .into_iter()
                .for_each(visit),
        }
    }

    /// Finds a column's sources by walking across it and its halo. On a narrow torus, the walk goes
    /// round more than once.
    fn find_sources(&self, column: usize) -> Vec<Source> {
        let (width, left) = (self.size.width as isize, (column * COLUMN_CELLS) as isize);
        let (mut x, mut end) = (
            left - HALO as isize,
            left + (self.column_cells(column) + HALO) as isize,
        );
        if !self.wraps {
            x = x.max(0);
            end = end.min(width);
        }
        let mut sources = Vec::new();
        while x < end {
            let on_board = x.rem_euclid(width) as usize;
            let (column, start) = (
                on_board / COLUMN_CELLS,
                x - (on_board % COLUMN_CELLS) as isize,
            );
            sources.push(Source {
                column,
                offset: start - left,
            });
            x = start + self.column_cells(column) as isize;
        }
        sources
    }
}
