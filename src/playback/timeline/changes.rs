//! Changing the board, and taking changes back.

use super::edit::{Edit, Part, Patch};
use super::entry::{Change, Entry, Revision};
use super::history::Undone;
use super::{Moment, Timeline};
use crate::error::refuse;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{Result, Rule, memory};

/// The most that one edit keeps of what it overwrote, where a replay could undo it too.
const PATCH_BYTES: u128 = 16 << 20;
/// An edit of more parts than this gets a checkpoint first, so that taking it back is quick.
const PARTS_OF_A_LARGE_EDIT: usize = 64;

/// What a change has cost the user, who should be told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EditWarnings {
    pub displaces_later_edits: bool,
    pub forgets_earlier_changes: bool,
}

impl Timeline {
    /// Edits of one gesture are undone together. After a failure the board is as it was, or needs repair.
    pub fn edit(&mut self, edit: &Edit, gesture: u64, progress: &Progress) -> Result<EditWarnings> {
        let parts = edit.parts(&mut self.simulation)?;
        let forgets_earlier_changes = self.make_room_for_gesture(gesture, progress)?;
        if parts.len() > PARTS_OF_A_LARGE_EDIT {
            self.checkpoint(progress)?;
        }
        let patch_budget = self.patch_budget(&parts)?;

        let started = self.setup.clock.now();
        let (mut overwritten, mut bytes) = (Vec::new(), 0);
        progress.begin(parts.len() as u128);
        let integrity = self.integrity;
        let made = self.changing(|timeline| {
            edit.apply(&parts, &mut timeline.simulation, progress, |patch| {
                bytes += patch.cells.bytes();
                if bytes <= patch_budget {
                    overwritten.push(patch);
                }
            })
        });
        let overwritten = (bytes <= patch_budget).then_some(overwritten);
        if let Err(error) = made {
            if overwritten.is_some_and(|patches| write_back(&mut self.simulation, &patches).is_ok())
            {
                self.integrity = integrity;
            }
            return Err(error);
        }
        self.work += self.setup.clock.since(started);
        let mut warnings = EditWarnings::default();
        if bytes > 0 {
            warnings = self.record(Change::Edit(edit.clone()), Some(gesture), overwritten);
        }
        Ok(EditWarnings {
            forgets_earlier_changes,
            ..warnings
        })
    }

    /// Forgets the past if its entries fill half the history. That is never done within a gesture, so the
    /// last one can always be undone. Returns whether it was done.
    fn make_room_for_gesture(&mut self, gesture: u64, progress: &Progress) -> Result<bool> {
        let is_new = self
            .past()
            .last()
            .is_some_and(|entry| entry.gesture != Some(gesture));
        if !is_new || self.is_wrong() || self.history.entry_bytes() <= self.setup.history_cap / 2 {
            return Ok(false);
        }
        progress.check()?;
        self.history.forget_before(self.now());
        self.applied = 0;
        self.note_jump();
        self.checkpoint(&Progress::default())?;
        Ok(true)
    }

    /// How many bytes of overwritten cells to keep. Refuses an edit that nothing could take back.
    fn patch_budget(&self, parts: &[Part]) -> Result<u128> {
        if self.history.reaches(self.now()) {
            return Ok(PATCH_BYTES);
        }
        let cells: i128 = parts
            .iter()
            .map(|part| part.area.width * part.area.height)
            .sum();
        let bytes = cells as u128 / 8 * u128::from(self.simulation.rule.requirements().planes());
        if bytes > PATCH_BYTES.max(self.setup.history_cap / 2) {
            let cap = memory::describe(self.setup.history_cap);
            refuse!(HistoryTooSmall: "that edit is too large to be undone within the {cap} kept for history");
        }
        Ok(u128::MAX)
    }

    pub fn set_rule(&mut self, rule: Rule, progress: &Progress) -> Result<EditWarnings> {
        if rule == self.simulation.rule {
            return Ok(EditWarnings::default());
        }
        let fixed_edges = rule.requirements().fixed_edges;
        if fixed_edges.is_some() && self.simulation.size.is_none() {
            refuse!(
                "{} needs a finite board; make a new one",
                rule.family_name()
            );
        }
        let change = Change::Rule(rule, fixed_edges.unwrap_or(self.history.chosen_edges));
        // This replaces the engine whole, or not at all.
        change.apply(&mut self.simulation, &self.setup, progress)?;
        Ok(self.record(change, None, None))
    }

