//! Splits the envelope of a [`History`] into groups that cannot have affected one another, for
//! `lookahead`. The *envelope* is the set of cells that have been alive in any generation.
//!
//! A *group* is a set of envelope cells that are linked by gaps of at most one cell. Different
//! groups have never had a neighbour in common.

use super::field::{Corner, Field, TILE};
use super::history::{History, TileCells};
use super::window::widened;
use crate::Result;
use crate::board::Rect;
use crate::progress::Progress;
use rustc_hash::FxHashMap;

/// The greatest distance at which two cells have a neighbour in common.
const REACH: usize = 2;

/// The cells of a group that lie in one tile.
pub(super) struct Piece {
    /// The tile's index in the history.
    pub tile: usize,
    /// The tile's top left, counted from the group's origin.
    pub offset: [i64; 2],
    pub cells: TileCells,
}

/// A group of envelope cells, stored tile by tile.
pub(super) struct Group {
    /// The corner of the tile in which the flood fill started.
    pub origin: Corner,
    pub pieces: Vec<Piece>,
}

impl Group {
    /// Returns the number of words that a bitmap of the group's bounding box takes.
    pub fn words(&self) -> usize {
        let boxes = self.pieces.iter().filter_map(|piece| {
            Rect::around_bits(piece.offset[0].into(), piece.offset[1].into(), &piece.cells)
        });
        boxes.reduce(Rect::union).map_or(0, |bounds| {
            (bounds.width as usize).div_ceil(64) * bounds.height as usize
        })
    }
}

/// A flood fill over the tiles of a history. Each envelope cell goes into one group only, so a
/// group that runs all the way round a torus is cut open somewhere.
pub(super) struct GroupFinder<'a> {
    field: &'a Field<'a>,
    /// The envelope cells of each stored tile that are in no group yet.
    remaining: Vec<TileCells>,
}

impl<'a> GroupFinder<'a> {
    pub fn new(field: &'a Field<'a>, history: &History<'_>) -> Self {
        Self {
            field,
            remaining: history
                .records
                .iter()
                .map(|record| record.envelope)
                .collect(),
        }
    }

    /// Returns the group that holds the cell `[x, y]` of a stored tile, unless it has been taken.
    pub fn take(
        &mut self,
        history: &History<'_>,
        tile: usize,
        [x, y]: [u8; 2],
        progress: &Progress,
    ) -> Result<Option<Group>> {
        if self.remaining[tile][usize::from(y)] >> x & 1 == 0 {
            return Ok(None);
        }
        let mut cells = [0; TILE as usize];
        cells[usize::from(y)] = 1 << x;
        let mut waiting = vec![Piece {
            tile,
            offset: [0, 0],
            cells,
        }];
        let mut found: FxHashMap<(usize, [i64; 2]), Piece> = FxHashMap::default();
        while let Some(mut piece) = waiting.pop() {
            progress.check()?;
            self.fill(&mut piece);
            self.queue_neighbours(history, &piece, &mut waiting);
            let add = |known: &mut Piece| {
                known
                    .cells
                    .iter_mut()
                    .zip(piece.cells)
                    .for_each(|(row, new)| *row |= new)
            };
            found
                .entry((piece.tile, piece.offset))
                .and_modify(add)
                .or_insert(piece);
        }
        Ok(Some(Group {
            origin: history.records[tile].corner,
            pieces: found.into_values().collect(),
        }))
    }

    /// Grows `piece` by all the remaining cells of its tile that are linked to it.
    fn fill(&mut self, piece: &mut Piece) {
        let remaining = &mut self.remaining[piece.tile];
        // Each bit stands for a row whose new cells have not been followed yet.
        let mut waiting = (0..)
            .zip(piece.cells)
            .fold(0u64, |rows, (y, row)| rows | u64::from(row != 0) << y);
        while waiting != 0 {
            let y = waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            let near = widened(piece.cells[y].into(), REACH) as u64;
            for other in y.saturating_sub(REACH)..remaining.len().min(y + REACH + 1) {
                if remaining[other] & near != 0 {
                    piece.cells[other] |= remaining[other] & near;
                    remaining[other] &= !near;
                    waiting |= 1 << other;
                }
            }
        }
    }

    /// Moves the remaining cells of other tiles that are linked to `piece` into `waiting`.
    fn queue_neighbours(&mut self, history: &History<'_>, piece: &Piece, waiting: &mut Vec<Piece>) {
        // These rows are the cells near the piece, shifted down and right by `REACH`.
        let mut near = [0u128; TILE as usize + 2 * REACH];
        for (y, &row) in piece.cells.iter().enumerate().filter(|(_, row)| **row != 0) {
            let wide = widened(u128::from(row) << REACH, REACH);
            near[y..=y + 2 * REACH]
                .iter_mut()
                .for_each(|row| *row |= wide);
        }
        let (around, reach) = (
            self.field.around(history.records[piece.tile].corner),
            REACH as i64,
        );
        for (corner, area) in around.tiles_in(around.tile().grown(reach)) {
            let Some(&tile) = history.indices.get(&corner) else {
                continue;
            };
            let (mut cells, x) = ([0; TILE as usize], area.x + reach);
            for y in area.y.max(-reach)..(area.y + area.height).min(TILE + reach) {
                let (row, own) = (near[(y + reach) as usize], (y - area.y) as usize);
                cells[own] =
                    self.remaining[tile][own] & (if x < 0 { row << -x } else { row >> x }) as u64;
                self.remaining[tile][own] &= !cells[own];
            }
            if cells.iter().any(|&row| row != 0) {
                waiting.push(Piece {
                    tile,
                    offset: [piece.offset[0] + area.x, piece.offset[1] + area.y],
                    cells,
                });
            }
        }
    }
}
