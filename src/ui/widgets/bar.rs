//! Shows the bar along the bottom of the window. Its first row has the transport controls (run,
//! step, speed) and the slider for rewinding, and the other two describe the board and the cell
//! under the pointer.
//!
//! Barrier death, whose dynamics are `Flooding`, counts *turns* instead of generations, and can be
//! *solved*, which jumps straight to the board that no turn changes.

use super::controls::{Actions, entered_field};
use super::style::{ACCENT, WARNING};
use crate::board::State;
use crate::count;
use crate::count::{grouped, rounded};
use crate::engine::cycle::Cycle;
use crate::playback::{CellOutcome, Command, Ending, Speed};
use crate::rule::Dynamics;
use crate::ui::action::Action;
use crate::ui::model::Model;
use crate::ui::words;
use crate::ui::words::as_sentence;
use egui::{Align, Button, Color32, Label, Layout, RichText, Slider, Ui};

/// Shows the bar. `go_to_text` is the text of its field for going to a generation.
pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, go_to_text: &mut String) {
    if model.layout.shows_panel {
        ui.horizontal(|ui| transport(ui, model, actions, go_to_text));
    }
    ui.spacing_mut().interact_size.y = 15.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    split_row(ui, |ui| counts(ui, model), ending(model));
    let (board, pointed) = (
        describe_board(model),
        RichText::new(pointed_cell(model).unwrap_or_default()),
    );
    split_row(
        ui,
        |ui| {
            ui.add(Label::new(RichText::new(board).size(12.0)).truncate());
        },
        pointed.size(12.0),
    );
}

/// Shows a row in which `right` takes the width that it needs, and `left` gets the rest.
fn split_row(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: RichText) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(right);
            ui.with_layout(Layout::left_to_right(Align::Center), left);
        });
    });
}

fn transport(ui: &mut Ui, model: &Model, actions: &mut Actions, go_to_text: &mut String) {
    let (generation, [earliest, furthest]) = (model.status.generation, model.status.span);
    let can_solve = model.status.rule.dynamics() == Dynamics::Flooding;
    let run = match (model.status.is_running, can_solve) {
        (true, _) => "Pause",
        (false, true) => "Animate",
        (false, false) => "Run",
    };
    let run = Button::new(run)
        .fill(ui.visuals().selection.bg_fill)
        .min_size(egui::vec2(70.0, 0.0));
    actions.control(ui, true, run, Action::Do(Command::TogglePlay));
    if can_solve {
        actions.button(ui, "Solve now", Action::Do(Command::Solve));
    }
    actions.button(ui, "Reset", Action::Do(Command::Reset));
    // A race between two engines runs only forwards and at full speed, so it needs no more
    // controls.
    if model.status.compare.race().is_some() {
        return;
    }
    actions.control(
        ui,
        generation > earliest,
        Button::new("Back"),
        Action::Do(Command::StepBack),
    );
    actions.button(ui, "Step", Action::Do(Command::Step));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        actions.button(ui, "+", Action::Faster);
        let unit = if can_solve { "turns/s" } else { "gen/s" };
        let speed = if model.speed() == Speed::MAX { "max".into() } else { format!("{} {unit}", model.speed()) };
        ui.add_sized([84.0, 20.0], Label::new(speed)).on_hover_text("The speed to aim for (+ and -)");
        actions.button(ui, "−", Action::Slower);
        ui.separator();
        if entered_field(
            ui,
            go_to_text,
            62.0,
            "go to",
            &format!(
                "Go to a {} in either direction, such as 500, 1e9 or 2^40, or by +10 or -10 (Enter)",
                model.status.rule.step_name()
            ),
        ) {
            let goal = goal_of(std::mem::take(go_to_text).trim(), generation);
            actions.push(
                goal.map_or_else(|error| Action::ShowError(error.to_string()), |goal| Action::Do(Command::Seek(goal))),
            );
        }
        ui.spacing_mut().slider_width = ui.available_width().max(10.0);
        let length = furthest.saturating_sub(earliest).max(1) as f64;
        let mut place = generation.saturating_sub(earliest) as f64;
        let timeline = Slider::new(&mut place, 0.0..=length).show_value(false).smart_aim(false);
        if ui.add(timeline).on_hover_text("Drag to rewind (Backspace steps back)").changed() {
            actions.push(Action::Do(Command::Seek(furthest.min(earliest.saturating_add(place.round() as u128)))));
        }
    });
}

/// Formats a count in full if that fits the bar, and otherwise in scientific notation.
fn readable(count: u128) -> String {
    if count < 1_000_000_000_000_000 {
        grouped(count)
    } else {
        format!("{:.4e}", count as f64)
    }
}

