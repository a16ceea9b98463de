//! Changing many cells of a board at once. Each change keeps the board's invariants.

use super::bits::BitGrid;
use super::{Board, Cell};
use crate::Result;
use rayon::prelude::*;

impl Board {
    /// Overwrites the cells under `source`, placed with its top-left at `x`, `y` and clipped.
    pub(crate) fn paste(&mut self, source: &Self, x: i128, y: i128) -> Result<()> {
        match (&source.barriers, &mut self.barriers) {
            (Some(barriers), _) => self.barriers_mut()?.paste(barriers, x, y),
            (None, Some(own)) => own.paste(&BitGrid::new(source.size())?, x, y),
            (None, None) => {}
        }
        self.alive.paste(&source.alive, x, y);
        Ok(())
    }

    /// Makes the columns of row `y` from `left` up to `right` into `cell`, clipped to the board.
    pub(crate) fn fill_span(&mut self, y: u32, left: i64, right: i64, cell: Cell) -> Result<()> {
        if cell == Cell::Barrier || self.barriers.is_some() {
            self.barriers_mut()?.fill_span(y, left, right, cell == Cell::Barrier);
        }
        self.alive.fill_span(y, left, right, cell == Cell::Alive);
        Ok(())
    }

    /// Adds the live cells of a board of the same size to one without barriers.
    pub(crate) fn add_live_cells(&mut self, other: &Self) {
        assert!(self.size() == other.size() && self.barriers.is_none());
        for (word, more) in self.alive.words_mut().iter_mut().zip(other.alive.words()) {
            *word |= more;
        }
    }

    /// Live and dead cells change places, and barriers stay.
    pub(crate) fn invert(&mut self) {
        let (last_word, barriers) = (self.alive.last_word_mask(), self.barriers.as_ref());
        for y in 0..self.alive.size().height {
            let row = self.alive.row_mut(y);
            for word in row.iter_mut() {
                *word = !*word;
            }
            row[row.len() - 1] &= last_word;
            if let Some(barriers) = barriers {
                clear(row, barriers.row(y));
            }
        }
    }

    /// Exchanges the cells of a board without barriers for those of a grid of its size.
    pub(crate) fn swap_cells(&mut self, cells: &mut BitGrid) {
        assert!(self.size() == cells.size() && self.barriers.is_none());
        std::mem::swap(&mut self.alive, cells);
    }

    /// Makes dead whatever is at the set bits of `dying`, which is laid out as a row.
    pub(crate) fn kill_in_row(&mut self, y: u32, dying: &[u64]) {
        for plane in std::iter::once(&mut self.alive).chain(&mut self.barriers) {
            clear(plane.row_mut(y), dying);
        }
    }

    /// The same for a board with barriers, on all cores. `dying_in` gives the rows of each band of `band_rows`.
    pub(crate) fn kill_in_bands<'a>(&mut self, band_rows: usize, dying_in: impl Fn(usize) -> &'a [u64] + Sync) {
        let band_words = band_rows * self.alive.stride();
        let barriers = self.barriers.as_mut().expect("barrier death has both planes");
        let bands =
            self.alive.words_mut().par_chunks_mut(band_words).zip(barriers.words_mut().par_chunks_mut(band_words));
        bands.enumerate().for_each(|(band, (alive, barriers))| {
            let dying = dying_in(band);
            clear(alive, dying);
            clear(barriers, dying);
        });
    }
}

fn clear(words: &mut [u64], dying: &[u64]) {
    for (word, dying) in words.iter_mut().zip(dying) {
        *word &= !dying;
    }
}
