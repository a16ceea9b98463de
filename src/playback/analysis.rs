//! What is known about a running board: its counts, their plot, and whether it has come to an end.

use super::timeline::Timeline;
use crate::Result;
use crate::board::Rect;
use crate::engine::cycle::{Cycle, CycleDetector};
use crate::engine::{Counts, LateCounts, Store, cycle};
use crate::progress::Progress;
use crate::rule::Dynamics;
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
    /// The board is empty from this generation on.
    DiedOut(u128),
    /// Barrier death's fixed point.
    Settled,
}

pub(crate) struct Analysis {
    /// As of the last count; a newer generation may be showing.
    counts: Counts,
    extent: Rect,
    /// Generation and population.
    plot: Vec<[f64; 2]>,
    /// The generations that a jump ahead has ended at. No line leads to them.
    jump_ends: Vec<f64>,
    run: Run,
    pending: Option<PendingCount>,
}

/// A count that has been asked for, and the state of the timeline at that moment.
struct PendingCount {
    counts: LateCounts,
    extent: Rect,
    generation: u128,
    jumps: u64,
    is_past_all_changes: bool,
}

/// What holds only until the board is changed or rewound.
#[derive(Default)]
struct Run {
    /// The timeline's count of jumps when this began.
    jumps: u64,
    detector: CycleDetector,
    /// Generations and populations.
    recent: VecDeque<(u128, u128)>,
    is_quiet: bool,
    /// Two generations that seem to have the same cells.
    suspected_cycle: Option<[u128; 2]>,
    cycle: Option<Cycle>,
    has_given_up_on_cycles: bool,
}

impl Analysis {
    pub fn new(store: &mut dyn Store, generation: u128) -> Result<Self> {
        let counts = store.counts()?;
        let plot = vec![[generation as f64, counts.population as f64]];
        Ok(Self {
            counts,
            extent: store.extent(),
            plot,
            jump_ends: Vec::new(),
            run: Run::default(),
            pending: None,
        })
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The whole board, or the box around a pattern.
    pub fn extent(&self) -> Rect {
        self.extent
    }

    /// Returns the plot's lines.
    pub fn plot(&self) -> Vec<Vec<[f64; 2]>> {
        let is_joined = |left: &[f64; 2], right: &[f64; 2]| {
            !self
                .jump_ends
                .iter()
                .any(|&end| left[0] < end && end <= right[0])
        };
        self.plot.chunk_by(is_joined).map(<[_]>::to_vec).collect()
    }

    /// Notes that the board has gone to a generation with no counts on the way.
    pub fn note_jump_to(&mut self, generation: u128) {
        let generation = generation as f64;
        let is_on_line = |line: &Vec<[f64; 2]>| {
            (line[0][0]..=line[line.len() - 1][0] + 1.0).contains(&generation)
        };
        let leaves_gap = !self.plot().iter().any(is_on_line);
        self.jump_ends.retain(|&end| end <= generation);
        if leaves_gap {
            self.jump_ends.push(generation);
        }
    }

    pub fn ending(&self, timeline: &Timeline) -> Option<Ending> {
        if timeline.is_settled() {
            Some(Ending::Settled)
        } else if self.run.jumps != timeline.jumps() {
            None
        } else {
            let is_empty = |cycle: &Cycle| cycle.period == 1 && self.counts.population == 0;
            let ending = |cycle| {
                if is_empty(&cycle) {
                    Ending::DiedOut(cycle.start)
                } else {
                    Ending::Periodic(cycle)
                }
            };
            self.run
                .cycle
                .map(ending)
                .or(self.run.is_quiet.then_some(Ending::Quiet))
        }
    }

    /// Asks the engine to count the board as it is now.
    pub fn request_count(&mut self, timeline: &mut Timeline) -> Result<()> {
        self.pending = Some(PendingCount {
            counts: timeline.store().request_counts()?,
            extent: timeline.store().extent(),
            generation: timeline.generation(),
            jumps: timeline.jumps(),
            is_past_all_changes: timeline.is_past_all_changes(),
        });
        Ok(())
    }

    /// A count from before an edit or a rewind is not waited for, since its engine may be gone.
    pub fn is_counting(&self, timeline: &Timeline) -> bool {
        self.pending
            .as_ref()
            .is_some_and(|pending| pending.jumps == timeline.jumps())
    }

    /// Takes the count that was asked for, and returns whether it had arrived.
    pub fn take_count(&mut self, timeline: &Timeline) -> bool {
        let pending = self.pending.as_ref().filter(|_| self.is_counting(timeline));
        let Some(counts) = pending.and_then(|pending| pending.counts.get()) else {
            return false;
        };
        let PendingCount {
            extent,
            generation,
            jumps,
            is_past_all_changes,
            ..
        } = self.pending.take().expect("it has arrived");
        if self.run.jumps != jumps {
            self.run = Run {
                jumps,
                ..Run::default()
            };
        }
        self.counts = counts;
        self.extent = extent;
        self.add_to_plot([generation as f64, counts.population as f64]);

        // A flood ends by settling, and a board with changes still to come has not ended.
        if timeline.simulation().rule.dynamics() == Dynamics::Stepping && is_past_all_changes {
            self.run.note_population(generation, counts.population);
            if self.run.cycle.is_none() && !self.run.has_given_up_on_cycles {
                let seen = self.run.detector.record(counts, generation);
                self.run.suspected_cycle = seen.map(|seen| [seen, generation]);
            }
        }
        true
    }

    fn add_to_plot(&mut self, point: [f64; 2]) {
        self.plot
            .truncate(self.plot.partition_point(|old| old[0] < point[0]));
        self.plot.push(point);
        if self.plot.len() > PLOT_POINTS {
            // The point that leaves the smallest gap, so that the rest stay evenly spread.
            let gap = |index: usize| self.plot[index + 1][0] - self.plot[index - 1][0];
            let densest = (1..PLOT_POINTS).min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
            self.plot.remove(densest.unwrap_or(1));
        }
    }

    pub fn suspects_cycle(&self, timeline: &Timeline) -> bool {
        self.run.suspected_cycle.is_some() && self.run.jumps == timeline.jumps()
    }

    /// Replays the suspected cycle, and compares whole boards.
    pub fn confirm_cycle(&mut self, timeline: &Timeline, progress: &Progress) -> Result<()> {
        let first = timeline.unchanged_since();
        if let Some([seen, again]) = self.run.suspected_cycle.take()
            && seen >= first
        {
            let replay =
                |generation: u128| timeline.replay_aside(generation, &progress.uncounted());
            self.run.cycle = cycle::confirm(first, seen, again, progress, replay)?;
        }
        Ok(())
    }

    /// Until the board is next changed or rewound.
    pub fn give_up_on_cycles(&mut self) {
        self.run.suspected_cycle = None;
        self.run.has_given_up_on_cycles = true;
    }
}

impl Run {
    fn note_population(&mut self, generation: u128, population: u128) {
        self.recent.push_back((generation, population));
        let is_long_enough = |recent: &VecDeque<(u128, u128)>, from: usize| {
            recent.len() >= QUIET_SAMPLES + from && generation - recent[from].0 >= QUIET_GENERATIONS
        };
        while is_long_enough(&self.recent, 1) {
            self.recent.pop_front();
        }
        let values: HashSet<u128> = self
            .recent
            .iter()
            .map(|&(_, population)| population)
            .collect();
        self.is_quiet = is_long_enough(&self.recent, 0) && values.len() <= QUIET_VALUES;
    }
}
