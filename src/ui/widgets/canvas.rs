//! The part of the window that shows the board: what to ask the worker for, and what to draw.

use super::camera_view::CameraView;
use super::{ACCENT, input, marks, overlays};
use crate::board::Rect;
use crate::playback::FrameRequest;
use crate::render::{Camera, Pane};
use crate::ui::action::Effect;
use crate::ui::model::Model;
use crate::ui::tools::Tool;
use crate::{Board, Cell};
use egui::{Color32, Pos2, Stroke, StrokeKind, Ui, vec2};
use std::sync::Arc;

const INSET_SIDE: f32 = 150.0;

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
        mark_board(ui, model, side);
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
        let seen = minimap.on_screen(visible(main).area);
        let seen = egui::Rect::from_center_size(seen.center(), seen.size().max(vec2(5.0, 5.0)));
        ui.painter_at(minimap.rect).rect_stroke(seen, 0.0, Stroke::new(1.5, Color32::WHITE), StrokeKind::Outside);
    }
    overlays::show(ui.ctx(), model, whole);
    scene
}

/// The whole board in a corner, once less than half of it is in sight.
fn minimap(model: &Model, main: CameraView, whole: egui::Rect) -> Option<CameraView> {
    let (extent, seen) = (model.status.extent, main.camera.visible(main.size()).area);
    let share = seen
        .intersection(extent)
        .map_or(0.0, |part| part.width as f64 / extent.width as f64 * part.height as f64 / extent.height as f64);
    let rect = egui::Rect::from_min_size(
        whole.right_bottom() - egui::Vec2::splat(INSET_SIDE + 10.0),
        egui::Vec2::splat(INSET_SIDE),
    );
    let mut view = CameraView { rect, ..main };
    view.camera = Camera::fitting(if model.status.size.is_some() { extent } else { extent.union(seen) }, view.size());
    (share < 0.5 && whole.contains_rect(rect.expand(10.0))).then_some(view)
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
    let camera =
        Camera { centre: crate::render::Position::corner(x, y), scale: main.pixels_per_point.round().max(1.0).into() };
    (model.status.extent.contains(Rect::cell(x, y)) && whole.contains_rect(rect)).then_some(CameraView {
        rect,
        camera,
        ..main
    })
}

/// The selection, the floating pattern, the brush, and the tile being checked.
fn mark_board(ui: &Ui, model: &Model, side: CameraView) {
    let painter = ui.painter_at(side.rect);
    let outline = |area: Rect, fill: Color32, colour: Color32| {
        painter.rect(side.on_screen(area), 0.0, fill, Stroke::new(1.0, colour), StrokeKind::Outside)
    };
    if let Some(selection) = model.tools.selection {
        outline(selection, ACCENT.gamma_multiply(0.15), ACCENT);
    }
    if let Some(verification) = &model.status.verification
        && let Some(area) = verification.area
        && verification.share < 1.0
    {
        outline(area, Color32::TRANSPARENT, Color32::WHITE);
    }
    if let Some(mismatch) = &model.status.mismatch {
        let cell = Rect::cell(mismatch.difference.x, mismatch.difference.y);
        outline(cell.grown(1), Color32::TRANSPARENT, super::WARNING);
    }
    if let Some((landing, board)) = model.tools.landing(&model.viewport).zip(model.tools.floating.as_ref()) {
        outline(landing, Color32::from_black_alpha(150), super::WARNING);
        let everything = egui::Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
        painter.image(preview(ui.ctx(), board).id(), side.on_screen(landing), everything, Color32::WHITE);
    } else if let Some([x, y]) = model.tools.pointer.filter(|_| model.tools.tool == Tool::Draw) {
        let centre = side.rect.center() + vec2(x as f32, y as f32) / side.pixels_per_point;
        painter.circle_stroke(centre, model.tools.brush / 2.0, Stroke::new(1.0, ACCENT));
    }
}

/// A texture of the floating pattern, made once for each.
fn preview(context: &egui::Context, board: &Arc<Board>) -> egui::TextureHandle {
    let id = egui::Id::unique("floating pattern");
    if let Some((_, texture)) = context
        .data(|data| data.get_temp::<(Arc<Board>, egui::TextureHandle)>(id))
        .filter(|(known, _)| Arc::ptr_eq(known, board))
    {
        return texture;
    }
    let size = board.size();
    let step = size.width.max(size.height).div_ceil(1024) as usize;
    let colour = |x: u32, y: u32| match board.get(x, y) {
        Cell::Alive => super::WARNING,
        Cell::Barrier => Color32::GRAY,
        Cell::Dead => Color32::TRANSPARENT,
    };
    let pixels =
        (0..size.height).step_by(step).flat_map(|y| (0..size.width).step_by(step).map(move |x| colour(x, y))).collect();
    let image = egui::ColorImage::new([size.width, size.height].map(|side| (side as usize).div_ceil(step)), pixels);
    let texture = context.load_texture("floating pattern", image, egui::TextureOptions::NEAREST);
    context.data_mut(|data| data.insert_temp(id, (board.clone(), texture.clone())));
    texture
}
