//! A board on an engine, at some moment of its history. Nothing else changes that engine's cells.

pub(super) mod bookmark;
mod changes;
mod checkpoints;
pub(super) mod clock;
pub(super) mod edit;
mod entry;
mod history;
pub(super) mod setup;
mod snapshots;
mod suspension;
mod travel;

pub(super) use changes::EditWarnings;
pub(crate) use checkpoints::Origin;
pub(super) use entry::{Moment, Revision};
pub(super) use history::History;
pub(super) use snapshots::{FloodStart, Snapshot};

use super::timeline::bookmark::Bookmark;
use super::timeline::setup::Setup;
use crate::census::{Find, Kind};
use crate::engine::Store;
use crate::progress::Progress;
use crate::{Recipe, Result, Simulation, census};
use entry::Entry;
use std::sync::Arc;
use std::time::Duration;

/// Whether the engine's cells are those of the timeline's moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Integrity {
    Sound,
    /// A checker has found other cells. They stay to be looked at, but nothing is built on them.
    Wrong,
    /// A change is under way, or was cut short.
    Unsettled,
}

/// Invariant: while it is sound, the engine holds what replaying the history up to `now` gives.
pub(crate) struct Timeline {
    simulation: Simulation,
    history: History,
    /// How many of the history's entries the simulation has had.
    applied: usize,
    setup: Setup,
    integrity: Integrity,
    /// Grows whenever the cells may have changed.
    version: u64,
    /// Grows whenever they have changed other than by running on.
    jumps: u64,
    /// Work since the last checkpoint, and what making that one cost.
    work: Duration,
    checkpoint_cost: Duration,
}

impl Timeline {
    pub fn new(origin: Origin, setup: Setup, progress: &Progress) -> Result<Self> {
        let (world, recipe) = match origin {
            Origin::World(world) => (world, None),
            Origin::Recipe(recipe) => {
                recipe.check()?;
                setup
                    .options
                    .check_fits(recipe.size, recipe.rule, recipe.edges_or_default())?;
                (recipe.generate_with_progress(progress)?, Some(recipe))
            }
        };
        let history = History::new(&world, recipe, setup.history_cap);
        Ok(Self::at(setup.start(world, progress)?, history, 0, setup))
    }

    fn at(simulation: Simulation, history: History, applied: usize, setup: Setup) -> Self {
        Self {
            simulation,
            history,
            applied,
            setup,
            integrity: Integrity::Sound,
            version: 0,
            jumps: 0,
            work: Duration::ZERO,
            checkpoint_cost: Duration::ZERO,
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn into_simulation(self) -> Simulation {
        self.simulation
    }

    pub fn store(&mut self) -> &mut dyn Store {
        self.simulation.store()
    }

    pub fn objects_near(&mut self, cell: [i128; 2]) -> Result<Vec<(Arc<Kind>, Find)>> {
        census::objects_near(&mut self.simulation, cell)
    }

    pub fn generation(&self) -> u128 {
        self.simulation.generation
    }

    pub fn recipe(&self) -> Option<Recipe> {
        self.history.recipe
    }

    /// The seed that the board grew from, in this window or before it was saved.
    pub fn seed(&self) -> Option<u64> {
        let own = self
            .recipe()
            .filter(Recipe::uses_seed)
            .map(|recipe| recipe.seed);
        own.or_else(|| Bookmark::of(&self.simulation.notes).seed)
    }

    /// Time spent computing.
    pub fn time(&self) -> Duration {
        self.history.time
    }

    /// The generation from which the board jumped to its fixed point, which left the turns uncounted.
    pub fn solved_at(&self) -> Option<u128> {
        self.history.solved_at(self.applied)
    }

    /// Whether the last change was a jump to the fixed point.
    pub fn has_just_been_solved(&self) -> bool {
        self.past().last().is_some_and(Entry::is_solve)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn jumps(&self) -> u64 {
        self.jumps
    }

    pub fn now(&self) -> Moment {
        Moment {
            generation: self.simulation.generation,
            applied: self.applied,
        }
    }

    /// The first generation that rewinding can reach, and the last that has been reached.
    pub fn span(&self) -> [u128; 2] {
        let earliest = self
            .history
            .checkpoints
            .first()
            .map_or(self.generation(), |moment| moment.generation);
        [earliest.min(self.generation()), self.history.furthest]
    }

    pub fn can_undo(&self) -> bool {
        !self.history.entries.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.undone.is_empty()
    }

    /// Returns the last edit of cells on the timeline, even if it comes after `now`.
    pub fn last_edit(&self) -> Option<Revision> {
        self.history.last_edit(self.history.entries.len())
    }

    /// Returns the last edit or change of rule in the same way.
    pub fn last_change(&self) -> Option<Revision> {
        self.history.last_change(self.history.entries.len())
    }

    /// Whether no change is waiting to be replayed, so that the board's future is its rule's alone.
    pub fn is_past_all_changes(&self) -> bool {
        self.applied == self.history.entries.len()
    }

    pub fn is_settled(&self) -> bool {
        self.simulation.flood().is_settled && self.is_past_all_changes()
    }

    /// Whether the recipe and the generation say all there is to the board.
    pub fn follows_recipe(&self) -> bool {
        self.history.recipe.is_some()
            && self.history.forgotten.last_entry.is_none()
            && self.past().iter().all(Entry::is_solve)
    }

    pub fn mark_wrong(&mut self) {
        self.integrity = Integrity::Wrong;
        self.version += 1;
    }

    pub fn is_wrong(&self) -> bool {
        self.integrity == Integrity::Wrong
    }

    pub fn needs_repair(&self) -> bool {
        self.integrity == Integrity::Unsettled || self.simulation.has_lost_its_device()
    }

    pub fn keep_lookback(&mut self, keep: bool) {
        self.setup.keeps_lookback = keep;
        // Without the memory for it, the activity view shows density.
        let _ = self.simulation.keep_lookback(keep);
        self.version += 1;
    }

    /// For engines that are made from now on.
    pub fn use_device(&mut self, gpu: Option<crate::gpu::Gpu>) {
        self.setup.options.gpu = gpu;
    }

    pub fn set_history_cap(&mut self, cap: u128) {
        self.setup.history_cap = cap;
    }

    /// The changes that led to the board as it is.
    fn past(&self) -> &[Entry] {
        &self.history.entries[..self.applied]
    }

    fn note_jump(&mut self) {
        self.version += 1;
        self.jumps += 1;
    }

    /// Runs `change`, which leaves the cells half made if it fails or panics.
    fn changing<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = std::mem::replace(&mut self.integrity, Integrity::Unsettled);
        assert_ne!(
            before,
            Integrity::Unsettled,
            "a board is repaired before it is changed again"
        );
        self.version += 1;
        let value = change(self)?;
        self.integrity = before;
        Ok(value)
    }

    #[cfg(test)]
    pub fn entry_count(&self) -> usize {
        self.history.entries.len()
    }

    #[cfg(test)]
    pub fn redo_count(&self) -> usize {
        self.history.undone.len()
    }

    /// The engine's own cells, right or wrong.
    #[cfg(test)]
    pub fn world(&mut self) -> crate::World {
        self.simulation.world().unwrap()
    }

    #[cfg(test)]
    pub fn history_bytes(&self) -> u128 {
        self.history.bytes()
    }
}
