//! The turn in which each cell of a barrier board dies, from the reference's breadth-first search.

use crate::board::downsample::{Blocks, Shares};
use crate::engine::reference::barrier::Grid;
use crate::progress::Progress;
use crate::render::{Colour, rgb};
use crate::{BarrierRule, Board, Cell, Result, memory};
use rayon::prelude::*;

/// From the first turn to the last: dark violet to yellow, rising in lightness.
const TIME: [Colour; 5] = [0x2a1157, 0x37488f, 0x1f8c92, 0x5bc76b, 0xe8e33b];
const FRONT: Colour = 0xffffff;
const DOOMED: Colour = 0x2b303b;
const SEALED: Colour = 0xff7a45;
const BARRIER: Colour = 0x0b0d12;
const ALWAYS_DEAD: Colour = 0x1a0b38;
/// A block is judged by at most this many cells a side.
const SAMPLES: u32 = 4;

/// What the colours mean.
pub(crate) const LEGEND: [(&str, &[Colour]); 4] =
    [("died early to late", &TIME), ("front", &[FRONT]), ("doomed", &[DOOMED]), ("sealed off", &[SEALED])];

/// What becomes of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    DiesIn(u128),
    SealedOff,
    Unchanged,
}

pub(super) struct DeathTimes {
    board: Board,
    /// The generation of `board`.
    start: u128,
    /// Laid out as a [`Grid`]; 0 where nothing happens.
    turns: Vec<u32>,
    last: u32,
}

fn channels(colour: Colour) -> [f32; 3] {
    rgb(colour).map(f32::from)
}

fn mixed(from: [f32; 3], to: [f32; 3], share: f32) -> [f32; 3] {
    [0, 1, 2].map(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

impl DeathTimes {
    pub fn new(board: Board, rule: BarrierRule, start: u128, progress: &Progress) -> Result<Self> {
        let size = board.size();
        let cells = Grid::index(size.width, 0, size.height) as u128;
        memory::require(cells * 5, format_args!("the death-time view of a {size} board"))?;
        let mut turns = memory::zeroed(cells, "the death-time view")?;
        let in_range = |turn: u64| u32::try_from(turn).unwrap_or(u32::MAX);
        let last = Grid::new(&board, rule)?.search(progress, |index, turn| turns[index] = in_range(turn))?;
        Ok(Self { board, start, turns, last: in_range(last) })
    }

    fn turn(&self, x: u32, y: u32) -> u32 {
        self.turns[Grid::index(self.board.size().width, x, y)]
    }

    pub fn fate(&self, x: u32, y: u32) -> Fate {
        match self.turn(x, y) {
            0 if self.board.alive().get(x, y) => Fate::SealedOff,
            0 => Fate::Unchanged,
            turn => Fate::DiesIn(self.start + u128::from(turn)),
        }
    }

    /// Finished colours for the board at `generation`.
    pub fn colours(&self, blocks: Blocks, generation: u128) -> Shares {
        let now = u32::try_from(generation.saturating_sub(self.start)).unwrap_or(u32::MAX);
        let front_depth = (2u32 << blocks.level.min(20)) as f32;
        let by_time: Vec<[f32; 3]> = (0..=256)
            .map(|step| {
                mixed(channels(TIME[step / 64]), channels(TIME[(step / 64 + 1).min(4)]), (step % 64) as f32 / 64.0)
            })
            .collect();
        let time_scale = 256.0 / self.last.max(1) as f32;
        // Barriers weigh little, so that the flood's colours show through a field of them.
        let weighted = |x: u32, y: u32| match (self.turn(x, y), self.board.get(x, y)) {
            (0, Cell::Alive) => (channels(SEALED), 1.0),
            (0, Cell::Dead) => (channels(ALWAYS_DEAD), 1.0),
            (turn, Cell::Barrier) if turn == 0 || turn > now => (channels(BARRIER), 0.25),
            (turn, _) if turn > now => (channels(DOOMED), 1.0),
            (turn, _) => {
                let glow = if now > self.last { 0.0 } else { (1.0 - (now - turn) as f32 / front_depth).max(0.0) };
                (mixed(by_time[(turn as f32 * time_scale) as usize], channels(FRONT), glow), 1.0)
            }
        };
        let (size, side) = (self.board.size(), 1u32 << blocks.level);
        let samples = |start: u32, limit: u32| {
            (start..limit.min(start.saturating_add(side))).step_by(((side / SAMPLES) | 1) as usize)
        };
        let mut colours = vec![[255; 4]; blocks.len()];
        colours.par_chunks_mut(blocks.columns as usize).enumerate().for_each(|(row, colours)| {
            for (column, colour) in (0..).zip(colours) {
                let (mut sum, mut total) = ([0.0; 3], 0.0);
                for y in samples(blocks.y as u32 + row as u32 * side, size.height) {
                    for (channels, weight) in
                        samples(blocks.x as u32 + column * side, size.width).map(|x| weighted(x, y))
                    {
                        (sum, total) =
                            ([0, 1, 2].map(|channel| sum[channel] + channels[channel] * weight), total + weight);
                    }
                }
                colour[..3].copy_from_slice(&sum.map(|sum| (sum / total) as u8));
            }
        });
        colours
    }
}
