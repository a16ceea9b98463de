//! Small controls that turn a click into an action, each with a tooltip that names its key.

use super::style::ACCENT;
use crate::ui::action::{Action, Switch};
use crate::ui::bindings;
use crate::ui::model::Model;
use egui::RichText;
use egui::{Button, ColorImage, ComboBox, Response, TextureHandle, Ui};
use std::sync::Arc;

const LABEL_WIDTH: f32 = 76.0;

pub(crate) fn hinted(response: Response, action: &Action) -> Response {
    match bindings::hint(action) {
        Some(hint) => response.on_hover_text(&hint).on_disabled_hover_text(hint),
        None => response,
    }
}

/// What the user has asked for in this frame, in order.
#[derive(Default)]
pub(crate) struct Actions(pub Vec<Action>);

impl Actions {
    pub fn push(&mut self, action: Action) {
        self.0.push(action);
    }

    /// Appends `action` when `button` is clicked.
    pub fn control(
        &mut self,
        ui: &mut Ui,
        is_enabled: bool,
        button: Button<'_>,
        action: Action,
    ) -> Response {
        let response = hinted(ui.add_enabled(is_enabled, button), &action);
        if response.clicked() {
            self.push(action);
        }
        response
    }

    pub fn button(&mut self, ui: &mut Ui, text: &str, action: Action) -> Response {
        self.control(ui, true, Button::new(text), action)
    }

    pub fn checkbox(&mut self, ui: &mut Ui, text: &str, mut is_on: bool, action: Action) {
        if hinted(ui.checkbox(&mut is_on, text), &action).changed() {
            self.push(action);
        }
    }

    pub fn switch(&mut self, ui: &mut Ui, model: &Model, text: &str, switch: Switch) {
        self.checkbox(ui, text, model.is_on(switch), Action::Toggle(switch));
    }
}

/// A drop-down list that fills the row. Returns the choice that was clicked.
pub(crate) fn menu<T>(
    ui: &mut Ui,
    tooltip: &str,
    current: &str,
    choices: impl IntoIterator<Item = (String, T)>,
) -> Option<T> {
    let list = ComboBox::from_id_salt(tooltip)
        .selected_text(current)
        .width(ui.available_width())
        .height(420.0)
        .truncate();
    let parent = ui.layer_id();
    let shown = list.show_ui(ui, |ui| {
        // The click that opens the list also raises the dialog that holds it.
        if parent.order == ui.layer_id().order {
            ui.ctx().set_sublayer(parent, ui.layer_id());
        }
        choices
            .into_iter()
            .filter(|(name, _)| ui.selectable_label(name == current, name).clicked())
            .last()
    });
    shown.response.on_hover_text(tooltip);
    shown.inner.flatten().map(|(_, choice)| choice)
}

/// A [`menu`] of things that have names.
pub(crate) fn named_menu<T: Copy + std::fmt::Display>(
    ui: &mut Ui,
    tooltip: &str,
    current: T,
    choices: &[T],
) -> Option<T> {
    menu(
        ui,
        tooltip,
        &current.to_string(),
        choices.iter().map(|&choice| (choice.to_string(), choice)),
    )
}

/// A one-line field. Returns whether Enter was pressed in it.
pub(crate) fn field(ui: &mut Ui, text: &mut String, width: f32, name: &str, tooltip: &str) -> bool {
    let response = ui
        .add(
            egui::TextEdit::singleline(text)
                .desired_width(width)
                .hint_text(name),
        )
        .on_hover_text(tooltip);
    ui.ctx()
        .accesskit_node_builder(response.id, |node| node.set_label(name));
    response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

pub(crate) fn heading(ui: &mut Ui, text: &str) {
    ui.heading(RichText::new(text).strong());
    ui.add_space(2.0);
}

/// Adds a part of a page, which its title folds away.
pub(crate) fn section(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    ui.separator();
    egui::CollapsingHeader::new(RichText::new(title).strong())
        .default_open(true)
        .show_unindented(ui, content);
}

/// A line of small print.
pub(crate) fn explain(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(11.5));
}

/// The button that a dialog is for.
pub(crate) fn main_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(
        Button::new(text)
            .fill(ui.visuals().selection.bg_fill)
            .min_size(egui::vec2(84.0, 22.0)),
    )
}

/// A label in a column of its own, then a control.
pub(crate) fn row<T>(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> T) -> T {
    let content = |ui: &mut Ui| {
        let used = ui.label(label).rect.width();
        ui.add_space((LABEL_WIDTH - used).max(0.0));
        ui.spacing_mut().slider_width = ui.available_width() - 72.0;
        add(ui)
    };
    ui.horizontal(content).inner
}

/// The texture under `name`, which is made anew whenever `source` is another.
pub(crate) fn texture_of<T: Send + Sync + 'static>(
    context: &egui::Context,
    name: &str,
    source: &Arc<T>,
    draw: impl FnOnce(&T) -> ColorImage,
) -> TextureHandle {
    let id = egui::Id::unique(name);
    let kept = context.data(|data| data.get_temp::<(Arc<T>, TextureHandle)>(id));
    if let Some((_, texture)) = kept.filter(|(known, _)| Arc::ptr_eq(known, source)) {
        return texture;
    }
    let texture = context.load_texture(name, draw(source), egui::TextureOptions::NEAREST);
    context.data_mut(|data| data.insert_temp(id, (source.clone(), texture.clone())));
    texture
}

/// A pane's name, and what is said of it.
pub(crate) type Caption = (String, String);

pub(crate) fn agreement(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).color(ACCENT));
}
