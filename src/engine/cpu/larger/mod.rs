//! The CPU engine for Larger than Life. `tiling` cuts the board into tiles, and `sums` computes a
//! tile. A *band* is a row of tiles, and the bands run in parallel, one generation at a time. A
//! tile is computed only if a tile within the rule's range changed in the last generation. Any
//! other tile is copied.

mod sums;
mod tiling;

use super::ageing;
use super::simd::InstructionSet;
use crate::engine::host::{HostBoard, blank_like};
use crate::engine::{Engine, Skip, Steps, Store, Work};
use crate::progress::Progress;
use crate::rule::LargerThanLifeRule;
use crate::{Board, Cells, Edges, Result};
use rayon::prelude::*;
use std::ops::Range;
use sums::{Counter, Scratch, Tile};
use tiling::Tiling;

/// The engine, which ping-pongs two plain boards.
pub(super) struct LargerThanLife {
    store: HostBoard,
    back: Board,
    stepper: Stepper,
}

/// The state that computing a generation needs, apart from the two boards.
struct Stepper {
    counter: Counter,
    tiling: Tiling,
    simd: InstructionSet,
    skip: Skip,
    /// For each tile in reading order, whether it may differ from the generation before.
    changed: Vec<bool>,
    work: Work,
}

impl LargerThanLife {
    pub fn new(
        board: Board,
        rule: LargerThanLifeRule,
        edges: Edges,
        skip: Skip,
        simd: InstructionSet,
    ) -> Result<Self> {
        let (tiling, store) = (
            Tiling::new(board.size(), rule.range, edges),
            HostBoard::new(board),
        );
        let changed = vec![true; tiling.len()];
        let stepper = Stepper {
            counter: Counter::new(rule, edges),
            tiling,
            simd,
            skip,
            changed,
            work: Work::default(),
        };
        Ok(Self {
            back: blank_like(&store.board)?,
            store,
            stepper,
        })
    }
}

impl Stepper {
    /// Writes to `to` the generation that follows `from`, and records which tiles changed.
    fn step(&mut self, from: &Board, to: &mut Board, progress: &Progress) -> Result<()> {
        let (tiling, stride) = (&self.tiling, from.alive().stride());
        let active = if self.skip == Skip::On {
            tiling.within_range_of(&self.changed)
        } else {
            vec![true; tiling.len()]
        };
        let mut planes: Vec<_> = to
            .planes_mut()
            .map(|plane| plane.words_mut().chunks_mut(tiling.rows.tile * stride))
            .collect();
        let bands: Vec<Vec<&mut [u64]>> = (0..tiling.rows.len())
            .map(|_| planes.iter_mut().flat_map(Iterator::next).collect())
            .collect();

        let (counter, simd, across) = (&self.counter, self.simd, tiling.columns.len());
        let bands = bands
            .into_par_iter()
            .zip(self.changed.par_chunks_mut(across))
            .enumerate();
        bands.for_each_init(
            Scratch::default,
            |scratch, (band, (mut target, changed))| {
                for (column, changed) in changed.iter_mut().enumerate() {
                    if progress.is_cancelled() {
                        return;
                    }
                    let (rows, cells) = (tiling.rows.cells(band), tiling.columns.cells(column));
                    let words = cells.start / 64..cells.end.div_ceil(64);
                    *changed = if active[band * across + column] {
                        simd.run(Tile {
                            counter,
                            source: from.alive(),
                            rows: rows.clone(),
                            words: words.clone(),
                            target: target[0],
                            scratch,
                            progress,
                        });
                        finish(from, &mut target, rows, words, counter.rule.states.last_age)
                    } else {
                        copy(from, &mut target, rows, words);
                        false
                    };
                }
            },
        );
        // A generation that is cut short has recorded only some of its changes.
        progress.check().inspect_err(|_| self.changed.fill(true))?;
        self.work.add(tiling.share_of(&active), 1);
        Ok(())
    }
}

/// Copies a skipped tile into `band`, which holds each plane's rows from the first of `rows` on.
fn copy(from: &Board, band: &mut [&mut [u64]], rows: Range<usize>, words: Range<usize>) {
    for (plane, target) in from.planes().zip(band) {
        for (y, target) in rows.clone().zip(target.chunks_mut(plane.stride())) {
            target[words.clone()].copy_from_slice(&plane.row(y as u32)[words.clone()]);
        }
    }
}

/// Advances the ages of a tile whose live cells are already in `band`. Returns whether anything in
/// the tile has changed.
fn finish(
    from: &Board,
    band: &mut [&mut [u64]],
    rows: Range<usize>,
    words: Range<usize>,
    last_age: u8,
) -> bool {
    let (stride, mut changes) = (from.alive().stride(), 0);
    let (alive, ages) = band.split_first_mut().expect("there are live cells");
    let first = rows.start * stride;
    for row in 0..rows.len() {
        for index in words.clone().map(|word| row * stride + word) {
            let was_alive = from.alive().words()[first + index];
            if last_age > 0 {
                changes |= from.dying_word(first + index);
                [alive[index]] = ageing::age(
                    [[was_alive], [alive[index]]],
                    last_age,
                    ages,
                    |_, bit| [from.ages()[bit].words()[first + index]],
                    |ages, bit, [age]| ages[bit][index] = age,
                );
            }
            changes |= alive[index] ^ was_alive;
        }
    }
    changes != 0
}

impl Engine for LargerThanLife {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let progress = steps.progress;
        let step = |from: &Board, to: &mut Board| self.stepper.step(from, to, progress);
        // Running inside the pool means that handing out a generation does not wait for a thread to
        // wake.
        rayon::scope(|_| self.store.ping_pong(&mut self.back, steps, step))
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.stepper.changed.fill(true);
        self.store.board.paste(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        Ok(Cells::Finite(self.store.board))
    }

    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.store.keep_lookback(keep)
    }

    fn work(&self) -> Work {
        self.stepper.work
    }
}
