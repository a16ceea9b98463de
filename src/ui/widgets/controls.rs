//! Small controls that turn a click into an action, each with a tooltip that names its key.

use crate::ui::action::{Action, Switch};
use crate::ui::bindings;
use crate::ui::model::Model;
use egui::{Button, ComboBox, Response, Ui};

pub(super) fn hinted(response: Response, action: &Action) -> Response {
    match bindings::hint(action) {
        Some(hint) => response.on_hover_text(&hint).on_disabled_hover_text(hint),
        None => response,
    }
}

impl Model {
    /// Applies `action` when `button` is clicked.
    pub(super) fn control(&mut self, ui: &mut Ui, is_enabled: bool, button: Button<'_>, action: Action) -> Response {
        let response = hinted(ui.add_enabled(is_enabled, button), &action);
        if response.clicked() {
            self.apply(action);
        }
        response
    }

    pub(super) fn button(&mut self, ui: &mut Ui, text: &str, action: Action) -> Response {
        self.control(ui, true, Button::new(text), action)
    }

    pub(super) fn checkbox(&mut self, ui: &mut Ui, text: &str, mut is_on: bool, action: Action) {
        if hinted(ui.checkbox(&mut is_on, text), &action).changed() {
            self.apply(action);
        }
    }

    pub(super) fn switch(&mut self, ui: &mut Ui, text: &str, switch: Switch) {
        self.checkbox(ui, text, self.is_on(switch), Action::Toggle(switch));
    }
}

/// A drop-down list that fills the row. Returns the choice that was clicked.
pub(super) fn menu<T>(
    ui: &mut Ui,
    tooltip: &str,
    current: &str,
    choices: impl IntoIterator<Item = (String, T)>,
) -> Option<T> {
    let list =
        ComboBox::from_id_salt(tooltip).selected_text(current).width(ui.available_width()).height(420.0).truncate();
    let shown = list.show_ui(ui, |ui| {
        choices.into_iter().filter(|(name, _)| ui.selectable_label(name == current, name).clicked()).last()
    });
    shown.response.on_hover_text(tooltip);
    shown.inner.flatten().map(|(_, choice)| choice)
}

/// A [`menu`] of things that have names.
pub(super) fn named_menu<T: Copy + std::fmt::Display>(
    ui: &mut Ui,
    tooltip: &str,
    current: T,
    choices: &[T],
) -> Option<T> {
    menu(ui, tooltip, &current.to_string(), choices.iter().map(|&choice| (choice.to_string(), choice)))
}

/// A one-line field. Returns whether Enter was pressed in it.
pub(super) fn field(ui: &mut Ui, text: &mut String, width: f32, name: &str, tooltip: &str) -> bool {
    let response = ui.add(egui::TextEdit::singleline(text).desired_width(width).hint_text(name)).on_hover_text(tooltip);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
    response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A label in a column of its own, then a control.
pub(super) fn row<T>(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> T) -> T {
    let content = |ui: &mut Ui| {
        let used = ui.label(label).rect.width();
        ui.add_space((60.0 - used).max(0.0));
        ui.spacing_mut().slider_width = ui.available_width() - 72.0;
        add(ui)
    };
    ui.horizontal(content).inner
}
