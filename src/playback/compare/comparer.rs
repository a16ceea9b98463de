//! Holds the comparison that is on for one board, and what it has found. In the *lockstep* check, a
//! second engine (the *checker*) repeats each step. In a *race*, two engines run copies of the
//! board. The board can also be compared with an *expected* one from a file. A *mismatch* is a
//! disagreement between two engines, and a *flood* is a run of barrier death.
//!
//! The session owns both the [`Comparer`] and the board's [`Timeline`]. The comparer notices by
//! itself that the board has been edited or rewound, because that raises [`Timeline::jumps`].

use super::differences::Differences;
use super::expected::{ExpectedBoard, ExpectedFile};
use super::lockstep::{Checked, LiveMismatch, LockstepChecker, LockstepReport};
use super::race::{Race, RaceReport, RaceSpec};
use super::report;
use super::solve_timings::SolveTimings;
use crate::engine::EngineSpec;
use crate::error::{Cause, refuse};
use crate::playback::timeline::setup::Setup;
use crate::playback::timeline::{FloodStart, Timeline};
use crate::progress::Progress;
use crate::render::View;
use crate::{EngineKind, Result, Rule, Simulation};
use std::path::Path;

/// The comparison that is on, with the report that the window shows of it.
#[derive(Clone, Debug, PartialEq, strum::EnumDiscriminants)]
#[strum_discriminants(name(CompareKind))]
pub(crate) enum CompareMode {
    Off,
    Lockstep(LockstepReport),
    Race(Box<RaceReport>),
    Expected(ExpectedFile),
}

impl CompareKind {
    /// Returns the view in which a board is drawn during this comparison, if `view` is chosen. A
    /// comparison needs both panes, age and trails are kept for one pane only, and a race has no
    /// passes to show.
    pub fn drawn_view(self, view: View, rule: Rule) -> View {
        match self {
            _ if !view.suits(rule) => View::Density,
            Self::Off => view,
            _ if view.shows_textures(rule) => View::Density,
            Self::Race | Self::Lockstep if view.shows_recency(rule) => View::Density,
            Self::Race if view == View::Pass => View::DeathTime,
            _ => view,
        }
    }
}

impl CompareMode {
    pub fn kind(&self) -> CompareKind {
        self.into()
    }

    pub fn race(&self) -> Option<&RaceReport> {
        if let Self::Race(report) = self {
            Some(report)
        } else {
            None
        }
    }

    pub fn lockstep(&self) -> Option<&LockstepReport> {
        if let Self::Lockstep(report) = self {
            Some(report)
        } else {
            None
        }
    }
}

/// The comparison that is on, with the engines and boards that it needs. A [`CompareMode`] is the
/// window's summary of this.
#[derive(Default)]
enum State {
    #[default]
    Off,
    /// The lockstep check. Its results hold only while [`Timeline::jumps`] still equals `jumps`.
    Lockstep {
        jumps: u64,
        checker: LockstepChecker,
    },
    /// A race. `origin` holds [`Timeline::jumps`] and the generation from when the race began, or
    /// is `None` if it began on another board.
    Race {
        origin: Option<(u64, u128)>,
        race: Box<Race>,
    },
    Expected(ExpectedBoard),
}

/// The comparison of one board, and its findings.
#[derive(Default)]
pub(crate) struct Comparer {
    state: State,
    /// The first mismatch that was found on this board. Nothing clears it.
    pub mismatch: Option<LiveMismatch>,
    /// The last timings of a solved flood, with the flood and the engine that they are for.
    solve_timings: Option<((FloodStart, EngineSpec), SolveTimings)>,
    /// A counter that grows whenever a race's boards may have changed.
    pub race_steps: u64,
}

