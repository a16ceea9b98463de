//! Counts the population of a running board, plots it, and detects that the board has come to an
//! end. The worker thread asks for counts between steps, and the window shows the results. A count
//! may arrive later than it is asked for, because the GPU computes it. The *timeline* holds the
//! board and its history. Its `jumps` counter grows at each edit, rewind or other change that is
//! not a normal step, and such a change voids what was known about the board's end.

use super::timeline::Timeline;
use crate::Result;
use crate::board::Rect;
use crate::census::Ash;
use crate::engine::cycle::{Cycle, CycleDetector};
use crate::engine::{Counts, LateCounts, Store, cycle};
use crate::progress::Progress;
use crate::rule::Dynamics;
use std::collections::{HashSet, VecDeque};

/// The most points that the plot keeps.
const PLOT_POINTS: usize = 600;
/// The fewest counts from which a board is judged to be quiet.
const QUIET_SAMPLES: usize = 40;
/// The fewest generations that those counts must span.
const QUIET_GENERATIONS: u128 = 120;
/// The most different populations that a quiet board may have among those counts.
const QUIET_VALUES: usize = 12;

/// The way in which a board has come to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The population takes only a few values, but the board has not repeated. For example, gliders
    /// may still be circling a torus.
    Quiet,
    /// The board repeats, as has been confirmed cell for cell.
    Periodic(Cycle),
    /// From generation `lifespan` on, all that moves across the plane is escaping spaceships.
    Escaping { lifespan: u128, spaceships: usize },
    /// The board is empty from this generation on.
    DiedOut(u128),
    /// Barrier death has reached its fixed point, so no more cells can die.
    Settled,
}

/// The counts, the population plot and the ending of one board.
pub(crate) struct Analysis {
    /// The latest counts. The board may have reached a later generation since.
    counts: Counts,
    extent: Rect,
    /// The points of the plot as `[generation, population]`, in order of generation.
    plot: Vec<[f64; 2]>,
    /// The generations at which a jump ahead has ended. The plot's line has a gap before each.
    jump_ends: Vec<f64>,
    run: Run,
    pending: Option<PendingCount>,
}

/// A count that has been asked for, with the state of the timeline at that time.
struct PendingCount {
    counts: LateCounts,
    extent: Rect,
    generation: u128,
    jumps: u64,
    /// Whether no edits were waiting to be replayed at later generations.
    is_past_all_changes: bool,
}

/// The search for an ending, which is valid only until the board is changed or rewound.
#[derive(Default)]
struct Run {
    /// The value of [`Timeline::jumps`] when the search began.
    jumps: u64,
    detector: CycleDetector,
    /// The latest counts as `(generation, population)`, oldest first.
    recent: VecDeque<(u128, u128)>,
    is_quiet: bool,
    /// Two generations whose counts and hashes are equal, so that they probably have the same
    /// cells.
    suspected_cycle: Option<[u128; 2]>,
    /// The cycle, once it has been confirmed.
    cycle: Option<Cycle>,
    has_given_up_on_cycles: bool,
    /// The [`Ending::Escaping`] of a pattern on the plane, once it has been found.
    escape: Option<Ending>,
    /// The first generation at which a quiet pattern is next tested for that ending.
    next_ash_test: u128,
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

    /// Returns the whole of a finite board, or the bounding box of an unbounded pattern as of the
    /// last count.
    pub fn extent(&self) -> Rect {
        self.extent
    }

    /// Returns the plot as lines of `[generation, population]` points. A new line starts wherever
    /// the board jumped ahead.
    pub fn plot(&self) -> Vec<Vec<[f64; 2]>> {
        let is_joined = |left: &[f64; 2], right: &[f64; 2]| {
            !self
                .jump_ends
                .iter()
                .any(|&end| left[0] < end && end <= right[0])
        };
        self.plot.chunk_by(is_joined).map(<[_]>::to_vec).collect()
    }

    /// Notes that the board has moved to `generation` without being counted on the way.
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

