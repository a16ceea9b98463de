//! One board: its timeline, with the analysis, the live comparison and the presenter that follow it.

use super::analysis::{Analysis, Ending};
use super::compare::expected::{ExpectedBoard, ExpectedFile};
use super::compare::lockstep::{Checked, LiveMismatch, LockstepChecker, LockstepReport};
use super::compare::solve_timings::SolveTimings;
use super::timeline::setup::Setup;
use super::timeline::{FloodStart, Origin, Timeline};
use super::view::death_times::CellOutcome;
use super::view::passes::PassReport;
use super::view::presenter::Presenter;
use super::view::{busiest, layers};
use crate::board::{Rect, State};
use crate::engine::EngineSpec;
use crate::error::refuse;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::render::{Layer, Shading, View, VisibleArea};
use crate::{Difference, EngineKind, Result, Simulation};
use std::sync::Arc;

pub(crate) struct Session {
    timeline: Timeline,
    analysis: Analysis,
    presenter: Presenter,
    /// With the timeline's count of jumps when it began: its checks say nothing of the board after another.
    lockstep: Option<(u64, LockstepChecker)>,
    /// The first one found on this board. Nothing clears it.
    mismatch: Option<LiveMismatch>,
    /// With the flood and the engine that it was held for.
    solve_timings: Option<((FloodStart, EngineSpec), SolveTimings)>,
    answer: Option<ExpectedBoard>,
    /// The busy regions that have been flown to, since the tour last started.
    visited: Vec<Rect>,
}

impl Session {
    pub fn new(origin: Origin, setup: Setup, view: View, progress: &Progress) -> Result<Self> {
        let setup = Setup { keeps_lookback: view == View::Activity, ..setup };
        let mut timeline = Timeline::new(origin, setup, progress)?;
        let generation = timeline.generation();
        let analysis = Analysis::new(timeline.store(), generation)?;
        Ok(Self::around(timeline, analysis, view, None))
    }

