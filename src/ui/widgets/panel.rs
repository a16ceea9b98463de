//! Shows the side panel: a row of tabs, and the page that is chosen. The pages are in
//! `board_page.rs`, `census.rs` and `compare_page.rs`.

use super::board_page::RuleField;
use super::census::CensusView;
use super::controls::Actions;
use super::race_settings::DistanceField;
use super::{board_page, census, compare_page};
use crate::ui::action::{Action, Tab};
use crate::ui::model::Model;
use egui::{Button, Ui};

/// The state that the pages keep from one frame to the next.
#[derive(Default)]
pub(crate) struct PanelState {
    distance: DistanceField,
    pub rule_field: RuleField,
    pub census: CensusView,
}

pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, state: &mut PanelState) {
    let tabs = [
        (
            Tab::Board,
            "About",
            "What this board is, its rule and its engine",
        ),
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
    let scrolled = egui::ScrollArea::vertical().auto_shrink(false);
    match model.layout.tab {
        Tab::Board => {
            scrolled
                .show(ui, |ui| {
                    board_page::show(ui, model, actions, &mut state.rule_field)
                })
                .inner
        }
        Tab::Census => census::show(ui, model, actions, &mut state.census),
        Tab::Compare => {
            scrolled
                .show(ui, |ui| {
                    compare_page::show(ui, model, actions, &mut state.distance)
                })
                .inner
        }
    }
}
