//! What a camera sees: the share of set cells in square blocks about a pixel wide.

use super::bits::BitGrid;
use super::{Board, Rect};
use rayon::prelude::*;
use std::ops::{BitOr, BitXor};

/// A grid of blocks, each 2^`level` cells on a side and aligned to its own size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Blocks {
    pub level: u32,
    /// The top-left cell.
    pub x: i128,
    pub y: i128,
    pub columns: u32,
    pub rows: u32,
}

impl Blocks {
    /// The blocks that cover `area`. Rows start on a multiple of 128 cells, a whole GPU texel.
    pub fn covering(area: Rect, level: u32) -> Self {
        let (x, y) = (area.x >> level.max(7) << level.max(7), area.y >> level << level);
        let count = |cells: i128| (((cells - 1) >> level) + 1) as u32;
        Self { level, x, y, columns: count(area.right() - x), rows: count(area.bottom() - y) }
    }

    pub fn rect(self) -> Rect {
        let cells = |count: u32| i128::from(count) << self.level;
        Rect { x: self.x, y: self.y, width: cells(self.columns), height: cells(self.rows) }
    }

    pub fn len(self) -> usize {
        self.columns as usize * self.rows as usize
    }
}

/// Which byte of a block's shares counts what.
pub(crate) const ALIVE: usize = 0;
pub(crate) const BARRIERS: usize = 1;
pub(crate) const CHANGED: usize = 2;
/// No rule has both these and barriers.
pub(crate) const DYING: usize = BARRIERS;
/// The mean age of all the cells, as a share of the most that the board's planes could hold.
pub(crate) const AGE: usize = 3;

/// For each block in reading order, the shares of its cells from 0 to 255.
pub(crate) type Shares = Vec<[u8; 4]>;

/// A share as a byte that is 0 only for nothing at all, so that a lone glider still shows.
#[inline]
pub(crate) fn share_byte(share: f32) -> u8 {
    ((share * 255.0 + 0.5) as u8).max(u8::from(share > 0.0))
}

impl Board {
    /// Downsamples blocks that start inside the board; `earlier` is what change is measured against.
    pub(crate) fn downsample(&self, blocks: Blocks, earlier: Option<&BitGrid>) -> Shares {
        let mut shares = vec![[0; 4]; blocks.len()];
        downsample_into(&mut shares, ALIVE, blocks, &self.alive);
        if let Some(barriers) = &self.barriers {
            downsample_into(&mut shares, BARRIERS, blocks, barriers);
        }
        if let Some(earlier) = earlier {
            downsample_merged(&mut shares, CHANGED, blocks, &self.alive, std::slice::from_ref(earlier), u64::bitxor);
        }
        if let [first, others @ ..] = self.ages() {
            downsample_merged(&mut shares, DYING, blocks, first, others, u64::bitor);
            self.downsample_ages(&mut shares, blocks);
        }
        shares
    }

    fn downsample_ages(&self, shares: &mut Shares, blocks: Blocks) {
        let mut sums = vec![0u32; shares.len()];
        for (bit, plane) in self.ages.iter().enumerate() {
            downsample_into(shares, AGE, blocks, plane);
            for (sum, share) in sums.iter_mut().zip(shares.iter()) {
                *sum += u32::from(share[AGE]) << bit;
            }
        }
        let full = f32::from(u8::MAX) * ((1u32 << self.ages.len()) - 1) as f32;
        for (share, sum) in shares.iter_mut().zip(sums) {
            share[AGE] = share_byte(sum as f32 / full);
        }
    }
}

/// Downsamples the set cells of `grid` into one channel.
pub(crate) fn downsample_into(shares: &mut Shares, channel: usize, blocks: Blocks, grid: &BitGrid) {
    downsample_merged(shares, channel, blocks, grid, &[], u64::bitor);
}

/// The same, after each of `others` has been merged into it.
fn downsample_merged(
    shares: &mut Shares,
    channel: usize,
    blocks: Blocks,
    grid: &BitGrid,
    others: &[BitGrid],
    merge: impl Fn(u64, u64) -> u64 + Sync,
) {
    let (side, size) = (1u64 << blocks.level, grid.size());
    let words = blocks.x as usize / 64..((blocks.rect().right() as usize).div_ceil(64)).min(grid.stride());
    let start_row = || (Counter::new(blocks.level, words.len()), vec![0; words.len()]);
    let rows = shares.par_chunks_mut(blocks.columns as usize).enumerate().with_min_len(16);
    rows.for_each_init(start_row, |(counter, merged), (row, shares)| {
        let top = blocks.y as u64 + row as u64 * side;
        let bottom = (top + side).min(size.height.into());
        counter.sums.fill([0; 2]);
        for y in top as u32..bottom as u32 {
            let mut cells = &grid.row(y)[words.clone()];
            if !others.is_empty() {
                merged.copy_from_slice(cells);
                for other in others {
                    for (word, &more) in merged.iter_mut().zip(&other.row(y)[words.clone()]) {
                        *word = merge(*word, more);
                    }
                }
                cells = merged;
            }
            counter.add(cells);
        }
        let width = u64::from(size.width) - blocks.x as u64;
        let per_cell = |columns: u64| 1.0 / (columns * (bottom - top)) as f32;
        let whole_block = per_cell(side);
        for (column, share) in shares.iter_mut().enumerate() {
            let left = width - column as u64 * side;
            let scale = if left < side { per_cell(left) } else { whole_block };
            share[channel] = share_byte(counter.count(column) as f32 * scale);
        }
    });
}

/// Counts all the blocks in a word at once. Even and odd blocks are summed apart, which leaves
/// each sum twice its block's width to grow in.
struct Counter {
    level: u32,
    sums: Vec<[u64; 2]>,
}

/// The low half of every group of 2, 4, ... 64 bits.
const LOW_HALVES: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

impl Counter {
    fn new(level: u32, words: usize) -> Self {
        Self { level, sums: vec![[0; 2]; words] }
    }

    fn add(&mut self, row: &[u64]) {
        let by_level = [Self::add_at::<0>, Self::add_at::<1>, Self::add_at::<2>, Self::add_at::<3>, Self::add_at::<4>];
        by_level.get(self.level as usize).copied().unwrap_or(Self::add_at::<5>)(self, row);
    }

    fn add_at<const LEVEL: usize>(&mut self, row: &[u64]) {
        for (sums, &word) in self.sums.iter_mut().zip(row) {
            let halves =
                |counts: u64, level: usize| [counts, counts >> (1 << level)].map(|half| half & LOW_HALVES[level]);
            let counts = (0..LEVEL).fold(word, |counts, level| halves(counts, level).iter().sum());
            let [even, odd] = halves(counts, LEVEL);
            *sums = [sums[0] + even, sums[1] + odd];
        }
    }

    #[inline]
    fn count(&self, block: usize) -> u64 {
        let bit = block << self.level;
        if self.level >= 6 {
            return self.sums[bit / 64..].iter().take(1 << (self.level - 6)).flatten().sum();
        }
        let width = 2 << self.level;
        self.sums[bit / 64][block % 2] >> (bit % 64 / width * width) & (!0 >> (64 - width))
    }
}
