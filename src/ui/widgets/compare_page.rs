//! Shows the side panel's Compare page, which has a section for each way of comparing engines.
//!
//! In the *lockstep check*, a second engine repeats each step. In a *race*, two engines run copies
//! of the board. The *passes* are the GPU's steps in solving barrier death. A *sweep* times the
//! engines on several sizes of board. An *expected* board is a file to check the cells against.

use super::controls::{Actions, explain, section};
use super::race_settings::{self, DistanceField};
use crate::engine::UnionFind;
use crate::playback::{Command, CompareKind};
use crate::render::View;
use crate::rule::Dynamics;
use crate::ui::action::{Action, Switch};
use crate::ui::model::Model;
use egui::{Button, Ui};

pub(super) fn show(
    ui: &mut Ui,
    model: &Model,
    actions: &mut Actions,
    distance: &mut DistanceField,
) {
    section(ui, "Lockstep check", |ui| lockstep(ui, model, actions));
    section(ui, "Race", |ui| {
        race_settings::show(ui, model, actions, distance)
    });
    section(ui, "Relaxation passes", |ui| passes(ui, model, actions));
    section(ui, "Scaling", |ui| sweep(ui, model, actions));
    section(ui, "Expected board", |ui| expected(ui, model, actions));
}

fn lockstep(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    explain(ui, "The CPU repeats every step, cell for cell.");
    let is_on = model.status.compare.lockstep().is_some();
    ui.horizontal(|ui| {
        actions.checkbox(ui, "Check", is_on, Action::ToggleLockstep);
        ui.add_enabled_ui(is_on || model.view() == View::Pass, |ui| {
            actions.switch(ui, model, "Side by side", Switch::SideBySide)
        });
    });
}

fn passes(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    if model.status.rule.dynamics() == Dynamics::Stepping {
        return explain(
            ui,
            "For barrier death: the GPU's passes beside the search's turns.",
        );
    }
    explain(
        ui,
        "Step through the GPU's passes beside the search's turns.",
    );
    let is_on = model.view() == View::Pass;
    let view = if is_on { View::Density } else { View::Pass };
    ui.horizontal(|ui| {
        let mut is_ticked = is_on;
        if ui
            .checkbox(&mut is_ticked, "Show passes")
            .on_hover_text("Colour by the pass that killed a cell (V)")
            .changed()
        {
            actions.push(Action::Do(Command::View(view)));
        }
        actions.checkbox(
            ui,
            "Union-find",
            model.status.asked.union_find == UnionFind::On,
            Action::ToggleUnionFind,
        );
    });
}

fn sweep(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    explain(ui, "Time every engine on four sizes of board.");
    ui.horizontal(|ui| {
        actions.button(ui, "Run a sweep", Action::Do(Command::Sweep));
        let again = ui.add_enabled(
            model.compare.scaling.is_some(),
            Button::new("Show the chart"),
        );
        let hint = "The chart of the last sweep";
        if again
            .on_hover_text(hint)
            .on_disabled_hover_text(hint)
            .clicked()
        {
            actions.push(Action::ShowChart);
        }
    });
}

fn expected(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    explain(ui, "See where this board differs from a file.");
    let text = if model.status.compare.kind() == CompareKind::Expected {
        "Stop checking"
    } else {
        "Choose a file"
    };
    actions.button(ui, text, Action::ToggleExpected);
}
