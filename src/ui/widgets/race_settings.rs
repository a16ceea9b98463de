//! Shows the settings of a *race* on the side panel's Compare page. In a race, two engines run
//! copies of the board for the same number of generations, which is the *distance*.

use super::controls::{Actions, Control, explain, field, named_menu, row};
use super::engine_settings;
use crate::playback::RaceSpec;
use crate::rule::Dynamics;
use crate::ui::action::Action;
use crate::ui::model::Model;
use crate::{EngineKind, Result, Rule, Skip, count};
use egui::Ui;

/// The state of the field for the distance.
#[derive(Default)]
pub(crate) struct DistanceField {
    text: String,
    /// The distance that `text` was last written from.
    shown: Option<u128>,
}

pub(super) fn show(
    ui: &mut Ui,
    model: &Model,
    actions: &mut Actions,
    distance: &mut DistanceField,
) {
    let (rule, edges) = (model.status.rule, model.status.edges);
    let before = model.compare.race_spec(&model.status);
    let mut spec = before;
    explain(
        ui,
        match rule.dynamics() {
            Dynamics::Stepping => "Two engines run the same distance.",
            Dynamics::Flooding => "Two engines run the flood to its end.",
        },
    );
    let suits = |kind: &EngineKind| *kind != EngineKind::Auto && kind.suits(rule, edges);
    let kinds: Vec<EngineKind> = EngineKind::ALL.iter().copied().filter(suits).collect();
    for (side, engine) in ["Left", "Right"].into_iter().zip(&mut spec.engines) {
        ui.push_id(side, |ui| {
            let chosen = row(ui, side, |ui| {
                named_menu(ui, "The engine on this side", engine.kind, &kinds)
            });
            engine.kind = chosen.unwrap_or(engine.kind);
            engine_settings::method(ui, engine, engine.kind, rule);
        });
    }
    if rule.dynamics() == Dynamics::Stepping {
        if let Err(error) = distance.show(ui, &mut spec) {
            actions.push(Action::ShowError(error.to_string()));
        }
        skipping(ui, &mut spec, rule);
    }
    if spec != before {
        actions.push(Action::SetRace(spec));
    }
    let text = if model.status.compare.race().is_some() {
        "Leave the race"
    } else {
        "Start the race"
    };
    actions.control(
        ui,
        Control::new(text).wide(ui.available_width()),
        Action::ToggleRace,
    );
}

impl DistanceField {
    /// Shows the field, and stores its distance in `spec` when the field loses the focus.
    fn show(&mut self, ui: &mut Ui, spec: &mut RaceSpec) -> Result<()> {
        if self.shown != spec.distance {
            self.shown = spec.distance;
            self.text = spec.distance.map(count::grouped).unwrap_or_default();
        }
        let hint = "The generations that both engines run, such as 5000 or 1e6. Leave it empty for a race of some seconds";
        let response = row(ui, "Distance", |ui| {
            field(ui, &mut self.text, ui.available_width(), "automatic", hint)
        });
        if response.lost_focus() {
            let text = Some(self.text.trim()).filter(|text| !text.is_empty());
            spec.distance = text.map(RaceSpec::parse_distance).transpose()?;
        }
        Ok(())
    }
}

/// Shows the one switch that turns skipping on or off for both engines, if either can skip.
fn skipping(ui: &mut Ui, spec: &mut RaceSpec, rule: Rule) {
    let mut able = spec
        .engines
        .iter()
        .filter(|engine| engine.kind.can_skip(rule))
        .peekable();
    if able.peek().is_none() {
        return;
    }
    let mut skips = able.any(|engine| engine.skip == Skip::On);
    let switch = ui.checkbox(&mut skips, "Skip settled tiles");
    if switch
        .on_hover_text("Turn this off to make both engines compute every cell")
        .changed()
    {
        for engine in &mut spec.engines {
            engine.skip = if skips { Skip::On } else { Skip::Off };
        }
    }
}
