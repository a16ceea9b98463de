//! Shows the side panel's About page, which describes the board. It also lets the user change the
//! rule, and the engine that computes the generations, while keeping the cells.

use super::controls::{Actions, entered_field, explain, menu, named_menu, row, section};
use super::engine_settings;
use crate::playback::{AtEnd, Command};
use crate::ui::action::{Action, Dialog};
use crate::ui::model::Model;
use crate::ui::words;
use crate::ui::words::as_sentence;
use crate::{EngineKind, Rule};
use egui::{Color32, Label, RichText, Ui};

const COMMENTS_HEIGHT: f32 = 130.0;

/// The field in which a rule is typed. Its text is reset whenever the board's rule changes.
#[derive(Default)]
pub(crate) struct RuleField {
    text: String,
    /// The board's rule when the text was last reset.
    rule: Option<Rule>,
}

pub(super) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, rule_field: &mut RuleField) {
    if rule_field.rule.replace(model.status.rule) != Some(model.status.rule) {
        rule_field.text = model.status.rule.to_string();
    }
    section(ui, "This board", |ui| about(ui, model, actions));
    section(ui, "Rule", |ui| {
        rule(ui, model, actions, &mut rule_field.text)
    });
    section(ui, "Engine", |ui| engine(ui, model, actions));
}

fn about(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let status = &model.status;
    ui.add(
        Label::new(
            RichText::new(model.board_name())
                .size(17.0)
                .color(Color32::WHITE),
        )
        .wrap(),
    );
    if let Some(author) = &status.author {
        ui.label(author);
    }
    if !status.comments.trim().is_empty() {
        egui::ScrollArea::vertical()
            .id_salt("comments")
            .max_height(COMMENTS_HEIGHT)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                ui.add(
                    Label::new(RichText::new(status.comments.trim()).size(12.0))
                        .wrap()
                        .selectable(true),
                );
            });
    }
    ui.label(as_sentence(&words::board(status.size, status.edges)));
    if let Some(seed) = status.seed {
        ui.label(format!("Seed {seed}"))
            .on_hover_text("The same seed always gives the same board");
    }
    let is_generated = status.recipe.is_some();
    ui.horizontal(|ui| {
        actions.button(ui, "Size and edges…", Action::Open(Dialog::Resize));
        if is_generated {
            actions.button(ui, "New seed", Action::Reseed);
        }
    });
}

fn rule(ui: &mut Ui, model: &Model, actions: &mut Actions, text: &mut String) {
    let name = words::rule_name(model.status.rule).unwrap_or("Other");
    ui.horizontal(|ui| {
        if entered_field(
            ui,
            text,
            104.0,
            "B3/S23",
            "Such as B36/S23, B2-a/S12, B2/S34H or 345/2/4 (Enter applies it to this board)",
        ) {
            match text.parse() {
                Ok(rule) => actions.push(Action::Do(Command::Rule(rule))),
                Err(error) => actions.push(Action::ShowError(error.to_string())),
            }
        }
        let known = words::named_rules().map(|(name, rule)| (name.to_owned(), rule));
        if let Some(rule) = menu(ui, "Changes the rule and keeps the board", name, known) {
            actions.push(Action::Do(Command::Rule(rule)));
        }
    });
    explain(ui, &words::rule_in_full(model.status.rule));
    let hint = "What to do when the board goes quiet, repeats or settles";
    if let Some(at_end) = row(ui, "Once settled", |ui| {
        named_menu(ui, hint, model.status.at_end, AtEnd::ALL)
    }) {
        actions.push(Action::Do(Command::AtEnd(at_end)));
    }
}

fn engine(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let status = &model.status;
    let (mut spec, mut adapter) = (status.asked, status.asked_adapter.clone());
    let suits = |kind: &EngineKind| kind.suits(status.rule, status.edges);
    let kinds: Vec<EngineKind> = EngineKind::ALL.iter().copied().filter(suits).collect();
    let hint = "What computes the board: gpu in shaders, cpu on all cores, hashlife for the endless plane, or the plain reference. All give the same cells";
    let chosen = row(ui, "Runs on", |ui| named_menu(ui, hint, spec.kind, &kinds));
    spec.kind = chosen.unwrap_or(spec.kind);
    if let Some(current) = &status.adapter {
        let adapters = model
            .machine
            .adapters
            .iter()
            .map(|name| (name.clone(), name.clone()));
        if let Some(name) = row(ui, "Adapter", |ui| {
            menu(ui, "The GPU and its backend", current, adapters)
        }) {
            (spec.kind, adapter) = (EngineKind::Gpu, Some(name));
        }
    }
    engine_settings::show(ui, &mut spec, status.engine, status.rule);
    // Even choosing the same engine again sends the command, because that recomputes a board which
    // a check has found to be wrong.
    if chosen.is_some() || spec != status.asked || adapter != status.asked_adapter {
        actions.push(Action::Do(Command::Engine { spec, adapter }));
    }
}
