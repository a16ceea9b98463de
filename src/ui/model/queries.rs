//! Facts that the widgets show, worked out from the parts of the model.

use super::Model;
use super::dialogs::Question;
use super::export::ImageSource;
use super::labels::Labels;
use crate::Fill;
use crate::playback::{Command, CompareMode, Speed};
use crate::render::View;
use crate::rule::Dynamics;
use crate::ui::action::Switch;

impl Model {
    /// Whether closing would lose edits. It errs towards yes while the worker has edits still to make.
    pub fn has_unsaved_edits(&self) -> bool {
        self.status.has_unsaved_edits || self.requests.may_change_edits()
    }

    /// Returns the speed that the user has asked for last.
    pub fn speed(&self) -> Speed {
        let pending = self.requests.latest(|command| {
            if let Command::Speed(speed) = command {
                Some(*speed)
            } else {
                None
            }
        });
        pending.unwrap_or(self.status.speed)
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        match switch {
            Switch::Panel => self.layout.shows_panel,
            Switch::Help => self.dialogs.question == Some(Question::Help),
            Switch::Plot => self.layout.shows_plot,
            Switch::Magnifier => self.layout.shows_magnifier,
            Switch::SideBySide => self.layout.is_side_by_side,
            Switch::ReducedFlicker => self.layout.reduces_flicker,
            Switch::AutoFit => self.viewport.is_auto_fitting(),
        }
    }

    /// The view that is showing: one that does not suit the rule shows as density.
    pub fn view(&self) -> View {
        Some(self.status.view)
            .filter(|view| view.suits(self.status.rule))
            .unwrap_or(View::Density)
    }

    /// The views that suit the board, on this machine.
    pub fn views(&self) -> Vec<View> {
        let has_passes = |view: &View| *view != View::Pass || self.compare.has_gpu;
        View::ALL
            .iter()
            .copied()
            .filter(|view| view.suits(self.status.rule))
            .filter(has_passes)
            .collect()
    }

    /// Whether the canvas has two panes.
    pub fn is_split(&self) -> bool {
        match self.status.compare {
            CompareMode::Race(_) => true,
            CompareMode::Lockstep(_) => self.layout.is_side_by_side,
            CompareMode::Off => self.layout.is_side_by_side && self.view() == View::Pass,
            CompareMode::Expected(_) => false,
        }
    }

    pub fn labels(&self) -> Labels<'_> {
        Labels::new(&self.frame, &self.tools, &self.viewport)
    }

    pub fn image_source(&self) -> ImageSource<'_> {
        ImageSource::new(&self.status, &self.viewport, &self.tools, &self.preferences)
    }

    pub fn board_name(&self) -> String {
        let status = &self.status;
        let file_name = status
            .file
            .as_ref()
            .and_then(|(path, _)| path.file_name())
            .map(|name| name.to_string_lossy().into_owned());
        let unnamed = match status.recipe.map(|recipe| recipe.fill) {
            Some(Fill::Random) if status.rule.dynamics() == Dynamics::Flooding => "A random flood",
            Some(Fill::Random) => "A random soup",
            Some(Fill::Maze) => "A maze",
            Some(Fill::Spiral) => "A spiral",
            Some(Fill::Serpentine) => "A serpentine",
            Some(Fill::Empty) | None => "Untitled",
        };
        status.name.clone().or(file_name).unwrap_or(unnamed.into())
    }

    /// What the window's title bar says.
    pub fn title(&self) -> String {
        let file_name = self
            .status
            .file
            .as_ref()
            .and_then(|(path, _)| path.file_name());
        let name = match (file_name, &self.status.name, self.status.size) {
            (Some(file_name), ..) => file_name.to_string_lossy().into_owned(),
            (None, Some(name), _) => name.clone(),
            (None, None, Some(size)) => size.to_string(),
            (None, None, None) => "Unbounded".into(),
        };
        let edited = if self.has_unsaved_edits() { "*" } else { "" };
        format!("{edited}{name}, {} - Soupglass", self.status.rule)
    }
}
