//! Runs Life and the other stepping rules on the GPU.
//!
//! Each *pass* reads one texture and writes the other. It computes one generation, or several if
//! they are *fused*, and that number is its *depth*. This file splits a run into passes and decides
//! when to calibrate. `life_kernels.rs` supplies the kernels, `active_tiles.rs` decides which tiles
//! a pass computes, and `store.rs` counts and views the board.

use super::active_tiles::{ActiveTiles, Coverage};
use super::automaton::Automaton;
use super::calibration::{self, TRIAL};
use super::calibration_record::Record;
use super::epoch_plan::EpochPlan;
use super::epochs::Epochs;
use super::life_kernels::LifeKernels;
use super::store::GpuBoard;
use super::tuning::{LARGE_BOARD, Tuning};
use crate::engine::{ComputedTiles, Engine, EngineOptions, Fuse, Skip, Steps, Store, Work};
use crate::gpu::{Gpu, Kernel, Textures};
use crate::progress::Progress;
use crate::rule::Stencil;
use crate::{Board, Cells, Goal, Result};
use std::time::{Duration, Instant};

/// A calibration starts only once full passes have run for this many times as long as it takes to
/// compile and time one candidate. A calibration tries about ten candidates.
const TRIALS_TO_REPAY: u32 = 100;

/// The GPU engine for stepping rules.
pub(crate) struct Life {
    store: GpuBoard,
    automaton: Automaton,
    fuse: Fuse,
    skip: Skip,
    tiles: ActiveTiles,
    /// The file that a calibration is stored in, or `None` if none is kept for this board.
    record: Option<Record>,
    is_calibrated: bool,
    /// The time spent compiling and warming up kernels, which tells what a calibration would cost.
    compile_time: Duration,
    /// The time spent on full passes, which are the passes that a calibration makes faster.
    busy_time: Duration,
}

impl Life {
    /// Starts the engine with the tuning of an earlier calibration, or else with a guessed one.
    pub fn new(
        gpu: &Gpu,
        automaton: Automaton,
        board: &Board,
        options: &EngineOptions,
        progress: &Progress,
    ) -> Result<Self> {
        // The range of Larger than Life decides its constants, so there is nothing to search for.
        let can_calibrate = matches!(automaton.rule, Stencil::ThreeByThree(_));
        let folder = options.calibration_folder.as_ref();
        let folder =
            folder.filter(|_| can_calibrate && automaton.layout.size.area() >= LARGE_BOARD);
        let record = folder.map(|folder| Record::new(folder, gpu, automaton, options.fuse));
        let recalled = record.as_ref().and_then(Record::read);
        let tuning = recalled.unwrap_or_else(|| automaton.guess(options.fuse));
        let reason = if recalled.is_some() {
            "an earlier calibration"
        } else {
            "the adapter and the board's size"
        };
        log::info!("the kernel is {tuning}, chosen by {reason}");
        let life = Self::tuned(
            gpu,
            automaton,
            (tuning, EpochPlan::new(automaton, tuning)),
            board,
            options,
            progress,
        )?;
        Ok(Self {
            record,
            is_calibrated: recalled.is_some() || !can_calibrate || options.workload.is_timed,
            ..life
        })
    }