    pub(super) fn around(timeline: Timeline, analysis: Analysis, view: View, mismatch: Option<LiveMismatch>) -> Self {
        Self {
            timeline,
            analysis,
            presenter: Presenter::new(view),
            lockstep: None,
            mismatch,
            solve_timings: None,
            answer: None,
            visited: Vec::new(),
        }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The other parts notice by themselves what is done to it.
    pub fn timeline_mut(&mut self) -> &mut Timeline {
        &mut self.timeline
    }

    pub fn into_timeline(self) -> Timeline {
        self.timeline
    }

    /// Runs on, through any changes that were made in that span before a rewind. It stops early where a
    /// flood settles or a mismatch is found.
    pub fn advance(&mut self, generations: u128, progress: &Progress) -> Result<()> {
        let Some(goal) = self.timeline.generation().checked_add(generations) else {
            refuse!("the generation count would pass 2^128 - 1")
        };
        if self.timeline.is_wrong() {
            refuse!("the board is wrong from the mismatch on; rewind it, or choose another engine to compute it again");
        }
        let goal = self.timeline.moment(goal);
        loop {
            self.renew_lockstep();
            let mut found = None;
            let run = |simulation: &mut Simulation, generations: u128, setup: &Setup| match &mut self.lockstep {
                Some((_, lockstep)) => {
                    found = lockstep.advance(simulation, generations, setup, progress)?;
                    Ok(())
                }
                None => simulation.advance_until_settled(generations, progress),
            };
            if !self.timeline.go_towards(goal, progress, run)? {
                return self.check_fixed_point(progress);
            }
            if let Some(mismatch) = found {
                self.note_mismatch(mismatch);
                return Ok(());
            }
            self.timeline.checkpoint_if_due(progress)?;
        }
    }

    /// Goes to a generation in either direction. A jump ahead that is cancelled stays where it got to.
    pub(super) fn seek(&mut self, generation: u128, progress: &Progress) -> Result<()> {
        let goal = self.timeline.moment(generation);
        if !self.timeline.is_next_stop(goal) {
            // Beyond what has been reached, a flood may settle, and the generations want checking.
            self.timeline.restore(self.timeline.moment(generation.min(self.timeline.span()[1])), progress)?;
            self.timeline.checkpoint_if_due(&Progress::default())?;
        }
        let ahead = generation - self.timeline.generation();
        progress.begin(ahead);
        let advanced = self.advance(ahead, progress);
        self.analysis.note_jump_to(self.timeline.generation());
        advanced
    }

    /// With the live comparison or the pass view on, times a settled flood against the breadth-first search.
    pub(super) fn check_fixed_point(&mut self, progress: &Progress) -> Result<()> {
        self.renew_lockstep();
        let is_unchecked = self.lockstep.as_ref().is_some_and(|(_, lockstep)| !lockstep.state.matches_search);
        let is_untimed = self.wants_solve_timings() && self.solve_timings().is_none();
        if !self.timeline.is_settled() || self.timeline.is_wrong() || !(is_unchecked || is_untimed) {
            return Ok(());
        }
        let before = self.timeline.snapshot(self.timeline.flood_start(), progress)?.world;
        let (setup, terms) = (self.timeline.setup(), self.solve_timings_key());
        let (solve_timings, [_, mut search]) =
            SolveTimings::hold(&before, &[setup.aside(terms.1.kind), setup.search()], progress)?;
        self.solve_timings = Some((terms, solve_timings));
        if let Some((_, lockstep)) = &mut self.lockstep
            && let Some(mismatch) = lockstep.check_fixed_point(before, search.store(), self.timeline.store())?
        {
            self.note_mismatch(mismatch);
        }
        Ok(())
    }

    fn wants_solve_timings(&self) -> bool {
        self.lockstep.is_some() || self.view() == View::Pass
    }

    /// The flood, and the engine that meets the search on it.
    fn solve_timings_key(&self) -> (FloodStart, EngineSpec) {
        let kind = match self.timeline.simulation().engine() {
            _ if self.view() == View::Pass => EngineKind::Gpu,
            EngineKind::Reference => EngineKind::Cpu,
            kind => kind,
        };
        (self.timeline.flood_identity(), self.timeline.setup().options.spec().with_kind(kind))
    }

    /// How the flood that is showing was solved, once it has settled.
    pub(super) fn solve_timings(&self) -> Option<SolveTimings> {
        let (terms, solve_timings) = self.solve_timings?;
        (self.wants_solve_timings() && self.timeline.is_settled() && terms == self.solve_timings_key())
            .then_some(solve_timings)
    }

    /// For one between other engines than the board's own.
    pub(super) fn note_mismatch_aside(&mut self, mismatch: LiveMismatch) {
        self.mismatch.get_or_insert(mismatch);
    }

    fn note_mismatch(&mut self, mismatch: LiveMismatch) {
        self.timeline.mark_wrong();
        self.note_mismatch_aside(mismatch);
    }

    fn renew_lockstep(&mut self) {
        if self.lockstep.as_ref().is_some_and(|(jumps, _)| *jumps != self.timeline.jumps()) {
            self.start_lockstep();
        }
    }

    pub(super) fn start_lockstep(&mut self) {
        self.lockstep = Some((self.timeline.jumps(), LockstepChecker::new(self.timeline.simulation())));
    }

    pub(super) fn stop_verifier(&mut self) {
        self.lockstep = None;
    }

    /// Checking is meant for the GPU, so `auto` moves there if it can.
    pub(super) fn prepare_to_compare(&mut self, progress: &Progress) -> Result<()> {
        if self.timeline.simulation().size.is_none() {
            refuse!("live comparison needs a finite board; on the unbounded plane, use `soupglass compare`");
        }
        let options = &self.timeline.setup().options;
        if options.kind == EngineKind::Auto
            && self.timeline.set_engine(options.with_kind(EngineKind::Gpu), progress).is_err()
        {
            progress.check()?;
        }
        Ok(())
    }

    pub fn verification(&self) -> Option<LockstepReport> {
        let (jumps, lockstep) = self.lockstep.as_ref()?;
        let is_current = *jumps == self.timeline.jumps();
        Some(if is_current { lockstep.state.clone() } else { LockstepChecker::new(self.timeline.simulation()).state })
    }

    /// The checker's last result, if it is of the board that is showing.
    fn checked(&self) -> Option<&Checked> {
        let (jumps, lockstep) = self.lockstep.as_ref()?;
        lockstep.checked.as_ref().filter(|_| *jumps == self.timeline.jumps())
    }

    pub(super) fn mismatch(&self) -> Option<&LiveMismatch> {
        self.mismatch.as_ref()
    }

    pub(super) fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.analysis.ending(&self.timeline)
    }

