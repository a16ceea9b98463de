//! Life on 50% soups on a torus.

use super::{Bench, Row, check_hash};
use crate::board::bits::WORDS_PER_TASK;
use crate::engine::cpu::simd::InstructionSet;
use crate::engine::{AnyEngine, Engine, Steps, cpu, gpu, reference};
use crate::gpu::{Gpu, Layout, Textures};
use crate::progress::Progress;
use crate::rule::TwoStateRule;
use crate::{Board, Cells, Edges, EngineOptions, Fuse, LifeRule, Recipe, Result, Rule, Size, Skip, memory};
use rayon::prelude::*;
use std::time::Instant;

const ROUNDS: usize = 5;
const ROUND_SECONDS: f64 = 0.12;
/// The most cell updates that the CPU is asked to repeat when it checks a result.
const CHECKABLE_UPDATES: f64 = 1.1e12;
/// Day & Night stands for the rules that have no circuit of their own.
const OTHER_RULE: LifeRule = LifeRule { birth: 0b1_1100_1000, survival: 0b1_1101_1000 };

struct Soup {
    board: Board,
    rule: LifeRule,
    is_quick: bool,
    gpu: Option<Gpu>,
}

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let sides: &[u32] = if bench.is_quick { &[512] } else { &[1024, 4096, 16384, 65536] };
    let main_side = if bench.is_quick {
        512
    } else if bench.has_hardware() {
        16384
    } else {
        4096
    };
    for &side in sides {
        let size = Size::square(side);
        if memory::require(size.packed_bytes() * 6, "").is_err() {
            continue;
        }
        let Cells::Finite(board) = Recipe::new(size, Rule::CONWAY, 1).generate()?.cells else {
            unreachable!("a torus")
        };
        let mut soup = Soup { board, rule: LifeRule::CONWAY, is_quick: bench.is_quick, gpu: bench.gpu.clone() };
        bench.add(soup.memory_copy()?)?;
        if side <= 1024 {
            let AnyEngine::Life(engine) = reference::new(Cells::Finite(soup.board.clone()), Rule::CONWAY, Edges::Wrap)
            else {
                unreachable!("the rule is Life")
            };
            bench.add(soup.row("reference", "", engine, 1, InstructionSet::best())?)?;
        }
        let sets = if side == main_side { InstructionSet::available() } else { vec![InstructionSet::best()] };
        sets.into_iter().try_for_each(|simd| soup.on_cpu(bench, simd))?;
        if side <= 16384 || bench.has_hardware() {
            soup.on_gpu(bench, side == main_side || side > main_side && bench.has_hardware())?;
        }
        if side == main_side {
            soup.rule = OTHER_RULE;
            soup.on_cpu(bench, InstructionSet::best())?;
            soup.on_gpu(bench, false)?;
        }
    }
    Ok(())
}

impl Soup {
    fn cpu(&self, simd: InstructionSet) -> Result<Box<dyn Engine>> {
        Ok(Box::new(cpu::Life::new(
            self.board.try_clone()?,
            TwoStateRule::from(self.rule),
            Edges::Wrap,
            Skip::Off,
            simd,
        )?))
    }

    fn on_cpu(&self, bench: &mut Bench, simd: InstructionSet) -> Result<()> {
        let is_best = simd == InstructionSet::best();
        let (path, checker) = if is_best {
            ("cpu".into(), InstructionSet::available()[0])
        } else {
            (format!("cpu {}", simd.name()), InstructionSet::best())
        };
        let baseline = if self.rule == LifeRule::CONWAY { "cpu copy" } else { "cpu" };
        bench.add(self.row(&path, baseline, self.cpu(simd)?, 15, checker)?)
    }

    fn on_gpu(&self, bench: &mut Bench, calibrates: bool) -> Result<()> {
        let Some(device) = bench.gpu.clone() else { return Ok(()) };
        let Ok(layout) =
            Layout::new(self.board.size(), Rule::Life(self.rule), device.device.limits().max_texture_dimension_2d)
        else {
            return Ok(());
        };
        let (rule, caps, progress) =
            (TwoStateRule::from(self.rule).into(), gpu::DeviceCaps::of(&device), Progress::default());
        let automaton = gpu::Automaton { layout, rule, edges: Edges::Wrap, caps };
        let mut baselines = ["gpu", "gpu fused"];
        if self.rule == LifeRule::CONWAY {
            // The adapter may not hold the largest board.
            let Ok(textures) = Textures::new(&device, layout, &self.board, &progress) else { return device.check() };
            bench.add(self.gpu_copy(gpu::CopyKernel::new(textures, automaton)?)?)?;
            baselines = ["gpu copy", "gpu"];
        }
        for ((path, fuse), baseline) in [("gpu", Fuse::Off), ("gpu fused", Fuse::Auto)].into_iter().zip(baselines) {
            let calibrates = calibrates && !self.is_quick;
            let calibration_folder = crate::cli::board::calibration_folder().filter(|_| calibrates);
            let options = EngineOptions { fuse, skip: Skip::Off, calibration_folder, ..Default::default() };
            let mut engine = gpu::Life::new(&device, automaton, &self.board, &options, &progress)?;
            engine.warm_up()?;
            if calibrates {
                engine.calibrate(&progress)?;
            }
            let tuning = engine.freeze_tuning();
            let row = self.row(path, baseline, Box::new(engine), tuning.depth.into(), InstructionSet::best())?;
            bench.add(Row { note: tuning.to_string(), ..row })?;
        }
        Ok(())
    }

