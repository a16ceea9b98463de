//! `--region X,Y,WxH`: a part of the board.

use crate::board::Rect;
use crate::error::refuse;
use crate::plane::MAX_LEVEL;
use crate::{Edges, Result, Size, World};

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

/// Refuses a region that a finite board does not hold.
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

/// The region as a board of its own, with dead edges.
pub(super) fn cut_out(region: Rect, world: World) -> Result<World> {
    let part = World::new(world.cells.crop(region)?, world.rule, Edges::Dead)?;
    Ok(World {
        generation: world.generation,
        notes: world.notes,
        ..part
    })
}
