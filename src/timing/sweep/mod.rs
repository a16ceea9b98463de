//! Runs a *sweep*, which times several engines on random boards of several sizes. Both
//! `soupglass bench` and the window use it. The result is a `Scaling`, which `chart.rs` draws and
//! `table.rs` saves. A *round* is one timed run, and a *flood* is a run of barrier death to its
//! end.

mod chart;
mod table;

use super::{Harness, Rounds, WHOLE_PASSES, measure_engine, run_round};
use crate::engine::EngineSpec;
use crate::engine::cpu::simd::InstructionSet;
use crate::error::refuse;
use crate::progress::Progress;
use crate::rule::{Dynamics, Family};
use crate::{
    EngineKind, EngineOptions, Error, ErrorKind, Fuse, Recipe, Result, Rule, Size, Skip, World,
};
use std::time::Duration;

pub(crate) use chart::{LINE_COLOURS, SOFTWARE_CAUTION, size_label};

const SEED: u64 = 1;
/// The time that a round should at least take, unless it solves a flood.
const MIN_ROUND: Duration = Duration::from_millis(40);
/// The number of generations from which a round is not lengthened, however quick it is.
const MAX_GENERATIONS: u128 = 1000;

/// An engine with its settings, and the name that tables and charts give it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BenchEngine {
    pub label: String,
    pub spec: EngineSpec,
}

impl BenchEngine {
    /// Parses an engine with its settings, such as `gpu:fuse=auto`. Unless `text` says otherwise,
    /// no tiles are skipped, so that a cell update is always the same amount of work.
    pub fn named(text: &str) -> Result<Self> {
        let spec = EngineSpec {
            skip: Skip::Off,
            ..EngineSpec::default()
        }
        .amended(text)?;
        Ok(Self {
            label: text.to_ascii_lowercase(),
            spec,
        })
    }

    /// Returns a number of generations that this engine computes in whole passes over the board.
    fn unit(&self) -> u128 {
        match (self.spec.kind, self.spec.fuse) {
            (EngineKind::Gpu, Fuse::Depth(depth)) => depth.into(),
            (EngineKind::Gpu, Fuse::Auto) => WHOLE_PASSES,
            (EngineKind::Cpu, _) => 15,
            _ => 1,
        }
    }
}

/// The description of a sweep. Every engine is timed at every size.
pub(crate) struct Sweep {
    pub rule: Rule,
    pub sizes: Vec<Size>,
    pub engines: Vec<BenchEngine>,
    /// The options that all the engines share, such as the adapter.
    pub options: EngineOptions,
}

/// The result of timing one engine on one size of board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measurement {
    /// The engine's label.
    pub engine: String,
    pub spec: EngineSpec,
    pub size: Size,
    pub rounds: Rounds,
    /// Whether the engine ran on the GPU.
    pub is_on_adapter: bool,
    /// The number of passes that a flood took, if the engine counts them.
    pub passes: Option<u64>,
    /// The number of turns that a flood took, if the engine counts them.
    pub turns: Option<u128>,
}

impl Measurement {
    /// Returns the cell updates a second or, for a flood, the cells solved a second.
    pub fn rate(&self) -> f64 {
        self.rounds.rate(self.size.area())
    }
}

/// The GPU adapter on which a sweep ran.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Adapter {
    pub name: String,
    pub is_software: bool,
}

/// The results of a sweep, and the machine that they are from. There is at least one measurement.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scaling {
    pub rule: Rule,
    pub adapter: Option<Adapter>,
    /// The name of the CPU's best SIMD instruction set.
    pub simd: String,
    pub threads: usize,
    /// The measurements, in order of rising size.
    pub measurements: Vec<Measurement>,
    /// A message for each engine and size that this machine could not run, with the reason.
    pub left_out: Vec<String>,
}

impl Scaling {
    /// Returns the recipe of the board that was timed at `size`.
    pub fn recipe(&self, size: Size) -> Recipe {
        Recipe::new(size, self.rule, SEED)
    }

    /// Returns the command line that makes these measurements again.
    pub fn command(&self) -> String {
        let same_sizes = self
            .measurements
            .chunk_by(|one, other| one.size == other.size);
        let sizes: Vec<String> = same_sizes
            .map(|same| format!("{}x{}", same[0].size.width, same[0].size.height))
            .collect();
        format!(
            "soupglass bench --rule {} --sizes {} --engines {}",
            self.rule,
            sizes.join(","),
            self.engines().join(",")
        )
    }
}

