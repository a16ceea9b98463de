//! Measures Life for the table of `soupglass bench`. Each board is a *soup*: a random torus on
//! which half of the cells are alive. No engine may skip the parts that have settled. The baselines
//! are plain copies of the board, on the CPU and on the GPU, which show the limit that memory sets.
//! A *round* is one timed run, and a GPU engine that is *fused* computes several generations in
//! each pass.

use super::{Bench, Row};
use crate::board::bits::WORDS_PER_TASK;
use crate::engine::cpu::simd::InstructionSet;
use crate::engine::{Engine, Steps, cpu, gpu, reference};
use crate::gpu::{Gpu, Layout, Textures};
use crate::progress::Progress;
use crate::rule::TwoStateRule;
use crate::timing::{Harness, time};
use crate::{
    Board, Cells, Edges, EngineOptions, Fuse, LifeRule, Recipe, Result, Rule, Size, Skip, memory,
};
use rayon::prelude::*;
use std::time::Duration;

/// The most timed rounds for one row.
const ROUNDS: usize = 5;
/// The time that a round should at least take.
const MIN_ROUND: Duration = Duration::from_millis(84);
/// The most cell updates that the CPU is asked to repeat when it checks a result.
const CHECKABLE_UPDATES: f64 = 1.1e12;
/// Day & Night, which represents the rules that have no specially optimised logic circuit.
const OTHER_RULE: LifeRule = LifeRule {
    birth: 0b1_1100_1000,
    survival: 0b1_1101_1000,
};

/// A board to measure on, with the settings that all its rows share.
struct Soup {
    board: Board,
    rule: LifeRule,
    /// Whether `--quick` was given, which shortens the rounds.
    is_quick: bool,
    gpu: Option<Gpu>,
}

