//! Describes the state of a *race*, in which two engines run copies of the board as fast as they
//! can. Their boards are compared at *checkpoints*, which are generations that both have reached.
//! `verdicts.rs` shows this text above the board. Side 0 is the left pane, and side 1 the right.

use super::controls::{Caption, agreement};
use super::style::SIDE_COLOURS;
use crate::count::{grouped, rounded};
use crate::playback::{Lead, RaceReport, RunnerStats, Status};
use crate::ui::words::as_sentence;
use crate::{EngineKind, Rule, count};
use egui::{Label, RichText, Ui};

/// Returns the name of one side's engine, and its generation with its rate or finishing time.
pub(super) fn caption(side: &RunnerStats, status: &Status) -> Caption {
    let step = status.rule.step_name();
    let pace = match side.rate() {
        _ if side.is_finished => format!("\nFinished in {} s", rounded(side.time.as_secs_f64())),
        Some(rate) => format!("\n{} {step}s/s", rounded(rate)),
        None => String::new(),
    };
    (
        side.engine.to_string(),
        format!("{} {}{pace}", as_sentence(step), grouped(side.generation)),
    )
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
    let times = if times < 1e4 {
        format!("{times:.*}", usize::from(times < 99.95))
    } else {
        rounded(times)
    };
    ui.add(
        Label::new(
            RichText::new(format!("{engine} is {times} × faster"))
                .size(26.0)
                .color(SIDE_COLOURS[side]),
        )
        .extend(),
    );
}

/// Shows which engine is faster, and over how many generations that was measured.
pub(super) fn lead(ui: &mut Ui, race: &RaceReport, rule: Rule) {
    let step = rule.step_name();
    match race.lead {
        Some(Lead {
            side,
            times_faster,
            generations,
        }) => {
            headline(
                ui,
                side,
                race.sides.each_ref().map(|side| side.engine.kind),
                times_faster,
            );
            ui.label(format!(
                "By computing time, over the {} that both have run",
                count::of(generations, step, &format!("{step}s"))
            ));
        }
        None => {
            ui.label(RichText::new("At the start").size(26.0));
        }
    }
    if race.takes_turns {
        ui.label("Both run on the same processor, so they take turns");
    }
}

/// Shows how far the two boards are known to be equal.
pub(super) fn checks(ui: &mut Ui, race: &RaceReport, rule: Rule) {
    let checked = count::of(race.checks, "checkpoint", "checkpoints");
    match race.checked_through {
        _ if race.is_finish_checked => {
            agreement(ui, "Both have finished on the same board, cell for cell")
        }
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
