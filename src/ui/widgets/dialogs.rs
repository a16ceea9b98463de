//! What takes over the window until it is answered: the dialogs, a typed path, and questions about work at stake.

use super::{export, gallery, help, new_board};
use crate::ui::action::{Action, Dialog, Purpose};
use crate::ui::files::Question;
use crate::ui::model::{Model, as_sentence};
use egui::{Context, Ui};
use std::path::{Path, PathBuf};

pub(super) fn show(context: &Context, model: &mut Model) {
    let Some(question) = model.question.clone() else { return };
    let frame = egui::Frame::window(&context.global_style()).inner_margin(16).shadow(egui::Shadow::NONE);
    let dialog = if let Question::Dialog(dialog) = question { Some(dialog) } else { None };
    let id = egui::Id::unique((std::mem::discriminant(&question), dialog));
    let modal =
        egui::Modal::new(id).frame(frame).backdrop_color(egui::Color32::from_black_alpha(150)).show(context, |ui| {
            match question {
                Question::Help => help::show(ui, model),
                Question::Dialog(Dialog::Gallery) => gallery::show(ui, model),
                Question::Dialog(Dialog::NewBoard) => new_board::new_board(ui, model),
                Question::Dialog(Dialog::Resize) => new_board::resize(ui, model),
                Question::Dialog(Dialog::GoTo) => new_board::go_to(ui, model),
                Question::Dialog(Dialog::Export) => export::show(ui, model),
                Question::Chart => {
                    if let Some(scaling) = model.scaling.clone() {
                        super::chart::show(ui, model, &scaling);
                    }
                }
                Question::SaveFirst(_) => save_first(ui, model),
                Question::DropRun(reason, _) => drop_run(ui, model, &reason),
                Question::ReplaceFile(reason, _) => replace_file(ui, model, &reason),
                Question::LeaveOut(reason, _) => leave_out(ui, model, &reason),
                Question::Path(purpose, text) => path(ui, model, purpose, text),
            }
        });
    // A focused field keeps Escape from the table of keys.
    let is_escaped = context.input(|input| input.key_pressed(egui::Key::Escape)) && !modal.any_popup_open;
    if modal.backdrop_response.clicked() || is_escaped {
        model.apply(Action::Abandon);
    }
}

/// Each answer is a label, an action and a tooltip. Cancel follows them.
fn ask(
    ui: &mut Ui,
    model: &mut Model,
    question: &str,
    reason: &str,
    answers: impl IntoIterator<Item = (&'static str, Action, &'static str)>,
) {
    ui.set_width(420.0);
    super::controls::heading(ui, question);
    ui.label(format!("{}.", as_sentence(reason)));
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        for (label, action, tooltip) in answers {
            model.button(ui, label, action).on_hover_text(tooltip);
        }
        model.button(ui, "Cancel", Action::Escape);
    });
}

const SAVE_FIRST: (&str, Action, &str) = ("Save first", Action::SaveFirst, "Save the board, then go on");

fn save_first(ui: &mut Ui, model: &mut Model) {
    let answers = [SAVE_FIRST, ("Discard", Action::Confirm, "Go on without saving the edits")];
    ask(ui, model, "Save your edits first?", "this board has edits that are not in any file", answers);
}

fn drop_run(ui: &mut Ui, model: &mut Model, reason: &str) {
    ask(ui, model, "Leave this run?", reason, [SAVE_FIRST, ("Discard", Action::Confirm, "Go on and lose the run")]);
}

fn replace_file(ui: &mut Ui, model: &mut Model, reason: &str) {
    let answers = [
        ("Save elsewhere", Action::SaveElsewhere, "Keep the file, and choose another name"),
        ("Replace", Action::Confirm, "Write over the file"),
    ];
    ask(ui, model, "Replace the file?", reason, answers);
}

fn leave_out(ui: &mut Ui, model: &mut Model, reason: &str) {
    let answers = [("Go on", Action::Confirm, "Use what can be read, although it may run differently")];
    ask(ui, model, "Leave part of the pattern out?", reason, answers);
}

/// Puts the home folder in place of a leading `~`, as a shell does.
fn expand_home(typed: &str) -> PathBuf {
    let in_home = Path::new(typed).strip_prefix("~").ok().zip(dirs::home_dir());
    in_home.map_or(typed.into(), |(rest, home)| home.join(rest))
}

fn path(ui: &mut Ui, model: &mut Model, purpose: Purpose, mut text: String) {
    super::controls::heading(ui, purpose.title());
    ui.label("No file dialog was found (xdg-desktop-portal or zenity), so type a path.");
    let mut output = egui::TextEdit::singleline(&mut text).desired_width(420.0).show(ui);
    let is_entered = output.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if !output.response.has_focus() && !output.response.lost_focus() && ui.memory(|memory| memory.focused().is_none()) {
        output.response.request_focus();
        let end = egui::text::CCursor::new(text.chars().count());
        output.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(egui::text::CCursor::new(0), end)));
        output.state.store(ui.ctx(), output.response.id);
    }
    model.question = Some(Question::Path(purpose, text.clone()));
    let chosen = Action::Typed(purpose, expand_home(text.trim()));
    ui.horizontal(|ui| {
        let verb = if purpose.is_to_read() { "Open file" } else { "Save file" };
        model.button(ui, verb, chosen.clone()).on_hover_text("Use this path (Enter)");
        model.button(ui, "Cancel", Action::Escape);
    });
    if is_entered {
        model.apply(chosen);
    }
}
