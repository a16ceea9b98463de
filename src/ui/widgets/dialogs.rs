//! Shows the modal dialog that the model has open, which the model calls its *question*. The larger
//! dialogs have files of their own. This file has the frame around them, the questions that are
//! asked before work is lost, and the field for typing a path when there is no native file dialog.

use super::controls::Actions;
use super::tokens::{BACKDROP, DIALOG_MARGIN, GAP};
use super::{chart, export, gallery, help, new_board};
use crate::Recipe;
use crate::ui::action::{Action, Dialog, Purpose};
use crate::ui::form::Form;
use crate::ui::model::Model;
use crate::ui::model::dialogs::Question;
use crate::ui::words::{HelpPage, as_sentence};
use egui::{Context, Ui};
use std::path::{Path, PathBuf};

/// The state that the dialogs keep from one frame to the next.
#[derive(Default)]
pub(crate) struct DialogState {
    /// The question that `form` and `path` belong to. Both are reset when it changes.
    question: Option<Question>,
    form: Option<Form>,
    path: Option<String>,
    help_page: HelpPage,
}

pub(crate) fn show(
    context: &Context,
    model: &Model,
    actions: &mut Actions,
    state: &mut DialogState,
) {
    if state.question != model.dialogs.question {
        *state = DialogState {
            question: model.dialogs.question.clone(),
            form: None,
            path: None,
            ..*state
        };
    }
    let Some(question) = &model.dialogs.question else {
        return;
    };
    let form = state.form.get_or_insert_with(|| Form {
        seed: Recipe::fresh_seed().to_string(),
        ..Form::new(&model.status)
    });
    let frame = egui::Frame::window(&context.global_style()).inner_margin(DIALOG_MARGIN);
    let dialog = if let Question::Dialog(dialog) = question {
        Some(dialog)
    } else {
        None
    };
    let modal = egui::Modal::new(egui::Id::unique((std::mem::discriminant(question), dialog)));
    let modal = modal.frame(frame).backdrop_color(BACKDROP);
    let modal = modal.show(context, |ui| match question {
        Question::Help => help::show(ui, model, actions, &mut state.help_page),
        Question::Dialog(Dialog::Gallery) => gallery::show(ui, actions),
        Question::Dialog(Dialog::NewBoard) => new_board::new_board(ui, model, actions, form),
        Question::Dialog(Dialog::Resize) => new_board::resize(ui, model, actions, form),
        Question::Dialog(Dialog::GoTo) => new_board::go_to(ui, model, actions, form),
        Question::Dialog(Dialog::Export) => export::show(ui, model, actions),
        Question::Chart => model
            .compare
            .scaling
            .iter()
            .for_each(|scaling| chart::show(ui, actions, scaling)),
        Question::SaveFirst(_) => save_first(ui, actions),
        Question::DropRun(reason, _) => drop_run(ui, actions, reason),
        Question::ReplaceFile(reason, _) => replace_file(ui, actions, reason),
        Question::LeaveOut(reason, _) => leave_out(ui, actions, reason),
        Question::Path(purpose, suggestion) => path(
            ui,
            actions,
            *purpose,
            state.path.get_or_insert(suggestion.clone()),
        ),
    });
    // Shortcuts are off while a field has the focus, so the dialog checks for Escape itself.
    let is_escaped =
        context.input(|input| input.key_pressed(egui::Key::Escape)) && !modal.any_popup_open;
    if modal.backdrop_response.clicked() || is_escaped {
        actions.push(Action::CloseDialog);
    }
}

/// Shows a question with its reason, a button for each answer, and Cancel. Each answer is a label,
/// an action and a tooltip.
fn ask(
    ui: &mut Ui,
    actions: &mut Actions,
    question: &str,
    reason: &str,
    answers: impl IntoIterator<Item = (&'static str, Action, &'static str)>,
) {
    ui.set_width(420.0);
    super::controls::heading(ui, question);
    ui.label(format!("{}.", as_sentence(reason)));
    ui.add_space(GAP);
    ui.horizontal(|ui| {
        for (label, action, tooltip) in answers {
            actions.button(ui, label, action).on_hover_text(tooltip);
        }
        actions.button(ui, "Cancel", Action::Escape);
    });
}

const SAVE_FIRST: (&str, Action, &str) = (
    "Save first",
    Action::SaveFirst,
    "Save the board, then go on",
);

fn save_first(ui: &mut Ui, actions: &mut Actions) {
    let answers = [
        SAVE_FIRST,
        ("Discard", Action::Confirm, "Go on without saving the edits"),
    ];
    ask(
        ui,
        actions,
        "Save your edits first?",
        "this board has edits that are not in any file",
        answers,
    );
}

fn drop_run(ui: &mut Ui, actions: &mut Actions, reason: &str) {
    ask(
        ui,
        actions,
        "Leave this run?",
        reason,
        [
            SAVE_FIRST,
            ("Discard", Action::Confirm, "Go on and lose the run"),
        ],
    );
}

fn replace_file(ui: &mut Ui, actions: &mut Actions, reason: &str) {
    let answers = [
        (
            "Save elsewhere",
            Action::SaveElsewhere,
            "Keep the file, and choose another name",
        ),
        ("Replace", Action::Confirm, "Write over the file"),
    ];
    ask(ui, actions, "Replace the file?", reason, answers);
}

fn leave_out(ui: &mut Ui, actions: &mut Actions, reason: &str) {
    let answers = [(
        "Go on",
        Action::Confirm,
        "Use what can be read, although it may run differently",
    )];
    ask(
        ui,
        actions,
        "Leave part of the pattern out?",
        reason,
        answers,
    );
}

/// Puts the home folder in place of a leading `~`, as a shell does.
fn expand_home(typed: &str) -> PathBuf {
    let in_home = Path::new(typed)
        .strip_prefix("~")
        .ok()
        .zip(dirs::home_dir());
    in_home.map_or(typed.into(), |(rest, home)| home.join(rest))
}

/// Shows the dialog for typing a path. Its field takes the focus with all of its text selected.
fn path(ui: &mut Ui, actions: &mut Actions, purpose: Purpose, text: &mut String) {
    super::controls::heading(ui, purpose.title());
    ui.label("No file dialog was found (xdg-desktop-portal or zenity), so type a path.");
    let mut output = egui::TextEdit::singleline(text)
        .desired_width(420.0)
        .show(ui);
    let is_entered =
        output.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if !output.response.has_focus()
        && !output.response.lost_focus()
        && ui.memory(|memory| memory.focused().is_none())
    {
        output.response.request_focus();
        let end = egui::text::CCursor::new(text.chars().count());
        output
            .state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::two(
                egui::text::CCursor::new(0),
                end,
            )));
        output.state.store(ui.ctx(), output.response.id);
    }
    let chosen = Action::Typed(purpose, expand_home(text.trim()));
    ui.horizontal(|ui| {
        let verb = if purpose.is_to_read() {
            "Open file"
        } else {
            "Save file"
        };
        actions
            .button(ui, verb, chosen.clone())
            .on_hover_text("Use this path (Enter)");
        actions.button(ui, "Cancel", Action::Escape);
    });
    if is_entered {
        actions.push(chosen);
    }
}
