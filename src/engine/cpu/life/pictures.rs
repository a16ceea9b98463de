//! Caches the last few downsampled pictures for the CPU Life engine's store. A cached picture is
//! recomputed only where tiles may have changed. A skipped tile alternates between two *phases*, so
//! even and odd generations have separate pictures.

use super::geometry::Geometry;
use super::tiles::{TileSet, tiles_under};
use crate::Result;
use crate::board::downsample::{Blocks, Shares};
use crate::board::{Board, Rect};
use rayon::prelude::*;

/// The number of cached pictures: both phases of the view, the minimap and the magnifier.
const KEPT: usize = 6;
/// A picture is brought up to date in chunks of `CHUNK_WIDTH` by `CHUNK_HEIGHT` cells. Either side
/// grows to that of a block if the block is larger.
const CHUNK_WIDTH: i128 = 128;
const CHUNK_HEIGHT: i128 = 64;

/// The identity of a picture: its blocks, its phase, and whether it shows change.
pub(super) type Key = (Blocks, usize, bool);

struct Picture {
    key: Key,
    shares: Shares,
    /// The tiles that may have changed since the picture was last brought up to date.
    stale: TileSet,
}

/// The cached pictures, with the most recently used last.
#[derive(Default)]
pub(super) struct Pictures(Vec<Picture>);

impl Pictures {
    pub fn invalidate(&mut self, tiles: &TileSet) {
        for picture in &mut self.0 {
            picture.stale.insert_all(tiles);
        }
    }

    /// Brings the picture for `key` up to date, and returns a copy of it. The `read` callback
    /// returns the current cells of an area, and also the earlier cells if the picture shows
    /// change.
    pub fn update(
        &mut self,
        geometry: &Geometry,
        key: Key,
        read: impl Fn(Rect) -> Result<(Board, Option<Board>)> + Sync,
    ) -> Result<Shares> {
        let (blocks, ..) = key;
        let mut picture = match self.0.iter().position(|picture| picture.key == key) {
            Some(index) => self.0.remove(index),
            None => Picture {
                key,
                shares: vec![[0; 4]; blocks.len()],
                stale: TileSet::full(geometry),
            },
        };
        let side = 1i128 << blocks.level;
        let visible = blocks
            .rect()
            .intersection(geometry.size.rect())
            .expect("the blocks start inside the board");
        let (band_height, columns) = (CHUNK_HEIGHT.max(side), blocks.columns as usize);
        let bands = picture
            .shares
            .par_chunks_mut((band_height / side) as usize * columns)
            .enumerate();
        bands.try_for_each(|(band, shares)| {
            let top = visible.y + band as i128 * band_height;
            let band = Rect {
                y: top,
                height: band_height.min(visible.bottom() - top),
                ..visible
            };
            for area in stale_areas(&picture.stale, band, CHUNK_WIDTH.max(side)) {
                let (now, earlier) = read(area)?;
                let part = Blocks::covering(now.size().rect(), blocks.level);
                let fresh = now.downsample(part, earlier.as_ref().map(Board::alive));
                let first = ((area.x - blocks.x) / side) as usize;
                for (row, fresh) in shares
                    .chunks_mut(columns)
                    .zip(fresh.chunks(part.columns as usize))
                {
                    row[first..first + fresh.len()].copy_from_slice(fresh);
                }
            }
            Ok::<(), crate::Error>(())
        })?;
        picture.stale.clear();
        let shares = picture.shares.clone();
        if self.0.len() == KEPT {
            self.0.remove(0);
        }
        self.0.push(picture);
        Ok(shares)
    }
}

/// Returns the runs of chunks along `band` that hold a stale tile.
fn stale_areas(stale: &TileSet, band: Rect, chunk_width: i128) -> Vec<Rect> {
    let mut areas: Vec<Rect> = Vec::new();
    for x in (band.x..band.right()).step_by(chunk_width as usize) {
        let chunk = Rect {
            x,
            width: chunk_width.min(band.right() - x),
            ..band
        };
        let (mut columns, tile_rows) = tiles_under(chunk);
        if !columns.any(|column| {
            tile_rows
                .clone()
                .any(|tile_row| stale.contains(column, tile_row))
        }) {
            continue;
        }
        match areas.last_mut() {
            Some(last) if last.right() == x => last.width += chunk.width,
            _ => areas.push(chunk),
        }
    }
    areas
}
