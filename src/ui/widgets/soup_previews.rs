//! Shows some of a search's soups side by side as they boil, below the board. Clicking one opens it.

use super::controls::{Actions, texture_of};
use super::tokens::{ACCENT, CONTROL_RADIUS, GAP};
use crate::Cell;
use crate::playback::{PREVIEW_SIDE, Preview, SearchReport, SoupGoal};
use crate::render::{Colours, Palette, blend, rgb};

use crate::ui::action::{Action, SearchAction};
use crate::ui::model::Model;
use egui::{Color32, ColorImage, Image, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};
use std::sync::Arc;

/// The side of a preview on the screen, in points, before it is rounded to whole pixels for each cell.
const SIDE: f32 = 128.0;
/// The largest share of the window's height that the previews take, unless there is only one row.
const MAX_SHARE: f32 = 0.45;

fn side(ui: &Ui) -> f32 {
    let cells = PREVIEW_SIDE as f32;
    (SIDE * ui.pixels_per_point() / cells).floor().max(1.0) * cells / ui.pixels_per_point()
}

/// Returns the height that the previews take out of the room that `ui` has.
pub(crate) fn height(ui: &Ui) -> f32 {
    let pitch = side(ui) + GAP;
    (ui.available_height() * MAX_SHARE / pitch)
        .floor()
        .clamp(1.0, 2.0)
        * pitch
        - GAP
}

pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, report: &Arc<SearchReport>) {
    let palette = model.preferences.palette;
    let name = format!("soup previews in {palette}");
    let texture = texture_of(ui.ctx(), &name, report, |report| {
        draw(&report.previews, palette)
    });
    let (room, side) = (ui.max_rect(), side(ui));
    let fitting = (room.size() + Vec2::splat(GAP)) / (side + GAP);
    let (rows, count) = (fitting.y.round().max(1.0) as usize, report.previews.len());
    let columns = (fitting.x as usize).min(count / rows);
    let left = room.center().x - (columns as f32 * (side + GAP) - GAP) / 2.0;
    for (index, preview) in report.previews.iter().enumerate().take(columns * rows) {
        let place = vec2((index / rows) as f32, (index % rows) as f32) * (side + GAP);
        let rect = Rect::from_min_size(pos2(left, room.top()) + place, Vec2::splat(side));
        let [top, bottom] = [index, index + 1].map(|row| row as f32 / count as f32);
        let part = Rect::from_min_max(pos2(0.0, top), pos2(1.0, bottom));
        Image::new(&texture)
            .uv(part)
            .corner_radius(CONTROL_RADIUS)
            .paint_at(ui, rect);
        let response = ui.interact(rect, ui.scope_id().with(index), Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Open {}", preview.soup))
        });
        if response.hovered() || response.has_focus() {
            let outline = Stroke::new(1.0, ACCENT);
            (ui.painter()).rect_stroke(rect, CONTROL_RADIUS, outline, StrokeKind::Inside);
        }
        if response.on_hover_text(&preview.soup).clicked() {
            actions.push(Action::Search(SearchAction::Open(
                preview.soup.clone(),
                SoupGoal::Never,
            )));
        }
    }
}

/// Returns the colour of a cell. A live cell cools from the palette's glow to its colour of still cells,
/// and a dead one leaves a faint trail.
fn colour(colours: &Colours, is_alive: bool, heat: u8) -> Color32 {
    let ([cold, warm, hot, brightest], heat) = (colours.glow, f32::from(heat) / 255.0);
    let [red, green, blue] = rgb(match (is_alive, heat) {
        (true, 0.8..) => blend(hot, brightest, 5.0 * heat - 4.0),
        (true, _) => blend(colours.still, hot, 1.25 * heat),
        (false, 0.5..) => blend(cold, warm, 1.2 * heat - 0.6),
        (false, _) => blend(colours.dead, cold, 2.0 * heat),
    });
    Color32::from_rgb(red, green, blue)
}

/// Draws the previews one below the other.
fn draw(previews: &[Preview], palette: Palette) -> ColorImage {
    let colours = palette.colours();
    let ramps = [false, true]
        .map(|is_alive| Vec::from_iter((0..=u8::MAX).map(|heat| colour(&colours, is_alive, heat))));
    let pixels = previews.iter().flat_map(|Preview { cells, heat, .. }| {
        (0..).zip(heat).map(|(index, &heat)| {
            let cell = cells.get(index % PREVIEW_SIDE as u32, index / PREVIEW_SIDE as u32);
            ramps[usize::from(cell == Cell::Alive)][usize::from(heat)]
        })
    });
    ColorImage::new(
        [PREVIEW_SIDE, PREVIEW_SIDE * previews.len()],
        pixels.collect(),
    )
}