    fn gpu_copy(&self, mut copy: gpu::CopyKernel) -> Result<Row> {
        let round = |passes: u128| {
            let started = Instant::now();
            copy.run(passes as u64)?;
            Ok((started.elapsed().as_secs_f64(), copy.board()?.hash()))
        };
        let row = self.time_rounds("gpu copy", 1, round, |_| Ok(self.board.hash()))?;
        Ok(Row { note: copy.tuning().to_string(), ..row })
    }

    /// Times an engine from the soup, and checks it with the CPU and the instruction set of `checker`.
    fn row(
        &self,
        path: &str,
        baseline: &'static str,
        mut engine: Box<dyn Engine>,
        unit: u128,
        checker: InstructionSet,
    ) -> Result<Row> {
        let progress = Progress::default();
        let round = |generations: u128| {
            engine.write(&self.board, 0, 0)?;
            let started = Instant::now();
            engine.advance(&mut Steps::new(generations, &progress))?;
            Ok((started.elapsed().as_secs_f64(), engine.store().cells(&progress)?.hash()))
        };
        let expected = |generations: u128| {
            let mut checker = self.cpu(checker)?;
            checker.advance(&mut Steps::new(generations, &progress))?;
            Ok(checker.into_cells()?.hash())
        };
        Ok(Row { baseline, ..self.time_rounds(path, unit, round, expected)? })
    }

    /// `round` runs a multiple of `unit` generations, and gives its seconds and the hash that `expected` must.
    fn time_rounds(
        &self,
        path: &str,
        unit: u128,
        mut round: impl FnMut(u128) -> Result<(f64, u64)>,
        expected: impl FnOnce(u128) -> Result<u64>,
    ) -> Result<Row> {
        // Warming up also finds how many generations make a round.
        let (size, target) = (self.board.size(), if self.is_quick { ROUND_SECONDS / 20.0 } else { ROUND_SECONDS });
        let mut generations = unit;
        let warm_up = loop {
            let seconds = round(generations)?.0;
            if seconds > target * 0.7 || size.area() as f64 * generations as f64 * 2.0 > CHECKABLE_UPDATES {
                break seconds;
            }
            generations *= 2;
        };
        let expected = expected(generations)?;
        let take_busy_time = || self.gpu.as_ref().and_then(Gpu::take_busy_time);
        take_busy_time();
        let checked_round =
            |_| round(generations).and_then(|(seconds, hash)| check_hash(path, hash, expected).map(|()| seconds));
        let seconds = (0..if warm_up > 3.0 * target { 3 } else { ROUNDS }).map(checked_round).collect::<Result<_>>()?;
        Ok(Row {
            board: self.rule.to_string(),
            size,
            path: path.into(),
            generations,
            seconds,
            busy_time: take_busy_time().filter(|time| !time.is_zero()),
            baseline: "",
            note: String::new(),
        })
    }

    fn memory_copy(&self) -> Result<Row> {
        let (from, mut to) = (self.board.alive(), self.board.alive().try_clone()?);
        let copies = ((1 << 30) / from.size().packed_bytes()).clamp(1, 1000);
        let mut round = |_| {
            let started = Instant::now();
            for _ in 0..copies {
                let parts = to.words_mut().par_chunks_mut(WORDS_PER_TASK).zip(from.words().par_chunks(WORDS_PER_TASK));
                parts.for_each(|(to, from)| std::hint::black_box(to).copy_from_slice(from));
            }
            started.elapsed().as_secs_f64()
        };
        let seconds = (0..ROUNDS).map(&mut round).collect();
        Ok(Row {
            board: self.rule.to_string(),
            size: from.size(),
            path: "cpu copy".into(),
            generations: copies,
            busy_time: None,
            seconds,
            baseline: "",
            note: String::new(),
        })
    }
}
