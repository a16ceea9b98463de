//! Shows the strip above a board that is being compared. It has a *caption* for each of the two
//! sides, and a *verdict*, which says whether they agree and which is faster.
//!
//! The comparison may be the *lockstep check* (a second engine repeats each step), a *race* between
//! two engines, or a check against an *expected* board from a file. Under barrier death, the strip
//! also compares the GPU's *passes* with a breadth-first search's turns, and the times to solve.

use super::controls::{Actions, agreement, centred_row};
use super::theme::bold;
use super::tokens::{BRIGHT, SIDE_COLOURS, SMALL_GAP, TITLE_TYPE, WARNING};
use super::{expected, race};
use crate::board::State;
use crate::count::{grouped, rounded};
use crate::playback::{
    Caption, CompareKind, CompareMode, LiveMismatch, LockstepReport, SolveTimings, Status,
};
use crate::render::View;
use crate::report::describe_moment;
use crate::timing::EngineRun;
use crate::ui::action::{Action, EditAction, Purpose};
use crate::ui::model::Model;
use crate::{Difference, EngineKind, count};
use egui::{Align, Layout, RichText, Ui, UiBuilder};

/// The width that is kept for each caption, in points.
const CAPTION_WIDTH: f32 = 225.0;
/// The width that the verdict needs to go between the captions. Otherwise it goes below them.
const VERDICT_WIDTH: f32 = 460.0;

/// Returns whether the strip has anything to show.
pub(crate) fn are_wanted(model: &Model) -> bool {
    has_verdict(&model.status) || captions(model).is_some() || model.status.lacks_dead_cell
}

fn has_verdict(status: &Status) -> bool {
    status.compare != CompareMode::Off
        || status.mismatch.is_some()
        || status.solve_timings.is_some()
}

pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.y = 2.0;
    if model.status.lacks_dead_cell {
        explain_no_flood(ui, model, actions);
    }
    let mut room = ui.available_rect_before_wrap();
    if let Some(captions) = captions(model) {
        ui.columns(2, |columns| {
            for (side, Caption { title, lines }) in captions.into_iter().enumerate() {
                columns[side].with_layout(Layout::top_down([Align::Min, Align::Max][side]), |ui| {
                    ui.label(bold(title, TITLE_TYPE).color(SIDE_COLOURS[side]));
                    ui.label(RichText::new(lines.join("\n")).color(BRIGHT));
                });
            }
        });
        let between = room.shrink2(egui::vec2(CAPTION_WIDTH, 0.0));
        room = if between.width() >= VERDICT_WIDTH {
            between
        } else {
            ui.available_rect_before_wrap()
        };
    }
    if has_verdict(&model.status) {
        let align = if model.status.compare.kind() == CompareKind::Expected {
            Align::Min
        } else {
            Align::Center
        };
        ui.scope_builder(
            UiBuilder::new()
                .max_rect(room)
                .layout(Layout::top_down(align)),
            |ui| verdict(ui, model, actions),
        );
    }
    if let Some(race) = model.status.compare.race() {
        ui.add_space(SMALL_GAP);
        ui.columns(2, |columns| {
            for (side, ui) in columns.iter_mut().enumerate() {
                race::progress_bar(ui, race, side, model.status.rule);
            }
        });
    }
}

/// Returns the captions of the left and right sides, if two are being compared.
fn captions(model: &Model) -> Option<[Caption; 2]> {
    let status = &model.status;
    if let Some(solve_timings) = &status.solve_timings {
        return Some(solve_timings.solves.each_ref().map(solve_caption));
    }
    match &status.compare {
        CompareMode::Race(race) => Some(
            race.sides
                .each_ref()
                .map(|side| side.caption(status.rule.step_name())),
        ),
        CompareMode::Lockstep(report) => {
            let caption = |engine: EngineKind, rate: f64| {
                let line = if rate > 0.0 {
                    format!("{} cell updates/s", rounded(rate))
                } else {
                    "no step timed yet".into()
                };
                Caption::new(engine.to_string(), [line])
            };
            Some([
                caption(status.engine, report.rates[0]),
                caption(report.checker, report.rates[1]),
            ])
        }
        CompareMode::Off if model.view() == View::Pass => model.frame.pass_captions.clone(),
        CompareMode::Off | CompareMode::Expected(_) => None,
    }
}

