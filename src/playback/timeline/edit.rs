//! Defines the edits that a user can make to cells, and applies them to a simulation. The timeline
//! keeps each [`Edit`] in its history, and applies it again in a replay. An edit is made in
//! *parts*, which are rectangles that are read, painted and written back one at a time. Its cost
//! thus depends on the area that it touches, and it can be cancelled between parts. A *flood* is a
//! run of the barrier death rule, in which death spreads until barriers stop it.

use crate::board::{Rect, State, fill};
use crate::error::refuse;
use crate::progress::Progress;
use crate::{Board, Error, Fill, Result, Rule, Simulation};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::Arc;

/// The most cells in an area that is copied or pasted.
pub(crate) const MAX_CLIPBOARD_CELLS: i128 = 1 << 26;

/// The share of barriers in a random fill. It is low enough for a flood to get through.
const RANDOM_BARRIERS: f64 = 0.5;
/// The brush's largest radius in cells.
const MAX_RADIUS: f64 = 4096.0;
/// The number of consecutive discs of a stroke that share a bounding box, which is then cut into
/// parts. A stroke is painted as a row of discs.
const DISCS_PER_BOX: i128 = 32;
/// The longest side of a part, in cells.
const PART_SIDE: i128 = 1024;
/// The most parts in a stroke, or in an area that is cleared on the unbounded plane.
const MAX_PARTS: i128 = 1 << 14;

/// A change to some of a board's cells.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    /// A straight movement of a round brush between two cells, which paints the state `cell`.
    Stroke {
        from: [i128; 2],
        to: [i128; 2],
        radius: f64,
        cell: State,
    },
    /// A paste of `board` with its top left at `x`, `y`. Its dead cells are transparent, except
    /// under a barrier rule, where every cell is replaced.
    Paste {
        board: Arc<Board>,
        x: i128,
        y: i128,
    },
    Clear(Rect),
    /// A fill that replaces every cell of an area.
    Fill(Rect, AreaFill),
    /// A change of one cell to the state `paint`, or to dead if it is in that state already.
    Toggle {
        at: [i128; 2],
        paint: State,
    },
    /// Several edits that are made in turn, either all of them or none. None of them may be `All`.
    All(Vec<Edit>),
}

/// The cells with which [`Edit::Fill`] fills an area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AreaFill {
    Solid(State),
    /// The inverse, in which live and dead cells change places and all other cells stay.
    Inverse,
    /// Random cells, half of them alive. Under a barrier rule, they are live cells and barriers.
    Random {
        seed: u64,
    },
}

/// One of the rectangles in which an edit is made.
pub(crate) struct Part {
    pub area: Rect,
    /// The centres of the discs that reach this part, if the edit is a stroke.
    discs: Vec<[i128; 2]>,
    /// The index of the edit that this part belongs to, within an [`Edit::All`].
    member: usize,
}

/// A rectangle of cells as it was before an edit, with the position of its top left.
pub(crate) struct Patch {
    pub x: i128,
    pub y: i128,
    pub cells: Board,
}

impl Edit {
    /// Returns whether this edit is meant to make cells dead, so that a flood that has stopped
    /// should run again.
    pub fn opens_cells(&self) -> bool {
        match self {
            Self::Stroke { cell, .. } | Self::Fill(_, AreaFill::Solid(cell)) => {
                *cell == State::Dead
            }
            Self::Clear(_) | Self::Fill(_, AreaFill::Inverse) | Self::Toggle { .. } => true,
            Self::Paste { board, .. } => {
                board.population() + board.barrier_count() < board.size().area()
            }
            Self::Fill(_, AreaFill::Random { .. }) => false,
            Self::All(edits) => edits.iter().any(Self::opens_cells),
        }
    }

    /// Returns the memory that the edit's pasted cells take.
    pub(crate) fn bytes(&self) -> u128 {
        match self {
            Self::Paste { board, .. } => board.bytes(),
            Self::All(edits) => edits.iter().map(Self::bytes).sum(),
            Self::Stroke { .. } | Self::Clear(_) | Self::Fill(..) | Self::Toggle { .. } => 0,
        }
    }

    /// Returns the parts of `simulation` that the edit touches. Refuses an edit that is too large,
    /// or that has states which the rule lacks.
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
                Err(missing_state_error(rule, cell))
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
                // On the unbounded plane, only the pattern's bounding box needs to be cleared.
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

    /// Makes the edit in `parts`, which come from [`Self::parts`]. Before each write, `overwritten`
    /// is called with the cells that are about to change.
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

    /// Applies the edit to `cells`, which hold the area of `part`.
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
                // Each part has a seed of its own, because otherwise a large area would repeat.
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

/// Returns the error for an attempt to paint a state that `rule` does not have.
pub(crate) fn missing_state_error(rule: Rule, state: State) -> Error {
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

/// Returns the part of `area` that lies on `board`, which is `None` for the unbounded plane.
fn clipped(area: Rect, board: Option<Rect>) -> Option<Rect> {
    area.intersection(board.unwrap_or(area))
}

/// Cuts `area` into rectangles of at most [`PART_SIDE`] cells a side.
fn tiles(area: Rect) -> impl Iterator<Item = Rect> {
    let starts = |from: i128, to: i128| (from..to).step_by(PART_SIDE as usize);
    let squares = starts(area.y, area.bottom()).flat_map(move |y| {
        starts(area.x, area.right()).map(move |x| Rect::square(x, y, PART_SIDE))
    });
    squares.filter_map(move |square| square.intersection(area))
}

/// Returns the parts of a stroke whose brush has a radius of `reach` whole cells.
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
