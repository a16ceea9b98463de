//! Measures how fast the engines are. `bench`, `doctor` and the window's sweep all use this harness.
//!
//! A *round* runs some generations from a fixed board. The harness warms up with rounds of
//! doubling length until one is long enough to time, and then repeats that length. Each timed round
//! must end with the expected hash, so that no wrong result is ever reported as a fast one.

pub(crate) mod sweep;

use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{EngineOptions, Error, Goal, Result, Simulation, Timing, World};
use std::time::{Duration, Instant};

/// Any depth that the engines choose for a fused pass divides this many generations.
pub(crate) const WHOLE_PASSES: u128 = 3 * 5 * 7;

/// How long the rounds of one measurement are, and how many there are.
#[derive(Clone, Copy)]
pub(crate) struct Harness<'a> {
    /// A round runs this many generations times a power of two.
    pub unit: u128,
    /// A round is lengthened until it takes this long, or has `max_generations`.
    pub min_time: Duration,
    pub max_generations: u128,
    pub rounds: usize,
    /// The device whose busy time is to be reported.
    pub gpu: Option<&'a Gpu>,
}

/// The timed rounds of one measurement.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rounds {
    /// The generations in each round. It is 1 for work that has no length, such as solving a flood.
    pub generations: u128,
    /// The time of each round, the shortest first.
    seconds: Vec<f64>,
    /// How long kernels ran in all the rounds, by the GPU's own clock.
    busy_time: Option<Duration>,
}

impl Harness<'_> {
    /// Three rounds of work whose length is fixed.
    pub const FIXED: Self = Self {
        unit: 1,
        min_time: Duration::ZERO,
        max_generations: 1,
        rounds: 3,
        gpu: None,
    };

    /// Times `round`, which runs the given generations and returns their time and the board's hash.
    ///
    /// `expected` returns the right hash after those generations. If it returns `None`, the rounds
    /// only have to agree with the warm-up.
    pub fn measure(
        self,
        name: &str,
        mut round: impl FnMut(u128) -> Result<(Duration, u64)>,
        expected: impl FnOnce(u128) -> Result<Option<u64>>,
    ) -> Result<Rounds> {
        let mut generations = self.unit;
        let (mut time, mut hash) = round(generations)?;
        while time < self.min_time && generations < self.max_generations {
            generations *= 2;
            (time, hash) = round(generations)?;
        }
        let expected = expected(generations)?.unwrap_or(hash);
        self.gpu.and_then(Gpu::take_busy_time);
        let mut seconds = Vec::new();
        // Rounds that are far longer than they need to be vary little, so three of them do.
        for _ in 0..if time > 4 * self.min_time {
            self.rounds.min(3)
        } else {
            self.rounds
        } {
            let (time, hash) = round(generations)?;
            if hash != expected {
                let message =
                    format!("{name} gave a wrong board (hash {hash:016x}, not {expected:016x})");
                return Err(Error::machine(message).advise("run `soupglass compare`"));
            }
            seconds.push(time.as_secs_f64().max(1e-9));
        }
        seconds.sort_by(f64::total_cmp);
        Ok(Rounds {
            generations,
            seconds,
            busy_time: self
                .gpu
                .and_then(Gpu::take_busy_time)
                .filter(|time| !time.is_zero()),
        })
    }
}

impl Rounds {
    pub fn median_seconds(&self) -> f64 {
        self.seconds[self.seconds.len() / 2]
    }

    /// Returns the distance from the fastest round to the slowest, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.seconds[self.seconds.len() - 1] - self.seconds[0]) / self.median_seconds()
    }

    /// Returns the share of the time in which kernels ran. For the rest, the GPU waited for the host.
    pub fn busy_share(&self) -> Option<f64> {
        self.busy_time
            .map(|time| time.as_secs_f64() / self.seconds.iter().sum::<f64>())
    }

    /// Returns the cell updates a second on a board of this many cells.
    pub fn rate(&self, cells: u64) -> f64 {
        cells as f64 * self.generations as f64 / self.median_seconds()
    }
}

/// Returns how long `work` takes.
pub(crate) fn time(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let started = Instant::now();
    work().map(|()| started.elapsed())
}

/// Runs one round on a new engine, and returns its timing and the board's hash. A flood is solved,
/// whatever `generations` says. Starting the engine and compiling its kernels are not timed.
pub(crate) fn run_round(
    world: &World,
    options: &EngineOptions,
    generations: u128,
    progress: &Progress,
) -> Result<(Timing, u64)> {
    let goal = match world.rule.dynamics() {
        Dynamics::Stepping => Goal::Generations(generations),
        Dynamics::Flooding => Goal::FixedPoint,
    };
    let mut simulation = Simulation::start(world.try_clone()?, &options.with_goal(goal), progress)?;
    let timing = Timing::of(&mut simulation, goal, progress)?;
    Ok((timing, simulation.into_world()?.cells.hash()))
}

/// Times an engine on `world` with [`run_round`], and also returns the timing of the last round.
pub(crate) fn measure_engine(
    harness: Harness<'_>,
    world: &World,
    options: &EngineOptions,
    progress: &Progress,
    expected: impl FnOnce(u128) -> Result<Option<u64>>,
) -> Result<(Rounds, Timing)> {
    let mut last = None;
    let round = |generations: u128| {
        let (timing, hash) = run_round(world, options, generations, progress)?;
        Ok((last.insert(timing).time, hash))
    };
    let rounds = harness.measure(&options.spec().to_string(), round, expected)?;
    Ok((rounds, last.expect("there has been a round")))
}
