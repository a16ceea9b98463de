//! How each engine's speed changes with the size of the board.

mod chart;
mod table;

use crate::engine::EngineSpec;
use crate::engine::cpu::simd::InstructionSet;
use crate::error::refuse;
use crate::progress::Progress;
use crate::rule::{Dynamics, Family};
use crate::{
    EngineKind, EngineOptions, Error, ErrorKind, Fuse, Goal, Recipe, Result, Rule, Simulation, Size, Skip, Timing,
    World,
};
use std::time::Duration;

pub(crate) use chart::SIZE as CHART_SIZE;

const SEED: u64 = 1;
const ROUNDS: usize = 3;
/// A round of Life is lengthened until it takes this long, or has this many generations.
const LEAST_ROUND: Duration = Duration::from_millis(40);
const ENOUGH_GENERATIONS: u128 = 1000;

/// An engine, under the name that tables and charts give it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BenchEngine {
    pub label: String,
    pub spec: EngineSpec,
}

impl BenchEngine {
    /// Unless `text` says otherwise nothing is skipped, so that a cell update is always the same work.
    pub fn named(text: &str) -> Result<Self> {
        let spec = EngineSpec { skip: Skip::Off, ..EngineSpec::default() }.amended(text)?;
        Ok(Self { label: text.to_ascii_lowercase(), spec })
    }

    /// The generations that make whole passes.
    fn unit(&self) -> u128 {
        match (self.spec.kind, self.spec.fuse) {
            (EngineKind::Gpu, Fuse::Depth(depth)) => depth.into(),
            (EngineKind::Gpu, Fuse::Auto) => 3 * 7 * 5,
            (EngineKind::Cpu, _) => 15,
            _ => 1,
        }
    }
}

pub(crate) struct Sweep {
    pub rule: Rule,
    pub sizes: Vec<Size>,
    pub engines: Vec<BenchEngine>,
    pub options: EngineOptions,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measurement {
    pub engine: String,
    pub size: Size,
    /// `None` for a flood, which is solved.
    pub generations: Option<u128>,
    /// The median round.
    pub seconds: f64,
    /// From the fastest round to the slowest, as a share of the median.
    pub spread: f64,
    pub is_on_adapter: bool,
    pub passes: Option<u64>,
    pub turns: Option<u128>,
}

impl Measurement {
    /// Cell updates a second, or for a flood the board's cells over the time to solve it.
    pub fn rate(&self) -> f64 {
        self.size.area() as f64 * self.generations.unwrap_or(1) as f64 / self.seconds
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Adapter {
    pub name: String,
    pub is_software: bool,
}

/// What a sweep found. It has at least one measurement.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scaling {
    pub rule: Rule,
    pub adapter: Option<Adapter>,
    pub simd: String,
    pub threads: usize,
    /// By rising size.
    pub measurements: Vec<Measurement>,
    /// What this machine could not hold, and why.
    pub left_out: Vec<String>,
}

impl Sweep {
    /// Every engine that this machine has, on sizes that take some seconds in all.
    pub fn short(rule: Rule, options: &EngineOptions) -> Self {
        let has_gpu = options.device().is_ok_and(|gpu| gpu.can_compute);
        let on_gpu: &[&str] = match rule.family() {
            _ if !has_gpu => &[],
            Family::Life => &["gpu", "gpu:fuse=auto"],
            Family::Generations | Family::LargerThanLife | Family::Barrier => &["gpu"],
        };
        let names = on_gpu.iter().chain(&["cpu", "reference"]);
        let engines = names.map(|name| BenchEngine::named(name).expect("these are engines")).collect();
        Self { rule, sizes: [64, 256, 1024, 4096].map(Size::square).into(), engines, options: options.clone() }
    }

    fn check(&self) -> Result<()> {
        for (index, BenchEngine { label, spec }) in self.engines.iter().enumerate() {
            if matches!(spec.kind, EngineKind::Auto | EngineKind::Hashlife) {
                refuse!("a sweep measures gpu, cpu and reference on finite boards, not {}", spec.kind);
            }
            if self.engines[..index].iter().any(|earlier| earlier.label == *label) {
                refuse!("the engine {label} is named twice");
            }
        }
        Ok(())
    }