impl Comparer {
    /// Returns the comparison that is on, with its report for the window.
    pub fn mode(&self, timeline: &Timeline) -> CompareMode {
        match &self.state {
            State::Off => CompareMode::Off,
            State::Lockstep { jumps, checker } if *jumps == timeline.jumps() => {
                CompareMode::Lockstep(checker.state.clone())
            }
            State::Lockstep { .. } => {
                CompareMode::Lockstep(LockstepChecker::new(timeline.simulation()).state)
            }
            State::Race { race, .. } => CompareMode::Race(Box::new(race.report())),
            State::Expected(expected) => CompareMode::Expected(expected.file.clone()),
        }
    }

    pub fn kind(&self) -> CompareKind {
        match self.state {
            State::Off => CompareKind::Off,
            State::Lockstep { .. } => CompareKind::Lockstep,
            State::Race { .. } => CompareKind::Race,
            State::Expected(_) => CompareKind::Expected,
        }
    }

    /// Turns the comparison off if it is of this kind.
    pub fn stop(&mut self, kind: CompareKind) {
        if self.kind() == kind {
            self.state = State::Off;
        }
    }

    /// Takes over the comparison from `old`, whose board `timeline` replaces. A lockstep check
    /// starts again if the new board is finite, a race is kept until it is restarted, and a
    /// comparison with a file ends.
    pub fn take_over(&mut self, old: &mut Self, timeline: &Timeline) {
        match std::mem::take(&mut old.state) {
            State::Lockstep { .. } if timeline.simulation().size.is_some() => {
                self.restart_lockstep(timeline)
            }
            State::Race { race, .. } => self.state = State::Race { origin: None, race },
            State::Off | State::Lockstep { .. } | State::Expected(_) => {}
        }
    }

    /// Starts the lockstep check. The check is meant for the GPU, so a board on the `auto` engine
    /// moves there if it can.
    pub fn start_lockstep(&mut self, timeline: &mut Timeline, progress: &Progress) -> Result<()> {
        if timeline.simulation().size.is_none() {
            refuse!(
                "live comparison needs a finite board; on the unbounded plane, use `soupglass compare`"
            );
        }
        let options = &timeline.setup().options;
        if options.kind == EngineKind::Auto
            && timeline
                .set_engine(options.with_kind(EngineKind::Gpu), progress)
                .is_err()
        {
            progress.check()?;
        }
        self.restart_lockstep(timeline);
        Ok(())
    }

    fn restart_lockstep(&mut self, timeline: &Timeline) {
        self.state = State::Lockstep {
            jumps: timeline.jumps(),
            checker: LockstepChecker::new(timeline.simulation()),
        };
    }

    /// Returns the lockstep checker, if that check is on. It first restarts the checker if the
    /// board has been edited or rewound.
    fn checker(&mut self, timeline: &Timeline) -> Option<&mut LockstepChecker> {
        if matches!(self.state, State::Lockstep { jumps, .. } if jumps != timeline.jumps()) {
            self.restart_lockstep(timeline);
        }
        if let State::Lockstep { checker, .. } = &mut self.state {
            Some(checker)
        } else {
            None
        }
    }

    /// Returns the lockstep checker's last result, unless the board has since been edited or
    /// rewound.
    pub fn checked(&self, timeline: &Timeline) -> Option<&Checked> {
        match &self.state {
            State::Lockstep { jumps, checker } if *jumps == timeline.jumps() => {
                checker.checked.as_ref()
            }
            _ => None,
        }
    }

    /// Runs the board for `generations`, under the lockstep check if that is on. It stops early if
    /// a flood reaches its fixed point or a mismatch is found.
    pub fn advance(
        &mut self,
        timeline: &mut Timeline,
        generations: u128,
        view: View,
        progress: &Progress,
    ) -> Result<()> {
        let Some(goal) = timeline.generation().checked_add(generations) else {
            refuse!("the generation count would pass 2^128 - 1")
        };
        if timeline.is_wrong() {
            refuse!(
                "the board is wrong from the mismatch on; rewind it, or choose another engine to compute it again"
            );
        }
        let goal = timeline.moment(goal);
        loop {
            let (checker, mut found) = (self.checker(timeline), None);
            let run = |simulation: &mut Simulation, generations: u128, setup: &Setup| match checker
            {
                Some(checker) => checker
                    .advance(simulation, generations, setup, progress)
                    .map(|mismatch| found = mismatch),
                None => simulation.advance_until_settled(generations, progress),
            };
            if !timeline.go_towards(goal, progress, run)? {
                return self.check_fixed_point(timeline, view, progress);
            }
            if let Some(mismatch) = found {
                timeline.mark_wrong();
                self.mismatch.get_or_insert(mismatch);
                return Ok(());
            }
            timeline.checkpoint_if_due(progress)?;
        }
    }

