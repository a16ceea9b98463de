//! Holds the cells of one soup for the `cpu` search, and steps those that are active.
//!
//! A tile is 52 cells wide and 20 rows high. Together with a halo of 6 cells on every side it fills a
//! *window* of 32 words, which is all that its next 6 generations depend on. Each SIMD lane steps one
//! window with the CPU engine's circuits.
//!
//! In each column of tiles, a row is *active* if a cell within 6 of it has changed in the last pass. Every
//! other row would come out as it is, so ash whose period divides 6 costs nothing. A pass covers the active
//! rows with tiles that may start in any row. That takes fewer tiles than a fixed grid would.

use super::super::PASS_GENERATIONS as HALO;
use crate::Board;
use crate::board::Rect;
use crate::board::bits::{low_bits, set_bits};
use crate::engine::cpu::circuit::Logic;
use crate::engine::cpu::simd::{InstructionSet, SimdJob, Vector};
use crate::rule::TwoStateRule;
use std::mem::take;

const TILE_WIDTH: usize = 64 - 2 * HALO;
const TILE_HEIGHT: usize = 20;
const WINDOW_ROWS: usize = TILE_HEIGHT + 2 * HALO;
/// The size of the place in tiles. The tiles along its edges must stay empty and inactive.
const COLUMNS: usize = 25;
const TILE_ROWS: usize = 64;
/// The number of words in a column of tiles.
const HEIGHT: usize = TILE_ROWS * TILE_HEIGHT;
/// The bits of a word that hold a tile's cells. The others are left for the halo.
const OWN_BITS: u64 = u64::MAX << (2 * HALO) >> HALO;
/// The cell in the middle of the place, which is also in the middle of a tile.
pub(super) const CENTRE: [usize; 2] = [COLUMNS * TILE_WIDTH / 2, (HEIGHT + TILE_HEIGHT) / 2];
/// The largest fence. It leaves room for the cells that pass it in an epoch, and for their halos.
const LARGEST_FENCE: Rect = Rect {
    x: 2 * TILE_WIDTH as i128,
    y: 4 * TILE_HEIGHT as i128,
    width: ((COLUMNS - 4) * TILE_WIDTH) as i128,
    height: ((TILE_ROWS - 8) * TILE_HEIGHT) as i128,
};

/// The place of a row's leftmost cell, and the row's cells from there on.
pub(super) type PlacedRow = ([usize; 2], u64);
/// A tile's column, and the row of its top cells.
type Tile = [usize; 2];
/// The windows of as many tiles as a vector has lanes, in groups of four rows.
type Windows<V> = [[V; 4]; WINDOW_ROWS / 4];

/// Returns the smallest fence of whole tiles that holds as much of `area` as any fence can.
pub(super) fn fence_around(area: Rect) -> Option<Rect> {
    let area = area.intersection(LARGEST_FENCE)?;
    let [width, height] = [TILE_WIDTH, TILE_HEIGHT].map(|side| side as i128);
    let tile_of = |x: i128, y: i128| Rect {
        x: x - x % width,
        y: y - y % height,
        width,
        height,
    };
    Some(tile_of(area.x, area.y).union(tile_of(area.right() - 1, area.bottom() - 1)))
}

/// A set of the tiles of the fixed grid, whose tops are multiples of [`TILE_HEIGHT`].
#[derive(Default)]
struct TileSet {
    /// A bit for each column that may have a member.
    columns: u64,
    /// A bit for each tile of each column.
    rows: [u64; COLUMNS],
}

impl TileSet {
    #[inline(always)]
    fn insert(&mut self, column: usize, rows: u64) {
        self.columns |= u64::from(rows != 0) << column;
        self.rows[column] |= rows;
    }

    fn tiles(&self) -> impl Iterator<Item = Tile> {
        set_bits(self.columns).flat_map(|column| {
            let rows = set_bits(self.rows[column as usize]);
            rows.map(move |row| [column as usize, row as usize * TILE_HEIGHT])
        })
    }
}

/// The active rows of each column, with one bit for each row.
struct ActiveRows {
    /// A bit for each column that has an active row.
    columns: u64,
    /// A bit for each word of each column that has one.
    occupied: [u64; COLUMNS],
    words: [[u32; HEIGHT / 32]; COLUMNS],
}

impl ActiveRows {
    const NONE: Self = Self {
        columns: 0,
        occupied: [0; COLUMNS],
        words: [[0; HEIGHT / 32]; COLUMNS],
    };

