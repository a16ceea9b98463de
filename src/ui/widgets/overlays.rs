//! Cards that float over the board: the comparison, the plot, progress and messages.

use super::{ACCENT, PANEL, WARNING};
use crate::count::{grouped, rounded};
use crate::playback::{LiveMismatch, Task, Verification};
use crate::render::{View, rgb};
use crate::ui::action::{Action, Purpose};
use crate::ui::model::Model;
use egui::{Align2, Color32, Context, Rect, RichText, Ui};
use egui_plot::AxisHints;
use std::time::Duration;

/// Seconds that a notice and an error stay.
const LIFETIMES: [f64; 2] = [5.0, 14.0];
/// Shorter work shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(300);

fn card(
    context: &Context,
    name: &str,
    within: Rect,
    corner: Align2,
    takes_clicks: bool,
    content: impl FnOnce(&mut Ui),
) {
    let area =
        egui::Area::new(egui::Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&within.shrink(10.0)));
    let frame = egui::Frame::new().fill(PANEL.gamma_multiply(0.94)).corner_radius(5).inner_margin(8);
    area.constrain_to(within).interactable(takes_clicks).fade_in(false).show(context, |ui| {
        frame.show(ui, |ui| {
            ui.set_max_width((within.width() - 40.0).clamp(100.0, 560.0));
            content(ui);
        })
    });
}

pub(super) fn show(context: &Context, model: &mut Model, canvas: Rect, is_split: bool) {
    if let Some(verification) = model.status.verification.clone() {
        let (left, right) = canvas.split_left_right_at_fraction(0.5);
        let rate = |side: usize| format!("{} cells/s", rounded(verification.rates[side]));
        let names = [format!("{}: {}", model.status.engine, rate(0)), format!("{}: {}", verification.checker, rate(1))];
        if is_split {
            card(context, "engine", left, Align2::LEFT_TOP, false, |ui| {
                drop(ui.add(egui::Label::new(RichText::new(&names[0]).strong()).extend()))
            });
            card(context, "checker", right, Align2::LEFT_TOP, false, |ui| {
                drop(ui.add(egui::Label::new(RichText::new(&names[1]).strong()).extend()))
            });
        }
        card(
            context,
            "verdict",
            canvas.with_min_y(canvas.top() + if is_split { 38.0 } else { 0.0 }),
            Align2::CENTER_TOP,
            verification.mismatch.is_some(),
            |ui| {
                verdict(ui, model, &verification);
                if !is_split {
                    ui.label(names.join("   "));
                }
            },
        );
    } else if model.view() == View::DeathTime {
        card(context, "legend", canvas, Align2::LEFT_TOP, false, legend);
    }
    if model.settings.shows_plot {
        card(context, "plot", canvas, Align2::LEFT_BOTTOM, false, |ui| plot(ui, &model.status.plot));
    }
    age_messages(context, model);
    let task = model
        .task
        .clone()
        .inspect(|_| context.request_repaint_after(PATIENCE / 3))
        .filter(|task| task.started.elapsed() > PATIENCE);
    if task.is_some() || !model.messages.is_empty() || model.tools.floating.is_some() {
        // Below the legend or the comparison's cards, and clear of the plot and the minimap.
        let taken = if model.status.verification.is_some() { 100.0 } else { 38.0 };
        card(context, "messages", canvas.with_min_y(canvas.top() + taken), Align2::CENTER_TOP, task.is_some(), |ui| {
            for message in &model.messages {
                ui.add(
                    egui::Label::new(RichText::new(&message.text).color(if message.is_error {
                        WARNING
                    } else {
                        Color32::WHITE
                    }))
                    .wrap(),
                );
            }
            if model.tools.floating.is_some() {
                ui.label("Click to place. X and Y flip, < and > turn, Escape cancels.");
            }
            task.into_iter().for_each(|task| progress(ui, model, &task));
        });
    }
}

fn age_messages(context: &Context, model: &mut Model) {
    let now = context.input(|input| input.time);
    model.messages.retain_mut(|message| {
        let left = *message.since.get_or_insert(now) + LIFETIMES[usize::from(message.is_error)] - now;
        if left > 0.0 {
            context.request_repaint_after(Duration::from_secs_f64(left));
        }
        left > 0.0
    });
}

fn progress(ui: &mut Ui, model: &mut Model, task: &Task) {
    ui.horizontal(|ui| {
        ui.label(format!("{}, {} s", task.name, task.started.elapsed().as_secs()));
        match task.total {
            Some(total) => ui.add(
                egui::ProgressBar::new((task.progress.done() / total) as f32).desired_width(160.0).show_percentage(),
            ),
            None => ui.spinner(),
        };
        model.button(ui, "Cancel", Action::Escape);
    });
}

fn verdict(ui: &mut Ui, model: &mut Model, verification: &Verification) {
    if let Some(LiveMismatch { generation, difference, .. }) = &verification.mismatch {
        let when =
            generation.map_or("the fixed point".into(), |generation| format!("generation {}", grouped(generation)));
        let (count, x, y) = (grouped(difference.cells), difference.x, difference.y);
        ui.label(
            RichText::new(format!("Mismatch at {when}. Cells that differ: {count}, the first at {x}, {y}"))
                .color(WARNING),
        );
        model
            .button(ui, "Save a board that shows it", Action::Browse(Purpose::Mismatch))
            .on_hover_text("A small file for `soupglass compare`");
        return;
    }
    let text = match verification.through.map(grouped) {
        _ if verification.matches_search => "The fixed point matches the breadth-first search".into(),
        None => "Run or step to start checking".into(),
        Some(generation) if verification.has_sampled => {
            format!(
                "Sampling {}% of the board at a time: verified through generation {generation}",
                rounded(verification.share * 100.0)
            )
        }
        Some(generation) => format!("Every cell verified through generation {generation}"),
    };
    ui.label(RichText::new(text).color(ACCENT));
}

fn legend(ui: &mut Ui) {
    ui.horizontal(|ui| {
        for (name, colours) in crate::playback::DEATH_LEGEND {
            ui.spacing_mut().item_spacing.x = 0.0;
            for &colour in colours {
                let [red, green, blue] = rgb(colour);
                let (swatch, _) = ui.allocate_exact_size(egui::vec2(10.0, 10.0), egui::Sense::hover());
                ui.painter().rect_filled(swatch, 0.0, Color32::from_rgb(red, green, blue));
            }
            ui.small(format!("  {name}    "));
        }
    });
}

/// Two to four round numbers, which is all that a plot this small has room to label.
fn few_marks(axis: egui_plot::GridInput) -> Vec<egui_plot::GridMark> {
    let least = ((axis.bounds.1 - axis.bounds.0) / 4.0).max(1.0);
    let decade = 10f64.powf(least.log10().floor());
    let step_size =
        [1.0, 2.0, 5.0].map(|digit| digit * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    let values = (0..5).map(|index| ((axis.bounds.0 / step_size).ceil() + f64::from(index)) * step_size);
    values.filter(|&value| value <= axis.bounds.1).map(|value| egui_plot::GridMark { value, step_size }).collect()
}

fn plot(ui: &mut Ui, points: &[[f64; 2]]) {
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
