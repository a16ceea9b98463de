//! Describes the state of a *race*, in which two engines run copies of the board as fast as they
//! can. Their boards are compared at *checkpoints*, which are generations that both have reached.
//! `verdicts.rs` shows this text above the board. Side 0 is the left pane, and side 1 the right.

use super::controls::{Actions, agreement, centred_row};
use super::theme::bold;
use super::tokens::{CONTROL_RADIUS, HEADLINE_TYPE, SIDE_COLOURS};
use crate::count::grouped;
use crate::playback::{Command, Lead, RaceReport};
use crate::ui::action::{Action, Purpose};
use crate::{EngineKind, Rule, count};
use egui::{Label, ProgressBar, Ui};

/// Shows how far one side has come, as a bar in the side's colour.
pub(super) fn progress_bar(ui: &mut Ui, race: &RaceReport, side: usize, rule: Rule) {
    let stats = &race.sides[side];
    let bar = ProgressBar::new(stats.progress as f32)
        .desired_height(6.0)
        .corner_radius(CONTROL_RADIUS)
        .fill(SIDE_COLOURS[side]);
    ui.add(bar).on_hover_text(format!(
        "At {} {}",
        rule.step_name(),
        grouped(stats.generation)
    ));
}

/// Shows in large type that the engine on `side` is `times` as fast as the other.
pub(super) fn headline(ui: &mut Ui, side: usize, engines: [EngineKind; 2], times: f64) {
    // Engines of the same kind differ only in their settings, so the headline names the side. Its
    // colour matches that side's caption.
    let engine = if engines[0] == engines[1] {
        ["Left", "Right"][side]
    } else {
        engines[side].name()
    };
    let text = bold(
        format!("{engine} is {} × faster", count::ratio(times)),
        HEADLINE_TYPE,
    );
    ui.add(Label::new(text.color(SIDE_COLOURS[side])).extend());
}

/// Shows which engine is faster, and over how many generations that was measured.
pub(super) fn lead(ui: &mut Ui, race: &RaceReport, rule: Rule) {
    let step = rule.step_name();
    let whole = race.distance.map_or("the whole flood".into(), |distance| {
        count::of(distance, step, &format!("{step}s"))
    });
    let turns = if race.takes_turns {
        ", taking turns on one processor"
    } else {
        ""
    };
    let Some(Lead {
        side,
        times_faster,
        generations,
    }) = race.lead
    else {
        ui.label(bold("At the start", HEADLINE_TYPE));
        ui.label(format!("Both will run {whole}{turns}"));
        return;
    };
    headline(
        ui,
        side,
        race.sides.each_ref().map(|side| side.run.spec.kind),
        times_faster,
    );
    ui.label(match race.distance {
        _ if race.is_finished() => format!("Over {whole}{turns}"),
        Some(_) => format!("After {} of {whole}{turns}", grouped(generations)),
        None => format!("After {}{turns}", count::of(generations, "turn", "turns")),
    });
}

/// Shows the buttons for a race that has finished.
pub(super) fn buttons(ui: &mut Ui, actions: &mut Actions) {
    centred_row(ui, |ui| {
        actions.button(ui, "Run again", Action::Do(Command::Reset));
        actions.report_button(ui, true, Purpose::Report);
    });
}

/// Shows how far the two boards are known to be equal.
pub(super) fn checks(ui: &mut Ui, race: &RaceReport, rule: Rule) {
    let checked = count::of(race.checks, "checkpoint", "checkpoints");
    match race.checked_through {
        _ if race.is_finish_checked => agreement(ui, "The final boards match, cell for cell"),
        Some(last) => {
            agreement(
                ui,
                format!(
                    "Every cell the same at {checked}, the last at {} {}",
                    rule.step_name(),
                    grouped(last)
                ),
            );
        }
        None => agreement(ui, "No checkpoint has been reached by both yet"),
    }
}