    /// Times a flood that is at its fixed point against the reference engine's breadth-first
    /// search, if the lockstep check or the pass view is on. The lockstep check also compares their
    /// cells.
    pub fn check_fixed_point(
        &mut self,
        timeline: &mut Timeline,
        view: View,
        progress: &Progress,
    ) -> Result<()> {
        let Some(key) = self
            .solve_timings_key(timeline, view)
            .filter(|_| !timeline.is_wrong())
        else {
            return Ok(());
        };
        let is_unchecked = self
            .checker(timeline)
            .is_some_and(|checker| !checker.state.matches_search);
        if !is_unchecked
            && self
                .solve_timings
                .as_ref()
                .is_some_and(|(timed, _)| *timed == key)
        {
            return Ok(());
        }
        let before = timeline.snapshot(timeline.flood_start(), progress)?.world;
        let setups = [
            timeline.setup().for_second_engine(key.1.kind),
            timeline.setup().for_reference_engine(),
        ];
        let (timings, [_, mut search]) = SolveTimings::measure(&before, &setups, progress)?;
        self.solve_timings = Some((key, timings));
        if let Some(checker) = self.checker(timeline)
            && let Some(mismatch) =
                checker.check_fixed_point(before, search.store(), timeline.store())?
        {
            timeline.mark_wrong();
            self.mismatch.get_or_insert(mismatch);
        }
        Ok(())
    }

    /// Returns the flood and the engine that should be timed against the breadth-first search, or
    /// `None` if no timing is wanted.
    fn solve_timings_key(
        &self,
        timeline: &Timeline,
        view: View,
    ) -> Option<(FloodStart, EngineSpec)> {
        let kind = match timeline.simulation().engine() {
            _ if view == View::Pass => EngineKind::Gpu,
            EngineKind::Reference => EngineKind::Cpu,
            kind => kind,
        };
        let is_wanted =
            timeline.is_settled() && (self.kind() == CompareKind::Lockstep || view == View::Pass);
        is_wanted.then(|| {
            (
                timeline.flood_identity(),
                timeline.setup().options.spec().with_kind(kind),
            )
        })
    }

    /// Returns how long two engines took to solve the current flood, if that has been measured.
    pub fn solve_timings(&self, timeline: &Timeline, view: View) -> Option<SolveTimings> {
        if let Some(race) = self.race() {
            return race.solve_timings();
        }
        let (key, timings) = self.solve_timings.as_ref()?;
        (self.solve_timings_key(timeline, view) == Some(*key)).then(|| timings.clone())
    }

    /// Saves the HTML report of the race or the lockstep check that is on.
    pub fn save_report(
        &mut self,
        timeline: &mut Timeline,
        path: &Path,
        progress: &Progress,
    ) -> Result<()> {
        if let Some(race) = self.race_mut() {
            return report::save_race(race, timeline, path, progress);
        }
        // Checking a flood's fixed point times both engines, whatever the view.
        let (solved, mismatch) = (
            self.solve_timings(timeline, View::Density),
            self.mismatch.clone(),
        );
        let Some(checker) = self.checker(timeline) else {
            refuse!("a report is of a lockstep check or a race, and neither is on")
        };
        let stepped = || checker.runs(timeline.simulation(), timeline.setup().options.spec());
        let runs = solved.map_or_else(stepped, |timings| timings.solves);
        report::save_lockstep(checker, runs, mismatch.as_ref(), timeline, path, progress)
    }

