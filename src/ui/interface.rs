//! Lays out one frame of the interface, and applies the user's actions to the model, which is the
//! window's state. The window calls `Interface::show` for every frame.
//!
//! egui draws the panels and dialogs, but not the board. The *canvas* is the space that the panels
//! leave for it. The *worker* thread runs the board and makes its pictures, which the window draws
//! under egui's output.

use super::action::{Action, Effect, Switch};
use super::model::Model;
use super::widgets::camera_view::Scene;
use super::widgets::canvas::Panes;
use super::widgets::controls::Actions;
use super::widgets::dialogs::DialogState;
use super::widgets::overlays::PROGRESS_DELAY;
use super::widgets::panel::PanelState;
use super::widgets::tokens::{PANEL, PANEL_MARGIN};
use super::widgets::{
    bar, canvas, dialogs, legend, menus, overlays, panel, plot, soup_previews, toolbar, verdicts,
};
use super::{bindings, input};
use crate::playback::Task;
use egui::{Context, Event, Frame, Margin, Panel, Ui};
use std::time::Duration;

const PANEL_WIDTH: f32 = 280.0;
const PLOT_HEIGHT: f32 = 128.0;
/// The height that a race needs to show its plot of speeds unasked, in points.
const RACE_PLOT_ROOM: f32 = 540.0;

/// The state that only the widgets need, such as the text of their fields.
#[derive(Default)]
pub(crate) struct Interface {
    panel: PanelState,
    dialogs: DialogState,
    /// The text of the bottom bar's field for going to a generation.
    go_to_text: String,
}

impl Interface {
    /// Shows one frame, applies its input to `model`, and returns the pictures of the board to draw
    /// under it.
    pub fn show(&mut self, ui: &mut Ui, model: &mut Model) -> Scene {
        // Shortcuts are off while a control has the focus or a menu is open, so that those get
        // their keys. This must be checked before the widgets run, because Enter ends a field's
        // focus.
        let takes_keys =
            !ui.ctx().egui_wants_keyboard_input() && !egui::Popup::is_any_open(ui.ctx());
        if ui.ctx().zoom_factor() != model.preferences.interface_scale {
            ui.ctx().set_zoom_factor(model.preferences.interface_scale);
        }
        if model.ambient.is_some() {
            return show_ambient(ui, model);
        }
        let mut actions = Actions::default();
        self.show_panels(ui, model, &mut actions);
        apply_all(ui.ctx(), model, &mut actions);
        let canvas = egui::CentralPanel::no_frame().show(ui, |ui| {
            apply_input(ui, model, takes_keys);
            advance_timers(ui.ctx(), model);
            let panes = Panes::new(ui, model);
            let request = Box::new(panes.frame_request(model));
            model.requests.effects.push(Effect::AskForFrame(request));
            canvas::show(ui, model, &mut actions, &panes, self.panel.census.marks_all)
        });
        dialogs::show(ui.ctx(), model, &mut actions, &mut self.dialogs);
        apply_all(ui.ctx(), model, &mut actions);
        canvas.inner
    }

    /// Shows the panels around the canvas.
    fn show_panels(&mut self, ui: &mut Ui, model: &Model, actions: &mut Actions) {
        let fixed = |panel: Panel, vertical: i8| {
            panel.resizable(false).frame(
                Frame::new()
                    .fill(PANEL)
                    .inner_margin(Margin::symmetric(PANEL_MARGIN, vertical)),
            )
        };
        if model.layout.shows_panel {
            fixed(Panel::top("top"), 6).show(ui, |ui| {
                menus::show(ui, model, actions);
                toolbar::show(ui, model, actions);
            });
        }
        fixed(Panel::bottom("bar"), 6)
            .show(ui, |ui| bar::show(ui, model, actions, &mut self.go_to_text));
        if model.layout.shows_panel && ui.available_width() >= 2.0 * PANEL_WIDTH {
            let side = fixed(Panel::left("panel"), 4).exact_size(PANEL_WIDTH);
            side.show(ui, |ui| panel::show(ui, model, actions, &mut self.panel));
        }
        if let Some(report) = model
            .search
            .report
            .as_ref()
            .filter(|_| model.layout.shows_search())
        {
            let height = soup_previews::height(ui) + 2.0 * f32::from(PANEL_MARGIN);
            fixed(Panel::bottom("soups"), PANEL_MARGIN)
                .exact_size(height)
                .show(ui, |ui| soup_previews::show(ui, model, actions, report));
        }
        let is_racing =
            model.status.compare.race().is_some() && model.status.solve_timings.is_none();
        if model.layout.shows_plot || is_racing && ui.available_height() >= RACE_PLOT_ROOM {
            fixed(Panel::bottom("plot"), 4)
                .exact_size(PLOT_HEIGHT)
                .show(ui, |ui| plot::show(ui, model, actions));
        }
        fixed(Panel::bottom("legend"), 5).show(ui, |ui| legend::show(ui, model));
        if verdicts::are_wanted(model) {
            fixed(Panel::top("verdicts"), 6).show(ui, |ui| verdicts::show(ui, model, actions));
        }
    }
}

