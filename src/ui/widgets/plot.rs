//! Shows the plot under the board. It plots the population against the generation or, while two
//! engines race, the rate of each. Log scales are made by plotting logarithms on linear axes.

use super::controls::Actions;
use super::tokens::{ACCENT, SIDE_COLOURS};
use crate::count;
use crate::count::rounded;
use crate::ui::action::{Action, Purpose};
use crate::ui::model::Model;
use crate::ui::words::as_sentence;
use egui::{Color32, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, Points};

/// The number of labels that fit along the horizontal axis and along the vertical one.
const MARKS: [f64; 2] = [6.0, 3.0];

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Linear,
    Log,
}

impl Scale {
    /// Returns the position of `value` on the axis. On a log scale, zero is put just below one.
    fn place(self, value: f64) -> f64 {
        if self == Self::Log {
            value.max(0.5).log10()
        } else {
            value
        }
    }

    /// Returns the label for a position on the axis.
    fn label(self, place: f64) -> String {
        match self {
            Self::Log => count::decade(place.round() as i32),
            Self::Linear if place < 0.0 => String::new(),
            Self::Linear if place < 1e4 => format!("{place:.0}"),
            Self::Linear => rounded(place),
        }
    }

    /// Returns up to about `most` grid marks, at round numbers or, on a log scale, at powers of
    /// ten.
    fn marks(self, axis: GridInput, most: f64) -> Vec<GridMark> {
        let least = ((axis.bounds.1 - axis.bounds.0) / most).max(1.0);
        let decade = 10f64.powf(least.log10().floor());
        let round = [1.0, 2.0, 5.0]
            .map(|digit| digit * decade)
            .into_iter()
            .find(|&step| step >= least);
        let step_size = if self == Self::Log {
            least.round()
        } else {
            round.unwrap_or(10.0 * decade)
        };
        let values = (0..2 * most as u32)
            .map(|index| ((axis.bounds.0 / step_size).ceil() + f64::from(index)) * step_size);
        values
            .filter(|&value| value <= axis.bounds.1)
            .map(|value| GridMark { value, step_size })
            .collect()
    }
}

pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let step = model.status.rule.step_name();
    match model.status.compare.race() {
        Some(race) => {
            ui.small(format!(
                "{}s a second, by {step} (log scales)",
                as_sentence(step)
            ));
            lines(
                ui,
                Scale::Log,
                race.sides
                    .iter()
                    .map(|side| &side.rates[..])
                    .zip(SIDE_COLOURS),
            );
        }
        None => {
            ui.horizontal(|ui| {
                ui.small(format!("Population (log scale), by {step}"));
                actions.button(ui, "Save as CSV", Action::Browse(Purpose::Population));
            });
            lines(
                ui,
                Scale::Linear,
                model.status.plot.iter().map(|line| (&line[..], ACCENT)),
            );
        }
    }
}

/// Plots `lines`, with `across` as the horizontal scale. The vertical axis is always logarithmic,
/// and spans whole powers of ten.
fn lines<'a>(ui: &mut Ui, across: Scale, lines: impl Iterator<Item = (&'a [[f64; 2]], Color32)>) {
    let placed = |points: &[[f64; 2]]| {
        points
            .iter()
            .map(|&[x, y]| [across.place(x), Scale::Log.place(y)])
            .collect::<Vec<_>>()
    };
    let lines: Vec<_> = lines
        .map(|(points, colour)| (placed(points), colour))
        .collect();
    let heights = lines
        .iter()
        .flat_map(|(points, _)| points)
        .flat_map(|[_, y]| [y.floor().max(0.0), y.floor() + 1.0]);
    let axis = |hints: AxisHints<'static>, scale: Scale, spacing: f32| {
        vec![
            hints
                .formatter(move |mark, _| scale.label(mark.value))
                .label_spacing(spacing..=spacing + 1.0),
        ]
    };
    let plot = Plot::new("plot")
        .show_background(false)
        .sense(egui::Sense::hover())
        .x_grid_spacer(move |axis| across.marks(axis, MARKS[0]))
        .y_grid_spacer(|axis| Scale::Log.marks(axis, MARKS[1]))
        .custom_x_axes(axis(AxisHints::new_x(), across, 30.0))
        .custom_y_axes(axis(
            AxisHints::new_y().min_thickness(44.0),
            Scale::Log,
            10.0,
        ))
        .show_x(false)
        .show_y(false);
    heights.fold(plot, Plot::include_y).show(ui, |plot| {
        for (points, colour) in lines {
            if let [point] = points[..] {
                plot.points(Points::new("", point).color(colour).radius(2.0));
            }
            plot.line(Line::new("", points).color(colour).width(1.5));
        }
    });
}
