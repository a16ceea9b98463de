//! Life and its relatives on the GPU: one pass a generation between two textures, or one for several if they are fused.

use super::automaton::Automaton;
use super::awake::Awake;
use super::calibration::Record;
use super::kernel::{Kernels, TRIAL, Walks};
use super::store::GpuBoard;
use super::tuning::{Chip, LARGE_BOARD, Tuning};
use crate::engine::{Engine, EngineOptions, Fuse, LifeEngine, Lookback, Skip, Steps, Store, Work};
use crate::error::Cause;
use crate::gpu::Textures;
use crate::progress::Progress;
use crate::rule::Stencil;
use crate::{Board, Cells, Edges, Result};
use std::time::{Duration, Instant};

/// A calibration tries about ten kernels. It waits until a busy board has run this many times as long as one trial.
const TRIALS_TO_REPAY: u32 = 100;
/// Until then, a long run stops to look after this many generations.
const UNCALIBRATED_RUN: u64 = 256;

pub(crate) struct Life {
    store: GpuBoard,
    fuse: Fuse,
    skip: Skip,
    tuning: Tuning,
    kernels: Kernels,
    awake: Awake,
    record: Option<Record>,
    is_calibrated: bool,
    /// Spent on passes over the whole board, which are those that a calibration times.
    busy_time: Duration,
    work: Work,
}

impl Life {
    pub fn new(textures: Textures, rule: Stencil, edges: Edges, options: &EngineOptions) -> Result<Self> {
        let (chip, layout) = (Chip::of(&textures.gpu), textures.layout);
        let guess = Tuning::guess(chip, layout, rule, options.fuse);
        let Stencil::Near(near) = rule else {
            // The range decides its constants, so there is nothing to search for.
            return Ok(Self { is_calibrated: true, ..Self::tuned(textures, rule, edges, options, guess)? });
        };
        // What suits a large board says nothing of a small one, nor the other way round.
        let folder = options.calibration_folder.as_ref().filter(|_| layout.size.area() >= LARGE_BOARD);
        let record =
            folder.map(|folder| Record::new(folder, &textures.gpu, (near, layout.states), options.fuse, guess));
        let recalled = record.as_ref().and_then(Record::read).map(|tuning| tuning.filling(chip, layout));
        log::info!("{} {}", if recalled.is_some() { "recalled" } else { "guessed" }, recalled.unwrap_or(guess));
        let life = Self::tuned(textures, rule, edges, options, recalled.unwrap_or(guess))?;
        Ok(Self { record, is_calibrated: recalled.is_some(), ..life })
    }

    pub(super) fn tuned(
        textures: Textures,
        rule: Stencil,
        edges: Edges,
        options: &EngineOptions,
        tuning: Tuning,
    ) -> Result<Self> {
        let automaton = Automaton { layout: textures.layout, rule, edges, is_software: textures.gpu.is_software() };
        let awake = Awake::new(&textures, automaton, tuning, options.skip)?;
        let mut life = Self {
            store: GpuBoard::new(textures, awake.epochs().clone()),
            fuse: options.fuse,
            skip: options.skip,
            tuning,
            kernels: Kernels::new(automaton),
            awake,
            record: None,
            is_calibrated: false,
            busy_time: Duration::ZERO,
            work: Work::default(),
        };
        life.prepare()?;
        Ok(life)
    }

    /// Compiles the main kernel. A large board will need the others too, and would stall for them in mid-run.
    fn prepare(&mut self) -> Result<()> {
        let textures = &self.store.textures;
        self.kernels.step(textures, self.tuning)?;
        if textures.layout.size.area() >= LARGE_BOARD {
            self.kernels.step(textures, self.tuning.shallow(1))?;
            if self.skip == Skip::On {
                self.kernels.step(textures, self.awake.tiles_tuning())?;
                self.awake.prepare(textures)?;
            }
        }
        Ok(())
    }

    #[cfg(test)]
    pub fn shorten_reach(&mut self) {
        self.awake.shorten_reach();
    }

    /// Fits the kernel to the adapter. The board stays as it is.
    pub fn calibrate(&mut self, progress: &Progress) -> Result<()> {
        // The trials overwrite the back texture.
        self.wake_all();
        self.break_off_lookback();
        let (automaton, textures) = (self.kernels.automaton, &self.store.textures);
        let time = |tuning| {
            if progress.is_cancelled() {
                return Ok(f64::MAX);
            }
            match Kernels::new(automaton).step(textures, tuning) {
                Err(error) if error.typed_cause() == Cause::KernelRefused => {
                    textures.gpu.forget_refusal();
                    Ok(f64::MAX)
                }
                kernel => kernel?.seconds_per_generation(textures),
            }
        };
        let best = self.tuning.search(
            Chip::of(&textures.gpu).running(automaton.rule, automaton.layout.states),
            self.fuse == Fuse::Auto,
            time,
        )?;
        if let Some(record) = self.record.as_ref().filter(|_| !progress.is_cancelled()) {
            record.write(best);
        }
        self.awake = Awake::new(textures, automaton, best, self.skip)?;
        self.store.change_tiles(self.awake.epochs().clone());
        self.tuning = best;
        self.kernels = Kernels::new(automaton);
        self.is_calibrated = true;
        self.prepare()
    }