    /// Starts the engine with the given tuning and epoch plan.
    pub(super) fn tuned(
        gpu: &Gpu,
        automaton: Automaton,
        (tuning, plan): (Tuning, EpochPlan),
        board: &Board,
        options: &EngineOptions,
        progress: &Progress,
    ) -> Result<Self> {
        let (started, skip) = (Instant::now(), options.skip);
        let kernels = LifeKernels::new(gpu, automaton, tuning, plan);
        let generations = match options.workload.goal {
            _ if options.workload.is_timed => needing_every_kernel(tuning),
            Some(Goal::Generations(generations)) => generations,
            _ => open_ended_generations(automaton, tuning),
        };
        let mut needed = kernels.needed_for(generations, skip == Skip::On);
        needed.extend(options.workload.is_timed.then_some(&kernels.copy_tiles));
        // Compiling comes before the upload, because a device that holds no board need not try each
        // shader on a spare device first.
        Kernel::compile_all(gpu, &needed)?;
        let compile_time = started.elapsed();
        let epochs = Epochs::new(gpu, plan.tile_rows, ActiveTiles::room(plan, skip))?;
        Ok(Self {
            store: GpuBoard::new(
                Textures::new(gpu, automaton.layout, board, progress)?,
                epochs,
            ),
            automaton,
            fuse: options.fuse,
            skip,
            tiles: ActiveTiles::new(gpu, kernels, skip, Work::default())?,
            record: None,
            is_calibrated: false,
            compile_time,
            busy_time: Duration::ZERO,
        })
    }

    #[cfg(test)]
    pub(super) fn skip_to_epoch(&mut self, epoch: u32) {
        self.store.epochs.current = epoch;
        self.tiles.wake_all(&mut self.store);
    }

    /// Fits the kernel to the adapter by timing candidates. The board stays as it is.
    pub fn calibrate(&mut self, progress: &Progress) -> Result<()> {
        // The trials overwrite the back texture.
        self.tiles.wake_all(&mut self.store);
        self.store.lookback.mark_invalid();
        let (automaton, textures) = (self.automaton, &mut self.store.textures);
        let time = |tuning| calibration::time_candidate(textures, automaton, tuning, progress);
        let best = calibration::search(automaton, self.fuse, self.tiles.kernels.tuning(), time)?;
        log::info!("the kernel is {best}, chosen by calibration");
        if let Some(record) = self.record.as_ref().filter(|_| !progress.is_cancelled()) {
            record.write(best);
        }

        let (gpu, plan) = (
            self.store.textures.gpu.clone(),
            EpochPlan::new(automaton, best),
        );
        let kernels = LifeKernels::new(&gpu, automaton, best, plan);
        Kernel::compile_all(
            &gpu,
            &kernels.needed_for(
                open_ended_generations(automaton, best),
                self.skip == Skip::On,
            ),
        )?;
        self.tiles.take_counts(&mut self.store);
        let tiles = ActiveTiles::new(&gpu, kernels, self.skip, self.tiles.work())?;
        self.store.replace_epochs(Epochs::new(
            &gpu,
            plan.tile_rows,
            ActiveTiles::room(plan, self.skip),
        )?);
        self.tiles = tiles;
        self.is_calibrated = true;
        self.warm_up()
    }

    /// Returns the current tuning, and keeps any later run from changing it by a calibration.
    pub fn freeze_tuning(&mut self) -> Tuning {
        self.is_calibrated = true;
        self.tiles.kernels.tuning()
    }

    /// Returns whether a calibration is likely to save more time than it takes. The time run so far
    /// is the guess at the time to come, which also works for a window that runs in short slices.
    fn would_repay_calibration(&self) -> bool {
        !self.is_calibrated
            && self.busy_time > TRIALS_TO_REPAY * (self.compile_time + 2 * TRIAL)
            && self.tiles.work().active_share() == 1.0
    }

    /// Queues passes of the tuning's depth, and then single generations for the remainder and for
    /// the last two generations that a lookback needs.
    fn queue_generations(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let singles = if self.store.lookback.is_kept() {
            steps.left().min(2)
        } else {
            0
        };
        while steps.has_more()? {
            if self.would_repay_calibration() && steps.left() >= singles {
                self.calibrate(steps.progress)?;
            }
            let depth = self.tiles.kernels.tuning().depth;
            let passes = steps.left().saturating_sub(singles) / u128::from(depth);
            if passes > 0 {
                self.store.lookback.mark_invalid();
                let coverage =
                    self.tiles
                        .coverage_of_next(&mut self.store, depth, steps.progress)?;
                self.queue_passes(depth, coverage, passes, steps)?;
            } else {
                self.queue_single_generation(steps)?;
            }
        }
        Ok(())
    }

