//! Puts a world's cells on a board of another size or with other edges, for the window's resize and
//! crop commands. The rule, the generation and the comments stay the same.

use crate::board::Rect;
use crate::error::refuse;
use crate::{Cells, Edges, Result, Size, World};

/// A change to the size or the edges of a board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reshape {
    /// A change to this size and these edges, which is refused if the pattern would not fit. The
    /// size is ignored if the edges are those of the unbounded plane.
    Resize(Size, Edges),
    /// A crop, after which a finite board consists of this area. On the unbounded plane, everything
    /// outside the area is cleared.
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

/// Returns the area of `cells` that becomes a board of `size`. It is centred on the old board if
/// the pattern then fits, and otherwise on the pattern.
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
