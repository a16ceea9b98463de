//! Finds the clusters of a tile, and tells those that stand still or blink from the rest.
//!
//! A *cluster* is cells of this generation and the next that are linked by gaps of at most one cell. Different
//! clusters have no neighbour in common, so for two generations each does what it would do alone.

use super::field::{Surroundings, TILE};
use super::shape::{Area, Shape};
use super::stepper::Stepper;

/// A tile is read with this many cells on each side.
const MARGIN: usize = 32;
const SIDE: usize = TILE as usize + 2 * MARGIN;
/// A cluster up to this size is seen whole, with all that could join it, from any tile that it touches.
const SMALL: usize = MARGIN - 4;

type Rows = [u128; SIDE];

pub(super) enum Cluster {
    /// A small one that repeats in two generations. Only the tile of its first live cell reports it.
    Calm(Shape),
    /// Some or all of the live cells of any other.
    Restless(Shape),
}

/// The outermost cells are wrong.
fn step(rows: &Rows, stepper: &Stepper) -> Rows {
    let mut next = [0; SIDE];
    stepper.step(|y| [rows[y] << 1, rows[y], rows[y] >> 1], &mut next[1..SIDE - 1]);
    next
}

fn widened(row: u128) -> u128 {
    row | row << 1 | row >> 1
}

/// Moves the cluster of `cells[start]` from `left` to `cells`. Returns its rows.
fn take_cluster(left: &mut Rows, cells: &mut Rows, start: usize) -> std::ops::Range<usize> {
    let mut rows = start..start + 1;
    left[start] &= !cells[start];
    // The rows whose new cells have not yet been followed.
    let mut waiting: u128 = 1 << start;
    while waiting != 0 {
        let y = waiting.trailing_zeros() as usize;
        waiting &= waiting - 1;
        let reach = widened(widened(cells[y]));
        for near in y.saturating_sub(2)..SIDE.min(y + 3) {
            if left[near] & reach != 0 {
                cells[near] |= left[near] & reach;
                left[near] &= !reach;
                waiting |= 1 << near;
                rows = rows.start.min(near)..rows.end.max(near + 1);
            }
        }
    }
    rows
}

pub(super) fn scan(around: Surroundings<'_>, stepper: &Stepper, mut visit: impl FnMut(Cluster)) {
    const START: i64 = -(MARGIN as i64);
    let row = |y: i64| u128::from(around.word(START, y)) | u128::from(around.word(START + 64, y)) << 64;
    let now: Rows = std::array::from_fn(|y| row(START + y as i64));
    let tile = around.tile();
    let (own_columns, own_rows) = (((1u128 << tile.width) - 1) << MARGIN, MARGIN..MARGIN + tile.height as usize);
    if now[own_rows.clone()].iter().all(|row| row & own_columns == 0) {
        return;
    }
    let next = step(&now, stepper);
    let later = step(&next, stepper);
    let (mut left, mut cells): (Rows, Rows) = (std::array::from_fn(|y| now[y] | next[y]), [0; SIDE]);

    for start in own_rows {
        while let seeds @ 1.. = left[start] & now[start] & own_columns {
            cells[start] = seeds & seeds.wrapping_neg();
            let rows = take_cluster(&mut left, &mut cells, start);
            let columns = cells[rows.clone()].iter().fold(0, |all, row| all | row);
            let (x, width) = (columns.trailing_zeros(), 128 - columns.leading_zeros() - columns.trailing_zeros());
            let (y, height) = (START + rows.start as i64, rows.len() as i64);
            let area = Area { x: START + i64::from(x), y, width: width.into(), height };
            let alive = Shape::new(area, |x, y| {
                let y = (y - START) as usize;
                ((cells[y] & now[y]) >> (x - START)) as u64
            });

            let is_unchanged = |y: usize| widened(cells[y - 1] | cells[y] | cells[y + 1]) & (now[y] ^ later[y]) == 0;
            let [first_x, first_y] = alive.cells().next().expect("it started from a live cell");
            if rows.len().max(width as usize) > SMALL {
                visit(Cluster::Restless(alive));
            } else if (0..tile.width).contains(&first_x) && first_y >= 0 {
                let is_calm = (rows.start - 1..=rows.end).all(is_unchanged) && around.clip(area) == area;
                visit(if is_calm { Cluster::Calm(alive) } else { Cluster::Restless(alive) });
            }
            cells[rows].fill(0);
        }
    }
}
