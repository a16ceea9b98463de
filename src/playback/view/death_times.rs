//! Finds the *turn* (step of the rule) in which each cell of a barrier death board dies, and
//! colours the board by it for the death-time view. Death spreads from dead cells to live ones,
//! which is called a *flood*, and barriers stop it. The turns come from one breadth-first search by
//! the reference engine, after which any stage of the flood can be drawn.

use super::flood_colours::{ALWAYS_DEAD, DOOMED, FRONT, Paint, SEALED, painted};
use super::sealed_region::SealedRegion;
use crate::board::downsample::{Blocks, Shares};
use crate::board::{Rect, State};
use crate::engine::reference::barrier::Grid;
use crate::progress::Progress;
use crate::{BarrierRule, Board, Cell, Result, Size, memory};

/// The fate of a cell in a flood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellOutcome {
    /// The cell dies in this generation.
    DiesIn(u128),
    /// The cell is alive, and the flood never reaches it.
    SealedOff,
    /// The cell is a barrier, or was dead from the start.
    Unchanged,
}

/// The turn in which each cell of one flood dies.
pub(crate) struct DeathTimes {
    /// The board from which the flood starts.
    board: Board,
    /// The generation of `board`.
    start: u128,
    /// The turn of each cell, counted from 1 and laid out as in a [`Grid`]. It is 0 for a cell that
    /// never changes.
    turns: Vec<u32>,
    last: u32,
}

impl DeathTimes {
    pub fn new(board: Board, rule: BarrierRule, start: u128, progress: &Progress) -> Result<Self> {
        let size = board.size();
        let cells = Grid::index(size.width, 0, size.height) as u128;
        memory::require(
            cells * 5,
            format_args!("the death-time view of a {size} board"),
        )?;
        let mut turns = memory::zeroed(cells, "the death-time view")?;
        let in_range = |turn: u64| u32::try_from(turn).unwrap_or(u32::MAX);
        let last = Grid::new(&board, rule)?
            .search(progress, |index, turn| turns[index] = in_range(turn))?;
        Ok(Self {
            board,
            start,
            turns,
            last: in_range(last),
        })
    }

    fn turn(&self, x: u32, y: u32) -> u32 {
        self.turns[Grid::index(self.board.size().width, x, y)]
    }

    pub fn outcome(&self, x: u32, y: u32) -> CellOutcome {
        match self.turn(x, y) {
            0 if self.board.alive().get(x, y) => CellOutcome::SealedOff,
            0 => CellOutcome::Unchanged,
            turn => CellOutcome::DiesIn(self.start + u128::from(turn)),
        }
    }

    pub fn size(&self) -> Size {
        self.board.size()
    }

    /// Returns the last turn in which any cell dies.
    pub fn last(&self) -> u32 {
        self.last
    }

    /// Returns the number of turns from the start of the flood to `generation`.
    pub fn turns_until(&self, generation: u128) -> u32 {
        u32::try_from(generation.saturating_sub(self.start)).unwrap_or(u32::MAX)
    }

    /// Returns the state that a cell has before the flood reaches it.
    pub fn first_state(&self, x: u32, y: u32) -> State {
        self.board.state(x, y)
    }

    /// Returns the sealed region of the cell at `start`, if that cell survives the flood.
    pub fn sealed_region(&self, start: [i128; 2]) -> Option<SealedRegion> {
        SealedRegion::around(start, |[x, y]| {
            self.size().rect().contains(Rect::cell(x, y))
                && self.outcome(x as u32, y as u32) == CellOutcome::SealedOff
        })
    }

    /// Returns the paint of a cell that the flood has not reached. `is_up_close` says that cells are
    /// several pixels wide.
    pub fn unreached_paint(&self, x: u32, y: u32, is_up_close: bool) -> Paint {
        match self.board.get(x, y) {
            Cell::Barrier => Paint::barrier(is_up_close),
            Cell::Dead | Cell::Dying => Paint::new(ALWAYS_DEAD),
            Cell::Alive if self.turn(x, y) == 0 => Paint::new(SEALED),
            Cell::Alive => Paint::new(DOOMED),
        }
    }

    /// Returns the colour of each block of cells after `turns` turns. The cells that died most
    /// recently glow, which marks the front of the flood.
    pub fn colours(&self, blocks: Blocks, turns: u32, is_up_close: bool) -> Shares {
        // Up close, the front is exactly the cells of the last turn.
        let front_depth = if is_up_close {
            1.0
        } else {
            (2u32 << blocks.level.min(20)) as f32
        };
        let time_scale = 1.0 / self.last.max(1) as f32;
        painted(self.size(), blocks, |x, y| {
            let turn = self.turn(x, y);
            if turn == 0 || turn > turns {
                return self.unreached_paint(x, y, is_up_close);
            }
            let glow = if turns > self.last {
                0.0
            } else {
                (1.0 - (turns - turn) as f32 / front_depth).max(0.0)
            };
            Paint::of_time(turn as f32 * time_scale).towards(FRONT, glow)
        })
    }
}
