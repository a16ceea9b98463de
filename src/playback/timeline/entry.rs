//! Defines the entries of a board's history. An *entry* records one change other than running the
//! rule, and the generation at which it was made. The timeline replays entries when it rewinds,
//! undoes or redoes. A [`Moment`] is a position in that history, and a [`Revision`] identifies a
//! set of changes, so that saving can tell whether a file is up to date.

use super::edit::{Edit, Patch};
use super::setup::Setup;
use crate::progress::Progress;
use crate::{Cells, Edges, Result, Rule, Simulation, World};
use std::sync::atomic::{AtomicU64, Ordering};

/// A position in a board's history. Several changes can be made in one generation, so the
/// generation alone is not enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    pub generation: u128,
    /// The number of entries that have been applied by this moment.
    pub applied: usize,
}

/// An identifier for a board with all its changes up to one entry. The entry's own id is enough for
/// that, because an entry is only ever applied after the same earlier entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revision(u64);

impl Revision {
    /// Returns a revision that no other board or entry has.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A change to a board, other than running its rule.
pub(super) enum Change {
    Edit(Edit),
    /// A change to this rule and these edges. Barriers and dying cells become dead if the rule does
    /// not have them.
    Rule(Rule, Edges),
    /// A jump to the fixed point of barrier death, where no more cells can die.
    Solve,
}

impl Change {
    /// Makes the change to `simulation`. After a failure, an edit or a solve may be half made.
    pub fn apply(
        &self,
        simulation: &mut Simulation,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<()> {
        let progress = &progress.uncounted();
        match self {
            Self::Edit(edit) => edit.apply(&edit.parts(simulation)?, simulation, progress, drop)?,
            Self::Rule(rule, edges) => {
                let World {
                    mut cells,
                    generation,
                    notes,
                    ..
                } = simulation.world_with_progress(progress)?;
                if let Cells::Finite(board) = &mut cells
                    && !rule.has_barriers()
                {
                    board.remove_barriers();
                }
                cells.limit_states_to(*rule)?;
                *simulation = setup.start(
                    World {
                        generation,
                        notes,
                        ..World::from_cells(cells, *rule, *edges)?
                    },
                    progress,
                )?;
            }
            // The turns are not counted, because only some engines can count them, and the
            // generation must not depend on the engine that replays this change.
            Self::Solve => {
                simulation.solve_uncounted(progress)?;
            }
        }
        Ok(())
    }
}

/// One change in a board's history, with what is needed to undo it.
pub(super) struct Entry {
    pub id: Revision,
    pub generation: u128,
    /// The number of the user's gesture, such as a brush stroke, that made the change. Neighbouring
    /// entries with the same number are undone together.
    pub gesture: Option<u64>,
    pub change: Change,
    /// The cells that an edit overwrote, if they have been kept. Undo can do without them, by
    /// replaying the history from a checkpoint.
    pub overwritten: Option<Vec<Patch>>,
    /// The later entries that this one replaced, because it was made on a rewound board. Undo
    /// brings them back.
    pub displaced: Vec<Entry>,
}

impl Entry {
    pub fn is_edit(&self) -> bool {
        matches!(self.change, Change::Edit(_))
    }

    pub fn is_solve(&self) -> bool {
        matches!(self.change, Change::Solve)
    }

    /// Returns the memory that the overwritten cells take.
    pub fn patch_bytes(&self) -> u128 {
        self.overwritten
            .iter()
            .flatten()
            .map(|patch| size_of::<Patch>() as u128 + patch.cells.bytes())
            .sum()
    }

    /// Returns the memory that the entry takes, including the entries that it replaced.
    pub fn bytes(&self) -> u128 {
        let pasted = match &self.change {
            Change::Edit(edit) => edit.bytes(),
            Change::Rule(..) | Change::Solve => 0,
        };
        size_of::<Self>() as u128
            + pasted
            + self.patch_bytes()
            + self.displaced.iter().map(Self::bytes).sum::<u128>()
    }
}