    /// Adds those of the 32 rows from `first` on that `rows` selects.
    #[inline(always)]
    fn insert(&mut self, column: usize, first: usize, rows: u32) {
        let (index, rows) = (first / 32, u64::from(rows) << (first % 32));
        let [upper, lower] = [rows as u32, (rows >> 32) as u32];
        self.columns |= u64::from(rows != 0) << column;
        self.occupied[column] |= (u64::from(upper != 0) | u64::from(lower != 0) << 1) << index;
        self.words[column][index] |= upper;
        self.words[column][index + 1] |= lower;
    }

    /// Empties the set, and replaces `list` by tiles that cover its rows and do not overlap.
    #[inline(always)]
    fn drain_into(&mut self, list: &mut Vec<Tile>) {
        list.clear();
        for column in set_bits(take(&mut self.columns)).map(|column| column as usize) {
            let words = &mut self.words[column];
            let mut occupied = take(&mut self.occupied[column]);
            while occupied != 0 {
                let index = occupied.trailing_zeros() as usize;
                let first = words[index].trailing_zeros() as usize;
                list.push([column, 32 * index + first]);
                let covered = low_bits(TILE_HEIGHT as i64) << first;
                words[index] &= !covered as u32;
                words[index + 1] &= !(covered >> 32) as u32;
                let emptied = u64::from(words[index] == 0) | u64::from(words[index + 1] == 0) << 1;
                occupied &= !(emptied << index);
            }
        }
    }
}

/// One bit for each cell of a place, in one column of tiles after another.
pub(super) struct Grid(Vec<u64>);

impl Grid {
    fn new() -> Self {
        Self(vec![0; COLUMNS * HEIGHT])
    }

    #[inline(always)]
    fn tile_mut(&mut self, [column, top]: Tile) -> &mut [u64] {
        &mut self.0[column * HEIGHT + top..][..TILE_HEIGHT]
    }

    /// Returns the 64 cells of row `y` from column `x` on. Cells beyond the east edge read as 0.
    #[inline]
    pub fn word(&self, x: usize, y: usize) -> u64 {
        let own = |east: usize| {
            let word = self.0.get((x / TILE_WIDTH + east) * HEIGHT + y);
            u128::from(word.map_or(0, |word| word >> HALO)) << (east * TILE_WIDTH)
        };
        ((own(0) | own(1) | own(2)) >> (x % TILE_WIDTH)) as u64
    }

    /// Inverts the cells of row `y` that `bits` selects, from column `x` on.
    #[inline]
    pub fn flip(&mut self, x: usize, y: usize, bits: u64) {
        let (mut column, mut rest) = (x / TILE_WIDTH, u128::from(bits) << (x % TILE_WIDTH));
        while rest != 0 {
            self.0[column * HEIGHT + y] ^= (rest as u64) << HALO & OWN_BITS;
            (column, rest) = (column + 1, rest >> TILE_WIDTH);
        }
    }
}

/// The result of a pass for one tile.
#[derive(Clone, Copy, Default)]
struct Stepped {
    rows: [u64; TILE_HEIGHT],
    /// The rows of the window that its changes make active: in the column to the west, in its own, and in
    /// the column to the east.
    activated: [u32; 3],
}

pub(super) struct Place {
    logic: Logic,
    simd: InstructionSet,
    pub cells: Grid,
    /// The cells that are alive in any phase, once [`Self::find_envelope`] has been called.
    pub envelope: Grid,
    active: ActiveRows,
    /// The tiles that have held a live cell.
    used: TileSet,
    /// The tiles of the last pass, and their results.
    list: Vec<Tile>,
    results: Vec<Stepped>,
    /// The memory for four `Windows`, with a vector to spare for aligning them.
    scratch: Vec<u64>,
}

impl Place {
    pub fn new(rule: TwoStateRule, simd: InstructionSet) -> Self {
        Self {
            logic: Logic::new(rule),
            simd,
            cells: Grid::new(),
            envelope: Grid::new(),
            active: ActiveRows::NONE,
            used: TileSet::default(),
            list: Vec::new(),
            results: Vec::new(),
            scratch: vec![0; (4 * WINDOW_ROWS + 1) * simd.lanes()],
        }
    }

