//! What the window decides about a comparison.

use super::model::Model;
use crate::EngineKind;
use crate::engine::{EngineSpec, UnionFind};
use crate::playback::Command;
use crate::render::View;

/// The three ways to compare a board. They exclude each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Check {
    Lockstep,
    Race,
    Expected,
}

impl Model {
    /// Returns the comparison that will be on once the worker has served every request.
    pub(super) fn coming_check(&self) -> Option<Check> {
        let asked = self.requests.latest(|command| match command {
            Command::Compare(is_on) => Some(is_on.then_some(Check::Lockstep)),
            Command::Race(engines) => Some(engines.map(|_| Check::Race)),
            Command::Expect(path) => Some(path.as_ref().map(|_| Check::Expected)),
            _ => None,
        });
        asked.unwrap_or(match &self.status {
            status if status.race.is_some() => Some(Check::Race),
            status if status.answer.is_some() => Some(Check::Expected),
            status => status.verification.as_ref().map(|_| Check::Lockstep),
        })
    }

    /// Whether there are two panes.
    pub(super) fn is_split(&self) -> bool {
        let has_partner =
            self.status.verification.is_some() || self.view() == View::Pass && self.status.answer.is_none();
        self.status.race.is_some() || has_partner && self.is_side_by_side
    }

    /// The engines that race, or that would.
    pub(super) fn race_engines(&self) -> [EngineSpec; 2] {
        let status = &self.status;
        let suit =
            |engines: &[EngineSpec; 2]| engines.iter().all(|engine| engine.kind.suits(status.rule, status.edges));
        status
            .race
            .as_ref()
            .map(|race| race.asked)
            .or(self.race_engines.filter(suit))
            .unwrap_or(self.default_race_engines(status.rule, status.edges))
    }

    pub(super) fn default_race_engines(&self, rule: crate::Rule, edges: crate::Edges) -> [EngineSpec; 2] {
        match self.status.asked.race_engines(rule, edges) {
            [first, cpu] if first.kind == EngineKind::Gpu && self.machine.adapters.is_empty() => {
                [cpu, cpu.with_kind(EngineKind::Reference)]
            }
            usual => usual,
        }
    }

    pub(super) fn toggle_union_find(&mut self) {
        let pending =
            self.requests.latest(|command| if let Command::Engine { spec, .. } = command { Some(*spec) } else { None });
        let asked = pending.unwrap_or(self.status.asked);
        let union_find = if asked.union_find == UnionFind::On { UnionFind::Off } else { UnionFind::On };
        if let Some(race) = &self.status.race {
            self.send(Command::Race(Some(race.asked.map(|spec| EngineSpec { union_find, ..spec }))));
        }
        let spec = EngineSpec { union_find, ..asked };
        self.send(Command::Engine { spec, adapter: self.status.asked_adapter.clone() });
        self.notify(format_args!("union-find is {union_find}"), false);
    }
}
