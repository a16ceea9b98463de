//! Adds the methods that change a [`Timeline`]'s board, and that undo and redo the changes. Each
//! change is recorded as an *entry* in the history. A *gesture* is one action of the user, such as
//! a brush stroke, whose edits are undone together. Undo is quickest with *patches*, which are
//! copies of the cells that an edit overwrote. Without them, it replays the history from a
//! *checkpoint*, which is a copy of the whole board.

use super::edit::{Edit, Part, Patch};
use super::entry::{Change, Entry, Revision};
use super::history::Undone;
use super::{Moment, Timeline};
use crate::error::refuse;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{Result, Rule, memory};

/// The most bytes of patches that one edit keeps, if a replay could also undo it.
const PATCH_BYTES: u128 = 16 << 20;
/// The most parts (rectangles) of an edit that gets no checkpoint before it. A larger edit gets
/// one, so that undoing it is quick.
const PARTS_OF_A_LARGE_EDIT: usize = 64;

/// The side effects of a change that the user should be told about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EditWarnings {
    /// Whether the change was made on a rewound board, and replaced edits that came later.
    pub displaces_later_edits: bool,
    /// Whether the history was full, so that the earlier changes can no longer be undone.
    pub forgets_earlier_changes: bool,
}

impl Timeline {
    /// Makes an edit, and records it if it changed any cell. Edits with the same `gesture` number
    /// are undone together. After a failure, the board is either unchanged or marked as needing
    /// repair.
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

    /// Drops the history before the current moment if the entries take more than half of its
    /// memory, and returns whether it did. It does so only at the start of a gesture, so the last
    /// gesture can always be undone.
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

    /// Returns how many bytes of patches an edit of `parts` may keep. If there is no checkpoint to
    /// replay from, every patch must be kept, and an edit that is too large for that is refused.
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
            let cap = memory::format_bytes(self.setup.history_cap);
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
        // A change of rule starts a new engine, so a failure leaves the old one untouched.
        change.apply(&mut self.simulation, &self.setup, progress)?;
        Ok(self.record(change, None, None))
    }

    /// Takes barrier death straight to its fixed point, where no more cells can die. If the board
    /// is already there, nothing is recorded, so its number of turns stays known.
    pub fn solve(&mut self, progress: &Progress) -> Result<EditWarnings> {
        if self.simulation.rule.dynamics() == Dynamics::Stepping {
            refuse!("only barrier death has a fixed point to solve for");
        }
        // If the solve is cancelled halfway, the board is restored from this checkpoint.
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

    /// Records a change that has just been made. It replaces any entries after the current moment.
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

    /// Undoes the last gesture or other change, and moves the board to the generation in which it
    /// was made.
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

    /// Redoes the last change that was undone, and moves the board to its generation. If this is
    /// cancelled late, the change is back in the history but the board has not yet reached it.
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

    /// Undoes any solves (jumps to the fixed point) at the end of the history.
    pub fn undo_solving(&mut self, progress: &Progress) -> Result<()> {
        while self.history.entries.last().is_some_and(Entry::is_solve) {
            self.undo(progress)?;
        }
        Ok(())
    }

    /// Appends `entries` to a history that has just been cut, as changes that are yet to be
    /// replayed.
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

/// Restores the cells that an edit overwrote. Patches may overlap, so the last is written first.
fn write_back(simulation: &mut crate::Simulation, patches: &[Patch]) -> Result<()> {
    for patch in patches.iter().rev() {
        simulation.write(&patch.cells, patch.x, patch.y)?;
    }
    Ok(())
}
