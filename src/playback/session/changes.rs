//! Changing a session's board, and taking changes back.

use super::Session;
use crate::board::Rect;
use crate::error::refuse;
use crate::format::{self, Format};
use crate::playback::edit::{self, Edit};
use crate::playback::history::{Change, Entry, History, Moment};
use crate::progress::Progress;
use crate::{Edges, Result, Rule, World};
use std::time::Instant;

impl Session {
    fn record(&mut self, change: Change, group: u64, progress: &Progress) -> Result<()> {
        let now = self.now();
        change.apply(&mut self.simulation, &|world| self.factory.start(world), progress)?;
        self.history.cut(now);
        self.history.undone.clear();
        self.history.entries.push(Entry { generation: now.generation, group, change });
        self.applied += 1;
        self.break_story();
        if self.history.entry_bytes() > self.history.cap / 2 || !self.history.make_room(0, now) {
            self.forgotten_edit = self.last_edit();
            (self.history, self.applied) = (History::new(&self.simulation.world()?, None, self.history.cap), 0);
        }
        Ok(())
    }

    fn record_alone(&mut self, change: Change, progress: &Progress) -> Result<()> {
        self.next_group += 1;
        self.record(change, self.next_group, progress)
    }

    /// Edits with the same `group`, which must be below 2^63, are undone together.
    pub fn edit(&mut self, edit: &Edit, group: u64) -> Result<()> {
        // On the plane, clearing need not look past the pattern.
        let is_clipped = self.simulation.size.is_some() || matches!(edit, Edit::Clear(_));
        let board = is_clipped.then(|| self.simulation.store().extent());
        edit.patches(board, self.simulation.rule.has_fixed_point(), |area, paint| {
            let change = edit::change(self.simulation.store(), area, paint)?;
            change.map_or(Ok(()), |change| self.record(change, group, &Progress::default()))
        })
    }

    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule == self.simulation.rule {
            return Ok(());
        }
        if rule.has_fixed_point() && self.simulation.size.is_none() {
            refuse!("barrier death needs a finite board; make a new one");
        }
        self.record_alone(
            Change::Rule(rule, if rule.has_fixed_point() { Edges::Dead } else { self.life_edges }),
            &Progress::default(),
        )
    }

    pub fn solve(&mut self, progress: &Progress) -> Result<()> {
        if !self.simulation.rule.has_fixed_point() {
            refuse!("only barrier death has a fixed point to solve for");
        }
        let started = Instant::now();
        if let Err(error) = self.record_alone(Change::Solve, progress) {
            // A flood stopped halfway is no turn of the puzzle.
            return self.rebuild(&Progress::default()).and(Err(error));
        }
        self.time += started.elapsed();
        self.notice_fixed_point(progress)
    }

    /// Goes back to just before the last change, in time too.
    pub fn undo(&mut self, progress: &Progress) -> Result<()> {
        let Some(group) = self.history.entries.last().map(|entry| entry.group) else {
            refuse!("there is nothing to undo")
        };
        let applied = self.history.entries.iter().rposition(|entry| entry.group != group).map_or(0, |index| index + 1);
        let (undoing, now) = (&self.history.entries[applied..], self.now());
        let goal = Moment { generation: undoing[0].generation, applied };
        if goal.generation == now.generation
            && now.applied == self.history.entries.len()
            && matches!(undoing[0].change, Change::Cells { .. })
        {
            for entry in undoing.iter().rev() {
                if let Change::Cells { x, y, before, .. } = &entry.change {
                    self.simulation.write(before, *x, *y)?;
                }
            }
            self.applied = applied;
            self.break_story();
        } else {
            self.restore(goal, progress)?;
        }
        let undone = self.history.cut(goal);
        self.history.undone.push(undone);
        Ok(())
    }

    pub fn redo(&mut self, progress: &Progress) -> Result<()> {
        let Some(span) =
            self.history.undone.last().and_then(|group| Some([group.first()?.generation, group.last()?.generation]))
        else {
            refuse!("there is nothing to redo");
        };
        self.seek(span[0], progress)?;
        self.history.cut(self.now());
        self.history.entries.extend(self.history.undone.pop().into_iter().flatten());
        self.advance(span[1] - self.simulation.generation, progress)
    }

    /// `area` as text that other programs paste: RLE as Golly writes it, or rows of barrier death.
    pub fn clipboard_text(&mut self, area: Rect) -> Result<String> {
        let Some(area) = area.intersection(self.simulation.store().extent()) else { refuse!("the selection is empty") };
        if area.width.saturating_mul(area.height) > edit::MAX_CLIPBOARD_CELLS {
            refuse!(
                "a selection of {} x {} is too large for the clipboard; save the board instead",
                area.width,
                area.height
            );
        }
        let (board, rule) = (self.simulation.store().read(area)?, self.simulation.rule);
        let mut text = Vec::new();
        format::write(
            &World::new(board, rule, Edges::Dead)?,
            if rule.has_fixed_point() { Format::Rows } else { Format::Rle },
            &mut text,
        )?;
        // Without its position and its grid, it pastes anywhere.
        let text = String::from_utf8_lossy(&text).replacen(&format!(":P{},{}", area.width, area.height), "", 1);
        Ok(text.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect())
    }
}
