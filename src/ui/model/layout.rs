//! Which parts of the interface are showing.

use crate::ui::action::Tab;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub tab: Tab,
    /// Whether the menus, the side panel and the transport controls are showing.
    pub shows_panel: bool,
    pub shows_plot: bool,
    pub shows_magnifier: bool,
    /// Whether a comparison has two panes.
    pub is_side_by_side: bool,
    pub reduces_flicker: bool,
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
        }
    }

    pub fn shows_census(&self) -> bool {
        self.tab == Tab::Census && self.shows_panel
    }
}
