//! Shows the side panel's Board page, which describes the board and offers other ones.

use super::controls::{Actions, named_menu, row, section};
use crate::playback::{AtEnd, Command};
use crate::ui::action::{Action, Dialog};
use crate::ui::model::Model;
use crate::ui::words;
use egui::{Color32, Label, RichText, Ui};

const COMMENTS_HEIGHT: f32 = 130.0;

pub(super) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    about(ui, model, actions);
    section(ui, "When it settles", |ui| {
        let hint = "What to do when the board goes quiet, repeats or settles";
        if let Some(at_end) = named_menu(ui, hint, model.status.at_end, AtEnd::ALL) {
            actions.push(Action::Do(Command::AtEnd(at_end)));
        }
    });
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
    row(ui, "Board", |ui| {
        ui.label(words::board(status.size, status.edges))
    });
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
