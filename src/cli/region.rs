//! Handles the option `--region X,Y,WxH` of `run` and `render`, which picks a rectangle of the
//! board. X and Y are the column and the row of the rectangle's top left cell.

use crate::board::Rect;
use crate::error::refuse;
use crate::plane::MAX_LEVEL;
use crate::{Edges, Result, Size, World};

/// Parses `X,Y,WxH`. The coordinates may be negative, as they can be on the unbounded plane.
pub(super) fn parse(text: &str) -> Result<Rect> {
    let parts: Vec<&str> = text.splitn(3, ',').map(str::trim).collect();
    let coordinate = |text: &str| {
        text.parse::<i128>()
            .ok()
            .filter(|at| at.unsigned_abs() <= 1 << MAX_LEVEL)
    };
    match parts[..] {
        [x, y, size] if let Some((x, y)) = coordinate(x).zip(coordinate(y)) => {
            Ok(size.parse::<Size>()?.at(x, y))
        }
        _ => refuse!("expected a column, a row and a size, such as 100,200,640x480"),
    }
}

/// Formats a rectangle as [`parse`] reads it.
pub(super) fn written(
    Rect {
        x,
        y,
        width,
        height,
    }: Rect,
) -> String {
    format!("{x},{y},{width}x{height}")
}

/// Refuses a region that does not lie within a finite board.
pub(super) fn check(region: Option<Rect>, world: &World) -> Result<()> {
    match region.zip(world.cells.size()) {
        Some((region, size)) if !size.rect().contains(region) => {
            refuse!(
                "the region {} is not within the {size} board, whose top left is 0,0",
                written(region)
            )
        }
        _ => Ok(()),
    }
}

/// Returns the cells of `region` as a board of their own, with dead edges.
pub(super) fn cut_out(region: Rect, world: World) -> Result<World> {
    let part = World::new(world.cells.crop(region)?, world.rule, Edges::Dead)?;
    Ok(World {
        generation: world.generation,
        notes: world.notes,
        ..part
    })
}
