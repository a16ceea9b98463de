//! A board's past and future without its engine: checkpoints, and the changes made between them.

use super::checkpoints::{Checkpoints, Origin};
use super::entry::{Entry, Moment, Revision};
use super::setup::Setup;
use crate::error::refuse;
use crate::progress::Progress;
use crate::{Edges, Recipe, Result, Simulation, World, memory};
use std::time::Duration;

/// Entries that have been undone together, and where they stood.
pub(super) struct Undone {
    pub start: Moment,
    pub entries: Vec<Entry>,
}

/// Invariants: entries are in the order of their generations, and every checkpoint holds what
/// replaying the entries before its moment gives.
pub(crate) struct History {
    pub(super) checkpoints: Checkpoints,
    pub(super) entries: Vec<Entry>,
    /// What can be redone, the next last.
    pub(super) undone: Vec<Undone>,
    /// The last generation that has been reached.
    pub(super) furthest: u128,
    pub(super) recipe: Option<Recipe>,
    /// The edges to go back to after a rule that fixes them.
    pub(super) chosen_edges: Edges,
    /// Time spent computing.
    pub(super) time: Duration,
    pub(super) forgotten: Forgotten,
}

/// What still matters of the entries that the first checkpoint has absorbed.
#[derive(Clone, Copy, Default)]
pub(super) struct Forgotten {
    pub last_entry: Option<Revision>,
    pub last_edit: Option<Revision>,
    pub last_change: Option<Revision>,
    pub solved_at: Option<u128>,
}

impl History {
    /// Starts at `world`, which `recipe` generates if there is one.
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

    /// A generation with all the changes made in it.
    pub(super) fn moment(&self, generation: u128) -> Moment {
        Moment {
            generation,
            applied: self
                .entries
                .partition_point(|entry| entry.generation <= generation),
        }
    }

    pub(super) fn reaches(&self, moment: Moment) -> bool {
        self.checkpoints.before(moment).is_some()
    }

    /// The last edit among the first `applied` entries.
    pub(super) fn last_edit(&self, applied: usize) -> Option<Revision> {
        let entry = self.entries[..applied]
            .iter()
            .rfind(|entry| entry.is_edit());
        entry.map(|entry| entry.id).or(self.forgotten.last_edit)
    }

    /// Returns the last edit or change of rule among the first `applied` entries.
    pub(super) fn last_change(&self, applied: usize) -> Option<Revision> {
        let entry = self.entries[..applied]
            .iter()
            .rfind(|entry| !entry.is_solve());
        entry.map(|entry| entry.id).or(self.forgotten.last_change)
    }

    /// The generation of the last solve among the first `applied` entries.
    pub(super) fn solved_at(&self, applied: usize) -> Option<u128> {
        let entry = self.entries[..applied]
            .iter()
            .rfind(|entry| entry.is_solve());
        entry
            .map(|entry| entry.generation)
            .or(self.forgotten.solved_at)
    }

    /// Drops what comes after `now`, and returns the entries among that.
    pub(super) fn cut(&mut self, now: Moment) -> Vec<Entry> {
        self.checkpoints.drop_after(now);
        self.furthest = now.generation;
        self.entries.split_off(now.applied)
    }

    /// Thins out the checkpoints so that `bytes` more fit within `cap`. Returns whether they do.
    pub(super) fn make_room(&mut self, bytes: u128, cap: u128, now: Moment) -> bool {
        let left = cap.checked_sub(self.entry_bytes() + bytes);
        self.checkpoints
            .thin_to(left.unwrap_or(0), now, self.furthest)
            && left.is_some()
    }

    /// Drops what edits overwrote, the oldest first, until the entries take at most `bytes`.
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

    /// Makes `now` the start, with none of the entries before it. It has no checkpoint yet.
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

    /// The last checkpoint that is not after `goal`, on a new engine.
    pub(super) fn start_before(
        &self,
        goal: Moment,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<(Moment, Simulation)> {
        let Some((moment, origin)) = self.checkpoints.before(goal) else {
            let cap = memory::describe(setup.history_cap);
            refuse!(HistoryTooSmall: "generation {} is no longer within the {cap} kept for history", goal.generation);
        };
        Ok((moment, setup.start(origin.world(progress)?, progress)?))
    }

    /// The board at `goal`, on a new engine.
    pub fn replay(&self, goal: Moment, setup: &Setup, progress: &Progress) -> Result<Simulation> {
        // The lookback needs the last two generations to have been run.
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
