//! Finds the cells in which a board differs from the board that was expected, and makes an overlay
//! that marks them in the window. The expected board comes from a second engine or from a file.

use crate::board::Rect;
use crate::board::bits::BitGrid;
use crate::board::downsample::{ALIVE, CHANGED, downsample_into};
use crate::playback::view::layers;
use crate::render::{Layer, Shading, VisibleArea};
use crate::{Board, Difference};
use std::sync::Arc;

/// The cells of one area that differ between two boards.
pub(crate) struct Differences {
    /// The number of cells that differ, and the position of the first on the whole board.
    pub summary: Difference,
    area: Rect,
    differing: BitGrid,
    /// The differing cells that are alive on the expected board.
    missing: BitGrid,
}

impl Differences {
    /// Compares two boards that both hold the cells of `area`. Returns `None` if they are the same.
    pub fn between(expected: &Board, actual: &Board, area: Rect) -> Option<Self> {
        let found = expected.difference(actual)?;
        let differing = expected.differing_cells(actual);
        let missing = differing
            .words()
            .iter()
            .zip(expected.alive().words())
            .map(|(differing, alive)| differing & alive);
        let missing = BitGrid::from_words(expected.size(), missing.collect());
        Some(Self {
            summary: Difference {
                x: found.x + area.x,
                y: found.y + area.y,
                ..found
            },
            area,
            differing,
            missing,
        })
    }

    /// Returns the overlay for the visible part of the area. Its `CHANGED` channel holds the cells
    /// that differ, and its `ALIVE` channel holds those of them that should be alive.
    pub fn layer(&self, visible: VisibleArea) -> Arc<Layer> {
        Arc::new(layers::of_part(
            self.area,
            visible,
            Shading::Differences,
            |blocks| {
                let mut shares = vec![[0; 4]; blocks.len()];
                downsample_into(&mut shares, CHANGED, blocks, &self.differing);
                downsample_into(&mut shares, ALIVE, blocks, &self.missing);
                shares
            },
        ))
    }
}
