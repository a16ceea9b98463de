//! The turn in which each cell of a barrier board dies, from the reference's breadth-first search.

use super::flood_colours::{ALWAYS_DEAD, DOOMED, FRONT, Paint, SEALED, painted};
use crate::board::downsample::{Blocks, Shares};
use crate::engine::reference::barrier::Grid;
use crate::progress::Progress;
use crate::{BarrierRule, Board, Cell, Result, Size, memory};

/// What becomes of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellOutcome {
    DiesIn(u128),
    SealedOff,
    Unchanged,
}

pub(crate) struct DeathTimes {
    board: Board,
    /// The generation of `board`.
    start: u128,
    /// Laid out as a [`Grid`]; 0 where nothing happens.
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

    /// The last turn in which anything dies.
    pub fn last(&self) -> u32 {
        self.last
    }

    pub fn turns_until(&self, generation: u128) -> u32 {
        u32::try_from(generation.saturating_sub(self.start)).unwrap_or(u32::MAX)
    }

    /// For a cell that the flood has not reached.
    pub fn unreached_paint(&self, x: u32, y: u32) -> Paint {
        match self.board.get(x, y) {
            Cell::Barrier => Paint::barrier(),
            Cell::Dead | Cell::Dying => Paint::new(ALWAYS_DEAD),
            Cell::Alive if self.turn(x, y) == 0 => Paint::new(SEALED),
            Cell::Alive => Paint::new(DOOMED),
        }
    }

    /// Finished colours for the board after `turns` turns.
    pub fn colours(&self, blocks: Blocks, turns: u32) -> Shares {
        let front_depth = (2u32 << blocks.level.min(20)) as f32;
        let time_scale = 1.0 / self.last.max(1) as f32;
        painted(self.size(), blocks, |x, y| {
            let turn = self.turn(x, y);
            if turn == 0 || turn > turns {
                return self.unreached_paint(x, y);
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
