//! Copies a *strip* (a vertical run of tiles in one column) into one lane of the CPU Life kernel's
//! scratch memory, together with a halo of the cells around it. The halo wraps round on a torus,
//! and is dead beyond dead edges.

use super::columns::Columns;
use super::geometry::{COLUMN_CELLS, Geometry, Row, Source};
use super::strip::{Pass, Strip};
use crate::engine::cpu::simd::{Shuffle, Vector};

/// Returns one strip's part of a row that is [arranged by lane](Vector::by_lane).
#[inline(always)]
fn part_of<V: Vector>(row: &mut [V; 4], lane: usize) -> &mut Row {
    &mut bytemuck::cast_slice_mut(row)[lane]
}

/// Fills one lane of `rows` with a strip and its halo. The copy starts `skipped` rows below the top
/// of the halo.
#[inline(always)]
pub(super) fn gather<V: Vector, C: Copy>(
    pass: Pass<'_, C>,
    source: &Columns,
    strip: &Strip<'_>,
    skipped: usize,
    lane: usize,
    mut rows: &mut [[V; 4]],
) {
    assert!(lane < V::LANES);
    let height = pass.geometry.height as isize;
    let mut y = (strip.top + skipped) as isize - pass.depth as isize;
    while !rows.is_empty() {
        let top = y.rem_euclid(height) as usize;
        let count = rows.len().min(height as usize - top);
        let (part, rest) = rows.split_at_mut(count);
        if pass.geometry.wraps || (0..height).contains(&y) {
            gather_rows(pass.geometry, source, strip.column, top, lane, part);
        } else {
            for row in part {
                *part_of(row, lane) = [0; 4];
            }
        }
        rows = rest;
        y += count as isize;
    }
}

/// Fills one lane of `rows` with consecutive board rows of `column` from `top` on, each with its
/// halo from the neighbouring columns.
#[inline(always)]
fn gather_rows<V: Vector>(
    geometry: &Geometry,
    source: &Columns,
    column: usize,
    top: usize,
    lane: usize,
    rows: &mut [[V; 4]],
) {
    let count = rows.len();
    let from = |column: usize| &source.column(column)[top..top + count];
    let Some(sources) = geometry.edge_sources(column) else {
        let (west, own, east) = (from(column - 1), from(column), from(column + 1));
        let (from_west, from_east) = (
            moving_east(-(COLUMN_CELLS as isize)),
            moving_east(COLUMN_CELLS as isize),
        );
        for (y, row) in rows.iter_mut().enumerate() {
            *part_of(row, lane) = V::or_shuffled(
                V::or_shuffled(own[y], &west[y], from_west),
                &east[y],
                from_east,
            );
        }
        return;
    };
    for (row, &cells) in rows.iter_mut().zip(from(column)) {
        *part_of(row, lane) = cells;
    }
    for &Source { column, offset } in sources.iter().filter(|source| source.offset != 0) {
        let shuffle = moving_east(offset);
        for (row, cells) in rows.iter_mut().zip(from(column)) {
            let part = part_of(row, lane);
            *part = V::or_shuffled(*part, cells, shuffle);
        }
    }
}

/// Returns the shuffle that moves a row east by `cells`, or west if that is negative. The words are
/// interleaved, so the move rotates the four words, and shifts each by a quarter of the distance.
#[inline(always)]
fn moving_east(cells: isize) -> Shuffle {
    let shifts = [0, 1, 2, 3].map(|word| (cells + 3 - word) >> 2);
    Shuffle {
        origins: [0, 1, 2, 3].map(|word| (word - cells).rem_euclid(4) as u64),
        up: shifts.map(|shift| shift.max(0) as u64),
        down: shifts.map(|shift| (-shift).max(0) as u64),
    }
}
