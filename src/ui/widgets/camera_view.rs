//! Converts between egui's points, the screen's pixels and the board's cells, for the widgets that
//! draw over the board. It also collects the board's pictures in a `Scene`, which the window's own
//! renderer draws under egui's output.

use crate::board::Rect;
use crate::playback::BoardId;
use crate::render::{Camera, Layer, Pane};
use egui::{Color32, Painter, Pos2, Stroke};
use std::sync::Arc;

/// The pictures of the board that lie under the interface, from back to front.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    pub panes: Vec<Pane>,
    /// The board that the pictures are of.
    pub board: BoardId,
}

/// A camera and the part of the window that it fills.
#[derive(Clone, Copy)]
pub(crate) struct CameraView {
    pub rect: egui::Rect,
    pub camera: Camera,
    pub pixels_per_point: f32,
}

impl CameraView {
    /// Returns the left, top, width and height of this view in whole pixels.
    pub fn viewport(self) -> [u32; 4] {
        let [left, top, right, bottom] = [
            self.rect.min.x,
            self.rect.min.y,
            self.rect.max.x,
            self.rect.max.y,
        ]
        .map(|points| (points * self.pixels_per_point).round() as u32);
        [
            left,
            top,
            right.saturating_sub(left).max(1),
            bottom.saturating_sub(top).max(1),
        ]
    }

    /// Returns the width and height of this view in pixels.
    pub fn size(self) -> [f64; 2] {
        [self.viewport()[2].into(), self.viewport()[3].into()]
    }

    /// Converts the pointer's position to pixels from the middle of this view. The pointer names a
    /// whole pixel, so the result is that pixel's centre.
    pub fn pixel(self, point: Pos2) -> [f64; 2] {
        let offset = (point - self.rect.center()) * self.pixels_per_point;
        [f64::from(offset.x) + 0.5, f64::from(offset.y) + 0.5]
    }

    /// Returns the corners of `area` in points, clockwise from the top left.
    pub fn corners(self, area: Rect) -> [Pos2; 4] {
        let point = |pixel: [f64; 2]| {
            self.rect.center()
                + egui::Vec2::from(pixel.map(|pixels| pixels.clamp(-1e6, 1e6) as f32))
                    / self.pixels_per_point
        };
        self.camera.corners_of(area).map(point)
    }

    /// Returns the bounding box of `area` in points.
    pub fn on_screen(self, area: Rect) -> egui::Rect {
        egui::Rect::from_points(&self.corners(area))
    }

    /// Fills and outlines `area`, which is a parallelogram if a hexagonal board is drawn sheared.
    pub fn outline(self, painter: &Painter, area: Rect, fill: Color32, colour: Color32) {
        let stroke = Stroke::new(1.0, colour);
        if self.camera.is_sheared() {
            painter.add(egui::Shape::convex_polygon(
                self.corners(area).into(),
                fill,
                stroke,
            ));
        } else {
            painter.rect(
                self.on_screen(area),
                0.0,
                fill,
                stroke,
                egui::StrokeKind::Outside,
            );
        }
    }

    /// Returns the width of a cell in points.
    pub fn cell_width(self) -> f32 {
        self.camera.scale as f32 / self.pixels_per_point
    }

    /// Adds a picture of the board to `scene` as this view sees it.
    pub fn add(self, layer: &Arc<Layer>, scene: &mut Scene) {
        scene.panes.push(Pane {
            layer: layer.clone(),
            camera: self.camera,
            viewport: self.viewport(),
        });
    }
}
