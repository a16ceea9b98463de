//! Life on the GPU; `shaders/life.wgsl` is the kernel.

use super::store::GpuBoard;
use super::tuning::Tuning;
use crate::engine::{Engine, Fuse, LifeEngine, Lookback, Steps, Store};
use crate::gpu::shader::Shader;
use crate::gpu::{Dispatcher, Layout, Textures};
use crate::progress::Progress;
use crate::{Board, Cells, Edges, LifeRule, Result};
use std::time::{Duration, Instant};

/// How long each candidate of a calibration is timed.
const TRIAL: Duration = Duration::from_millis(40);
/// A calibration tries about ten kernels; a run must be this many times as long as one trial to repay it.
const TRIALS_TO_REPAY: f64 = 100.0;

pub(crate) struct Life {
    store: GpuBoard,
    rule: LifeRule,
    edges: Edges,
    fuse: Fuse,
    kernel: Kernel,
    /// For the generations that a fused kernel leaves over.
    single: Option<Kernel>,
    is_calibrated: bool,
}

struct Kernel {
    dispatcher: Dispatcher,
    invocations: u32,
    tuning: Tuning,
    compile_time: Duration,
}

pub(super) fn shader(layout: Layout, rule: LifeRule, edges: Edges, tuning: Tuning) -> Shader {
    let polynomial = rule.polynomial().iter().rev().fold(0, |packed, &term| packed << 2 | u32::from(term));
    layout
        .shader(tuning.workgroup)
        .constant("FUSE", tuning.depth)
        .constant("SPAN", tuning.span)
        .constant("ROWS", tuning.rows)
        .constant("UNROLL", tuning.unroll())
        .constant("HALO", 4 * tuning.span)
        .constant("WORDS", 4 * tuning.span + 1)
        .constant("POLYNOMIAL", polynomial)
        .flag("IS_CONWAY", rule == LifeRule::CONWAY)
        .flag("WRAP", edges == Edges::Wrap)
        .include(include_str!("../../../shaders/life.wgsl"))
}

pub(super) fn copy_shader(layout: Layout, tuning: Tuning) -> Shader {
    layout.shader(tuning.workgroup).constant("ROWS", tuning.rows).include(include_str!("../../../shaders/copy.wgsl"))
}

impl Kernel {
    fn new(textures: &Textures, shader: Shader, tuning: Tuning) -> Result<Self> {
        let started = Instant::now();
        let dispatcher = Dispatcher::new(&textures.gpu, shader, tuning.span * tuning.rows * tuning.depth.div_ceil(3))?;
        let mut kernel = Self {
            dispatcher,
            invocations: textures.layout.invocations(tuning.span, tuning.rows),
            tuning,
            compile_time: Duration::ZERO,
        };
        // Some drivers only compile at the first dispatch.
        kernel.rehearse(textures, 1, 1)?;
        Ok(Self { compile_time: started.elapsed(), ..kernel })
    }

    /// Runs passes that write to the back texture but do not count.
    fn rehearse(&mut self, textures: &Textures, invocations: u32, passes: u64) -> Result<()> {
        let [forwards, _] = textures.turns();
        self.dispatcher.run(&[self.dispatcher.bind(forwards)], invocations, passes, &Progress::default(), |_| {})
    }

    fn seconds_per_generation(&mut self, textures: &Textures) -> Result<f64> {
        // A huge board is timed on a part of it.
        let invocations = self.invocations.min((1 << 23) / (self.tuning.span * self.tuning.rows));
        let (started, mut passes, mut fastest) = (Instant::now(), 1, f64::INFINITY);
        while started.elapsed() < TRIAL {
            let round = Instant::now();
            self.rehearse(textures, invocations, passes)?;
            fastest = fastest.min(round.elapsed().as_secs_f64() / passes as f64);
            passes *= 2;
        }
        Ok(fastest * f64::from(self.invocations) / f64::from(invocations) / f64::from(self.tuning.depth))
    }

    /// Runs as many whole passes as fit in `generations`, or fewer once `progress` is cancelled.
    fn run(
        &mut self,
        textures: &mut Textures,
        generations: u128,
        progress: &Progress,
        steps: &mut Steps<'_>,
    ) -> Result<()> {
        let depth = u128::from(self.tuning.depth);
        let passes = u64::try_from(generations / depth).unwrap_or(u64::MAX);
        let bindings = textures.turns().map(|turn| self.dispatcher.bind(turn));
        self.dispatcher.run(&bindings, self.invocations, passes, progress, |passes| {
            textures.flip(passes);
            steps.complete(u128::from(passes) * depth);
        })
    }
}

