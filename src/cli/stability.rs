//! Reports what `--until-stable` has found, in words and in JSON, for `run` and `census`.

use super::output::Report;
use crate::{Edges, World, count};
use serde_json::json;

/// The most generations that `--until-stable` searches if `--generations` is not given.
pub(super) const SEARCH_LIMIT: u128 = 1_000_000;

/// What a board does from the generation at which a run has ended.
#[derive(Clone, Copy)]
pub(super) enum Stability {
    /// The board was not seen to settle.
    Unknown,
    Repeats {
        period: u128,
    },
    /// The board repeats, except for spaceships that escape.
    Escaping {
        spaceships: usize,
    },
}

impl Stability {
    pub fn describe(self, world: &World) -> String {
        let generation = world.generation;
        match self {
            Self::Repeats { .. } if world.cells.bounds().is_none() => {
                format!("empty from generation {generation}, so its period is 1")
            }
            Self::Repeats { period } => {
                format!("repeats from generation {generation} with period {period}")
            }
            Self::Escaping { spaceships } => format!(
                "settles at generation {generation}, and {}",
                count::of(spaceships as u128, "spaceship escapes", "spaceships escape")
            ),
            Self::Unknown => format!("no repeat was found by generation {generation}"),
        }
    }

    /// Adds `period` to `report` and, on the unbounded plane, `lifespan`.
    pub fn add_to(self, report: &mut Report, world: &World) {
        let (period, lifespan) = match self {
            Self::Unknown => (None, None),
            Self::Repeats { period } => (Some(period), Some(world.generation)),
            Self::Escaping { .. } => (None, Some(world.generation)),
        };
        report.set("period", json!(period));
        if world.edges == Edges::Unbounded {
            report.set("lifespan", json!(lifespan));
        }
    }
}
