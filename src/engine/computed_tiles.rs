//! Describes which *tiles* (equal rectangles of the board) one GPU pass has computed, and so which
//! it has skipped. The pass view draws them.

use crate::board::{Rect, Size};

/// The tiles that one pass computed.
pub(crate) struct ComputedTiles {
    /// The size of the board, in cells.
    pub board: Size,
    /// The size of a tile, in cells. The last column and row of tiles may reach past the board.
    pub tile: Size,
    /// The column and row of each tile that was computed.
    pub active: Vec<[u32; 2]>,
}

impl ComputedTiles {
    /// Returns the numbers of columns and rows of tiles on the board.
    pub fn grid(&self) -> [u32; 2] {
        [
            self.board.width.div_ceil(self.tile.width),
            self.board.height.div_ceil(self.tile.height),
        ]
    }

    /// Returns the number of tiles on the board, whether they were computed or not.
    pub fn total(&self) -> u64 {
        self.grid().map(u64::from).iter().product()
    }

    /// Returns the cells of the tile at this column and row.
    pub fn area_of(&self, [column, row]: [u32; 2]) -> Rect {
        let Size { width, height } = self.tile;
        let whole = self.tile.at(
            i128::from(column) * i128::from(width),
            i128::from(row) * i128::from(height),
        );
        whole
            .intersection(self.board.rect())
            .expect("a tile starts inside the board")
    }

    pub fn transposed(self) -> Self {
        Self {
            board: self.board.transposed(),
            tile: self.tile.transposed(),
            active: self.active.into_iter().map(|[x, y]| [y, x]).collect(),
        }
    }
}
