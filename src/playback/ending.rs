//! The population over time, and whether the story is over.

use crate::engine::cycle::{Cycle, CycleDetector};
use std::collections::{HashSet, VecDeque};

const PLOT_POINTS: usize = 600;
/// Quiet is this many counts over this many generations or more, with few different values among them.
const QUIET_SAMPLES: usize = 40;
const QUIET_GENERATIONS: u128 = 120;
const QUIET_VALUES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The population only oscillates, but the board has not repeated: gliders may be circling.
    Quiet,
    /// Confirmed cell for cell.
    Periodic(Cycle),
    /// Barrier death's fixed point.
    Settled,
}

#[derive(Default)]
pub(super) struct PopulationLog {
    /// Generation and population.
    pub plot: Vec<[f64; 2]>,
    pub detector: CycleDetector,
    pub ending: Option<Ending>,
    recent: VecDeque<(u128, u128)>,
}

impl PopulationLog {
    /// Forgets what only held for a story that has now been changed or rewound.
    pub fn restart(&mut self) {
        *self = Self { plot: std::mem::take(&mut self.plot), ..Self::default() };
    }

    /// `may_be_quiet` is false where more is known to be coming.
    pub fn record(&mut self, generation: u128, population: u128, may_be_quiet: bool) {
        let point = [generation as f64, population as f64];
        self.plot.truncate(self.plot.partition_point(|old| old[0] < point[0]));
        self.plot.push(point);
        if self.plot.len() > PLOT_POINTS {
            // The point that leaves the smallest gap, so that the rest stay evenly spread.
            let gap = |index: usize| self.plot[index + 1][0] - self.plot[index - 1][0];
            let densest = (1..PLOT_POINTS).min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
            self.plot.remove(densest.unwrap_or(1));
        }

        self.recent.push_back((generation, population));
        let is_long_enough = |recent: &VecDeque<(u128, u128)>, from: usize| {
            recent.len() >= QUIET_SAMPLES + from && generation.saturating_sub(recent[from].0) >= QUIET_GENERATIONS
        };
        while is_long_enough(&self.recent, 1) {
            self.recent.pop_front();
        }
        let values: HashSet<u128> = self.recent.iter().map(|&(_, population)| population).collect();
        if may_be_quiet && matches!(self.ending, None | Some(Ending::Quiet)) {
            self.ending = (is_long_enough(&self.recent, 0) && values.len() <= QUIET_VALUES).then_some(Ending::Quiet);
        }
    }
}
