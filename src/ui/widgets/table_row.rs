//! Shows one row of the census's table or of the search's, which is a button with a picture and two lines
//! of text.

use super::pattern_picture;
use super::tokens::{BRIGHT, CONTROL_RADIUS};
use crate::Board;
use crate::census::Kind;
use crate::count::grouped;
use crate::ui::model::Model;
use egui::{Align, Label, Layout, Rect, Response, RichText, Sense, Ui, UiBuilder, Vec2, vec2};
use std::time::Duration;

pub(super) const ROW_HEIGHT: f32 = 44.0;
const PICTURE_SIDE: f32 = 38.0;
/// The time for which a row's picture shows each phase of an oscillator or a spaceship.
const PHASE_SECONDS: f64 = 0.25;

pub(super) struct TableRow<'a> {
    /// The name for screen readers, and the tooltip.
    pub title: &'a str,
    pub tooltip: &'a str,
    /// The pictures that the row shows in turn. There may be none.
    pub phases: &'a [Board],
    /// The left and the right text of the upper line, and of the lower one.
    pub lines: [(&'a str, String); 2],
}

impl<'a> TableRow<'a> {
    pub fn of_kind(kind: &'a Kind, phases: &'a [Board], count: u64) -> Self {
        Self {
            title: kind.title(),
            tooltip: kind.key(),
            phases,
            lines: [
                (kind.name.as_deref().unwrap_or("unnamed"), grouped(count)),
                (
                    kind.apgcode.as_deref().unwrap_or_default(),
                    kind.behaviour(),
                ),
            ],
        }
    }

    pub fn show(self, ui: &mut Ui, model: &Model, is_chosen: bool) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Visit {}", self.title))
        });
        if is_chosen || response.hovered() || response.has_focus() {
            let fill = if is_chosen {
                ui.visuals().selection.bg_fill
            } else {
                ui.visuals().widgets.inactive.bg_fill
            };
            ui.painter().rect_filled(rect, CONTROL_RADIUS, fill);
        }
        let mut text = rect.shrink2(vec2(6.0, 4.0));
        if !self.phases.is_empty() {
            let frame = Rect::from_min_size(rect.min + Vec2::splat(3.0), Vec2::splat(PICTURE_SIDE));
            pattern_picture::paint(ui, frame, present_phase(ui, model, self.phases));
            text.min.x = frame.right() + 8.0;
        }
        let (upper, lower) = text.split_top_bottom_at_fraction(0.52);
        let [(name, count), (code, behaviour)] = self.lines;
        line(
            ui,
            upper,
            [name, &count].map(|text| RichText::new(text).color(BRIGHT)),
        );
        line(
            ui,
            lower,
            [code, &behaviour].map(|text| RichText::new(text).small()),
        );
        response.on_hover_text(self.tooltip)
    }
}

/// Returns the phase that is due now, and asks for a frame when the next one is.
fn present_phase<'a>(ui: &Ui, model: &Model, phases: &'a [Board]) -> &'a Board {
    if phases.len() == 1 || model.layout.reduces_flicker {
        return &phases[0];
    }
    let ticks = ui.input(|input| input.time) / PHASE_SECONDS;
    (ui.ctx()).request_repaint_after(Duration::from_secs_f64(
        (1.0 - ticks.fract()) * PHASE_SECONDS,
    ));
    &phases[ticks as usize % phases.len()]
}

/// Shows a text at each end of `rect`. The left one is cut short if both do not fit.
fn line(ui: &mut Ui, rect: Rect, [left, right]: [RichText; 2]) {
    let from_right = Layout::right_to_left(Align::Center);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(from_right));
    ui.label(right);
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.add(Label::new(left).truncate().show_tooltip_when_elided(false))
    });
}
