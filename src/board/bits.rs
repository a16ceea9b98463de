//! Defines `BitGrid`, a rectangle of cells at one bit each, and helpers for 64-bit words of cells.
//! A `Board` keeps each of its bit planes in one such grid.

use super::{Rect, Size};
use crate::progress::Progress;
use crate::{Result, memory};
use rayon::prelude::*;

/// The fewest words in a parallel task. Handing less to another thread costs more than it saves.
pub(crate) const WORDS_PER_TASK: usize = 1 << 15;

/// A grid of bits, stored row by row with each row padded to whole words. Bit 0 of a row's first
/// word is its leftmost cell. Bits past the width are always 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BitGrid {
    size: Size,
    words: Vec<u64>,
}

/// Returns a word with its lowest `count` bits set. `count` may be negative or over 64.
#[inline]
pub(crate) fn low_bits(count: i64) -> u64 {
    if count >= 64 {
        !0
    } else {
        (1 << count.max(0)) - 1
    }
}

/// Returns the 64 cells of `row` from column `x` on. Cells outside the row read as 0.
#[inline]
pub(crate) fn word_at(row: &[u64], x: i64) -> u64 {
    let word = |index: i64| row.get(index as usize).copied().unwrap_or(0);
    let pair = u128::from(word(x >> 6)) | u128::from(word((x >> 6) + 1)) << 64;
    (pair >> (x & 63)) as u64
}

/// Lists the positions of a word's set bits, lowest first.
pub(crate) fn set_bits(word: u64) -> impl Iterator<Item = u32> {
    let non_zero = |word: u64| (word != 0).then_some(word);
    std::iter::successors(non_zero(word), move |rest| non_zero(rest & (rest - 1)))
        .map(u64::trailing_zeros)
}

impl BitGrid {
    pub fn new(size: Size) -> Result<Self> {
        let words = memory::zeroed(size.packed_bytes() / 8, format_args!("a {size} board"))?;
        Ok(Self { size, words })
    }

    pub fn from_words(size: Size, words: Vec<u64>) -> Self {
        assert_eq!(words.len() as u128 * 8, size.packed_bytes());
        Self { size, words }
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self::new(self.size)?;
        copy.words.copy_from_slice(&self.words);
        Ok(copy)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Returns the number of words in a row.
    #[inline]
    pub fn stride(&self) -> usize {
        self.size.width.div_ceil(64) as usize
    }

    /// Returns the mask of the bits in a row's last word that are cells and not padding.
    pub fn last_word_mask(&self) -> u64 {
        !0 >> (self.size.width.wrapping_neg() % 64)
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    #[inline]
    pub fn row(&self, y: u32) -> &[u64] {
        &self.words[y as usize * self.stride()..][..self.stride()]
    }

    #[inline]
    pub fn row_mut(&mut self, y: u32) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[y as usize * stride..][..stride]
    }

    /// Calls `write` with each row and its number, in parallel, and then clears the row's padding.
    pub fn update_rows(&mut self, write: impl Fn(u32, &mut [u64]) + Sync) {
        let (stride, mask) = (self.stride(), self.last_word_mask());
        let rows = self
            .words
            .par_chunks_mut(stride)
            .with_min_len(WORDS_PER_TASK.div_ceil(stride));
        rows.enumerate().for_each(|(y, row)| {
            write(y as u32, row);
            row[stride - 1] &= mask;
        });
    }

    /// Flips every cell.
    pub fn invert(&mut self) {
        self.update_rows(|_, row| row.iter_mut().for_each(|word| *word = !*word));
    }

    /// Works like `update_rows`, and counts the rows in `progress`. After cancellation some rows
    /// are left as they were.
    pub fn update_rows_with_progress(
        &mut self,
        progress: &Progress,
        write: impl Fn(u32, &mut [u64]) + Sync,
    ) -> Result<()> {
        let rows_per_task = WORDS_PER_TASK.div_ceil(self.stride()) as u32;
        self.update_rows(|y, row| {
            if !progress.is_cancelled() {
                write(y, row);
            }
            if y % rows_per_task == 0 {
                progress.add(rows_per_task.into());
            }
        });
        progress.check()
    }

    #[inline]
    pub fn get(&self, x: u32, y: u32) -> bool {
        self.row(y)[x as usize / 64] >> (x % 64) & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, x: u32, y: u32, on: bool) {
        let word = &mut self.row_mut(y)[x as usize / 64];
        *word = *word & !(1 << (x % 64)) | u64::from(on) << (x % 64);
    }

    /// ORs `bits` into row `y` from column `x` on. Bits that fall outside the grid are dropped.
    #[inline]
    pub fn or_word(&mut self, x: i64, y: i64, bits: u64) {
        if !(0..i64::from(self.size.height)).contains(&y) {
            return;
        }
        let spread = u128::from(bits & low_bits(i64::from(self.size.width) - x)) << (x & 63);
        let row = self.row_mut(y as u32);
        for (index, part) in [
            (x >> 6, spread as u64),
            ((x >> 6) + 1, (spread >> 64) as u64),
        ] {
            if let Some(word) = row.get_mut(index as usize).filter(|_| part != 0) {
                *word |= part;
            }
        }
    }

    /// Sets or clears the columns `left..right` of row `y`, clipped to the grid.
    pub fn fill_span(&mut self, y: u32, left: i64, right: i64, on: bool) {
        let (left, right) = (left.max(0), right.min(self.size.width.into()));
        for (word, x) in self
            .row_mut(y)
            .iter_mut()
            .zip((0..right).step_by(64))
            .skip(left as usize / 64)
        {
            let mask = low_bits(right - x) & !low_bits(left - x);
            *word = if on { *word | mask } else { *word & !mask };
        }
    }

    pub fn count(&self) -> u64 {
        let count = |words: &[u64]| {
            words
                .iter()
                .map(|word| u64::from(word.count_ones()))
                .sum::<u64>()
        };
        self.words.par_chunks(WORDS_PER_TASK).map(count).sum()
    }

    pub fn is_clear(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Returns whether any cell is set both here and in `other`, which must have the same size.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.words
            .iter()
            .zip(&other.words)
            .any(|(ours, theirs)| ours & theirs != 0)
    }

    /// Returns the bounding box of the set cells, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        let row_bounds = |y: u32| {
            let row = self.row(y);
            let end = |index: usize| Rect::around_bits(index as i128 * 64, y.into(), &[row[index]]);
            Some(
                end(row.iter().position(|&word| word != 0)?)?
                    .union(end(row.iter().rposition(|&word| word != 0)?)?),
            )
        };
        (0..self.size.height)
            .filter_map(row_bounds)
            .reduce(Rect::union)
    }

    /// Overwrites the cells under `source`, placed with its top-left at `x`, `y` and clipped.
    pub fn paste(&mut self, source: &Self, x: i128, y: i128) {
        let Some(area) = source.size.at(x, y).intersection(self.size.rect()) else {
            return;
        };
        let (left, right) = (area.x as i64, area.right() as i64);
        for row in area.y..area.bottom() {
            let (from, to) = (source.row((row - y) as u32), self.row_mut(row as u32));
            for index in left / 64..=(right - 1) / 64 {
                let mask = low_bits(right - index * 64) & !low_bits(left - index * 64);
                let word = &mut to[index as usize];
                *word = *word & !mask | word_at(from, index * 64 - x as i64) & mask;
            }
        }
    }
}
