//! One frame of the interface, in egui.

mod bar;
mod board_page;
mod camera_view;
mod canvas;
mod census;
mod chart;
mod controls;
mod dialogs;
mod engine_settings;
mod experiments;
mod export;
mod gallery;
mod help;
mod input;
mod legend;
mod marks;
mod menus;
mod new_board;
mod overlays;
mod panel;
mod plot;
mod race;
mod tool_marks;
mod tool_options;
mod toolbar;
mod verdicts;

pub(crate) use canvas::Scene;

use super::model::Model;
use crate::playback::Task;
use egui::{Color32, Frame, Margin, Panel, TextStyle, Ui};

const ACCENT: Color32 = Color32::from_rgb(0x4f, 0xc3, 0xf7);
const WARNING: Color32 = Color32::from_rgb(0xff, 0x9f, 0x43);
/// For the left pane and the right.
const SIDE_COLOURS: [Color32; 2] = [ACCENT, Color32::from_rgb(0xff, 0xd5, 0x4f)];
const PANEL: Color32 = Color32::from_rgb(0x1b, 0x1e, 0x26);
const PANEL_WIDTH: f32 = 256.0;
const PLOT_HEIGHT: f32 = 116.0;

pub(crate) fn style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // The model keeps the scale, so that it can be remembered.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, PANEL, Color32::from_rgb(0x0e, 0x10, 0x15));
        visuals.selection.bg_fill = Color32::from_rgb(0x17, 0x5d, 0x8c);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        // A blinking cursor would redraw an idle window.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(0xb4);
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(0x32, 0x37, 0x44);
        widgets.inactive.fg_stroke.color = Color32::from_gray(0xdc);
        for (state, fill) in [(&mut widgets.inactive, 0x2e), (&mut widgets.hovered, 0x3c)] {
            state.bg_fill = Color32::from_rgb(fill, fill + 6, fill + 20);
            state.weak_bg_fill = state.bg_fill;
        }
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.interact_size.y = 20.0;
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Small, egui::FontId::proportional(11.0));
    });
}

/// Applies this frame's input to `model`, lays out the interface, and returns what to draw under it.
pub(crate) fn show(ui: &mut Ui, model: &mut Model) -> Scene {
    // A focused control keeps its keys, and an open menu its Escape. Asked now, before Enter ends a field's focus.
    let takes_keys = !ui.ctx().egui_wants_keyboard_input() && !egui::Popup::is_any_open(ui.ctx());
    let frame =
        |horizontal: i8, vertical: i8| Frame::new().fill(PANEL).inner_margin(Margin::symmetric(horizontal, vertical));
    if ui.ctx().zoom_factor() != model.preferences.interface_scale {
        ui.ctx().set_zoom_factor(model.preferences.interface_scale);
    }
    if model.shows_panel {
        Panel::top("top").resizable(false).frame(frame(8, 4)).show(ui, |ui| {
            menus::show(ui, model);
            toolbar::show(ui, model);
        });
    }
    Panel::bottom("bar").resizable(false).frame(frame(10, 6)).show(ui, |ui| bar::show(ui, model));
    if model.shows_panel && ui.available_width() >= 2.0 * PANEL_WIDTH {
        Panel::left("panel")
            .resizable(false)
            .exact_size(PANEL_WIDTH)
            .frame(frame(10, 8))
            .show(ui, |ui| panel::show(ui, model));
    }
    if model.settings.shows_plot || model.status.race.is_some() && model.status.solve_timings.is_none() {
        Panel::bottom("plot")
            .resizable(false)
            .exact_size(PLOT_HEIGHT)
            .frame(frame(10, 4))
            .show(ui, |ui| plot::show(ui, model));
    }
    if verdicts::are_wanted(model) {
        Panel::top("verdicts").resizable(false).frame(frame(10, 6)).show(ui, |ui| verdicts::show(ui, model));
    }
    let scene = egui::CentralPanel::no_frame().show(ui, |ui| canvas::show(ui, model, takes_keys)).inner;
    dialogs::show(ui.ctx(), model);
    scene
}

/// What shows until the first board is ready. Returns whether the user has given up on it.
pub(crate) fn show_start(ui: &mut Ui, task: Option<&Task>) -> bool {
    ui.ctx().request_repaint_after(overlays::PROGRESS_DELAY / 3);
    let mut is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    if let Some(task) = task.filter(|task| task.started.elapsed() > overlays::PROGRESS_DELAY) {
        overlays::card(ui.ctx(), "start", ui.max_rect(), egui::Align2::CENTER_CENTER, true, |ui| {
            is_cancelled |= overlays::progress(ui, task);
        });
    }
    is_cancelled
}
