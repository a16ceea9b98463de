//! Records which parts of the interface are showing. The user's actions change it through
//! `Model::apply`, and the widgets read it when they lay out a frame.

use crate::playback::{CompareMode, Status};
use crate::render::View;
use crate::ui::action::Tab;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The page that the side panel is on.
    pub tab: Tab,
    /// Whether the menus, the toolbar, the side panel and the transport controls are showing.
    pub shows_panel: bool,
    pub shows_plot: bool,
    pub shows_magnifier: bool,
    /// Whether the lockstep check and the view of GPU passes show two panes, rather than one.
    pub is_side_by_side: bool,
    /// Whether changes on the board fade in, and the census page's pictures stand still.
    pub reduces_flicker: bool,
    /// Whether the user has asked for the full screen. Ambient mode fills the screen in any case.
    pub is_fullscreen: bool,
    /// Whether the window opens in ambient mode.
    pub starts_ambient: bool,
}

impl Layout {
    pub fn new(shows_plot: bool, reduces_flicker: bool) -> Self {
        Self {
            tab: Tab::Board,
            shows_panel: true,
            shows_plot,
            shows_magnifier: true,
            is_side_by_side: true,
            reduces_flicker,
            is_fullscreen: false,
            starts_ambient: false,
        }
    }

    /// Returns whether the board is shown in two panes, side by side.
    pub fn is_split(&self, status: &Status) -> bool {
        match status.compare {
            CompareMode::Race(_) => true,
            CompareMode::Lockstep(_) => self.is_side_by_side,
            CompareMode::Off if status.view.shows_textures(status.rule) => true,
            CompareMode::Off => self.is_side_by_side && status.view == View::Pass,
            CompareMode::Expected(_) => false,
        }
    }

    pub fn shows_search(&self) -> bool {
        self.tab == Tab::Search && self.shows_panel
    }

    pub fn shows_census(&self) -> bool {
        self.tab == Tab::Census && self.shows_panel
    }
}
