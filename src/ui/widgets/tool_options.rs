//! Shows the strip of options at the top of the board, which depends on what the user is doing. It
//! has the paint and the brush for a painting tool, the commands for a selection, or the flips and
//! turns for a pasted pattern that *floats* until it is placed.

use super::controls::{Actions, Control};
use super::tokens::{BRIGHT, SMALL_GAP, WARNING};
use crate::board::orientation::Turn;
use crate::board::{Rect, State};
use crate::count::grouped;
use crate::playback::Command;
use crate::ui::action::{Action, EditAction, Tool};
use crate::ui::model::Model;
use egui::{DragValue, RichText, Slider, Ui};

/// Returns whether the strip should show.
pub(super) fn are_wanted(model: &Model) -> bool {
    let tools = &model.tools;
    tools.floating.is_some()
        || model.layout.shows_panel && (tools.tool.paints() || tools.selection.is_some())
}

pub(super) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.x = SMALL_GAP;
    match model.tools.selection {
        _ if model.tools.floating.is_some() => paste(ui, model, actions),
        Some(area) if !model.tools.tool.paints() => selection(ui, actions, area),
        _ => paint(ui, model, actions),
    }
}

pub(super) fn size_of(Rect { width, height, .. }: Rect) -> String {
    format!("{} x {}", grouped(width as u128), grouped(height as u128))
}

fn paint(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    ui.horizontal(|ui| {
        for (name, cell) in [
            ("Alive", State::Alive),
            ("Dead", State::Dead),
            ("Wall", State::Barrier),
        ] {
            if model.status.rule.has_state(cell) {
                actions.control(
                    ui,
                    Control::new(name).on(model.tools.paint == cell),
                    Action::Edit(EditAction::Paint(cell)),
                );
            }
        }
        dying_paint(ui, model, actions);
        ui.separator();
        ui.label("Brush");
        ui.spacing_mut().slider_width = 80.0;
        let (mut width, mut is_filled) = (model.tools.brush, model.tools.fills_rectangles);
        let brush = Slider::new(&mut width, 1.0..=120.0)
            .logarithmic(true)
            .integer()
            .suffix(" pt");
        if ui
            .add(brush)
            .on_hover_text("The brush's width on the screen, at any zoom")
            .changed()
        {
            actions.push(Action::Edit(EditAction::SetBrush(width)));
        }
        if model.tools.tool == Tool::Rectangle
            && ui
                .checkbox(&mut is_filled, "Filled")
                .on_hover_text("Paint the inside too")
                .changed()
        {
            actions.push(Action::Edit(EditAction::FillRectangles(is_filled)));
        }
    });
}

/// Shows the button for painting dying cells, and a choice of state if the rule has several.
fn dying_paint(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let last_age = model.status.rule.last_age();
    if last_age == 0 {
        return;
    }
    actions.control(
        ui,
        Control::new("Dying").on(model.tools.paint.age() > 0),
        Action::Edit(EditAction::Paint(State::Dying(2))),
    );
    if let (State::Dying(mut number), 2..) = (model.tools.paint, last_age) {
        let state = DragValue::new(&mut number)
            .range(2..=last_age + 1)
            .speed(0.1)
            .prefix("state ");
        if ui
            .add(state)
            .on_hover_text("Drag or type the dying state to paint")
            .changed()
        {
            actions.push(Action::Edit(EditAction::Paint(State::Dying(number))));
        }
    }
}

fn turns(ui: &mut Ui, actions: &mut Actions) {
    for (name, turn) in [
        ("Flip left to right", Turn::FlipAcross),
        ("Flip top to bottom", Turn::FlipDown),
        ("Turn clockwise", Turn::Clockwise),
    ] {
        actions.icon_button(ui, name, Action::Edit(EditAction::Turn(turn)));
    }
    actions.button(ui, "Step alone", Action::Edit(EditAction::StepAlone));
}

fn selection(ui: &mut Ui, actions: &mut Actions, area: Rect) {
    use EditAction::{Clear, Copy, Crop, Fill, Invert, Randomise};
    ui.horizontal(|ui| {
        ui.label(RichText::new(size_of(area)).color(BRIGHT))
            .on_hover_text("The selection, in cells. Drag it, or nudge it with the arrow keys");
        ui.separator();
        turns(ui, actions);
        ui.separator();
        for (name, action) in [
            ("Copy", Copy),
            ("Clear", Clear),
            ("Fill", Fill),
            ("Invert", Invert),
            ("Random", Randomise),
            ("Crop", Crop),
        ] {
            actions.icon_button(ui, name, Action::Edit(action));
        }
    });
}

/// Shows the controls for a floating pattern, and offers its rule if the board has another.
fn paste(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    ui.horizontal(|ui| {
        turns(ui, actions);
        ui.label("  Click to place, arrows nudge, Esc ends");
    });
    let (own, pasted) = (
        model.status.rule,
        model
            .tools
            .floating
            .as_ref()
            .and_then(|floating| floating.rule),
    );
    if let Some(rule) = pasted.filter(|&rule| rule != own) {
        ui.horizontal(|ui| {
            ui.label(
                RichText::new(format!(
                    "This pattern is for {rule}, and the board runs {own}.  "
                ))
                .color(WARNING),
            );
            let switch = actions.button(
                ui,
                &format!("Switch to {rule}"),
                Action::Do(Command::Rule(rule)),
            );
            switch.on_hover_text("Changes the rule of the whole board");
        });
    }
}
