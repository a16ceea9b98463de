//! What is done to a board other than running it, and where on the timeline.

use super::edit::{Edit, Patch};
use super::setup::Setup;
use crate::progress::Progress;
use crate::{Cells, Edges, Result, Rule, Simulation, World};
use std::sync::atomic::{AtomicU64, Ordering};

/// A generation, and how many entries have been applied by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    pub generation: u128,
    pub applied: usize,
}

/// Stands for a board with all the changes up to one entry. An entry is only ever applied after the
/// same earlier ones, so its id is enough for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revision(u64);

impl Revision {
    /// Returns one that no other board or entry has.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

pub(super) enum Change {
    Edit(Edit),
    Rule(Rule, Edges),
    Solve,
}

impl Change {
    /// After a failure, an edit or a solve may be half made.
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
            // Uncounted, because the generation must not depend on the engine that replays this.
            Self::Solve => {
                simulation.solve_uncounted(progress)?;
            }
        }
        Ok(())
    }
}

pub(super) struct Entry {
    pub id: Revision,
    pub generation: u128,
    /// Neighbouring entries of one gesture, such as a brush stroke, are undone together.
    pub gesture: Option<u64>,
    pub change: Change,
    /// What an edit overwrote, if that has been kept. It only spares undo a replay.
    pub overwritten: Option<Vec<Patch>>,
    /// The future that this took the place of. Undo brings it back.
    pub displaced: Vec<Entry>,
}

impl Entry {
    pub fn is_edit(&self) -> bool {
        matches!(self.change, Change::Edit(_))
    }

    pub fn is_solve(&self) -> bool {
        matches!(self.change, Change::Solve)
    }

    pub fn patch_bytes(&self) -> u128 {
        self.overwritten
            .iter()
            .flatten()
            .map(|patch| size_of::<Patch>() as u128 + patch.cells.bytes())
            .sum()
    }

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
