//! What the window decides about a comparison.

use super::model::Model;
use crate::EngineKind;
use crate::engine::{EngineSpec, UnionFind};
use crate::playback::Command;
use crate::render::View;

impl Model {
    /// Whether there are two panes.
    pub(super) fn is_split(&self) -> bool {
        let has_partner =
            self.status.verification.is_some() || self.view() == View::Pass && self.status.answer.is_none();
        self.status.race.is_some() || has_partner && self.is_side_by_side
    }

    /// The engines that race, or that would.
    pub(super) fn rivals(&self) -> [EngineSpec; 2] {
        let status = &self.status;
        let suit =
            |engines: &[EngineSpec; 2]| engines.iter().all(|engine| engine.kind.suits(status.rule, status.edges));
        status
            .race
            .as_ref()
            .map(|race| race.asked)
            .or(self.rivals.filter(suit))
            .unwrap_or(self.usual_rivals(status.rule, status.edges))
    }

    pub(super) fn usual_rivals(&self, rule: crate::Rule, edges: crate::Edges) -> [EngineSpec; 2] {
        match self.status.asked.rivals(rule, edges) {
            [first, cpu] if first.kind == EngineKind::Gpu && self.machine.adapters.is_empty() => {
                [cpu, cpu.with_kind(EngineKind::Reference)]
            }
            usual => usual,
        }
    }

    pub(super) fn toggle_union_find(&mut self) {
        let union_find = if self.status.asked.union_find == UnionFind::On { UnionFind::Off } else { UnionFind::On };
        if let Some(race) = &self.status.race {
            self.send(Command::Race(Some(race.asked.map(|spec| EngineSpec { union_find, ..spec }))));
        }
        let spec = EngineSpec { union_find, ..self.status.asked };
        self.send(Command::Engine { spec, adapter: self.status.asked_adapter.clone() });
        self.tell(format_args!("union-find is {union_find}"), false);
    }
}
