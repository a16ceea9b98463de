//! Shows the dialog with the chart of a *sweep*, which times each engine on several sizes of board.
//! The chart plots each engine's rate against the number of cells, on log scales.

use super::controls::{Actions, heading};
use super::tokens::WARNING;
use crate::count;
use crate::timing::sweep::{LINE_COLOURS, Measurement, SOFTWARE_CAUTION, Scaling, size_label};
use crate::ui::action::{Action, Purpose};
use egui::{Color32, Ui, Vec2, vec2};
use egui_plot::{GridMark, Legend, Line, Plot, Points};

/// The largest size of the plot, in points.
const LARGEST: Vec2 = vec2(1000.0, 480.0);
/// The room that is left in the window for the dialog's frame, text and buttons.
const SURROUND: Vec2 = vec2(80.0, 210.0);

pub(super) fn show(ui: &mut Ui, actions: &mut Actions, scaling: &Scaling) {
    let size = (ui.ctx().content_rect().size() - SURROUND).min(LARGEST);
    ui.set_max_width(size.x);
    heading(ui, &scaling.title());
    ui.label(scaling.machine());
    for warning in scaling
        .is_on_software()
        .then_some(SOFTWARE_CAUTION)
        .into_iter()
        .chain(scaling.left_out.iter().map(String::as_str))
    {
        ui.colored_label(WARNING, warning);
    }
    plot(ui, scaling, size);
    ui.horizontal(|ui| {
        let hint = "As .svg for the chart, or as .csv for its figures";
        actions
            .button(ui, "Save the chart", Action::Browse(Purpose::Chart))
            .on_hover_text(hint);
        actions.report_button(ui, true, Purpose::SweepReport);
        actions.button(ui, "Close", Action::Escape);
    });
}

fn plot(ui: &mut Ui, scaling: &Scaling, size: Vec2) {
    let point = |measurement: &Measurement| {
        [measurement.size.area() as f64, measurement.rate()].map(f64::log10)
    };
    let (all, mark) = (&scaling.measurements, |value: f64| GridMark {
        value,
        step_size: 1.0,
    });
    let size_at = |x: f64| {
        all.iter()
            .find(|measurement| point(measurement)[0] == x)
            .map(|measurement| size_label(measurement.size))
    };
    let plot = Plot::new("scaling")
        .width(size.x)
        .height(size.y)
        .sense(egui::Sense::hover())
        .show_x(false)
        .show_y(false)
        .legend(Legend::default().position(egui_plot::Corner::LeftTop))
        .x_axis_label("Cells on the board (log scale)")
        .y_axis_label(scaling.rate_label())
        .y_axis_min_width(56.0)
        .x_grid_spacer(|_| {
            all.chunk_by(|a, b| a.size == b.size)
                .map(|same| mark(point(&same[0])[0]))
                .collect()
        })
        .y_grid_spacer(|axis| {
            (axis.bounds.0.ceil() as i32..=axis.bounds.1 as i32)
                .map(|power| mark(power.into()))
                .collect()
        })
        .x_axis_formatter(|mark, _| size_at(mark.value).unwrap_or_default())
        .y_axis_formatter(|mark, _| count::decade(mark.value as i32));
    // The vertical axis spans whole powers of ten.
    let decades = all
        .iter()
        .flat_map(|measurement| [point(measurement)[1].floor(), point(measurement)[1].ceil()]);
    decades.fold(plot, Plot::include_y).show(ui, |plot| {
        for (engine, [red, green, blue]) in scaling
            .engines()
            .into_iter()
            .zip(LINE_COLOURS.into_iter().cycle())
        {
            let points: Vec<_> = all
                .iter()
                .filter(|measurement| measurement.engine == engine)
                .map(point)
                .collect();
            let colour = Color32::from_rgb(red, green, blue);
            plot.points(
                Points::new(engine, points.clone())
                    .color(colour)
                    .radius(4.0),
            );
            plot.line(Line::new(engine, points).color(colour).width(2.5));
        }
    });
}