impl Sweep {
    /// Returns the default sweep, which times each engine for finite boards that this machine has.
    /// Its sizes take some seconds in all.
    pub fn default_for(rule: Rule, options: &EngineOptions) -> Self {
        let has_gpu = options.device().is_ok_and(|gpu| gpu.can_compute);
        let on_gpu: &[&str] = match rule.family() {
            _ if !has_gpu => &[],
            Family::Life => &["gpu", "gpu:fuse=auto"],
            Family::Generations | Family::LargerThanLife | Family::Barrier => &["gpu"],
        };
        let names = on_gpu.iter().chain(&["cpu", "reference"]);
        let engines = names
            .map(|name| BenchEngine::named(name).expect("these are engines"))
            .collect();
        Self {
            rule,
            sizes: [64, 256, 1024, 4096].map(Size::square).into(),
            engines,
            options: options.clone(),
        }
    }

    /// Refuses an engine that a sweep cannot measure, or that is named twice.
    fn check(&self) -> Result<()> {
        for (index, BenchEngine { label, spec }) in self.engines.iter().enumerate() {
            if matches!(spec.kind, EngineKind::Auto | EngineKind::Hashlife) {
                refuse!(
                    "a sweep measures gpu, cpu and reference on finite boards, not {}",
                    spec.kind
                );
            }
            if self.engines[..index]
                .iter()
                .any(|earlier| earlier.label == *label)
            {
                refuse!("the engine {label} is named twice");
            }
        }
        Ok(())
    }

    /// Runs the sweep, and passes each measurement to `report` as soon as it is made.
    pub fn run(
        &self,
        progress: &Progress,
        mut report: impl FnMut(&Measurement) -> Result<()>,
    ) -> Result<Scaling> {
        self.check()?;
        let uses_gpu = self
            .engines
            .iter()
            .any(|engine| engine.spec.kind == EngineKind::Gpu);
        let gpu = uses_gpu.then(|| self.options.device()).transpose()?;
        let mut scaling = Scaling {
            rule: self.rule,
            adapter: gpu.as_ref().map(|gpu| Adapter {
                name: gpu.name(),
                is_software: gpu.is_software(),
            }),
            simd: InstructionSet::best().name(),
            threads: rayon::current_num_threads(),
            measurements: Vec::new(),
            left_out: Vec::new(),
        };
        let options = EngineOptions {
            gpu,
            ..self.options.clone()
        };
        let mut sizes = self.sizes.clone();
        sizes.sort_by_key(|size| (size.area(), size.width));
        sizes.dedup();
        progress.begin(
            sizes
                .iter()
                .map(|size| u128::from(size.area()))
                .sum::<u128>()
                * self.engines.len() as u128,
        );
        for size in sizes {
            let recipe = scaling.recipe(size);
            for engine in &self.engines {
                let options = options.with_spec(engine.spec);
                match options.check_fits(size, self.rule, recipe.edges_or_default()) {
                    Ok(()) => {
                        let measurement =
                            measure(&recipe.generate()?, engine, &options, &progress.uncounted())?;
                        report(&measurement)?;
                        scaling.measurements.push(measurement);
                    }
                    Err(error) if error.kind() == ErrorKind::Machine => {
                        scaling
                            .left_out
                            .push(format!("{} at {size} is left out: {error}", engine.label));
                    }
                    Err(error) => return Err(error),
                }
                progress.add(size.area().into());
            }
        }
        if scaling.measurements.is_empty() {
            return Err(Error::machine(format!(
                "nothing could be measured; {}",
                scaling.left_out.join("; ")
            )));
        }
        Ok(scaling)
    }
}

/// Times one engine. Every round starts from `world`, and must end with the same hash as a run of
/// the `cpu` engine.
fn measure(
    world: &World,
    engine: &BenchEngine,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<Measurement> {
    let harness = match world.rule.dynamics() {
        Dynamics::Stepping => Harness {
            unit: engine.unit(),
            min_time: MIN_ROUND,
            max_generations: MAX_GENERATIONS,
            ..Harness::FIXED
        },
        Dynamics::Flooding => Harness::FIXED,
    };
    // The `cpu` engine is itself checked with its slowest instruction set, because the reference
    // engine would take far too long.
    let simd = (engine.spec.kind == EngineKind::Cpu).then(|| InstructionSet::available()[0]);
    let checker = EngineOptions {
        skip: Skip::Off,
        simd,
        ..EngineKind::Cpu.into()
    };
    let expected =
        |generations| run_round(world, &checker, generations, progress).map(|(_, hash)| Some(hash));
    let (rounds, last) = measure_engine(harness, world, options, progress, expected)?;
    Ok(Measurement {
        engine: engine.label.clone(),
        spec: engine.spec,
        size: world.cells.size().expect("a sweep's boards are finite"),
        rounds,
        is_on_adapter: last.adapter.is_some(),
        passes: last.flood_passes(),
        turns: last.turns,
    })
}