/// The time for which ambient mode says how to end it, after the pointer has moved.
const AMBIENT_HINT_SECONDS: f32 = 2.0;

/// Shows a frame of ambient mode, which has only the board. Any key or click ends the mode, and does
/// nothing else, except that the key for quitting still quits.
fn show_ambient(ui: &Ui, model: &mut Model) -> Scene {
    model.viewport.resize(Panes::new(ui, model).main.size());
    model.open_camera();
    // The time step is capped, because the last frame may be very old if the window was hidden.
    let (now, seconds) = ui.input(|input| (input.time, input.unstable_dt.min(0.25)));
    model.advance_ambient(now, seconds.into());
    model.messages.expire(now);
    let panes = Panes::new(ui, model);
    model
        .requests
        .effects
        .push(Effect::AskForFrame(Box::new(panes.frame_request(model))));
    for event in ui.input(|input| input.events.clone()) {
        if let Event::Key {
            pressed: true,
            repeat: false,
            ..
        }
        | Event::PointerButton { pressed: true, .. } = event
            && model.ambient.is_some()
        {
            model.apply(Action::Toggle(Switch::Ambient));
        }
        if bindings::action_for(&event, None) == Some(Action::Quit) {
            model.apply(Action::Quit);
        }
    }
    if ui.input(|input| input.pointer.time_since_last_movement()) < AMBIENT_HINT_SECONDS {
        let (corner, hint) = (
            egui::Align2::CENTER_BOTTOM,
            "Any key or click ends ambient mode",
        );
        super::widgets::overlays::card(
            ui.ctx(),
            "ambient hint",
            ui.max_rect(),
            corner,
            false,
            |ui| {
                ui.label(hint);
            },
        );
    }
    ui.ctx().set_cursor_icon(egui::CursorIcon::None);
    ui.ctx().request_repaint();
    panes.bare_scene(model)
}

/// Applies the actions that the widgets have collected, and empties the list.
fn apply_all(context: &Context, model: &mut Model, actions: &mut Actions) {
    for action in actions.0.drain(..) {
        model.apply(action);
        // This frame's widgets are already laid out, so only the next can show the change.
        context.request_repaint();
    }
}

/// Tells the camera the size of its pane, applies the keys and the pointer, and advances the
/// camera's animation.
fn apply_input(ui: &Ui, model: &mut Model, takes_keys: bool) {
    model.viewport.resize(Panes::new(ui, model).main.size());
    model.tools.pixels_per_point = ui.pixels_per_point();
    model.open_camera();
    input::apply(ui, model, &Panes::new(ui, model), takes_keys);
    // The time step is capped, because the last frame may be very old if the window has been idle.
    model
        .viewport
        .glide(ui.input(|input| input.unstable_dt).min(0.05).into());
    if model.viewport.is_gliding() {
        ui.ctx().request_repaint();
    }
}

/// Removes old messages, and shows the worker's task once it has gone on for a while.
fn advance_timers(context: &Context, model: &mut Model) {
    if let Some(seconds) = model.messages.expire(context.input(|input| input.time)) {
        context.request_repaint_after(Duration::from_secs_f64(seconds));
    }
    let requests = &mut model.requests;
    requests.shows_task = requests
        .task
        .as_ref()
        .is_some_and(|task| task.started.elapsed() > PROGRESS_DELAY);
    // The worker does not announce each short stretch of running, so the window wakes up to check
    // whether one has turned out long enough for a progress bar.
    if requests.task.is_some() || model.status.is_running {
        context.request_repaint_after(if requests.shows_task {
            PROGRESS_DELAY / 3
        } else {
            PROGRESS_DELAY
        });
    }
}

/// Shows the worker's progress until the first board is ready. Returns whether the user has
/// cancelled it.
pub(crate) fn show_start(ui: &mut Ui, task: Option<&Task>) -> bool {
    ui.ctx().request_repaint_after(PROGRESS_DELAY / 3);
    let mut is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    if let Some(task) = task.filter(|task| task.started.elapsed() > PROGRESS_DELAY) {
        overlays::card(
            ui.ctx(),
            "start",
            ui.max_rect(),
            egui::Align2::CENTER_CENTER,
            true,
            |ui| {
                is_cancelled |= overlays::progress(ui, task);
            },
        );
    }
    is_cancelled
}
