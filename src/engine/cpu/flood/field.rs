//! The flood fill within one band of rows, which the parent module runs. It is a scanline fill
//! whose spans are whole words. A cell is *open* while death can still take it, a *seed* is an open
//! cell that death has reached, and a *run* is a row of adjacent open cells within a word.
//!
//! Killing a word's seeds kills their whole runs at once, and the fill then walks straight up and
//! down from there for as long as it can. The seeds that it finds on the way wait in a queue, where
//! seeds for the same word merge. Words are stored by column, so that those walks stay in cache. If
//! a row has exactly the same open cells as the row above, the same cells die in both, and so the
//! two are stored as one.

use crate::progress::Progress;
use crate::{Result, memory};
use std::collections::VecDeque;

/// The state of 64 cells of a row.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Word {
    /// The cells that death can still take.
    open: u64,
    /// The cells that death has reached, which wait to be killed.
    seeds: u64,
}

/// The first or the last row of a band.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Top,
    Bottom,
}

/// Cells that the fill has killed in one word of the band's first or last row.
pub(super) struct Touch {
    pub side: Side,
    /// The index of the word within its row.
    pub column: usize,
    pub cells: u64,
}

/// The working memory of the fill, which is reused from band to band.
#[derive(Default)]
pub(super) struct BandFill {
    /// The band's words, column after column, inside a border of sentinel words with no open cells.
    words: Vec<Word>,
    /// The number of words in a column, including the border.
    pitch: usize,
    /// The number of words in a row, without the border.
    stride: usize,
    /// The number of stored rows. They start at index 1 of each column.
    rows: usize,
    /// The open cells of the last row as it was loaded, to recognise an identical row.
    last_row: Vec<u64>,
    /// The indices of the words whose seeds wait to be killed.
    queue: VecDeque<usize>,
    touches: Vec<Touch>,
    /// A count of the words taken from the queue, which paces the checks for cancellation.
    visits: u32,
}

/// Returns `cells` together with their western and eastern neighbours in the same word.
#[inline]
fn widened(cells: u64) -> u64 {
    cells | cells << 1 | cells >> 1
}

/// Returns the whole runs of `open` that hold a seed.
#[inline]
fn runs_with(seeds: u64, open: u64) -> u64 {
    // An addition carries each seed to the top of its run; doubling shifts then bring it down.
    let mut filled = (open.wrapping_add(seeds) ^ open) & open | seeds;
    let mut stretch = open;
    for shift in [1, 2, 4, 8, 16, 32] {
        filled |= stretch & filled >> shift;
        stretch &= stretch >> shift;
    }
    filled
}

impl BandFill {
    /// Empties the field for a band of up to `most_rows` rows of `stride` words.
    pub fn reset(&mut self, most_rows: usize, stride: usize) -> Result<()> {
        let pitch = most_rows + 2;
        if (pitch, stride) != (self.pitch, self.stride) {
            self.words = memory::zeroed((stride as u128 + 2) * pitch as u128, "a band of a flood")?;
            self.pitch = pitch;
            self.stride = stride;
        }
        self.rows = 0;
        self.last_row.clear();
        self.queue.clear();
        self.touches.clear();
        Ok(())
    }

    /// Adds a row at the bottom, and returns the index of the stored row that stands for it.
    pub fn load_row(&mut self, open: &[u64], seeds: &[u64]) -> usize {
        let is_new = open != self.last_row;
        self.rows += usize::from(is_new);
        let columns = self.words[self.pitch..]
            .chunks_exact_mut(self.pitch)
            .zip(open.iter().zip(seeds));
        if is_new {
            for (column, (&open, &seeds)) in columns {
                column[self.rows] = Word {
                    open,
                    seeds: seeds & open,
                };
                column[self.rows + 1] = Word { open: 0, seeds: 0 };
            }
            open.clone_into(&mut self.last_row);
        } else {
            for (column, (&open, &seeds)) in columns {
                column[self.rows].seeds |= seeds & open;
            }
        }
        self.rows
    }

    /// Returns the words of a stored row's cells that are still open.
    pub fn open_row(&self, row: usize) -> impl Iterator<Item = u64> {
        self.words[self.pitch..]
            .chunks_exact(self.pitch)
            .take(self.stride)
            .map(move |column| column[row].open)
    }

    /// Returns the cells that have died in the first and the last row since the previous call.
    pub fn take_touches(&mut self) -> impl Iterator<Item = Touch> {
        self.touches.drain(..)
    }

