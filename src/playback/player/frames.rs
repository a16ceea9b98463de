//! Answers the window's last look, remaking only the pictures that are out of date.

use super::Player;
use crate::Result;
use crate::render::{Layer, View, VisibleArea};
use std::sync::Arc;
use std::time::Instant;

impl Player {
    fn layer(&mut self, visible: Option<VisibleArea>) -> Result<Option<Arc<Layer>>> {
        visible.map(|visible| self.session.layer(visible, self.display.as_ref())).transpose()
    }

    pub(super) fn draw(&mut self) -> Result<()> {
        let Some(look) = self.wanted else { return Ok(()) };
        if self.session.lacks_death_times() {
            let found = self.shared.task("Timing the flood", None, |progress| self.session.find_death_times(progress));
            found.inspect_err(|_| self.session.set_view(View::Density))?;
        }
        let (version, started, shown) = (self.session.version, Instant::now(), self.shown);
        let is_stale = self.drawing.is_due(version, !self.is_running);
        let is_minimap_stale = look.minimap.is_some() && self.minimap.is_due(version, !self.is_running);
        if !is_stale && !is_minimap_stale && look == shown {
            return Ok(());
        }
        (self.wanted, self.shown) = (None, look);
        if is_stale || (look.main, look.shows_checker) != (shown.main, shown.shows_checker) {
            self.drawing.version = Some(version);
            self.frame.main = self.layer(look.main)?;
            let beside = look.main.filter(|_| look.shows_checker);
            // Until something has been checked, both sides start from the same board.
            let has_checked = self.session.verifier.as_ref().is_some_and(|verifier| verifier.checked.is_some());
            self.frame.checker = beside.and_then(|visible| {
                if has_checked { self.session.checker_layer(visible, false) } else { self.frame.main.clone() }
            });
            self.frame.differences = look.main.and_then(|visible| self.session.checker_layer(visible, true));
            self.drawing.done(version, started, 1);
        }
        if is_stale || look.magnifier != shown.magnifier {
            self.frame.magnifier = self.layer(look.magnifier)?;
        }
        if is_stale || look.probe != shown.probe {
            let probed = look.probe.map(|place| self.session.probe(place)).transpose()?.flatten();
            self.frame.probe = look.probe.zip(probed).map(|(place, (cell, fate))| (place, cell, fate));
        }
        if is_minimap_stale || look.minimap != shown.minimap {
            let started = Instant::now();
            self.minimap.version = Some(version);
            self.frame.minimap = self.layer(look.minimap)?;
            self.minimap.done(version, started, 20);
        }
        let (frame, status) = (self.frame.clone(), self.status());
        self.posted = Some(status.clone());
        self.post_with(|news| (news.frame, news.status) = (Some(frame), Some(status)));
        Ok(())
    }
}
