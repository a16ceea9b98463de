//! Places the *cards*, which are small panels that float over the board, so that they keep clear of
//! each other. The tool options have a file of their own. This file fills the cards for messages,
//! the worker thread's progress, the hint on zooming, and the offer to recover an earlier window's
//! unsaved edits.

use super::controls::Actions;
use super::tokens::{BRIGHT, GAP, HOVERED, RAISED, SURFACE_RADIUS, WARNING};
use super::tool_options;
use crate::playback::Task;
use crate::ui::action::Action;
use crate::ui::model::Model;
use egui::{Align2, Context, Rect, RichText, Ui};
use std::time::Duration;

/// The width that is kept free for the minimap, in points.
const MINIMAP_ROOM: f32 = 160.0;
/// The time for which work must go on before it shows a progress bar.
pub(crate) const PROGRESS_DELAY: Duration = Duration::from_millis(300);

/// Shows a card at a corner or an edge of `within`, and returns the rectangle that it covers.
/// Clicks pass through it unless `takes_clicks` is set.
pub(crate) fn card(
    context: &Context,
    name: &str,
    within: Rect,
    corner: Align2,
    takes_clicks: bool,
    content: impl FnOnce(&mut Ui),
) -> Rect {
    let area = egui::Area::new(egui::Id::unique(name))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&within.shrink(10.0)));
    let frame = egui::Frame::new()
        .fill(RAISED.gamma_multiply(0.96))
        .stroke(egui::Stroke::new(1.0, HOVERED))
        .corner_radius(SURFACE_RADIUS)
        .inner_margin(GAP + 2.0);
    let shown = area
        .constrain_to(within)
        .interactable(takes_clicks)
        .fade_in(false)
        .show(context, |ui| {
            frame.show(ui, |ui| {
                ui.set_max_width((within.width() - 40.0).clamp(100.0, 560.0));
                content(ui);
            })
        });
    shown.response.rect
}

/// Shows the cards over `canvas`, which is the part of the window that shows the board.
pub(crate) fn show(
    context: &Context,
    model: &Model,
    actions: &mut Actions,
    canvas: Rect,
    has_minimap: bool,
) {
    let mut free = canvas;
    if tool_options::are_wanted(model) {
        // The card must not take the pointer from a stroke that is under way.
        let takes_clicks = !model.tools.is_dragging();
        free.min.y = card(
            context,
            "tools",
            free,
            Align2::CENTER_TOP,
            takes_clicks,
            |ui| tool_options::show(ui, model, actions),
        )
        .bottom();
    }
    let beside_minimap =
        canvas.with_max_x(canvas.right() - if has_minimap { MINIMAP_ROOM } else { 0.0 });
    if !model.dialogs.backups.is_empty() {
        card(context, "backup", free, Align2::CENTER_BOTTOM, true, |ui| {
            offer_backup(ui, model, actions)
        });
    } else if has_minimap && !model.preferences.has_zoomed {
        card(
            context,
            "hint",
            free.intersect(beside_minimap),
            Align2::LEFT_BOTTOM,
            false,
            |ui| {
                ui.label(
                    RichText::new("Scroll to zoom out, or press F for the whole board")
                        .color(BRIGHT),
                );
            },
        );
    }
    messages(context, model, actions, free);
}

fn messages(context: &Context, model: &Model, actions: &mut Actions, within: Rect) {
    let task = model
        .requests
        .task
        .as_ref()
        .filter(|_| model.requests.shows_task);
    if task.is_none() && model.messages.0.is_empty() {
        return;
    }
    card(
        context,
        "messages",
        within,
        Align2::CENTER_TOP,
        task.is_some(),
        |ui| {
            for message in &model.messages.0 {
                let colour = if message.is_error { WARNING } else { BRIGHT };
                ui.add(egui::Label::new(RichText::new(&message.text).color(colour)).wrap());
            }
            if let Some(task) = task
                && progress(ui, task)
            {
                actions.push(Action::Escape);
            }
        },
    );
}

fn offer_backup(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let name = model.dialogs.backups[0]
        .original()
        .and_then(|path| path.file_name());
    let board = name.map_or("a board with no file".into(), |name| {
        name.to_string_lossy().into_owned()
    });
    ui.label(
        RichText::new(format!(
            "Soupglass was ended with unsaved edits to {board}."
        ))
        .color(BRIGHT),
    );
    ui.horizontal(|ui| {
        actions
            .button(ui, "Recover", Action::RecoverBackup)
            .on_hover_text("Open the board as it was then");
        actions
            .button(ui, "Discard them", Action::DiscardBackup)
            .on_hover_text("Delete the copy that was kept");
        actions
            .button(ui, "Later", Action::PostponeBackup)
            .on_hover_text("Offer them again at the next start");
    });
}

/// Shows a task's progress, and returns whether its Cancel button was clicked.
pub(crate) fn progress(ui: &mut Ui, task: &Task) -> bool {
    let row = |ui: &mut Ui| {
        ui.label(format!(
            "{}, {} s",
            task.activity,
            task.started.elapsed().as_secs()
        ));
        match task.progress.share() {
            Some(share) => ui.add(
                egui::ProgressBar::new(share as f32)
                    .desired_width(160.0)
                    .show_percentage(),
            ),
            None => ui.spinner(),
        };
        ui.button("Cancel")
            .on_hover_text("Cancel (Escape)")
            .clicked()
    };
    ui.horizontal(row).inner
}
