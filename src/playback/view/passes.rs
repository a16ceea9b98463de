//! Computes the *pass view*, which shows how the GPU solves barrier death. The GPU does not go turn
//! by turn. A *relaxation* pass spreads death as far as it can through each *active* tile (one that
//! may change), and *union-find* may take over to finish long, winding paths. This file runs the
//! real passes one at a time on an engine of its own, and records which pass kills each cell. The
//! window shows that beside the *turns* of the reference engine's breadth-first search.

use super::caption::Caption;
use super::death_times::DeathTimes;
use super::flood_colours::{ACTIVE_TILE, FRONT, Paint, UNION_FIND, painted};
use crate::board::Rect;
use crate::board::bits::set_bits;
use crate::board::downsample::{Blocks, Shares};
use crate::count::{self, grouped};
use crate::engine::{Pass, PassKind, UnionFind};
use crate::playback::timeline::setup::Setup;
use crate::progress::Progress;
use crate::{Board, Result, Simulation, Size, World, memory};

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
    pub active_tiles: usize,
    pub tiles: usize,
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
                    "Pass {pass}: {} of {} tiles active",
                    grouped(self.active_tiles as u64),
                    grouped(self.tiles as u64)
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
            if let Some(area) = self.area_of(&pass) {
                self.note_deaths(area, self.count() + 1)?;
            }
            self.made.push(pass);
        }
        Ok(())
    }

    /// Returns the bounding box of the tiles that a pass computed.
    fn area_of(&self, pass: &Pass) -> Option<Rect> {
        let tile = pass.tile.rect();
        let placed = |&[column, row]: &[u32; 2]| {
            tile.shifted(
                i128::from(column) * tile.width,
                i128::from(row) * tile.height,
            )
        };
        pass.active
            .iter()
            .map(placed)
            .reduce(Rect::union)?
            .intersection(self.board.size().rect())
    }

    /// Reads `area` back from the engine, and records `pass` for each cell that has died there.
    fn note_deaths(&mut self, area: Rect, pass: u32) -> Result<()> {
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
        self.board.paste(&after, area.x, area.y)
    }

    /// Returns pass number `passes`, counted from 1, or `None` if the GPU has finished by then.
    fn pass_at_work(&self, passes: u32) -> Option<&Pass> {
        let is_done = passes >= self.count() && self.simulation.flood().is_settled;
        self.made
            .get((passes as usize).checked_sub(1)?)
            .filter(|_| !is_done)
    }

    /// Returns the numbers of columns and rows of tiles.
    fn tiling(&self, pass: &Pass) -> [u32; 2] {
        let size = self.board.size();
        [
            size.width.div_ceil(pass.tile.width),
            size.height.div_ceil(pass.tile.height),
        ]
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
            active_tiles: at_work.map_or(0, |pass| pass.active.len()),
            tiles: at_work.map_or(0, |pass| {
                self.tiling(pass)
                    .map(|count| count as usize)
                    .iter()
                    .product()
            }),
            union_find_pass: self.union_find_pass().filter(|&pass| pass <= steps),
            is_gpu_done: steps > 0 && at_work.is_none(),
            turn: steps.min(times.last()),
            is_search_done: steps >= times.last(),
        }
    }

    /// Returns the colour of each block of cells after `passes` passes.
    pub fn colours(&self, blocks: Blocks, passes: u32, times: &DeathTimes) -> Shares {
        let time_scale = 1.0 / passes.min(self.count()).max(LEAST_COLOUR_SPAN) as f32;
        let union_find_pass = self.union_find_pass();
        // Only a relaxation pass skips tiles, so only its active tiles are tinted.
        let active = self
            .pass_at_work(passes)
            .filter(|pass| pass.kind == PassKind::Relaxation)
            .map(|pass| {
                let [columns, rows] = self.tiling(pass);
                let mut is_active = vec![false; (columns * rows) as usize];
                for [column, row] in &pass.active {
                    is_active[(row * columns + column) as usize] = true;
                }
                move |x: u32, y: u32| {
                    is_active[(y / pass.tile.height * columns + x / pass.tile.width) as usize]
                }
            });
        let (size, killed_by) = (self.board.size(), &self.killed_by);
        painted(size, blocks, |x, y| match killed_by[index(size, x, y)] {
            pass if pass == 0 || pass > passes => {
                let is_active = active.as_ref().is_some_and(|is_active| is_active(x, y));
                times
                    .unreached_paint(x, y)
                    .towards(ACTIVE_TILE, if is_active { ACTIVE_TINT } else { 0.0 })
            }
            pass if Some(pass) == union_find_pass => Paint::new(UNION_FIND),
            pass if pass == passes => Paint::new(FRONT),
            pass => Paint::of_time(pass as f32 * time_scale),
        })
    }
}
