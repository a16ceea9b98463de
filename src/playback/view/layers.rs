//! From cells to the layers that a renderer draws.

use crate::board::Rect;
use crate::board::downsample::{Blocks, CHANGED, Shares};
use crate::engine::{Downsampled, Store};
use crate::gpu::Gpu;
use crate::render::{Layer, Shading, VisibleArea};
use crate::{Board, Result, Rule, Size};
use std::sync::Arc;

/// The blocks of `visible` that start inside `board`; if there are none, one block of it.
fn blocks_within(visible: VisibleArea, board: Option<Rect>) -> Blocks {
    let Some(board) = board else {
        return Blocks::covering(visible.area, visible.level);
    };
    let level = visible
        .level
        .min((board.width.max(board.height) as u128).ilog2());
    Blocks::covering(
        visible
            .area
            .intersection(board)
            .unwrap_or(Rect::cell(board.x, board.y)),
        level,
    )
}

pub(crate) fn shading(rule: Rule, shows_activity: bool) -> Shading {
    match rule {
        Rule::Generations(rule) => Shading::States(rule.states),
        Rule::LargerThanLife(larger) if rule.last_age() > 0 => Shading::States(larger.states),
        Rule::Life(_) | Rule::Map(_) | Rule::LargerThanLife(_) if shows_activity => {
            Shading::Activity
        }
        Rule::Life(_) | Rule::Map(_) | Rule::LargerThanLife(_) => Shading::Density,
        Rule::Barrier(_) => Shading::Barriers,
    }
}

/// An engine's cells, in a form that `display` can draw.
pub(crate) fn of_store(
    store: &mut dyn Store,
    size: Option<Size>,
    visible: VisibleArea,
    shading: Shading,
    display: Option<&Gpu>,
) -> Result<Arc<Layer>> {
    let board = size.map(Size::rect);
    let blocks = blocks_within(visible, board);
    let picture = match store.downsample(blocks)? {
        Downsampled::Device(picture) if Some(&picture.gpu) != display => {
            Downsampled::Host(picture.read()?)
        }
        picture => picture,
    };
    Ok(Arc::new(Layer {
        blocks,
        picture,
        shading,
        board,
    }))
}

/// Something that covers `area` only. `downsample` gets blocks that are counted from that area's top left.
pub(crate) fn of_part(
    area: Rect,
    visible: VisibleArea,
    shading: Shading,
    downsample: impl FnOnce(Blocks) -> Shares,
) -> Layer {
    let local = VisibleArea {
        area: visible.area.shifted(-area.x, -area.y),
        ..visible
    };
    let blocks = blocks_within(local, Some(Rect { x: 0, y: 0, ..area }));
    let picture = Downsampled::Host(downsample(blocks));
    Layer {
        blocks: Blocks {
            x: blocks.x + area.x,
            y: blocks.y + area.y,
            ..blocks
        },
        picture,
        shading,
        board: Some(area),
    }
}

/// The cells of `area`, coloured as `model` is. They have no past, so what has changed is taken from `model`.
pub(crate) fn like(
    model: &Layer,
    cells: &Board,
    area: Rect,
    visible: VisibleArea,
) -> Result<Arc<Layer>> {
    let (known, lent) = (model.blocks, model.picture.clone().into_shares()?);
    let change_at = |x: i128, y: i128| {
        let index = ((y - known.y) >> known.level) * i128::from(known.columns)
            + ((x - known.x) >> known.level);
        if known.rect().contains(Rect::cell(x, y)) {
            lent[index as usize][CHANGED]
        } else {
            0
        }
    };
    Ok(Arc::new(of_part(area, visible, model.shading, |blocks| {
        let mut shares = cells.downsample(blocks, None);
        for (index, share) in (0..).zip(&mut shares) {
            let [x, y] = [index % blocks.columns, index / blocks.columns]
                .map(|count| i128::from(count) << blocks.level);
            share[CHANGED] = change_at(area.x + blocks.x + x, area.y + blocks.y + y);
        }
        shares
    })))
}
