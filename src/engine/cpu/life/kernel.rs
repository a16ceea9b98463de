//! The CPU Life kernel, which runs several generations in one pass over memory. `pass` calls it
//! with a batch of *strips*, each a vertical run of tiles in one column.
//!
//! For a pass of `depth` generations, a strip is copied to scratch memory with a *halo* of its
//! neighbours' cells: `depth` rows above and below, and 16 cells on each side. Nothing beyond the
//! halo is known, so the valid area shrinks by one cell on every side in each generation. After
//! `depth` generations it still covers the strip, which is copied to the back buffer. Rows that are
//! no longer valid are not computed, while wrong cells at the sides are masked off at the end.
//!
//! ```text
//!   generation   0   1   2   3      (a pass of depth 3, seen from the side)
//!                h
//!                h   h              h  a row of the halo
//!                h   h   h          S  a row of the strip
//!                S   S   S   S
//!                S   S   S   S      A row is computed from the three nearest rows
//!                h   h   h          of the generation before.
//!                h   h
//!                h
//! ```
//!
//! The halo costs some repeated work, but the board is read and written only once per pass, and the
//! strips are independent. Each SIMD lane holds a strip of its own. So lanes never exchange cells,
//! any active strips can share a vector, and the inner loop sees no edge. To stay in the L1 cache,
//! a *window* of a few dozen rows goes through all the generations before the next window starts.
//!
//! The kernel also finds the *dirty* tiles, which are not known to repeat every two generations.

use super::gather::gather;
use super::geometry::{COLUMN_CELLS, Geometry, HALO, MAX_DEPTH, Masks, Row, TILE_ROWS};
use super::step::Stepper;
use super::strip::{Pass, Strip};
use super::tiles::DirtyTiles;
use crate::engine::cpu::ageing;
use crate::engine::cpu::simd::{SimdJob, Vector};
use std::cell::RefCell;
use std::ops::Range;

/// The most tiles in a strip. Longer strips would spend less on halos, but lose as much in the
/// caches.
pub(super) const MAX_STRIP_TILES: usize = 16;
/// The number of rows in a scratch buffer. It covers the longest strip, its halo and a row to make
/// the height even. The total is odd, so that the buffers fall on different cache sets.
const SCRATCH_ROWS: usize = MAX_STRIP_TILES * TILE_ROWS + 2 * MAX_DEPTH + 3;

/// The size of one generation of a window. Two generations must fit the L1 cache, with room to
/// spare.
const WINDOW_BYTES: usize = 12 << 10;
/// The lowest limit on a window's rows. The walk down each window starts two rows early, so shorter
/// windows would repeat too much work.
const MIN_WINDOW_ROWS: usize = 24;

/// One plane's four scratch buffers. They hold the first generation, the even and the odd ones in
/// between, and the last.
type Buffers<V> = [[[V; 4]; SCRATCH_ROWS]; 4];
const FIRST: usize = 0;
const EVEN: usize = 1;
const ODD: usize = 2;
const LAST: usize = 3;

/// The SIMD job that takes a few strips through a pass, one strip in each lane.
pub(super) struct Batch<'a, 'b, C> {
    pub pass: Pass<'a, C>,
    /// The strips, of which there are at most as many as a vector has lanes.
    pub strips: &'a mut [Strip<'b>],
    pub scratch: &'a mut Vec<u64>,
}

/// Calls `work` with this thread's scratch memory.
pub(super) fn with_scratch(work: impl FnOnce(&mut Vec<u64>)) {
    thread_local!(static SCRATCH: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) });
    SCRATCH.with_borrow_mut(work);
}

