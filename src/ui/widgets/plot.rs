//! The population plot.

use super::ACCENT;
use crate::count::rounded;
use egui::Ui;
use egui_plot::AxisHints;

/// Two to four round numbers, which is all that a plot this small has room to label.
fn few_marks(axis: egui_plot::GridInput) -> Vec<egui_plot::GridMark> {
    let least = ((axis.bounds.1 - axis.bounds.0) / 4.0).max(1.0);
    let decade = 10f64.powf(least.log10().floor());
    let step_size =
        [1.0, 2.0, 5.0].map(|digit| digit * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    let values = (0..5).map(|index| ((axis.bounds.0 / step_size).ceil() + f64::from(index)) * step_size);
    values.filter(|&value| value <= axis.bounds.1).map(|value| egui_plot::GridMark { value, step_size }).collect()
}

pub(super) fn show(ui: &mut Ui, points: &[[f64; 2]]) {
    let label = |mark: egui_plot::GridMark, _: &std::ops::RangeInclusive<f64>| {
        if mark.value < 0.0 { String::new() } else { rounded(mark.value) }
    };
    ui.small("Population by generation");
    let plot = egui_plot::Plot::new("population")
        .width(280.0)
        .height(110.0)
        .include_y(0.0)
        .show_background(false)
        .sense(egui::Sense::hover());
    let axis =
        |hints: AxisHints<'static>, spacing: f32| vec![hints.formatter(label).label_spacing(spacing..=spacing + 1.0)];
    let (across, up) = (axis(AxisHints::new_x(), 42.0), axis(AxisHints::new_y().min_thickness(44.0), 12.0));
    plot.x_grid_spacer(few_marks)
        .y_grid_spacer(few_marks)
        .custom_x_axes(across)
        .custom_y_axes(up)
        .show_x(false)
        .show_y(false)
        .show(ui, |plot| {
            plot.line(egui_plot::Line::new("population", points.to_vec()).color(ACCENT).width(1.5));
        });
}