    /// Jumps to the fixed point. If the board is there already, its turn stays known.
    pub fn solve(&mut self, progress: &Progress) -> Result<EditWarnings> {
        if self.simulation.rule.dynamics() == Dynamics::Stepping {
            refuse!("only barrier death has a fixed point to solve for");
        }
        // A solve that is cancelled halfway is taken back from here.
        self.checkpoint(progress)?;
        let (before, started) = (self.store().counts()?, self.setup.clock.now());
        let after = self.changing(|timeline| {
            Change::Solve.apply(&mut timeline.simulation, &timeline.setup, progress)?;
            timeline.store().counts()
        })?;
        let time = self.setup.clock.since(started);
        self.history.time += time;
        self.work += time;
        Ok(if after == before {
            EditWarnings::default()
        } else {
            self.record(Change::Solve, None, None)
        })
    }

    /// Adds a change that has just been made, in place of whatever came after this moment.
    fn record(
        &mut self,
        change: Change,
        gesture: Option<u64>,
        overwritten: Option<Vec<Patch>>,
    ) -> EditWarnings {
        let (now, cap) = (self.now(), self.setup.history_cap);
        let displaced = self.history.cut(now);
        let warnings = EditWarnings {
            displaces_later_edits: displaced.iter().any(Entry::is_edit),
            ..EditWarnings::default()
        };
        let id = Revision::unique();
        self.history.entries.push(Entry {
            id,
            generation: now.generation,
            gesture,
            change,
            overwritten,
            displaced,
        });
        self.history.undone.clear();
        self.applied += 1;
        self.note_jump();
        if self
            .history
            .checkpoints
            .first()
            .is_some_and(|first| first.applied == 0)
        {
            self.history.drop_patches(cap / 4);
        }
        self.history.make_room(0, cap, now);
        warnings
    }

    /// Goes back to just before the last change, in time too.
    pub fn undo(&mut self, progress: &Progress) -> Result<()> {
        let entries = &self.history.entries;
        let Some(last) = entries.last() else {
            refuse!("there is nothing to undo")
        };
        let count = match last.gesture {
            Some(_) => entries
                .iter()
                .rev()
                .take_while(|entry| entry.gesture == last.gesture)
                .count(),
            None => 1,
        };
        let applied = entries.len() - count;
        let start = Moment {
            generation: entries[applied].generation,
            applied,
        };
        let can_write_back = start.generation == self.generation()
            && self.is_past_all_changes()
            && entries[applied..]
                .iter()
                .all(|entry| entry.overwritten.is_some());
        if can_write_back {
            progress.check()?;
            self.changing(|timeline| {
                for entry in timeline.history.entries[applied..].iter().rev() {
                    write_back(
                        &mut timeline.simulation,
                        entry.overwritten.as_deref().unwrap_or_default(),
                    )?;
                }
                Ok(())
            })?;
            self.applied = applied;
            self.note_jump();
        } else {
            self.restore(start, progress)?;
        }
        let mut entries = self.history.cut(start);
        self.extend(std::mem::take(&mut entries[0].displaced));
        self.history.undone.push(Undone { start, entries });
        Ok(())
    }

    /// If this is cancelled late, the change is back on the timeline but the board has not yet reached it.
    pub fn redo(&mut self, progress: &Progress) -> Result<()> {
        let Some(&Undone { start, .. }) = self.history.undone.last() else {
            refuse!("there is nothing to redo")
        };
        if start != self.now() {
            self.restore(start, progress)?;
        }
        progress.check()?;
        let Undone { mut entries, .. } = self.history.undone.pop().expect("it was there just now");
        entries[0].displaced = self.history.cut(start);
        self.extend(entries);
        self.run_to(
            Moment {
                generation: self.history.furthest,
                applied: self.history.entries.len(),
            },
            progress,
        )
    }

    /// Takes back any jumps to the fixed point that end the timeline.
    pub fn undo_solving(&mut self, progress: &Progress) -> Result<()> {
        while self.history.entries.last().is_some_and(Entry::is_solve) {
            self.undo(progress)?;
        }
        Ok(())
    }

    /// Puts entries back as the future of a history that has just been cut.
    fn extend(&mut self, entries: Vec<Entry>) {
        if let Some(last) = entries.last() {
            self.history.furthest = last.generation;
        }
        self.history.entries.extend(entries);
        debug_assert!(
            self.history
                .entries
                .is_sorted_by_key(|entry| entry.generation)
        );
    }
}

fn write_back(simulation: &mut crate::Simulation, patches: &[Patch]) -> Result<()> {
    for patch in patches.iter().rev() {
        simulation.write(&patch.cells, patch.x, patch.y)?;
    }
    Ok(())
}
