//! Keeps the population and the digest (a hash of the cells) for the CPU Life engine's store. Both
//! are sums over tiles, so only the tiles that may have changed are counted again.

use super::columns::Columns;
use super::geometry::{Geometry, Row, TILE_ROWS};
use super::tiles::TileSet;
use crate::board::hash::{GOLDEN, mix};
use crate::engine::Counts;
use crate::engine::cpu::simd::{InstructionSet, SimdJob, Vector};
use crate::{Result, memory};
use rayon::prelude::*;

/// Counting runs in parallel only if at least twice this many tiles are stale.
const TILES_PER_TASK: usize = 1 << 10;

/// A population and a digest. Both add up over tiles, with wrapping.
type Sums = [u64; 2];

fn add(a: Sums, b: Sums) -> Sums {
    [a[0].wrapping_add(b[0]), a[1].wrapping_add(b[1])]
}

/// The sums of every tile and their total, for either the even or the odd generations.
pub(super) struct TileCounts {
    /// The sums of each tile, column after column.
    tiles: Vec<Sums>,
    tile_rows: usize,
    total: Sums,
    /// The tiles whose sums may be out of date.
    stale: TileSet,
}

impl TileCounts {
    pub fn new(geometry: &Geometry) -> Result<Self> {
        let tiles = memory::zeroed(
            geometry.columns as u128 * geometry.tile_rows as u128,
            "the counts of the board's tiles",
        )?;
        Ok(Self {
            tiles,
            tile_rows: geometry.tile_rows,
            total: [0; 2],
            stale: TileSet::full(geometry),
        })
    }

    pub fn invalidate(&mut self, tiles: &TileSet) {
        self.stale.insert_all(tiles);
    }

    /// Counts the stale tiles again, and returns the counts of the whole board.
    pub fn update(&mut self, planes: &[Columns], simd: InstructionSet) -> Counts {
        let stale = &self.stale;
        let recount = |(column, tiles): (usize, &mut [Sums])| {
            simd.run(Recount {
                planes,
                stale,
                column,
                tiles,
            })
        };
        let change = if stale.len() < 2 * TILES_PER_TASK {
            self.tiles
                .chunks_mut(self.tile_rows)
                .enumerate()
                .map(recount)
                .fold([0; 2], add)
        } else {
            self.tiles
                .par_chunks_mut(self.tile_rows)
                .enumerate()
                .map(recount)
                .reduce(|| [0; 2], add)
        };
        self.total = add(self.total, change);
        self.stale.clear();
        Counts {
            population: self.total[0].into(),
            barriers: 0,
            digest: self.total[1],
        }
    }
}

/// The SIMD job that counts a column's stale tiles, and returns the change in the total.
struct Recount<'a> {
    planes: &'a [Columns],
    stale: &'a TileSet,
    column: usize,
    tiles: &'a mut [Sums],
}

impl SimdJob for Recount<'_> {
    type Output = Sums;

    #[inline(always)]
    fn run<V: Vector>(self) -> Sums {
        let mut change = [0; 2];
        for tile_row in self.stale.runs(self.column).flatten() {
            let number = (self.column * self.tiles.len() + tile_row) as u64;
            let mut sums = count(self.planes[0].tile(self.column, tile_row), number);
            if self.planes.len() > 1 {
                let mut dying = [[0; 4]; TILE_ROWS];
                for ages in self.planes[1..]
                    .iter()
                    .map(|plane| plane.tile(self.column, tile_row))
                {
                    sums[1] = mix(sums[1]).wrapping_add(count(ages, number)[1]);
                    for (dying, age) in dying.as_flattened_mut().iter_mut().zip(ages.as_flattened())
                    {
                        *dying |= age;
                    }
                }
                sums[0] += count(&dying, number)[0];
            }
            let old = std::mem::replace(&mut self.tiles[tile_row], sums);
            change = add(change, add(sums, old.map(u64::wrapping_neg)));
        }
        change
    }
}

/// Returns the sums of one plane of a tile. The tile's number seeds the digest, so that the same
/// cells hash differently in another place.
#[inline(always)]
fn count(rows: &[Row], tile: u64) -> Sums {
    let mut population = 0;
    let mut digests = [1, 2, 3, 4].map(|word: u64| (4 * tile + word).wrapping_mul(GOLDEN));
    for row in rows {
        for (digest, word) in digests.iter_mut().zip(row) {
            population += u64::from(word.count_ones());
            let product = u128::from(*digest ^ word) * u128::from(GOLDEN);
            *digest = product as u64 ^ (product >> 64) as u64;
        }
    }
    [
        population,
        digests.map(mix).into_iter().fold(0, u64::wrapping_add),
    ]
}
