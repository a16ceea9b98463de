//! Shows the legend, which says what each colour on the board means. It is a strip under the board,
//! and the help dialog shows one for every view. `playback/view/legend.rs` has the meanings.

use super::theme::colour;
use super::tokens::{BRIGHT, OUTLINE, SMALL_TYPE};
use crate::playback::{LEAST_LABELLED_CELL, Meaning, legend};
use crate::render::{Shading, View};
use crate::ui::model::Model;
use egui::{Color32, RichText, Stroke, Ui};

/// The side of one colour's square, in points.
const SWATCH: f32 = 11.0;

/// Shows the legend for the board as it is drawn now.
pub(crate) fn show(ui: &mut Ui, model: &Model) {
    let (rule, scale) = (model.status.rule, model.viewport.camera.scale);
    let shading = model.frame.panes.first().map(|pane| pane.board.shading);
    let view = match model.view() {
        // The activity view is drawn as density until there are two generations to look back on.
        View::Activity if shading == Some(Shading::Density) => View::Density,
        view => view,
    };
    let has_labels = scale >= LEAST_LABELLED_CELL * f64::from(model.tools.pixels_per_point);
    let explanation = match view {
        View::Pass if !rule.has_barriers() && has_labels => {
            Some("A number counts the cell's live neighbours")
        }
        View::Pass if !rule.has_barriers() => Some("Zoom in to see each cell's neighbour count"),
        _ if !rule.has_barriers() || model.is_split() => None,
        View::DeathTime if has_labels => Some("A number is the turn in which the cell died"),
        _ => Some("Death spreads one cell a turn, and walls stop it"),
    };
    let mut meanings = legend(view, rule, model.preferences.palette, scale >= 1.0);
    meanings.extend(model.frame.difference.map(|_| Meaning::of_differences()));
    row(ui, &meanings, explanation);
}

/// Shows meanings in a row that wraps, each after a strip of its colours, and then any `explanation`.
pub(super) fn row(ui: &mut Ui, meanings: &[Meaning], explanation: Option<&str>) {
    ui.spacing_mut().interact_size.y = SWATCH;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(14.0, 3.0);
        for meaning in meanings {
            entry(ui, meaning);
        }
        if let Some(explanation) = explanation {
            ui.add(
                egui::Label::new(RichText::new(explanation).size(SMALL_TYPE).color(BRIGHT))
                    .extend(),
            );
        }
    });
}

/// Shows one meaning as a single widget, so that a row never wraps between colours and label.
fn entry(ui: &mut Ui, Meaning { label, colours }: &Meaning) {
    let text = ui.painter().layout_no_wrap(
        (*label).into(),
        egui::FontId::proportional(SMALL_TYPE),
        ui.visuals().text_color(),
    );
    let strip_width = SWATCH * colours.len() as f32;
    let (place, response) = ui.allocate_exact_size(
        text.size() + egui::vec2(strip_width + 5.0, 0.0),
        egui::Sense::hover(),
    );
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, label));
    let strip =
        egui::Align2::LEFT_CENTER.align_size_within_rect(egui::vec2(strip_width, SWATCH), place);
    for (index, &shade) in colours.iter().enumerate() {
        ui.painter().rect_filled(
            strip.with_min_x(strip.left() + SWATCH * index as f32),
            0.0,
            colour(shade),
        );
    }
    ui.painter().rect_stroke(
        strip,
        0.0,
        Stroke::new(1.0, OUTLINE),
        egui::StrokeKind::Outside,
    );
    ui.painter().galley(
        place.right_top() - egui::vec2(text.size().x, 0.0),
        text,
        Color32::PLACEHOLDER,
    );
}
