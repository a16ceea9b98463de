//! The menu bar. Each item takes its words and its key from the table of keys.

use crate::board::orientation::Turn;
use crate::playback::Command;
use crate::render::Palette;
use crate::rule::Dynamics;
use crate::ui::action::{Action, ClipboardUse, Dialog, Purpose, Switch};
use crate::ui::census::CensusAction;
use crate::ui::editing::EditAction;
use crate::ui::model::{Model, as_sentence};
use crate::ui::{bindings, stamps, words};
use egui::{Button, Color32, RichText, Stroke, Ui, vec2};

const KEY: Color32 = Color32::from_gray(0x98);

type Menu = (&'static str, fn(&mut Ui, &mut Model));

const MENUS: [Menu; 5] = [("File", file), ("Edit", edit), ("Board", board), ("View", view), ("Explore", explore)];

pub(super) fn show(ui: &mut Ui, model: &mut Model) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (title, content) in MENUS {
            ui.menu_button(title, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                content(ui, model);
            });
        }
        model.button(ui, "Help", Action::Toggle(Switch::Help));
    });
}

/// Labels are indented, to leave room for the tick of one that is on.
fn indented(label: &str) -> String {
    format!("     {label}")
}

fn item(ui: &mut Ui, label: &str, key: &str, is_on: bool) -> egui::Response {
    let response = ui.add(Button::new(indented(label)).shortcut_text(RichText::new(key).color(KEY)));
    if is_on {
        let corner = response.rect.left_center() + vec2(7.0, 4.0);
        let tick = vec![corner + vec2(-3.5, -3.5), corner, corner + vec2(6.0, -8.0)];
        ui.painter().line(tick, Stroke::new(1.5, super::ACCENT));
    }
    response
}

impl Model {
    fn item_with(&mut self, ui: &mut Ui, is_enabled: bool, is_on: bool, action: Action) {
        let binding = bindings::of(&action).expect("every item of a menu has a key");
        if ui.add_enabled_ui(is_enabled, |ui| item(ui, binding.label, &binding.key(), is_on)).inner.clicked() {
            self.apply(action);
        }
    }

    fn items(&mut self, ui: &mut Ui, is_enabled: bool, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.item_with(ui, is_enabled, false, action);
        }
    }

    fn switches(&mut self, ui: &mut Ui, switches: &[Switch]) {
        for &switch in switches {
            self.item_with(ui, true, self.is_on(switch), Action::Toggle(switch));
        }
    }
}

fn file(ui: &mut Ui, model: &mut Model) {
    model.items(ui, true, [Action::Open(Dialog::Gallery), Action::Open(Dialog::NewBoard), Action::Reseed]);
    ui.separator();
    model.items(ui, true, [Action::Browse(Purpose::Open), Action::AskForClipboard(ClipboardUse::Open)]);
    let recent = model.preferences.recent_files.clone();
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button(indented("Open a recent file"), |ui| {
            for path in recent {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if ui
                    .add(Button::new(name).wrap_mode(egui::TextWrapMode::Extend))
                    .on_hover_text(path.to_string_lossy())
                    .clicked()
                {
                    model.apply(Action::Chose(Purpose::Open, path));
                }
            }
        })
    });
    model.items(ui, true, [Action::Save, Action::Browse(Purpose::Save)]);
    ui.separator();
    let pictures = [Action::Open(Dialog::Export), Action::Browse(Purpose::Picture), Action::Browse(Purpose::Recording)];
    model.items(ui, true, pictures);
    model.items(ui, model.status.follows_recipe, [Action::CopyCommand]);
    ui.separator();
    model.items(ui, true, [Action::Quit]);
}

fn edit(ui: &mut Ui, model: &mut Model) {
    use EditAction::{Clear, Copy, Crop, Cut, Fill, Invert, Randomise, SelectAll};
    let has_selection = model.tools.selection.is_some();
    model.items(ui, model.status.can_undo, [Action::Do(Command::Undo)]);
    model.items(ui, model.status.can_redo, [Action::Do(Command::Redo)]);
    ui.separator();
    model.items(ui, has_selection, [Cut, Copy].map(Action::Edit));
    model.items(ui, true, [Action::AskForClipboard(ClipboardUse::Paste), Action::Edit(SelectAll)]);
    ui.menu_button(indented("Stamp a pattern"), |ui| stamps(ui, model));
    ui.separator();
    model.items(ui, has_selection, [Clear, Fill, Invert, Randomise, Crop].map(Action::Edit));
    ui.separator();
    let turns = [Turn::FlipAcross, Turn::FlipDown, Turn::Anticlockwise, Turn::Clockwise];
    let can_turn = has_selection || model.tools.floating.is_some();
    model.items(ui, can_turn, turns.map(|turn| Action::Edit(EditAction::Turn(turn))));
}

pub(super) fn stamps(ui: &mut Ui, model: &mut Model) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for (name, rle) in stamps::STAMPS {
        if ui.add(Button::new(*name).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
            model.apply(Action::Edit(EditAction::Paste(stamps::as_text(rle))));
        }
    }
}

fn board(ui: &mut Ui, model: &mut Model) {
    model.items(ui, true, [Command::TogglePlay, Command::Step, Command::StepBack, Command::Reset].map(Action::Do));
    model.items(ui, model.status.rule.dynamics() == Dynamics::Flooding, [Action::Do(Command::Solve)]);
    ui.separator();
    model.items(ui, true, [Action::Faster, Action::Slower]);
    ui.separator();
    model.items(ui, true, [Action::Open(Dialog::Resize)]);
}

fn view(ui: &mut Ui, model: &mut Model) {
    model.items(ui, true, [Action::Zoom(2.0, None), Action::Zoom(0.5, None), Action::Do(Command::FindExtent)]);
    model.item_with(ui, model.status.size.is_none(), model.is_on(Switch::AutoFit), Action::Toggle(Switch::AutoFit));
    model.items(ui, true, [Action::Open(Dialog::GoTo)]);
    ui.separator();
    for view in model.views() {
        if item(ui, words::view(view), "", view == model.view()).on_hover_text(words::view_in_full(view)).clicked() {
            model.apply(Action::Do(Command::View(view)));
        }
    }
    ui.menu_button(indented("Palette"), |ui| {
        for &palette in Palette::ALL {
            if item(ui, &as_sentence(palette.name()), "", palette == model.preferences.palette).clicked() {
                model.apply(Action::SetPalette(palette));
            }
        }
    });
    ui.separator();
    model.switches(ui, &[Switch::Plot, Switch::Magnifier, Switch::ReducedFlicker, Switch::Panel]);
    model.items(ui, true, [Action::Fullscreen]);
    ui.separator();
    model.items(ui, true, [1, -1, 0].map(Action::ScaleInterface));
}

fn explore(ui: &mut Ui, model: &mut Model) {
    let finds = [CensusAction::ShowOrHide, CensusAction::Follow].map(Action::Census);
    model.items(ui, true, finds.into_iter().chain([Action::Do(Command::FindBusiest)]));
    ui.separator();
    model.item_with(ui, true, model.status.verification.is_some(), Action::ToggleCompare);
    model.item_with(ui, true, model.status.race.is_some(), Action::ToggleRace);
    model.item_with(ui, true, model.status.answer.is_some(), Action::ToggleExpected);
    model.items(ui, true, [Action::Do(Command::Sweep)]);
}
