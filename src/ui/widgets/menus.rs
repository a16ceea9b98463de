//! Shows the menu bar. Most items name only an `Action`, and take their label and their shortcut
//! from the table in `bindings.rs`.

use super::controls::{Actions, hinted};
use super::tokens::{ACCENT, FAINT, GAP, SMALL_GAP};
use super::{icons, stamp_menu};
use crate::board::orientation::Turn;
use crate::playback::{Command, CompareKind};
use crate::render::Palette;
use crate::rule::Dynamics;
use crate::ui::action::{
    Action, CensusAction, ClipboardUse, Dialog, EditAction, Purpose, RuleAction, Switch, Tab,
};
use crate::ui::model::Model;
use crate::ui::words::as_sentence;
use crate::ui::{bindings, words};
use egui::{Button, Ui, vec2};
use lucide_icons::Icon;

/// The height of an item, which lets the longest menu fit a small window, in points.
const ITEM_HEIGHT: f32 = 21.0;

/// The title of a menu, and the function that shows its items.
type Menu = (&'static str, fn(&mut Ui, &Model, &mut Actions));

const MENUS: [Menu; 5] = [
    ("File", file),
    ("Edit", edit),
    ("Board", board),
    ("View", view),
    ("Explore", explore),
];

pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = GAP;
        ui.spacing_mut().interact_size.y = ITEM_HEIGHT;
        for (title, content) in MENUS {
            ui.menu_button(title, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.spacing_mut().interact_size.y = ITEM_HEIGHT;
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                content(ui, model, actions);
            });
        }
        if hinted(ui.button("Help"), &Action::Toggle(Switch::Help)).clicked() {
            actions.push(Action::Toggle(Switch::Help));
        }
    });
}

/// Indents a label, to leave room for an icon or a tick.
fn indented(label: &str) -> String {
    format!("      {label}")
}

/// Shows a menu item with its shortcut. It has a tick if `is_on` is set, or else any `icon`.
fn item(ui: &mut Ui, label: &str, key: &str, is_on: bool, icon: Option<Icon>) -> egui::Response {
    let response = ui.add(Button::new(indented(label)).shortcut_text(key));
    if let Some((icon, colour)) = is_on
        .then_some((Icon::Check, ACCENT))
        .or(icon.map(|icon| (icon, FAINT)))
    {
        let place = response.rect.left_center() + vec2(SMALL_GAP, 0.0);
        ui.painter().text(
            place,
            egui::Align2::LEFT_CENTER,
            char::from(icon),
            icons::font(),
            colour,
        );
    }
    response
}

impl Actions {
    /// Shows the menu item for `action`, which must have a shortcut, and appends the action if the
    /// item is clicked.
    fn item_with(&mut self, ui: &mut Ui, is_enabled: bool, is_on: bool, action: Action) {
        let binding = bindings::of(&action).expect("every item of a menu has a key");
        if ui
            .add_enabled_ui(is_enabled, |ui| {
                item(ui, binding.label, &binding.key(), is_on, icons::of(&action))
            })
            .inner
            .clicked()
        {
            self.push(action);
        }
    }

    fn items(&mut self, ui: &mut Ui, is_enabled: bool, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.item_with(ui, is_enabled, false, action);
        }
    }

    fn switches(&mut self, ui: &mut Ui, model: &Model, switches: &[Switch]) {
        for &switch in switches {
            self.item_with(ui, true, model.is_on(switch), Action::Toggle(switch));
        }
    }
}

fn file(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    actions.items(
        ui,
        true,
        [
            Action::Open(Dialog::Gallery),
            Action::Open(Dialog::NewBoard),
            Action::Reseed,
        ],
    );
    ui.separator();
    actions.items(
        ui,
        true,
        [
            Action::Browse(Purpose::Open),
            Action::AskForClipboard(ClipboardUse::Open),
        ],
    );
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
                    actions.push(Action::Chose(Purpose::Open, path));
                }
            }
        })
    });
    actions.items(ui, true, [Action::Save, Action::Browse(Purpose::Save)]);
    ui.separator();
    let pictures = [
        Action::Open(Dialog::Export),
        Action::Browse(Purpose::Picture),
        Action::Browse(Purpose::Recording),
    ];
    actions.items(ui, true, pictures);
    actions.items(ui, model.status.follows_recipe, [Action::CopyCommand]);
    ui.separator();
    actions.items(ui, true, [Action::Quit]);
}

