//! Moves, turns and steps the cells of a selection, which *floats* over the rest of the board
//! meanwhile. The board always holds the result so far, so that it can be run or saved at any time.
//! But the cells that the piece covers are remembered, and come back when it moves on:
//!
//! ```text
//!   selected     nudged right     nudged again
//!   # o .        . # .            . o #
//! ```
//!
//! The piece stays where it is for good once anything else changes the board.

use super::Document;
use crate::board::Rect;
use crate::board::orientation::Turn;
use crate::error::refuse;
use crate::playback::timeline::edit::Edit;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{Board, Edges, EngineKind, Result, Rule, Simulation, World};
use std::sync::Arc;

/// The most cells of a piece that is stepped alone, with its margin.
const MAX_STEPPED_CELLS: u64 = 1 << 22;

/// A change to a piece, apart from its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PieceChange {
    Keep,
    Turn(Turn),
    /// The piece runs one generation by itself, and gains a margin of the rule's range.
    Step,
}

/// The piece that was last moved, turned or stepped.
pub(super) struct FloatingPiece {
    cells: Board,
    area: Rect,
    /// The cells that `area` has without the piece.
    covered: Arc<Board>,
    /// The timeline's version just after the piece was put down.
    version: u64,
}

/// Returns the next generation of `piece` as if nothing were around it. The result has a margin of
/// the rule's range on every side.
pub(crate) fn step_alone(piece: &Board, rule: Rule) -> Result<Board> {
    if rule.dynamics() == Dynamics::Flooding || rule.has_b0() {
        refuse!("under {rule}, empty space changes what is in it, so a piece cannot run alone");
    }
    let area = piece.size().rect().grown(rule.requirements().range.into());
    if area.size()?.area() > MAX_STEPPED_CELLS {
        refuse!("a piece of {} is too large to step alone", piece.size());
    }
    let mut board = piece.crop(area)?;
    board.remove_barriers();
    board.limit_ages(rule.last_age())?;
    let mut simulation = Simulation::new(
        World::new(board, rule, Edges::Dead)?,
        &EngineKind::Reference.into(),
    )?;
    simulation.advance(1)?;
    simulation.store().read(area.size()?.rect())
}

impl Document {
    /// Leaves any floating piece where it is for good.
    pub fn put_down_piece(&mut self) {
        self.floating = None;
    }

    /// Changes the cells of `area`, and puts them down with their top left at `[x, y]`, as one edit.
    /// Returns the bounding box of their live cells, if they have any.
    pub fn rearrange(
        &mut self,
        area: Rect,
        change: PieceChange,
        [x, y]: [i128; 2],
        gesture: u64,
        progress: &Progress,
    ) -> Result<Option<Rect>> {
        let timeline = &mut self.session.timeline;
        let floating = self
            .floating
            .take()
            .filter(|piece| piece.version == timeline.version() && piece.is_selected_by(area));
        let (cells, lifted, covered) = match floating {
            Some(piece) => (
                piece
                    .cells
                    .crop(area.shifted(-piece.area.x, -piece.area.y))?,
                piece.area,
                piece.covered,
            ),
            None => (
                timeline.store().read(area)?,
                area,
                Arc::new(Board::new(area.size()?)?),
            ),
        };
        let cells = match change {
            PieceChange::Keep => cells,
            PieceChange::Turn(turn) => cells.turned(turn)?,
            PieceChange::Step => step_alone(&cells, timeline.simulation().rule)?,
        };
        let place = cells.size().at(x, y);
        let mut newly_covered = timeline.store().read(place)?;
        newly_covered.paste(&covered, lifted.x - x, lifted.y - y)?;

        let edits = vec![
            Edit::Clear(lifted),
            Edit::Paste {
                board: covered,
                x: lifted.x,
                y: lifted.y,
            },
            Edit::Paste {
                board: Arc::new(cells.try_clone()?),
                x,
                y,
            },
        ];
        self.edit(&Edit::All(edits), gesture, progress)?;
        let version = self.session.timeline.version();
        let piece = self.floating.insert(FloatingPiece {
            cells,
            area: place,
            covered: Arc::new(newly_covered),
            version,
        });
        Ok(piece.bounds())
    }
}

impl FloatingPiece {
    fn bounds(&self) -> Option<Rect> {
        self.cells
            .bounds()
            .map(|bounds| bounds.shifted(self.area.x, self.area.y))
    }

    /// Returns whether `selection` is this piece. After a step the window may have shrunk the
    /// selection to the live cells.
    fn is_selected_by(&self, selection: Rect) -> bool {
        selection == self.area || Some(selection) == self.bounds()
    }
}
