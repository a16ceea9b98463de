//! Keeps the boards that other boards have replaced in the window, so that undo and redo can bring
//! them back. The `Document` owns the list. Each board is kept as its history (stored copies and
//! recorded changes) without an engine, and is replayed when it returns.

use super::saving::SaveState;
use crate::playback::compare::lockstep::LiveMismatch;
use crate::playback::timeline::{History, Moment};
use crate::{Edges, Rule};

const MAX_BOARDS: usize = 16;

/// A replaced board, with all that is needed to show it again.
pub(crate) struct SuspendedBoard {
    pub history: History,
    /// The position in the history at which the board was left.
    pub moment: Moment,
    pub rule: Rule,
    pub edges: Edges,
    pub save_state: SaveState,
    /// The first disagreement between two engines that was found on the board.
    pub mismatch: Option<LiveMismatch>,
}

/// The place of a replaced board in relation to the current one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// The board is one that undo goes back to.
    Earlier,
    /// The board is one that redo goes forward to.
    Later,
}

impl Side {
    pub fn opposite(self) -> Self {
        match self {
            Self::Earlier => Self::Later,
            Self::Later => Self::Earlier,
        }
    }
}

pub(crate) struct ReplacedBoards {
    /// The boards, in the order in which they were replaced.
    boards: Vec<(Side, SuspendedBoard)>,
    /// The most bytes that the boards may take together.
    cap: u128,
}

impl ReplacedBoards {
    pub fn new(cap: u128) -> Self {
        Self {
            boards: Vec::new(),
            cap,
        }
    }

    pub fn cap(&self) -> u128 {
        self.cap
    }

    pub fn bytes(&self) -> u128 {
        self.boards
            .iter()
            .map(|(_, board)| board.history.bytes())
            .sum()
    }

    /// Returns the board on `side` that was replaced most recently.
    pub fn nearest(&self, side: Side) -> Option<&SuspendedBoard> {
        self.boards
            .iter()
            .rfind(|(other, _)| *other == side)
            .map(|(_, board)| board)
    }

    pub fn take_nearest(&mut self, side: Side) -> Option<SuspendedBoard> {
        let index = self.boards.iter().rposition(|(other, _)| *other == side)?;
        Some(self.boards.remove(index).1)
    }

    /// Adds a board, unless it alone is larger than the cap. To make room, it drops the boards with
    /// the least computing time, so that a few stray key presses cannot push out a long run.
    pub fn push(&mut self, side: Side, board: SuspendedBoard) {
        let Some(room) = self.cap.checked_sub(board.history.bytes()) else {
            return;
        };
        while self.bytes() > room || self.boards.len() >= MAX_BOARDS {
            let least =
                (0..self.boards.len()).min_by_key(|&index| self.boards[index].1.history.time());
            self.boards.remove(least.expect("an empty list has room"));
        }
        self.boards.push((side, board));
    }
}