    /// The kernel's constants, which no long run will change from now on.
    pub fn freeze_tuning(&mut self) -> Tuning {
        self.is_calibrated = true;
        self.tuning
    }

    fn wake_all(&mut self) {
        self.awake.wake_all();
        self.store.epochs.clone_from(self.awake.epochs());
    }

    fn break_off_lookback(&mut self) {
        if let Some(lookback) = &mut self.store.lookback {
            lookback.break_off();
        }
    }

    /// An edit shows as change, so the lookback must also hold the tiles that it has left out as sleeping.
    fn complete_lookback(&mut self) -> Result<()> {
        let GpuBoard { textures, lookback, lookback_epoch, epochs, .. } = &mut self.store;
        if *lookback_epoch != 0
            && let Some(earlier) = lookback.as_ref().and_then(Lookback::earlier)
        {
            let (list, count) = self.awake.list_sleeping(&textures.gpu, std::mem::take(lookback_epoch))?;
            let walks = Walks { list: &list, is_listed: true, rows: epochs.rows, count };
            self.kernels.copy(textures, self.awake.tiles_tuning())?.run_once(&textures.front, earlier, walks)?;
        }
        Ok(())
    }

    /// Runs whole passes, and leaves at least `spared` generations.
    fn run_in_bulk(&mut self, spared: u128, steps: &mut Steps<'_>) -> Result<()> {
        while steps.left().saturating_sub(spared) >= self.tuning.depth.into() {
            steps.progress.check()?;
            self.break_off_lookback();
            let depth = self.tuning.depth;
            self.run_passes(depth, (steps.left() - spared) / u128::from(depth), steps)?;
            self.calibrate_if_it_repays(steps.progress)?;
        }
        Ok(())
    }

    /// The time so far is the guess at the time to come, which also serves a window that runs in short slices.
    fn calibrate_if_it_repays(&mut self, progress: &Progress) -> Result<()> {
        if self.is_calibrated || self.work.awake_share() < 1.0 {
            return Ok(());
        }
        let compile_time = self.kernels.step(&self.store.textures, self.tuning)?.compile_time;
        if self.busy_time > TRIALS_TO_REPAY * (compile_time + 2 * TRIAL) {
            self.calibrate(progress)?;
        }
        Ok(())
    }

    /// Runs at most `most` passes, and at most to the epoch's end. Single generations keep the lookback.
    fn run_passes(&mut self, depth: u32, most: u128, steps: &mut Steps<'_>) -> Result<()> {
        let for_tiles = self.awake.tiles_tuning();
        let (walks, share, valid_passes) = self.awake.plan(&self.store.textures, depth)?;
        let GpuBoard { textures, lookback, .. } = &mut self.store;
        let deep = if walks.is_listed { for_tiles } else { self.tuning };
        let tuning = if depth == deep.depth { deep } else { deep.shallow(depth) };
        // Compiling may fail, and must do so before the lookback moves on.
        self.kernels.step(textures, tuning)?;

        // Once the lookback has moved on, the generation is past cancelling.
        let lookback = lookback.as_mut().filter(|_| depth == 1 && most == 1);
        let (keeps_lookback, is_listed, uncancelled) = (lookback.is_some(), walks.is_listed, Progress::default());
        match lookback {
            // A sleeping tile must stay in the back texture, so the awake ones are copied out.
            Some(lookback) if is_listed => {
                let copy = self.kernels.copy(textures, deep)?;
                copy.run_once(&textures.back, lookback.before_copying_single(), walks)?;
            }
            Some(lookback) => lookback.before_single(&mut textures.back),
            None => {}
        }

        let mut passes = valid_passes.min(most.try_into().unwrap_or(u64::MAX));
        if !self.is_calibrated && !is_listed {
            passes = passes.min(UNCALIBRATED_RUN / u64::from(depth));
        }
        let (started, mut done) = (Instant::now(), 0);
        let progress = if keeps_lookback { &uncancelled } else { steps.progress };
        let ran = self.kernels.step(textures, tuning)?.run(textures, walks, passes, progress, |passes| {
            done += passes;
            steps.complete(u128::from(passes) * u128::from(depth));
        });
        if !is_listed {
            self.busy_time += started.elapsed();
        }
        let generations = u128::from(done) * u128::from(depth);
        self.awake.note_passes(done, depth);
        self.work.add(share, generations);
        self.store.note_generations(generations, self.awake.epochs(), keeps_lookback.then_some(is_listed));
        ran
    }
}

impl Engine for Life {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let singles = Lookback::singles_in(self.store.lookback.as_ref(), steps.left());
        self.calibrate_if_it_repays(steps.progress)?;
        self.run_in_bulk(singles, steps)?;
        while steps.has_more()? {
            self.run_passes(1, 1, steps)?;
        }
        Ok(())
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.complete_lookback()?;
        self.wake_all();
        self.store.textures.write(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        let Self { store: GpuBoard { textures, .. }, .. } = *self;
        textures.into_board().map(Cells::Finite)
    }
}

impl LifeEngine for Life {
    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        let GpuBoard { textures, lookback, .. } = &mut self.store;
        if !keep {
            *lookback = None;
        } else if lookback.is_none() {
            *lookback = Some(Lookback::new(Textures::texture(&textures.gpu, textures.layout)?));
        }
        Ok(())
    }

    fn work(&self) -> Work {
        self.work
    }
}
