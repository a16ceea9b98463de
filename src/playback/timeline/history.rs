//! Stores a board's history, without an engine. The history consists of *entries* (edits, changes
//! of rule, and solves of barrier death) and *checkpoints* (copies of the board). A *moment* is a
//! generation with a number of entries applied, and [`History::replay`] computes the board at any
//! moment from the checkpoint before it. A `Timeline` owns the history of the board on show, and
//! the document keeps the histories of replaced boards.

use super::checkpoints::{Checkpoints, Origin};
use super::entry::{Entry, Moment, Revision};
use super::setup::Setup;
use crate::error::refuse;
use crate::progress::Progress;
use crate::{Edges, Recipe, Result, Simulation, World, memory};
use std::time::Duration;

/// A group of entries that were undone together.
pub(super) struct Undone {
    /// The moment just before the first of the entries.
    pub start: Moment,
    pub entries: Vec<Entry>,
}

/// The checkpoints and the changes of one board. The entries are in order of generation, and every
/// checkpoint holds the cells that replaying the entries before its moment gives.
pub(crate) struct History {
    pub(super) checkpoints: Checkpoints,
    pub(super) entries: Vec<Entry>,
    /// The groups that can be redone. The last one is the next to be redone.
    pub(super) undone: Vec<Undone>,
    /// The last generation that has been reached.
    pub(super) furthest: u128,
    /// The recipe from which the board was generated, if it was generated.
    pub(super) recipe: Option<Recipe>,
    /// The edges that the board started with. It gets them back when it leaves a rule that requires
    /// particular edges.
    pub(super) chosen_edges: Edges,
    /// The time that has been spent running and solving the board.
    pub(super) time: Duration,
    pub(super) forgotten: Forgotten,
}

/// A summary of the entries that were dropped to save memory. Their effects are part of the first
/// checkpoint.
#[derive(Clone, Copy, Default)]
pub(super) struct Forgotten {
    pub last_entry: Option<Revision>,
    pub last_edit: Option<Revision>,
    /// The last edit or change of rule.
    pub last_change: Option<Revision>,
    /// The generation of the last solve.
    pub solved_at: Option<u128>,
}

impl History {
    /// Starts a history at `world`. If `recipe` generated the world, the recipe serves as the first
    /// checkpoint. Otherwise a copy does, provided that it takes at most half of `cap` bytes.
    pub(super) fn new(world: &World, recipe: Option<Recipe>, cap: u128) -> Self {
        let origin = match recipe {
            Some(recipe) => Some(Origin::Recipe(recipe)),
            None if world.cells.bytes() <= cap / 2 => world.try_clone().ok().map(Origin::World),
            None => None,
        };
        let mut checkpoints = Checkpoints::default();
        if let Some(origin) = origin {
            checkpoints.insert(
                Moment {
                    generation: world.generation,
                    applied: 0,
                },
                origin,
            );
        }
        Self {
            checkpoints,
            entries: Vec::new(),
            undone: Vec::new(),
            furthest: world.generation,
            recipe,
            chosen_edges: world.edges,
            time: Duration::ZERO,
            forgotten: Forgotten::default(),
        }
    }

    /// Returns the memory that the entries take, including those that have been undone.
    pub(super) fn entry_bytes(&self) -> u128 {
        self.entries
            .iter()
            .chain(self.undone.iter().flat_map(|undone| &undone.entries))
            .map(Entry::bytes)
            .sum()
    }

    pub fn bytes(&self) -> u128 {
        self.entry_bytes() + self.checkpoints.bytes()
    }

    pub fn time(&self) -> Duration {
        self.time
    }

    /// Returns the moment at `generation` after all the changes that were made in that generation.
    pub(super) fn moment(&self, generation: u128) -> Moment {
        Moment {
            generation,
            applied: self
                .entries
                .partition_point(|entry| entry.generation <= generation),
        }
    }

    /// Returns whether `moment` can be replayed, which needs a checkpoint at or before it.
    pub(super) fn reaches(&self, moment: Moment) -> bool {
        self.checkpoints.before(moment).is_some()
    }

