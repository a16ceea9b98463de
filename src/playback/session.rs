//! Defines [`Session`], which holds one board with its history, counts, view and comparison. The
//! window's worker thread and `soupglass render` both run and draw a board through it. A *flood* is
//! a run of the barrier death rule, which *settles* when no more cells can die. In a *race*, two
//! engines run copies of the board. In the *lockstep* check, a second engine repeats each step. A
//! *mismatch* is a disagreement between two engines. `panes.rs` has the methods that draw a session.

use super::analysis::Analysis;
use super::compare::comparer::Comparer;
use super::timeline::setup::Setup;
use super::timeline::{Origin, Timeline};
use super::view::busiest;
use super::view::motion::MotionSurvey;
use super::view::presenter::Presenter;
use crate::Result;
use crate::board::Rect;
use crate::progress::Progress;
use crate::render::View;

/// One board, with everything that is derived from it. Callers may change `timeline` directly,
/// because the other parts notice such changes by themselves.
pub(crate) struct Session {
    pub timeline: Timeline,
    pub analysis: Analysis,
    pub presenter: Presenter,
    pub comparer: Comparer,
    pub motion: MotionSurvey,
    /// The regions that [`Self::busiest_region`] has returned since its tour last started.
    visited: Vec<Rect>,
}

impl Session {
    pub fn new(origin: Origin, setup: Setup, view: View, progress: &Progress) -> Result<Self> {
        let setup = Setup {
            keeps_lookback: view == View::Activity,
            ..setup
        };
        let mut timeline = Timeline::new(origin, setup, progress)?;
        let generation = timeline.generation();
        let analysis = Analysis::new(timeline.store(), generation)?;
        Ok(Self::from_parts(timeline, analysis, view))
    }

    pub fn from_parts(timeline: Timeline, analysis: Analysis, view: View) -> Self {
        Self {
            timeline,
            analysis,
            presenter: Presenter::new(view),
            comparer: Comparer::default(),
            motion: MotionSurvey::default(),
            visited: Vec::new(),
        }
    }

    /// Advances the board by `generations`. If the board has been rewound, the edits that were made
    /// in those generations are replayed. It stops early if a flood settles or a mismatch is found.
    pub fn advance(&mut self, generations: u128, progress: &Progress) -> Result<()> {
        self.comparer.advance(
            &mut self.timeline,
            generations,
            self.presenter.view(),
            progress,
        )
    }

    /// Times a settled flood against the reference engine's breadth-first search, if the lockstep
    /// check or the pass view is on. The lockstep check also compares their cells.
    pub fn check_fixed_point(&mut self, progress: &Progress) -> Result<()> {
        self.comparer
            .check_fixed_point(&mut self.timeline, self.presenter.view(), progress)
    }

    /// Moves the board to an earlier or later generation. If it is cancelled while it runs
    /// forwards, the board stays at the generation that it has reached.
    pub fn seek(&mut self, generation: u128, progress: &Progress) -> Result<()> {
        let goal = self.timeline.moment(generation);
        if !self.timeline.is_quickest_by_running(goal) {
            // Only generations that have been reached before are restored. Later ones are run
            // below, because a flood may settle in them, and the lockstep check must see them.
            self.timeline.restore(
                self.timeline
                    .moment(generation.min(self.timeline.span()[1])),
                progress,
            )?;
            self.timeline.checkpoint_if_due(&Progress::default())?;
        }
        let ahead = generation - self.timeline.generation();
        progress.begin(ahead);
        let advanced = self.advance(ahead, progress);
        self.analysis.note_jump_to(self.timeline.generation());
        advanced
    }

    pub fn view(&self) -> View {
        self.presenter.view()
    }

    /// Switches to `view`, and drops whatever was computed for the old view.
    pub fn set_view(&mut self, view: View) {
        self.presenter = Presenter::new(view);
        self.timeline.keep_lookback(view == View::Activity);
    }

    /// Returns a number that grows whenever what is drawn may have changed.
    pub fn picture_version(&self) -> u64 {
        self.timeline.version() + self.comparer.race_steps
    }

    /// Returns the next region in a tour of the regions where the most cells change. Change is
    /// measured against the lookback (the cells of two generations ago), which is kept meanwhile.
    pub fn busiest_region(&mut self, progress: &Progress) -> Result<Rect> {
        self.timeline.keep_lookback(true);
        let region = self
            .timeline
            .recover_lookback(progress)
            .and_then(|()| busiest::busiest_region(&mut self.timeline, &mut self.visited));
        self.timeline.keep_lookback(self.view() == View::Activity);
        region
    }
}
