//! Small plots over the board.

use super::ACCENT;
use crate::count::{self, rounded};
use egui::{Color32, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot};

/// Two to four round numbers, which is all that a plot this small has room to label.
fn few_marks(axis: GridInput) -> Vec<GridMark> {
    let least = ((axis.bounds.1 - axis.bounds.0) / 4.0).max(1.0);
    let decade = 10f64.powf(least.log10().floor());
    let step_size =
        [1.0, 2.0, 5.0].map(|digit| digit * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    marks(axis, step_size)
}

/// Up to five whole exponents.
fn few_decades(axis: GridInput) -> Vec<GridMark> {
    let step_size = ((axis.bounds.1 - axis.bounds.0) / 4.0).ceil().max(1.0);
    marks(axis, step_size)
}

fn marks(axis: GridInput, step_size: f64) -> Vec<GridMark> {
    let values = (0..5).map(|index| ((axis.bounds.0 / step_size).ceil() + f64::from(index)) * step_size);
    values.filter(|&value| value <= axis.bounds.1).map(|value| GridMark { value, step_size }).collect()
}

fn small_plot(name: &str, spacer: fn(GridInput) -> Vec<GridMark>, label: fn(f64) -> String) -> Plot<'static> {
    let axis = |hints: AxisHints<'static>, spacing: f32| {
        vec![hints.formatter(move |mark, _| label(mark.value)).label_spacing(spacing..=spacing + 1.0)]
    };
    Plot::new(name)
        .width(280.0)
        .height(110.0)
        .show_background(false)
        .sense(egui::Sense::hover())
        .x_grid_spacer(spacer)
        .y_grid_spacer(spacer)
        .custom_x_axes(axis(AxisHints::new_x(), 42.0))
        .custom_y_axes(axis(AxisHints::new_y().min_thickness(44.0), 12.0))
        .show_x(false)
        .show_y(false)
}

pub(super) fn population(ui: &mut Ui, points: &[[f64; 2]]) {
    ui.small("Population by generation");
    let label = |value: f64| if value < 0.0 { String::new() } else { rounded(value) };
    small_plot("population", few_marks, label).include_y(0.0).show(ui, |plot| {
        plot.line(Line::new("population", points.to_vec()).color(ACCENT).width(1.5));
    });
}

/// Every coordinate must be above 0.
pub(super) fn log_log<'a>(ui: &mut Ui, lines: impl Iterator<Item = (&'a [[f64; 2]], Color32)>) {
    let exponents = |points: &[[f64; 2]]| points.iter().map(|point| point.map(f64::log10)).collect::<Vec<_>>();
    let lines: Vec<_> = lines.map(|(points, colour)| (exponents(points), colour)).collect();
    let heights = lines.iter().flat_map(|(points, _)| points).flat_map(|[_, y]| [y.floor(), y.ceil()]);
    let plot = small_plot("rates", few_decades, |exponent| count::decade(exponent.round() as i32));
    heights.fold(plot, Plot::include_y).show(ui, |plot| {
        for (points, colour) in lines {
            plot.line(Line::new("", points).color(colour).width(1.5));
        }
    });
}
