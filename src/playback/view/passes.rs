//! Computes the *pass view*, which shows how the GPU solves barrier death. The GPU does not go turn
//! by turn. A *relaxation* pass spreads death as far as it can through each *active* tile (one that
//! may change), and *union-find* may take over to finish long, winding paths. This file runs the
//! real passes one at a time on an engine of its own, and records which pass kills each cell. The
//! window shows that beside the *turns* of the reference engine's breadth-first search.

use super::caption::Caption;
use super::death_times::DeathTimes;
use super::flood_colours::{FRONT, Paint, UNION_FIND, painted};
use crate::board::Rect;
use crate::board::bits::set_bits;
use crate::board::downsample::{Blocks, Shares};
use crate::count::{self, grouped};
use crate::engine::{Pass, PassKind, UnionFind};
use crate::playback::timeline::setup::Setup;
use crate::progress::Progress;
use crate::render::ACTIVE_TILE;
use crate::{Board, Result, Simulation, Size, World, memory, table};
use std::io::Write;

/// The fewest passes over which the colour ramp is spread. It is spread over the passes so far, and
/// this minimum keeps the colours of the first passes from shifting.
const LEAST_COLOUR_SPAN: u32 = 9;
/// The strength, from 0 to 1, of the tint that marks an active tile.
const ACTIVE_TINT: f32 = 0.22;

/// The progress of the GPU's passes and of the search's turns, after the same number of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PassReport {
    /// The number of passes that are shown.
    pub pass: u32,
    /// The kind of the latest pass, or `None` before the first pass and once the GPU has finished.
    pub kind: Option<PassKind>,
    pub active_tiles: u64,
    pub tiles: u64,
    /// The pass at which union-find took over, if it has.
    pub union_find_pass: Option<u32>,
    pub is_gpu_done: bool,
    /// The number of turns that are shown.
    pub turn: u32,
    pub is_search_done: bool,
}

impl PassReport {
    /// Returns the captions that say how far the GPU's passes and the search's turns have got.
    pub fn captions(self) -> [Caption; 2] {
        let pass = grouped(self.pass);
        let after_union_find = self.union_find_pass.map_or(String::new(), |pass| {
            format!("; union-find was pass {pass}")
        });
        let on_gpu = match self.kind {
            None if self.is_gpu_done => {
                format!(
                    "Done after {}{after_union_find}",
                    count::of(self.pass, "pass", "passes")
                )
            }
            None => "No pass has run yet".into(),
            Some(PassKind::ExactTurn) => format!("Pass {pass}: one exact turn, for enclosed walls"),
            Some(PassKind::UnionFind) => format!("Pass {pass}: union-find takes over"),
            Some(PassKind::Relaxation) => {
                format!(
                    "Pass {pass}: {} of {} tiles computed",
                    grouped(self.active_tiles),
                    grouped(self.tiles)
                )
            }
        };
        let in_search = if self.is_search_done {
            format!("Done after {}", count::of(self.turn, "turn", "turns"))
        } else {
            format!("Turn {}", grouped(self.turn))
        };
        [
            Caption::new("gpu: relaxation", [on_gpu]),
            Caption::new("reference: breadth-first search", [in_search]),
        ]
    }
}

/// A GPU engine that solves one board a pass at a time, with the record of its passes.
pub(crate) struct Passes {
    simulation: Simulation,
    union_find: UnionFind,
    /// The cells after the last pass.
    board: Board,
    /// The number of the pass that killed each cell, in reading order. Passes count from 1, and 0
    /// marks a cell that no pass has killed.
    killed_by: Vec<u32>,
    /// The passes that have run, in order.
    made: Vec<Pass>,
    /// The number of cells that each of them killed.
    kills: Vec<u64>,
}

fn index(size: Size, x: u32, y: u32) -> usize {
    y as usize * size.width as usize + x as usize
}

impl Passes {
    pub fn new(world: &World, setup: &Setup, progress: &Progress) -> Result<Self> {
        let board = world
            .cells
            .board()
            .expect("barrier death is finite")
            .try_clone()?;
        let (size, cells) = (board.size(), u128::from(board.size().area()));
        memory::require(cells * 9, format_args!("the pass view of a {size} board"))?;
        let simulation = Simulation::start(world.try_clone()?, &setup.options, progress)
            .map_err(|error| error.within("the pass view shows the gpu engine at work"))?;
        let killed_by = memory::zeroed(cells, "the pass view")?;
        Ok(Self {
            simulation,
            union_find: setup.options.union_find,
            board,
            killed_by,
            made: Vec::new(),
            kills: Vec::new(),
        })
    }

    /// Returns the union-find setting with which the passes run.
    pub fn union_find(&self) -> UnionFind {
        self.union_find
    }

    fn count(&self) -> u32 {
        self.made.len() as u32
    }

    /// Returns whether fewer than `passes` passes have run, and the GPU has more to do.
    pub fn is_short_of(&self, passes: u32) -> bool {
        self.count() < passes && !self.simulation.flood().is_settled
    }