/// Adds the rows for each size of board that fits in memory.
pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let sides: &[u32] = if bench.is_quick {
        &[512]
    } else {
        &[1024, 4096, 16384, 65536]
    };
    // Only this size is also measured with every instruction set and with a second rule.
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
        let mut soup = Soup {
            board,
            rule: LifeRule::CONWAY,
            is_quick: bench.is_quick,
            gpu: bench.gpu.clone(),
        };
        bench.add(soup.memory_copy()?)?;
        if side <= 1024 {
            let engine =
                reference::new(Cells::Finite(soup.board.clone()), Rule::CONWAY, Edges::Wrap);
            bench.add(soup.row("reference", "", engine, 1, InstructionSet::best())?)?;
        }
        let sets = if side == main_side {
            InstructionSet::available()
        } else {
            vec![InstructionSet::best()]
        };
        sets.into_iter()
            .try_for_each(|simd| soup.on_cpu(bench, simd))?;
        if side <= 16384 || bench.has_hardware() {
            soup.on_gpu(
                bench,
                side == main_side || side > main_side && bench.has_hardware(),
            )?;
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
    /// Creates a `cpu` engine that holds a copy of the soup and uses the instruction set `simd`.
    fn cpu(&self, simd: InstructionSet) -> Result<Box<dyn Engine>> {
        Ok(Box::new(cpu::Life::new(
            self.board.try_clone()?,
            TwoStateRule::from(self.rule),
            Edges::Wrap,
            Skip::Off,
            simd,
        )?))
    }

    /// Adds the row of the `cpu` engine with the instruction set `simd`. The slowest instruction
    /// set checks the result of the best one, and the best one checks the others.
    fn on_cpu(&self, bench: &mut Bench, simd: InstructionSet) -> Result<()> {
        let is_best = simd == InstructionSet::best();
        let (path, checker) = if is_best {
            ("cpu".into(), InstructionSet::available()[0])
        } else {
            (format!("cpu {}", simd.name()), InstructionSet::best())
        };
        let baseline = if self.rule == LifeRule::CONWAY {
            "cpu copy"
        } else {
            "cpu"
        };
        // The engine computes up to 15 generations at a time, so a round is a multiple of that.
        bench.add(self.row(&path, baseline, self.cpu(simd)?, 15, checker)?)
    }

    /// Adds the rows of the `gpu` engine, plain and fused, unless there is no GPU or it cannot hold
    /// the board. With `calibrates`, the engine first times its candidate kernels and keeps the
    /// fastest.
    fn on_gpu(&self, bench: &mut Bench, calibrates: bool) -> Result<()> {
        let Some(device) = bench.gpu.clone() else {
            return Ok(());
        };
        let Ok(layout) = Layout::new(
            self.board.size(),
            Rule::Life(self.rule),
            device.device.limits().max_texture_dimension_2d,
        ) else {
            return Ok(());
        };
        let (rule, caps, progress) = (
            TwoStateRule::from(self.rule).into(),
            gpu::DeviceCaps::of(&device),
            Progress::default(),
        );
        let automaton = gpu::Automaton {
            layout,
            rule,
            edges: Edges::Wrap,
            caps,
        };
        let mut baselines = ["gpu", "gpu fused"];
        if self.rule == LifeRule::CONWAY {
            // The adapter may not hold the largest board.
            let Ok(textures) = Textures::new(&device, layout, &self.board, &progress) else {
                return device.check();
            };
            bench.add(self.gpu_copy(gpu::CopyKernel::new(textures, automaton)?)?)?;
            baselines = ["gpu copy", "gpu"];
        }
        for ((path, fuse), baseline) in [("gpu", Fuse::Off), ("gpu fused", Fuse::Auto)]
            .into_iter()
            .zip(baselines)
        {
            let calibrates = calibrates && !self.is_quick;
            let calibration_folder = crate::cli::board::calibration_folder().filter(|_| calibrates);
            let options = EngineOptions {
                fuse,
                skip: Skip::Off,
                calibration_folder,
                ..Default::default()
            };
            let mut engine = gpu::Life::new(&device, automaton, &self.board, &options, &progress)?;
            engine.warm_up()?;
            if calibrates {
                engine.calibrate(&progress)?;
            }
            let tuning = engine.freeze_tuning();
            let row = self.row(
                path,
                baseline,
                Box::new(engine),
                tuning.depth.into(),
                InstructionSet::best(),
            )?;
            bench.add(Row {
                note: tuning.to_string(),
                ..row
            })?;
        }
        Ok(())
    }

    /// Returns the harness for rounds of a multiple of `unit` generations.
    fn harness(&self, unit: u128) -> Harness<'_> {
        let min_time = if self.is_quick {
            MIN_ROUND / 20
        } else {
            MIN_ROUND
        };
        let max_generations = (CHECKABLE_UPDATES / 2.0 / self.board.size().area() as f64) as u128;
        Harness {
            unit,
            min_time,
            max_generations,
            rounds: ROUNDS,
            gpu: self.gpu.as_ref(),
        }
    }

    /// Times a kernel that only copies the board from one texture to the other.
    fn gpu_copy(&self, mut copy: gpu::CopyKernel) -> Result<Row> {
        let round = |passes: u128| Ok((time(|| copy.run(passes as u64))?, copy.board()?.hash()));
        let rounds = self
            .harness(1)
            .measure("gpu copy", round, |_| Ok(Some(self.board.hash())))?;
        Ok(Row {
            note: copy.tuning().to_string(),
            ..Row::new(self.rule, self.board.size(), "gpu copy", rounds)
        })
    }

    /// Times `engine`, starting each round from the soup, and returns the row named `path`. A round
    /// is a multiple of `unit` generations. The `cpu` engine checks the result, using the
    /// instruction set `checker`.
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
            let time = time(|| engine.advance(&mut Steps::new(generations, &progress)))?;
            Ok((time, engine.store().cells(&progress)?.hash()))
        };
        let expected = |generations: u128| {
            let mut checker = self.cpu(checker)?;
            checker.advance(&mut Steps::new(generations, &progress))?;
            Ok(Some(checker.into_cells()?.hash()))
        };
        let rounds = self.harness(unit).measure(path, round, expected)?;
        Ok(Row {
            baseline,
            ..Row::new(self.rule, self.board.size(), path, rounds)
        })
    }

    /// Times a plain copy of the board on all cores. No engine that reads every cell can be faster.
    fn memory_copy(&self) -> Result<Row> {
        let (from, mut to) = (self.board.alive(), self.board.alive().try_clone()?);
        let mut copy = |_| {
            let parts = to
                .words_mut()
                .par_chunks_mut(WORDS_PER_TASK)
                .zip(from.words().par_chunks(WORDS_PER_TASK));
            parts.for_each(|(to, from)| std::hint::black_box(to).copy_from_slice(from));
            Ok(())
        };
        let round = |copies: u128| Ok((time(|| (0..copies).try_for_each(&mut copy))?, 0));
        Ok(Row::new(
            self.rule,
            from.size(),
            "cpu copy",
            self.harness(1).measure("cpu copy", round, |_| Ok(None))?,
        ))
    }
}