    /// Starts comparing the board with `expected`, in place of any other comparison.
    pub fn expect(&mut self, expected: ExpectedBoard) {
        self.state = State::Expected(expected);
    }

    pub fn expected_file(&self) -> Option<&ExpectedFile> {
        if let State::Expected(expected) = &self.state {
            Some(&expected.file)
        } else {
            None
        }
    }

    /// Returns the cells that differ from the expected board or from the lockstep checker's board,
    /// if any do.
    pub fn differences(&mut self, timeline: &mut Timeline) -> Result<Option<&Differences>> {
        match self.state {
            State::Expected(ref mut expected) => expected.differences(timeline),
            _ => Ok(self
                .checked(timeline)
                .and_then(|checked| checked.differences.as_ref())),
        }
    }

    pub fn race(&self) -> Option<&Race> {
        if let State::Race { race, .. } = &self.state {
            Some(race)
        } else {
            None
        }
    }

    pub fn race_mut(&mut self) -> Option<&mut Race> {
        if let State::Race { race, .. } = &mut self.state {
            Some(race)
        } else {
            None
        }
    }

    /// Starts a race on copies of the board, which itself stays as it is. Any earlier race ends
    /// even if this one cannot start, because there may not be memory for both.
    pub fn start_race(
        &mut self,
        spec: RaceSpec,
        timeline: &mut Timeline,
        progress: &Progress,
    ) -> Result<()> {
        self.stop(CompareKind::Race);
        // A flood that is over is raced from its beginning.
        let is_over = timeline.is_settled() || timeline.has_just_been_solved();
        let start = if is_over {
            timeline.flood_start()
        } else {
            timeline.now()
        };
        let world = timeline.snapshot(start, progress)?.world;
        let race = Box::new(Race::new(world, spec, timeline.setup(), progress)?);
        self.state = State::Race {
            origin: Some((timeline.jumps(), timeline.generation())),
            race,
        };
        Ok(())
    }

    /// Starts the race, which must be on, again from its start and over the same distance.
    pub fn restart_race(&mut self, timeline: &mut Timeline, progress: &Progress) -> Result<()> {
        let race = self.race().expect("a race is on");
        let (asked, settled) = (race.asked, race.settled_spec());
        self.start_race(settled, timeline, progress)?;
        self.race_mut().expect("it has just started").asked = asked;
        Ok(())
    }

    /// Returns the settings for a new race, if the board has changed since the current race began.
    /// They have the same engines if both can run the board.
    pub fn spec_of_stale_race(&self, timeline: &Timeline) -> Option<RaceSpec> {
        let State::Race { origin, race } = &self.state else {
            return None;
        };
        let (&Simulation { rule, edges, .. }, mut spec) = (timeline.simulation(), race.asked);
        if !spec
            .engines
            .iter()
            .all(|engine| engine.kind.suits(rule, edges))
        {
            spec.engines = spec.engines[0].race_engines(rule, edges);
        }
        (*origin != Some((timeline.jumps(), timeline.generation()))).then_some(spec)
    }

    /// Calls `drive` to run the race, which must be on, and records any mismatch. If an engine
    /// fails or panics, the race is dropped.
    pub fn drive_race(&mut self, drive: impl FnOnce(&mut Race) -> Result<()>) -> Result<()> {
        let State::Race { origin, mut race } = std::mem::take(&mut self.state) else {
            unreachable!("no race is on")
        };
        self.race_steps += 1;
        let driven = drive(&mut race);
        if driven
            .as_ref()
            .is_err_and(|error| error.typed_cause() != Cause::Cancelled)
        {
            return driven.map_err(|error| error.within("the race is over"));
        }
        // A race runs on copies, so its mismatch does not mark the displayed board as wrong.
        self.mismatch = self.mismatch.clone().or(race.mismatch()?);
        self.state = State::Race { origin, race };
        driven
    }
}
