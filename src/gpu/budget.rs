//! Learns how much of a kernel's work fits into one submission.
//!
//! Submissions must be short enough to share the GPU with a window, and to stay far below the
//! timeout of the operating system's watchdog. The *load* of some work is its expected duration, as
//! a share of a submission's target time. `WorkQueue` splits passes by each kernel's budget, and
//! corrects the budgets from the time that each submission took.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The time that a submission aims at. A frame may have to wait for two submissions.
const TARGET: Duration = Duration::from_millis(4);
/// The target time on a software driver, which draws frames on the same cores, and loses more time
/// between submissions.
const SOFTWARE_TARGET: Duration = Duration::from_millis(12);
/// The texels in a submission before anything has been timed. The slowest adapters take some
/// milliseconds for that many.
const FIRST_TEXELS: u64 = 1 << 23;
const FIRST_SOFTWARE_TEXELS: u64 = 1 << 19;
/// The largest factor by which the timing of one submission can raise a budget.
const MAX_GROWTH: f64 = 4.0;

/// The number of one kernel's workgroups that fill a submission.
pub(super) struct Budget {
    workgroups: AtomicU64,
    /// The initial budget. The budget never falls below it, because a wait may have been long only
    /// because a window was drawing.
    least: u64,
}

impl Budget {
    pub fn new(is_software: bool, texels_per_workgroup: u64) -> Self {
        let texels = if is_software {
            FIRST_SOFTWARE_TEXELS
        } else {
            FIRST_TEXELS
        };
        let least = (texels / texels_per_workgroup).max(8);
        Self {
            workgroups: AtomicU64::new(least),
            least,
        }
    }

    pub fn workgroups(&self) -> u64 {
        self.workgroups.load(Relaxed)
    }
}

/// The amount of each kernel's work in one submission.
#[derive(Default)]
pub(super) struct Estimate {
    shares: Vec<Share>,
}

/// One kernel's work in a submission.
struct Share {
    budget: Arc<Budget>,
    /// The budget's value when the work was recorded.
    assumed: f64,
    workgroups: f64,
}

/// What is known of the time that a submission took.
#[derive(Clone, Copy)]
pub(super) enum Measured {
    /// The host was waiting when the submission ended.
    About(Duration),
    /// The submission had already ended when the host looked.
    AtMost(Duration),
}

impl Estimate {
    pub fn add(&mut self, budget: &Arc<Budget>, workgroups: f64) {
        match self
            .shares
            .iter_mut()
            .find(|share| Arc::ptr_eq(&share.budget, budget))
        {
            Some(share) => share.workgroups += workgroups,
            None => self.shares.push(Share {
                budget: budget.clone(),
                assumed: budget.workgroups() as f64,
                workgroups,
            }),
        }
    }

    /// Corrects the budgets from the submission's measured time. The correction is divided among
    /// the kernels in proportion to their parts of the load.
    pub fn correct(&self, measured: Measured, is_software: bool) {
        let (Measured::About(time) | Measured::AtMost(time)) = measured;
        let target = if is_software { SOFTWARE_TARGET } else { TARGET };
        let headroom = target.div_duration_f64(time).min(MAX_GROWTH);
        let load: f64 = self
            .shares
            .iter()
            .map(|share| share.workgroups / share.assumed)
            .sum();
        for Share {
            budget,
            assumed,
            workgroups,
        } in self.shares.iter().filter(|share| share.workgroups > 0.0)
        {
            let fitting = (assumed * (load * headroom).powf(workgroups / assumed / load)) as u64;
            if headroom >= 1.0 {
                budget.workgroups.fetch_max(fitting, Relaxed);
            } else if matches!(measured, Measured::About(_)) {
                budget
                    .workgroups
                    .fetch_min(fitting.max(budget.least), Relaxed);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Simulates a full submission of the kernels, each given as its budget, its weight in the mix
    /// and its true time per workgroup. Returns the submission's duration.
    fn submit(kernels: &[(&Arc<Budget>, f64, Duration)]) -> Duration {
        let load: f64 = kernels
            .iter()
            .map(|(budget, weight, _)| weight / budget.workgroups() as f64)
            .sum();
        let (mut estimate, mut time) = (Estimate::default(), Duration::ZERO);
        for (budget, weight, per_workgroup) in kernels {
            estimate.add(budget, weight / load);
            time += per_workgroup.mul_f64(weight / load);
        }
        estimate.correct(Measured::About(time), false);
        time
    }

    #[test]
    fn submissions_of_mixed_kernels_approach_the_target_from_both_sides() {
        let [step, search] = [(); 2].map(|()| Arc::new(Budget::new(false, 1 << 12)));
        for nanoseconds in [10, 1000] {
            let mix = [
                (&step, 32.0, Duration::from_nanos(nanoseconds)),
                (&search, 1.0, Duration::from_nanos(300)),
            ];
            let times: Vec<Duration> = (0..40).map(|_| submit(&mix)).collect();
            assert!(times[39].abs_diff(TARGET) < TARGET / 10, "{times:?}");
        }
    }

    #[test]
    fn a_late_look_at_a_finished_submission_lowers_no_budget() {
        let budget = Arc::new(Budget::new(false, 1 << 12));
        submit(&[(&budget, 1.0, Duration::from_nanos(1))]);
        let (raised, mut estimate) = (budget.workgroups(), Estimate::default());
        estimate.add(&budget, 100.0);
        estimate.correct(Measured::AtMost(Duration::from_secs(1)), false);
        assert_eq!((raised, budget.workgroups()), (4 * budget.least, raised));
    }
}
