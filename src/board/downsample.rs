//! Downsamples a board on the CPU for drawing. The visible area is cut into square *blocks* that
//! are about a pixel wide. For each block, the result holds the *shares* (fractions) of its cells
//! that are alive, barriers, changed or dying, with one byte for each of these channels.

use super::bits::BitGrid;
use super::{Board, Rect};
use rayon::prelude::*;
use std::ops::{BitOr, BitXor};

/// A grid of blocks, each 2^`level` cells on a side and aligned to its own size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Blocks {
    pub level: u32,
    /// The column of the top-left cell.
    pub x: i128,
    /// The row of the top-left cell.
    pub y: i128,
    pub columns: u32,
    pub rows: u32,
}

impl Blocks {
    /// Returns the blocks that cover `area`. Their left edge is a multiple of 128 cells, which is a
    /// whole GPU texel.
    pub fn covering(area: Rect, level: u32) -> Self {
        let (x, y) = (
            area.x >> level.max(7) << level.max(7),
            area.y >> level << level,
        );
        let count = |cells: i128| (((cells - 1) >> level) + 1) as u32;
        Self {
            level,
            x,
            y,
            columns: count(area.right() - x),
            rows: count(area.bottom() - y),
        }
    }

    pub fn rect(self) -> Rect {
        let cells = |count: u32| i128::from(count) << self.level;
        Rect {
            x: self.x,
            y: self.y,
            width: cells(self.columns),
            height: cells(self.rows),
        }
    }

    pub fn len(self) -> usize {
        self.columns as usize * self.rows as usize
    }
}

/// The channel of live cells. Each channel is an index into a block's four bytes.
pub(crate) const ALIVE: usize = 0;
pub(crate) const BARRIERS: usize = 1;
/// The channel of cells that differ from an earlier generation.
pub(crate) const CHANGED: usize = 2;
/// The channel of dying cells. It can be that of barriers, because no rule has both.
pub(crate) const DYING: usize = BARRIERS;
/// The channel of the mean age of all the block's cells, as a share of the greatest age that the
/// board's age planes could hold.
pub(crate) const AGE: usize = 3;

/// The four channels of each block, in reading order. A share runs from 0 to 255.
pub(crate) type Shares = Vec<[u8; 4]>;

/// Converts a share from 0 to 1 into a byte. Only a share of exactly 0 gives 0, so that a lone
/// glider still shows.
#[inline]
pub(crate) fn share_byte(share: f32) -> u8 {
    ((share * 255.0 + 0.5) as u8).max(u8::from(share > 0.0))
}

impl Board {
    /// Returns the shares of `blocks`, each of which must start inside the board. The `CHANGED`
    /// channel compares the live cells with `earlier`.
    pub(crate) fn downsample(&self, blocks: Blocks, earlier: Option<&BitGrid>) -> Shares {
        let mut shares = vec![[0; 4]; blocks.len()];
        downsample_into(&mut shares, ALIVE, blocks, &self.alive);
        if let Some(barriers) = &self.barriers {
            downsample_into(&mut shares, BARRIERS, blocks, barriers);
        }
        if let Some(earlier) = earlier {
            downsample_merged(
                &mut shares,
                CHANGED,
                blocks,
                &self.alive,
                std::slice::from_ref(earlier),
                u64::bitxor,
            );
        }
        if let [first, others @ ..] = self.ages() {
            downsample_merged(&mut shares, DYING, blocks, first, others, u64::bitor);
            self.downsample_ages(&mut shares, blocks);
        }
        shares
    }

    /// Fills the `AGE` channel, by summing each age plane's shares with the weight of its bit.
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

/// Downsamples `grid` into one channel, after combining each of `others` into it with `merge`.
fn downsample_merged(
    shares: &mut Shares,
    channel: usize,
    blocks: Blocks,
    grid: &BitGrid,
    others: &[BitGrid],
    merge: impl Fn(u64, u64) -> u64 + Sync,
) {
    let (side, size) = (1u64 << blocks.level, grid.size());
    let words =
        blocks.x as usize / 64..((blocks.rect().right() as usize).div_ceil(64)).min(grid.stride());
    let start_row = || {
        (
            Counter::new(blocks.level, words.len()),
            vec![0; words.len()],
        )
    };
    let rows = shares
        .par_chunks_mut(blocks.columns as usize)
        .enumerate()
        .with_min_len(16);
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
            let scale = if left < side {
                per_cell(left)
            } else {
                whole_block
            };
            share[channel] = share_byte(counter.count(column) as f32 * scale);
        }
    });
}

/// An accumulator that counts the set cells of all the blocks in a word at once, row after row.
/// Even and odd blocks are summed separately, which gives each sum a field twice as wide as its
/// block, so that it cannot overflow.
struct Counter {
    level: u32,
    /// The packed sums of the even and of the odd blocks, for each word of a row.
    sums: Vec<[u64; 2]>,
}

/// The masks of the low half of every group of 2, 4, ... 64 bits.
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
        Self {
            level,
            sums: vec![[0; 2]; words],
        }
    }

    fn add(&mut self, row: &[u64]) {
        let by_level = [
            Self::add_at::<0>,
            Self::add_at::<1>,
            Self::add_at::<2>,
            Self::add_at::<3>,
            Self::add_at::<4>,
        ];
        by_level
            .get(self.level as usize)
            .copied()
            .unwrap_or(Self::add_at::<5>)(self, row);
    }

    /// Adds a row's cells, counted in fields of 2^`LEVEL` bits.
    fn add_at<const LEVEL: usize>(&mut self, row: &[u64]) {
        for (sums, &word) in self.sums.iter_mut().zip(row) {
            let halves = |counts: u64, level: usize| {
                [counts, counts >> (1 << level)].map(|half| half & LOW_HALVES[level])
            };
            let counts = (0..LEVEL).fold(word, |counts, level| halves(counts, level).iter().sum());
            let [even, odd] = halves(counts, LEVEL);
            *sums = [sums[0] + even, sums[1] + odd];
        }
    }

    /// Returns the number of set cells that have been added to the block in this column.
    #[inline]
    fn count(&self, block: usize) -> u64 {
        let bit = block << self.level;
        if self.level >= 6 {
            return self.sums[bit / 64..]
                .iter()
                .take(1 << (self.level - 6))
                .flatten()
                .sum();
        }
        let width = 2 << self.level;
        self.sums[bit / 64][block % 2] >> (bit % 64 / width * width) & (!0 >> (64 - width))
    }
}
