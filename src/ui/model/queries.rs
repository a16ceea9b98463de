//! Works out facts that the widgets and the window show, such as the title, from the parts of the
//! model. The model's `status` is the last report of the *worker*, the thread that runs the board,
//! so some answers also count requests that the worker has not finished.

use super::Model;
use super::dialogs::Question;
use super::export::ImageSource;
use super::labels::Labels;
use crate::board::DifferingCell;
use crate::playback::{Command, Speed};
use crate::render::View;
use crate::rule::Dynamics;
use crate::ui::action::Switch;
use crate::{Fill, Rule};

impl Model {
    /// Returns whether closing would lose edits. It errs towards yes while the worker still has
    /// edits to make.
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

    /// Returns the rule that the user has asked for last.
    pub fn rule(&self) -> Rule {
        super::rules::coming_rule(&self.status, &self.requests)
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        match switch {
            Switch::Panel => self.layout.shows_panel,
            Switch::Help => self.dialogs.question == Some(Question::Help),
            Switch::Plot => self.layout.shows_plot,
            Switch::Magnifier => self.layout.shows_magnifier,
            Switch::SideBySide => self.layout.is_side_by_side,
            Switch::ReducedFlicker => self.layout.reduces_flicker,
            Switch::Fullscreen => self.layout.is_fullscreen,
            Switch::Ambient => self.ambient.is_some(),
            Switch::AutoFit => self.viewport.is_auto_fitting(),
        }
    }

    /// Returns the view that is showing. Another stands in for one that does not suit the rule or
    /// the comparison.
    pub fn view(&self) -> View {
        self.status
            .compare
            .kind()
            .drawn_view(self.status.view, self.status.rule)
    }

    /// Returns the views that can be shown now. The view of GPU passes also needs a GPU.
    pub fn views(&self) -> Vec<View> {
        let is_drawn = |view: &View| {
            self.status
                .compare
                .kind()
                .drawn_view(*view, self.status.rule)
                == *view
        };
        let has_passes = |view: &View| *view != View::Pass || self.compare.has_gpu;
        View::ALL
            .iter()
            .copied()
            .filter(is_drawn)
            .filter(has_passes)
            .collect()
    }

    /// Returns whether the board is shown in two panes, side by side.
    pub fn is_split(&self) -> bool {
        self.layout.is_split(&self.status)
    }

    /// Returns the place in the list of differing cells that the user has stepped to, and that cell.
    pub fn chosen_difference(&self) -> Option<(usize, DifferingCell)> {
        let cells = &self.frame.differing_cells;
        let index = self
            .compare
            .difference_index
            .min(cells.len().checked_sub(1)?);
        Some((index, cells[index]))
    }

    pub fn labels(&self) -> Labels<'_> {
        Labels::new(&self.frame, &self.tools, &self.viewport)
    }

    pub fn image_source(&self) -> ImageSource<'_> {
        ImageSource::new(
            &self.status,
            &self.viewport,
            &self.tools,
            &self.preferences,
            self.layout,
        )
    }

    /// Returns the pattern's own name, or else its file's name, or else a description of its fill.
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

    /// Returns the text of the window's title bar, which starts with `*` if edits are unsaved.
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
