//! The cells in which a board is not what it should be, for showing over it.

use crate::board::Rect;
use crate::board::bits::BitGrid;
use crate::board::downsample::{ALIVE, CHANGED, downsample_into};
use crate::playback::view::layers;
use crate::render::{Layer, Shading, VisibleArea};
use crate::{Board, Difference};
use std::sync::Arc;

pub(crate) struct Differences {
    pub summary: Difference,
    area: Rect,
    differing: BitGrid,
    /// Those of the differing cells that should be alive.
    missing: BitGrid,
}

impl Differences {
    /// Both boards hold the cells of `area`. `None` if they are the same.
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