fn edit(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    use EditAction::{Clear, Copy, Crop, Cut, Fill, Invert, Randomise, SelectAll};
    let has_selection = model.tools.selection.is_some();
    actions.items(ui, model.status.can_undo, [Action::Do(Command::Undo)]);
    actions.items(ui, model.status.can_redo, [Action::Do(Command::Redo)]);
    ui.separator();
    actions.items(ui, has_selection, [Cut, Copy].map(Action::Edit));
    actions.items(
        ui,
        true,
        [
            Action::AskForClipboard(ClipboardUse::Paste),
            Action::Edit(SelectAll),
        ],
    );
    ui.menu_button(indented("Stamp a pattern"), |ui| {
        stamp_menu::show(ui, actions)
    });
    ui.separator();
    actions.items(
        ui,
        has_selection,
        [Clear, Fill, Invert, Randomise, Crop].map(Action::Edit),
    );
    ui.separator();
    let turns = [
        Turn::FlipAcross,
        Turn::FlipDown,
        Turn::Anticlockwise,
        Turn::Clockwise,
    ];
    let can_turn = has_selection || model.tools.floating.is_some();
    actions.items(
        ui,
        can_turn,
        turns.map(|turn| Action::Edit(EditAction::Turn(turn))),
    );
}

fn board(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    actions.items(
        ui,
        true,
        [
            Command::TogglePlay,
            Command::Step,
            Command::StepBack,
            Command::Reset,
        ]
        .map(Action::Do),
    );
    actions.items(
        ui,
        model.status.rule.dynamics() == Dynamics::Flooding,
        [Action::Do(Command::Solve)],
    );
    ui.separator();
    actions.items(ui, true, [Action::Faster, Action::Slower]);
    ui.separator();
    actions.items(
        ui,
        true,
        [Action::Open(Dialog::Resize), Action::ShowTab(Tab::Rule)],
    );
    let changes = [RuleAction::Surprise, RuleAction::Mutate].map(Action::Rule);
    actions.items(
        ui,
        model.status.rule.dynamics() == Dynamics::Stepping,
        changes,
    );
    actions.items(
        ui,
        model.rules.previous(model.rule()).is_some(),
        [Action::Rule(RuleAction::Back)],
    );
}

fn view(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    actions.items(
        ui,
        true,
        [
            Action::Zoom(2.0, None),
            Action::Zoom(0.5, None),
            Action::Do(Command::FindExtent),
        ],
    );
    actions.item_with(
        ui,
        model.status.size.is_none(),
        model.is_on(Switch::AutoFit),
        Action::Toggle(Switch::AutoFit),
    );
    actions.items(ui, true, [Action::Open(Dialog::GoTo)]);
    ui.separator();
    for view in model.views() {
        if item(ui, words::view(view), "", view == model.view(), None)
            .on_hover_text(words::view_in_full(view))
            .clicked()
        {
            actions.push(Action::Do(Command::View(view)));
        }
    }
    ui.menu_button(indented("Palette"), |ui| {
        for &palette in Palette::ALL {
            if item(
                ui,
                &as_sentence(palette.name()),
                "",
                palette == model.preferences.palette,
                None,
            )
            .clicked()
            {
                actions.push(Action::SetPalette(palette));
            }
        }
    });
    ui.separator();
    actions.switches(
        ui,
        model,
        &[
            Switch::Plot,
            Switch::Magnifier,
            Switch::ReducedFlicker,
            Switch::Panel,
            Switch::Fullscreen,
            Switch::Ambient,
        ],
    );
    ui.separator();
    actions.items(ui, true, [1, -1, 0].map(Action::ScaleInterface));
}

fn explore(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    actions.items(
        ui,
        true,
        [
            Action::ToggleCensus,
            Action::Census(CensusAction::Follow),
            Action::Do(Command::FindBusiest),
            Action::ShowTab(Tab::Search),
        ],
    );
    ui.separator();
    actions.item_with(
        ui,
        true,
        model.status.compare.lockstep().is_some(),
        Action::ToggleLockstep,
    );
    actions.item_with(
        ui,
        true,
        model.status.compare.race().is_some(),
        Action::ToggleRace,
    );
    actions.item_with(
        ui,
        true,
        model.status.compare.kind() == CompareKind::Expected,
        Action::ToggleExpected,
    );
    actions.items(ui, true, [Action::Do(Command::Sweep)]);
}
