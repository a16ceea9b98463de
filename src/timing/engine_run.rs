//! Defines [`EngineRun`], which is what a race, a timed solve and a report say about one engine.

use crate::engine::EngineSpec;
use crate::{Timing, count};
use std::time::Duration;

/// One engine with its settings, and the measurements of its run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EngineRun {
    /// The engine that really ran, which is never `auto`.
    pub spec: EngineSpec,
    pub timing: Timing,
}

impl EngineRun {
    /// Pairs a timing with the settings that were `asked` for, whose kind is replaced by the
    /// engine that really ran.
    pub fn new(asked: EngineSpec, timing: Timing) -> Self {
        Self {
            spec: asked.with_kind(timing.engine),
            timing,
        }
    }

    /// Returns the engine's name with its settings, and says so if it ran on a software driver.
    pub fn title(&self) -> String {
        let driver = if self.timing.is_software {
            " (software driver)"
        } else {
            ""
        };
        format!("{}{driver}", self.spec)
    }

    /// Describes the work that the engine counted, if any: the share of cells that it computed, or
    /// else its passes, or else its turns.
    pub fn work(&self) -> Option<String> {
        let timing = &self.timing;
        let share = timing.computed_share.map(count::percentage);
        share
            .map(|share| format!("{share} of cells computed"))
            .or(timing
                .flood_passes()
                .map(|passes| count::of(passes, "pass", "passes")))
            .or(timing.turns.map(|turns| count::of(turns, "turn", "turns")))
    }

    /// Returns the time in seconds. It is never 0, so that times can be divided.
    pub fn seconds(&self) -> f64 {
        self.timing.time.max(Duration::from_nanos(1)).as_secs_f64()
    }
}
