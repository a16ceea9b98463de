//! Shows the side panel: a row of tabs, and the page that is chosen. The pages are in
//! the files whose names end in `_page.rs`, and in `census.rs`.

use super::census::CensusView;
use super::controls::Actions;
use super::race_settings::DistanceField;
use super::rule_page::RulePage;
use super::search_page::SearchPage;
use super::tokens::{
    ACCENT, BRIGHT, CONTROL, CONTROL_RADIUS, FAINT, GAP, LINE, SMALL_GAP, SMALL_TYPE,
};
use super::{board_page, census, compare_page, icons, rule_page, search_page, settings_page};
use crate::ui::action::{Action, Tab};
use crate::ui::model::Model;
use egui::{Align2, FontId, Response, Sense, Stroke, Ui, WidgetInfo, vec2};

const TAB_HEIGHT: f32 = 42.0;

/// The state that the pages keep from one frame to the next.
#[derive(Default)]
pub(crate) struct PanelState {
    distance: DistanceField,
    rule: RulePage,
    search: SearchPage,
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
        (Tab::Search, "Search", "Search soups for rare objects (F10)"),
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
    // Each tab gets the width of its title, and an equal share of the rest.
    let width_of = |title: &str| {
        let font = FontId::proportional(SMALL_TYPE);
        ui.painter()
            .layout_no_wrap(title.into(), font, FAINT)
            .size()
            .x
    };
    let widths = tabs.map(|(_, title, _)| width_of(title));
    let padding = (ui.available_width() - widths.iter().sum::<f32>()) / tabs.len() as f32;
    let strip = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for ((tab, title, hint), width) in tabs.into_iter().zip(widths) {
            if tab_button(ui, tab, title, model.layout.tab == tab, width + padding)
                .on_hover_text(hint)
                .clicked()
            {
                actions.push(Action::ShowTab(tab));
            }
        }
    });
    let line = strip.response.rect;
    ui.painter()
        .hline(line.x_range(), line.bottom() + 0.5, Stroke::new(1.0, LINE));
    ui.add_space(GAP);
    let scrolled = |ui: &mut Ui, page: &mut dyn FnMut(&mut Ui)| {
        // A solid scroll bar stands beside the page, and so covers no control.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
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
        Tab::Search => search_page::show(ui, model, actions, &mut state.search),
        Tab::Compare => scrolled(ui, &mut |ui| {
            compare_page::show(ui, model, actions, &mut state.distance)
        }),
        Tab::Settings => scrolled(ui, &mut |ui| settings_page::show(ui, model, actions)),
    }
}

/// Shows one tab, with its icon above its title, and a line under it while its page is showing.
fn tab_button(ui: &mut Ui, tab: Tab, title: &str, is_on: bool, width: f32) -> Response {
    let (place, response) = ui.allocate_exact_size(vec2(width, TAB_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(egui::Role::Tab, true, is_on, title));
    let (painter, is_marked) = (ui.painter(), response.hovered() || response.has_focus());
    if is_marked {
        painter.rect_filled(place.shrink2(vec2(0.0, 1.0)), CONTROL_RADIUS, CONTROL);
    }
    if is_on {
        painter.hline(
            place.x_range().shrink(SMALL_GAP),
            place.bottom() - 1.0,
            Stroke::new(2.0, ACCENT),
        );
    }
    let (inner, ink) = (
        place.shrink(GAP),
        if is_on || is_marked { BRIGHT } else { FAINT },
    );
    let icon = icons::of(&Action::ShowTab(tab)).expect("every tab has an icon");
    painter.text(
        inner.center_top(),
        Align2::CENTER_TOP,
        char::from(icon),
        icons::font(),
        if is_on { ACCENT } else { ink },
    );
    painter.text(
        inner.center_bottom(),
        Align2::CENTER_BOTTOM,
        title,
        FontId::proportional(SMALL_TYPE),
        ink,
    );
    response
}
