//! Paints the tools' previews over the board: the selection, the place to which it is being
//! dragged, an unfinished line or rectangle, a pasted pattern that *floats* until it is placed, and
//! the brush's outline. None of these changes a cell.

use super::camera_view::CameraView;
use super::tokens::{ACCENT, BACKDROP, OUTLINE, WARNING};
use crate::board::Rect;
use crate::ui::action::Tool;
use crate::ui::model::Model;
use crate::ui::model::tools::{Gesture, GestureKind};
use crate::{Board, Cell};
use egui::{Color32, Painter, Pos2, Stroke, vec2};

pub(super) fn show(painter: &Painter, model: &Model, side: CameraView) {
    let tools = &model.tools;
    let outline = |area: Rect, fill: Color32, colour: Color32| {
        side.outline(painter, area, fill, colour);
    };
    if let Some(selection) = tools.selection {
        outline(selection, ACCENT.gamma_multiply(0.15), ACCENT);
    }
    match tools.gesture {
        Some(
            gesture @ Gesture {
                kind: GestureKind::MoveSelection(area),
                ..
            },
        ) => {
            let landing = model
                .viewport
                .pushed_inside(gesture.carried(area))
                .unwrap_or(area);
            outline(landing, WARNING.gamma_multiply(0.15), WARNING);
        }
        Some(
            gesture @ Gesture {
                kind: GestureKind::Paint(tool),
                has_moved: true,
                ..
            },
        ) => shape(painter, model, side, tool, gesture),
        _ => {}
    }
    if let Some(floating) = &tools.floating {
        outline(floating.landing(), BACKDROP, WARNING);
        let texture = super::controls::texture_of(
            painter.ctx(),
            "floating pattern",
            &floating.board,
            picture_of,
        );
        let mut mesh = egui::Mesh::with_texture(texture.id());
        for (pos, (x, y)) in side.corners(floating.landing()).into_iter().zip([
            (0.0, 0.0),
            (1.0, 0.0),
            (1.0, 1.0),
            (0.0, 1.0),
        ]) {
            mesh.vertices.push(egui::epaint::Vertex {
                pos,
                uv: Pos2::new(x, y),
                color: Color32::WHITE,
            });
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(mesh);
    } else if let Some([x, y]) = tools.pointer.filter(|_| tools.tool.paints()) {
        let centre = side.rect.center() + vec2(x as f32, y as f32) / side.pixels_per_point;
        painter.circle_stroke(centre, tools.brush / 2.0, Stroke::new(1.0, ACCENT));
    }
}

/// Paints the line or rectangle that releasing the button would draw.
fn shape(painter: &Painter, model: &Model, side: CameraView, tool: Tool, gesture: Gesture) {
    let (first, last) = (gesture.first, gesture.last);
    let middle = |[x, y]: [i128; 2]| side.on_screen(Rect::cell(x, y)).center();
    let cell_width = side.camera.scale as f32 / side.pixels_per_point;
    let ink = Stroke::new(
        model.tools.brush.max(cell_width),
        WARNING.gamma_multiply(0.6),
    );
    match tool {
        Tool::Line => {
            painter.line_segment([first, last].map(middle), ink);
        }
        Tool::Rectangle if model.tools.fills_rectangles => {
            side.outline(painter, gesture.area(), ink.color, WARNING)
        }
        Tool::Rectangle => {
            let corners = [first, [last[0], first[1]], last, [first[0], last[1]]];
            painter.add(egui::Shape::closed_line(corners.map(middle).into(), ink));
        }
        Tool::Pan | Tool::Draw | Tool::Select => {}
    }
}

/// Returns a picture of a floating pattern. A large one is sampled down to at most 1,024 pixels a
/// side.
fn picture_of(board: &Board) -> egui::ColorImage {
    let size = board.size();
    let step = size.width.max(size.height).div_ceil(1024) as usize;
    let colour = |x: u32, y: u32| match board.get(x, y) {
        Cell::Alive => WARNING,
        Cell::Dying => WARNING.gamma_multiply(0.45),
        Cell::Barrier => OUTLINE,
        Cell::Dead => Color32::TRANSPARENT,
    };
    let pixels = (0..size.height)
        .step_by(step)
        .flat_map(|y| (0..size.width).step_by(step).map(move |x| colour(x, y)))
        .collect();
    egui::ColorImage::new(
        [size.width, size.height].map(|side| (side as usize).div_ceil(step)),
        pixels,
    )
}
