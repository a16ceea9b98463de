//! Marks objects on the board, such as blocks and gliders. It outlines those of the kind that is
//! chosen in the *census*, which counts the board's objects, and labels those that are under the
//! pointer or in the selection. A *find* is one object of the census, and a `Track` predicts where
//! it is by now.

use super::camera_view::CameraView;
use super::tokens::{ACCENT, BODY_TYPE, BRIGHT, MARK, PANEL};
use crate::census::Kind;
use crate::playback::Track;
use crate::ui::model::Model;
use egui::{Painter, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use std::collections::HashSet;

/// The least size of a mark on the screen, in points. Only one mark is drawn in each square of this
/// side.
const LEAST_MARK: f32 = 9.0;
/// The most finds that are looked at in one frame.
const MOST_FINDS: usize = 100_000;

/// Paints the marks and labels on one pane of the board.
pub(super) fn show(ui: &Ui, model: &Model, side: CameraView, marks_all: bool) {
    let painter = ui.painter_at(side.rect);
    if model.layout.shows_census() {
        mark_chosen(&painter, model, side, marks_all);
    }
    let describe = |kind: &Kind| format!("{}, {}", kind.title(), kind.behaviour());
    if let Some((kind, track)) = model.search.sighted(&model.status)
        && model.layout.shows_search()
    {
        let area = track.area(model.status.generation, None, model.status.edges);
        let outline = side.on_screen(area.grown(1)).expand(3.0);
        painter.rect_stroke(outline, 4.0, Stroke::new(2.0, MARK), StrokeKind::Outside);
        label(&painter, outline, describe(kind));
    }
    let selected: Vec<_> = model.labels().selected_objects().collect();
    if let Some(selection) = model.tools.selection.filter(|_| !selected.is_empty()) {
        let text = match selected[..] {
            [(kind, _)] => describe(kind),
            _ => format!("{} objects", selected.len()),
        };
        label(&painter, side.on_screen(selection), text);
    }
    let is_idle = !model.tools.is_dragging() && model.tools.floating.is_none();
    if let Some((kind, find)) = model
        .labels()
        .pointed_object()
        .filter(|pointed| is_idle && !selected.contains(pointed))
    {
        let outline = side.on_screen(find.area).expand(3.0);
        painter.rect_stroke(outline, 3.0, Stroke::new(1.0, ACCENT), StrokeKind::Outside);
        label(&painter, outline, describe(kind));
    }
}

/// Outlines the chosen find and, with `marks_all`, the others of its kind that are in view.
fn mark_chosen(painter: &Painter, model: &Model, side: CameraView, marks_all: bool) {
    let (Some(entry), Some(census)) = (model.census.chosen_entry(), &model.census.census) else {
        return;
    };
    let outline_of = |track: Track| {
        let outline = side.on_screen(
            track
                .area(
                    model.status.generation,
                    model.status.size,
                    model.status.edges,
                )
                .grown(1),
        );
        Rect::from_center_size(
            outline.center(),
            outline.size().max(Vec2::splat(LEAST_MARK - 3.0)),
        )
    };
    if marks_all {
        // Spaceships have moved since the census, so one from anywhere may be in view by now.
        let visible = side.camera.visible(side.size()).area;
        let area = if entry.kind.speed().is_some() {
            visible.union(model.status.extent)
        } else {
            visible
        };
        let mut taken = HashSet::new();
        for find in entry.finds.near(area, MOST_FINDS) {
            let outline = outline_of(Track::new(&entry.kind, find, census.generation));
            let spot = (outline.center() / LEAST_MARK).floor();
            if outline.intersects(side.rect) && taken.insert((spot.x as i32, spot.y as i32)) {
                painter.rect_stroke(outline, 0.0, Stroke::new(1.0, MARK), StrokeKind::Outside);
            }
        }
    }
    if let Some(track) = model.census.chosen_track() {
        painter.rect_stroke(
            outline_of(track).expand(3.0),
            4.0,
            Stroke::new(2.0, MARK),
            StrokeKind::Outside,
        );
    }
}

/// Paints `text` above `outline`, moved as needed to stay inside the pane.
fn label(painter: &Painter, outline: Rect, text: String) {
    let (galley, clip) = (
        painter.layout_no_wrap(text, egui::FontId::proportional(BODY_TYPE), BRIGHT),
        painter.clip_rect(),
    );
    let (padding, size) = (vec2(6.0, 3.0), galley.size() + vec2(12.0, 6.0));
    let corner = (outline.center_top() - vec2(size.x / 2.0, size.y + 5.0))
        .min(clip.max - size)
        .max(clip.min);
    if outline.intersects(clip) {
        painter.rect_filled(
            Rect::from_min_size(corner, size),
            4.0,
            PANEL.gamma_multiply(0.94),
        );
        painter.galley(corner + padding, galley, BRIGHT);
    }
}
