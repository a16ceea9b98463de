//! Edits, cut into patches that are no larger than what they touch.

use super::history::Change;
use crate::board::Rect;
use crate::engine::Store;
use crate::error::refuse;
use crate::{Board, Cell, Result};
use std::sync::Arc;

/// The most patches in one movement of the brush, and its largest radius in cells.
const MAX_PATCHES: i128 = 4096;
const MAX_RADIUS: f64 = 4096.0;

/// The largest area that is copied or pasted.
pub(crate) const MAX_CLIPBOARD_CELLS: i128 = 1 << 26;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    /// A straight movement of a round brush, between two cells.
    Stroke {
        from: [i128; 2],
        to: [i128; 2],
        radius: f64,
        cell: Cell,
    },
    /// On a Life board this adds live cells; on a barrier board it replaces what is there.
    Paste {
        board: Arc<Board>,
        x: i128,
        y: i128,
    },
    Clear(Rect),
}

impl Edit {
    /// Hands `patch` each area that the edit touches within `board`, with a function that paints it.
    pub(super) fn patches(
        &self,
        board: Option<Rect>,
        has_barriers: bool,
        mut patch: impl FnMut(Rect, &dyn Fn(&mut Board, Rect) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let mut clipped = |area: Rect, paint: &dyn Fn(&mut Board, Rect) -> Result<()>| {
            board.map_or(Some(area), |board| board.intersection(area)).map_or(Ok(()), |area| patch(area, paint))
        };
        match *self {
            Self::Stroke { cell: Cell::Barrier, .. } if !has_barriers => {
                refuse!("Life has no barriers; choose a barrier rule first")
            }
            Self::Stroke { from, to, radius, cell } => {
                let radius = radius.min(MAX_RADIUS);
                let length = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
                let (spacing, per_patch) = ((radius as i128 / 4).max(1), 32);
                let dabs = (length + spacing - 1) / spacing;
                if dabs / per_patch > MAX_PATCHES {
                    refuse!("that stroke is {length} cells long; zoom in to draw");
                }
                let centre = |dab: i128| {
                    [0, 1].map(|axis| {
                        from[axis] + ((to[axis] - from[axis]) as f64 * dab as f64 / dabs.max(1) as f64).round() as i128
                    })
                };
                (0..=dabs).step_by(per_patch as usize).try_for_each(|first| {
                    let centres: Vec<[i128; 2]> = (first..=dabs.min(first + per_patch - 1)).map(centre).collect();
                    let ends = [centres[0], centres[centres.len() - 1]].map(|[x, y]| Rect::cell(x, y));
                    clipped(ends[0].union(ends[1]).grown(radius as i128), &|part, area| {
                        centres
                            .iter()
                            .try_for_each(|&[x, y]| dab(part, (x - area.x) as i64, (y - area.y) as i64, radius, cell))
                    })
                })
            }
            Self::Paste { ref board, .. } if board.has_barriers() && !has_barriers => {
                refuse!("that has barriers, and Life has none; choose a barrier rule first")
            }
            Self::Paste { board: ref pasted, x, y } => clipped(pasted.size().at(x, y), &|part, area| {
                let pasted = pasted.crop(area.shifted(-x, -y))?;
                if has_barriers {
                    return part.paste(&pasted, 0, 0);
                }
                part.add_live_cells(&pasted);
                Ok(())
            }),
            Self::Clear(area) => clipped(area, &|part, _| Board::new(part.size()).map(|empty| *part = empty)),
        }
    }
}

/// The change that `paint` makes to `area`, if it makes any.
pub(super) fn change(
    store: &mut dyn Store,
    area: Rect,
    paint: &dyn Fn(&mut Board, Rect) -> Result<()>,
) -> Result<Option<Change>> {
    let before = store.read(area)?;
    let mut after = before.try_clone()?;
    paint(&mut after, area)?;
    Ok((after != before).then_some(Change::Cells { x: area.x, y: area.y, before, after }))
}

fn dab(board: &mut Board, x: i64, y: i64, radius: f64, cell: Cell) -> Result<()> {
    for row in (y - radius as i64).max(0)..(y + radius as i64 + 1).min(board.size().height.into()) {
        let reach = (radius * radius - ((row - y) as f64).powi(2)).sqrt() as i64;
        board.fill_span(row as u32, x - reach, x + reach + 1, cell)?;
    }
    Ok(())
}
