//! Cards that float over the board: the comparison, the plot, progress, messages, and the offer of kept edits.

use super::{ACCENT, PANEL, WARNING};
use crate::count::{grouped, rounded};
use crate::playback::{LiveMismatch, Task, Verification};
use crate::render::{View, rgb};
use crate::ui::action::{Action, Purpose};
use crate::ui::model::Model;
use egui::{Align2, Color32, Context, Rect, RichText, Ui};
use std::time::Duration;

/// Seconds that a notice and an error stay.
const LIFETIMES: [f64; 2] = [5.0, 14.0];
/// Shorter work shows no progress bar.
pub(super) const PATIENCE: Duration = Duration::from_millis(300);

pub(super) fn card(
    context: &Context,
    name: &str,
    within: Rect,
    corner: Align2,
    takes_clicks: bool,
    content: impl FnOnce(&mut Ui),
) {
    let area =
        egui::Area::new(egui::Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&within.shrink(10.0)));
    let frame = egui::Frame::new().fill(PANEL.gamma_multiply(0.94)).corner_radius(5).inner_margin(8);
    area.constrain_to(within).interactable(takes_clicks).fade_in(false).show(context, |ui| {
        frame.show(ui, |ui| {
            ui.set_max_width((within.width() - 40.0).clamp(100.0, 560.0));
            content(ui);
        })
    });
}

pub(super) fn show(context: &Context, model: &mut Model, canvas: Rect, is_split: bool) {
    let has_verdict = model.status.verification.is_some() || model.status.mismatch.is_some();
    if has_verdict {
        comparison(context, model, canvas, is_split);
    } else if model.view() == View::DeathTime {
        card(context, "legend", canvas, Align2::LEFT_TOP, false, legend);
    }
    if model.settings.shows_plot {
        card(context, "plot", canvas, Align2::LEFT_BOTTOM, false, |ui| super::plot::show(ui, &model.status.plot));
    }
    if !model.backups.is_empty() {
        card(context, "backup", canvas, Align2::CENTER_BOTTOM, true, |ui| offer_backup(ui, model));
    }
    // Below the legend or the comparison's cards, and clear of the plot and the minimap.
    let taken = if has_verdict { 110.0 } else { 38.0 };
    messages(context, model, canvas.with_min_y(canvas.top() + taken));
}

fn comparison(context: &Context, model: &mut Model, canvas: Rect, is_split: bool) {
    let verification = model.status.verification.clone();
    let mut rates = Vec::new();
    if let Some(verification) = &verification {
        for (engine, rate) in [model.status.engine, verification.checker].into_iter().zip(verification.rates) {
            rates.push(format!("{engine}: {} cells/s", rounded(rate)));
        }
    }
    if is_split {
        let (left, right) = canvas.split_left_right_at_fraction(0.5);
        for ((name, side), rate) in [("engine", left), ("checker", right)].into_iter().zip(&rates) {
            card(context, name, side, Align2::LEFT_TOP, false, |ui| {
                ui.add(egui::Label::new(RichText::new(rate).strong()).extend());
            });
        }
    }
    let within = canvas.with_min_y(canvas.top() + if is_split { 38.0 } else { 0.0 });
    card(context, "verdict", within, Align2::CENTER_TOP, model.status.mismatch.is_some(), |ui| {
        match (model.status.mismatch.clone(), &verification) {
            (Some(found), _) => mismatch(ui, model, &found),
            (None, Some(verification)) => verdict(ui, verification),
            (None, None) => {}
        }
        if !is_split && !rates.is_empty() {
            ui.label(rates.join("   "));
        }
    });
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

fn mismatch(ui: &mut Ui, model: &mut Model, LiveMismatch { generation, difference, .. }: &LiveMismatch) {
    let when = generation.map_or("the fixed point".into(), |generation| format!("generation {}", grouped(generation)));
    let (count, x, y) = (grouped(difference.cells), difference.x, difference.y);
    ui.label(
        RichText::new(format!("Mismatch at {when}. Cells that differ: {count}, the first at {x}, {y}")).color(WARNING),
    );
    model
        .button(ui, "Save a board that shows it", Action::Browse(Purpose::Mismatch))
        .on_hover_text("A small file for `soupglass compare`");
}

fn verdict(ui: &mut Ui, verification: &Verification) {
    let text = match verification.through.map(grouped) {
        _ if verification.matches_search => "The fixed point matches the breadth-first search".into(),
        None => "Run or step to start checking".into(),
        Some(generation) if verification.has_sampled => {
            format!(
                "Sampling {}% of the board at a time: verified through generation {generation}",
                rounded(verification.share * 100.0)
            )
        }
        Some(generation) => format!("Every cell verified through generation {generation}"),
    };
    ui.label(RichText::new(text).color(ACCENT));
}

fn legend(ui: &mut Ui) {
    ui.horizontal(|ui| {
        for (name, colours) in crate::playback::DEATH_LEGEND {
            ui.spacing_mut().item_spacing.x = 0.0;
            for &colour in colours {
                let [red, green, blue] = rgb(colour);
                let (swatch, _) = ui.allocate_exact_size(egui::vec2(10.0, 10.0), egui::Sense::hover());
                ui.painter().rect_filled(swatch, 0.0, Color32::from_rgb(red, green, blue));
            }
            ui.small(format!("  {name}    "));
        }
    });
}