impl<C: Stepper> SimdJob for Batch<'_, '_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self {
            pass,
            strips,
            scratch,
        } = self;
        let Pass {
            geometry, depth, ..
        } = pass;
        let vectors = pass.planes.len() * size_of::<Buffers<V>>() / size_of::<V>();
        scratch.resize(
            scratch
                .len()
                .max((vectors + pass.stepper.spare_vectors() + 1) * V::LANES),
            0,
        );
        let (rows, spare) = bytemuck::pod_align_to_mut::<u64, V>(scratch)
            .1
            .split_at_mut(vectors);
        let planes: &mut [Buffers<V>] = rows.as_chunks_mut().0.as_chunks_mut().0.as_chunks_mut().0;
        // The height is made even, because the step function takes rows in pairs.
        let height = strips
            .iter()
            .map(|strip| strip.target.len())
            .fold(0, usize::max)
            .next_multiple_of(2);

        // A window of rows goes through every generation before the next window does, so that it
        // stays in the L1 cache. Each generation is a row shorter at both ends, and starts at the
        // top of its buffer. So its part of the window lies two rows higher in its buffer than that
        // of the generation before.
        let most_rows =
            (WINDOW_BYTES / size_of::<[V; 4]>() / pass.planes.len()).max(MIN_WINDOW_ROWS);
        let rows = height + 2 * depth;
        let window_rows = rows.div_ceil(rows.div_ceil(most_rows)).next_multiple_of(2);
        for top in (0..rows).step_by(window_rows) {
            let window = top..rows.min(top + window_rows);
            for (source, [first, ..]) in pass.planes.iter().zip(planes.iter_mut()) {
                for (lane, strip) in strips.iter().enumerate() {
                    gather(pass, source, strip, top, lane, &mut first[window.clone()]);
                }
                for row in &mut first[window.clone()] {
                    *row = V::by_word(*row);
                }
            }
            for generation in 1..=depth {
                let rows = window.start.saturating_sub(2 * generation)
                    ..window.end.saturating_sub(2 * generation);
                compute(pass, strips, generation, rows, planes, spare);
            }
        }
        for (plane, [first, even, odd, last]) in planes.iter_mut().enumerate() {
            // A tile is clean if its last generation equals the one two before, and if its first
            // generation, which stays in the other buffer, equals the last but one.
            if pass.finds_dirty_tiles && depth > 1 {
                find_dirty_tiles(
                    geometry,
                    strips,
                    [&last[..height], &odd[2..]],
                    [&first[depth..], &even[1..]],
                );
            }
            for row in &mut last[..height] {
                *row = V::by_lane(*row);
            }
            for (lane, strip) in strips.iter_mut().enumerate() {
                scatter(pass, strip, plane, lane, last);
            }
        }
    }
}

