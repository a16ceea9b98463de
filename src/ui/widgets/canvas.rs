//! Lays out the *canvas*, which is the part of the window that shows the board, and paints over it.
//!
//! The canvas has one *pane*, or two side by side during a comparison. It may also have two
//! *insets*: a minimap in a corner, and a magnifier beside the pointer. The worker thread makes a
//! picture for each of these, and the window draws those pictures under what egui paints here.

use super::camera_view::{CameraView, Scene};
use super::controls::Actions;
use super::tokens::{BRIGHT, OUTLINE, PANEL, SMALL_TYPE, WARNING};
use super::{cell_marks, marks, overlays, tool_marks};
use crate::board::Rect;
use crate::playback::{FrameRequest, LEAST_LABELLED_CELL};
use crate::render::{Camera, VisibleArea};
use crate::ui::model::Model;
use egui::{Color32, Painter, Pos2, Stroke, StrokeKind, Ui, vec2};

/// The side of the minimap and of the magnifier, in points.
const INSET_SIDE: f32 = 150.0;

/// The places where the board is drawn in this frame.
pub(crate) struct Panes {
    /// The whole canvas.
    pub whole: egui::Rect,
    /// The only pane, or the left one of two.
    pub main: CameraView,
    pub minimap: Option<CameraView>,
    magnifier: Option<CameraView>,
}

impl Panes {
    pub fn new(ui: &Ui, model: &Model) -> Self {
        let whole = ui.max_rect();
        let rect = if model.is_split() {
            whole.split_left_right_at_fraction(0.5).0
        } else {
            whole
        };
        let main = CameraView {
            rect,
            camera: model.viewport.camera,
            pixels_per_point: ui.pixels_per_point(),
        };
        let minimap = minimap(model, main, whole).filter(|_| model.ambient.is_none());
        let is_clear =
            |lens: &CameraView| minimap.is_none_or(|minimap| !minimap.rect.intersects(lens.rect));
        Self {
            whole,
            main,
            minimap,
            magnifier: magnifier(ui, model, main, whole).filter(is_clear),
        }
    }

    /// Returns a scene with nothing but the board in the main pane.
    pub fn bare_scene(&self, model: &Model) -> Scene {
        let mut scene = Scene {
            panes: Vec::new(),
            board: model.frame.board,
        };
        if let Some(picture) = model.frame.panes.first() {
            self.main.add(&picture.board, &mut scene);
        }
        scene
    }

    /// Describes the pictures that the worker should make for these panes.
    pub fn frame_request(&self, model: &Model) -> FrameRequest {
        // In ambient mode the camera has always moved on by the time that a picture arrives.
        let reach = if model.ambient.is_some() { 1.12 } else { 1.0 };
        FrameRequest {
            board: model.status.board,
            main: Some(
                self.main
                    .camera
                    .visible(self.main.size().map(|pixels| reach * pixels)),
            ),
            minimap: self.minimap.map(visible),
            magnifier: self.magnifier.map(visible),
            is_split: model.is_split(),
            label_palette: (self.main.cell_width() >= LEAST_LABELLED_CELL as f32
                && model.ambient.is_none())
            .then_some(model.preferences.palette),
            probe: model.tools.cell(&model.viewport),
            places_to_name: model.labels().places_to_name(),
            followed: model.viewport.followed(),
            wants_body: model.viewport.is_auto_fitting(),
        }
    }
}

fn visible(view: CameraView) -> VisibleArea {
    view.camera.visible(view.size())
}

/// Paints what lies over the board, and returns the board's pictures, which go underneath.
/// `marks_all` outlines every object of the kind that is chosen in the census.
pub(crate) fn show(
    ui: &Ui,
    model: &Model,
    actions: &mut Actions,
    panes: &Panes,
    marks_all: bool,
) -> Scene {
    let (
        &Panes {
            whole,
            main,
            minimap,
            magnifier,
        },
        is_split,
    ) = (panes, model.is_split());
    let (left, right) = whole.split_left_right_at_fraction(0.5);
    let mut scene = Scene {
        panes: Vec::new(),
        board: model.frame.board,
    };
    let sides = [
        Some(main),
        is_split.then_some(CameraView {
            rect: right,
            ..main
        }),
    ];
    for (index, side) in sides.into_iter().flatten().enumerate() {
        let painter = ui.painter_at(side.rect);
        if let Some(picture) = model.frame.panes.get(index) {
            picture
                .layers()
                .for_each(|layer| side.add(layer, &mut scene));
            cell_marks::labels(&painter, side, &picture.labels);
        }
        mark_board(&painter, model, side);
        cell_marks::outlines(&painter, model, side);
        tool_marks::show(&painter, model, side);
        marks::show(ui, model, side, marks_all);
    }
    if is_split {
        ui.painter()
            .vline(left.right(), whole.y_range(), Stroke::new(2.0, PANEL));
    }
    let rim = Stroke::new(1.0, OUTLINE);
    for (inset, layer) in [
        (minimap, &model.frame.minimap),
        (magnifier, &model.frame.magnifier),
    ] {
        if let (Some(inset), Some(layer)) = (inset, layer) {
            inset.add(layer, &mut scene);
            ui.painter()
                .rect_stroke(inset.rect, 0.0, rim, StrokeKind::Outside);
        }
    }
    if let Some(minimap) = minimap {
        label_minimap(ui, model, minimap, share_in_sight(model, main));
        let seen = minimap.on_screen(visible(main).area);
        let seen = egui::Rect::from_center_size(seen.center(), seen.size().max(vec2(5.0, 5.0)));
        ui.painter_at(minimap.rect).rect_stroke(
            seen,
            0.0,
            Stroke::new(1.5, BRIGHT),
            StrokeKind::Outside,
        );
    }
    overlays::show(ui.ctx(), model, actions, whole, minimap.is_some());
    scene
}

