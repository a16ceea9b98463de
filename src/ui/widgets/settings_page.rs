//! Shows the side panel's Settings page. It sets how the board and the interface look, and which
//! engine computes the generations. None of these settings changes a cell.

use super::controls::explain;
use super::controls::{Actions, menu, named_menu, row, section};
use super::engine_settings;
use super::theme::colour;
use crate::EngineKind;
use crate::playback::Command;
use crate::render::Palette;
use crate::ui::action::{Action, Switch};
use crate::ui::model::Model;
use crate::ui::words::as_sentence;
use egui::{Button, Rect, Ui, vec2};

/// The side of one colour in a palette's sample, in points.
const SWATCH: f32 = 14.0;

pub(super) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    section(ui, "Palette", |ui| palettes(ui, model, actions));
    section(ui, "Window", |ui| window(ui, model, actions));
    section(ui, "Engine", |ui| engine(ui, model, actions));
}

/// Lists the palettes, each with a sample of its colours.
fn palettes(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for &palette in Palette::ALL {
        let name = match palette {
            Palette::Sunrise => "Sunrise (colour-blind)".into(),
            _ => as_sentence(palette.name()),
        };
        let button = Button::selectable(palette == model.preferences.palette, name);
        let button = button
            .right_text("")
            .min_size(vec2(ui.available_width(), 0.0));
        let mut response = ui.add(button);
        if response.clicked() {
            actions.push(Action::SetPalette(palette));
        }
        if palette == Palette::Sunrise {
            response =
                response.on_hover_text("It has only blues and yellows, for colour-blind eyes");
        }
        let colours = palette.colours();
        let sample = [colours.dead, colours.still]
            .into_iter()
            .chain(colours.glow);
        for (place, shade) in (1..=6).rev().zip(sample) {
            let centre = response.rect.right_center() - vec2(SWATCH * place as f32, 0.0);
            ui.painter().rect_filled(
                Rect::from_center_size(centre, vec2(SWATCH, SWATCH)),
                0.0,
                colour(shade),
            );
        }
    }
}

fn window(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.y = 0.0;
    actions.switch(ui, model, "Population plot", Switch::Plot);
    actions.switch(ui, model, "Magnifier when zoomed out", Switch::Magnifier);
    actions.switch(ui, model, "Reduced flicker", Switch::ReducedFlicker);
    actions.switch(ui, model, "Full screen", Switch::Fullscreen);
    row(ui, "Interface", |ui| {
        actions.icon_button(ui, "Smaller", Action::ScaleInterface(-1));
        actions.button(
            ui,
            &format!("{:.0}%", 100.0 * model.preferences.interface_scale),
            Action::ScaleInterface(0),
        );
        actions.icon_button(ui, "Larger", Action::ScaleInterface(1));
    });
}

fn engine(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let status = &model.status;
    let (mut spec, mut adapter) = (status.asked, status.asked_adapter.clone());
    let suits = |kind: &EngineKind| kind.suits(status.rule, status.edges);
    let kinds: Vec<EngineKind> = EngineKind::ALL.iter().copied().filter(suits).collect();
    let hint = "What computes the board: gpu in shaders, cpu on all cores, hashlife for the unbounded plane, or the plain reference. All give the same cells";
    let chosen = row(ui, "Runs on", |ui| named_menu(ui, hint, spec.kind, &kinds));
    spec.kind = chosen.unwrap_or(spec.kind);
    if status.asked.kind == EngineKind::Auto {
        explain(
            ui,
            &format!("For this board, auto has chosen {}.", status.engine),
        );
    }
    if let Some(current) = &status.adapter {
        let adapters = model
            .machine
            .adapters
            .iter()
            .map(|name| (name.clone(), name.clone()));
        if let Some(name) = row(ui, "Adapter", |ui| {
            menu(ui, "The GPU and its backend", current, adapters)
        }) {
            (spec.kind, adapter) = (EngineKind::Gpu, Some(name));
        }
    }
    engine_settings::show(ui, &mut spec, status.engine, status.rule);
    // Even choosing the same engine again sends the command, because that recomputes a board which
    // a check has found to be wrong.
    if chosen.is_some() || spec != status.asked || adapter != status.asked_adapter {
        actions.push(Action::Do(Command::Engine { spec, adapter }));
    }
}
