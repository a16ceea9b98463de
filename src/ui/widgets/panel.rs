//! The side panel and its pages.

use crate::ui::action::{Action, Tab};
use crate::ui::model::Model;
use egui::{Button, RichText, Ui};

/// A title, whether it starts open, and its controls.
pub(super) type Section = (&'static str, bool, fn(&mut Ui, &mut Model));

pub(super) fn show(ui: &mut Ui, model: &mut Model) {
    let tabs = [
        (Tab::Board, "About", "What this board is, its rule and its engine"),
        (Tab::Census, "Census", "Count what has grown on the board (K)"),
        (Tab::Compare, "Compare", "Check, race and chart the GPU against the CPU"),
    ];
    ui.columns(tabs.len(), |columns| {
        for (ui, (tab, title, hint)) in columns.iter_mut().zip(tabs) {
            let button = Button::selectable(model.tab == tab, title).frame_when_inactive(true);
            if ui.add_sized([ui.available_width(), 22.0], button).on_hover_text(hint).clicked() {
                model.apply(Action::ShowTab(tab));
            }
        }
    });
    match model.tab {
        Tab::Board => show_sections(ui, model, &super::board_page::SECTIONS),
        Tab::Census => super::census::show(ui, model),
        Tab::Compare => show_sections(ui, model, &super::experiments::SECTIONS),
    }
}

fn show_sections(ui: &mut Ui, model: &mut Model, sections: &[Section]) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for &(title, is_open, content) in sections {
            ui.separator();
            let header = egui::CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open);
            header.show_unindented(ui, |ui| content(ui, model));
        }
    });
}
