//! Edits to cells. Each is made in small parts, so that it costs what it touches and can be cancelled.

use crate::board::{Rect, State, fill};
use crate::error::refuse;
use crate::progress::Progress;
use crate::{Board, Error, Fill, Result, Rule, Simulation};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::Arc;

/// The largest area that is copied or pasted.
pub(crate) const MAX_CLIPBOARD_CELLS: i128 = 1 << 26;

/// Few enough that a flood gets through a random cover.
const RANDOM_BARRIERS: f64 = 0.5;
/// The brush's largest radius in cells.
const MAX_RADIUS: f64 = 4096.0;
/// A stroke is a row of discs, and this many share a box.
const DISCS_PER_BOX: i128 = 32;
/// The longest side of a part.
const PART_SIDE: i128 = 1024;
/// The most parts in an edit whose size the board does not bound.
const MAX_PARTS: i128 = 1 << 14;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    /// A straight movement of a round brush, between two cells.
    Stroke {
        from: [i128; 2],
        to: [i128; 2],
        radius: f64,
        cell: State,
    },
    /// This adds its cells that are not dead; on a barrier board it replaces what is there.
    Paste {
        board: Arc<Board>,
        x: i128,
        y: i128,
    },
    Clear(Rect),
    /// Replaces every cell of an area.
    Fill(Rect, AreaFill),
    /// Makes a cell `paint`, or dead if it is that already.
    Toggle {
        at: [i128; 2],
        paint: State,
    },
    /// Makes several edits in turn, and either all of them or none. They are not themselves `All`.
    All(Vec<Edit>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AreaFill {
    Solid(State),
    /// Live and dead cells change places, and all others stay.
    Inverse,
    /// Half the cells alive; under a barrier rule, live cells among barriers.
    Random {
        seed: u64,
    },
}

/// A rectangle that an edit touches.
pub(crate) struct Part {
    pub area: Rect,
    /// For a stroke, the centres of the discs that reach it.
    discs: Vec<[i128; 2]>,
    /// For [`Edit::All`], the index of the edit that this is a part of.
    member: usize,
}

/// Cells as they were before an edit.
pub(crate) struct Patch {
    pub x: i128,
    pub y: i128,
    pub cells: Board,
}

impl Edit {
    /// Whether it can make cells dead, and so may let a settled flood go on.
    pub fn opens_cells(&self) -> bool {
        match self {
            Self::Stroke { cell, .. } | Self::Fill(_, AreaFill::Solid(cell)) => {
                *cell == State::Dead
            }
            Self::Clear(_) | Self::Fill(_, AreaFill::Inverse) | Self::Toggle { .. } => true,
            Self::Paste { .. } | Self::Fill(_, AreaFill::Random { .. }) => false,
            Self::All(edits) => edits.iter().any(Self::opens_cells),
        }
    }

    pub(crate) fn bytes(&self) -> u128 {
        match self {
            Self::Paste { board, .. } => board.bytes(),
            Self::All(edits) => edits.iter().map(Self::bytes).sum(),
            Self::Stroke { .. } | Self::Clear(_) | Self::Fill(..) | Self::Toggle { .. } => 0,
        }
    }

    /// What the edit touches of a simulation's cells. Refuses an edit that cannot be made.
    pub(crate) fn parts(&self, simulation: &mut Simulation) -> Result<Vec<Part>> {
        let (rule, board) = (simulation.rule, simulation.size.map(|size| size.rect()));
        let plain_parts = |area: Option<Rect>| {
            area.into_iter().flat_map(tiles).map(|area| Part {
                area,
                discs: Vec::new(),
                member: 0,
            })
        };
        match *self {
            Self::All(ref edits) => {
                let mut parts = Vec::new();
                for (member, edit) in edits.iter().enumerate() {
                    parts.extend(
                        edit.parts(simulation)?
                            .into_iter()
                            .map(|part| Part { member, ..part }),
                    );
                }
                Ok(parts)
            }
            Self::Stroke { cell, .. }
            | Self::Fill(_, AreaFill::Solid(cell))
            | Self::Toggle { paint: cell, .. }
                if !rule.has_state(cell) =>
            {
                Err(lacking(rule, cell))
            }
            Self::Stroke {
                from, to, radius, ..
            } => stroke_parts(from, to, radius.min(MAX_RADIUS) as i128, board),
            Self::Paste {
                board: ref pasted, ..
            } if pasted.has_barriers() && !rule.has_barriers() => {
                refuse!(
                    "that has barriers, and {} has none; choose a barrier rule first",
                    rule.family_name()
                )
            }
            Self::Paste {
                board: ref pasted, ..
            } if pasted.has_cells_older_than(rule.last_age()) => {
                refuse!(
                    "that has dying cells in states that {rule} does not have; switch to its rule first"
                )
            }
            Self::Paste {
                board: ref pasted,
                x,
                y,
            } => Ok(plain_parts(clipped(pasted.size().at(x, y), board)).collect()),
            Self::Toggle { at: [x, y], .. } => {
                Ok(plain_parts(clipped(Rect::cell(x, y), board)).collect())
            }
            Self::Fill(Rect { width, height, .. }, _)
                if board.is_none() && width.saturating_mul(height) > MAX_CLIPBOARD_CELLS =>
            {
                refuse!(
                    "an area of {width} x {height} is too large to fill on the unbounded plane; select less"
                )
            }
            Self::Fill(area, _) => Ok(plain_parts(clipped(area, board)).collect()),
            Self::Clear(area) => {
                // On the plane, clearing need not look past the pattern.
                let area = area.intersection(simulation.store().extent());
                if let Some(Rect { width, height, .. }) = area
                    && board.is_none()
                    && (width / PART_SIDE + 1).saturating_mul(height / PART_SIDE + 1) > MAX_PARTS
                {
                    refuse!("a selection of {width} x {height} is too large to clear; select less");
                }
                Ok(plain_parts(area).collect())
            }
        }
    }

    /// Makes the edit. Before each write, `overwritten` gets the cells that it is about to change.
    pub(crate) fn apply(
        &self,
        parts: &[Part],
        simulation: &mut Simulation,
        progress: &Progress,
        mut overwritten: impl FnMut(Patch),
    ) -> Result<()> {
        let has_barriers = simulation.rule.has_barriers();
        for part in parts {
            progress.check()?;
            let before = simulation.store().read(part.area)?;
            let mut after = before.try_clone()?;
            self.paint(part, &mut after, has_barriers)?;
            if after != before {
                overwritten(Patch {
                    x: part.area.x,
                    y: part.area.y,
                    cells: before,
                });
                simulation.write(&after, part.area.x, part.area.y)?;
            }
            progress.add(1);
        }
        Ok(())
    }

    fn paint(&self, part: &Part, cells: &mut Board, has_barriers: bool) -> Result<()> {
        match *self {
            Self::Stroke { radius, cell, .. } => {
                for &[x, y] in &part.discs {
                    paint_disc(
                        cells,
                        (x - part.area.x) as i64,
                        (y - part.area.y) as i64,
                        radius.min(MAX_RADIUS),
                        cell,
                    )?;
                }
            }
            Self::Paste { ref board, x, y } => {
                let pasted = board.crop(part.area.shifted(-x, -y))?;
                if has_barriers {
                    *cells = pasted;
                } else {
                    cells.overlay(&pasted)?;
                }
            }
            Self::All(ref edits) => edits[part.member].paint(part, cells, has_barriers)?,
            Self::Clear(_) => *cells = Board::new(cells.size())?,
            Self::Toggle { paint, .. } => cells.set_state(
                0,
                0,
                if cells.state(0, 0) == paint {
                    State::Dead
                } else {
                    paint
                },
            )?,
            Self::Fill(_, AreaFill::Solid(cell)) => {
                let size = cells.size();
                (0..size.height)
                    .try_for_each(|y| cells.fill_span(y, 0, size.width.into(), cell))?;
            }
            Self::Fill(_, AreaFill::Inverse) => cells.invert(),
            Self::Fill(_, AreaFill::Random { seed }) => {
                // Each part has a seed of its own, or a large area would repeat.
                let seed = FxBuildHasher.hash_one((seed, part.area.x, part.area.y));
                let (density, barriers) = if has_barriers {
                    (1.0, Some(RANDOM_BARRIERS))
                } else {
                    (0.5, None)
                };
                *cells = fill::generate(
                    cells.size(),
                    Fill::Random,
                    seed,
                    density,
                    barriers,
                    &Progress::default(),
                )?;
            }
        }
        Ok(())
    }
}

/// The refusal to paint a state that `rule` does not have.
pub(crate) fn lacking(rule: Rule, state: State) -> Error {
    Error::input(match state {
        State::Dying(number) => {
            format!("{rule} has no state {number}; Generations rules have dying states")
        }
        _ => format!(
            "{} has no barriers; choose a barrier rule first",
            rule.family_name()
        ),
    })
}

/// `board` is `None` on the unbounded plane.
fn clipped(area: Rect, board: Option<Rect>) -> Option<Rect> {
    area.intersection(board.unwrap_or(area))
}

fn tiles(area: Rect) -> impl Iterator<Item = Rect> {
    let starts = |from: i128, to: i128| (from..to).step_by(PART_SIDE as usize);
    let squares = starts(area.y, area.bottom()).flat_map(move |y| {
        starts(area.x, area.right()).map(move |x| Rect::square(x, y, PART_SIDE))
    });
    squares.filter_map(move |square| square.intersection(area))
}

fn stroke_parts(
    from: [i128; 2],
    to: [i128; 2],
    reach: i128,
    board: Option<Rect>,
) -> Result<Vec<Part>> {
    let length = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
    let spacing = (reach / 4).max(1);
    let last = (length + spacing - 1) / spacing;
    let too_long = || refuse!("that stroke is {length} cells long; zoom in to draw");
    if last / DISCS_PER_BOX > MAX_PARTS {
        return too_long();
    }
    let centre = |disc: i128| {
        [0, 1].map(|axis| {
            from[axis]
                + ((to[axis] - from[axis]) as f64 * disc as f64 / last.max(1) as f64).round()
                    as i128
        })
    };
    let around = |[x, y]: [i128; 2]| Rect::cell(x, y).grown(reach);
    let mut parts = Vec::new();
    for first in (0..=last).step_by(DISCS_PER_BOX as usize) {
        let centres: Vec<[i128; 2]> = (first..=last.min(first + DISCS_PER_BOX - 1))
            .map(centre)
            .collect();
        let Some(bounds) = clipped(
            around(centres[0]).union(around(centres[centres.len() - 1])),
            board,
        ) else {
            continue;
        };
        for area in tiles(bounds) {
            let discs: Vec<_> = centres
                .iter()
                .copied()
                .filter(|&disc| around(disc).intersection(area).is_some())
                .collect();
            if !discs.is_empty() {
                parts.push(Part {
                    area,
                    discs,
                    member: 0,
                });
            }
        }
        if parts.len() as i128 > MAX_PARTS {
            return too_long();
        }
    }
    Ok(parts)
}

fn paint_disc(board: &mut Board, x: i64, y: i64, radius: f64, cell: State) -> Result<()> {
    for row in (y - radius as i64).max(0)..(y + radius as i64 + 1).min(board.size().height.into()) {
        let reach = (radius * radius - ((row - y) as f64).powi(2)).sqrt() as i64;
        board.fill_span(row as u32, x - reach, x + reach + 1, cell)?;
    }
    Ok(())
}
