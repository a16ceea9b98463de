//! Shows the side panel's census page. A *census* counts the objects on the board. Each kind of
//! object is an *entry*, which gets a row with its picture, name and count. Clicking a row chooses
//! that kind, and the user can then step through its *finds*, which are the single objects.

use super::controls::{Actions, Control, choice};
use super::table_row::{ROW_HEIGHT, TableRow};
use super::tokens::BRIGHT;
use crate::census::Census;
use crate::count::grouped;
use crate::rule::Dynamics;
use crate::ui::action::{Action, CensusAction};
use crate::ui::model::Model;
use crate::ui::model::census::is_census;
use crate::ui::words::as_sentence;
use egui::{Align, Label, Layout, RichText, Ui};
use std::time::Duration;

/// The user's settings for showing the census.
#[derive(Default)]
pub(crate) struct CensusView {
    is_commonest_first: bool,
    /// Whether every object of the chosen kind is outlined on the board.
    pub marks_all: bool,
}

pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, view: &mut CensusView) {
    heading(ui, model, actions);
    let Some(census) = model.census.census.clone() else {
        ui.label(match model.status.rule.dynamics() {
            Dynamics::Stepping => "A census finds the still lifes, oscillators and spaceships.",
            Dynamics::Flooding => "A census finds the regions that death never reaches.",
        });
        return;
    };
    ui.label(as_sentence(&census.summary()));
    if census.entries.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        choice(ui, &mut view.is_commonest_first, false, "Rarest first");
        choice(ui, &mut view.is_commonest_first, true, "Commonest first");
    });
    if let Some(largest) = census
        .largest()
        .filter(|_| census.rule.dynamics() == Dynamics::Flooding)
    {
        actions.button(
            ui,
            "Go to the largest",
            Action::Census(CensusAction::Choose(largest)),
        );
    }
    if model.census.chosen.is_some() {
        let frame = egui::Frame::new().inner_margin(egui::Margin {
            top: 8,
            ..Default::default()
        });
        egui::Panel::bottom("chosen")
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| chosen(ui, model, actions, &mut view.marks_all));
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let count = census.entries.len();
    egui::ScrollArea::vertical()
        .id_salt("census")
        .auto_shrink(false)
        .show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
            for row in rows {
                entry(
                    ui,
                    model,
                    actions,
                    &census,
                    if view.is_commonest_first {
                        row
                    } else {
                        count - 1 - row
                    },
                );
            }
        });
}

/// Shows the progress of a census that is under way, or else the button that starts one.
fn heading(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let row = |ui: &mut Ui| {
        if let Some(progress) = model.requests.progress_of(is_census) {
            actions.button(ui, "Cancel", Action::Census(CensusAction::Cancel));
            ui.add(egui::ProgressBar::new(progress.share().unwrap_or(0.0) as f32).text("Counting"));
            ui.ctx().request_repaint_after(Duration::from_millis(100));
            return;
        }
        actions
            .button(ui, "Count now", Action::Census(CensusAction::Count))
            .on_hover_text("The board can run on meanwhile");
        if let Some(census) = &model.census.census {
            let when = format!(
                "{} {}",
                as_sentence(census.rule.step_name()),
                grouped(census.generation)
            );
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(when).color(BRIGHT)).truncate())
                    .on_hover_text("When it was counted");
            });
        }
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row));
}

/// Shows the row of the entry at `index`.
fn entry(ui: &mut Ui, model: &Model, actions: &mut Actions, census: &Census, index: usize) {
    let (entry, is_chosen) = (
        &census.entries[index],
        model
            .census
            .chosen
            .is_some_and(|(chosen, _)| chosen == index),
    );
    let row = TableRow::of_kind(
        &entry.kind,
        model.census.phases(index),
        entry.count() as u64,
    );
    if row.show(ui, model, is_chosen).clicked() {
        actions.push(Action::Census(CensusAction::Choose(index)));
    }
}

/// Shows the controls for the chosen kind, which visit, mark, follow and copy its finds.
fn chosen(ui: &mut Ui, model: &Model, actions: &mut Actions, marks_all: &mut bool) {
    let (Some(entry), Some((_, find))) = (model.census.chosen_entry(), model.census.chosen) else {
        return;
    };
    let (kind, count) = (entry.kind.clone(), entry.count());
    ui.horizontal(|ui| {
        actions.control(
            ui,
            Control::new("Previous").enabled(count > 1),
            Action::Census(CensusAction::Previous),
        );
        actions.control(
            ui,
            Control::new("Next").enabled(count > 1),
            Action::Census(CensusAction::Next),
        );
        ui.add(
            Label::new(format!(
                "{} of {}",
                grouped(find as u64 + 1),
                grouped(count as u64)
            ))
            .truncate(),
        );
    });
    ui.horizontal(|ui| {
        ui.checkbox(marks_all, "Mark all")
            .on_hover_text("Outline every one of this kind, at any zoom");
        if kind.speed().is_some() {
            actions.checkbox(
                ui,
                "Follow this one",
                model.viewport.followed().is_some(),
                Action::Census(CensusAction::Follow),
            );
        }
    });
    if kind.apgcode.is_some() {
        ui.horizontal(|ui| {
            actions.button(ui, "Copy RLE", Action::Census(CensusAction::CopyPattern));
            actions.button(
                ui,
                "Copy apgcode",
                Action::Census(CensusAction::CopyApgcode),
            );
        });
    }
}
