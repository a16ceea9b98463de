//! How the CPU engine cuts a board into columns and tiles, and which of them can reach each other.

use crate::{Edges, Size};

/// A row of a column is four [interleaved](crate::board::interleave) words, which hold 256 cells: the
/// column's own, and a margin on each side. At rest the margins are 0, and so is all past the board.
pub(super) type Row = [u64; 4];

pub(super) const MARGIN: usize = 16;
pub(super) const COLUMN_CELLS: usize = 256 - 2 * MARGIN;
/// A tile is this many rows of a column.
pub(super) const TILE_ROWS: usize = 16;
/// The most generations in a pass. It is odd (see the engine), and within both a margin and a tile.
pub(super) const MAX_DEPTH: usize = 15;

/// The cells from `left` up to `right`, counted from the column's first, so from -16 to 240.
fn span(left: isize, right: isize) -> Row {
    let mut row = [0; 4];
    for cell in left..right {
        let place = (cell + MARGIN as isize) as usize;
        row[place % 4] |= 1 << (place / 4);
    }
    row
}

/// A column whose cells lie within another's margins, or are that column's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Source {
    pub column: usize,
    /// Where its first cell lies, counted from the other's first.
    pub offset: isize,
}

/// A column's own cells, and those of them from which a change can reach beyond it in a pass.
#[derive(Clone, Copy)]
pub(super) struct Masks {
    pub own: Row,
    pub west: Row,
    pub east: Row,
}

pub(super) struct Geometry {
    pub size: Size,
    pub wraps: bool,
    pub columns: usize,
    pub height: usize,
    pub tile_rows: usize,
    /// For every column but the last, and for that.
    masks: [Masks; 2],
    /// For the first column and the last two. The others lie between two whole ones.
    edge_sources: Vec<(usize, Vec<Source>)>,
}

impl Geometry {
    /// `reach` is how far a change is taken to spread in a pass. Only a test makes it less than [`MAX_DEPTH`].
    pub fn new(size: Size, edges: Edges, reach: usize) -> Self {
        let (columns, height) = ((size.width as usize).div_ceil(COLUMN_CELLS), size.height as usize);
        let masks = [COLUMN_CELLS, size.width as usize - (columns - 1) * COLUMN_CELLS].map(|cells| {
            let (cells, reach) = (cells as isize, reach.min(cells) as isize);
            Masks { own: span(0, cells), west: span(0, reach), east: span(cells - reach, cells) }
        });
        let (wraps, tile_rows) = (edges == Edges::Wrap, height.div_ceil(TILE_ROWS));
        let mut geometry = Self { size, wraps, columns, height, tile_rows, masks, edge_sources: Vec::new() };
        let edge_columns = [0, columns.saturating_sub(2), columns - 1];
        geometry.edge_sources = edge_columns.map(|column| (column, geometry.find_sources(column))).into();
        geometry
    }

    /// The bytes that one copy of a board takes.
    pub fn bytes(size: Size) -> u128 {
        u128::from(size.width).div_ceil(COLUMN_CELLS as u128) * u128::from(size.height) * size_of::<Row>() as u128
    }

    pub fn column_cells(&self, column: usize) -> usize {
        COLUMN_CELLS.min(self.size.width as usize - column * COLUMN_CELLS)
    }

    pub fn masks(&self, column: usize) -> &Masks {
        &self.masks[usize::from(column + 1 == self.columns)]
    }

    /// `None` for a column that lies between two whole ones.
    pub fn edge_sources(&self, column: usize) -> Option<&[Source]> {
        self.edge_sources.iter().find(|(edge, _)| *edge == column).map(|(_, sources)| &sources[..])
    }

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

    /// Walks across the column and its margins. On a narrow torus that goes round more than once.
    fn find_sources(&self, column: usize) -> Vec<Source> {
        let (width, left) = (self.size.width as isize, (column * COLUMN_CELLS) as isize);
        let (mut x, mut end) = (left - MARGIN as isize, left + (self.column_cells(column) + MARGIN) as isize);
        if !self.wraps {
            x = x.max(0);
            end = end.min(width);
        }
        let mut sources = Vec::new();
        while x < end {
            let on_board = x.rem_euclid(width) as usize;
            let (column, start) = (on_board / COLUMN_CELLS, x - (on_board % COLUMN_CELLS) as isize);
            sources.push(Source { column, offset: start - left });
            x = start + self.column_cells(column) as isize;
        }
        sources
    }
}
