//! Cards that float over the board: where each goes, and those for progress, messages and the offer of kept edits.

use super::{PANEL, WARNING, legend, plot, race, verdicts};
use crate::playback::Task;
use crate::render::View;
use crate::ui::action::Action;
use crate::ui::model::Model;
use egui::{Align2, Color32, Context, Rect, RichText, Ui};
use std::time::Duration;

/// Seconds that a notice and an error stay.
const LIFETIMES: [f64; 2] = [5.0, 14.0];
/// Shorter work shows no progress bar.
pub(super) const PATIENCE: Duration = Duration::from_millis(300);

/// Returns the room that it took.
pub(super) fn card(
    context: &Context,
    name: &str,
    within: Rect,
    corner: Align2,
    takes_clicks: bool,
    content: impl FnOnce(&mut Ui),
) -> Rect {
    let area =
        egui::Area::new(egui::Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&within.shrink(10.0)));
    let frame = egui::Frame::new().fill(PANEL.gamma_multiply(0.94)).corner_radius(5).inner_margin(8);
    let shown = area.constrain_to(within).interactable(takes_clicks).fade_in(false).show(context, |ui| {
        frame.show(ui, |ui| {
            ui.set_max_width((within.width() - 40.0).clamp(100.0, 560.0));
            content(ui);
        })
    });
    shown.response.rect
}

pub(super) fn show(context: &Context, model: &mut Model, canvas: Rect) {
    let below_verdicts = verdicts::show(context, model, canvas);
    // The cards of the bottom left corner stand on one another.
    let mut corner = canvas;
    let mut stack = |name: &str, content: &dyn Fn(&mut Ui)| {
        corner.max.y = card(context, name, corner, Align2::LEFT_BOTTOM, false, content).top() + 4.0;
    };
    let status = &model.status;
    if model.view().times_a_flood() {
        // A race shows turns, whichever of these views is on.
        let view = if status.race.is_some() { View::DeathTime } else { model.view() };
        stack("legend", &|ui| legend::of_flood(ui, view));
    }
    match &status.race {
        Some(race) if race.lead.is_some() && status.contest.is_none() => {
            stack("rates", &|ui| race::rates(ui, race, status.rule))
        }
        None if model.settings.shows_plot => stack("plot", &|ui| plot::population(ui, &status.plot)),
        _ => {}
    }
    if !model.backups.is_empty() {
        card(context, "backup", canvas, Align2::CENTER_BOTTOM, true, |ui| offer_backup(ui, model));
    }
    messages(context, model, below_verdicts);
}

fn messages(context: &Context, model: &mut Model, within: Rect) {
    age_messages(context, model);
    // A slice of running is not announced, so look again in case it turns out long.
    if model.task.is_some() || model.status.is_running {
        context.request_repaint_after(if model.shows_task { PATIENCE / 3 } else { PATIENCE });
    }
    let task = model.task.clone().filter(|task| task.started.elapsed() > PATIENCE);
    model.shows_task = task.is_some();
    if task.is_none() && model.messages.is_empty() && model.tools.floating.is_none() {
        return;
    }
    card(context, "messages", within, Align2::CENTER_TOP, task.is_some(), |ui| {
        for message in &model.messages {
            let colour = if message.is_error { WARNING } else { Color32::WHITE };
            ui.add(egui::Label::new(RichText::new(&message.text).color(colour)).wrap());
        }
        if model.tools.floating.is_some() {
            ui.label("Click to place. X and Y flip, < and > turn, Escape cancels.");
        }
        if let Some(task) = task
            && progress(ui, &task)
        {
            model.apply(Action::Escape);
        }
    });
}

fn offer_backup(ui: &mut Ui, model: &mut Model) {
    let name = model.backups[0].original().and_then(|path| path.file_name());
    let board = name.map_or("a board with no file".into(), |name| name.to_string_lossy().into_owned());
    ui.label(RichText::new(format!("Soupglass was ended with unsaved edits to {board}.")).color(Color32::WHITE));
    ui.horizontal(|ui| {
        model.button(ui, "Recover", Action::RecoverBackup).on_hover_text("Open the board as it was then");
        model.button(ui, "Discard them", Action::DiscardBackup).on_hover_text("Delete the copy that was kept");
        model.button(ui, "Later", Action::PostponeBackup).on_hover_text("Offer them again at the next start");
    });
}

fn age_messages(context: &Context, model: &mut Model) {
    let now = context.input(|input| input.time);
    model.messages.retain_mut(|message| {
        let left = *message.since.get_or_insert(now) + LIFETIMES[usize::from(message.is_error)] - now;
        if left > 0.0 {
            context.request_repaint_after(Duration::from_secs_f64(left));
        }
        left > 0.0
    });
}

/// Returns whether Cancel was clicked.
pub(super) fn progress(ui: &mut Ui, task: &Task) -> bool {
    let row = |ui: &mut Ui| {
        ui.label(format!("{}, {} s", task.activity, task.started.elapsed().as_secs()));
        match task.progress.share() {
            Some(share) => ui.add(egui::ProgressBar::new(share as f32).desired_width(160.0).show_percentage()),
            None => ui.spinner(),
        };
        ui.button("Cancel").on_hover_text("Cancel (Escape)").clicked()
    };
    ui.horizontal(row).inner
}