    /// Returns how the board has ended, or `None` if it is not known to have ended.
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
                .or(self.run.escape)
                .or(self.run.is_quiet.then_some(Ending::Quiet))
        }
    }

    /// Asks the engine to count the board as it is now. [`Self::take_count`] collects the result.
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

    /// Returns whether a count is awaited. A count from before an edit or a rewind is not, because
    /// its engine may be gone.
    pub fn is_counting(&self, timeline: &Timeline) -> bool {
        self.pending
            .as_ref()
            .is_some_and(|pending| pending.jumps == timeline.jumps())
    }

    /// Records the count that was asked for if it has arrived, and returns whether it has.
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

        // Barrier death ends only at its fixed point, and a board with edits still to be replayed
        // has not ended.
        if timeline.simulation().rule.dynamics() == Dynamics::Stepping && is_past_all_changes {
            self.run.note_population(generation, counts.population);
            if self.run.cycle.is_none() && !self.run.has_given_up_on_cycles {
                let seen = self.run.detector.record(counts, generation);
                self.run.suspected_cycle = seen.map(|seen| [seen, generation]);
            }
        }
        true
    }

    /// Adds a point in place of any at the same or later generations, and thins a full plot.
    fn add_to_plot(&mut self, point: [f64; 2]) {
        self.plot
            .truncate(self.plot.partition_point(|old| old[0] < point[0]));
        self.plot.push(point);
        if self.plot.len() > PLOT_POINTS {
            // The point that leaves the smallest gap is removed, so the rest stay evenly spread.
            let gap = |index: usize| self.plot[index + 1][0] - self.plot[index - 1][0];
            let densest = (1..PLOT_POINTS).min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
            self.plot.remove(densest.unwrap_or(1));
        }
    }

    /// Returns whether the counts suggest a cycle that [`Self::confirm_cycle`] has yet to check.
    pub fn suspects_cycle(&self, timeline: &Timeline) -> bool {
        self.run.suspected_cycle.is_some() && self.run.jumps == timeline.jumps()
    }

    /// Replays the suspected cycle on a second engine, and records it if whole boards are equal.
    pub fn confirm_cycle(&mut self, timeline: &Timeline, progress: &Progress) -> Result<()> {
        let first = timeline.unchanged_since();
        if let Some([seen, again]) = self.run.suspected_cycle.take()
            && seen >= first
        {
            let replay = |generation: u128| {
                timeline.replay_on_second_engine(generation, &progress.uncounted())
            };
            self.run.cycle = cycle::confirm(first, seen, again, progress, replay)?;
        }
        Ok(())
    }

    /// Returns whether a pattern on the plane is quiet, and due for [`Self::look_for_escape`].
    pub fn suspects_escape(&self, timeline: &Timeline) -> bool {
        let simulation = timeline.simulation();
        self.ending(timeline) == Some(Ending::Quiet)
            && Ash::is_known_under(simulation.rule, simulation.edges)
            && timeline.generation() >= self.run.next_ash_test
            && !self.run.has_given_up_on_cycles
    }

    /// Records the pattern's lifespan, if all that still moves is escaping spaceships.
    pub fn look_for_escape(&mut self, timeline: &mut Timeline, progress: &Progress) -> Result<()> {
        let (first, now) = (timeline.unchanged_since(), timeline.generation());
        self.run.next_ash_test = now + Ash::stride_after(now - first);
        let present = timeline
            .snapshot(timeline.now(), &progress.uncounted())?
            .world;
        let Some(ash) = Ash::of(present, progress)?.filter(|ash| ash.spaceships() > 0) else {
            return Ok(());
        };
        let start = timeline
            .replay_on_second_engine(first, &progress.uncounted())?
            .into_world()?;
        self.run.escape = Some(Ending::Escaping {
            lifespan: ash
                .first_settled(start, &timeline.setup().options, progress)?
                .generation,
            spaceships: ash.spaceships(),
        });
        Ok(())
    }

    /// Stops looking for cycles and escapes until the board is next changed or rewound.
    pub fn give_up_on_cycles(&mut self) {
        self.run.suspected_cycle = None;
        self.run.has_given_up_on_cycles = true;
    }
}

impl Run {
    /// Records a count, and decides from the recent counts whether the board is quiet.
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