    pub(super) fn request_count(&mut self) -> Result<()> {
        self.analysis.request_count(&mut self.timeline)
    }

    pub(super) fn take_count(&mut self) -> bool {
        self.analysis.take_count(&self.timeline)
    }

    pub(super) fn suspects_cycle(&self) -> bool {
        self.analysis.suspects_cycle(&self.timeline) && !self.timeline.is_wrong()
    }

    pub(super) fn confirm_cycle(&mut self, progress: &Progress) -> Result<()> {
        self.analysis.confirm_cycle(&self.timeline, progress)
    }

    pub(super) fn give_up_on_cycles(&mut self) {
        self.analysis.give_up_on_cycles();
    }

    pub(super) fn view(&self) -> View {
        self.presenter.view()
    }

    pub(super) fn set_view(&mut self, view: View) {
        self.presenter = Presenter::new(view);
        self.timeline.keep_lookback(view == View::Activity);
    }

    pub(super) fn needs_death_times(&self) -> bool {
        self.presenter.needs_death_times(&self.timeline)
    }

    pub(super) fn find_death_times(&mut self, progress: &Progress) -> Result<()> {
        self.presenter.find_death_times(&mut self.timeline, progress)
    }

    pub(super) fn layer(&mut self, visible: VisibleArea, display: Option<&Gpu>) -> Result<Arc<Layer>> {
        self.presenter.layer(&mut self.timeline, visible, display)
    }

    /// The search's turns up to `generation`, in a view that times the flood.
    pub(super) fn turns_layer(&self, visible: VisibleArea, generation: u128) -> Option<Arc<Layer>> {
        self.presenter.turns_layer(&self.timeline, visible, Some(generation))
    }

    /// What goes beside `main`: the checker's board in the same colours, or else the search's turns.
    pub(super) fn layer_beside(&self, main: &Arc<Layer>, visible: VisibleArea) -> Result<Option<Arc<Layer>>> {
        if self.lockstep.is_none() {
            return Ok(self.presenter.turns_layer(&self.timeline, visible, None));
        }
        // Until something has been checked, both sides start from the same board.
        let Some(Checked { area, expected, differences }) = self.checked() else { return Ok(Some(main.clone())) };
        // Equal cells make an equal picture, and finished colours do not come from the engine's cells at all.
        Ok(Some(if differences.is_some() && main.shading != Shading::Colours {
            layers::like(main, expected, *area, visible)?
        } else if main.board == Some(*area) {
            main.clone()
        } else {
            main.clipped_to(*area)
        }))
    }

    /// The cells that are not as the expected board or the checker has them, if there are any.
    pub(super) fn differences(&mut self, visible: VisibleArea) -> Result<Option<(Difference, Arc<Layer>)>> {
        let differences = match &mut self.answer {
            Some(answer) => answer.differences(&mut self.timeline)?,
            None => self.checked().and_then(|checked| checked.differences.as_ref()),
        };
        Ok(differences.map(|differences| (differences.summary, differences.layer(visible))))
    }

    pub(super) fn set_answer(&mut self, answer: Option<ExpectedBoard>) {
        self.answer = answer;
    }

    pub(super) fn answer_file(&self) -> Option<&ExpectedFile> {
        self.answer.as_ref().map(|answer| &answer.file)
    }

    pub(super) fn pass_report(&self) -> Option<PassReport> {
        self.presenter.pass_report(&self.timeline)
    }

    pub(super) fn probe(&mut self, cell: [i128; 2]) -> Result<Option<(State, Option<CellOutcome>)>> {
        self.presenter.probe(&mut self.timeline, cell)
    }

    pub(super) fn busiest_region(&mut self, progress: &Progress) -> Result<Rect> {
        self.timeline.keep_lookback(true);
        let region = self
            .timeline
            .recover_lookback(progress)
            .and_then(|()| busiest::busiest_region(&mut self.timeline, &mut self.visited));
        self.timeline.keep_lookback(self.view() == View::Activity);
        region
    }
}
