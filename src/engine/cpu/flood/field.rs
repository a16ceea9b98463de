//! The flood within one band: a scanline fill whose spans are whole words.
//!
//! Killing a word's seeds kills their whole runs at once, and death then walks straight up and down from there for
//! as long as it can. What it passes on the way waits in a queue, where seeds for the same word merge. Words are
//! stored by column, so that those walks stay in cache. A row that is open just where the one above it is shares its
//! fate, and so the two are stored as one.

use crate::progress::Progress;
use crate::{Result, memory};
use std::collections::VecDeque;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Word {
    /// Cells that death can still take.
    open: u64,
    /// Those that it is waiting to take.
    seeds: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Side {
    Top,
    Bottom,
}

/// Cells of the first or the last row that have died.
pub(super) struct Touch {
    pub side: Side,
    /// In words.
    pub column: usize,
    pub cells: u64,
}

#[derive(Default)]
pub(super) struct Field {
    /// Column after column, inside a border of closed words.
    words: Vec<Word>,
    pitch: usize,
    stride: usize,
    /// Those that are stored, which start at 1 in a column.
    rows: usize,
    /// As it was loaded.
    last_row: Vec<u64>,
    queue: VecDeque<usize>,
    touches: Vec<Touch>,
    visits: u32,
}

#[inline]
fn widened(cells: u64) -> u64 {
    cells | cells << 1 | cells >> 1
}

/// The whole runs of `open` that hold a seed.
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

impl Field {
    /// Starts a band of up to `most_rows`.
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

    /// Adds a row at the bottom, and returns where it is stored.
    pub fn load_row(&mut self, open: &[u64], seeds: &[u64]) -> usize {
        let is_new = open != self.last_row;
        self.rows += usize::from(is_new);
        let columns = self.words[self.pitch..].chunks_exact_mut(self.pitch).zip(open.iter().zip(seeds));
        if is_new {
            for (column, (&open, &seeds)) in columns {
                column[self.rows] = Word { open, seeds: seeds & open };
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

    /// The cells of a stored row that are still open.
    pub fn open_row(&self, row: usize) -> impl Iterator<Item = u64> {
        self.words[self.pitch..].chunks_exact(self.pitch).take(self.stride).map(move |column| column[row].open)
    }

    /// What has died along the sides since the last call.
    pub fn take_touches(&mut self) -> impl Iterator<Item = Touch> {
        self.touches.drain(..)
    }

    /// The first open cell along a side, in the word of `from` or later.
    pub fn next_open(&self, side: Side, from: usize) -> Option<usize> {
        (from / 64..self.stride).find_map(|column| {
            let open = self.words[self.index_of(side, column)].open;
            (open != 0).then(|| 64 * column + open.trailing_zeros() as usize)
        })
    }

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

    /// Kills the region that holds a cell of a side.
    pub fn flood_from(&mut self, side: Side, x: usize, progress: &Progress) -> Result<()> {
        self.offer(self.index_of(side, x / 64), 1 << (x % 64));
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
                self.offer(index, widened(killed));
                index = next;
            }
            if index == start - row + self.row_of(side) {
                self.touches.push(Touch { side, column: column - 1, cells: killed });
            }
        }
    }

    /// Kills on for as long as each word has just the same runs, which leaves nothing to pass on.
    #[inline]
    fn follow_corridor(&mut self, mut index: usize, killed: u64, direction: isize) -> usize {
        let (reach, is_at_edge) = (widened(killed), killed & (1 << 63 | 1) != 0);
        while !is_at_edge && self.words[index.wrapping_add_signed(direction)].open & reach == killed {
            index = index.wrapping_add_signed(direction);
            self.words[index].open ^= killed;
        }
        index
    }

    /// Kills the runs that hold `seeds`, tells the columns on either side, and returns what died.
    #[inline(always)]
    fn kill(&mut self, index: usize, seeds: u64) -> u64 {
        let open = self.words[index].open;
        let killed = if widened(seeds) & open == seeds { seeds } else { runs_with(seeds, open) };
        self.words[index].open = open & !killed;
        if killed & 1 != 0 {
            (index - self.pitch - 1..=index - self.pitch + 1).for_each(|west| self.offer(west, 1 << 63));
        }
        if killed >> 63 != 0 {
            (index + self.pitch - 1..=index + self.pitch + 1).for_each(|east| self.offer(east, 1));
        }
        killed
    }

    #[inline]
    fn offer(&mut self, index: usize, cells: u64) {
        let word = &mut self.words[index];
        if cells & word.open != 0 {
            if word.seeds == 0 {
                self.queue.push_back(index);
            }
            word.seeds |= cells & word.open;
        }
    }
}
