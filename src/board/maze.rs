//! Draws the maze, spiral and serpentine fills for `fill::generate`. Each function returns a grid
//! whose set bits are a corridor that is one cell wide and starts at the top-left corner.
//!
//! In a maze, the cells with two even coordinates are *rooms*, and the cell between two rooms is a
//! wall or a passage. A *region* is a square of rooms that one thread carves by itself.

use super::Size;
use super::bits::{BitGrid, low_bits};
use super::hash::{GOLDEN, combine, mix};
use crate::Result;
use crate::progress::Progress;
use rayon::prelude::*;

/// The number of rooms along a side of a region.
const REGION_SIDE: u32 = 256;

/// Draws a corridor along every even row, joined to the next at the right and the left in turn.
pub(super) fn serpentine(size: Size, progress: &Progress) -> Result<BitGrid> {
    let mut grid = BitGrid::new(size)?;
    grid.update_rows_with_progress(progress, |y, row| row.fill(if y % 2 == 0 { !0 } else { 0 }))?;
    for y in (1..size.height).step_by(2) {
        grid.set(if y % 4 == 1 { size.width - 1 } else { 0 }, y, true);
    }
    Ok(grid)
}

/// Draws a spiral as nested rectangles. Each is cut below its top-left corner, and joined there to
/// the next one inside it.
pub(super) fn spiral(size: Size, progress: &Progress) -> Result<BitGrid> {
    const EVEN_COLUMNS: u64 = 0x5555_5555_5555_5555;
    let mut grid = BitGrid::new(size)?;
    let (width, height) = (i64::from(size.width), i64::from(size.height));
    grid.update_rows_with_progress(progress, |y, row| {
        let depth = i64::from(y).min(height - 1 - i64::from(y));
        for (word, x) in row.iter_mut().zip((0..).step_by(64)) {
            let left = low_bits(depth.min((width + 1) / 2) - x);
            let right = !low_bits(width - depth - x) & !left;
            let right_columns = if width % 2 == 1 {
                EVEN_COLUMNS
            } else {
                !EVEN_COLUMNS
            };
            let middle = if depth % 2 == 0 { !(left | right) } else { 0 };
            *word = left & EVEN_COLUMNS | right & right_columns | middle;
        }
    })?;
    for ring in (0..)
        .step_by(2)
        .take_while(|ring| 2 * ring + 2 < size.width.min(size.height))
    {
        grid.set(ring, ring + 1, false);
        if 2 * ring + 4 < size.width.min(size.height) {
            grid.set(ring + 1, ring + 2, true);
        }
    }
    Ok(grid)
}

/// Draws a perfect maze. Each region is a depth-first maze of rooms, so that all cores can work at
/// once. A depth-first maze of the regions then decides which of them are joined by a door.
pub(super) fn perfect(size: Size, seed: u64, progress: &Progress) -> Result<BitGrid> {
    let mut grid = BitGrid::new(size)?;
    let (columns, rows, stride) = (
        size.width.div_ceil(2),
        size.height.div_ceil(2),
        grid.stride(),
    );
    let rooms_in = |region: u32, all: u32| REGION_SIDE.min(all - region * REGION_SIDE);
    grid.words_mut()
        .par_chunks_mut(stride * 2 * REGION_SIDE as usize)
        .enumerate()
        .for_each(|(band, words)| {
            for region in 0..columns.div_ceil(REGION_SIDE) {
                if progress.is_cancelled() {
                    return;
                }
                let mut open = |x: u32, y: u32| {
                    let x = (region * 2 * REGION_SIDE + x) as usize;
                    words[y as usize * stride + x / 64] |= 1 << (x % 64);
                };
                open(0, 0);
                let key = combine([seed, band as u64, region.into()]);
                spanning_tree(
                    rooms_in(region, columns),
                    rooms_in(band as u32, rows),
                    key,
                    |from, to| {
                        open(from.0 + to.0, from.1 + to.1);
                        open(2 * to.0, 2 * to.1);
                    },
                );
            }
            progress.add((words.len() / stride) as u128);
        });
    progress.check()?;
    spanning_tree(
        columns.div_ceil(REGION_SIDE),
        rows.div_ceil(REGION_SIDE),
        combine([seed]),
        |from, to| {
            let (x, y) = (from.0.max(to.0), from.1.max(to.1));
            let door =
                |rooms: u32| 2 * (combine([seed, x.into(), y.into(), 2]) % u64::from(rooms)) as u32;
            let (left, top) = (x * 2 * REGION_SIDE, y * 2 * REGION_SIDE);
            if from.1 == to.1 {
                grid.set(left - 1, top + door(rooms_in(y, rows)), true);
            } else {
                grid.set(left + door(rooms_in(x, columns)), top - 1, true);
            }
        },
    );
    Ok(grid)
}

/// The column and row of a vertex in the grid that [`spanning_tree`] spans.
type Room = (u32, u32);

/// Calls `join` for each edge of a random depth-first spanning tree of a grid.
fn spanning_tree(columns: u32, rows: u32, mut state: u64, mut join: impl FnMut(Room, Room)) {
    let index = |(x, y): Room| y as usize * columns as usize + x as usize;
    let mut visited = vec![false; columns as usize * rows as usize];
    visited[0] = true;
    let mut path: Vec<Room> = vec![(0, 0)];
    while let Some(&(x, y)) = path.last() {
        let (mut choices, mut count) = ([(0, 0); 4], 0);
        for room in [
            (x + 1, y),
            (x, y + 1),
            (x.wrapping_sub(1), y),
            (x, y.wrapping_sub(1)),
        ] {
            choices[count] = room;
            count += usize::from(room.0 < columns && room.1 < rows && !visited[index(room)]);
        }
        if count == 0 {
            path.pop();
            continue;
        }
        state = state.wrapping_add(GOLDEN);
        let next = choices[(((mix(state) >> 32) * count as u64) >> 32) as usize];
        visited[index(next)] = true;
        join((x, y), next);
        path.push(next);
    }
}
