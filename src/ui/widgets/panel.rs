//! Shows the side panel: a row of tabs, and the page that is chosen. The pages are in
//! the files whose names end in `_page.rs`, and in `census.rs`.

use super::census::CensusView;
use super::controls::Actions;
use super::race_settings::DistanceField;
use super::rule_page::RulePage;
use super::{board_page, census, compare_page, rule_page, settings_page};
use crate::ui::action::{Action, Tab};
use crate::ui::model::Model;
use egui::{Button, Ui};

/// The state that the pages keep from one frame to the next.
#[derive(Default)]
pub(crate) struct PanelState {
    distance: DistanceField,
    rule: RulePage,
    pub census: CensusView,
}

pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, state: &mut PanelState) {
    let tabs = [
        (Tab::Board, "Board", "What this board is"),
        (Tab::Rule, "Rule", "Edit the rule, or find another (F7)"),
        (
            Tab::Census,
            "Census",
            "Count what has grown on the board (K)",
        ),
        (
            Tab::Compare,
            "Compare",
            "Check, race and chart the GPU against the CPU",
        ),
        (
            Tab::Settings,
            "Settings",
            "The palette, the window and the engine",
        ),
    ];
    ui.columns(tabs.len(), |columns| {
        for (ui, (tab, title, hint)) in columns.iter_mut().zip(tabs) {
            let button =
                Button::selectable(model.layout.tab == tab, title).frame_when_inactive(true);
            if ui
                .add_sized([ui.available_width(), 22.0], button)
                .on_hover_text(hint)
                .clicked()
            {
                actions.push(Action::ShowTab(tab));
            }
        }
    });
    let scrolled = |ui: &mut Ui, page: &mut dyn FnMut(&mut Ui)| {
        egui::ScrollArea::vertical()
            .id_salt(model.layout.tab as u8)
            .auto_shrink(false)
            .show(ui, page);
    };
    match model.layout.tab {
        Tab::Board => scrolled(ui, &mut |ui| board_page::show(ui, model, actions)),
        Tab::Rule => scrolled(ui, &mut |ui| {
            rule_page::show(ui, model, actions, &mut state.rule)
        }),
        Tab::Census => census::show(ui, model, actions, &mut state.census),
        Tab::Compare => scrolled(ui, &mut |ui| {
            compare_page::show(ui, model, actions, &mut state.distance)
        }),
        Tab::Settings => scrolled(ui, &mut |ui| settings_page::show(ui, model, actions)),
    }
}
