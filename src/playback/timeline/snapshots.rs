//! Adds the methods that find notable moments in a [`Timeline`]'s history, and that copy its board
//! at any moment without moving it. Saving, checking and the views of barrier death use them. A
//! *moment* is a generation with a number of the history's changes applied. A *flood* is a run of
//! barrier death, and a *solve* takes it straight to its fixed point, where no more cells can die.

use super::{Moment, Revision, Timeline};
use crate::progress::Progress;
use crate::{EngineKind, Result, Simulation, World};

/// A copy of the board at some moment, with the facts about its history that saving needs.
pub(crate) struct Snapshot {
    pub world: World,
    /// The last edit or change of rule that the copy includes.
    pub last_change: Option<Revision>,
    /// The generation of the last solve that the copy includes.
    pub solved_at: Option<u128>,
}

/// The identity of a flood. Two values are equal only if their floods start from the same cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct FloodStart {
    generation: u128,
    last_change: Option<Revision>,
}

impl Timeline {
    /// Replays the board up to `generation` on a second engine. All engines give the same cells, so
    /// where the user chose the GPU, the replay uses whichever engine should finish first.
    pub fn replay_on_second_engine(
        &self,
        generation: u128,
        progress: &Progress,
    ) -> Result<Simulation> {
        let kind = match self.setup.options.kind {
            EngineKind::Gpu => EngineKind::Auto,
            kind => kind,
        };
        self.history.replay(
            self.moment(generation),
            &self.setup.for_second_engine(kind),
            progress,
        )
    }

    /// Returns the earliest generation that can be replayed and after which the board has only run,
    /// with no other change.
    pub fn unchanged_since(&self) -> u128 {
        self.past()
            .last()
            .map_or(0, |entry| entry.generation)
            .max(self.earliest_generation())
    }

    /// Returns the moment from which the current flood is counted. That is just after the last edit
    /// or change of rule, or else the start of the history. If that moment cannot be replayed, the
    /// current moment is returned.
    pub fn flood_start(&self) -> Moment {
        let applied = self
            .past()
            .iter()
            .rposition(|entry| !entry.is_solve())
            .map_or(0, |index| index + 1);
        let generation = self.past()[..applied]
            .last()
            .map_or(self.earliest_generation(), |entry| entry.generation);
        let start = Moment {
            generation,
            applied,
        };
        if self.history.reaches(start) {
            start
        } else {
            self.now()
        }
    }

    /// Identifies the current flood by its first generation and the last change before it. If that
    /// change has been dropped from the history, the last dropped one stands in for it.
    pub fn flood_identity(&self) -> FloodStart {
        let Moment {
            generation,
            applied,
        } = self.flood_start();
        let last_change = self.history.entries[..applied].last().map(|entry| entry.id);
        FloodStart {
            generation,
            last_change: last_change.or(self.history.forgotten.last_entry),
        }
    }

    /// Returns the current moment or, if the board is rewound to before an edit or a change of
    /// rule, the moment just after the last of those.
    pub fn moment_with_all_edits(&self) -> Moment {
        match self
            .history
            .entries
            .iter()
            .rposition(|entry| !entry.is_solve())
        {
            Some(index) if index >= self.applied => Moment {
                generation: self.history.entries[index].generation,
                applied: index + 1,
            },
            _ => self.now(),
        }
    }

    /// Returns the generation of the last solve before `moment`.
    pub fn solved_before(&self, moment: Moment) -> Option<u128> {
        self.history.solved_at(moment.applied)
    }

    /// Returns a copy of the board at `moment`. If a check has found the board to be wrong, the
    /// copy is computed again by the kind of engine that checked it. Only if the history no longer
    /// reaches the present is the board copied as it is shown.
    pub fn snapshot(&mut self, moment: Moment, progress: &Progress) -> Result<Snapshot> {
        let is_replayed = moment != self.now() || self.is_wrong() && self.history.reaches(moment);
        let world = if is_replayed {
            let kind = if self.is_wrong() {
                self.simulation.engine().checker()
            } else {
                self.setup.options.kind
            };
            self.history
                .replay(moment, &self.setup.for_second_engine(kind), progress)?
                .into_world()?
        } else {
            self.simulation.world_with_progress(progress)?
        };
        Ok(Snapshot {
            world,
            last_change: self.history.last_change(moment.applied),
            solved_at: self.solved_before(moment),
        })
    }
}