/// Returns the caption for one engine's timed run to the fixed point of barrier death.
fn solve_caption(run: &EngineRun) -> Caption {
    let title = match run.spec.kind {
        EngineKind::Reference => "reference: breadth-first search".into(),
        _ => run.title(),
    };
    let time = format!("Solved in {}", count::duration(run.timing.time));
    Caption::new(title, [Some(time), run.work()].into_iter().flatten())
}

fn verdict(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let status = &model.status;
    match (&status.solve_timings, status.compare.race()) {
        (Some(solve_timings), _) => faster_solver(ui, solve_timings),
        (None, Some(race)) => race::lead(ui, race, status.rule),
        (None, None) => {}
    }
    if let Some(found) = &status.mismatch {
        mismatch(ui, model, actions, found);
    } else if let Some(lockstep) = status.compare.lockstep() {
        agreement(ui, progress_of(lockstep, status.rule.step_name()));
        actions.report_button(
            ui,
            lockstep.through.is_some() || lockstep.matches_search,
            Purpose::Report,
        );
    } else if let Some(solve_timings) = &status.solve_timings {
        match &solve_timings.excerpts {
            Some(excerpts) => disagreement(ui, "The fixed points differ.", excerpts.difference),
            None => agreement(ui, "Both fixed points are the same, cell for cell"),
        }
    } else if let Some(race) = status.compare.race() {
        race::checks(ui, race, status.rule);
    }
    if status.mismatch.is_none() && status.compare.race().is_some_and(|race| race.is_finished()) {
        race::buttons(ui, actions);
    }
    if let CompareMode::Expected(file) = &status.compare {
        expected::show(ui, model, actions, file);
    }
}

fn faster_solver(ui: &mut Ui, SolveTimings { solves, .. }: &SolveTimings) {
    let seconds = solves.each_ref().map(EngineRun::seconds);
    let side = usize::from(seconds[1] < seconds[0]);
    race::headline(
        ui,
        side,
        solves.each_ref().map(|solve| solve.spec.kind),
        seconds[1 - side] / seconds[side],
    );
}

fn disagreement(ui: &mut Ui, opening: &str, Difference { cells, x, y }: Difference) {
    let text = format!(
        "{opening} Cells that differ: {}, the first at {x}, {y}",
        grouped(cells)
    );
    ui.label(RichText::new(text).color(WARNING));
}

/// Shows where two engines disagreed, and offers to save a small board that reproduces it.
fn mismatch(
    ui: &mut Ui,
    model: &Model,
    actions: &mut Actions,
    LiveMismatch { finding, .. }: &LiveMismatch,
) {
    let when = describe_moment(model.status.rule, finding.generation);
    disagreement(
        ui,
        &format!("Mismatch at {when}."),
        finding.excerpts.difference,
    );
    centred_row(ui, |ui| {
        actions
            .button(
                ui,
                "Save a board that shows it",
                Action::Browse(Purpose::Mismatch),
            )
            .on_hover_text("A small file for `soupglass compare`");
        let is_on = matches!(
            model.status.compare.kind(),
            CompareKind::Lockstep | CompareKind::Race
        );
        actions.report_button(ui, is_on, Purpose::Report);
    });
}

/// Describes how far the lockstep check has verified the board. `step` is "generation" or "turn".
fn progress_of(lockstep: &LockstepReport, step: &str) -> String {
    match lockstep.through.map(grouped) {
        _ if lockstep.matches_search => "The fixed point matches the breadth-first search".into(),
        None => "Run or step to start checking".into(),
        Some(generation) if lockstep.has_sampled => {
            let percent = rounded(lockstep.share * 100.0);
            format!(
                "Sampling {percent}% of the board at a time: verified through {step} {generation}"
            )
        }
        Some(generation) => format!("Every cell verified through {step} {generation}"),
    }
}

/// Says why barrier death does nothing on this board, and offers ways to start it.
fn explain_no_flood(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    ui.label(RichText::new("Nothing will die, because no cell is dead.").color(BRIGHT));
    ui.label("Death spreads only from dead cells. Make one dead to start a flood.");
    ui.horizontal(|ui| {
        actions.button(
            ui,
            "Draw a dead cell",
            Action::Edit(EditAction::Paint(State::Dead)),
        );
        if model.status.recipe.is_some() {
            actions.button(ui, "Try another seed", Action::Reseed);
        }
    });
}