    /// Queues one generation, and keeps the generation before the current one in the lookback.
    fn queue_single_generation(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let coverage = self
            .tiles
            .coverage_of_next(&mut self.store, 1, steps.progress)?;
        match coverage {
            Coverage::Full => self.store.swap_lookback(),
            // Sleeping tiles must stay in the back texture, so it cannot be swapped with the
            // lookback. Its active tiles are copied instead.
            Coverage::Listed | Coverage::Nothing => self
                .store
                .copy_to_lookback(&self.tiles.kernels.copy_tiles)?,
        }
        self.queue_passes(1, coverage, 1, steps)
    }

    /// Queues one pass, swaps the textures and counts the generations. If the whole board sleeps,
    /// passes cost nothing, so `most` passes are counted as done at once. If this fails, the front
    /// texture is still right, but the back texture may hold a part of the pass.
    fn queue_passes(
        &mut self,
        depth: u32,
        coverage: Coverage,
        most: u128,
        steps: &mut Steps<'_>,
    ) -> Result<()> {
        let started = Instant::now();
        if let Err(error) =
            self.tiles
                .queue_pass(&mut self.store, (depth, coverage), steps.progress)
        {
            self.tiles.wake_all(&mut self.store);
            self.store.lookback.mark_invalid();
            return Err(error);
        }
        if coverage == Coverage::Full {
            self.busy_time += started.elapsed();
        }
        let passes = if coverage == Coverage::Nothing {
            most
        } else {
            1
        };
        let generations = passes * u128::from(depth);
        if passes % 2 == 1 {
            self.store.textures.flip();
        }
        self.tiles.note_passes(generations, depth, coverage);
        self.store.note_generations(generations);
        steps.complete(generations);
        Ok(())
    }
}

/// Returns the length of run to compile kernels for in advance, when the caller has announced none.
/// A large board gets every kernel, so that it does not stall in mid-run. A small board gets only
/// the first, so that it starts soon.
fn open_ended_generations(automaton: Automaton, tuning: Tuning) -> u128 {
    if automaton.layout.size.area() >= LARGE_BOARD {
        needing_every_kernel(tuning)
    } else {
        tuning.depth.into()
    }
}

/// Returns the length of a run that has many whole passes, and a single generation after them.
fn needing_every_kernel(tuning: Tuning) -> u128 {
    1000 * u128::from(tuning.depth) + 1
}

impl Engine for Life {
    fn warm_up(&mut self) -> Result<()> {
        let started = Instant::now();
        self.tiles.warm_up(&mut self.store)?;
        self.compile_time += started.elapsed();
        Ok(())
    }

    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let queued = self.queue_generations(steps);
        let started = Instant::now();
        let ended = self.store.end_of_work();
        if self.tiles.work().active_share() == 1.0 {
            self.busy_time += started.elapsed();
        }
        if ended.is_err() {
            steps.take_back(self.store.textures.queue.unconfirmed_steps());
        }
        self.tiles.take_counts(&mut self.store);
        ended.and(queued)
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.store
            .complete_lookback(&self.tiles.kernels.copy_tiles)?;
        self.tiles.wake_all(&mut self.store);
        self.store.textures.write(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        let Self {
            store: GpuBoard { textures, .. },
            ..
        } = *self;
        textures.into_board().map(Cells::Finite)
    }

    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        let Textures { gpu, layout, .. } = &self.store.textures;
        self.store
            .lookback
            .keep(keep, || Textures::texture(gpu, *layout))
    }

    fn tiles_of_last_pass(&mut self) -> Result<ComputedTiles> {
        self.tiles.of_last_pass(&mut self.store)
    }

    fn work(&self) -> Work {
        self.tiles.work()
    }
}
