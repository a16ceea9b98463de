//! Flips, rotates and transposes boards, a word at a time. Edits use this to turn cells, and
//! engines use it to run a board transposed.

use super::bits::{BitGrid, word_at};
use super::{Board, Size};
use crate::Result;

/// A reflection or a quarter turn of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    /// Left and right change places.
    FlipAcross,
    /// Top and bottom change places.
    FlipDown,
    Anticlockwise,
    Clockwise,
}

impl Board {
    pub(crate) fn turned(&self, turn: Turn) -> Result<Self> {
        match turn {
            Turn::FlipAcross => self.flipped_left_to_right(),
            Turn::FlipDown => self.flipped_top_to_bottom(),
            Turn::Clockwise => self.transposed()?.flipped_left_to_right(),
            Turn::Anticlockwise => self.transposed()?.flipped_top_to_bottom(),
        }
    }

    /// Returns a copy with rows and columns swapped.
    pub(crate) fn transposed(&self) -> Result<Self> {
        self.with_each_plane(transposed)
    }

    fn flipped_left_to_right(&self) -> Result<Self> {
        self.with_each_plane(|grid| {
            let mut flipped = BitGrid::new(grid.size())?;
            flipped.update_rows(|y, row| {
                for (word, words_before) in row.iter_mut().zip(1..) {
                    *word = word_at(
                        grid.row(y),
                        i64::from(grid.size().width) - 64 * words_before,
                    )
                    .reverse_bits();
                }
            });
            Ok(flipped)
        })
    }

    fn flipped_top_to_bottom(&self) -> Result<Self> {
        self.with_each_plane(|grid| {
            let mut flipped = BitGrid::new(grid.size())?;
            flipped.update_rows(|y, row| row.copy_from_slice(grid.row(grid.size().height - 1 - y)));
            Ok(flipped)
        })
    }
}

fn transposed(grid: &BitGrid) -> Result<BitGrid> {
    let Size { width, height } = grid.size();
    let mut result = BitGrid::new(grid.size().transposed())?;
    for top in (0..height).step_by(64) {
        for left in (0..width).step_by(64) {
            let mut square = [0; 64];
            for (word, y) in square.iter_mut().zip(top..height) {
                *word = grid.row(y)[left as usize / 64];
            }
            transpose_square(&mut square);
            for (word, x) in square.into_iter().zip(left..width) {
                result.row_mut(x)[top as usize / 64] = word;
            }
        }
    }
    Ok(result)
}

/// Transposes 64 x 64 cells in place. It swaps the two quarters off the diagonal, and then does the
/// same within every quarter, down to single cells.
fn transpose_square(rows: &mut [u64; 64]) {
    let mut left_halves = u64::from(u32::MAX);
    for half in [32, 16, 8, 4, 2, 1] {
        for upper in (0..64).filter(|row| row & half == 0) {
            let differing = (rows[upper] >> half ^ rows[upper + half]) & left_halves;
            rows[upper] ^= differing << half;
            rows[upper + half] ^= differing;
        }
        left_halves ^= left_halves << (half / 2);
    }
}

#[cfg(test)]
mod tests {
    use crate::Edges;
    use crate::testing::soup;

    #[test]
    fn every_cell_lands_where_it_should() {
        for (width, height) in [(1, 1), (3, 130), (64, 64), (131, 65)] {
            let world = soup(width, height, "barrier", Edges::Dead);
            let board = world.cells.board().unwrap();
            let transposed = board.transposed().unwrap();
            let across = board.flipped_left_to_right().unwrap();
            let down = board.flipped_top_to_bottom().unwrap();
            for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
                let found = [
                    transposed.get(y, x),
                    across.get(width - 1 - x, y),
                    down.get(x, height - 1 - y),
                ];
                assert_eq!(found, [board.get(x, y); 3]);
            }
            assert_eq!(
                [transposed, across].map(|turned| turned.population()),
                [board.population(); 2]
            );
        }
    }
}
