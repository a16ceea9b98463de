//! Defines [`Timeline`], which holds a board on an engine together with the board's history, so
//! that it can be rewound and its changes undone. Nothing else changes that engine's cells.
//!
//! The history does not store every generation. It stores an *entry* for each change (an edit, a
//! new rule, or a *solve*, which takes barrier death straight to its fixed point), and a few
//! *checkpoints*, which are copies of the board. Any *moment* is reached by starting from the
//! checkpoint before it, running the rule, and applying each entry at its generation.
//!
//! ```text
//! generation   0         40      70        100       130        160
//!              C---------e-------C---------now-------e----------furthest
//!                        applied                     to be replayed
//!
//! C = checkpoint    e = entry
//! ```
//!
//! `history`, `entry` and `checkpoints` hold that data, and `edit` defines the edits of cells. Four
//! files add methods to the timeline: `travel` runs and rewinds it, `changes` edits and undoes,
//! `snapshots` copies other moments, and `suspension` drops the engine. `setup` starts engines,
//! `clock` tells the time, and `bookmark` keeps the seed, view and camera in a file.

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

/// Whether the engine holds the right cells for the timeline's current moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Integrity {
    /// The cells are right, as far as is known.
    Sound,
    /// A second engine has computed different cells. These stay on show, but the board does not run
    /// on from them, and they never become a checkpoint.
    Wrong,
    /// A change is under way or was cut short, so the cells may be half changed.
    HalfChanged,
}

/// A board on an engine, at one moment of its history. While `integrity` is `Sound`, the engine
/// holds the cells that replaying the history up to [`Self::now`] gives.
pub(crate) struct Timeline {
    simulation: Simulation,
    history: History,
    /// The number of the history's entries that have been applied to the simulation.
    applied: usize,
    setup: Setup,
    integrity: Integrity,
    /// A counter that grows whenever the cells may have changed.
    version: u64,
    /// A counter that grows whenever the board changes other than by running forwards, as at an
    /// edit, a rewind or a change of engine.
    jumps: u64,
    /// The time spent computing since the last checkpoint.
    work: Duration,
    /// The time that making the last checkpoint took.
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

    /// Returns the objects (still lifes, oscillators and spaceships) that lie near `cell`.
    pub fn objects_near(&mut self, cell: [i128; 2]) -> Result<Vec<(Arc<Kind>, Find)>> {
        census::objects_near(&mut self.simulation, cell)
    }

    pub fn generation(&self) -> u128 {
        self.simulation.generation
    }

    /// Returns the recipe from which the board was generated, if it was generated.
    pub fn recipe(&self) -> Option<Recipe> {
        self.history.recipe
    }

    /// Returns the seed from which the board was generated, whether in this window or before it was
    /// saved to a file.
    pub fn seed(&self) -> Option<u64> {
        let own = self
            .recipe()
            .filter(Recipe::uses_seed)
            .map(|recipe| recipe.seed);
        own.or_else(|| Bookmark::of(&self.simulation.notes).seed)
    }

    /// Returns the time that has been spent running and solving the board.
    pub fn time(&self) -> Duration {
        self.history.time
    }

    /// Returns the generation at which the board was last solved. A solve leaves the generation as
    /// it is, so the turns to the fixed point are not counted.
    pub fn solved_at(&self) -> Option<u128> {
        self.history.solved_at(self.applied)
    }

    /// Returns whether the last change that was applied is a solve.
    pub fn has_just_been_solved(&self) -> bool {
        self.past().last().is_some_and(Entry::is_solve)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Returns a counter that grows whenever the cells may have changed.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Returns a counter that grows whenever the board changes other than by running forwards.
    pub fn jumps(&self) -> u64 {
        self.jumps
    }

    pub fn now(&self) -> Moment {
        Moment {
            generation: self.simulation.generation,
            applied: self.applied,
        }
    }

    /// Returns the first generation that rewinding can reach, and the last that has been reached.
    pub fn span(&self) -> [u128; 2] {
        [self.earliest_generation(), self.history.furthest]
    }

    /// Returns the first generation that rewinding can reach.
    pub fn earliest_generation(&self) -> u128 {
        let earliest = self
            .history
            .checkpoints
            .first()
            .map_or(self.generation(), |moment| moment.generation);
        earliest.min(self.generation())
    }

    pub fn can_undo(&self) -> bool {
        !self.history.entries.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.undone.is_empty()
    }

    /// Returns the revision of the last edit of cells, even if the board is rewound to before it.
    pub fn last_edit(&self) -> Option<Revision> {
        self.history.last_edit(self.history.entries.len())
    }

    /// Returns the revision of the last edit or change of rule, even if the board is rewound to
    /// before it.
    pub fn last_change(&self) -> Option<Revision> {
        self.history.last_change(self.history.entries.len())
    }

    /// Returns whether no change is waiting to be replayed, so that the rule alone decides the
    /// board's future.
    pub fn is_past_all_changes(&self) -> bool {
        self.applied == self.history.entries.len()
    }

    /// Returns whether barrier death has reached its fixed point, with no change left to replay.
    pub fn is_settled(&self) -> bool {
        self.simulation.flood().is_settled && self.is_past_all_changes()
    }

    /// Returns whether the board was generated from a recipe, and has only been run or solved
    /// since.
    pub fn follows_recipe(&self) -> bool {
        self.history.recipe.is_some()
            && self.history.forgotten.last_entry.is_none()
            && self.past().iter().all(Entry::is_solve)
    }

    /// Notes that a second engine has computed different cells.
    pub fn mark_wrong(&mut self) {
        self.integrity = Integrity::Wrong;
        self.version += 1;
    }

    pub fn is_wrong(&self) -> bool {
        self.integrity == Integrity::Wrong
    }

    /// Returns whether a change was cut short or the GPU was lost, so that the board must be
    /// replayed with [`Self::repair`].
    pub fn needs_repair(&self) -> bool {
        self.integrity == Integrity::HalfChanged || self.simulation.has_lost_its_device()
    }

    /// Sets whether the engine keeps the lookback, which is the copy of the cells of two
    /// generations ago that the activity view needs.
    pub fn keep_lookback(&mut self, keep: bool) {
        self.setup.keeps_lookback = keep;
        // If there is no memory for the lookback, the activity view shows density instead.
        let _ = self.simulation.keep_lookback(keep);
        self.version += 1;
    }

    /// Sets the device for the engines that are started from now on. The current engine stays.
    pub fn use_device(&mut self, gpu: Option<crate::gpu::Gpu>) {
        self.setup.options.gpu = gpu;
    }

    /// Sets the most bytes that the history may take.
    pub fn set_history_cap(&mut self, cap: u128) {
        self.setup.history_cap = cap;
    }

    /// Returns the entries that have been applied to the board.
    fn past(&self) -> &[Entry] {
        &self.history.entries[..self.applied]
    }

    /// Notes that the board has changed other than by running forwards.
    fn note_jump(&mut self) {
        self.version += 1;
        self.jumps += 1;
    }

    /// Runs `change`, which may leave the cells half changed if it fails or panics. In that case
    /// the timeline stays marked as needing repair.
    fn changing<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = std::mem::replace(&mut self.integrity, Integrity::HalfChanged);
        assert_ne!(
            before,
            Integrity::HalfChanged,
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

    /// Returns the engine's own cells, even if they are marked as wrong.
    #[cfg(test)]
    pub fn world(&mut self) -> crate::World {
        self.simulation.world().unwrap()
    }

    #[cfg(test)]
    pub fn history_bytes(&self) -> u128 {
        self.history.bytes()
    }
}
