//! Several generations of a few strips at once, one strip to each lane of a vector.
//!
//! A strip is copied out with its margins, run in cache while the margins' wrong cells creep inwards, and
//! copied back. So lanes never talk to each other, any awake strips can share a vector, and the inner loop
//! sees no edge.

use super::columns::Columns;
use super::gather::gather;
use super::geometry::{COLUMN_CELLS, Geometry, MARGIN, MAX_DEPTH, Masks, Row, TILE_ROWS};
use super::step::Stepper;
use super::tiles::DirtyTiles;
use crate::engine::cpu::ageing;
use crate::engine::cpu::simd::{SimdJob, Vector};
use std::cell::RefCell;
use std::ops::Range;

/// The most tiles in a strip. Longer ones would spend less on margins, but lose as much in the caches.
pub(super) const MAX_STRIP_TILES: usize = 16;
/// With a row to make the count even, and an odd number in all, so that the buffers fall on different cache sets.
const SCRATCH_ROWS: usize = MAX_STRIP_TILES * TILE_ROWS + 2 * MAX_DEPTH + 3;

/// Of one generation. Two must fit the nearest cache, with room to spare.
const WINDOW_BYTES: usize = 12 << 10;
/// Each window's walk starts two rows early.
const MIN_WINDOW_ROWS: usize = 24;

/// A plane's scratch memory: the first generation, the even and the odd ones between, and the last.
type Buffers<V> = [[[V; 4]; SCRATCH_ROWS]; 4];
const FIRST: usize = 0;
const EVEN: usize = 1;
const ODD: usize = 2;
const LAST: usize = 3;

/// Tiles that lie one below the other in a column.
pub(super) struct Strip<'a> {
    pub column: usize,
    pub top: usize,
    /// Where its new live cells go, and the bits of its new ages.
    pub target: &'a mut [Row],
    pub ages: Vec<&'a mut [Row]>,
    /// Where the live cells that those replace go, if they are wanted.
    pub earlier: Option<&'a mut [Row]>,
    /// What the pass finds, a bit for each tile.
    pub dirty: DirtyTiles<u64>,
}

/// What all the strips of a pass share.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a, C> {
    pub geometry: &'a Geometry,
    /// The live cells, and then the bits of the ages.
    pub planes: &'a [Columns],
    pub last_age: u8,
    pub depth: usize,
    pub stepper: C,
    pub finds_unrest: bool,
}

pub(super) struct Batch<'a, 'b, C> {
    pub pass: Pass<'a, C>,
    /// As many as a vector has lanes, at most.
    pub strips: &'a mut [Strip<'b>],
    pub scratch: &'a mut Vec<u64>,
}

/// Lends this thread's scratch memory.
pub(super) fn with_scratch(work: impl FnOnce(&mut Vec<u64>)) {
    thread_local!(static SCRATCH: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) });
    SCRATCH.with_borrow_mut(work);
}

impl<C: Stepper> SimdJob for Batch<'_, '_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { pass, strips, scratch } = self;
        let Pass { geometry, depth, .. } = pass;
        let vectors = pass.planes.len() * size_of::<Buffers<V>>() / size_of::<V>();
        scratch.resize(scratch.len().max((vectors + pass.stepper.spare_vectors() + 1) * V::LANES), 0);
        let (rows, spare) = bytemuck::pod_align_to_mut::<u64, V>(scratch).1.split_at_mut(vectors);
        let planes: &mut [Buffers<V>] = rows.as_chunks_mut().0.as_chunks_mut().0.as_chunks_mut().0;
        // The walk takes rows in pairs.
        let height = strips.iter().map(|strip| strip.target.len()).fold(0, usize::max).next_multiple_of(2);

        // A window of rows goes through every generation before the next does, so that it stays in the nearest cache.
        // Each generation is a row shorter at both ends, and starts at the top of its buffer. So its part of the
        // window lies two rows higher than the one before.
        let most_rows = (WINDOW_BYTES / size_of::<[V; 4]>() / pass.planes.len()).max(MIN_WINDOW_ROWS);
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
                let rows = window.start.saturating_sub(2 * generation)..window.end.saturating_sub(2 * generation);
                compute(pass, strips, generation, rows, planes, spare);
            }
        }
        for (plane, [first, even, odd, last]) in planes.iter_mut().enumerate() {
            if pass.finds_unrest && depth > 1 {
                find_unrest(geometry, strips, [&last[..height], &odd[2..]], [&first[depth..], &even[1..]]);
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
    let (buffers, top) = ([buffer_of(generation - 1), buffer_of(generation)], rows.start);
    let (alive, ages) = planes.split_first_mut().expect("there are live cells");
    let [source, target] = alive.get_disjoint_mut(buffers).expect("they are two buffers");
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

/// Finishes some rows of live cells, and moves their ages, which start at `top`, from one buffer to another.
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

/// With dead edges, kills the cells that lie just outside the board. Those further out never matter.
#[inline(always)]
fn clear_outside<V: Vector>(geometry: &Geometry, column: usize, top: isize, lane: usize, rows: &mut [[V; 4]]) {
    for y in [-1, geometry.height as isize].into_iter().filter_map(|y| usize::try_from(y - top).ok()) {
        for word in rows.get_mut(y).into_iter().flatten() {
            lanes_of_mut(word)[lane] = 0;
        }
    }
    let west = (column == 0).then_some(MARGIN - 1);
    let east = Some(geometry.size.width as usize - column * COLUMN_CELLS + MARGIN).filter(|&place| place < 256);
    for place in [west, east].into_iter().flatten() {
        for row in rows.iter_mut() {
            lanes_of_mut(&mut row[place % 4])[lane] &= !(1 << (place / 4));
        }
    }
}

/// Marks the tiles in which either pair of generations differs.
#[inline(always)]
fn find_unrest<V: Vector>(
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
                differing[word] = differing[word] | a[y][word] ^ b[y][word] | c[y][word] ^ d[y][word];
            }
        }
        for (lane, strip) in strips.iter_mut().enumerate().filter(|(_, strip)| top < strip.target.len()) {
            strip.dirty.note(
                geometry.masks(strip.column),
                tile,
                std::array::from_fn(|word| lanes_of(&differing[word])[lane]),
            );
        }
    }
}

impl DirtyTiles<u64> {
    #[inline(always)]
    fn note(&mut self, masks: &Masks, tile: usize, cells: Row) {
        let bit = |mask: &Row| u64::from((0..4).fold(0, |any, word| any | cells[word] & mask[word]) != 0) << tile;
        self.anywhere |= bit(&masks.own);
        self.west |= bit(&masks.west);
        self.east |= bit(&masks.east);
    }
}

/// Copies a strip's part of `rows` to it, without the margins. After a single generation, unrest is
/// whatever differs from the cells that this replaces.
#[inline(always)]
fn scatter<V: Vector, C: Copy>(pass: Pass<'_, C>, strip: &mut Strip<'_>, plane: usize, lane: usize, rows: &[[V; 4]]) {
    assert!(lane < V::LANES);
    let masks = pass.geometry.masks(strip.column);
    let own = masks.own;
    let cells_of = |row: &[V; 4]| -> Row { V::masked(&bytemuck::cast_slice(row)[lane], own) };
    let target = if plane == 0 { &mut *strip.target } else { &mut *strip.ages[plane - 1] };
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
