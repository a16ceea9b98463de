//! Shows the side panel's Compare page, which has a section for each way of comparing engines.
//!
//! In the *lockstep check*, a second engine repeats each step. In a *race*, two engines run copies
//! of the board. The *passes* are the steps in which the GPU computes a board. A *sweep* times the
//! engines on several sizes of board. An *expected* board is a file to check the cells against.

use super::controls::{Actions, Control, explain, section};
use super::race_settings::{self, DistanceField};
use crate::engine::UnionFind;
use crate::playback::{Command, CompareKind};
use crate::render::View;
use crate::rule::Dynamics;
use crate::ui::action::{Action, Purpose, Switch};
use crate::ui::model::Model;
use egui::{Checkbox, Ui};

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
    section(ui, "GPU passes", |ui| passes(ui, model, actions));
    section(ui, "Scaling", |ui| sweep(ui, model, actions));
    section(ui, "Expected board", |ui| expected(ui, model, actions));
}

fn lockstep(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    explain(ui, "The CPU repeats every step, cell for cell.");
    let is_on = model.status.compare.lockstep().is_some();
    ui.horizontal(|ui| {
        actions.checkbox(ui, "Check", is_on, Action::ToggleLockstep);
        ui.add_enabled_ui(
            is_on || model.view() == View::Pass && model.status.rule.has_barriers(),
            |ui| actions.switch(ui, model, "Side by side", Switch::SideBySide),
        );
    });
}

fn passes(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let is_flood = model.status.rule.dynamics() == Dynamics::Flooding;
    explain(
        ui,
        match is_flood {
            true => "Step through the GPU's passes beside the search's turns.",
            false => "See the texture that is read beside the one that is written.",
        },
    );
    let mut is_on = model.view() == View::Pass;
    ui.horizontal(|ui| {
        let checkbox = ui.add_enabled(
            model.views().contains(&View::Pass),
            Checkbox::new(&mut is_on, "Show passes"),
        );
        if checkbox
            .on_hover_text("Change the view (V)")
            .on_disabled_hover_text("This needs a GPU, and no other comparison")
            .changed()
        {
            actions.push(Action::Do(Command::View(if is_on {
                View::Pass
            } else {
                View::Density
            })));
        }
        if is_flood {
            actions.checkbox(
                ui,
                "Union-find",
                model.status.asked.union_find == UnionFind::On,
                Action::ToggleUnionFind,
            );
        }
    });
    if is_flood {
        actions
            .control(
                ui,
                Control::new("Save the kills in each pass").enabled(model.compare.has_gpu),
                Action::Browse(Purpose::Kills),
            )
            .on_hover_text("A CSV table with a row for each pass");
    }
}

fn sweep(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    explain(ui, "Time every engine on four sizes of board.");
    ui.horizontal(|ui| {
        actions.button(ui, "Run a sweep", Action::Do(Command::Sweep));
        let again = ui.add(Control::new("Show the chart").enabled(model.compare.scaling.is_some()));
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
