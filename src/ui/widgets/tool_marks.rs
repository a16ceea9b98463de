//! What the tools draw on the board before anything is changed.

use super::camera_view::CameraView;
use super::{ACCENT, WARNING};
use crate::board::Rect;
use crate::ui::model::Model;
use crate::ui::tools::{Gesture, GestureKind, Tool};
use crate::{Board, Cell};
use egui::{Color32, Painter, Pos2, Stroke, StrokeKind, vec2};

pub(super) fn show(painter: &Painter, model: &Model, side: CameraView) {
    let tools = &model.tools;
    let outline = |area: Rect, fill: Color32, colour: Color32| {
        painter.rect(side.on_screen(area), 0.0, fill, Stroke::new(1.0, colour), StrokeKind::Outside);
    };
    if let Some(selection) = tools.selection {
        outline(selection, ACCENT.gamma_multiply(0.15), ACCENT);
    }
    match tools.gesture {
        Some(gesture @ Gesture { kind: GestureKind::Carry(area), .. }) => {
            let landing = model.viewport.pushed_inside(gesture.carried(area)).unwrap_or(area);
            outline(landing, WARNING.gamma_multiply(0.15), WARNING);
        }
        Some(gesture @ Gesture { kind: GestureKind::Paint(tool), has_moved: true, .. }) => {
            shape(painter, model, side, tool, gesture)
        }
        _ => {}
    }
    if let Some(floating) = &tools.floating {
        outline(floating.landing(), Color32::from_black_alpha(150), WARNING);
        let everything = egui::Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
        let texture = super::controls::texture_of(painter.ctx(), "floating pattern", &floating.board, picture_of);
        painter.image(texture.id(), side.on_screen(floating.landing()), everything, Color32::WHITE);
    } else if let Some([x, y]) = tools.pointer.filter(|_| tools.tool.paints()) {
        let centre = side.rect.center() + vec2(x as f32, y as f32) / side.pixels_per_point;
        painter.circle_stroke(centre, tools.brush / 2.0, Stroke::new(1.0, ACCENT));
    }
}

/// The line or rectangle that letting go would draw.
fn shape(painter: &Painter, model: &Model, side: CameraView, tool: Tool, gesture: Gesture) {
    let [from, to] = [gesture.first, gesture.last].map(|[x, y]| side.on_screen(Rect::cell(x, y)));
    let ink = Stroke::new(model.tools.brush.max(from.width()), WARNING.gamma_multiply(0.6));
    match tool {
        Tool::Line => painter.line_segment([from.center(), to.center()], ink),
        Tool::Rectangle if model.tools.fills_rectangles => painter.rect_filled(from.union(to), 0.0, ink.color),
        Tool::Rectangle => {
            painter.rect_stroke(egui::Rect::from_two_pos(from.center(), to.center()), 0.0, ink, StrokeKind::Middle)
        }
        Tool::Move | Tool::Draw | Tool::Select => return,
    };
}

fn picture_of(board: &Board) -> egui::ColorImage {
    let size = board.size();
    let step = size.width.max(size.height).div_ceil(1024) as usize;
    let colour = |x: u32, y: u32| match board.get(x, y) {
        Cell::Alive => WARNING,
        Cell::Barrier => Color32::GRAY,
        Cell::Dead => Color32::TRANSPARENT,
    };
    let pixels =
        (0..size.height).step_by(step).flat_map(|y| (0..size.width).step_by(step).map(move |x| colour(x, y))).collect();
    egui::ColorImage::new([size.width, size.height].map(|side| (side as usize).div_ceil(step)), pixels)
}