impl Life {
    pub fn new(textures: Textures, rule: LifeRule, edges: Edges, fuse: Fuse) -> Result<Self> {
        let tuning = Tuning::guess(&textures.gpu, textures.layout, rule, fuse);
        Self::tuned(textures, rule, edges, fuse, tuning)
    }

    pub(super) fn tuned(textures: Textures, rule: LifeRule, edges: Edges, fuse: Fuse, tuning: Tuning) -> Result<Self> {
        let kernel = Kernel::new(&textures, shader(textures.layout, rule, edges, tuning), tuning)?;
        Ok(Self { store: GpuBoard::new(textures), rule, edges, fuse, kernel, single: None, is_calibrated: false })
    }

    fn compile(&self, tuning: Tuning) -> Result<Kernel> {
        Kernel::new(&self.store.textures, shader(self.store.textures.layout, self.rule, self.edges, tuning), tuning)
    }

    /// Fits the kernel to the adapter. The board stays as it is.
    pub fn calibrate(&mut self, progress: &Progress) -> Result<()> {
        let time = |tuning| {
            if progress.is_cancelled() {
                Ok(f64::MAX)
            } else {
                self.compile(tuning)?.seconds_per_generation(&self.store.textures)
            }
        };
        let best = self.kernel.tuning.search(self.fuse == Fuse::Auto, time)?;
        (self.kernel, self.is_calibrated) = (self.compile(best)?, true);
        Ok(())
    }

    /// The kernel's constants, which no long run will change from now on.
    pub fn freeze_tuning(&mut self) -> Tuning {
        self.is_calibrated = true;
        self.kernel.tuning
    }

    /// Swaps in a kernel that only copies the board, fitted to the adapter in the same way.
    pub fn only_copy(&mut self) -> Result<()> {
        let textures = &self.store.textures;
        let compile =
            |tuning| Kernel::new(textures, copy_shader(textures.layout, tuning), Tuning { span: 1, ..tuning });
        let time = |tuning: Tuning| {
            if tuning.span == 1 { compile(tuning)?.seconds_per_generation(textures) } else { Ok(f64::INFINITY) }
        };
        self.kernel = compile(Tuning { span: 1, depth: 1, ..self.kernel.tuning }.search(false, time)?)?;
        Ok(())
    }

    fn run_in_bulk(&mut self, generations: u128, steps: &mut Steps<'_>) -> Result<()> {
        let (progress, before) = (steps.progress, steps.done());
        if !self.is_calibrated && generations >= 256 {
            let started = Instant::now();
            self.kernel.run(&mut self.store.textures, generations.min(1 << 16) / 16, progress, steps)?;
            let done = steps.done() - before;
            let seconds_left = started.elapsed().as_secs_f64() / done.max(1) as f64 * (generations - done) as f64;
            if seconds_left > TRIALS_TO_REPAY * (self.kernel.compile_time + 2 * TRIAL).as_secs_f64() {
                self.calibrate(progress)?;
            }
        }
        self.kernel.run(&mut self.store.textures, generations - (steps.done() - before), progress, steps)
    }

    fn run_singly(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        if self.kernel.tuning.depth > 1 && self.single.is_none() {
            self.single = Some(self.compile(Tuning::guess(
                &self.store.textures.gpu,
                self.store.textures.layout,
                self.rule,
                Fuse::Off,
            ))?);
        }
        let GpuBoard { textures, lookback, .. } = &mut self.store;
        if let Some(lookback) = lookback {
            lookback.before_single(&mut textures.back);
        }
        // The lookback has moved on, so this generation is past cancelling.
        self.single.as_mut().unwrap_or(&mut self.kernel).run(textures, 1, &Progress::default(), steps)
    }
}

impl Engine for Life {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let before = steps.done();
        self.run_in_bulk(steps.left() - Lookback::singles_in(self.store.lookback.as_ref(), steps.left()), steps)?;
        if let Some(lookback) = &mut self.store.lookback
            && steps.done() > before
        {
            lookback.break_off();
        }
        while steps.has_more()? {
            self.run_singly(steps)?;
        }
        Ok(())
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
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
}
