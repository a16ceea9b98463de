//! The part of the window that shows the board: what to ask the worker for, and what to draw.

use super::camera_view::CameraView;
use super::{input, marks, overlays, tool_marks};
use crate::board::Rect;
use crate::playback::FrameRequest;
use crate::render::{Camera, Pane};
use crate::ui::action::Effect;
use crate::ui::model::Model;
use egui::{Color32, Painter, Pos2, Stroke, StrokeKind, Ui, vec2};

const INSET_SIDE: f32 = 150.0;
const EDGE: Color32 = Color32::from_rgb(0x6b, 0x74, 0x88);

/// What lies under the interface, back to front.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    pub panes: Vec<Pane>,
}

pub(super) fn show(ui: &mut Ui, model: &mut Model, takes_keys: bool) -> Scene {
    let (whole, pixels_per_point) = (ui.max_rect(), ui.pixels_per_point());
    let is_split = model.is_split();
    let (left, right) = whole.split_left_right_at_fraction(0.5);
    let mut main =
        CameraView { rect: if is_split { left } else { whole }, camera: model.viewport.camera, pixels_per_point };
    model.viewport.resize(main.size());
    model.tools.pixels_per_point = pixels_per_point;
    model.open_camera();
    main.camera = model.viewport.camera;

    let minimap = minimap(model, main, whole);
    input::take(ui, model, main, whole, minimap, takes_keys);
    // After a rest, the last frame's age says nothing of the frame rate.
    model.viewport.glide(ui.input(|input| input.unstable_dt).min(0.05).into());
    if model.viewport.is_gliding() {
        ui.ctx().request_repaint();
    }
    main.camera = model.viewport.camera;
    let magnifier = magnifier(ui, model, main, whole)
        .filter(|lens| minimap.is_none_or(|minimap| !minimap.rect.intersects(lens.rect)));

    let visible = |view: CameraView| view.camera.visible(view.size());
    let probe = model.tools.cell(&model.viewport);
    model.effects.push(Effect::AskForFrame(Box::new(FrameRequest {
        board: model.status.board,
        main: Some(visible(main)),
        minimap: minimap.map(visible),
        magnifier: magnifier.map(visible),
        is_split,
        probe,
        named: model.places_to_name(),
        followed: model.viewport.followed(),
    })));

    let mut scene = Scene::default();
    let sides = [
        Some((main, &model.frame.main)),
        is_split.then_some((CameraView { rect: right, ..main }, &model.frame.beside)),
    ];
    for (side, layer) in sides.into_iter().flatten() {
        side.add(layer, &mut scene);
        side.add(&model.frame.differences, &mut scene);
        let painter = ui.painter_at(side.rect);
        mark_board(&painter, model, side);
        tool_marks::show(&painter, model, side);
        marks::show(ui, model, side);
    }
    if is_split {
        ui.painter().vline(left.right(), whole.y_range(), Stroke::new(2.0, super::PANEL));
    }
    let rim = Stroke::new(1.0, Color32::from_gray(0x90));
    for (inset, layer) in [(minimap, &model.frame.minimap), (magnifier, &model.frame.magnifier)] {
        if let Some(inset) = inset.filter(|_| layer.is_some()) {
            inset.add(layer, &mut scene);
            ui.painter().rect_stroke(inset.rect, 0.0, rim, StrokeKind::Outside);
        }
    }
    if let Some(minimap) = minimap {
        label_minimap(ui, model, minimap, share_in_sight(model, main));
        let seen = minimap.on_screen(visible(main).area);
        let seen = egui::Rect::from_center_size(seen.center(), seen.size().max(vec2(5.0, 5.0)));
        ui.painter_at(minimap.rect).rect_stroke(seen, 0.0, Stroke::new(1.5, Color32::WHITE), StrokeKind::Outside);
    }
    overlays::show(ui.ctx(), model, whole, minimap.is_some());
    scene
}

fn share_in_sight(model: &Model, main: CameraView) -> f64 {
    let (extent, seen) = (model.status.extent, main.camera.visible(main.size()).area);
    let share = |part: Rect| part.width as f64 / extent.width as f64 * part.height as f64 / extent.height as f64;
    seen.intersection(extent).map_or(0.0, share)
}

/// The whole board in a corner, once less than half of it is in sight.
fn minimap(model: &Model, main: CameraView, whole: egui::Rect) -> Option<CameraView> {
    let (extent, seen) = (model.status.extent, main.camera.visible(main.size()).area);
    let rect = egui::Rect::from_min_size(
        whole.right_bottom() - egui::Vec2::splat(INSET_SIDE + 10.0),
        egui::Vec2::splat(INSET_SIDE),
    );
    let mut view = CameraView { rect, ..main };
    view.camera = Camera::fitting(if model.status.size.is_some() { extent } else { extent.union(seen) }, view.size());
    (share_in_sight(model, main) < 0.5 && !model.viewport.is_auto_fitting() && whole.contains_rect(rect.expand(10.0)))
        .then_some(view)
}

/// Single cells beside the pointer, once they are smaller than pixels.
fn magnifier(ui: &Ui, model: &Model, main: CameraView, whole: egui::Rect) -> Option<CameraView> {
    let is_idle = !model.tools.is_dragging() && model.tools.floating.is_none();
    let pixel = model.tools.pointer.filter(|_| model.shows_magnifier && is_idle && main.camera.scale < 0.7)?;
    let ([x, y], pointer) = (main.camera.position_at(pixel).cell, ui.ctx().pointer_latest_pos()?);
    let corner = |at: f32, limit: f32| if at + INSET_SIDE + 24.0 < limit { at + 18.0 } else { at - INSET_SIDE - 18.0 };
    let rect = egui::Rect::from_min_size(
        Pos2::new(corner(pointer.x, whole.right()), corner(pointer.y, whole.bottom())),
        egui::Vec2::splat(INSET_SIDE),
    );
    let camera = Camera::new(crate::render::Position::corner(x, y), main.pixels_per_point.round().max(1.0).into());
    (model.status.extent.contains(Rect::cell(x, y)) && whole.contains_rect(rect)).then_some(CameraView {
        rect,
        camera,
        ..main
    })
}

/// The board's edge, the tile being checked, and the first wrong cell.
fn mark_board(painter: &Painter, model: &Model, side: CameraView) {
    let outline = |area: Rect, colour: Color32| {
        side.outline(painter, area, Color32::TRANSPARENT, colour);
    };
    if let Some(size) = model.status.size {
        outline(size.rect(), EDGE);
    }
    if let Some(verification) = &model.status.verification
        && let Some(area) = verification.area
        && verification.share < 1.0
    {
        outline(area, Color32::WHITE);
    }
    if let Some(mismatch) = &model.status.mismatch {
        outline(Rect::cell(mismatch.difference.x, mismatch.difference.y).grown(1), super::WARNING);
    }
}

/// Under the minimap: how little of a finite board is in sight.
fn label_minimap(ui: &Ui, model: &Model, minimap: CameraView, share: f64) {
    if model.status.size.is_none() {
        return;
    }
    let text = format!("{} in view", super::bar::percentage(share));
    let galley = ui.painter().layout_no_wrap(text, egui::FontId::proportional(11.0), Color32::WHITE);
    let strip = minimap.rect.with_min_y(minimap.rect.bottom() - galley.size().y - 4.0);
    ui.painter().rect_filled(strip, 0.0, super::PANEL.gamma_multiply(0.85));
    ui.painter().galley(strip.center() - galley.size() / 2.0, galley, Color32::WHITE);
}
