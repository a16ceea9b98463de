//! Shows the toolbar under the menus. It has buttons for the gallery, a new board and the tools on
//! the left. On the right, if there is room, it has the zoom and the choice of *view*, which
//! decides what the colours on the board show.

use super::controls::{Actions, Control, menu};
use super::stamp_menu;
use super::tokens::{CONTROL_HEIGHT, GAP, LARGE_GAP, SMALL_GAP};
use crate::playback::Command;
use crate::ui::action::{Action, Dialog, EditAction, Switch, Tool};
use crate::ui::model::Model;
use crate::ui::words;
use egui::{Align, Label, Layout, Ui, vec2};
use lucide_icons::Icon;

const TOOLS: [(&str, Tool); 5] = [
    ("Move", Tool::Pan),
    ("Draw", Tool::Draw),
    ("Line", Tool::Line),
    ("Rectangle", Tool::Rectangle),
    ("Select", Tool::Select),
];
/// The width that the camera's controls need. With less room, only the View menu offers them.
const CAMERA_WIDTH: f32 = 340.0;
/// The toolbar's width from which the tools show their names beside their icons.
const ROOMY_WIDTH: f32 = 1080.0;
const VIEW_WIDTH: f32 = 118.0;
const ZOOM_WIDTH: f32 = 84.0;

pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let is_roomy = ui.available_width() >= ROOMY_WIDTH;
    let named = |name| {
        if is_roomy {
            Control::new(name)
        } else {
            Control::new(name).icon_only()
        }
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = SMALL_GAP;
        actions.button(ui, "Gallery", Action::Open(Dialog::Gallery));
        actions.button(ui, "New", Action::Open(Dialog::NewBoard));
        ui.add_space(LARGE_GAP);
        let holds_stamp = (model.tools.floating.as_ref()).is_some_and(|floating| floating.is_stamp);
        for (name, tool) in TOOLS {
            actions.control(
                ui,
                named(name).on(model.tools.tool == tool && !holds_stamp),
                Action::Edit(EditAction::Use(tool)),
            );
        }
        let stamps = ui
            .add(named("Stamp").icon(Icon::Stamp).on(holds_stamp))
            .on_hover_text("Pick a classic pattern, then click to place it");
        egui::Popup::menu(&stamps).show(|ui| stamp_menu::show(ui, actions));
        if ui.available_width() >= CAMERA_WIDTH {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                camera(ui, model, actions, named("Follow"))
            });
        }
    });
}

/// Shows the controls for the view and the zoom, from right to left.
fn camera(ui: &mut Ui, model: &Model, actions: &mut Actions, follow: Control<'_>) {
    let views = model
        .views()
        .into_iter()
        .map(|view| (words::view(view).to_owned(), view));
    let chosen = ui.allocate_ui_with_layout(
        vec2(VIEW_WIDTH, CONTROL_HEIGHT),
        Layout::left_to_right(Align::Center),
        |ui| {
            menu(
                ui,
                "What colour means (V)",
                words::view(model.view()),
                views,
            )
        },
    );
    if let Some(view) = chosen.inner {
        actions.push(Action::Do(Command::View(view)));
    }
    ui.add_space(GAP);
    if model.status.size.is_none() {
        actions.control(
            ui,
            follow.on(model.is_on(Switch::AutoFit)),
            Action::Toggle(Switch::AutoFit),
        );
    }
    actions.icon_button(ui, "Fit", Action::Do(Command::FindExtent));
    actions.icon_button(ui, "Zoom in", Action::Zoom(2.0, None));
    ui.add_sized(
        [ZOOM_WIDTH, CONTROL_HEIGHT],
        Label::new(words::zoom(model.viewport.camera.scale)),
    )
    .on_hover_text("Scroll to zoom");
    actions.icon_button(ui, "Zoom out", Action::Zoom(0.5, None));
}
