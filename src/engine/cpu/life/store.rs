//! The CPU Life engine's `Store`: its current cells, and the *summaries* of them (counts and
//! downsampled pictures), which are brought up to date tile by tile.
//!
//! A skipped tile alternates between two phases, so each summary is kept once for even and once for
//! odd generations.

use super::columns::{self, Columns};
use super::counts::TileCounts;
use super::geometry::Geometry;
use super::pictures::Pictures;
use super::tiles::{TileSet, tiles_under};
use crate::board::bits::BitGrid;
use crate::board::downsample::Blocks;
use crate::board::{Board, Rect};
use crate::engine::cpu::simd::InstructionSet;
use crate::engine::{Counts, Downsampled, Store};
use crate::progress::Progress;
use crate::{Cells, Result};

/// The cells of two generations ago, against which pictures show change. They are kept only for the
/// tiles in which they may differ from the current cells.
pub(super) struct Lookback {
    pub cells: Columns,
    /// The tiles in which `cells` is valid. In all others, the earlier cells equal the current
    /// ones.
    differing: TileSet,
    /// The number of passes of depth 1 in a row, counted up to the 2 that make the lookback valid.
    singles: u8,
}

impl Lookback {
    fn is_ready(&self) -> bool {
        self.singles == 2
    }
}

/// The engine's front buffer, with its lookback and its summaries.
pub(super) struct TiledBoard {
    pub geometry: Geometry,
    pub simd: InstructionSet,
    /// The current generation: the plane of live cells, and then a plane for each bit of the ages.
    pub front: Vec<Columns>,
    pub lookback: Option<Lookback>,
    /// The parity of the generations that the engine has run, 0 or 1, which selects the summaries.
    phase: usize,
    /// The tiles that may have changed since the summaries were last invalidated.
    touched: TileSet,
    /// The counts of each phase, which are made when they are first asked for.
    counts: [Option<TileCounts>; 2],
    pictures: Pictures,
}

impl TiledBoard {
    pub fn new(board: Board, geometry: Geometry, simd: InstructionSet) -> Result<Self> {
        let mut front = Vec::new();
        for plane in board.planes() {
            let mut columns = Columns::new(&geometry)?;
            columns.write(geometry.size.rect(), plane, [0, 0], simd);
            front.push(columns);
        }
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

    /// Swaps the front buffer with `back`, after an odd number of generations.
    pub fn swap(&mut self, back: &mut Vec<Columns>) {
        std::mem::swap(&mut self.front, back);
        self.phase ^= 1;
    }

    /// Records a pass of `generations` that computed the tiles in `active` and left those in `dirty`
    /// dirty.
    pub fn note_pass(&mut self, active: &TileSet, dirty: &TileSet, generations: u128) {
        self.touched.insert_all(active);
        if let Some(lookback) = &mut self.lookback {
            lookback.singles = match generations {
                1 => (lookback.singles + 1).min(2),
                _ if active.is_empty() => 2,
                _ => 0,
            };
            self.touched.insert_all(&lookback.differing);
            lookback.differing.clone_from(dirty);
        }
    }

    pub fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        if !keep {
            self.lookback = None;
        } else if self.lookback.is_none() {
            let (cells, differing) = (
                Columns::new(&self.geometry)?,
                TileSet::empty(&self.geometry),
            );
            self.lookback = Some(Lookback {
                cells,
                differing,
                singles: 0,
            });
        }
        Ok(())
    }

    /// Overwrites `area`, which lies within the board, with `source`, whose top left is at
    /// `origin`.
    pub fn write(&mut self, area: Rect, source: &Board, origin: [i128; 2]) -> Result<()> {
        let (ages, no_ages) = (source.ages(), BitGrid::new(source.size())?);
        if let Some(lookback) = &mut self.lookback {
            // An edit shows as change, so the lookback must keep the cells that it overwrites.
            let (columns, tile_rows) = tiles_under(area);
            for (column, tile_row) in
                columns.flat_map(|column| tile_rows.clone().map(move |row| (column, row)))
            {
                if !lookback.differing.contains(column, tile_row) {
                    lookback
                        .cells
                        .tile_mut(column, tile_row)
                        .copy_from_slice(self.front[0].tile(column, tile_row));
                }
            }
            lookback.differing.insert_area(area);
        }
        let planes = std::iter::once(source.alive())
            .chain(ages)
            .chain(std::iter::repeat(&no_ages));
        for (columns, plane) in self.front.iter_mut().zip(planes) {
            columns.write(area, plane, origin, self.simd);
        }
        self.touched.insert_area(area);
        Ok(())
    }

    /// Marks the touched tiles as stale in every summary, of both phases.
    fn invalidate_summaries(&mut self) {
        for counts in self.counts.iter_mut().flatten() {
            counts.invalidate(&self.touched);
        }
        self.pictures.invalidate(&self.touched);
        self.touched.clear();
    }
}

/// Returns a copy of the live cells and the ages in `area`, which lies within the board.
fn read_planes(planes: &[Columns], area: Rect, simd: InstructionSet) -> Result<Board> {
    let read = |plane: &Columns| {
        columns::read(area, simd, |column, tile_row| plane.tile(column, tile_row))
    };
    let ages = planes[1..]
        .iter()
        .map(|plane| read(plane).map(Board::into_alive))
        .collect::<Result<_>>()?;
    Ok(read(&planes[0])?.with_ages(ages))
}

impl Store for TiledBoard {
    fn cells(&mut self, _: &Progress) -> Result<Cells> {
        self.read(self.extent()).map(Cells::Finite)
    }

    fn extent(&self) -> Rect {
        self.geometry.size.rect()
    }

    fn counts(&mut self) -> Result<Counts> {
        self.invalidate_summaries();
        let counts = match &mut self.counts[self.phase] {
            Some(counts) => counts,
            empty => empty.insert(TileCounts::new(&self.geometry)?),
        };
        Ok(counts.update(&self.front, self.simd))
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        let Some(inside) = area.intersection(self.extent()) else {
            return Board::new(area.size()?);
        };
        let board = read_planes(&self.front, inside, self.simd)?;
        if inside == area {
            Ok(board)
        } else {
            board.crop(area.shifted(-inside.x, -inside.y))
        }
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        self.invalidate_summaries();
        let (front, simd) = (&self.front, self.simd);
        let lookback = self
            .lookback
            .as_ref()
            .filter(|lookback| lookback.is_ready());
        let read = |area: Rect| {
            let now = read_planes(front, area, simd)?;
            let Some(Lookback {
                cells, differing, ..
            }) = lookback
            else {
                return Ok((now, None));
            };
            let earlier = columns::read(area, simd, |column, tile_row| {
                if differing.contains(column, tile_row) {
                    cells
                } else {
                    &front[0]
                }
                .tile(column, tile_row)
            })?;
            Ok((now, Some(earlier)))
        };
        self.pictures
            .update(
                &self.geometry,
                (blocks, self.phase, lookback.is_some()),
                read,
            )
            .map(Downsampled::Host)
    }

    fn has_lookback(&mut self) -> bool {
        self.lookback.as_ref().is_some_and(Lookback::is_ready)
    }
}
