//! Shows the legend, which says what each colour on the board means. The meanings depend on the
//! rule, the zoom and the *view*, such as density or activity. The legend is shown over the board,
//! and the help dialog shows one for every view.

use crate::Rule;
use crate::playback::{DEATH_LEGEND, PASS_LEGEND};
use crate::render::{Colour, Palette, Shading, View, rgb};
use crate::rule::Dynamics;
use crate::ui::model::Model;
use egui::{Color32, RichText, Stroke, Ui};

/// The side of one colour's square, in points.
const SWATCH: f32 = 11.0;

/// Shows the legend for the board as it is drawn now.
pub(super) fn show(ui: &mut Ui, model: &Model) {
    let status = &model.status;
    // A race of barrier death is coloured by the turn of death, even in the view of GPU passes.
    let view = match model.view() {
        View::Pass if status.compare.race().is_some() => View::DeathTime,
        // The activity view is drawn as density until there are two generations to look back on.
        View::Activity
            if model
                .frame
                .main
                .as_ref()
                .is_some_and(|layer| layer.shading == Shading::Density) =>
        {
            View::Density
        }
        view => view,
    };
    if status.rule.dynamics() == Dynamics::Flooding && !model.is_split() {
        ui.label(
            RichText::new("Death spreads one cell a turn, and walls stop it").color(Color32::WHITE),
        );
    }
    of_view(
        ui,
        view,
        status.rule,
        model.preferences.palette,
        model.viewport.camera.scale >= 1.0,
    );
}

/// Shows the legend of `view` under `rule`. `is_up_close` says that single cells are visible,
/// rather than blended into pixels.
pub(super) fn of_view(ui: &mut Ui, view: View, rule: Rule, palette: Palette, is_up_close: bool) {
    let colours = palette.colours();
    let (dead, still) = (
        ("dead", &[colours.dead][..]),
        ("still or blinking", &[colours.still][..]),
    );
    match (view, rule) {
        (View::DeathTime, _) => row(ui, &DEATH_LEGEND),
        (View::Pass, _) => {
            row(ui, &DEATH_LEGEND);
            row(ui, &PASS_LEGEND);
        }
        (_, Rule::Barrier(_)) => row(
            ui,
            &[
                ("alive", &colours.life[1..2]),
                dead,
                ("wall", &[colours.barrier]),
            ],
        ),
        _ if rule.last_age() == 1 => row(
            ui,
            &[
                ("alive", &colours.heat[2..]),
                ("dying", &colours.heat[1..2]),
                dead,
            ],
        ),
        _ if rule.last_age() > 1 => {
            let ages = [colours.heat[1], colours.heat[0], colours.life[0]];
            let ages = if rule.last_age() == 2 {
                &[ages[0], ages[2]][..]
            } else {
                &ages
            };
            row(
                ui,
                &[
                    ("alive", &colours.heat[2..]),
                    ("dying, first to last state", ages),
                    dead,
                ],
            );
        }
        (View::Density, _) if is_up_close => row(ui, &[("alive", &colours.life[2..]), dead]),
        (View::Density, _) => row(
            ui,
            &[("empty", dead.1), ("sparse to crowded", &colours.life)],
        ),
        (View::Activity, _) if is_up_close => row(
            ui,
            &[("alive and changing", &colours.heat[2..]), still, dead],
        ),
        (View::Activity, _) => row(
            ui,
            &[
                ("stirring to boiling", &colours.heat),
                still,
                ("empty", dead.1),
            ],
        ),
    }
}

/// Shows a row of meanings, each after a strip of the colours that stand for it.
pub(super) fn row(ui: &mut Ui, meanings: &[(&str, &[Colour])]) {
    ui.spacing_mut().interact_size.y = SWATCH;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        for (index, &(name, colours)) in meanings.iter().enumerate() {
            ui.add_space(if index > 0 { 5.0 } else { 0.0 });
            let (strip, _) = ui.allocate_exact_size(
                egui::vec2(SWATCH * colours.len() as f32, SWATCH),
                egui::Sense::hover(),
            );
            for (place, &colour) in colours.iter().enumerate() {
                let [red, green, blue] = rgb(colour);
                ui.painter().rect_filled(
                    strip.with_min_x(strip.left() + SWATCH * place as f32),
                    0.0,
                    Color32::from_rgb(red, green, blue),
                );
            }
            ui.painter().rect_stroke(
                strip,
                0.0,
                Stroke::new(1.0, Color32::from_gray(0x58)),
                egui::StrokeKind::Outside,
            );
            ui.add(egui::Label::new(RichText::new(name).size(11.5)).extend());
        }
    });
}
