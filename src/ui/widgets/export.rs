//! The dialog for a picture or a GIF.

use super::WARNING;
use super::controls::{explain, main_button, row};
use crate::Size;
use crate::render::image::{FRAME_RATES, MAX_SIDE, Pixels};
use crate::ui::action::{Action, Purpose};
use crate::ui::export::Scope;
use crate::ui::model::{Model, as_sentence};
use crate::ui::words;
use egui::{Button, DragValue, TextureHandle, Ui, Vec2, vec2};
use std::sync::Arc;

const PREVIEW: Vec2 = vec2(300.0, 240.0);
const CONTROLS_WIDTH: f32 = 310.0;

pub(super) fn show(ui: &mut Ui, model: &mut Model) {
    super::controls::heading(ui, "Export a picture");
    ui.horizontal_top(|ui| {
        preview(ui, model);
        ui.add_space(8.0);
        ui.vertical(|ui| {
            ui.set_width(CONTROLS_WIDTH);
            controls(ui, model);
        });
    });
}

fn preview(ui: &mut Ui, model: &mut Model) {
    let pixels_per_point = ui.pixels_per_point();
    model.keep_preview_current([PREVIEW.x, PREVIEW.y].map(|points| f64::from(points * pixels_per_point)));
    let (room, _) = ui.allocate_exact_size(PREVIEW, egui::Sense::hover());
    ui.painter().rect_filled(room, 3.0, ui.visuals().extreme_bg_color);
    if let Some(picture) = &model.export.preview {
        let texture = texture_of(ui.ctx(), picture);
        egui::Image::new(&texture)
            .paint_at(ui, egui::Rect::from_center_size(room.center(), texture.resolution_vec2() / pixels_per_point));
    }
}

fn texture_of(context: &egui::Context, picture: &Arc<(Size, Pixels)>) -> TextureHandle {
    super::controls::texture_of(context, "export preview", picture, |(size, pixels)| {
        egui::ColorImage::from_rgba_premultiplied([size.width as usize, size.height as usize], pixels.as_flattened())
    })
}

fn controls(ui: &mut Ui, model: &mut Model) {
    row(ui, "Of", |ui| {
        let scopes = [
            (Scope::View, "The view", true),
            (Scope::Selection, "Selection", model.tools.selection.is_some()),
            (Scope::Board, "Everything", true),
        ];
        for (scope, name, is_enabled) in scopes {
            if ui.add_enabled(is_enabled, Button::selectable(model.export.scope == scope, name)).clicked() {
                model.export.scope = scope;
                model.export.width = model.natural_width(scope);
            }
        }
    });
    row(ui, "As", |ui| {
        ui.selectable_value(&mut model.export.is_animated, false, "Still PNG");
        ui.selectable_value(&mut model.export.is_animated, true, "Moving GIF");
    });
    let spec = model.image_spec(model.export.scope, model.export.width);
    row(ui, "Size", |ui| {
        ui.add(DragValue::new(&mut model.export.width).range(1..=MAX_SIDE).speed(4))
            .on_hover_text("The width in pixels");
        if let Ok(spec) = &spec {
            ui.label(format!("x {}, {}", spec.size.height, words::zoom(spec.camera.scale)));
        }
    });
    ui.add_enabled_ui(model.export.is_animated, |ui| recording(ui, model));
    if let Err(error) = &spec {
        ui.colored_label(WARNING, as_sentence(&error.to_string()));
    }
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        if ui.add_enabled_ui(spec.is_ok(), |ui| main_button(ui, "Save…")).inner.clicked() {
            model.apply(Action::Abandon);
            model.apply(Action::Browse(Purpose::Export));
        }
        model.button(ui, "Cancel", Action::Escape);
    });
}

fn recording(ui: &mut Ui, model: &mut Model) {
    let (recording, step) = (&mut model.export.recording, model.status.rule.step_name());
    row(ui, "Length", |ui| ui.add(DragValue::new(&mut recording.frames).range(1..=10_000).suffix(" frames")));
    let mut every = recording.every as u32;
    let unit = format!(" {step}{} a frame", if every == 1 { "" } else { "s" });
    row(ui, "Pace", |ui| ui.add(DragValue::new(&mut every).range(1..=1_000_000).suffix(unit)));
    recording.every = every.into();
    let rate = DragValue::new(&mut recording.frame_rate).range(FRAME_RATES).speed(0.2).max_decimals(1);
    row(ui, "Shown at", |ui| ui.add(rate.suffix(" frames a second")));
    ui.checkbox(&mut recording.ends_at_repeat, "End early if the board repeats")
        .on_hover_text("The GIF loops, so one period is all that an oscillator needs");
    explain(ui, "Recording runs the board on.");
}
