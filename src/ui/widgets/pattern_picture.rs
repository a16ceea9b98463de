//! Paints a small pattern as a thumbnail, for the rows of the census and for the stamps.

use super::tokens::{ACCENT, CONTROL_RADIUS};
use crate::{Board, Cell};
use egui::{Rect, Ui, Vec2, vec2};

/// The largest side of a cell, in points.
const LARGEST_CELL: f32 = 6.0;

/// Paints the live cells of `board` in the middle of `frame`.
pub(super) fn paint(ui: &Ui, frame: Rect, board: &Board) {
    let (painter, size) = (
        ui.painter(),
        vec2(board.size().width as f32, board.size().height as f32),
    );
    painter.rect_filled(frame, CONTROL_RADIUS, ui.visuals().extreme_bg_color);
    // Each cell is a whole number of pixels wide, if there is room for at least one.
    let pixels = ((frame.size() - Vec2::splat(4.0)) / size)
        .min_elem()
        .min(LARGEST_CELL)
        * ui.pixels_per_point();
    let cell = if pixels >= 1.0 {
        pixels.floor()
    } else {
        pixels
    } / ui.pixels_per_point();
    let (corner, gap) = (
        (frame.center() - size * cell / 2.0).round(),
        if cell >= 4.0 { 1.0 } else { 0.0 },
    );
    // A mesh is not smoothed, which would wipe out cells of one pixel.
    let mut mesh = egui::Mesh::default();
    for y in 0..board.size().height {
        for x in (0..board.size().width).filter(|&x| board.get(x, y) == Cell::Alive) {
            let square = Rect::from_min_size(
                corner + vec2(x as f32, y as f32) * cell,
                Vec2::splat((cell - gap).max(1.0)),
            );
            mesh.add_colored_rect(square, ACCENT);
        }
    }
    painter.add(mesh);
}