    pub fn clear(&mut self) {
        self.active.drain_into(&mut self.list);
        for tile in take(&mut self.used).tiles() {
            self.cells.tile_mut(tile).fill(0);
            self.envelope.tile_mut(tile).fill(0);
        }
    }

    /// Inverts the cells that `rows` selects. They start at cell `[left, top]`.
    pub fn flip(&mut self, [left, top]: [usize; 2], rows: &[u64]) {
        let Some(area) = Rect::around_bits(left as i128, top as i128, rows) else {
            return;
        };
        for (y, &bits) in (top..).zip(rows) {
            self.cells.flip(left, y, bits);
        }
        let near = area.grown(HALO as i128);
        for (column, rows) in tiles_in(near) {
            self.used.insert(column, rows);
            for first in (near.y..near.bottom()).step_by(32) {
                let rows = low_bits((near.bottom() - first) as i64);
                self.active.insert(column, first as usize, rows as u32);
            }
        }
    }

    /// Returns a soup in the middle of 64 x 64 cells, after fewer than 16 generations.
    pub fn stepped(&self, soup: &Board, generations: usize) -> [u64; 64] {
        const MARGIN: usize = 16;
        let mut rows = [0; 64];
        for (row, cells) in rows[MARGIN..].iter_mut().zip(soup.alive().words()) {
            *row = cells << MARGIN;
        }
        for _ in 0..generations {
            let before = rows;
            let row = |y: usize| [before[y] << 1, before[y], before[y] >> 1];
            self.logic.step_rows(row, &mut rows[1..63]);
        }
        rows
    }

    /// Returns whether the cells are known to repeat after every pass.
    pub fn is_settled(&self) -> bool {
        self.active.columns == 0
    }

    /// Returns the number of tiles that the last pass computed.
    pub fn computed_tiles(&self) -> usize {
        self.list.len()
    }

    /// Lists the rows of tiles that have a live cell.
    pub fn live_rows(&self) -> Vec<PlacedRow> {
        let mut live = Vec::new();
        for [column, top] in self.used.tiles() {
            let rows = &self.cells.0[column * HEIGHT + top..][..TILE_HEIGHT];
            if rows.iter().fold(0, |any, cells| any | cells) != 0 {
                let placed = (top..)
                    .zip(rows)
                    .map(|(y, cells)| ([column * TILE_WIDTH, y], cells >> HALO));
                live.extend(placed.filter(|&(_, cells)| cells != 0));
            }
        }
        live
    }

    /// Returns a live cell in `area`, which may reach beyond the place.
    pub fn live_cell_in(&self, area: Rect) -> Option<[usize; 2]> {
        let [left, top, right, bottom] =
            [area.x, area.y, area.right(), area.bottom()].map(|edge| edge.max(0) as usize);
        tiles_in(area).find_map(|(column, rows)| {
            let from_halo = |x: usize| (x + HALO) as i64 - (column * TILE_WIDTH) as i64;
            let mask = low_bits(from_halo(right)) & !low_bits(from_halo(left));
            set_bits(rows & self.used.rows[column]).find_map(|row| {
                let first = row as usize * TILE_HEIGHT;
                (first.max(top)..(first + TILE_HEIGHT).min(bottom)).find_map(|y| {
                    let bit = set_bits(self.cells.0[column * HEIGHT + y] & mask).next()?;
                    Some([column * TILE_WIDTH + bit as usize - HALO, y])
                })
            })
        })
    }

    /// Returns a live cell outside `fence`, which must consist of whole tiles. Such a cell must be
    /// new since the last pass but one, so that its tile has just been computed.
    #[inline]
    pub fn live_cell_outside(&self, fence: Rect) -> Option<[usize; 2]> {
        let columns = fence.x as usize / TILE_WIDTH..fence.right() as usize / TILE_WIDTH;
        let rows = fence.y as usize..fence.bottom() as usize;
        let is_outside = |column, y| !columns.contains(&column) || !rows.contains(&y);
        let mut partly_outside = (self.list.iter())
            .filter(|&&[column, top]| is_outside(column, top) || top + TILE_HEIGHT > rows.end);
        partly_outside.find_map(|&[column, top]| {
            let outside = (top..top + TILE_HEIGHT).filter(|&y| is_outside(column, y));
            first_live_cell(&self.cells, column, outside)
        })
    }

    /// Computes the next 6 generations.
    pub fn run_pass(&mut self) {
        self.simd.run(RunPass(self));
    }

