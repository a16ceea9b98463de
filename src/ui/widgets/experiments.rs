//! The panel's page for comparing the GPU with the CPU.

use super::controls::{explain, named_menu, row};
use super::engine_settings;
use super::panel::Section;
use crate::EngineKind;
use crate::engine::UnionFind;
use crate::playback::Command;
use crate::render::View;
use crate::rule::Dynamics;
use crate::ui::action::{Action, Switch};
use crate::ui::files::Question;
use crate::ui::model::Model;
use egui::{Button, Ui};

pub(super) const SECTIONS: [Section; 5] = [
    ("Lockstep check", true, lockstep),
    ("Race", true, race),
    ("Relaxation passes", true, passes),
    ("Scaling", true, sweep),
    ("Expected board", true, expected),
];

fn lockstep(ui: &mut Ui, model: &mut Model) {
    explain(ui, "The CPU repeats every step, cell for cell.");
    let is_on = model.status.verification.is_some();
    ui.horizontal(|ui| {
        model.checkbox(ui, "Check", is_on, Action::ToggleCompare);
        ui.add_enabled_ui(is_on || model.view() == View::Pass, |ui| {
            model.switch(ui, "Side by side", Switch::SideBySide)
        });
    });
}

fn race(ui: &mut Ui, model: &mut Model) {
    explain(ui, "Two engines run this board as fast as they can.");
    let (rule, edges, before) = (model.status.rule, model.status.edges, model.race_engines());
    let suits = |kind: &EngineKind| *kind != EngineKind::Auto && kind.suits(rule, edges);
    let kinds: Vec<EngineKind> = EngineKind::ALL.iter().copied().filter(suits).collect();
    let mut race_engines = before;
    for (side, spec) in ["Left", "Right"].into_iter().zip(&mut race_engines) {
        ui.push_id(side, |ui| {
            let chosen = row(ui, side, |ui| named_menu(ui, "The engine on this side", spec.kind, &kinds));
            spec.kind = chosen.unwrap_or(spec.kind);
            engine_settings::show(ui, spec, spec.kind, rule);
        });
        ui.add_space(3.0);
    }
    let is_racing = model.status.race.is_some();
    if race_engines != before {
        model.race_engines = Some(race_engines);
        if is_racing {
            model.apply(Action::Do(Command::Race(Some(race_engines))));
        }
    }
    let button = Button::new(if is_racing { "Leave the race" } else { "Start the race" });
    model.control(ui, true, button.min_size(egui::vec2(ui.available_width(), 22.0)), Action::ToggleRace);
}

fn passes(ui: &mut Ui, model: &mut Model) {
    if model.status.rule.dynamics() == Dynamics::Stepping {
        return explain(ui, "For barrier death: the GPU's passes beside the search's turns.");
    }
    explain(ui, "Step through the GPU's passes beside the search's turns.");
    let is_on = model.view() == View::Pass;
    let view = if is_on { View::Density } else { View::Pass };
    ui.horizontal(|ui| {
        let mut is_ticked = is_on;
        if ui
            .checkbox(&mut is_ticked, "Show passes")
            .on_hover_text("Colour by the pass that killed a cell (V)")
            .changed()
        {
            model.apply(Action::Do(Command::View(view)));
        }
        model.checkbox(ui, "Union-find", model.status.asked.union_find == UnionFind::On, Action::ToggleUnionFind);
    });
}

fn sweep(ui: &mut Ui, model: &mut Model) {
    explain(ui, "Time every engine on four sizes of board.");
    ui.horizontal(|ui| {
        model.button(ui, "Run a sweep", Action::Do(Command::Sweep));
        let again = ui.add_enabled(model.scaling.is_some(), Button::new("Show the chart"));
        let hint = "The chart of the last sweep";
        if again.on_hover_text(hint).on_disabled_hover_text(hint).clicked() {
            model.ask(Question::Chart);
        }
    });
}

fn expected(ui: &mut Ui, model: &mut Model) {
    explain(ui, "See where this board differs from a file.");
    let text = if model.status.answer.is_some() { "Stop checking" } else { "Choose a file" };
    model.button(ui, text, Action::ToggleExpected);
}