/// Computes some `rows` of a generation from the one before.
#[inline(always)]
fn compute<V: Vector, C: Stepper>(
    pass: Pass<'_, C>,
    strips: &[Strip<'_>],
    generation: usize,
    rows: Range<usize>,
    planes: &mut [Buffers<V>],
    spare: &mut [V],
) {
    let buffer_of = |generation: usize| match generation {
        0 => FIRST,
        _ if generation == pass.depth => LAST,
        _ => [EVEN, ODD][generation % 2],
    };
    let (buffers, top) = (
        [buffer_of(generation - 1), buffer_of(generation)],
        rows.start,
    );
    let (alive, ages) = planes.split_first_mut().expect("there are live cells");
    let [source, target] = alive
        .get_disjoint_mut(buffers)
        .expect("they are two buffers");
    let (source, target) = (&source[top..], &mut target[rows]);
    pass.stepper.step(source, target, spare);
    // The commonest rules get a loop in which their planes and their last age are constants.
    match pass.last_age {
        0 => {}
        1 => age_rows(source, target, top, ages, buffers, 1),
        2 => age_rows(source, target, top, ages, buffers, 2),
        last_age => age_rows(source, target, top, ages, buffers, last_age),
    }
    if !pass.geometry.wraps {
        for (lane, strip) in strips.iter().enumerate() {
            let board_row = (strip.top + top) as isize - (pass.depth - generation) as isize;
            clear_outside(pass.geometry, strip.column, board_row, lane, target);
        }
    }
}

/// Applies the dying states to some rows of live cells in `target`, and advances their ages from
/// buffer `from` to buffer `to`. The rows start at row `top` of the age buffers.
#[inline(always)]
fn age_rows<V: Vector>(
    source: &[[V; 4]],
    target: &mut [[V; 4]],
    top: usize,
    ages: &mut [Buffers<V>],
    [from, to]: [usize; 2],
    last_age: u8,
) {
    for (y, (row, &was_alive)) in (top..).zip(target.iter_mut().zip(&source[1..])) {
        *row = ageing::age(
            [was_alive, *row],
            last_age,
            ages,
            |ages, bit| ages[bit][from][y + 1],
            |ages, bit, age| ages[bit][to][y] = age,
        );
    }
}

#[inline(always)]
fn lanes_of<V: Vector>(word: &V) -> &[u64] {
    bytemuck::cast_slice(std::slice::from_ref(word))
}

#[inline(always)]
fn lanes_of_mut<V: Vector>(word: &mut V) -> &mut [u64] {
    bytemuck::cast_slice_mut(std::slice::from_mut(word))
}

/// Kills the cells of one lane that lie just outside a board with dead edges. Cells further out
/// never matter. `top` is the board row of the first of `rows`.
#[inline(always)]
fn clear_outside<V: Vector>(
    geometry: &Geometry,
    column: usize,
    top: isize,
    lane: usize,
    rows: &mut [[V; 4]],
) {
    for y in [-1, geometry.height as isize]
        .into_iter()
        .filter_map(|y| usize::try_from(y - top).ok())
    {
        for word in rows.get_mut(y).into_iter().flatten() {
            lanes_of_mut(word)[lane] = 0;
        }
    }
    let west = (column == 0).then_some(HALO - 1);
    let east = Some(geometry.size.width as usize - column * COLUMN_CELLS + HALO)
        .filter(|&place| place < 256);
    for place in [west, east].into_iter().flatten() {
        for row in rows.iter_mut() {
            lanes_of_mut(&mut row[place % 4])[lane] &= !(1 << (place / 4));
        }
    }
}

/// Marks as dirty the tiles in which `a` differs from `b`, or `c` differs from `d`.
#[inline(always)]
fn find_dirty_tiles<V: Vector>(
    geometry: &Geometry,
    strips: &mut [Strip<'_>],
    [a, b]: [&[[V; 4]]; 2],
    [c, d]: [&[[V; 4]]; 2],
) {
    let (b, c, d) = (&b[..a.len()], &c[..a.len()], &d[..a.len()]);
    for (tile, top) in (0..a.len()).step_by(TILE_ROWS).enumerate() {
        let mut differing = [V::zeroed(); 4];
        for y in top..a.len().min(top + TILE_ROWS) {
            for word in 0..4 {
                differing[word] =
                    differing[word] | a[y][word] ^ b[y][word] | c[y][word] ^ d[y][word];
            }
        }
        for (lane, strip) in strips
            .iter_mut()
            .enumerate()
            .filter(|(_, strip)| top < strip.target.len())
        {
            strip.dirty.note(
                geometry.masks(strip.column),
                tile,
                std::array::from_fn(|word| lanes_of(&differing[word])[lane]),
            );
        }
    }
}

impl DirtyTiles<u64> {
    /// Marks tile number `tile` of a strip in each set whose mask overlaps the dirty `cells`.
    #[inline(always)]
    fn note(&mut self, masks: &Masks, tile: usize, cells: Row) {
        let bit = |mask: &Row| {
            u64::from((0..4).fold(0, |any, word| any | cells[word] & mask[word]) != 0) << tile
        };
        self.anywhere |= bit(&masks.own);
        self.west |= bit(&masks.west);
        self.east |= bit(&masks.east);
    }
}

/// Copies one lane of `rows` to the strip's place in the back buffer, without the halo. In a pass
/// of depth 1, it also marks as dirty the tiles that differ from the cells which they replace.
#[inline(always)]
fn scatter<V: Vector, C: Copy>(
    pass: Pass<'_, C>,
    strip: &mut Strip<'_>,
    plane: usize,
    lane: usize,
    rows: &[[V; 4]],
) {
    assert!(lane < V::LANES);
    let masks = pass.geometry.masks(strip.column);
    let own = masks.own;
    let cells_of = |row: &[V; 4]| -> Row { V::masked(&bytemuck::cast_slice(row)[lane], own) };
    let target = if plane == 0 {
        &mut *strip.target
    } else {
        &mut *strip.ages[plane - 1]
    };
    if let Some(earlier) = strip.earlier.as_mut().filter(|_| plane == 0) {
        earlier.copy_from_slice(target);
    }
    if pass.depth > 1 {
        for (target, row) in target.iter_mut().zip(rows) {
            *target = cells_of(row);
        }
        return;
    }
    for (tile, top) in (0..target.len()).step_by(TILE_ROWS).enumerate() {
        let mut differing = [0; 4];
        for (target, row) in target[top..].iter_mut().zip(&rows[top..top + TILE_ROWS]) {
            let cells = cells_of(row);
            differing = std::array::from_fn(|word| differing[word] | cells[word] ^ target[word]);
            *target = cells;
        }
        strip.dirty.note(masks, tile, differing);
    }
}
