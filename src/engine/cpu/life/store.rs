//! The CPU engine's current cells, and summaries of them that are kept up to date tile by tile.
//!
//! A sleeping tile has two phases, so each summary is kept once for even and once for odd generations.

use super::columns::{self, Columns};
use super::counts::TileCounts;
use super::geometry::Geometry;
use super::pictures::Pictures;
use super::tiles::{TileSet, tiles_under};
use crate::board::downsample::Blocks;
use crate::board::{Board, Rect};
use crate::engine::cpu::simd::InstructionSet;
use crate::engine::{Counts, Downsampled, Store};
use crate::progress::Progress;
use crate::{Cells, Result};

/// The cells of two generations ago, where they differ from those now.
pub(super) struct Lookback {
    cells: Columns,
    /// The tiles for which `cells` counts.
    differing: TileSet,
    /// Single generations in a row, up to the 2 that it takes.
    singles: u8,
}

impl Lookback {
    pub fn cells_mut(&mut self) -> &mut Columns {
        &mut self.cells
    }

    fn is_ready(&self) -> bool {
        self.singles == 2
    }
}

pub(super) struct TiledBoard {
    pub geometry: Geometry,
    pub simd: InstructionSet,
    pub front: Columns,
    pub lookback: Option<Lookback>,
    /// 0 or 1, by the parity of the generation.
    phase: usize,
    /// The tiles that may have changed since the summaries were last told.
    touched: TileSet,
    counts: [Option<TileCounts>; 2],
    pictures: Pictures,
}

impl TiledBoard {
    pub fn new(board: Board, geometry: Geometry, simd: InstructionSet) -> Result<Self> {
        let mut front = Columns::new(&geometry)?;
        front.write(geometry.size.rect(), board.alive(), [0, 0], simd);
        let touched = TileSet::empty(&geometry);
        Ok(Self {
            geometry,
            simd,
            front,
            lookback: None,
            phase: 0,
            touched,
            counts: [None, None],
            pictures: Pictures::default(),
        })
    }

    pub fn swap(&mut self, back: &mut Columns) {
        std::mem::swap(&mut self.front, back);
        self.phase ^= 1;
    }

    /// `awake` was computed, and `unrest` is what that left.
    pub fn note_pass(&mut self, awake: &TileSet, unrest: &TileSet, generations: u128) {
        self.touched.insert_all(awake);
        if let Some(lookback) = &mut self.lookback {
            lookback.singles = match generations {
                1 => (lookback.singles + 1).min(2),
                _ if awake.is_empty() => 2,
                _ => 0,
            };
            self.touched.insert_all(&lookback.differing);
            lookback.differing.clone_from(unrest);
        }
    }

    pub fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        if !keep {
            self.lookback = None;
        } else if self.lookback.is_none() {
            let (cells, differing) = (Columns::new(&self.geometry)?, TileSet::empty(&self.geometry));
            self.lookback = Some(Lookback { cells, differing, singles: 0 });
        }
        Ok(())
    }

    /// `area` lies within the board.
    pub fn write(&mut self, area: Rect, source: &Board, origin: [i128; 2]) {
        if let Some(lookback) = &mut self.lookback {
            // An edit shows as change, so what it overwrites must now be looked up.
            let (columns, tile_rows) = tiles_under(area);
            for (column, tile_row) in columns.flat_map(|column| tile_rows.clone().map(move |row| (column, row))) {
                if !lookback.differing.contains(column, tile_row) {
                    lookback.cells.tile_mut(column, tile_row).copy_from_slice(self.front.tile(column, tile_row));
                }
            }
            lookback.differing.insert_area(area);
        }
        self.front.write(area, source.alive(), origin, self.simd);
        self.touched.insert_area(area);
    }

    fn tell_summaries(&mut self) {
        for counts in self.counts.iter_mut().flatten() {
            counts.invalidate(&self.touched);
        }
        self.pictures.invalidate(&self.touched);
        self.touched.clear();
    }
}

impl Store for TiledBoard {
    fn cells(&mut self, _: &Progress) -> Result<Cells> {
        self.read(self.extent()).map(Cells::Finite)
    }

    fn extent(&self) -> Rect {
        self.geometry.size.rect()
    }

    fn counts(&mut self) -> Result<Counts> {
        self.tell_summaries();
        let counts = match &mut self.counts[self.phase] {
            Some(counts) => counts,
            empty => empty.insert(TileCounts::new(&self.geometry)?),
        };
        Ok(counts.update(&self.front, self.simd))
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        let Some(inside) = area.intersection(self.extent()) else { return Board::new(area.size()?) };
        let board = columns::read(inside, self.simd, |column, tile_row| self.front.tile(column, tile_row))?;
        if inside == area { Ok(board) } else { board.crop(area.shifted(-inside.x, -inside.y)) }
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        self.tell_summaries();
        let (front, simd) = (&self.front, self.simd);
        let lookback = self.lookback.as_ref().filter(|lookback| lookback.is_ready());
        let read = |area: Rect| {
            let now = columns::read(area, simd, |column, tile_row| front.tile(column, tile_row))?;
            let Some(Lookback { cells, differing, .. }) = lookback else { return Ok((now, None)) };
            let earlier = columns::read(area, simd, |column, tile_row| {
                if differing.contains(column, tile_row) { cells } else { front }.tile(column, tile_row)
            })?;
            Ok((now, Some(earlier)))
        };
        self.pictures.update(&self.geometry, (blocks, self.phase, lookback.is_some()), read).map(Downsampled::Host)
    }

    fn has_lookback(&mut self) -> bool {
        self.lookback.as_ref().is_some_and(Lookback::is_ready)
    }
}
