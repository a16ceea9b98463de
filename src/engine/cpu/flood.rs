//! The fixed point of barrier death, as a scanline fill whose spans are whole words.
//!
//! The cells that die in the first turn are the seeds. Killing a word's seeds kills their whole
//! runs at once, and death then walks straight up and down from there for as long as it can. What it
//! passes on the way waits in a queue, where seeds for the same word merge. Words are stored by
//! column, so that those walks stay in cache.

use super::turn::Planes;
use crate::progress::Progress;
use crate::{BarrierRule, Board, Result, memory};
use rayon::prelude::*;
use std::collections::VecDeque;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Word {
    /// Cells that death can still take.
    open: u64,
    /// Those that it is waiting to take.
    seeds: u64,
}

struct Field {
    /// Column after column, inside a border of closed words.
    words: Vec<Word>,
    pitch: usize,
    queue: VecDeque<usize>,
}

/// Rows that are turned between the two layouts at a time.
const BAND: usize = 128;

pub(super) fn solve(board: &mut Board, rule: BarrierRule, progress: &Progress) -> Result<()> {
    let (stride, height) = (board.alive().stride(), board.size().height as usize);
    let pitch = height + 2;
    let mut words: Vec<Word> =
        memory::zeroed((stride as u128 + 2) * pitch as u128, format_args!("the flood of a {} board", board.size()))?;
    let planes = Planes::new(board, rule);

    // Each band of rows owns a slice of every column.
    let mut bands: Vec<Vec<&mut [Word]>> = (0..height.div_ceil(BAND)).map(|_| Vec::with_capacity(stride)).collect();
    for column in words.chunks_mut(pitch).skip(1).take(stride) {
        bands.iter_mut().zip(column[1..=height].chunks_mut(BAND)).for_each(|(band, part)| band.push(part));
    }
    // At risk are the mortal cells and the enclosed ones. What is still open at the end survives.
    let at_risk = bands.into_par_iter().enumerate().map(|(band, columns)| {
        let rows: Vec<u32> = (band * BAND..height.min(band * BAND + BAND)).map(|y| y as u32).collect();
        let mut dying = planes.dying_in(&rows)?;
        let mut open = vec![0; dying.len()];
        open.chunks_mut(stride).zip(&rows).for_each(|(open, &y)| planes.mortal(y, open));
        for (index, column) in columns.into_iter().enumerate() {
            for (row, word) in column.iter_mut().enumerate() {
                let at = row * stride + index;
                *word = Word { open: open[at], seeds: dying[at] & open[at] };
            }
        }
        dying.iter_mut().zip(open).for_each(|(at_risk, open)| *at_risk |= open);
        Ok(dying)
    });
    let at_risk: Vec<Vec<u64>> = at_risk.collect::<Result<_>>()?;

    let mut field = Field { words, pitch, queue: VecDeque::new() };
    field.flood(progress)?;

    board.kill_in_bands(BAND, |band| {
        let mut dying = at_risk[band].clone();
        for index in 0..stride {
            let column = &field.words[(index + 1) * pitch + 1 + band * BAND..];
            for (word, dying) in column.iter().zip(dying[index..].iter_mut().step_by(stride)) {
                *dying &= !word.open;
            }
        }
        dying
    });
    Ok(())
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
    fn flood(&mut self, progress: &Progress) -> Result<()> {
        let mut visits = 0u32;
        let mut first = 0;
        while let Some(skipped) = self.words[first..].iter().position(|word| word.seeds != 0) {
            first += skipped;
            let mut next = Some(first);
            while let Some(index) = next {
                self.visit(index);
                next = self.queue.pop_front();
                visits = visits.wrapping_add(1);
                if visits.is_multiple_of(1 << 12) {
                    progress.check()?;
                }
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
        for direction in [1, -1] {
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
    #[inline]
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
