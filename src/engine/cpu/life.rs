//! Life in blocks that stay in cache for several generations.
//!
//! A block is copied out with a margin, run between two scratch buffers while the margin's wrong
//! cells creep inwards, and copied back. So main memory is crossed once for many generations, and
//! the kernel never sees an edge.

use super::circuit::{Bits, Circuit, Conway, Polynomial, add_rows};
use super::simd::{InstructionSet, SimdJob, Vector};
use crate::board::bits::{BitGrid, WORDS_PER_TASK, word_at};
use crate::engine::host::HostBoard;
use crate::engine::{Engine, LifeEngine, Steps, Store};
use crate::{Board, Cells, Edges, LifeRule, Result};
use rayon::prelude::*;
use std::cell::RefCell;
use std::ops::Range;

/// Generations per visit. The margin, a word on each side, would allow 64.
const DEPTH: u32 = 16;
/// A block's size at most; two copies fit a 512 KiB cache.
const BLOCK_WORDS: usize = 70;
const BLOCK_ROWS: usize = 256;
/// Rows that the kernel walks down before it moves right, so that they stay in the first-level cache.
const WALK_ROWS: usize = 48;
/// Words in the widest vector, and in a cache line.
const LINE: usize = 8;

pub(crate) struct Life {
    store: HostBoard,
    back: BitGrid,
    rule: LifeRule,
    wraps: bool,
    simd: InstructionSet,
}

impl Life {
    pub fn new(board: Board, rule: LifeRule, edges: Edges, simd: InstructionSet) -> Result<Self> {
        Ok(Self {
            back: BitGrid::new(board.size())?,
            store: HostBoard::new(board),
            rule,
            wraps: edges == Edges::Wrap,
            simd,
        })
    }
}

impl Engine for Life {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let Self { rule, wraps, simd, .. } = *self;
        self.store.ping_pong(&mut self.back, steps, DEPTH, |from, to, depth| {
            match rule {
                LifeRule::CONWAY => step(from, to, depth as usize, wraps, simd, Conway),
                _ => step(from, to, depth as usize, wraps, simd, Polynomial::new(rule)),
            }
            Ok(())
        })
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.store.board.paste(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        Ok(Cells::Finite(self.store.board))
    }
}

impl LifeEngine for Life {
    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.store.keep_lookback(keep)
    }
}

fn step(from: &BitGrid, to: &mut BitGrid, depth: usize, wraps: bool, simd: InstructionSet, circuit: impl Circuit) {
    thread_local!(static SCRATCH: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) });
    let (stride, height, threads) = (from.stride(), from.size().height as usize, rayon::current_num_threads());
    // The same number of bands for every thread, unless that makes them mostly margin.
    let band_rows = height.div_ceil(height.div_ceil(BLOCK_ROWS).next_multiple_of(threads)).max(4 * depth);
    let least_bands = WORDS_PER_TASK.div_ceil(band_rows * stride * depth);
    to.words_mut().par_chunks_mut(band_rows * stride).enumerate().with_min_len(least_bands).for_each(
        |(band, output)| {
            SCRATCH.with_borrow_mut(|scratch| {
                simd.run(Band { from, top: band * band_rows, output, depth, wraps, circuit, scratch })
            });
        },
    );
}

/// Whole rows of the board, for one thread.
struct Band<'a, C> {
    from: &'a BitGrid,
    top: usize,
    output: &'a mut [u64],
    depth: usize,
    wraps: bool,
    circuit: C,
    scratch: &'a mut Vec<u64>,
}