    /// Runs until `passes` passes have been made in all, or the board is solved.
    pub fn run_to(&mut self, passes: u32, progress: &Progress) -> Result<()> {
        while self.is_short_of(passes) {
            progress.check()?;
            // A pass cannot be cancelled, because the cells that it had killed would belong to no
            // pass.
            let pass = self.simulation.solve_one_pass(&Progress::default())?;
            let areas = pass
                .tiles
                .active
                .iter()
                .map(|&tile| pass.tiles.area_of(tile));
            let kills = match areas.reduce(Rect::union) {
                Some(area) => self.note_deaths(area, self.count() + 1)?,
                None => 0,
            };
            self.made.push(pass);
            self.kills.push(kills);
        }
        Ok(())
    }

    /// Writes a table with a row for each pass so far.
    pub fn write_csv(&self, output: &mut dyn Write) -> Result<()> {
        let rows =
            (1..)
                .zip(&self.made)
                .zip(&self.kills)
                .map(|((number, pass), kills): ((u32, _), _)| {
                    let method = match pass.kind {
                        PassKind::ExactTurn => "exact-turn",
                        PassKind::Relaxation => "relaxation",
                        PassKind::UnionFind => "union-find",
                    };
                    [
                        number.to_string(),
                        method.into(),
                        pass.tiles.active.len().to_string(),
                        kills.to_string(),
                    ]
                });
        table::write_csv(
            output,
            ["pass", "method", "tiles_computed", "cells_killed"],
            rows,
        )
    }

    /// Returns the pass that killed a cell, if it is among the first `passes`.
    pub fn killer_of(&self, x: u32, y: u32, passes: u32) -> Option<u32> {
        Some(self.killed_by[index(self.board.size(), x, y)])
            .filter(|pass| (1..=passes).contains(pass))
    }

    /// Reads `area` back from the engine, and records `pass` for each cell that has died there.
    /// Returns the number of those cells.
    fn note_deaths(&mut self, area: Rect, pass: u32) -> Result<u64> {
        let after = self.simulation.store().read(area)?;
        let died = self.board.crop(area)?.differing_cells(&after);
        for row in 0..died.size().height {
            let start = index(self.board.size(), area.x as u32, area.y as u32 + row);
            for (word, &bits) in died.row(row).iter().enumerate() {
                for bit in set_bits(bits) {
                    self.killed_by[start + 64 * word + bit as usize] = pass;
                }
            }
        }
        self.board.paste(&after, area.x, area.y)?;
        Ok(died.count())
    }

    /// Returns pass number `passes`, counted from 1, or `None` if the GPU has finished by then.
    fn pass_at_work(&self, passes: u32) -> Option<&Pass> {
        let is_done = passes >= self.count() && self.simulation.flood().is_settled;
        self.made
            .get((passes as usize).checked_sub(1)?)
            .filter(|_| !is_done)
    }

    /// Returns the number of the first union-find pass, if there has been one.
    fn union_find_pass(&self) -> Option<u32> {
        self.made
            .iter()
            .position(|pass| pass.kind == PassKind::UnionFind)
            .map(|index| index as u32 + 1)
    }

    /// Returns the progress after `steps` passes and as many turns.
    pub fn report(&self, steps: u32, times: &DeathTimes) -> PassReport {
        let at_work = self.pass_at_work(steps);
        PassReport {
            pass: steps.min(self.count()),
            kind: at_work.map(|pass| pass.kind),
            active_tiles: at_work.map_or(0, |pass| pass.tiles.active.len() as u64),
            tiles: at_work.map_or(0, |pass| pass.tiles.total()),
            union_find_pass: self.union_find_pass().filter(|&pass| pass <= steps),
            is_gpu_done: steps > 0 && at_work.is_none(),
            turn: steps.min(times.last()),
            is_search_done: steps >= times.last(),
        }
    }

    /// Returns the colour of each block of cells after `passes` passes.
    pub fn colours(
        &self,
        blocks: Blocks,
        passes: u32,
        times: &DeathTimes,
        is_up_close: bool,
    ) -> Shares {
        let time_scale = 1.0 / passes.min(self.count()).max(LEAST_COLOUR_SPAN) as f32;
        let union_find_pass = self.union_find_pass();
        // Only a relaxation pass skips tiles, so only its active tiles are tinted.
        let active = self
            .pass_at_work(passes)
            .filter(|pass| pass.kind == PassKind::Relaxation)
            .map(|pass| {
                let [columns, rows] = pass.tiles.grid();
                let mut is_active = vec![false; (columns * rows) as usize];
                for [column, row] in &pass.tiles.active {
                    is_active[(row * columns + column) as usize] = true;
                }
                move |x: u32, y: u32| {
                    is_active[(y / pass.tiles.tile.height * columns + x / pass.tiles.tile.width)
                        as usize]
                }
            });
        let (size, killed_by) = (self.board.size(), &self.killed_by);
        painted(size, blocks, |x, y| match killed_by[index(size, x, y)] {
            pass if pass == 0 || pass > passes => {
                let is_active = active.as_ref().is_some_and(|is_active| is_active(x, y));
                times
                    .unreached_paint(x, y, is_up_close)
                    .towards(ACTIVE_TILE, if is_active { ACTIVE_TINT } else { 0.0 })
            }
            pass if Some(pass) == union_find_pass => Paint::new(UNION_FIND),
            pass if pass == passes => Paint::new(FRONT),
            pass => Paint::of_time(pass as f32 * time_scale),
        })
    }
}
