//! Builds [`Layer`]s, which are the pictures that the renderer draws, for the views and the
//! comparisons. A layer is made by *downsampling*, which reduces each square *block* of cells,
//! about a pixel wide, to the *shares* of its cells that are alive, changed and so on. A block is
//! 2^`level` cells a side, and the layer's [`Shading`] says how its shares become a colour.

use crate::board::Rect;
use crate::board::downsample::{Blocks, CHANGED, Shares};
use crate::engine::{Downsampled, Store};
use crate::gpu::Gpu;
use crate::render::{Layer, Shading, VisibleArea};
use crate::{Board, Result, Rule, Size};
use std::sync::Arc;

/// Returns the blocks of `visible` that start inside `board`, or one block of the board if there
/// are none. `board` is `None` on the unbounded plane.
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

/// Returns the shading for cells under `rule`. `shows_activity` matters only for two-state rules.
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

/// Returns a layer of an engine's cells, in a form that the device `display` can draw. A picture
/// that is on another device is read back to the host.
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

/// Returns a layer that covers only `area`. `downsample` supplies its shares, for blocks whose
/// positions are relative to the top left of that area.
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

/// Returns a layer of `cells`, which lie at `area`, with the same shading as `model`. A plain board
/// has no earlier generation to compare with, so the shares of changed cells are copied from
/// `model`.
pub(crate) fn shaded_like(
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
