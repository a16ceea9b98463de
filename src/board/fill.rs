//! Generates the starting boards of a `Recipe`: random soups here, and corridors through `maze`. A
//! seed must give the same board in every release, so the output of this code must never change.

use super::bits::BitGrid;
use super::hash::{GOLDEN, combine, mix};
use super::{Board, Size, maze};
use crate::Result;
use crate::named::impl_names;
use crate::progress::Progress;
use strum::{Display, IntoStaticStr, VariantArray};

/// The way in which a generated board is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Fill {
    /// Each cell is chosen at random, independently of the others.
    Random,
    /// All cells are dead.
    Empty,
    /// The board is a perfect maze, which has exactly one path between any two places.
    Maze,
    /// The board is one corridor that winds inwards.
    Spiral,
    /// The board is one corridor that runs to and fro.
    Serpentine,
}
impl_names!(Fill, "fill");

/// Generates a board. `barriers` is the share of barriers for barrier death, and `None` for other
/// rules.
///
/// In barrier death, the walls of a corridor are barriers, and the corridor is alive except for its
/// top-left cell. Under other rules the walls are the live cells.
pub(crate) fn generate(
    size: Size,
    fill: Fill,
    seed: u64,
    density: f64,
    barriers: Option<f64>,
    progress: &Progress,
) -> Result<Board> {
    progress.begin(size.height.into());
    let corridors = match fill {
        Fill::Empty => return Board::new(size),
        Fill::Random => return random(size, seed, density, barriers, progress),
        Fill::Maze => maze::perfect(size, seed, progress)?,
        Fill::Spiral => maze::spiral(size, progress)?,
        Fill::Serpentine => maze::serpentine(size, progress)?,
    };
    let mut walls = corridors.try_clone()?;
    walls.invert();
    if barriers.is_none() {
        return Ok(Board::from_planes(walls, None));
    }
    let mut alive = corridors;
    alive.set(0, 0, false);
    Ok(Board::from_planes(alive, Some(walls)))
}

fn random(
    size: Size,
    seed: u64,
    density: f64,
    barriers: Option<f64>,
    progress: &Progress,
) -> Result<Board> {
    let barriers = barriers
        .map(|share| noise(size, combine([seed, 1]), share, progress))
        .transpose()?;
    let mut alive = noise(size, combine([seed, 0]), density, progress)?;
    if let Some(barriers) = &barriers {
        alive.update_rows(|y, row| {
            row.iter_mut()
                .zip(barriers.row(y))
                .for_each(|(word, barrier)| *word &= !barrier)
        });
    }
    Ok(Board::from_planes(alive, barriers))
}

/// Returns a grid in which each cell is set with the given chance. Each word depends only on the
/// key and its own position, so the number of threads cannot change the result.
fn noise(size: Size, key: u64, chance: f64, progress: &Progress) -> Result<BitGrid> {
    let threshold = (chance * 2f64.powi(32)).round() as u64;
    let mut grid = BitGrid::new(size)?;
    progress.begin(size.height.into());
    grid.update_rows_with_progress(progress, |y, row| {
        for (index, word) in row.iter_mut().enumerate() {
            *word = bits_below(threshold, mix(key ^ mix(u64::from(y) << 32 | index as u64)));
        }
    })?;
    Ok(grid)
}

/// Returns a word in which each bit is set with a chance of `threshold` in 2^32.
///
/// It compares 64 random 32-bit numbers with `threshold` at once, from the top bit down. Each round
/// decides half of the remaining comparisons, so a word takes about seven rounds.
#[inline]
fn bits_below(threshold: u64, mut state: u64) -> u64 {
    let Ok(mut rest) = u32::try_from(threshold) else {
        return !0;
    };
    let (mut below, mut tied) = (0, !0u64);
    while rest != 0 && tied != 0 {
        state = state.wrapping_add(GOLDEN);
        let (random, bit) = (mix(state), if rest >> 31 == 1 { !0 } else { 0 });
        below |= tied & bit & !random;
        tied &= !(random ^ bit);
        rest <<= 1;
    }
    below
}
