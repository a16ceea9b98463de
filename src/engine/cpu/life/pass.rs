//! Schedules one pass of the CPU Life engine. It cuts the active tiles into *strips*, which are
//! vertical runs of tiles in one column, and shares the strips out among SIMD lanes and threads for
//! `kernel` to compute.

use super::columns::Columns;
use super::geometry::{Geometry, Row, TILE_ROWS};
use super::kernel::{Batch, MAX_STRIP_TILES, with_scratch};
use super::step::Stepper;
use super::strip::{Pass, Strip};
use super::tiles::{DirtyTiles, TileSet};
use crate::engine::cpu::simd::InstructionSet;
use rayon::prelude::*;

/// The amount of work, in strip rows times generations, below which another thread costs more than
/// it saves.
const ROWS_PER_TASK: usize = 1 << 13;

/// Drops `skipped` rows from the front of `rest`, and then splits off and returns `count` rows.
fn take<'a>(rest: &mut &'a mut [Row], skipped: usize, count: usize) -> &'a mut [Row] {
    let (taken, after) = std::mem::take(rest)[skipped..].split_at_mut(count);
    *rest = after;
    taken
}

/// Returns the most tiles that a strip of this pass should have. Long strips spend less on halos,
/// but must not leave lanes or threads without work.
fn longest_strip(tiles: usize, lanes: usize, planes: usize, depth: usize) -> usize {
    let most = tiles
        .div_ceil(lanes)
        .min(MAX_STRIP_TILES / planes.div_ceil(2));
    let threads =
        (tiles * TILE_ROWS * depth / ROWS_PER_TASK).clamp(1, rayon::current_num_threads());
    let time = |longest: &usize| {
        tiles.div_ceil(longest * lanes * threads) * (longest * TILE_ROWS + 2 * depth)
    };
    [most, most.div_ceil(2), most.div_ceil(4)]
        .into_iter()
        .min_by_key(time)
        .unwrap_or(most)
}

/// Cuts the active tiles into strips, each of which borrows its rows of `planes` (the back buffer)
/// and of `earlier`. The longest come first, so that the strips which share a vector are about
/// equally long.
pub(super) fn strips<'a>(
    geometry: &Geometry,
    active: &TileSet,
    depth: usize,
    simd: InstructionSet,
    planes: &'a mut [Columns],
    earlier: Option<&'a mut Columns>,
) -> Vec<Strip<'a>> {
    let longest = longest_strip(active.len(), simd.lanes(), planes.len(), depth);
    let (target, ages) = planes.split_first_mut().expect("there are live cells");
    let mut age_columns: Vec<_> = ages.iter_mut().map(Columns::columns_mut).collect();
    let mut earlier_columns = earlier.map(Columns::columns_mut);
    let mut strips = Vec::new();
    for (column, mut target) in target.columns_mut().enumerate() {
        let mut earlier = earlier_columns.as_mut().and_then(Iterator::next);
        let mut ages: Vec<&mut [Row]> = age_columns.iter_mut().flat_map(Iterator::next).collect();
        let mut taken = 0;
        for run in active.runs(column) {
            let tiles = run.len().div_ceil(run.len().div_ceil(longest));
            for first in run.clone().step_by(tiles) {
                let (top, bottom) = (
                    first * TILE_ROWS,
                    geometry.height.min(run.end.min(first + tiles) * TILE_ROWS),
                );
                strips.push(Strip {
                    column,
                    top,
                    target: take(&mut target, top - taken, bottom - top),
                    ages: ages
                        .iter_mut()
                        .map(|plane| take(plane, top - taken, bottom - top))
                        .collect(),
                    earlier: earlier
                        .as_mut()
                        .map(|earlier| take(earlier, top - taken, bottom - top)),
                    dirty: DirtyTiles {
                        anywhere: 0,
                        west: 0,
                        east: 0,
                    },
                });
                taken = bottom;
            }
        }
    }
    strips.sort_by_key(|strip| std::cmp::Reverse(strip.target.len()));
    strips
}

/// Computes the strips in batches of one per lane, on several threads if there is enough work.
pub(super) fn run<C: Stepper>(pass: Pass<'_, C>, strips: &mut [Strip<'_>], simd: InstructionSet) {
    let run_batch = |strips: &mut [Strip<'_>]| {
        with_scratch(|scratch| {
            simd.run(Batch {
                pass,
                strips,
                scratch,
            })
        })
    };
    let rows: usize = strips
        .iter()
        .map(|strip| (strip.target.len() + pass.depth) * pass.depth)
        .sum();
    if rows < 2 * ROWS_PER_TASK {
        strips.chunks_mut(simd.lanes()).for_each(run_batch);
        return;
    }
    let batches_per_task = (strips.len() * ROWS_PER_TASK).div_ceil(rows * simd.lanes());
    strips
        .par_chunks_mut(simd.lanes())
        .with_min_len(batches_per_task)
        .with_max_len(4 * batches_per_task)
        .for_each(run_batch);
}

/// Adds the dirty tiles that the strips have found to `dirty`. With `replaces`, it empties `dirty`
/// first.
pub(super) fn collect_dirty_tiles(
    strips: &[Strip<'_>],
    dirty: &mut DirtyTiles<TileSet>,
    replaces: bool,
) {
    if replaces {
        for set in dirty.sets_mut() {
            set.clear();
        }
    }
    for strip in strips {
        let found = [strip.dirty.anywhere, strip.dirty.west, strip.dirty.east];
        for (set, bits) in dirty.sets_mut().into_iter().zip(found) {
            set.insert_bits(strip.column, strip.top / TILE_ROWS, bits);
        }
    }
}