    #[inline(always)]
    fn run_pass_with<V: Vector>(&mut self) {
        self.active.drain_into(&mut self.list);
        self.step_list::<V>(false);
        for (&tile @ [column, top], result) in self.list.iter().zip(&self.results) {
            self.cells.tile_mut(tile).copy_from_slice(&result.rows);
            let overlapped = 1 << (top / TILE_HEIGHT) | 1 << top.div_ceil(TILE_HEIGHT);
            self.used.insert(column, overlapped);
            for (east, rows) in result.activated.into_iter().enumerate() {
                self.active.insert(column + east - 1, top - HALO, rows);
            }
        }
    }

    /// Fills `envelope`. The place must have settled.
    pub fn find_envelope(&mut self) {
        self.list.clear();
        self.list.extend(self.used.tiles());
        self.list.retain(|&tile| has_live_window(&self.cells, tile));
        self.simd.run(FindEnvelopes(self));
        for (&tile, result) in self.list.iter().zip(&self.results) {
            self.envelope.tile_mut(tile).copy_from_slice(&result.rows);
        }
    }

    /// Returns a cell of the envelope. Whoever asks again must first have cleared it.
    pub fn next_envelope_cell(&mut self) -> Option<[usize; 2]> {
        loop {
            let &[column, top] = self.list.last()?;
            let cell = first_live_cell(&self.envelope, column, top..top + TILE_HEIGHT);
            if cell.is_some() {
                return cell;
            }
            self.list.pop();
        }
    }

    /// Steps the tiles of `list` into `results`. With `finds_envelope`, a result has every cell that
    /// is alive in any of the pass's generations.
    #[inline(always)]
    fn step_list<V: Vector>(&mut self, finds_envelope: bool) {
        if self.results.len() < self.list.len() {
            self.results.resize(self.list.len(), Stepped::default());
        }
        let scratch = bytemuck::pod_align_to_mut::<u64, V>(&mut self.scratch).1;
        let buffers = scratch.as_chunks_mut().0.as_chunks_mut().0;
        let [first, odd, even, envelope]: &mut [Windows<V>; 4] =
            buffers.first_chunk_mut().expect("there is room for four");
        let batches = self.list.chunks(V::LANES);
        for (tiles, results) in batches.zip(self.results.chunks_mut(V::LANES)) {
            for (lane, &tile) in tiles.iter().enumerate() {
                gather(&self.cells, tile, lane, first);
            }
            for rows in first.iter_mut() {
                *rows = V::by_word(*rows);
            }
            let [first, odd, even, envelope] =
                [&mut *first, odd, even, envelope].map(|rows| rows.as_flattened_mut());
            let mut envelope = finds_envelope.then_some(envelope);
            if let Some(envelope) = &mut envelope {
                envelope.fill(V::zeroed());
            }
            step::<V, 5>(&self.logic, first, odd, &mut envelope);
            step::<V, 4>(&self.logic, odd, even, &mut envelope);
            step::<V, 3>(&self.logic, even, odd, &mut envelope);
            step::<V, 2>(&self.logic, odd, even, &mut envelope);
            step::<V, 1>(&self.logic, even, odd, &mut envelope);
            step::<V, 0>(&self.logic, odd, even, &mut envelope);
            let last = envelope.unwrap_or(even);
            scatter(&first[HALO..], last, &mut results[..tiles.len()]);
        }
    }
}

/// Lists each column of tiles that overlaps `area`, with a bit for each tile in it that does.
fn tiles_in(area: Rect) -> impl Iterator<Item = (usize, u64)> {
    let [left, top, right, bottom] =
        [area.x, area.y, area.right(), area.bottom()].map(|edge| edge.max(0) as usize);
    let rows =
        low_bits(bottom.div_ceil(TILE_HEIGHT) as i64) & !low_bits((top / TILE_HEIGHT) as i64);
    (left / TILE_WIDTH..right.div_ceil(TILE_WIDTH).min(COLUMNS)).map(move |column| (column, rows))
}

/// Returns the first live cell in some rows of a column of tiles.
fn first_live_cell(
    grid: &Grid,
    column: usize,
    mut rows: impl Iterator<Item = usize>,
) -> Option<[usize; 2]> {
    let words = &grid.0[column * HEIGHT..];
    let y = rows.find(|&y| words[y] != 0)?;
    let x = words[y].trailing_zeros() as usize - HALO;
    Some([column * TILE_WIDTH + x, y])
}

