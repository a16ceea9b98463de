//! Measures how fast the engines are, for `bench`, `doctor` and the window. This file times one
//! engine on one board, and `sweep` repeats that over engines and sizes of board.
//!
//! A *round* runs some generations from a fixed board. The harness warms up with rounds of doubling
//! length until one is long enough to time, and then repeats that length. Each timed round must end
//! with the expected hash, so that no wrong result is ever reported as a fast one.

mod engine_run;
pub(crate) mod sweep;

pub(crate) use engine_run::EngineRun;

use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{EngineOptions, Error, Goal, Result, Simulation, Timing, World};
use std::time::{Duration, Instant};

/// A number of generations that leaves no partial pass. When an engine chooses how many generations
/// to compute in each pass, its choice divides this number.
pub(crate) const WHOLE_PASSES: u128 = 3 * 5 * 7;

/// The settings that decide how long the rounds of one measurement are, and how many there are.
#[derive(Clone, Copy)]
pub(crate) struct Harness<'a> {
    /// The generations in the shortest round. Every round runs this many times a power of two.
    pub unit: u128,
    /// The time that a round should at least take.
    pub min_time: Duration,
    /// The number of generations from which a round is not lengthened, however quick it is.
    pub max_generations: u128,
    /// The number of timed rounds. Very long rounds are run at most three times.
    pub rounds: usize,
    /// The device whose busy time is to be reported.
    pub gpu: Option<&'a Gpu>,
}

/// The timed rounds of one measurement.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rounds {
    /// The number of generations in each round. It is 1 for work that has no length, such as
    /// solving barrier death.
    pub generations: u128,
    /// The time of each round, the shortest first.
    seconds: Vec<f64>,
    /// The time for which kernels ran in all the rounds together, by the GPU's own clock.
    busy_time: Option<Duration>,
}

impl Harness<'_> {
    /// The harness for work whose length is fixed, which it times three times.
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
        // This call discards the busy time of the warm-up.
        self.gpu.and_then(Gpu::take_busy_time);
        let mut seconds = Vec::new();
        // Rounds that are far longer than they need to be vary little, so three of them are enough.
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

    /// Returns the difference between the slowest round and the fastest, as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.seconds[self.seconds.len() - 1] - self.seconds[0]) / self.median_seconds()
    }

    /// Returns the share of the time in which kernels ran, if that was measured. For the rest of
    /// the time, the GPU waited for the CPU.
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

/// Runs one round on a new engine, and returns its timing and the board's hash. Barrier death is
/// solved, whatever `generations` says. Starting the engine and compiling its kernels are not
/// timed.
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
