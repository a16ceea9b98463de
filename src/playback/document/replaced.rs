//! Boards that have been replaced, kept without their engines so that undo can bring them back.

use super::saving::SaveState;
use crate::playback::compare::lockstep::LiveMismatch;
use crate::playback::timeline::{History, Moment};
use crate::{Edges, Rule};

const MAX_BOARDS: usize = 16;

pub(crate) struct SuspendedBoard {
    pub history: History,
    pub moment: Moment,
    pub rule: Rule,
    pub edges: Edges,
    pub save_state: SaveState,
    pub mismatch: Option<LiveMismatch>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    /// What undo goes to.
    Earlier,
    /// What redo goes to.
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
    /// In the order in which they were put away.
    boards: Vec<(Side, SuspendedBoard)>,
    /// The most bytes that they take together.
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

    /// Makes room by dropping the boards that have run the least, so that a few stray keys lose no long run.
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
