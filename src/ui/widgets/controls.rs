//! Provides the small controls that the other widgets are built from. The methods of `Actions` add
//! a button or a checkbox that appends an `Action` (a request of the user's) to a list when it is
//! clicked, and whose tooltip names that action's shortcut.

use super::style::ACCENT;
use crate::ui::action::{Action, Purpose, Switch};
use crate::ui::bindings;
use crate::ui::model::Model;
use egui::RichText;
use egui::{Button, ColorImage, ComboBox, Response, TextureHandle, Ui};
use std::sync::Arc;

/// The width of the labels' column in a `row`, in points.
const LABEL_WIDTH: f32 = 76.0;

/// Adds a tooltip that names the shortcut for `action`, if it has one.
pub(crate) fn hinted(response: Response, action: &Action) -> Response {
    match bindings::hint(action) {
        Some(hint) => response.on_hover_text(&hint).on_disabled_hover_text(hint),
        None => response,
    }
}

/// The actions that the user has asked for in this frame, in order.
#[derive(Default)]
pub(crate) struct Actions(pub Vec<Action>);

impl Actions {
    pub fn push(&mut self, action: Action) {
        self.0.push(action);
    }

    /// Shows `button`, and appends `action` if it is clicked.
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

    /// Shows the button that saves a report for `purpose`.
    pub fn report_button(&mut self, ui: &mut Ui, is_enabled: bool, purpose: Purpose) {
        self.control(
            ui,
            is_enabled,
            Button::new("Save a report"),
            Action::Browse(purpose),
        )
        .on_hover_text("One web page with the verdict, the times, the board and this machine");
    }

    pub fn checkbox(&mut self, ui: &mut Ui, text: &str, mut is_on: bool, action: Action) {
        if hinted(ui.checkbox(&mut is_on, text), &action).changed() {
            self.push(action);
        }
    }

    /// Shows a checkbox that reflects and toggles `switch`.
    pub fn switch(&mut self, ui: &mut Ui, model: &Model, text: &str, switch: Switch) {
        self.checkbox(ui, text, model.is_on(switch), Action::Toggle(switch));
    }
}

/// Shows a drop-down list that fills the row, and returns the choice that was clicked. The tooltip
/// also serves as the list's id.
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
        // The click that opens the list also raises the dialog that holds it. As a sublayer, the
        // list stays on top of that dialog.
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

/// Shows a [`menu`] whose choices are labelled by their `Display` text.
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

/// Shows a one-line text field. `name` is both its placeholder and its accessibility label.
pub(crate) fn field(
    ui: &mut Ui,
    text: &mut String,
    width: f32,
    name: &str,
    tooltip: &str,
) -> Response {
    let response = ui
        .add(
            egui::TextEdit::singleline(text)
                .desired_width(width)
                .hint_text(name),
        )
        .on_hover_text(tooltip);
    ui.ctx()
        .accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// Shows a [`field`], and returns whether Enter was pressed in it.
pub(crate) fn entered_field(
    ui: &mut Ui,
    text: &mut String,
    width: f32,
    name: &str,
    tooltip: &str,
) -> bool {
    field(ui, text, width, name, tooltip).lost_focus()
        && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

pub(crate) fn heading(ui: &mut Ui, text: &str) {
    ui.heading(RichText::new(text).strong());
    ui.add_space(2.0);
}

/// Shows a section of a page, which a click on its title collapses.
pub(crate) fn section(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    ui.separator();
    egui::CollapsingHeader::new(RichText::new(title).strong())
        .default_open(true)
        .show_unindented(ui, content);
}

/// Shows an explanation in small print.
pub(crate) fn explain(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(11.5));
}

/// Shows a dialog's highlighted default button.
pub(crate) fn main_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(
        Button::new(text)
            .fill(ui.visuals().selection.bg_fill)
            .min_size(egui::vec2(84.0, 22.0)),
    )
}

/// Shows a label in a column of fixed width, followed by the control that `add` shows.
pub(crate) fn row<T>(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui) -> T) -> T {
    let content = |ui: &mut Ui| {
        let used = ui.label(label).rect.width();
        ui.add_space((LABEL_WIDTH - used).max(0.0));
        ui.spacing_mut().slider_width = ui.available_width() - 72.0;
        add(ui)
    };
    ui.horizontal(content).inner
}

/// Returns the texture that is cached under `name`. It calls `draw` to make a new one whenever
/// `source` is a different `Arc` from last time.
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
    let texture = context.load_texture(
        name,
        draw(source),
        egui::TextureOptions {
            minification: egui::TextureFilter::Linear,
            ..egui::TextureOptions::NEAREST
        },
    );
    context.data_mut(|data| data.insert_temp(id, (source.clone(), texture.clone())));
    texture
}

/// Shows `text` in the colour that means that a comparison has found no difference.
pub(crate) fn agreement(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).color(ACCENT));
}

/// Shows a row of controls in the middle of the available width. egui lays a row out from the left,
/// so the row is placed by the width that it had in the last frame.
pub(crate) fn centred_row(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    let id = ui.next_auto_id().with("width");
    let known: Option<f32> = ui.data(|data| data.get_temp(id));
    let indent = (ui.available_width() - known.unwrap_or(0.0)).max(0.0) / 2.0;
    let row = ui.horizontal(|ui| {
        ui.add_space(indent);
        ui.scope(add).response.rect.width()
    });
    if known.is_none_or(|width| (width - row.inner).abs() > 0.5) {
        ui.data_mut(|data| data.insert_temp(id, row.inner));
        ui.ctx().request_repaint();
    }
}
