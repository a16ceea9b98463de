//! Copies of the board at other moments, made without moving it.

use super::{Moment, Revision, Timeline};
use crate::progress::Progress;
use crate::{EngineKind, Result, Simulation, World};

/// The board at some moment, and what it holds of the timeline.
pub(crate) struct Snapshot {
    pub world: World,
    pub last_change: Option<Revision>,
    pub solved_at: Option<u128>,
}

/// Equal only for floods that start from the same cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct FloodStart {
    generation: u128,
    last_change: Option<Revision>,
}

impl Timeline {
    /// Replays the board up to a generation on a second engine. In place of the GPU, that is whichever engine should
    /// finish first, since all of them give the same cells.
    pub fn replay_aside(&self, generation: u128, progress: &Progress) -> Result<Simulation> {
        let kind = match self.setup.options.kind {
            EngineKind::Gpu => EngineKind::Auto,
            kind => kind,
        };
        self.history
            .replay(self.moment(generation), &self.setup.aside(kind), progress)
    }

    /// The first generation from which the board has only run.
    pub fn unchanged_since(&self) -> u128 {
        self.past()
            .last()
            .map_or(0, |entry| entry.generation)
            .max(self.span()[0])
    }

    /// The last edit or change of rule, which a flood is counted from.
    pub fn flood_start(&self) -> Moment {
        let applied = self
            .past()
            .iter()
            .rposition(|entry| !entry.is_solve())
            .map_or(0, |index| index + 1);
        let generation = self.past()[..applied]
            .last()
            .map_or(self.span()[0], |entry| entry.generation);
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

    /// Now, or else the first later moment by which every edit has been made.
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

    pub fn solved_before(&self, moment: Moment) -> Option<u128> {
        self.history.solved_at(moment.applied)
    }

    /// A copy of the board at `moment`. A wrong board is computed again, by the engine that found it wrong.
    pub fn snapshot(&mut self, moment: Moment, progress: &Progress) -> Result<Snapshot> {
        let is_replayed = moment != self.now() || self.is_wrong() && self.history.reaches(moment);
        let world = if is_replayed {
            let kind = if self.is_wrong() {
                self.simulation.engine().checker()
            } else {
                self.setup.options.kind
            };
            self.history
                .replay(moment, &self.setup.aside(kind), progress)?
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