/// Returns the share of the board, or of the pattern's bounding box, that `main` shows.
fn share_in_sight(model: &Model, main: CameraView) -> f64 {
    let (extent, seen) = (model.status.extent, main.camera.visible(main.size()).area);
    let share = |part: Rect| {
        part.width as f64 / extent.width as f64 * part.height as f64 / extent.height as f64
    };
    seen.intersection(extent).map_or(0.0, share)
}

/// Returns the minimap's view if less than half of the board is in sight and there is room for it.
/// There is none while the camera fits the pattern by itself.
fn minimap(model: &Model, main: CameraView, whole: egui::Rect) -> Option<CameraView> {
    let (extent, seen) = (model.status.extent, main.camera.visible(main.size()).area);
    let rect = egui::Rect::from_min_size(
        whole.right_bottom() - egui::Vec2::splat(INSET_SIDE + 10.0),
        egui::Vec2::splat(INSET_SIDE),
    );
    let mut view = CameraView { rect, ..main };
    view.camera = Camera::fitting(
        if model.status.size.is_some() {
            extent
        } else {
            extent.union(seen)
        },
        view.size(),
    );
    (share_in_sight(model, main) < 0.5
        && !model.viewport.is_auto_fitting()
        && whole.contains_rect(rect.expand(10.0)))
    .then_some(view)
}

/// Returns the magnifier's view, which shows single cells beside the pointer, if the main pane's
/// cells are well under a pixel wide.
fn magnifier(ui: &Ui, model: &Model, main: CameraView, whole: egui::Rect) -> Option<CameraView> {
    let is_idle = !model.tools.is_dragging() && model.tools.floating.is_none();
    let pixel = model
        .tools
        .pointer
        .filter(|_| model.layout.shows_magnifier && is_idle && main.camera.scale < 0.7)?;
    let ([x, y], pointer) = (
        main.camera.position_at(pixel).cell,
        ui.ctx().pointer_latest_pos()?,
    );
    let corner = |at: f32, limit: f32| {
        if at + INSET_SIDE + 24.0 < limit {
            at + 18.0
        } else {
            at - INSET_SIDE - 18.0
        }
    };
    let rect = egui::Rect::from_min_size(
        Pos2::new(
            corner(pointer.x, whole.right()),
            corner(pointer.y, whole.bottom()),
        ),
        egui::Vec2::splat(INSET_SIDE),
    );
    let camera = Camera::new(
        crate::render::Position::corner(x, y),
        main.pixels_per_point.round().max(1.0).into(),
    );
    (model.status.extent.contains(Rect::cell(x, y)) && whole.contains_rect(rect)).then_some(
        CameraView {
            rect,
            camera,
            ..main
        },
    )
}

/// Outlines the board's edge, the tile that the lockstep check is sampling, and the first cell on
/// which two engines disagree.
fn mark_board(painter: &Painter, model: &Model, side: CameraView) {
    let outline = |area: Rect, colour: Color32| {
        side.outline(painter, area, Color32::TRANSPARENT, colour);
    };
    if let Some(size) = model.status.size {
        outline(size.rect(), OUTLINE);
    }
    if let Some(lockstep) = model.status.compare.lockstep()
        && let Some(area) = lockstep.area
        && lockstep.share < 1.0
    {
        outline(area, BRIGHT);
    }
    if let Some(mismatch) = &model.status.mismatch {
        let first = mismatch.finding.excerpts.difference;
        outline(Rect::cell(first.x, first.y).grown(1), WARNING);
    }
}

/// Writes along the bottom of the minimap what share of a finite board is in sight.
fn label_minimap(ui: &Ui, model: &Model, minimap: CameraView, share: f64) {
    if model.status.size.is_none() {
        return;
    }
    let text = format!("{} in view", crate::count::percentage(share));
    let galley = ui
        .painter()
        .layout_no_wrap(text, egui::FontId::proportional(SMALL_TYPE), BRIGHT);
    let strip = minimap
        .rect
        .with_min_y(minimap.rect.bottom() - galley.size().y - 4.0);
    ui.painter()
        .rect_filled(strip, 0.0, PANEL.gamma_multiply(0.85));
    ui.painter()
        .galley(strip.center() - galley.size() / 2.0, galley, BRIGHT);
}
