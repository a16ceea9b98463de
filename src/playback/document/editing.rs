//! Adds the methods that change a [`Document`]'s board or copy from it. The board's timeline makes
//! each change and records it for undo. These methods add the notices that tell the user about side
//! effects, such as cells that a new rule cannot keep.

use super::{Document, clipboard};
use crate::board::Rect;
use crate::playback::timeline::EditWarnings;
use crate::playback::timeline::edit::Edit;
use crate::progress::Progress;
use crate::{Result, Rule};

impl Document {
    /// Takes barrier death straight to its fixed point, where no more cells can die.
    pub fn solve(&mut self, progress: &Progress) -> Result<()> {
        let warnings = self.session.timeline.solve(progress)?;
        self.notify_of_warnings(warnings);
        Ok(())
    }

    pub fn set_rule(&mut self, rule: Rule, progress: &Progress) -> Result<()> {
        let timeline = &mut self.session.timeline;
        let before = timeline.store().counts()?;
        let loses_barriers = !rule.has_barriers() && before.barriers > 0;
        let has_fewer_states = rule.last_age() < timeline.simulation().rule.last_age();
        let warnings = timeline.set_rule(rule, progress)?;
        let loses_states =
            has_fewer_states && timeline.store().counts()?.population < before.population;
        self.notify_of_warnings(warnings);
        if loses_states {
            self.notify(format!(
                "cells in states that {rule} does not have are now dead; undo brings them back"
            ));
        }
        if loses_barriers {
            self.notify(format!(
                "{} has no barriers, so they are now dead cells; undo brings them back",
                rule.family_name()
            ));
        }
        Ok(())
    }

    /// Makes an edit. Edits with the same `gesture` number are undone together.
    pub fn edit(&mut self, edit: &Edit, gesture: u64, progress: &Progress) -> Result<()> {
        let warnings = self.session.timeline.edit(edit, gesture, progress)?;
        self.notify_of_warnings(warnings);
        Ok(())
    }

    fn notify_of_warnings(&mut self, warnings: EditWarnings) {
        if warnings.displaces_later_edits {
            self.notify("this replaces the edits that came later; undo brings them back");
        }
        if warnings.forgets_earlier_changes {
            self.notify("the history was full, so it starts again here; earlier edits stay, but cannot be undone");
        }
    }

    /// Returns the cells of `area` as text for the clipboard, or refuses if the text is longer than
    /// `max_bytes`.
    pub fn copy(&mut self, area: Rect, max_bytes: usize) -> Result<String> {
        let rule = self.session.timeline.simulation().rule;
        clipboard::text_of(self.session.timeline.store(), rule, area, max_bytes)
    }
}
