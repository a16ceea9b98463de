//! Shows the bar along the bottom of the window. Its first row has the transport controls (run,
//! step, speed) and the slider for rewinding. The second has the board's counts, and describes the
//! cell under the pointer or else how the board has ended.
//!
//! Barrier death, whose dynamics are `Flooding`, counts *turns* instead of generations, and can be
//! *solved*, which jumps straight to the board that no turn changes.

use super::controls::{Actions, Control, entered_field, set_name};
use super::tokens::{ACCENT, BRIGHT, CONTROL_HEIGHT, FAINT, GAP, ICON_SIZE, SMALL_GAP, WARNING};
use crate::board::State;
use crate::count;
use crate::count::{grouped, rounded};
use crate::engine::cycle::Cycle;
use crate::playback::{CellOutcome, Command, Ending, Speed};
use crate::rule::Dynamics;
use crate::ui::action::Action;
use crate::ui::model::Model;
use crate::ui::words::as_sentence;
use egui::{Align, Label, Layout, RichText, Slider, Ui};
use lucide_icons::Icon;

/// Shows the bar. `go_to_text` is the text of its field for going to a generation.
pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, go_to_text: &mut String) {
    if model.layout.shows_panel {
        ui.horizontal(|ui| transport(ui, model, actions, go_to_text));
    }
    ui.spacing_mut().interact_size.y = 0.0;
    split_row(
        ui,
        |ui| counts(ui, model),
        pointed_cell(model).map_or(ending(model), RichText::new),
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
    ui.spacing_mut().item_spacing.x = SMALL_GAP;
    let run = if model.status.is_running {
        Control::new("Pause").icon(Icon::Pause)
    } else {
        Control::new("Run")
    };
    actions.control(ui, run.main(), Action::Do(Command::TogglePlay));
    if can_solve {
        actions.button(ui, "Solve now", Action::Do(Command::Solve));
    }
    actions.icon_button(ui, "Reset", Action::Do(Command::Reset));
    // A race between two engines runs only forwards and at full speed, so it needs no more
    // controls.
    if model.status.compare.race().is_some() {
        return;
    }
    actions.control(
        ui,
        Control::new("Step back")
            .icon_only()
            .enabled(generation > earliest),
        Action::Do(Command::StepBack),
    );
    actions.icon_button(ui, "Step", Action::Do(Command::Step));
    ui.add_space(GAP);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        actions.icon_button(ui, "Faster", Action::Faster);
        let unit = if can_solve { "turns/s" } else { "gen/s" };
        let speed = if model.speed() == Speed::MAX { "max".into() } else { format!("{} {unit}", model.speed()) };
        ui.add_sized([84.0, CONTROL_HEIGHT], Label::new(speed)).on_hover_text("The speed to aim for (+ and -)");
        actions.icon_button(ui, "Slower", Action::Slower);
        ui.add_space(GAP);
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
        ui.add_space(GAP);
        ui.spacing_mut().slider_width = ui.available_width().max(10.0);
        // The slider's handle is as large as the row is high.
        ui.spacing_mut().interact_size.y = ICON_SIZE;
        let length = furthest.saturating_sub(earliest).max(1) as f64;
        let mut place = generation.saturating_sub(earliest) as f64;
        let timeline = Slider::new(&mut place, 0.0..=length).show_value(false).smart_aim(false);
        let timeline = ui.add(timeline).on_hover_text("Drag to rewind (Backspace steps back)");
        set_name(&timeline, "Timeline");
        if timeline.changed() {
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
    // A figure that has no room is left out, and the least important come last.
    let mut figure = |name: &str, value: String, width: f32| {
        if ui.available_width() < width {
            return None;
        }
        let both = ui.label(RichText::new(name).color(FAINT))
            | ui.label(RichText::new(value).color(BRIGHT));
        // Fixed columns keep the row still while its numbers change.
        ui.add_space((width - both.rect.width()).max(GAP));
        Some(both)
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
    let active = status
        .active_share
        .and_then(|share| figure("Active", count::percentage(share), 92.0));
    if let Some(label) = active {
        label.on_hover_text("The share of the board that is computed. The rest stands still or blinks; its cell updates count too");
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
        Some(Ending::Escaping {
            lifespan,
            spaceships,
        }) => RichText::new(format!(
            "Settled at generation {}; {}",
            readable(lifespan),
            count::of(spaceships as u128, "spaceship escapes", "spaceships escape")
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
