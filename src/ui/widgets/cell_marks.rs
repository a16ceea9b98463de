//! Paints what explains single cells: the text in each large cell, the outline of the *sealed
//! region* (the survivors of barrier death that touch the one under the pointer), and a ring around
//! the differing cell that the user has stepped to.

use super::camera_view::CameraView;
use super::theme::colour;
use super::tokens::BRIGHT;
use crate::board::Rect;
use crate::playback::{CellLabel, CompareKind, LEAST_LABELLED_CELL};
use crate::render::DIFFERENT;
use crate::ui::model::Model;
use egui::{Align2, FontId, Painter, Stroke, StrokeKind};

/// The least size of a label's font, in points. A longer number is left out.
const LEAST_FONT: f32 = 7.0;

/// Writes each label in its cell.
pub(super) fn labels(painter: &Painter, side: CameraView, labels: &[CellLabel]) {
    // While the camera zooms out, the labels of the last frame are still here.
    if side.cell_width() < LEAST_LABELLED_CELL as f32 {
        return;
    }
    for label in labels {
        // Whole sizes keep the number of fonts small while the camera zooms.
        let size = label.font_size(side.cell_width()).floor();
        if size >= LEAST_FONT {
            let middle = side
                .on_screen(Rect::cell(label.cell[0], label.cell[1]))
                .center();
            painter.text(
                middle,
                Align2::CENTER_CENTER,
                &label.text,
                FontId::monospace(size),
                colour(label.ink),
            );
        }
    }
}

/// Outlines the sealed region under the pointer, and the chosen differing cell.
pub(super) fn outlines(painter: &Painter, model: &Model, side: CameraView) {
    if let Some(region) = model
        .frame
        .sealed_region
        .as_ref()
        .filter(|_| model.tools.pointer.is_some())
    {
        let width = (side.cell_width() / 12.0).clamp(1.0, 4.0);
        for ends in &region.outline {
            let [from, to] = ends.map(|[x, y]| side.corners(Rect::cell(x, y))[0]);
            painter.rect_filled(
                egui::Rect::from_two_pos(from, to).expand(width / 2.0),
                0.0,
                BRIGHT,
            );
        }
    }
    if let Some((_, cell)) = model
        .chosen_difference()
        .filter(|_| model.status.compare.kind() == CompareKind::Expected)
    {
        let ring = side.on_screen(Rect::cell(cell.x, cell.y)).expand(2.0);
        painter.rect_stroke(ring, 3.0, Stroke::new(2.0, BRIGHT), StrokeKind::Outside);
        painter.rect_stroke(
            ring.expand(2.0),
            5.0,
            Stroke::new(2.0, colour(DIFFERENT)),
            StrokeKind::Outside,
        );
    }
}
