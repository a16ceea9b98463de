//! Provides a sparse set of cells that can be filled in any order. It is a hash map of *tiles* of
//! 64 x 64 bits, so empty space takes no memory. File readers gather cells in it before they build
//! a `Board` or a `Pattern`, and the census uses it for quick access to the plane.

use super::Pattern;
use crate::board::bits::{BitGrid, low_bits};
use crate::board::{Board, Rect, Size, State, planes_for_age};
use crate::{Result, memory};
use rustc_hash::FxHashMap;

/// The bytes that one tile takes: its cells, and an allowance for its entry in the map.
const TILE_BYTES: u128 = 512 + 128;
/// The number of tiles that are made between two checks of the available memory.
const TILES_PER_CHECK: usize = 1 << 17;

/// A set of cells, stored in tiles of 64 x 64. A tile's key is its column and row, counted in
/// tiles.
#[derive(Default)]
pub(crate) struct Tiles {
    tiles: FxHashMap<(i128, i128), Box<[u64; 64]>>,
}

impl Tiles {
    /// ORs `bits` into row `y` from column `x` on. Fails if memory is short.
    #[inline]
    pub fn or_word(&mut self, x: i128, y: i128, bits: u64) -> Result<()> {
        let spread = u128::from(bits) << (x & 63);
        for (column, part) in [
            (x >> 6, spread as u64),
            ((x >> 6) + 1, (spread >> 64) as u64),
        ] {
            if part != 0 {
                let before = self.tiles.len();
                self.tiles
                    .entry((column, y >> 6))
                    .or_insert_with(|| Box::new([0; 64]))[(y & 63) as usize] |= part;
                if self.tiles.len() > before && self.tiles.len().is_multiple_of(TILES_PER_CHECK) {
                    // The cells must fit once more, since they are copied into a board or a tree.
                    memory::require(
                        (self.tiles.len() + TILES_PER_CHECK) as u128 * TILE_BYTES,
                        "the pattern",
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Sets `length` cells of row `y`, from column `x` on. Fails if memory is short.
    pub fn add_run(&mut self, x: i128, y: i128, length: i128) -> Result<()> {
        memory::require(
            (length as u128 / 64).saturating_mul(2 * TILE_BYTES),
            format_args!("a run of {length} live cells"),
        )?;
        (0..length).step_by(64).try_for_each(|done| {
            self.or_word(x + done, y, low_bits((length - done).min(64) as i64))
        })
    }

    pub fn united_with(mut self, other: Self) -> Result<Self> {
        other
            .into_words()
            .try_for_each(|(x, y, bits)| self.or_word(x, y, bits))?;
        Ok(self)
    }

    /// Returns the 64 cells of row `y` from column `x` on.
    pub fn word_at(&self, x: i128, y: i128) -> u64 {
        let word = |column: i128| {
            self.tiles
                .get(&(column, y >> 6))
                .map_or(0, |tile| tile[(y & 63) as usize])
        };
        ((u128::from(word(x >> 6)) | u128::from(word((x >> 6) + 1)) << 64) >> (x & 63)) as u64
    }

    pub fn population(&self) -> u64 {
        self.tiles
            .values()
            .flat_map(|tile| tile.iter())
            .map(|row| u64::from(row.count_ones()))
            .sum()
    }

    /// Returns the top-left cell of each tile that holds any cells, in reading order.
    pub fn corners(&self) -> Vec<[i128; 2]> {
        let mut corners: Vec<[i128; 2]> = self
            .tiles
            .keys()
            .map(|(column, row)| [column << 6, row << 6])
            .collect();
        corners.sort_unstable_by_key(|&[x, y]| (y, x));
        corners
    }

    pub fn bounds(&self) -> Option<Rect> {
        let boxes = self.tiles.iter().filter_map(|(&(column, row), tile)| {
            Rect::around_bits(column << 6, row << 6, &tile[..])
        });
        boxes.reduce(Rect::union)
    }

    /// Lists the non-zero words, each after the column and row of its bit 0, in no fixed order.
    fn into_words(self) -> impl Iterator<Item = (i128, i128, u64)> {
        self.tiles.into_iter().flat_map(|((column, row), tile)| {
            (row << 6..)
                .zip(*tile)
                .filter(|&(_, bits)| bits != 0)
                .map(move |(y, bits)| (column << 6, y, bits))
        })
    }

    /// Returns a grid of the cells moved by `dx`, `dy`, which must put them all inside `size`.
    pub fn into_grid(self, size: Size, dx: i128, dy: i128) -> Result<BitGrid> {
        let mut grid = BitGrid::new(size)?;
        self.into_words()
            .for_each(|(x, y, bits)| grid.or_word((x + dx) as i64, (y + dy) as i64, bits));
        Ok(grid)
    }

    /// Returns a pattern of the cells moved by `dx`, `dy`.
    pub fn into_pattern(self, dx: i128, dy: i128) -> Result<Pattern> {
        // A tree's squares start one row below multiples of their size.
        let mut aligned = Self::default();
        self.into_words()
            .try_for_each(|(x, y, bits)| aligned.or_word(x + dx, y + dy - 1, bits))?;
        Pattern::from_tiles(aligned.tiles)
    }
}

/// A sparse set of live and dying cells. It has one [`Tiles`] for the live cells, and one for each
/// bit of the dying cells' ages.
#[derive(Default)]
pub(crate) struct StateTiles {
    pub alive: Tiles,
    ages: Vec<Tiles>,
}

impl From<Tiles> for StateTiles {
    fn from(alive: Tiles) -> Self {
        Self {
            alive,
            ages: Vec::new(),
        }
    }
}

impl StateTiles {
    /// Puts `length` cells of row `y`, from column `x` on, in a dying state. If `state` is not a
    /// dying one, nothing is added.
    pub fn add_dying_run(&mut self, x: i128, y: i128, length: i128, state: State) -> Result<()> {
        self.ages.resize_with(
            self.ages.len().max(planes_for_age(state.age())),
            Tiles::default,
        );
        for (_, plane) in self
            .ages
            .iter_mut()
            .enumerate()
            .filter(|(bit, _)| state.age() >> bit & 1 == 1)
        {
            plane.add_run(x, y, length)?;
        }
        Ok(())
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.ages
            .iter()
            .chain([&self.alive])
            .filter_map(Tiles::bounds)
            .reduce(Rect::union)
    }

    /// Returns a board of the cells in `area`, which must hold them all.
    pub fn into_board(self, area: Rect) -> Result<Board> {
        let grid = |tiles: Tiles| tiles.into_grid(area.size()?, -area.x, -area.y);
        let ages = self.ages.into_iter().map(grid).collect::<Result<_>>()?;
        Ok(Board::from_planes(grid(self.alive)?, None).with_ages(ages))
    }

    /// Returns a pattern of the cells moved by `dx`, `dy`.
    pub fn into_pattern(self, dx: i128, dy: i128) -> Result<Pattern> {
        let ages = self
            .ages
            .into_iter()
            .map(|tiles| tiles.into_pattern(dx, dy))
            .collect::<Result<_>>()?;
        Ok(self.alive.into_pattern(dx, dy)?.with_ages(ages))
    }
}