    /// Returns the x of the first open cell along `side`, searching from the word that holds cell
    /// `from`.
    pub fn next_open(&self, side: Side, from: usize) -> Option<usize> {
        (from / 64..self.stride).find_map(|column| {
            let open = self.words[self.index_of(side, column)].open;
            (open != 0).then(|| 64 * column + open.trailing_zeros() as usize)
        })
    }

    /// Kills every region that holds one of the seeds that were loaded.
    pub fn flood_from_seeds(&mut self, progress: &Progress) -> Result<()> {
        for column in 0..self.stride {
            for index in self.index_of(Side::Top, column)..=self.index_of(Side::Bottom, column) {
                if self.words[index].seeds != 0 {
                    self.queue.push_back(index);
                    self.drain_queue(progress)?;
                }
            }
        }
        Ok(())
    }

    /// Kills the region that holds cell `x` of the band's first or last row.
    pub fn flood_from(&mut self, side: Side, x: usize, progress: &Progress) -> Result<()> {
        self.add_seeds(self.index_of(side, x / 64), 1 << (x % 64));
        self.drain_queue(progress)
    }

    fn row_of(&self, side: Side) -> usize {
        match side {
            Side::Top => 1,
            Side::Bottom => self.rows,
        }
    }

    fn index_of(&self, side: Side, column: usize) -> usize {
        (column + 1) * self.pitch + self.row_of(side)
    }

    fn drain_queue(&mut self, progress: &Progress) -> Result<()> {
        while let Some(index) = self.queue.pop_front() {
            self.visit(index);
            self.visits = self.visits.wrapping_add(1);
            if self.visits.is_multiple_of(1 << 12) {
                progress.check()?;
            }
        }
        Ok(())
    }

    /// Kills the runs that hold the seeds of word `start`, and walks down and then up its column
    /// for as long as cells die.
    #[inline]
    fn visit(&mut self, start: usize) {
        let seeds = std::mem::take(&mut self.words[start].seeds) & self.words[start].open;
        if seeds == 0 {
            return;
        }
        let killed = self.kill(start, seeds);
        let (column, row) = (start / self.pitch, start % self.pitch);
        for (side, direction) in [(Side::Bottom, 1), (Side::Top, -1)] {
            let (mut index, mut killed) = (start, killed);
            loop {
                index = self.follow_corridor(index, killed, direction);
                let next = index.wrapping_add_signed(direction);
                let seeds = widened(killed) & self.words[next].open;
                if seeds == 0 {
                    break;
                }
                killed = self.kill(next, seeds);
                self.add_seeds(index, widened(killed));
                index = next;
            }
            if index == start - row + self.row_of(side) {
                self.touches.push(Touch {
                    side,
                    column: column - 1,
                    cells: killed,
                });
            }
        }
    }

    /// Kills `killed` in each further word of the column that has exactly the same runs, and
    /// returns the index of the last word reached. Such words produce no new seeds, unless a run is
    /// at the word's edge, in which case this does nothing.
    #[inline]
    fn follow_corridor(&mut self, mut index: usize, killed: u64, direction: isize) -> usize {
        let (reach, is_at_edge) = (widened(killed), killed & (1 << 63 | 1) != 0);
        while !is_at_edge && self.words[index.wrapping_add_signed(direction)].open & reach == killed
        {
            index = index.wrapping_add_signed(direction);
            self.words[index].open ^= killed;
        }
        index
    }

    /// Kills the runs that hold `seeds`, seeds the columns on either side, and returns the cells
    /// that died.
    #[inline(always)]
    fn kill(&mut self, index: usize, seeds: u64) -> u64 {
        let open = self.words[index].open;
        let killed = if widened(seeds) & open == seeds {
            seeds
        } else {
            runs_with(seeds, open)
        };
        self.words[index].open = open & !killed;
        if killed & 1 != 0 {
            (index - self.pitch - 1..=index - self.pitch + 1)
                .for_each(|west| self.add_seeds(west, 1 << 63));
        }
        if killed >> 63 != 0 {
            (index + self.pitch - 1..=index + self.pitch + 1)
                .for_each(|east| self.add_seeds(east, 1));
        }
        killed
    }

    /// Makes seeds of those `cells` that are open in word `index`, and queues the word if it had
    /// none.
    #[inline]
    fn add_seeds(&mut self, index: usize, cells: u64) {
        let word = &mut self.words[index];
        if cells & word.open != 0 {
            if word.seeds == 0 {
                self.queue.push_back(index);
            }
            word.seeds |= cells & word.open;
        }
    }
}
