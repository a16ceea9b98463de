//! One bit plane in the CPU Life engine's layout, and the conversion between that layout and the
//! plain rows of a [`Board`]. The layout has columns of 224 cells, whose rows are four interleaved
//! words (see `geometry`). The engine's store converts cells here whenever they are written or
//! read.

use super::geometry::{COLUMN_CELLS, Geometry, HALO, Row, TILE_ROWS};
use super::tiles::tiles_under;
use crate::board::bits::{BitGrid, WORDS_PER_TASK, low_bits, word_at};
use crate::board::interleave::{deinterleave, interleave};
use crate::board::{Board, Rect};
use crate::engine::cpu::simd::{InstructionSet, SimdJob, Vector};
use crate::{Result, memory};
use rayon::prelude::*;
use std::ops::Range;

/// The number of 32-bit pieces of a plain row that one column's own cells fill.
const PIECES: usize = COLUMN_CELLS / 32;
/// The number of rows that are converted together, so that both layouts are walked in cache.
const BAND_ROWS: usize = 4 * TILE_ROWS;

/// One bit plane of the board, stored column after column, each from its top row down.
pub(super) struct Columns {
    rows: Vec<Row>,
    height: usize,
}

impl Columns {
    pub fn new(geometry: &Geometry) -> Result<Self> {
        let rows = memory::zeroed(
            geometry.columns as u128 * geometry.height as u128,
            format_args!("a {} board", geometry.size),
        )?;
        Ok(Self {
            rows,
            height: geometry.height,
        })
    }

    #[inline]
    pub fn column(&self, column: usize) -> &[Row] {
        &self.rows[column * self.height..][..self.height]
    }

    pub fn columns_mut(&mut self) -> std::slice::ChunksMut<'_, Row> {
        self.rows.chunks_mut(self.height)
    }

    pub fn tile(&self, column: usize, tile_row: usize) -> &[Row] {
        &self.column(column)[self.rows_of(tile_row)]
    }

    pub fn tile_mut(&mut self, column: usize, tile_row: usize) -> &mut [Row] {
        let rows = self.rows_of(tile_row);
        &mut self.rows[column * self.height..][rows]
    }

    fn rows_of(&self, tile_row: usize) -> Range<usize> {
        tile_row * TILE_ROWS..self.height.min((tile_row + 1) * TILE_ROWS)
    }

    /// Overwrites `area`, which lies within the board, with `source`, whose top left is at `x`,
    /// `y`.
    pub fn write(&mut self, area: Rect, source: &BitGrid, [x, y]: [i128; 2], simd: InstructionSet) {
        // Columns go in groups, so that a task uses all of each cache line of the source.
        const GROUP: usize = 16;
        let (columns, _) = tiles_under(area);
        let height = self.height;
        let groups = self.rows[columns.start * height..columns.end * height]
            .par_chunks_mut(GROUP * height)
            .enumerate();
        groups
            .with_min_len(WORDS_PER_TASK.div_ceil(4 * GROUP * area.height as usize))
            .for_each(|(group, rows)| {
                simd.run(WriteJob {
                    rows,
                    height,
                    first_column: columns.start + group * GROUP,
                    area,
                    source,
                    origin: [x, y],
                });
            });
    }
}

/// The SIMD job that overwrites `area` within one group of columns, whose rows are `rows`.
struct WriteJob<'a> {
    rows: &'a mut [Row],
    height: usize,
    first_column: usize,
    area: Rect,
    source: &'a BitGrid,
    origin: [i128; 2],
}

