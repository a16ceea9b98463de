//! The same cells on a board of another size, or with other edges.

use crate::board::Rect;
use crate::error::refuse;
use crate::{Cells, Edges, Result, Size, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reshape {
    /// Every cell is kept. The size means nothing on the unbounded plane.
    Resize(Size, Edges),
    /// A finite board becomes this area. On the plane, all beyond it is cleared.
    Crop(Rect),
}

impl Reshape {
    pub(crate) fn apply(self, world: World) -> Result<World> {
        let World {
            cells,
            rule,
            generation,
            notes,
            edges,
        } = world;
        let (cells, edges) = match (self, cells) {
            (Self::Resize(_, Edges::Unbounded), cells) => (cells, Edges::Unbounded),
            (Self::Resize(size, edges), cells) => {
                (Cells::Finite(cells.crop(frame_for(&cells, size)?)?), edges)
            }
            (Self::Crop(area), cells) => {
                let Some(area) = area.intersection(cells.extent()) else {
                    refuse!("the selection is empty")
                };
                let board = cells.crop(area)?;
                match cells {
                    Cells::Finite(_) => (Cells::Finite(board), edges),
                    Cells::Unbounded(_) => (
                        Cells::Unbounded(crate::Pattern::from_board(&board, area.x, area.y)?),
                        edges,
                    ),
                }
            }
        };
        Ok(World {
            generation,
            notes,
            ..World::from_cells(cells, rule, edges)?
        })
    }
}

/// The cells that become the board: those around the old middle, or else around the pattern's.
fn frame_for(cells: &Cells, size: Size) -> Result<Rect> {
    let around = |area: Rect| {
        size.centred()
            .shifted(area.x + area.width / 2, area.y + area.height / 2)
    };
    let Some(bounds) = cells.bounds() else {
        return Ok(around(cells.extent()));
    };
    match [around(cells.extent()), around(bounds)]
        .into_iter()
        .find(|frame| frame.contains(bounds))
    {
        Some(frame) => Ok(frame),
        None => refuse!(
            "the pattern is {} x {}, and does not fit a {size} board; to cut it, select a part and crop to that",
            bounds.width,
            bounds.height
        ),
    }
}
