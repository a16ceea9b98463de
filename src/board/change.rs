//! Changes many cells of a board at once, for edits, file readers and the barrier death engines.
//! Each change keeps the invariant that no cell is more than one of alive, barrier and dying.

use super::bits::BitGrid;
use super::{Board, State};
use crate::Result;
use rayon::prelude::*;

impl Board {
    /// Overwrites the cells under `source`, placed with its top-left at `x`, `y` and clipped.
    pub(crate) fn paste(&mut self, source: &Self, x: i128, y: i128) -> Result<()> {
        self.allow_ages(source.used_ages().len())?;
        for (bit, own) in self.ages.iter_mut().enumerate() {
            match source.ages.get(bit) {
                Some(plane) => own.paste(plane, x, y),
                None => own.paste(&BitGrid::new(source.size())?, x, y),
            }
        }
        match (&source.barriers, &mut self.barriers) {
            (Some(barriers), _) => self.barriers_mut()?.paste(barriers, x, y),
            (None, Some(own)) => own.paste(&BitGrid::new(source.size())?, x, y),
            (None, None) => {}
        }
        self.alive.paste(&source.alive, x, y);
        Ok(())
    }

    /// Sets the columns `left..right` of row `y` to `state`, clipped to the board.
    pub(crate) fn fill_span(&mut self, y: u32, left: i64, right: i64, state: State) -> Result<()> {
        self.for_each_bit_of(state, |plane, bit| plane.fill_span(y, left, right, bit))
    }

    /// Copies the live and dying cells of `other` onto this board, and leaves the rest as they are.
    /// The boards must have the same size, and this one must have no barrier plane.
    pub(crate) fn overlay(&mut self, other: &Self) -> Result<()> {
        assert!(self.size() == other.size() && self.barriers.is_none());
        self.allow_ages(other.used_ages().len())?;
        for (index, alive) in other.alive.words().iter().enumerate() {
            let covered = alive | other.dying_word(index);
            let mut theirs = std::iter::once(&other.alive)
                .chain(&other.ages)
                .map(|plane| plane.words()[index]);
            for plane in self.planes_mut() {
                let word = &mut plane.words_mut()[index];
                *word = *word & !covered | theirs.next().unwrap_or(0);
            }
        }
        Ok(())
    }

    /// Makes live cells dead and dead cells alive. Barriers and dying cells stay as they are.
    pub(crate) fn invert(&mut self) {
        self.alive.invert();
        for plane in self.barriers.iter().chain(&self.ages) {
            clear(self.alive.words_mut(), plane.words());
        }
    }

    /// Kills the live cells and barriers of row `y` at the set bits of `dying`, which is laid out
    /// as a row.
    pub(crate) fn kill_in_row(&mut self, y: u32, dying: &[u64]) {
        for plane in std::iter::once(&mut self.alive).chain(&mut self.barriers) {
            clear(plane.row_mut(y), dying);
        }
    }

    /// Kills live cells and barriers in parallel, in bands of `band_rows` rows. `dying_in` takes a
    /// band's index, and returns the mask of the cells to kill in its rows. The board must have a
    /// barrier plane.
    pub(crate) fn kill_in_bands<'a>(
        &mut self,
        band_rows: usize,
        dying_in: impl Fn(usize) -> &'a [u64] + Sync,
    ) {
        let band_words = band_rows * self.alive.stride();
        let barriers = self
            .barriers
            .as_mut()
            .expect("barrier death has both planes");
        let bands = self
            .alive
            .words_mut()
            .par_chunks_mut(band_words)
            .zip(barriers.words_mut().par_chunks_mut(band_words));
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
