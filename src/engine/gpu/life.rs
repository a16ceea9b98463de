//! Life on the GPU: one pass a generation between two textures, or one for several if they are fused.

use super::awake::Awake;
use super::kernel::{Automaton, Kernels, TRIAL, Walks};
use super::store::GpuBoard;
use super::tuning::{LARGE_BOARD, Tuning};
use crate::engine::{Engine, Fuse, LifeEngine, Lookback, Skip, Steps, Store, Work};
use crate::gpu::Textures;
use crate::progress::Progress;
use crate::{Board, Cells, Edges, LifeRule, Result};
use std::time::Instant;

/// A calibration tries about ten kernels; a run must be this many times as long as one trial to repay it.
const TRIALS_TO_REPAY: f64 = 100.0;
/// Before a calibration is considered, a run shows its speed for this many generations. One that skips
/// must also show whether it cools.
const SAMPLE: u128 = 256;
const SAMPLE_WHILE_SKIPPING: u128 = 8192;

pub(crate) struct Life {
    store: GpuBoard,
    fuse: Fuse,
    skip: Skip,
    tuning: Tuning,
    kernels: Kernels,
    awake: Awake,
    is_calibrated: bool,
    work: Work,
}

impl Life {
    pub fn new(textures: Textures, rule: LifeRule, edges: Edges, fuse: Fuse, skip: Skip) -> Result<Self> {
        let tuning = Tuning::guess(&textures.gpu, textures.layout, rule, fuse);
        Self::tuned(textures, rule, edges, (fuse, skip), tuning)
    }

    pub(super) fn tuned(
        textures: Textures,
        rule: LifeRule,
        edges: Edges,
        (fuse, skip): (Fuse, Skip),
        tuning: Tuning,
    ) -> Result<Self> {
        let automaton = Automaton { layout: textures.layout, rule, edges };
        let awake = Awake::new(&textures, automaton, tuning, skip)?;
        let store = GpuBoard::new(textures, awake.epochs().clone());
        let kernels = Kernels::new(automaton);
        let mut life = Self { store, fuse, skip, tuning, kernels, awake, is_calibrated: false, work: Work::default() };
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
                self.kernels.step(textures, self.tuning.for_tiles())?;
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
            Kernels::new(automaton).step(textures, tuning)?.seconds_per_generation(textures)
        };
        let best = self.tuning.search(self.fuse == Fuse::Auto, time)?;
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
            self.kernels.copy(textures, self.tuning.for_tiles())?.run_once(&textures.front, earlier, walks)?;
        }
        Ok(())
    }

    /// Runs whole passes, and leaves at least `spared` generations.
    fn run_in_bulk(&mut self, spared: u128, steps: &mut Steps<'_>) -> Result<()> {
        let depth = self.tuning.depth;
        while steps.left().saturating_sub(spared) >= depth.into() {
            steps.progress.check()?;
            self.break_off_lookback();
            self.run_passes(depth, (steps.left() - spared) / u128::from(depth), steps)?;
        }
        Ok(())
    }

    fn calibrate_if_it_repays(&mut self, spared: u128, steps: &mut Steps<'_>) -> Result<()> {
        let sample = if self.skip == Skip::On { SAMPLE_WHILE_SKIPPING } else { SAMPLE };
        if self.is_calibrated || steps.left() < 2 * sample {
            return Ok(());
        }
        let started = Instant::now();
        self.run_in_bulk((steps.left() - sample).max(spared), steps)?;
        let seconds_left =
            started.elapsed().as_secs_f64() / sample as f64 * steps.left() as f64 * self.work.awake_share();
        let compile_time = self.kernels.step(&self.store.textures, self.tuning)?.compile_time;
        let is_mostly_awake = self.work.awake_share() > 0.5;
        if is_mostly_awake && seconds_left > TRIALS_TO_REPAY * (compile_time + 2 * TRIAL).as_secs_f64() {
            self.calibrate(steps.progress)?;
        }
        Ok(())
    }

    /// Runs at most `most` passes, and at most to the epoch's end. Single generations keep the lookback.
    fn run_passes(&mut self, depth: u32, most: u128, steps: &mut Steps<'_>) -> Result<()> {
        let (walks, share, valid_passes) = self.awake.plan(&self.store.textures, depth)?;
        let GpuBoard { textures, lookback, .. } = &mut self.store;
        let deep = if walks.is_listed { self.tuning.for_tiles() } else { self.tuning };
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

        let (passes, mut done) = (valid_passes.min(most.try_into().unwrap_or(u64::MAX)), 0);
        let progress = if keeps_lookback { &uncancelled } else { steps.progress };
        let ran = self.kernels.step(textures, tuning)?.run(textures, walks, passes, progress, |passes| {
            done += passes;
            steps.complete(u128::from(passes) * u128::from(depth));
        });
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
        self.calibrate_if_it_repays(singles, steps)?;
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
