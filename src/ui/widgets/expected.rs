//! Shows the verdict on an *expected* board, which is a file that the window's cells are checked
//! against. It names one differing cell at a time with both of its values, and steps through them.

use super::controls::{Actions, agreement};
use super::theme::{bold, colour};
use super::tokens::{BRIGHT, TITLE_TYPE};
use crate::board::State;
use crate::count::{self, grouped};
use crate::playback::{Command, ExpectedFile, symbol};
use crate::render::DIFFERENT;
use crate::ui::action::Action;
use crate::ui::model::Model;
use egui::{RichText, Ui};

pub(super) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, file: &ExpectedFile) {
    let is_current = model.frame.expected.as_ref() == Some(file);
    let difference = model.frame.difference.filter(|_| is_current);
    match difference {
        _ if !is_current => agreement(ui, format!("Checking against {}", file.name)),
        None => agreement(ui, format!("Every cell is as in {}", file.name)),
        Some(difference) => {
            let cells = count::of(difference.cells, "cell differs", "cells differ");
            let text = bold(format!("{cells} from {}", file.name), TITLE_TYPE);
            ui.label(text.color(colour(DIFFERENT).lerp_to_gamma(BRIGHT, 0.35)));
        }
    }
    ui.horizontal_wrapped(|ui| {
        if let Some((difference, (index, cell))) = difference.zip(model.chosen_difference()) {
            actions.button(ui, "Previous", Action::StepDifference(-1));
            actions.button(ui, "Next", Action::StepDifference(1));
            let [here, expected] = cell.states.map(|state| value(state, model));
            let place = format!(
                "{} of {}, at {}, {}",
                index + 1,
                grouped(difference.cells),
                cell.x,
                cell.y
            );
            let text = RichText::new(format!("{place}: {here} here, {expected} in the file"));
            let label = egui::Label::new(text.color(BRIGHT)).sense(egui::Sense::click());
            if ui
                .add(label)
                .on_hover_text("Click to go to this cell")
                .clicked()
            {
                actions.push(Action::StepDifference(0));
            }
        }
        if let Some(generation) = file
            .generation
            .filter(|&generation| generation != model.status.generation)
        {
            let text = format!(
                "Go to {} {}",
                model.status.rule.step_name(),
                grouped(generation)
            );
            actions
                .button(ui, &text, Action::Do(Command::Seek(generation)))
                .on_hover_text("The one that the file holds");
        }
        actions.button(ui, "Close", Action::ToggleExpected);
    });
}

/// Names a state, and under barrier death adds the symbol that a puzzle's text has for it.
fn value(state: State, model: &Model) -> String {
    match model.status.rule.has_barriers() {
        true => format!("{state} ({})", symbol(state)),
        false => state.to_string(),
    }
}
