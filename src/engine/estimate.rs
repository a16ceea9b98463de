//! Estimates how long the `cpu` and the `gpu` engine would take, so that `auto` can pick the one
//! that finishes first.
//!
//! The figures are rounded from the hardware measurements in `docs/performance.md`. They need not
//! be exact: where the estimates are close, either choice is good.

use super::gpu::DISPATCH;
use super::{EngineOptions, Fuse, Skip, Workload};
use crate::rule::Family;
use crate::{Goal, Rule, Size};

/// The cell updates per second of one CPU thread on Conway's Life.
const THREAD_RATE: f64 = 7e10;
/// The number of cells that a board needs for each thread that is to be of use.
const CELLS_PER_THREAD: f64 = (1 << 19) as f64;
/// The seconds that it takes to open a device.
const OPEN_SECONDS: f64 = 0.25;
/// The seconds that it takes to compile the kernels.
const COMPILE_SECONDS: f64 = 0.15;
/// The seconds that it takes to read a count back from the GPU.
const COUNT_SECONDS: f64 = 6e-5;
/// The bytes per second at which a board makes the round trip to the GPU and back.
const TRANSFER_RATE: f64 = 2e9;
/// The cost of a Life soup before it settles into ash, in generations of the whole board.
const HOT_GENERATIONS: f64 = 4000.0;
/// The share of the work that skipping leaves once a soup has settled into ash.
const ASH_SHARE: f64 = 0.03;
/// The number of generations that is assumed for a run with no planned end.
const OPEN_ENDED: f64 = 1e9;

/// The figures of one run from which each engine's time is estimated.
pub(super) struct Estimate {
    cells: f64,
    bytes: f64,
    /// The number of generations that are run.
    generations: f64,
    /// The number of generations that would cost the same if nothing were skipped.
    computed: f64,
    /// The `cpu` engine's speed on this rule, as a share of its speed on Conway's Life.
    on_cpu: f64,
    /// The `gpu` engine's speed on this rule, as a share of its speed on Conway's Life.
    on_gpu: f64,
    /// The number of generations per GPU pass.
    depth: f64,
    /// Whether the cells are counted after every generation.
    counts: bool,
}

impl Estimate {
    pub fn new(size: Size, rule: Rule, options: &EngineOptions) -> Self {
        let Workload {
            goal,
            counts_every_generation: counts,
            ..
        } = options.workload;
        let generations = match goal {
            Some(Goal::Generations(generations)) => generations as f64,
            Some(Goal::FixedPoint) => 1.0,
            None => OPEN_ENDED,
        };
        let (on_cpu, on_gpu) = match rule {
            Rule::CONWAY => (1.0, 1.0),
            Rule::Life(_) => (0.7, 0.8),
            Rule::Map(_) => (0.2, 0.7),
            Rule::Generations(_) => (0.5, 0.4),
            Rule::LargerThanLife(_) => (0.02, 0.15),
            Rule::Barrier(_) if goal == Some(Goal::FixedPoint) => (0.003, 0.001),
            Rule::Barrier(_) => (0.2, 0.25),
        };
        let settles = rule == Rule::CONWAY && options.skip == Skip::On && goal.is_some();
        let computed = if settles {
            generations.min(HOT_GENERATIONS + ASH_SHARE * generations)
        } else {
            generations
        };
        let depth = match (options.fuse, rule.family()) {
            (Fuse::Auto, Family::Life) if !counts => 15.0,
            (Fuse::Depth(depth), Family::Life) if !counts => depth.into(),
            _ => 1.0,
        };
        let bytes = size.packed_bytes() as f64 * f64::from(rule.requirements().planes());
        Self {
            cells: size.area() as f64,
            bytes,
            generations,
            computed,
            on_cpu,
            on_gpu,
            depth,
            counts,
        }
    }

    /// Returns the seconds that the `cpu` engine would take with up to `threads` threads.
    pub fn cpu_seconds(&self, threads: usize) -> f64 {
        /// The `cpu` engine is this much slower when it must stop and count after each generation.
        const COUNTING_SLOWDOWN: f64 = 5.0;
        let threads = (self.cells / CELLS_PER_THREAD).clamp(1.0, threads as f64);
        let slowdown = if self.counts { COUNTING_SLOWDOWN } else { 1.0 };
        slowdown * self.cells * self.computed / (THREAD_RATE * self.on_cpu * threads)
    }

    /// Returns the seconds that the `gpu` engine would take. `rate` is the GPU's cell updates per
    /// second on Conway's Life at one generation per pass, and `is_open` says whether its device is
    /// already open.
    pub fn gpu_seconds(&self, rate: f64, is_open: bool) -> f64 {
        let start =
            COMPILE_SECONDS + if is_open { 0.0 } else { OPEN_SECONDS } + self.bytes / TRANSFER_RATE;
        let passes = self.generations / self.depth
            * (DISPATCH + if self.counts { COUNT_SECONDS } else { 0.0 });
        // Fusing at most doubles the rate, since the arithmetic stays.
        start + passes + self.cells * self.computed / (rate * self.on_gpu * self.depth.min(2.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns whether a data-centre card, whose device is not open yet, beats 16 threads.
    fn gpu_wins(side: u32, rule: &str, goal: Option<Goal>) -> bool {
        let options = EngineOptions {
            workload: Workload {
                goal,
                ..Default::default()
            },
            ..Default::default()
        };
        let estimate = Estimate::new(Size::square(side), rule.parse().unwrap(), &options);
        estimate.gpu_seconds(1e13, false) < estimate.cpu_seconds(16)
    }

    #[test]
    fn the_gpu_is_picked_only_for_work_that_repays_its_start() {
        let generations = |count| Some(Goal::Generations(count));
        assert!(!gpu_wins(1024, "Life", generations(1000)));
        assert!(!gpu_wins(8192, "Life", generations(1000)));
        assert!(!gpu_wins(65536, "Life", generations(1)));
        assert!(!gpu_wins(8192, "barrier", Some(Goal::FixedPoint)));
        assert!(gpu_wins(65536, "Life", generations(1000)));
        assert!(gpu_wins(32768, "Life", generations(30_000)));
        assert!(gpu_wins(8192, "Bugs", generations(1000)));
    }

    #[test]
    fn a_run_with_no_end_goes_to_the_engine_with_the_shorter_generation() {
        assert_eq!(
            [64, 8192].map(|side| gpu_wins(side, "Life", None)),
            [false, true]
        );
    }
}
