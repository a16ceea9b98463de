//! Between egui's points, the screen's pixels and the board's cells.

use crate::board::Rect;
use crate::render::{Camera, Layer, Pane};
use egui::{Color32, Painter, Pos2, Stroke};
use std::sync::Arc;

/// The board's pictures that lie under the interface, back to front.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    pub panes: Vec<Pane>,
}

/// A camera and the part of the window that it fills.
#[derive(Clone, Copy)]
pub(crate) struct CameraView {
    pub rect: egui::Rect,
    pub camera: Camera,
    pub pixels_per_point: f32,
}

impl CameraView {
    /// Left, top, width and height in whole pixels.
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

    pub fn size(self) -> [f64; 2] {
        [self.viewport()[2].into(), self.viewport()[3].into()]
    }

    /// A pointer names a whole pixel, so this is that pixel's middle.
    pub fn pixel(self, point: Pos2) -> [f64; 2] {
        let offset = (point - self.rect.center()) * self.pixels_per_point;
        [f64::from(offset.x) + 0.5, f64::from(offset.y) + 0.5]
    }

    /// Clockwise from the top left.
    pub fn corners(self, area: Rect) -> [Pos2; 4] {
        let point = |pixel: [f64; 2]| {
            self.rect.center()
                + egui::Vec2::from(pixel.map(|pixels| pixels.clamp(-1e6, 1e6) as f32))
                    / self.pixels_per_point
        };
        self.camera.corners_of(area).map(point)
    }

    /// The box around some cells.
    pub fn on_screen(self, area: Rect) -> egui::Rect {
        egui::Rect::from_points(&self.corners(area))
    }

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

    pub fn add(self, layer: &Option<Arc<Layer>>, scene: &mut Scene) {
        scene.panes.extend(layer.clone().map(|layer| Pane {
            layer,
            camera: self.camera,
            viewport: self.viewport(),
        }));
    }
}
