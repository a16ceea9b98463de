//! Finds the cells in which a board differs from the board that was expected, and makes an overlay
//! that marks them in the window. The expected board comes from a second engine or from a file.

use crate::board::bits::BitGrid;
use crate::board::downsample::{CHANGED, downsample_into};
use crate::board::{DifferingCell, Rect};
use crate::playback::view::layers;
use crate::render::{Layer, Shading, VisibleArea};
use crate::{Board, Difference};
use std::sync::Arc;

/// The most differing cells that are listed with their states.
const MAX_LISTED: usize = 1000;

/// The cells of one area that differ between two boards.
pub(crate) struct Differences {
    /// The number of cells that differ, and the position of the first on the whole board.
    pub summary: Difference,
    /// The first of those cells in reading order, each with its actual and its expected state.
    pub listed: Arc<[DifferingCell]>,
    area: Rect,
    differing: BitGrid,
}

impl Differences {
    /// Compares two boards that both hold the cells of `area`. Returns `None` if they are the same.
    pub fn between(expected: &Board, actual: &Board, area: Rect) -> Option<Self> {
        let found = expected.difference(actual)?;
        Some(Self {
            summary: Difference {
                x: found.x + area.x,
                y: found.y + area.y,
                ..found
            },
            area,
            listed: actual
                .list_differences(expected, area)
                .take(MAX_LISTED)
                .collect(),
            differing: expected.differing_cells(actual),
        })
    }

    /// Returns the overlay for the visible part of the area. Its `CHANGED` channel holds the cells
    /// that differ.
    pub fn layer(&self, visible: VisibleArea) -> Arc<Layer> {
        Arc::new(layers::of_part(
            self.area,
            visible,
            Shading::Differences,
            |blocks| {
                let mut shares = vec![[0; 4]; blocks.len()];
                downsample_into(&mut shares, CHANGED, blocks, &self.differing);

                shares
            },
        ))
    }
}
