//! Shows the dialog that exports the board as a PNG or a GIF, with a preview beside its settings.
//! The settings are kept in `model/export.rs`, and the worker thread renders the preview.

use super::controls::{Actions, Control, choice, explain, row};
use super::tokens::{CONTROL_RADIUS, GAP, WARNING};
use crate::Size;
use crate::playback::{Command, Recording};
use crate::render::image::{FRAME_RATES, MAX_SIDE, Pixels};
use crate::ui::action::{Action, ExportOptions, Purpose, Scope};
use crate::ui::model::Model;
use crate::ui::words;
use crate::ui::words::as_sentence;
use egui::{DragValue, TextureHandle, Ui, Vec2, vec2};
use std::sync::Arc;

/// The size of the preview, in points.
const PREVIEW: Vec2 = vec2(300.0, 240.0);
const CONTROLS_WIDTH: f32 = 340.0;

pub(super) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    super::controls::heading(ui, "Export a picture");
    let mut options = model.export.options;
    ui.horizontal_top(|ui| {
        preview(ui, model, actions);
        ui.add_space(GAP);
        ui.vertical(|ui| {
            ui.set_width(CONTROLS_WIDTH);
            controls(ui, model, actions, &mut options);
        });
    });
    if options != model.export.options {
        actions.push(Action::SetExport(options));
    }
}

/// Shows the last preview. It asks for a new one if that is out of date and none is under way.
fn preview(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let pixels_per_point = ui.pixels_per_point();
    let pixels = [PREVIEW.x, PREVIEW.y].map(|points| f64::from(points * pixels_per_point));
    if let Ok(spec) = model
        .image_source()
        .preview_spec(model.export.options, pixels)
        && model.export.previewed != Some(spec)
        && model
            .requests
            .progress_of(|command| matches!(command, Command::Preview(_)))
            .is_none()
    {
        actions.push(Action::PreviewExport(spec));
    }
    let (room, _) = ui.allocate_exact_size(PREVIEW, egui::Sense::hover());
    ui.painter()
        .rect_filled(room, CONTROL_RADIUS, ui.visuals().extreme_bg_color);
    if let Some(picture) = &model.export.preview {
        let texture = texture_of(ui.ctx(), picture);
        let size = texture.resolution_vec2() / pixels_per_point;
        let fitting = size * (PREVIEW / size).min_elem().min(1.0);
        egui::Image::new(&texture)
            .paint_at(ui, egui::Rect::from_center_size(room.center(), fitting));
    }
}

fn texture_of(context: &egui::Context, picture: &Arc<(Size, Pixels)>) -> TextureHandle {
    super::controls::texture_of(context, "export preview", picture, |(size, pixels)| {
        egui::ColorImage::from_rgba_premultiplied(
            [size.width as usize, size.height as usize],
            pixels.as_flattened(),
        )
    })
}

fn controls(ui: &mut Ui, model: &Model, actions: &mut Actions, options: &mut ExportOptions) {
    row(ui, "Of", |ui| {
        let scopes = [
            (Scope::View, "The view", true),
            (
                Scope::Selection,
                "Selection",
                model.tools.selection.is_some(),
            ),
            (Scope::Board, "Everything", true),
        ];
        for (scope, name, is_enabled) in scopes {
            if ui
                .add(
                    Control::new(name)
                        .on(options.scope == scope)
                        .enabled(is_enabled),
                )
                .clicked()
            {
                options.scope = scope;
                options.width = model
                    .image_source()
                    .natural_width(scope, options.has_legend);
            }
        }
    });
    row(ui, "As", |ui| {
        choice(ui, &mut options.is_animated, false, "Still PNG");
        choice(ui, &mut options.is_animated, true, "Moving GIF");
    });
    let legend = ui.checkbox(
        &mut options.has_legend,
        "With the legend and the generation",
    );
    if legend
        .on_hover_text("Large cells also get their labels")
        .changed()
    {
        options.width = options.width.max(
            model
                .image_source()
                .natural_width(options.scope, options.has_legend),
        );
    }
    let spec = model.image_source().image_spec(*options);
    row(ui, "Size", |ui| {
        ui.add(
            DragValue::new(&mut options.width)
                .range(1..=MAX_SIDE)
                .speed(4),
        )
        .on_hover_text("The width in pixels");
        if let Ok(spec) = &spec {
            ui.label(format!(
                "x {}, {}",
                spec.size.height,
                words::zoom(spec.camera.scale)
            ));
        }
    });
    ui.add_enabled_ui(options.is_animated, |ui| {
        recording(ui, &mut options.recording, model.status.rule.step_name())
    });
    if let Err(error) = &spec {
        ui.colored_label(WARNING, as_sentence(&error.to_string()));
    }
    ui.add_space(GAP);
    ui.horizontal(|ui| {
        if ui
            .add(Control::new("Save…").main().enabled(spec.is_ok()))
            .clicked()
        {
            actions.push(Action::CloseDialog);
            actions.push(Action::Browse(Purpose::Export));
        }
        actions.button(ui, "Cancel", Action::Escape);
    });
}

/// Shows the settings of a GIF. `step` is the rule's word for a step, "generation" or "turn".
fn recording(ui: &mut Ui, recording: &mut Recording, step: &str) {
    row(ui, "Length", |ui| {
        ui.add(
            DragValue::new(&mut recording.frames)
                .range(1..=10_000)
                .suffix(" frames"),
        )
    });
    let mut every = recording.every as u32;
    let unit = format!(" {step}{} a frame", if every == 1 { "" } else { "s" });
    row(ui, "Pace", |ui| {
        ui.add(DragValue::new(&mut every).range(1..=1_000_000).suffix(unit))
    });
    recording.every = every.into();
    let rate = DragValue::new(&mut recording.frame_rate)
        .range(FRAME_RATES)
        .speed(0.2)
        .max_decimals(1);
    row(ui, "Shown at", |ui| ui.add(rate.suffix(" frames a second")));
    ui.checkbox(
        &mut recording.ends_at_repeat,
        "End early if the board repeats",
    )
    .on_hover_text("The GIF loops, so one period is all that an oscillator needs");
    explain(ui, "Recording runs the board on.");
}
