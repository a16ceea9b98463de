//! Turns egui's key and pointer events into `Action`s, and applies them to the model, which is the
//! window's state. `interface.rs` calls it once a frame.
//!
//! The *canvas* is the part of the window that shows the board. It has one *pane*, or two side by
//! side during a comparison, and may have a minimap in a corner.

use super::action::{Action, Button, Switch, Tool};
use super::bindings;
use super::model::Model;
use super::model::dialogs::Question;
use super::model::tools::GestureKind;
use super::widgets::canvas::Panes;
use egui::{CursorIcon, Event, PointerButton, Pos2, Ui, vec2};

/// The natural logarithm of the zoom factor for one point of scrolling.
const ZOOM_RATE: f64 = 0.007;
/// The number of points that one notch of a mouse wheel counts as.
const NOTCH: f32 = 50.0;

/// Applies this frame's input to `model`, and sets the cursor's icon. Unless `takes_keys` is set, every
/// shortcut but the one for quitting is ignored.
///
/// Events are applied one by one, so that strokes keep every point and keys keep their order among
/// clicks, however slow the frames are.
pub(super) fn apply(
    ui: &Ui,
    model: &mut Model,
    &Panes {
        main,
        whole,
        minimap,
        ..
    }: &Panes,
    takes_keys: bool,
) {
    let is_free = model.dialogs.question.is_none() && !egui::Popup::is_any_open(ui.ctx());
    let is_on_canvas = |point: Pos2| {
        is_free
            && whole.contains(point)
            && ui
                .ctx()
                .layer_id_at(point)
                .is_none_or(|layer| layer == ui.layer_id())
    };
    let minimap_at = |point: Pos2| minimap.filter(|minimap| minimap.rect.contains(point));
    let events = ui.input(|input| input.events.clone());
    for (index, event) in events.iter().cloned().enumerate() {
        let pointing = |model: &Model, point: Pos2| {
            // Both panes show the same place, so a point in the right one is shifted into the left
            // one. A drag is measured in the pane where it began.
            let origin = ui
                .input(|input| input.pointer.press_origin())
                .filter(|_| model.tools.is_dragging())
                .unwrap_or(point);
            let shift = if origin.x > main.rect.right() && main.rect != whole {
                main.rect.width()
            } else {
                0.0
            };
            let is_here =
                model.tools.is_dragging() || is_on_canvas(point) && minimap_at(point).is_none();
            Action::Point(is_here.then(|| main.pixel(point - vec2(shift, 0.0))))
        };
        let is_pasting = model.tools.floating.is_some();
        let has_piece =
            is_pasting || model.tools.tool == Tool::Select && model.tools.selection.is_some();
        let is_clearing = model.tools.selection.is_some() && !is_pasting;
        if let Some(action) = bindings::action_on_piece(&event, is_pasting)
            .filter(|_| has_piece)
            .or_else(|| {
                bindings::action_on_selection(&event, ui.ctx().os()).filter(|_| is_clearing)
            })
            .or_else(|| bindings::action_for(&event, events[..index].last()))
            .filter(|action| takes_keys || *action == Action::Quit)
        {
            let closes_help = action == Action::Toggle(Switch::Help)
                && model.dialogs.question == Some(Question::Help);
            if model.dialogs.question.is_none()
                || matches!(action, Action::Escape | Action::Quit)
                || closes_help
            {
                model.apply(action);
                // This frame's panels are already laid out, so only the next can show the change.
                ui.ctx().request_repaint();
            }
        }
        match event {
            Event::PointerMoved(point) => model.apply(pointing(model, point)),
            Event::PointerGone if !model.tools.is_dragging() => model.apply(Action::Point(None)),
            // A drag belongs to the button that began it, and the other button is ignored meanwhile.
            Event::PointerButton { button, .. }
                if (model.tools.gesture).is_some_and(|drag| drag.button != role_of(button)) => {}
            Event::PointerButton { pressed: false, .. } => model.apply(Action::Release),
            Event::WindowFocused(false) => model.tools.cancel_gesture(),
            Event::PointerButton { pos, button, .. } if is_on_canvas(pos) => {
                model.apply(pointing(model, pos));
                let press = Action::Press(role_of(button));
                model.apply(minimap_at(pos).map_or(press, |minimap| {
                    Action::Centre(minimap.camera.position_at(minimap.pixel(pos)).cell)
                }));
            }
            Event::MouseWheel { unit, delta, .. } if is_free && model.tools.pointer.is_some() => {
                let points = if unit == egui::MouseWheelUnit::Point {
                    delta.y
                } else {
                    delta.y * NOTCH
                };
                model.apply(Action::Zoom(
                    (f64::from(points) * ZOOM_RATE).exp(),
                    model.tools.pointer,
                ));
            }
            Event::Zoom(factor) if is_free && model.tools.pointer.is_some() => {
                model.apply(Action::Zoom(factor.into(), model.tools.pointer))
            }
            _ => {}
        }
    }
    match model.tools.tool {
        _ if model.tools.pointer.is_none() => {}
        _ if model
            .tools
            .gesture
            .is_some_and(|gesture| gesture.kind == GestureKind::Pan) =>
        {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing)
        }
        _ if model.tools.selection_to_drag(&model.viewport).is_some() => {
            ui.ctx().set_cursor_icon(CursorIcon::Move)
        }
        Tool::Pan if model.tools.floating.is_none() => {}
        _ => ui.ctx().set_cursor_icon(CursorIcon::Crosshair),
    }
}

fn role_of(button: PointerButton) -> Button {
    match button {
        PointerButton::Primary => Button::Tool,
        _ => Button::Pan,
    }
}
