//! Shows the side panel's Board page, which describes the board. No other part of the window repeats
//! these facts while the page is showing.

use super::controls::{Actions, explain, named_menu, row, section};
use super::theme::bold;
use super::tokens::{BRIGHT, HEADING_TYPE, SMALL_GAP, SMALL_TYPE};
use crate::playback::{AtEnd, Command, Status};
use crate::ui::action::{Action, Dialog, Switch};
use crate::ui::model::Model;
use crate::ui::words;
use egui::{Label, RichText, Ui};

const COMMENTS_HEIGHT: f32 = 130.0;

pub(super) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let status = &model.status;
    ui.add(Label::new(bold(model.board_name(), HEADING_TYPE)).wrap());
    if let Some(author) = &status.author {
        ui.label(author);
    }
    if !status.comments.trim().is_empty() {
        let comments = Label::new(RichText::new(status.comments.trim()).size(SMALL_TYPE))
            .wrap()
            .selectable(true);
        let area = egui::ScrollArea::vertical()
            .id_salt("comments")
            .max_height(COMMENTS_HEIGHT);
        area.auto_shrink([false, true])
            .show(ui, |ui| ui.add(comments));
    }
    ui.scope(|ui| facts(ui, status));
    ui.horizontal(|ui| {
        actions.button(ui, "Size and edges…", Action::Open(Dialog::Resize));
        if status.recipe.is_some_and(|recipe| recipe.uses_seed()) {
            actions.button(ui, "New seed", Action::Reseed);
        }
    });
    section(ui, "Leave it running", |ui| {
        let hint = "What to do when the board goes quiet, repeats or settles";
        if let Some(at_end) = row(ui, "Once settled", |ui| {
            named_menu(ui, hint, status.at_end, AtEnd::ALL)
        }) {
            actions.push(Action::Do(Command::AtEnd(at_end)));
        }
        actions.button(ui, "Ambient mode", Action::Toggle(Switch::Ambient));
        explain(
            ui,
            "The board fills the screen, and the camera drifts to what moves. Any key brings you back.",
        );
    });
}

/// Lists the board's rule, size, edges, seed and engine.
fn facts(ui: &mut Ui, status: &Status) {
    (
        ui.spacing_mut().interact_size.y,
        ui.spacing_mut().item_spacing.y,
    ) = (0.0, SMALL_GAP);
    let rule = match words::rule_name(status.rule).filter(|&name| name != status.rule.to_string()) {
        Some(name) => format!("{name}, {}", status.rule),
        None => status.rule.to_string(),
    };
    let facts = [
        ("Rule", Some(rule)),
        ("Size", status.size.map(|size| size.to_string())),
        ("Edges", Some(words::edges(status.edges).into())),
        ("Seed", status.seed.map(|seed| seed.to_string())),
        ("Engine", Some(status.engine.to_string())),
        ("Adapter", status.adapter.clone()),
    ];
    for (name, value) in facts
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
    {
        row(ui, name, |ui| {
            ui.add(Label::new(RichText::new(value).color(BRIGHT)).truncate())
        });
    }
    ui.add_space(SMALL_GAP);
}