fn has_live_window(grid: &Grid, tile: Tile) -> bool {
    let mut window = [[0; 4]; WINDOW_ROWS / 4];
    gather(grid, tile, 0, &mut window);
    window != [[0; 4]; WINDOW_ROWS / 4]
}

/// Copies a tile's window to one lane of `windows`, which is in the *by lane* order of `Vector`.
#[inline(always)]
fn gather<V: Vector>(grid: &Grid, [column, top]: Tile, lane: usize, windows: &mut Windows<V>) {
    let words = &grid.0[(column - 1) * HEIGHT + top - HALO..];
    let words = &words[..2 * HEIGHT + WINDOW_ROWS];
    let mut window = [0; WINDOW_ROWS];
    for (y, cells) in window.iter_mut().enumerate() {
        *cells = words[y] >> TILE_WIDTH | words[HEIGHT + y] | words[2 * HEIGHT + y] << TILE_WIDTH;
    }
    for (vectors, &four_rows) in windows.iter_mut().zip(window.as_chunks::<4>().0) {
        bytemuck::cast_slice_mut::<V, [u64; 4]>(vectors)[lane] = four_rows;
    }
}

/// Computes one generation of windows, which reaches `MARGIN` rows beyond the tiles at both ends. That
/// is one row less than in `source`. Its wrong cells at the sides do not reach the tiles in time.
#[inline(always)]
fn step<V: Vector, const MARGIN: usize>(
    logic: &Logic,
    source: &[V],
    target: &mut [V],
    envelope: &mut Option<&mut [V]>,
) {
    let target = &mut target[..TILE_HEIGHT + 2 * MARGIN];
    logic.step_rows(
        #[inline(always)]
        |y| [source[y].shifted_up(), source[y], source[y].shifted_down()],
        target,
    );
    if let Some(envelope) = envelope {
        for (ever, &now) in envelope[..TILE_HEIGHT].iter_mut().zip(&target[MARGIN..]) {
            *ever = *ever | now;
        }
    }
}

/// Gives each lane's tile in `after`, and the rows that its differences from `before` make active, to
/// that lane's result.
#[inline(always)]
fn scatter<V: Vector>(before: &[V], after: &mut [V], results: &mut [Stepped]) {
    /// The columns of a tile that lie in the windows of its west neighbour, of itself, and of its east
    /// neighbour.
    const SEEN_BY: [u64; 3] = [(1 << (2 * HALO)) - 1, u64::MAX, u64::MAX << TILE_WIDTH];
    /// The rows of a window that are within reach of its tile's top two rows.
    const WITHIN_REACH: u64 = (1 << (2 * HALO + 2)) - 1;
    let (before, after) = (&before[..TILE_HEIGHT], &mut after[..TILE_HEIGHT]);
    let mut activated = [V::zeroed(); 3];
    // Testing two rows at once saves more time than the few needless active rows take.
    for y in (0..TILE_HEIGHT).step_by(2) {
        let changes = before[y] ^ after[y] | before[y + 1] ^ after[y + 1];
        for (rows, seen) in activated.iter_mut().zip(SEEN_BY) {
            *rows = *rows | changes.where_any(seen & OWN_BITS, WITHIN_REACH << y);
        }
    }
    let activated: &[u64] = bytemuck::cast_slice(&activated);
    let by_lane = after.as_chunks_mut::<4>().0;
    for rows in by_lane.iter_mut() {
        *rows = V::by_lane(*rows);
    }
    for (lane, result) in results.iter_mut().enumerate() {
        for (rows, vectors) in result.rows.as_chunks_mut::<4>().0.iter_mut().zip(&*by_lane) {
            *rows = V::masked(&bytemuck::cast_slice(vectors)[lane], [OWN_BITS; 4]);
        }
        for (east, rows) in result.activated.iter_mut().enumerate() {
            *rows = activated[east * V::LANES + lane] as u32;
        }
    }
}

/// The SIMD job of [`Place::run_pass`].
struct RunPass<'a>(&'a mut Place);

impl SimdJob for RunPass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.0.run_pass_with::<V>();
    }
}

/// The SIMD job of [`Place::find_envelope`].
struct FindEnvelopes<'a>(&'a mut Place);

impl SimdJob for FindEnvelopes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.0.step_list::<V>(true);
    }
}