impl SimdJob for WriteJob<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self {
            rows,
            height,
            first_column,
            area,
            source,
            origin,
        } = self;
        for top in (area.y as usize..area.bottom() as usize).step_by(BAND_ROWS) {
            let bottom = (top + BAND_ROWS).min(area.bottom() as usize);
            for (column, rows) in (first_column..).zip(rows.chunks_mut(height)) {
                let own_left = (column * COLUMN_CELLS) as i64;
                let left = own_left - HALO as i64;
                let (from, to) = (
                    own_left.max(area.x as i64),
                    (own_left + COLUMN_CELLS as i64).min(area.right() as i64),
                );
                let mask = interleave(
                    [0, 64, 128, 192].map(|x| low_bits(to - left - x) & !low_bits(from - left - x)),
                );
                for (y, row) in (top..).zip(&mut rows[top..bottom]) {
                    let (cells, x) = (
                        source.row((y as i128 - origin[1]) as u32),
                        left - origin[0] as i64,
                    );
                    let new = interleave([
                        word_at(cells, x),
                        word_at(cells, x + 64),
                        word_at(cells, x + 128),
                        word_at(cells, x + 192),
                    ]);
                    for word in 0..4 {
                        row[word] = row[word] & !mask[word] | new[word] & mask[word];
                    }
                }
            }
        }
    }
}

/// Returns a copy of `area`, which lies within the board. The `tile` callback returns the rows of a
/// tile, given its column and its tile row.
pub(super) fn read<'a>(
    area: Rect,
    simd: InstructionSet,
    tile: impl Fn(usize, usize) -> &'a [Row] + Sync,
) -> Result<Board> {
    // Pieces are copied without shifting, so the copy starts on a multiple of 32 cells, and is
    // cropped afterwards if need be.
    let left = area.x / 32 * 32;
    let wide = Rect {
        x: left,
        width: area.right() - left,
        ..area
    };
    let mut grid = BitGrid::new(wide.size()?)?;
    let (stride, last_word_mask) = (grid.stride(), grid.last_word_mask());
    let bands = grid
        .words_mut()
        .par_chunks_mut(BAND_ROWS * stride)
        .enumerate();
    bands
        .with_min_len(WORDS_PER_TASK.div_ceil(BAND_ROWS * stride))
        .for_each(|(band, words)| {
            let band = Rect {
                y: area.y + (band * BAND_ROWS) as i128,
                height: (words.len() / stride) as i128,
                ..wide
            };
            simd.run(ReadJob {
                band,
                pieces: bytemuck::cast_slice_mut(words),
                tile: &tile,
            });
            for row in words.chunks_mut(stride) {
                row[stride - 1] &= last_word_mask;
            }
        });
    let board = Board::from_planes(grid, None);
    if wide == area {
        Ok(board)
    } else {
        board.crop(area.shifted(-wide.x, -wide.y))
    }
}

/// The SIMD job that converts one band of rows to plain rows, which it writes to `pieces`.
struct ReadJob<'a, F> {
    band: Rect,
    pieces: &'a mut [u32],
    tile: &'a F,
}

impl<'a, F: Fn(usize, usize) -> &'a [Row]> SimdJob for ReadJob<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { band, pieces, tile } = self;
        let (stride, first_piece) = (pieces.len() / band.height as usize, band.x as usize / 32);
        let (columns, tile_rows) = tiles_under(band);
        for column in columns {
            let wanted = (column * PIECES).max(first_piece)
                ..((column + 1) * PIECES).min(first_piece + stride);
            for tile_row in tile_rows.clone() {
                // A whole tile is converted at once, in a loop that the compiler vectorises.
                let mut plain = [[0u64; 4]; TILE_ROWS];
                for (plain, row) in plain.iter_mut().zip(tile(column, tile_row)) {
                    *plain = deinterleave(row.map(|word| word >> (HALO / 4)));
                }
                let top = tile_row * TILE_ROWS;
                for y in top.max(band.y as usize)..(top + TILE_ROWS).min(band.bottom() as usize) {
                    let cells: &[u32; 8] = bytemuck::cast_ref(&plain[y - top]);
                    let target =
                        &mut pieces[(y - band.y as usize) * stride + wanted.start - first_piece..];
                    match target.first_chunk_mut::<PIECES>() {
                        Some(target) if wanted.len() == PIECES => {
                            target.copy_from_slice(&cells[..PIECES])
                        }
                        _ => target[..wanted.len()].copy_from_slice(
                            &cells[wanted.start - column * PIECES..][..wanted.len()],
                        ),
                    }
                }
            }
        }
    }
}
