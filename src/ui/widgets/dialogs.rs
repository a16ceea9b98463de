//! What takes over the window until it is answered: help, a typed path, and questions about work at stake.

use super::ACCENT;
use crate::ui::action::{Action, Purpose};
use crate::ui::bindings::GROUPS;
use crate::ui::files::Question;
use crate::ui::model::{Model, as_sentence};
use egui::{Context, RichText, Ui};

pub(super) fn show(context: &Context, model: &mut Model) {
    let Some(question) = model.question.clone() else { return };
    let frame = egui::Frame::window(&context.global_style()).inner_margin(16).shadow(egui::Shadow::NONE);
    let id = egui::Id::unique(std::mem::discriminant(&question));
    let modal =
        egui::Modal::new(id).frame(frame).backdrop_color(egui::Color32::from_black_alpha(150)).show(context, |ui| {
            match question {
                Question::Help => help(ui),
                Question::Chart => {
                    if let Some(scaling) = model.scaling.clone() {
                        super::chart::show(ui, model, &scaling);
                    }
                }
                Question::SaveFirst(_) => save_first(ui, model),
                Question::DropRun(reason, _) => drop_run(ui, model, &reason),
                Question::ReplaceFile(reason, _) => replace_file(ui, model, &reason),
                Question::Path(purpose, text) => path(ui, model, purpose, text),
            }
        });
    if modal.backdrop_response.clicked() {
        model.apply(Action::Abandon);
    }
}

fn help(ui: &mut Ui) {
    ui.heading("Soupglass");
    ui.label("Scroll to zoom. The left button uses the tool; the middle or right one always pans.");
    let height = ui.ctx().content_rect().height() - 110.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(18.0, 2.0);
            for column in [[0, 2], [1, 3]] {
                egui::Grid::new(column).min_row_height(0.0).show(ui, |ui| {
                    for (title, bindings) in column.map(|group| &GROUPS[group]) {
                        ui.add_sized([0.0, 26.0], egui::Label::new(""));
                        ui.strong(*title);
                        ui.end_row();
                        for binding in bindings {
                            ui.label(RichText::new(binding.key()).color(ACCENT));
                            ui.label(binding.label);
                            ui.end_row();
                        }
                    }
                });
            }
        });
    });
}

/// Each answer is a label, an action and a tooltip. Cancel follows them.
fn ask(ui: &mut Ui, model: &mut Model, question: &str, reason: &str, answers: [(&str, Action, &str); 2]) {
    ui.set_width(420.0);
    ui.heading(question);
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

fn path(ui: &mut Ui, model: &mut Model, purpose: Purpose, mut text: String) {
    ui.heading(purpose.title());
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
    let chosen = Action::Typed(purpose, text.trim().into());
    ui.horizontal(|ui| {
        let verb = if purpose.is_to_read() { "Open file" } else { "Save file" };
        model.button(ui, verb, chosen.clone()).on_hover_text("Use this path (Enter)");
        model.button(ui, "Cancel", Action::Escape);
    });
    if is_entered {
        model.apply(chosen);
    }
}
