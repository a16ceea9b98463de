//! The reference engine for barrier death. `play` applies the rule turn by turn, as the puzzle
//! states it, and `solve` reaches the fixed point by a breadth-first search. The window also uses
//! that search to find the turn in which each cell dies.

use crate::board::Board;
use crate::engine::host::{HostBoard, HostFlood};
use crate::engine::{Flood, Steps};
use crate::progress::Progress;
use crate::{BarrierRule, Result, memory};
use std::collections::VecDeque;

/// The value of the sentinel cells around the board.
const NOTHING: u8 = 0;
const DEAD: u8 = b'.';
const ALIVE: u8 = b'*';
const BARRIER: u8 = b'X';

/// A board with one byte per cell, inside a border of `NOTHING`.
pub(crate) struct Grid {
    cells: Vec<u8>,
    /// The number of bytes in a row, including the border.
    pitch: usize,
    rule: BarrierRule,
}

impl Grid {
    pub fn new(board: &Board, rule: BarrierRule) -> Result<Self> {
        let (size, pitch) = (board.size(), board.size().width as usize + 2);
        let mut cells: Vec<u8> = memory::zeroed(
            pitch as u128 * u128::from(size.height + 2),
            format_args!("a {size} board at a byte a cell"),
        )?;
        for (y, row) in (0..size.height).zip(cells.chunks_mut(pitch).skip(1)) {
            for (x, cell) in (0..size.width).zip(&mut row[1..]) {
                let is_barrier = board.barriers().is_some_and(|barriers| barriers.get(x, y));
                *cell = [DEAD, ALIVE, BARRIER]
                    [usize::from(board.alive().get(x, y)) + 2 * usize::from(is_barrier)];
            }
        }
        Ok(Self { cells, pitch, rule })
    }

    /// Returns the index in a grid of cell `x`, `y` of a board that is `width` cells wide.
    pub fn index(width: u32, x: u32, y: u32) -> usize {
        (y as usize + 1) * (width as usize + 2) + x as usize + 1
    }

    fn neighbours(&self, index: usize) -> [usize; 8] {
        let (above, below) = (index - self.pitch, index + self.pitch);
        [
            above - 1,
            above,
            above + 1,
            index - 1,
            index + 1,
            below - 1,
            below,
            below + 1,
        ]
    }

    fn touches(&self, index: usize, kind: u8) -> bool {
        self.neighbours(index)
            .iter()
            .any(|&neighbour| self.cells[neighbour] == kind)
    }

    /// Returns whether this cell would die beside a dead one, which is the puzzle's rule 1.
    fn is_mortal(&self, index: usize) -> bool {
        self.cells[index] == ALIVE
            || self.rule == BarrierRule::Porous
                && self.cells[index] == BARRIER
                && !self.touches(index, NOTHING)
    }

    /// Returns whether this cell dies because eight barriers enclose it, which is the puzzle's rule
    /// 2.
    fn is_enclosed(&self, index: usize) -> bool {
        let is_erodible = self.cells[index] == BARRIER
            || self.rule == BarrierRule::Smother && self.cells[index] == ALIVE;
        is_erodible
            && self
                .neighbours(index)
                .iter()
                .all(|&neighbour| self.cells[neighbour] == BARRIER)
    }

    /// Plays one turn. Returns whether anything died.
    fn turn(&mut self) -> bool {
        let dies = |&index: &usize| {
            self.is_mortal(index) && self.touches(index, DEAD) || self.is_enclosed(index)
        };
        let dying: Vec<usize> = (0..self.cells.len()).filter(dies).collect();
        dying.iter().for_each(|&index| self.cells[index] = DEAD);
        !dying.is_empty()
    }

    /// Reaches the fixed point in O(cells), and calls `on_death` with the index and the turn of
    /// each cell that dies. Returns the last turn in which anything died.
    pub fn search(
        &mut self,
        progress: &Progress,
        mut on_death: impl FnMut(usize, u64),
    ) -> Result<u64> {
        // Enclosed cells can die only in the first turn, because barriers never come back.
        let mut smothered: Vec<usize> = (0..self.cells.len())
            .filter(|&index| self.is_enclosed(index))
            .collect();
        let spreads = |&index: &usize| {
            self.cells[index] == DEAD
                && (self.rule == BarrierRule::Porous || self.touches(index, ALIVE))
        };
        let mut queue: VecDeque<usize> = (0..self.cells.len()).filter(spreads).collect();
        let mut turn = 1;
        loop {
            let sources = queue.len();
            for index in std::mem::take(&mut smothered) {
                self.cells[index] = DEAD;
                on_death(index, turn);
                queue.push_back(index);
            }
            for _ in 0..sources {
                let source = queue.pop_front().expect("counted above");
                for neighbour in self.neighbours(source) {
                    if self.is_mortal(neighbour) {
                        self.cells[neighbour] = DEAD;
                        on_death(neighbour, turn);
                        queue.push_back(neighbour);
                    }
                }
            }
            if queue.is_empty() {
                return Ok(turn - 1);
            }
            progress.check()?;
            turn += 1;
        }
    }

    /// Clears the cells of `board` that are dead in this grid.
    fn apply_to(&self, board: &mut Board) {
        for (y, row) in (0..board.size().height).zip(self.cells.chunks(self.pitch).skip(1)) {
            let dead_among = |cells: &[u8]| {
                (0..)
                    .zip(cells)
                    .map(|(bit, &cell)| u64::from(cell == DEAD) << bit)
                    .sum()
            };
            let dead: Vec<u64> = row[1..self.pitch - 1].chunks(64).map(dead_among).collect();
            board.kill_in_row(y, &dead);
        }
    }
}

pub(super) fn new(board: Board, rule: BarrierRule) -> HostFlood {
    HostFlood {
        store: HostBoard::new(board),
        rule,
        flood: Flood::default(),
        play,
        solve,
    }
}

fn play(
    board: &mut Board,
    rule: BarrierRule,
    flood: &mut Flood,
    steps: &mut Steps<'_>,
) -> Result<()> {
    let mut grid = Grid::new(board, rule)?;
    let played = flood.play(steps, || Ok(grid.turn()));
    grid.apply_to(board);
    played
}

fn solve(board: &mut Board, rule: BarrierRule, progress: &Progress) -> Result<Option<u128>> {
    let mut grid = Grid::new(board, rule)?;
    let turns = grid.search(progress, |_, _| {})?;
    grid.apply_to(board);
    Ok(Some(turns.into()))
}