    /// Returns the last edit of cells among the first `applied` entries and the dropped ones.
    pub(super) fn last_edit(&self, applied: usize) -> Option<Revision> {
        let entry = self.entries[..applied]
            .iter()
            .rfind(|entry| entry.is_edit());
        entry.map(|entry| entry.id).or(self.forgotten.last_edit)
    }

    /// Returns the last edit or change of rule among the first `applied` entries and the dropped
    /// ones.
    pub(super) fn last_change(&self, applied: usize) -> Option<Revision> {
        let entry = self.entries[..applied]
            .iter()
            .rfind(|entry| !entry.is_solve());
        entry.map(|entry| entry.id).or(self.forgotten.last_change)
    }

    /// Returns the generation of the last solve among the first `applied` entries and the dropped
    /// ones.
    pub(super) fn solved_at(&self, applied: usize) -> Option<u128> {
        let entry = self.entries[..applied]
            .iter()
            .rfind(|entry| entry.is_solve());
        entry
            .map(|entry| entry.generation)
            .or(self.forgotten.solved_at)
    }

    /// Removes the checkpoints and the entries that come after `now`, and returns those entries.
    pub(super) fn cut(&mut self, now: Moment) -> Vec<Entry> {
        self.checkpoints.drop_after(now);
        self.furthest = now.generation;
        self.entries.split_off(now.applied)
    }

    /// Thins out the checkpoints so that `bytes` more fit within `cap`, and returns whether they
    /// do.
    pub(super) fn make_room(&mut self, bytes: u128, cap: u128, now: Moment) -> bool {
        let left = cap.checked_sub(self.entry_bytes() + bytes);
        self.checkpoints
            .thin_to(left.unwrap_or(0), now, self.furthest)
            && left.is_some()
    }

    /// Drops the copies of the cells that edits overwrote, oldest first, until the entries take at
    /// most `bytes` or no copies are left.
    pub(super) fn drop_patches(&mut self, bytes: u128) {
        let mut excess = self.entry_bytes().saturating_sub(bytes);
        for entry in &mut self.entries {
            if excess == 0 {
                break;
            }
            excess = excess.saturating_sub(entry.patch_bytes());
            entry.overwritten = None;
        }
    }

    /// Makes `now` the start of the history, by dropping the entries before it, all that can be
    /// redone, and every checkpoint. The caller must then add a checkpoint for `now`.
    pub(super) fn forget_before(&mut self, now: Moment) {
        self.forgotten = Forgotten {
            last_entry: self.entries[..now.applied]
                .last()
                .map(|entry| entry.id)
                .or(self.forgotten.last_entry),
            last_edit: self.last_edit(now.applied),
            last_change: self.last_change(now.applied),
            solved_at: self.solved_at(now.applied),
        };
        self.entries.drain(..now.applied);
        self.undone.clear();
        self.checkpoints = Checkpoints::default();
    }

    /// Starts a new engine from the last checkpoint at or before `goal`, and returns it with that
    /// checkpoint's moment.
    pub(super) fn start_before(
        &self,
        goal: Moment,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<(Moment, Simulation)> {
        let Some((moment, origin)) = self.checkpoints.before(goal) else {
            let cap = memory::format_bytes(setup.history_cap);
            refuse!(HistoryTooSmall: "generation {} is no longer within the {cap} kept for history", goal.generation);
        };
        Ok((moment, setup.start(origin.world(progress)?, progress)?))
    }

    /// Computes the board at `goal` on a new engine.
    pub fn replay(&self, goal: Moment, setup: &Setup, progress: &Progress) -> Result<Simulation> {
        // The activity view compares with the cells of two generations ago, which the engine has
        // only if it has run those two generations itself.
        let early = self.moment(goal.generation.saturating_sub(2)).min(goal);
        let limit = if setup.keeps_lookback && self.reaches(early) {
            early
        } else {
            goal
        };
        let (start, mut simulation) = self.start_before(limit, setup, progress)?;
        progress.begin(goal.generation - start.generation);
        for entry in &self.entries[start.applied..goal.applied] {
            simulation.advance_with_progress(entry.generation - simulation.generation, progress)?;
            entry.change.apply(&mut simulation, setup, progress)?;
        }
        simulation.advance_with_progress(goal.generation - simulation.generation, progress)?;
        Ok(simulation)
    }
}