    /// `report` hears each measurement as it is made.
    pub fn run(&self, progress: &Progress, mut report: impl FnMut(&Measurement) -> Result<()>) -> Result<Scaling> {
        self.check()?;
        let uses_gpu = self.engines.iter().any(|engine| engine.spec.kind == EngineKind::Gpu);
        let gpu = uses_gpu.then(|| self.options.device()).transpose()?;
        let mut scaling = Scaling {
            rule: self.rule,
            adapter: gpu.as_ref().map(|gpu| Adapter { name: gpu.name(), is_software: gpu.is_software() }),
            simd: InstructionSet::best().name(),
            threads: rayon::current_num_threads(),
            measurements: Vec::new(),
            left_out: Vec::new(),
        };
        let options = EngineOptions { gpu, ..self.options.clone() };
        let mut sizes = self.sizes.clone();
        sizes.sort_by_key(|size| (size.area(), size.width));
        sizes.dedup();
        progress.begin(sizes.iter().map(|size| u128::from(size.area())).sum::<u128>() * self.engines.len() as u128);
        for size in sizes {
            let recipe = Recipe::new(size, self.rule, SEED);
            for engine in &self.engines {
                let options = options.with_spec(engine.spec);
                match options.check_fits(size, self.rule, recipe.edges_or_default()) {
                    Ok(()) => {
                        let measurement = measure(&recipe.generate()?, engine, &options, &progress.uncounted())?;
                        report(&measurement)?;
                        scaling.measurements.push(measurement);
                    }
                    Err(error) if error.kind() == ErrorKind::Machine => {
                        scaling.left_out.push(format!("{} at {size} is left out: {error}", engine.label));
                    }
                    Err(error) => return Err(error),
                }
                progress.add(size.area().into());
            }
        }
        if scaling.measurements.is_empty() {
            return Err(Error::machine(format!("nothing could be measured; {}", scaling.left_out.join("; "))));
        }
        Ok(scaling)
    }
}

/// Every round starts from `world`, and must end with the hash that a checker finds.
fn measure(world: &World, engine: &BenchEngine, options: &EngineOptions, progress: &Progress) -> Result<Measurement> {
    let round = |options: &EngineOptions, generations: Option<u128>| {
        let mut simulation = Simulation::start(world.try_clone()?, options, progress)?;
        let timing = Timing::of(&mut simulation, generations.map_or(Goal::FixedPoint, Goal::Generations), progress)?;
        Ok::<_, Error>((timing, simulation.into_world()?.cells.hash()))
    };
    let mut generations = match world.rule.dynamics() {
        Dynamics::Stepping => Some(engine.unit()),
        Dynamics::Flooding => None,
    };
    if engine.spec.kind == EngineKind::Gpu {
        // The first round compiles the kernels.
        round(options, generations)?;
    }
    let mut rounds = vec![round(options, generations)?];
    while let Some(count) = generations.filter(|&count| rounds[0].0.time < LEAST_ROUND && count < ENOUGH_GENERATIONS) {
        generations = Some(2 * count);
        rounds[0] = round(options, generations)?;
    }
    while rounds.len() < ROUNDS {
        rounds.push(round(options, generations)?);
    }

    // The cpu engine is checked by its own plainest instructions, since the reference would take far too long.
    let simd = (engine.spec.kind == EngineKind::Cpu).then(|| InstructionSet::available()[0]);
    let (_, expected) = round(&EngineOptions { skip: Skip::Off, simd, ..EngineKind::Cpu.into() }, generations)?;
    rounds.iter().try_for_each(|&(_, hash)| check_hash(&engine.label, hash, expected))?;

    rounds.sort_by_key(|(timing, _)| timing.time);
    let seconds = |index: usize| rounds[index].0.time.as_secs_f64().max(1e-9);
    let (median, _) = &rounds[ROUNDS / 2];
    Ok(Measurement {
        engine: engine.label.clone(),
        size: world.cells.size().expect("a sweep's boards are finite"),
        generations,
        seconds: seconds(ROUNDS / 2),
        spread: (seconds(ROUNDS - 1) - seconds(0)) / seconds(ROUNDS / 2),
        is_on_adapter: median.adapter.is_some(),
        passes: median.flood_passes(),
        turns: median.turns,
    })
}

pub(crate) fn check_hash(what: &str, found: u64, expected: u64) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    Err(Error::machine(format!(
        "{what} gave a wrong board (hash {found:016x}, not {expected:016x}); run `soupglass compare`"
    )))
}