impl<C: Circuit> SimdJob for Band<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { from, top, output, depth, wraps, circuit, scratch } = self;
        let (stride, height, last_mask) = (from.stride(), from.size().height as usize, from.last_word_mask());
        let rows = output.len() / stride + 2 * depth;
        // With dead edges, only the rows of the board are computed, and the rest stay 0.
        let live_rows = if wraps { 0..rows } else { depth.saturating_sub(top)..rows.min(height + depth - top) };
        for left in (0..stride).step_by(BLOCK_WORDS) {
            let words = left..stride.min(left + BLOCK_WORDS);
            let pitch = (words.len() + 2).next_multiple_of(V::WORDS);
            let (mut current, mut next) = two_buffers(scratch, (rows + 2) * pitch + LINE);
            for (row, (cells, spare)) in
                current[LINE..].chunks_mut(pitch).zip(next[LINE..].chunks_mut(pitch)).take(rows).enumerate()
            {
                if live_rows.contains(&row) {
                    let y = (top as i64 + row as i64 - depth as i64).rem_euclid(height as i64);
                    copy_with_margins(from, y as u32, words.clone(), wraps, cells);
                } else {
                    cells.fill(0);
                    spare.fill(0);
                }
            }
            for generation in 1..=depth {
                let valid = live_rows.start.max(generation)..live_rows.end.min(rows - generation);
                for first in valid.clone().step_by(WALK_ROWS) {
                    let (start, end) = (LINE + first * pitch, LINE + valid.end.min(first + WALK_ROWS) * pitch);
                    for column in (0..pitch).step_by(V::WORDS) {
                        walk_down::<V>(
                            &current[start + column - pitch - 1..],
                            &mut next[start + column..end + column],
                            pitch,
                            circuit,
                        );
                    }
                }
                if !wraps {
                    let rows = next[LINE..].chunks_mut(pitch).take(valid.end).skip(valid.start);
                    rows.for_each(|row| clear_outside(row, left, stride, last_mask));
                }
                std::mem::swap(&mut current, &mut next);
            }
            for (output, cells) in output.chunks_mut(stride).zip(current[LINE + depth * pitch..].chunks(pitch)) {
                output[words.clone()].copy_from_slice(&cells[1..=words.len()]);
                if words.end == stride {
                    output[stride - 1] &= last_mask;
                }
            }
        }
    }
}

/// Two buffers that start on cache lines.
fn two_buffers(scratch: &mut Vec<u64>, words: usize) -> (&mut [u64], &mut [u64]) {
    let words = words.next_multiple_of(LINE);
    scratch.resize(scratch.len().max(2 * words + LINE), 0);
    let skip = scratch.as_ptr().align_offset(LINE * 8).min(LINE);
    scratch[skip..].split_at_mut(words)
}

/// Copies `words` of a row, with a word more on each side.
#[inline(always)]
fn copy_with_margins(from: &BitGrid, y: u32, words: Range<usize>, wraps: bool, cells: &mut [u64]) {
    let (row, width) = (from.row(y), i64::from(from.size().width));
    cells[1..=words.len()].copy_from_slice(&row[words.clone()]);
    // The last word is here because the board may end inside it.
    for index in [0, words.len(), words.len() + 1] {
        let x = (words.start + index) as i64 * 64 - 64;
        cells[index] = word_at(row, x);
        if wraps && (x < 0 || x + 64 > width) {
            let first = x.rem_euclid(width);
            cells[index] = (0..)
                .map(|laps| first - laps * width)
                .take_while(|&x| x > -64)
                .fold(0, |word, x| word | word_at(row, x));
        }
    }
}

/// Clears the cells of a scratch row that lie left or right of the board.
#[inline(always)]
fn clear_outside(row: &mut [u64], left: usize, stride: usize, last_mask: u64) {
    if left == 0 {
        row[0] = 0;
    }
    for (word, mask) in row.iter_mut().skip(stride - left).zip([last_mask, 0]) {
        *word &= mask;
    }
}

/// A row's cells, and the sums of each with its two neighbours. `words` starts a word before them.
#[inline(always)]
fn sum_across<V: Vector>(words: &[u64]) -> (V, [V; 2]) {
    let words = &words[..V::WORDS + 2];
    let cells = V::load(&words[1..]);
    (cells, Bits::add(cells.west(V::load(words)), cells.east(V::load(&words[2..])), cells))
}

/// One generation of a column one vector wide. `source` starts a row above it and a word to its left.
///
/// It takes two rows at a time, because both need the sum of the same two.
#[inline(always)]
fn walk_down<V: Vector>(source: &[u64], target: &mut [u64], pitch: usize, circuit: impl Circuit) {
    // Stated once here, this spares the loop its bounds checks.
    let (first, second) = (..V::WORDS, pitch..pitch + V::WORDS);
    assert!((V::WORDS..=2 * BLOCK_WORDS).contains(&pitch));
    let (_, mut above) = sum_across::<V>(source);
    let (mut middle, mut level) = sum_across::<V>(&source[pitch..]);
    let (mut source, mut target) = (&source[2 * pitch..], target);
    while target.len() >= 2 * pitch && source.len() >= 2 * pitch + 2 {
        let ((next_middle, below), (last_middle, further)) =
            (sum_across::<V>(source), sum_across::<V>(&source[pitch..]));
        let pair = add_rows(level, below);
        circuit.next(pair, above, middle).store(&mut target[first]);
        circuit.next(pair, further, next_middle).store(&mut target[second.clone()]);
        (above, level, middle) = (below, further, last_middle);
        (source, target) = (&source[2 * pitch..], &mut target[2 * pitch..]);
    }
    if target.len() >= pitch {
        circuit.next(add_rows(level, sum_across::<V>(source).1), above, middle).store(target);
    }
}
