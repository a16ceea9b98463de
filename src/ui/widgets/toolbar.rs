//! Shows the toolbar under the menus. It has buttons for the gallery, a new board and the tools on
//! the left. On the right, if there is room, it has the zoom and the choice of *view*, which
//! decides what the colours on the board show.

use super::controls::{Actions, menu};
use crate::playback::Command;
use crate::ui::action::{Action, Dialog, EditAction, Switch, Tool};
use crate::ui::model::Model;
use crate::ui::words;
use egui::{Align, Button, Label, Layout, Ui, vec2};

const TOOLS: [(&str, Tool); 5] = [
    ("Move", Tool::Pan),
    ("Draw", Tool::Draw),
    ("Line", Tool::Line),
    ("Box", Tool::Rectangle),
    ("Select", Tool::Select),
];
/// The width that the camera's controls need. With less room, only the View menu offers them.
const CAMERA_WIDTH: f32 = 300.0;
/// The extra width of the Follow button, which only the unbounded plane has.
const FOLLOW_WIDTH: f32 = 56.0;

pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        actions.button(ui, "Gallery", Action::Open(Dialog::Gallery));
        actions.button(ui, "New", Action::Open(Dialog::NewBoard));
        ui.separator();
        for (name, tool) in TOOLS {
            let button = Button::selectable(model.tools.tool == tool, name);
            actions.control(ui, true, button, Action::Edit(EditAction::Use(tool)));
        }
        let stamps = ui.menu_button("Stamp", |ui| super::menus::stamps(ui, actions));
        stamps
            .response
            .on_hover_text("Pick a classic pattern, then click to place it");
        if ui.available_width()
            >= CAMERA_WIDTH
                + if model.status.size.is_none() {
                    FOLLOW_WIDTH
                } else {
                    0.0
                }
        {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                camera(ui, model, actions)
            });
        }
    });
    ui.add_space(1.0);
}

/// Shows the controls for the view and the zoom, from right to left.
fn camera(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let views = model
        .views()
        .into_iter()
        .map(|view| (words::view(view).to_owned(), view));
    let chosen = ui.allocate_ui_with_layout(
        vec2(112.0, 20.0),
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
    ui.separator();
    if model.status.size.is_none() {
        let button =
            Button::selectable(model.is_on(Switch::AutoFit), "Follow").frame_when_inactive(true);
        actions.control(ui, true, button, Action::Toggle(Switch::AutoFit));
    }
    actions.button(ui, "Fit", Action::Do(Command::FindExtent));
    actions.button(ui, "+", Action::Zoom(2.0, None));
    ui.add_sized(
        [84.0, 20.0],
        Label::new(words::zoom(model.viewport.camera.scale)),
    )
    .on_hover_text("Scroll to zoom");
    actions.button(ui, "−", Action::Zoom(0.5, None));
}
