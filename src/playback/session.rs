//! One board with everything that follows it: its history, its counts, its view and its comparison.
//!
//! The window's worker and `soupglass render` both run and draw a board through a [`Session`].

use super::analysis::Analysis;
use super::compare::comparer::{CompareKind, Comparer};
use super::compare::lockstep::Checked;
use super::timeline::setup::Setup;
use super::timeline::{Origin, Timeline};
use super::view::presenter::Presenter;
use super::view::{busiest, layers};
use crate::Result;
use crate::board::Rect;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::render::{Layer, Shading, View, VisibleArea};
use std::sync::Arc;

/// The timeline may be changed directly, because the other parts notice that by themselves.
pub(crate) struct Session {
    pub timeline: Timeline,
    pub analysis: Analysis,
    pub presenter: Presenter,
    pub comparer: Comparer,
    /// The busy regions that the camera has visited since its tour of them last started.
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
            visited: Vec::new(),
        }
    }

    /// Runs the board on, and replays any edits that were made in that span before a rewind. It
    /// stops early where a flood settles or a mismatch is found.
    pub fn advance(&mut self, generations: u128, progress: &Progress) -> Result<()> {
        self.comparer.advance(
            &mut self.timeline,
            generations,
            self.presenter.view(),
            progress,
        )
    }

    pub fn check_fixed_point(&mut self, progress: &Progress) -> Result<()> {
        self.comparer
            .check_fixed_point(&mut self.timeline, self.presenter.view(), progress)
    }

    /// Goes to a generation in either direction. A jump ahead that is cancelled stays where it got to.
    pub fn seek(&mut self, generation: u128, progress: &Progress) -> Result<()> {
        let goal = self.timeline.moment(generation);
        if !self.timeline.is_next_stop(goal) {
            // Beyond what has been reached, a flood may settle, and the generations want checking.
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

    pub fn set_view(&mut self, view: View) {
        self.presenter = Presenter::new(view);
        self.timeline.keep_lookback(view == View::Activity);
    }

    /// Returns a number that grows whenever what is drawn may have changed.
    pub fn picture_version(&self) -> u64 {
        self.timeline.version() + self.comparer.race_steps
    }

    /// Draws the board, or in a race the board of its first side.
    pub fn layer(&mut self, visible: VisibleArea, display: Option<&Gpu>) -> Result<Arc<Layer>> {
        self.layer_of_side(0, visible, display)
    }

    fn layer_of_side(
        &mut self,
        side: usize,
        visible: VisibleArea,
        display: Option<&Gpu>,
    ) -> Result<Arc<Layer>> {
        let Some(race) = self.comparer.race_mut() else {
            return self.presenter.layer(&mut self.timeline, visible, display);
        };
        match self
            .presenter
            .turns_layer(&self.timeline, visible, Some(race.flood_generation(side)))
        {
            Some(layer) => Ok(layer),
            None => race.layer(side, visible, display),
        }
    }

    /// Draws the pane beside `main`: a race's second side, the lockstep checker's board, or else
    /// the turns of the breadth-first search.
    pub fn layer_beside(
        &mut self,
        main: &Arc<Layer>,
        visible: VisibleArea,
        display: Option<&Gpu>,
    ) -> Result<Option<Arc<Layer>>> {
        match self.comparer.kind() {
            CompareKind::Race => self.layer_of_side(1, visible, display).map(Some),
            CompareKind::Lockstep => self.checker_layer(main, visible).map(Some),
            CompareKind::Off | CompareKind::Expected => {
                Ok(self.presenter.turns_layer(&self.timeline, visible, None))
            }
        }
    }

    fn checker_layer(&self, main: &Arc<Layer>, visible: VisibleArea) -> Result<Arc<Layer>> {
        // Until something has been checked, both sides show the same board.
        let Some(Checked {
            area,
            expected,
            differences,
        }) = self.comparer.checked(&self.timeline)
        else {
            return Ok(main.clone());
        };
        // Equal cells make an equal picture, and a flood's colours do not come from the engine's cells.
        if differences.is_some() && main.shading != Shading::Colours {
            return layers::like(main, expected, *area, visible);
        }
        Ok(if main.board == Some(*area) {
            main.clone()
        } else {
            main.clipped_to(*area)
        })
    }

    /// Returns the next region in a tour of those where the most cells change.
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