/// Shows the generation, the population, the share of the board that is computed, and the rates.
fn counts(ui: &mut Ui, model: &Model) {
    let status = &model.status;
    if status.compare.race().is_some() {
        ui.label(format!(
            "Racing on copies; the board waits at {} {}",
            status.rule.step_name(),
            grouped(status.generation)
        ));
        return;
    }
    let mut figure = |name: &str, value: String, width: f32| {
        let both = ui.label(name) | ui.label(RichText::new(value).color(Color32::WHITE));
        // Fixed columns keep the row still while its numbers change.
        ui.add_space((width - both.rect.width()).max(6.0));
        both
    };
    let step = as_sentence(status.rule.step_name());
    match status.solved_at {
        None => figure(&step, grouped(status.generation), 124.0),
        // Solving does not count turns, so only those since then can be shown.
        Some(solved_at) if solved_at == status.generation => {
            figure("Solved", "at once".into(), 124.0)
        }
        Some(solved_at) => figure(
            &format!("{step}s since solving"),
            grouped(status.generation - solved_at),
            124.0,
        ),
    };
    figure("Population", readable(status.population), 146.0);
    if let Some(share) = status.active_share {
        figure("Active", crate::count::percentage(share), 92.0).on_hover_text(
            "The share of the board that is computed. The rest stands still or blinks; its cell updates count too",
        );
    }
    if !status.is_running {
        return;
    }
    figure(&format!("{step}s/s"), rounded(status.rate), 132.0);
    if let Some(size) = status.size {
        figure(
            "Cell updates/s",
            rounded(status.rate * size.area() as f64),
            142.0,
        );
    }
}

/// Returns the text that says whether the board has gone quiet, died out, settled or repeated.
fn ending(model: &Model) -> RichText {
    match model
        .status
        .ending
        .filter(|_| model.status.compare.race().is_none())
    {
        None => RichText::default(),
        Some(Ending::Quiet) => RichText::new("Quiet, but not yet repeating").color(WARNING),
        Some(Ending::DiedOut(generation)) => RichText::new(format!(
            "Died out at generation {}",
            count::grouped(generation)
        ))
        .color(ACCENT),
        Some(Ending::Settled) => RichText::new("Settled").color(ACCENT),
        Some(Ending::Periodic(Cycle { start, period })) => RichText::new(format!(
            "Repeats from generation {} with period {}",
            readable(start),
            readable(period)
        ))
        .color(ACCENT),
    }
}

fn describe_board(model: &Model) -> String {
    let status = &model.status;
    let shape = words::board(status.size, status.edges);
    let seed = status.seed.map(|seed| format!("seed {seed}"));
    let parts = [
        Some(status.rule.to_string()),
        Some(shape),
        seed,
        status
            .compare
            .race()
            .is_none()
            .then(|| format!("{} engine", status.engine)),
        status
            .compare
            .race()
            .map_or(status.adapter.clone(), |race| {
                race.sides
                    .iter()
                    .find_map(|side| side.run.timing.adapter.clone())
            }),
    ];
    parts
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("  ·  ")
}

/// Describes the cell under the pointer: its position, its state and, under barrier death, its
/// fate.
fn pointed_cell(model: &Model) -> Option<String> {
    let ([x, y], cell, outcome) = model
        .frame
        .probe
        .filter(|_| model.tools.pointer.is_some())?;
    let outcome = match outcome {
        Some(CellOutcome::DiesIn(turn)) if cell == State::Dead => {
            format!(" since turn {}", grouped(turn))
        }
        Some(CellOutcome::DiesIn(turn)) => format!(", dies in turn {}", grouped(turn)),
        Some(CellOutcome::SealedOff) => match &model.frame.sealed_region {
            Some(region) if region.cells > 1 => {
                format!(", one of {} sealed off", grouped(region.cells as u64))
            }
            _ => ", sealed off".into(),
        },
        Some(CellOutcome::Unchanged) | None => String::new(),
    };
    Some(format!("{x}, {y}: {cell}{outcome}"))
}

/// Parses the generation to go to. A number with a sign counts from the present `generation`.
fn goal_of(text: &str, generation: u128) -> crate::Result<u128> {
    match text.split_at_checked(1) {
        Some(("+", distance)) => {
            count::parse(distance).map(|distance| generation.saturating_add(distance))
        }
        Some(("-", distance)) => {
            count::parse(distance).map(|distance| generation.saturating_sub(distance))
        }
        _ => count::parse(text),
    }
}
