//! Runs the active part of a field ahead for `lookahead`, and records which cells have been alive.
//! Tiles advance in *strides* of 16 generations, each in a *window* that adds a margin to the tile.
//!
//! Only tiles near activity are stored and stepped. Every other tile repeats in two generations,
//! and the history is always at an even generation, so such a tile is read from the field itself.

use super::field::{Corner, Field, TILE};
use super::stepper::Stepper;
use super::window::{self, AREA, MARGIN, SIDE, Window};
use crate::progress::Progress;
use crate::{Result, memory};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The number of generations that a tile advances each time that its window is read.
pub(super) const STRIDE: usize = 16;

/// The cells of one tile, with one word for each row.
pub(super) type TileCells = [u64; TILE as usize];

/// The record of which cells have been alive in one tile.
pub(super) struct TileRecord {
    pub corner: Corner,
    /// The cells that have been alive in any generation.
    pub envelope: TileCells,
    /// The cells that have been alive during the latest call of [`History::advance_to`].
    pub recently_alive: TileCells,
    /// The cells that have been alive in every generation.
    pub always_alive: TileCells,
    /// Whether the tile differed from two generations before at the end of its last stride.
    is_changing: bool,
    /// Whether the next stride must step the tile.
    is_due: bool,
}

/// The tiles near activity, run ahead to `generation`, each with its record.
pub(super) struct History<'a> {
    field: &'a Field<'a>,
    stepper: &'a Stepper,
    generation: usize,
    /// The index of each stored tile in `records` and `cells`.
    pub indices: FxHashMap<Corner, usize>,
    pub records: Vec<TileRecord>,
    /// The live cells of each stored tile in the present generation.
    pub cells: Vec<TileCells>,
}

impl<'a> History<'a> {
    /// Starts a history at generation 0. `active` must name every tile that holds a part of an
    /// active or large cluster.
    pub fn new(field: &'a Field<'a>, stepper: &'a Stepper, active: &[Corner]) -> Result<Self> {
        let tile_bytes = size_of::<TileRecord>() + 4 * size_of::<TileCells>();
        memory::require(
            (active.len() * tile_bytes) as u128,
            "the census of a board with so much activity",
        )?;
        let (indices, records, cells) = Default::default();
        let mut history = Self {
            field,
            stepper,
            generation: 0,
            indices,
            records,
            cells,
        };
        active
            .iter()
            .for_each(|&corner| history.schedule_around(corner));
        Ok(history)
    }

    /// Runs the history ahead to `generation`, which must be a multiple of [`STRIDE`].
    pub fn advance_to(&mut self, generation: usize, progress: &Progress) -> Result<()> {
        for record in &mut self.records {
            record.recently_alive.fill(0);
            record.is_due = true;
        }
        while self.generation < generation {
            let mut records = std::mem::take(&mut self.records);
            let due = records
                .par_iter_mut()
                .enumerate()
                .filter(|(_, record)| record.is_due);
            let stepped = due
                .map(|(index, record)| progress.check().map(|()| (index, self.step_tile(record))));
            for (index, cells) in stepped.collect::<Result<Vec<_>>>()? {
                self.cells[index] = cells;
            }
            self.records = records;
            self.generation += STRIDE;
            for index in 0..self.records.len() {
                if self.records[index].is_changing {
                    self.schedule_around(self.records[index].corner);
                }
            }
        }
        Ok(())
    }

    /// Kills cells of a stored tile, and forgets that they were ever alive.
    pub fn erase(&mut self, index: usize, cells: &TileCells) {
        for (y, row) in cells.iter().enumerate() {
            self.cells[index][y] &= !row;
            self.records[index].envelope[y] &= !row;
        }
    }

    /// Makes the next stride step a tile and its neighbours, which are stored from now on.
    fn schedule_around(&mut self, corner: Corner) {
        let around = self.field.around(corner);
        for (corner, _) in around.tiles_in(around.tile().grown(TILE)) {
            let index = *self.indices.entry(corner).or_insert_with(|| {
                let cells = self.field.around(corner).tile_cells();
                let [envelope, recently_alive, always_alive] = [cells; 3];
                let (is_changing, is_due) = (false, true);
                self.records.push(TileRecord {
                    corner,
                    envelope,
                    recently_alive,
                    always_alive,
                    is_changing,
                    is_due,
                });
                self.cells.push(cells);
                self.cells.len() - 1
            });
            self.records[index].is_due = true;
        }
    }

    /// Reads the part of a tile's window that can reach the tile within one stride.
    fn read_window(&self, corner: Corner) -> Window {
        let (around, mut window) = (self.field.around(corner), [0; SIDE]);
        for (corner, area) in around.tiles_in(around.tile().grown(STRIDE as i64)) {
            let stored = self.indices.get(&corner).map(|&index| self.cells[index]);
            let cells = stored.unwrap_or_else(|| self.field.around(corner).tile_cells());
            let x = area.x - AREA.x;
            for y in area.y.max(AREA.y)..(area.y + area.height).min(AREA.y + AREA.height) {
                let row = u128::from(cells[(y - area.y) as usize]);
                window[(y - AREA.y) as usize] |= if x < 0 { row >> -x } else { row << x };
            }
        }
        window
    }

    /// Returns the tile's cells one stride later, and adds the generations between to `record`.
    fn step_tile(&self, record: &mut TileRecord) -> TileCells {
        let around = self.field.around(record.corner);
        let (own_rows, own_columns) = window::rows_and_columns(around.tile());
        let own_cells = |window: &Window| -> TileCells {
            let mut cells = [0; TILE as usize];
            for (row, wide) in cells.iter_mut().zip(&window[own_rows.clone()]) {
                *row = ((wide & own_columns) >> MARGIN) as u64;
            }
            cells
        };
        let start = self.read_window(record.corner);
        let (mut window, mut two_before_end) = (start, None);
        for generation in 1..=STRIDE {
            // Cells further out cannot reach the tile any more.
            let exact = around.clip(around.tile().grown((STRIDE - generation) as i64));
            let (rows, columns) = window::rows_and_columns(exact);
            window = window::step(&window, rows.clone(), self.stepper);
            window[rows.clone()]
                .iter_mut()
                .for_each(|row| *row &= columns);
            let cells = own_cells(&window);
            for (y, row) in cells.iter().enumerate() {
                record.envelope[y] |= row;
                record.recently_alive[y] |= row;
                record.always_alive[y] &= row;
            }
            if generation == 2 && rows.into_iter().all(|y| window[y] == start[y] & columns) {
                break;
            }
            if generation == STRIDE - 2 {
                two_before_end = Some(cells);
            }
        }
        let cells = own_cells(&window);
        record.is_changing = two_before_end.is_some_and(|earlier| earlier != cells);
        record.is_due = false;
        cells
    }
}
