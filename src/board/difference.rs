//! Finds the cells in which two boards differ, which is how engines are checked against each other.

use super::bits::{BitGrid, set_bits};
use super::{Board, Rect, State};

/// A summary of how two sets of cells differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The number of cells that differ.
    pub cells: u128,
    /// The column of the first differing cell in reading order.
    pub x: i128,
    /// The row of the first differing cell.
    pub y: i128,
}

/// A cell that has different states on two boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DifferingCell {
    pub x: i128,
    pub y: i128,
    /// The cell's state on the first board, and on the second.
    pub states: [State; 2],
}

impl Board {
    /// Returns word number `index` of the grid of cells in which two boards of one size differ.
    fn differing_word(&self, other: &Self, index: usize) -> u64 {
        let barriers = |board: &Self| {
            board
                .barriers
                .as_ref()
                .map_or(0, |grid| grid.words()[index])
        };
        let age = |board: &Self, plane: usize| {
            board.ages.get(plane).map_or(0, |grid| grid.words()[index])
        };
        let ages = (0..self.ages.len().max(other.ages.len()))
            .fold(0, |any, plane| any | (age(self, plane) ^ age(other, plane)));
        (self.alive.words()[index] ^ other.alive.words()[index])
            | (barriers(self) ^ barriers(other))
            | ages
    }

    /// Compares this board with one of the same size, and returns `None` if they are equal.
    pub(crate) fn difference(&self, other: &Self) -> Option<Difference> {
        assert_eq!(self.size(), other.size());
        if self == other {
            return None;
        }
        let mut words =
            (0..self.alive.words().len()).map(|index| (index, self.differing_word(other, index)));
        let (index, first) = words.find(|&(_, word)| word != 0)?;
        let cells = words.fold(u128::from(first.count_ones()), |sum, (_, word)| {
            sum + u128::from(word.count_ones())
        });
        let stride = self.alive.stride();
        let x = (index % stride * 64) as i128 + i128::from(first.trailing_zeros());
        Some(Difference {
            cells,
            x,
            y: (index / stride) as i128,
        })
    }

    /// Lists in reading order the cells that differ from those of `other`. Both boards are crops
    /// of `area`, whose origin is added to each position.
    pub(crate) fn list_differences<'a>(
        &'a self,
        other: &'a Self,
        area: Rect,
    ) -> impl Iterator<Item = DifferingCell> + 'a {
        let stride = self.alive.stride();
        (0..self.alive.words().len()).flat_map(move |index| {
            set_bits(self.differing_word(other, index)).map(move |bit| {
                let (x, y) = ((index % stride * 64) as u32 + bit, (index / stride) as u32);
                DifferingCell {
                    x: area.x + i128::from(x),
                    y: area.y + i128::from(y),
                    states: [self.state(x, y), other.state(x, y)],
                }
            })
        })
    }

    /// Returns a grid of the cells that differ from those of `other`, which has the same size.
    pub(crate) fn differing_cells(&self, other: &Self) -> BitGrid {
        let words = (0..self.alive.words().len()).map(|index| self.differing_word(other, index));
        BitGrid::from_words(self.size(), words.collect())
    }
}
