//! Provides the small controls that the other widgets are built from. The methods of `Actions` add
//! a button or a checkbox that appends an `Action` (a request of the user's) to a list when it is
//! clicked. A button shows its action's icon, and its tooltip names the action's shortcut.

use super::icons;
use super::theme::bold;
use super::tokens::{
    ACCENT, BODY_TYPE, CONTROL_HEIGHT, FAINT, GAP, HEADING_TYPE, SELECTED, SMALL_GAP, SMALL_TYPE,
};
use crate::ui::action::{Action, Purpose, Switch};
use crate::ui::bindings;
use crate::ui::model::Model;
use egui::{Button, ColorImage, ComboBox, Response, RichText, TextureHandle, Ui, Vec2};
use lucide_icons::Icon;
use std::sync::Arc;

/// The width of the labels' column in a `row`, in points.
const LABEL_WIDTH: f32 = 72.0;
/// The least width of the main button of a group, in points.
const MAIN_WIDTH: f32 = 84.0;

/// Adds a tooltip that names the shortcut for `action`, if it has one.
pub(crate) fn hinted(response: Response, action: &Action) -> Response {
    match bindings::hint(action) {
        Some(hint) => response.on_hover_text(&hint).on_disabled_hover_text(hint),
        None => response,
    }
}

/// The one kind of button that the interface has.
#[derive(Clone, Copy)]
pub(crate) struct Control<'a> {
    /// The button's label, which screen readers also get.
    name: &'a str,
    icon: Option<Icon>,
    shows_name: bool,
    is_enabled: bool,
    /// Whether the button is on, or `None` if it is not one that stays on.
    is_on: Option<bool>,
    /// Whether the button is the main one of its group.
    is_main: bool,
    least_width: f32,
}

impl<'a> Control<'a> {
    pub fn new(name: &'a str) -> Self {
        Self {
            name,
            icon: None,
            shows_name: true,
            is_enabled: true,
            is_on: None,
            is_main: false,
            least_width: CONTROL_HEIGHT,
        }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self {
            icon: Some(icon),
            ..self
        }
    }

    pub fn icon_only(self) -> Self {
        Self {
            shows_name: false,
            ..self
        }
    }

    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    pub fn on(self, is_on: bool) -> Self {
        Self {
            is_on: Some(is_on),
            ..self
        }
    }

    pub fn main(self) -> Self {
        Self {
            is_main: true,
            least_width: MAIN_WIDTH.max(self.least_width),
            ..self
        }
    }

    pub fn wide(self, least_width: f32) -> Self {
        Self {
            least_width,
            ..self
        }
    }

    /// Returns the button for egui, with its content in the middle.
    pub fn button(self) -> Button<'a> {
        let mut atoms = egui::Atoms::default();
        self.icon
            .into_iter()
            .for_each(|icon| atoms.push_right(icons::text(icon)));
        if self.shows_name {
            atoms.push_right(self.name);
        }
        let mut button = Button::new(atoms).min_size(Vec2::new(self.least_width, CONTROL_HEIGHT));
        if self.least_width > CONTROL_HEIGHT {
            button = button.left_text("").right_text("").gap(SMALL_GAP);
        }
        match self.is_on {
            Some(is_on) => button.selected(is_on),
            None if self.is_main => button.fill(SELECTED),
            None => button,
        }
    }
}

impl egui::Widget for Control<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let response = ui.add_enabled(self.is_enabled, self.button());
        set_name(&response, self.name);
        response
    }
}

/// Sets the name under which screen readers announce a widget.
pub(crate) fn set_name(response: &Response, name: &str) {
    response
        .ctx
        .accesskit_node_builder(response.id, |node| node.set_label(name));
}

/// Shows a button that is on while `current` is `value`, and that makes it so when it is clicked.
pub(crate) fn choice<T: PartialEq>(ui: &mut Ui, current: &mut T, value: T, name: &str) {
    if ui.add(Control::new(name).on(*current == value)).clicked() {
        *current = value;
    }
}

/// The actions that the user has asked for in this frame, in order.
#[derive(Default)]
pub(crate) struct Actions(pub Vec<Action>);

impl Actions {
    pub fn push(&mut self, action: Action) {
        self.0.push(action);
    }

    /// Shows `control`, and appends `action` if it is clicked.
    pub fn control(&mut self, ui: &mut Ui, control: Control<'_>, action: Action) -> Response {
        let icon = control.icon.or(icons::of(&action));
        let response = hinted(ui.add(Control { icon, ..control }), &action);
        if response.clicked() {
            self.push(action);
        }
        response
    }

    pub fn button(&mut self, ui: &mut Ui, name: &str, action: Action) -> Response {
        self.control(ui, Control::new(name), action)
    }

    /// Shows a button that has only its action's icon. `name` is for screen readers.
    pub fn icon_button(&mut self, ui: &mut Ui, name: &str, action: Action) -> Response {
        self.control(ui, Control::new(name).icon_only(), action)
    }

    /// Shows the button that saves a report for `purpose`.
    pub fn report_button(&mut self, ui: &mut Ui, is_enabled: bool, purpose: Purpose) {
        self.control(
            ui,
            Control::new("Save a report").enabled(is_enabled),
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
    let list = list.icon(|ui, place, visuals, _| {
        let arrow = char::from(Icon::ChevronDown);
        ui.painter().text(
            place.center(),
            egui::Align2::CENTER_CENTER,
            arrow,
            icons::font(),
            visuals.text_color(),
        );
    });
    let parent = ui.layer_id();
    let shown = list.show_ui(ui, |ui| {
        // The click that opens the list also raises the dialog that holds it. As a sublayer, the
        // list stays on top of that dialog.
        if parent.order == ui.layer_id().order {
            ui.ctx().set_sublayer(parent, ui.layer_id());
        }
        ui.spacing_mut().item_spacing.y = 0.0;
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
                .min_size(Vec2::new(0.0, CONTROL_HEIGHT))
                .align(egui::Align2::LEFT_CENTER)
                .hint_text(name),
        )
        .on_hover_text(tooltip);
    set_name(&response, name);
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
    ui.label(bold(text, HEADING_TYPE));
    ui.add_space(SMALL_GAP);
}

/// Shows a section of a page under its title.
pub(crate) fn section(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    ui.add_space(GAP);
    ui.label(bold(title, BODY_TYPE));
    ui.scope(content);
}

/// Shows an explanation in small print.
pub(crate) fn explain(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(SMALL_TYPE).color(FAINT));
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
