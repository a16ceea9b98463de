//! Sets of tiles for the CPU Life engine, and the rule that says which tiles a pass must compute. A
//! tile is 16 rows of a column. It is *dirty* if it has a cell that is not known to repeat every
//! two generations, and *active* if a change in such a cell could reach it within a pass.

use super::geometry::{COLUMN_CELLS, Geometry, TILE_ROWS};
use crate::board::Rect;
use crate::board::bits::low_bits;
use std::ops::Range;

/// A set of tiles, with a bit for each tile, column after column. The bits past a column's last
/// tile are 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct TileSet {
    words: Vec<u64>,
    /// The number of words for each column.
    stride: usize,
    tile_rows: usize,
}

impl TileSet {
    pub fn empty(geometry: &Geometry) -> Self {
        let stride = geometry.tile_rows.div_ceil(64);
        Self {
            words: vec![0; stride * geometry.columns],
            stride,
            tile_rows: geometry.tile_rows,
        }
    }

    pub fn full(geometry: &Geometry) -> Self {
        let mut set = Self::empty(geometry);
        set.insert_area(geometry.size.rect());
        set
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    fn column(&self, column: usize) -> &[u64] {
        &self.words[column * self.stride..][..self.stride]
    }

    pub fn contains(&self, column: usize, tile_row: usize) -> bool {
        self.column(column)[tile_row / 64] >> (tile_row % 64) & 1 == 1
    }

    /// Adds tile `first + i` of `column` for each bit `i` that is set in `bits`.
    pub fn insert_bits(&mut self, column: usize, first: usize, bits: u64) {
        let index = column * self.stride + first / 64;
        let spread = u128::from(bits) << (first % 64);
        self.words[index] |= spread as u64;
        if spread >> 64 != 0 {
            self.words[index + 1] |= (spread >> 64) as u64;
        }
    }

    /// Adds the tiles that an area of the board touches.
    pub fn insert_area(&mut self, area: Rect) {
        let (columns, tile_rows) = tiles_under(area);
        for column in columns {
            for first in tile_rows.clone().step_by(64) {
                self.insert_bits(column, first, low_bits((tile_rows.end - first) as i64));
            }
        }
    }

    pub fn insert_all(&mut self, other: &Self) {
        or_into(&mut self.words, &other.words);
    }

    /// Lists the runs of consecutive tiles down a column, as ranges of tile rows.
    pub fn runs(&self, column: usize) -> impl Iterator<Item = Range<usize>> {
        let words = self.column(column);
        // This finds the first tile from `from` on that is in the set. If `flip` is all ones, it
        // finds the first that is not.
        let find = move |from: usize, flip: u64| {
            (from / 64..words.len()).find_map(|index| {
                let word = (words[index] ^ flip) & !low_bits(from as i64 - 64 * index as i64);
                (word != 0).then(|| 64 * index + word.trailing_zeros() as usize)
            })
        };
        let run_from = move |from: usize| {
            find(from, 0).map(|start| start..find(start, !0).unwrap_or(self.tile_rows))
        };
        std::iter::successors(run_from(0), move |run| run_from(run.end))
    }
}

/// Returns the columns and the tile rows that an area of the board touches.
pub(super) fn tiles_under(area: Rect) -> (Range<usize>, Range<usize>) {
    let columns = area.x as usize / COLUMN_CELLS..(area.right() as usize).div_ceil(COLUMN_CELLS);
    (
        columns,
        area.y as usize / TILE_ROWS..(area.bottom() as usize).div_ceil(TILE_ROWS),
    )
}

fn or_into(words: &mut [u64], more: &[u64]) {
    for (word, more) in words.iter_mut().zip(more) {
        *word |= more;
    }
}

/// The tiles with a dirty cell, which is one that is not known to repeat every two generations. `T`
/// is a `TileSet` for the whole board, or a word with a bit for each tile of one strip.
#[derive(Clone)]
pub(super) struct DirtyTiles<T> {
    /// The tiles with a dirty cell anywhere in them.
    pub anywhere: T,
    /// The tiles with a dirty cell close enough to their western side to affect the column there.
    pub west: T,
    /// The tiles with a dirty cell close enough to their eastern side to affect the column there.
    pub east: T,
}

impl DirtyTiles<TileSet> {
    pub fn everywhere(geometry: &Geometry) -> Self {
        let all = TileSet::full(geometry);
        Self {
            anywhere: all.clone(),
            west: all.clone(),
            east: all,
        }
    }

    pub fn sets_mut(&mut self) -> [&mut TileSet; 3] {
        [&mut self.anywhere, &mut self.west, &mut self.east]
    }

    /// Overwrites `active` with the tiles that a change in a dirty cell can reach within a pass.
    /// Dirty tiles spread sideways if their dirty cells are near that side, and then by one tile up
    /// and down.
    pub fn wake(&self, geometry: &Geometry, active: &mut TileSet) {
        let (stride, last) = (active.stride, geometry.tile_rows - 1);
        // Where a torus wraps round, a change can pass right through a last tile that is short.
        let past_seam = if geometry.height.is_multiple_of(TILE_ROWS) {
            last
        } else {
            last.saturating_sub(1)
        };
        let has = |words: &[u64], tile_row: usize| words[tile_row / 64] >> (tile_row % 64) & 1;
        for (column, words) in active.words.chunks_mut(stride).enumerate() {
            words.fill(0);
            geometry.for_each_source(column, |source| {
                let nearest = match source.offset {
                    ..0 => &self.east,
                    0 => &self.anywhere,
                    1.. => &self.west,
                };
                or_into(words, nearest.column(source.column));
            });
            let (at_top, at_bottom) = (has(words, 0), has(words, last) | has(words, past_seam));
            let mut above = 0;
            for index in 0..stride {
                let (word, below) = (words[index], words.get(index + 1).copied().unwrap_or(0));
                words[index] |= word << 1 | above >> 63 | word >> 1 | below << 63;
                above = word;
            }
            words[stride - 1] &= low_bits((last % 64 + 1) as i64);
            if geometry.wraps {
                words[0] |= at_bottom;
                words[last / 64] |= at_top << (last % 64);
                words[past_seam / 64] |= at_top << (past_seam % 64);
            }
        }
    }
}
