//! Holds the state of the side panel's Compare page, and works out what its toggles should ask of
//! the *worker*, which is the thread that runs the board.
//!
//! A board can be in one *comparison* at a time. In the *lockstep check*, a second engine repeats
//! each step. In a *race*, two engines run copies of the board as fast as they can. An *expected*
//! board is a file that the cells are checked against.

use super::requests::Requests;
use crate::engine::{EngineSpec, UnionFind};
use crate::playback::{Command, CompareKind, RaceSpec, Status};
use crate::timing::sweep::Scaling;
use crate::{Edges, EngineKind, Rule};
use std::sync::Arc;

pub(crate) struct ComparePanel {
    /// The settings that were last chosen for a race.
    pub chosen_race: Option<RaceSpec>,
    /// The result of the last sweep, which times the engines on several sizes of board.
    pub scaling: Option<Arc<Scaling>>,
    pub has_gpu: bool,
    /// The place that the user has stepped to among the cells that differ from an expected board.
    pub difference_index: usize,
}

impl ComparePanel {
    /// Returns the settings of the race that is on, or of the one that would start.
    pub fn race_spec(&self, status: &Status) -> RaceSpec {
        if let Some(race) = status.compare.race() {
            return race.asked;
        }
        let suits = |engine: &EngineSpec| engine.kind.suits(status.rule, status.edges);
        let engines = self.default_race_engines(status.asked, status.rule, status.edges);
        match self.chosen_race {
            Some(chosen) if chosen.engines.iter().all(suits) => chosen,
            Some(chosen) => RaceSpec { engines, ..chosen },
            None => RaceSpec::between(engines),
        }
    }

    /// Returns the engines that race unless the user chooses others, with the settings of `own`.
    pub fn default_race_engines(
        &self,
        own: EngineSpec,
        rule: Rule,
        edges: Edges,
    ) -> [EngineSpec; 2] {
        match own.race_engines(rule, edges) {
            [first, cpu] if first.kind == EngineKind::Gpu && !self.has_gpu => {
                [cpu, cpu.with_kind(EngineKind::Reference)]
            }
            usual => usual,
        }
    }
}

/// Returns the comparison that will be on once the worker has served every request.
pub(crate) fn coming_comparison(status: &Status, requests: &Requests) -> CompareKind {
    let asked = requests.latest(|command| match command {
        Command::Lockstep(true) => Some(CompareKind::Lockstep),
        Command::Race(Some(_)) => Some(CompareKind::Race),
        Command::Expect(Some(_)) => Some(CompareKind::Expected),
        Command::Lockstep(false) | Command::Race(None) | Command::Expect(None) => {
            Some(CompareKind::Off)
        }
        _ => None,
    });
    asked.unwrap_or(status.compare.kind())
}

/// Turns union-find on or off for the board's engine and for any race, and returns the new setting.
/// The GPU uses union-find to finish long runs of barrier death.
pub(super) fn toggle_union_find(status: &Status, requests: &mut Requests) -> UnionFind {
    let pending = requests.latest(|command| {
        if let Command::Engine { spec, .. } = command {
            Some(*spec)
        } else {
            None
        }
    });
    let asked = pending.unwrap_or(status.asked);
    let union_find = if asked.union_find == UnionFind::On {
        UnionFind::Off
    } else {
        UnionFind::On
    };
    if let Some(race) = status.compare.race() {
        let engines = race
            .asked
            .engines
            .map(|spec| EngineSpec { union_find, ..spec });
        requests.send(Command::Race(Some(RaceSpec {
            engines,
            ..race.asked
        })));
    }
    requests.send(Command::Engine {
        spec: EngineSpec {
            union_find,
            ..asked
        },
        adapter: status.asked_adapter.clone(),
    });
    union_find
}
