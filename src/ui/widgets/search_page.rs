//! Shows the side panel's search page. It has the settings of a new soup search, or else the search's
//! rate and its table. Clicking a row of the table opens the soup that made that find.

use super::controls::{Actions, Control, choice, entered_field, explain, menu, row};
use super::table_row::{ROW_HEIGHT, TableRow};
use super::theme::bold;
use super::tokens::{BRIGHT, GAP, HEADING_TYPE};
use crate::count::{self, grouped};
use crate::playback::SoupGoal;
use crate::search::Record;
use crate::ui::action::{Action, Purpose, SearchAction};
use crate::ui::model::Model;
use crate::ui::model::search::{OpenSoup, is_search};
use crate::ui::words;
use crate::{EngineKind, Symmetry};
use egui::{Label, RichText, Ui};

/// The settings of the next search, and the choice of table.
#[derive(Default)]
pub(crate) struct SearchPage {
    symmetry: Symmetry,
    root: String,
    lists_lifespans: bool,
}

pub(crate) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, page: &mut SearchPage) {
    let Some(record) = model.search.record() else {
        return settings(ui, model, actions, page);
    };
    progress(ui, model, actions, record);
    ui.add_space(GAP);
    ui.horizontal(|ui| {
        choice(ui, &mut page.lists_lifespans, false, "Rarest first");
        choice(ui, &mut page.lists_lifespans, true, "Longest-lived");
    });
    if let Some(open) = &model.search.open_soup {
        let frame = egui::Frame::new().inner_margin(egui::Margin {
            top: 8,
            ..Default::default()
        });
        let panel = egui::Panel::bottom("open soup")
            .resizable(false)
            .frame(frame);
        panel.show(ui, |ui| open_soup(ui, model, actions, open));
    }
    let (haul, unsettled) = (&record.haul, record.haul.unsettled.len());
    let others = if page.lists_lifespans {
        haul.longest_lived.len()
    } else {
        haul.objects.len()
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    let table = egui::ScrollArea::vertical()
        .id_salt("search")
        .auto_shrink(false);
    table.show_rows(ui, ROW_HEIGHT, unsettled + others, |ui, rows| {
        for index in rows {
            match index.checked_sub(unsettled) {
                None => soup_row(ui, model, actions, &haul.unsettled[index], None),
                Some(index) if page.lists_lifespans => {
                    let lifespan = &haul.longest_lived[index];
                    soup_row(
                        ui,
                        model,
                        actions,
                        &lifespan.soup,
                        Some(lifespan.generations),
                    );
                }
                Some(index) => object_row(ui, model, actions, record, others - 1 - index),
            }
        }
    });
}

/// Shows what a search is, with the settings and the button that start one.
fn settings(ui: &mut Ui, model: &Model, actions: &mut Actions, page: &mut SearchPage) {
    ui.label(
        "A search runs small random soups until they settle, and counts what they leave. \
         Click a rare find to watch it form.",
    );
    ui.add_space(GAP);
    row(ui, "Rule", |ui| {
        let rule = model.status.rule;
        let name = words::rule_name(rule).map_or(rule.to_string(), String::from);
        ui.add(Label::new(RichText::new(name).color(BRIGHT)).truncate())
            .on_hover_text("This is the board's rule, which the Rule page changes")
    });
    let symmetries = (Symmetry::ALL.iter()).map(|&symmetry| (words::symmetry(symmetry), symmetry));
    let hint = "Symmetric soups leave rare objects far more often";
    let symmetry = row(ui, "Symmetry", |ui| {
        menu(ui, hint, &words::symmetry(page.symmetry), symmetries)
    });
    page.symmetry = symmetry.unwrap_or(page.symmetry);
    let is_entered = row(ui, "Root", |ui| {
        let hint =
            "The soups are named by this text and a number. Leave it empty for a random root";
        entered_field(
            ui,
            &mut page.root,
            ui.available_width(),
            "Random root",
            hint,
        )
    });
    engine_row(ui, model, actions);
    ui.add_space(GAP);
    let start = Action::Search(SearchAction::Start {
        symmetry: page.symmetry,
        root: page.root.trim().into(),
    });
    if model.requests.is_pending(is_search) {
        ui.horizontal(|ui| {
            actions.button(ui, "Cancel", Action::Search(SearchAction::Pause));
            ui.spinner();
        });
    } else if is_entered {
        actions.push(start);
    } else {
        actions.control(ui, Control::new("Start the search").main(), start);
    }
    explain(
        ui,
        "The soups are Catagolue's, but nothing is sent anywhere.",
    );
}

fn engine_row(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    row(ui, "Engine", |ui| {
        for engine in [EngineKind::Auto, EngineKind::Gpu, EngineKind::Cpu] {
            let is_there = engine != EngineKind::Gpu || model.compare.has_gpu;
            let control = Control::new(engine.name()).on(model.search.engine == engine);
            let action = Action::Search(SearchAction::UseEngine(engine));
            actions.control(ui, control.enabled(is_there), action);
        }
    });
}

/// Shows how far the search has got, with the buttons that pause, save and end it.
fn progress(ui: &mut Ui, model: &Model, actions: &mut Actions, record: &Record) {
    let Record { search, haul, .. } = record;
    ui.label(bold(count::of(haul.soups, "soup", "soups"), HEADING_TYPE));
    let rate = grouped(record.soups_per_second().round() as u64);
    let speed = ui.add(Label::new(format!("{rate} a second on {}", record.engine)).truncate());
    if let Some(adapter) = &record.adapter {
        speed.on_hover_text(adapter);
    }
    let what = format!(
        "{} in {}, root {}",
        search.rule, search.symmetry, search.root
    );
    ui.add(Label::new(what).truncate());
    ui.horizontal(|ui| {
        let has_stopped = !model.requests.is_pending(is_search);
        let (name, action) = if has_stopped {
            ("Resume", SearchAction::Resume)
        } else {
            ("Pause", SearchAction::Pause)
        };
        actions.control(ui, Control::new(name).main(), Action::Search(action));
        actions
            .button(ui, "Save", Action::Browse(Purpose::Search))
            .on_hover_text("As CSV, or as JSON that `soupglass search --resume` goes on with");
        let discard = Control::new("Discard").enabled(has_stopped);
        actions
            .control(ui, discard, Action::Search(SearchAction::Discard))
            .on_hover_text("Forget this result, to start another search")
            .on_disabled_hover_text("Pause the search first");
    });
}

/// Shows the row of the kind of object at `index` in the haul.
fn object_row(ui: &mut Ui, model: &Model, actions: &mut Actions, record: &Record, index: usize) {
    let object = &record.haul.objects[index];
    let Some(portrait) = model.search.portraits.get(&object.apgcode) else {
        return ui.add_space(ROW_HEIGHT);
    };
    let row = TableRow::of_kind(&portrait.kind, &portrait.phases, object.count);
    let is_chosen = model.search.chosen_apgcode() == Some(&object.apgcode);
    // The id follows the kind, so that a click is not lost or misread when the rows change places.
    let shown = ui.push_id(&object.apgcode, |ui| row.show(ui, model, is_chosen));
    if let Some(soup) = object.soups.first().filter(|_| shown.inner.clicked()) {
        let goal = SoupGoal::Object(object.apgcode.clone());
        actions.push(Action::Search(SearchAction::Open(soup.clone(), goal)));
    }
}

/// Shows the row of a soup that is notable for its lifespan, or for having none.
fn soup_row(ui: &mut Ui, model: &Model, actions: &mut Actions, soup: &str, lifespan: Option<u64>) {
    let (figure, unit, goal) = match lifespan {
        Some(last) => (grouped(last), "generations", SoupGoal::Generation(last)),
        None => ("unsettled".into(), "may grow for ever", SoupGoal::Never),
    };
    let row = TableRow {
        title: soup,
        tooltip: soup,
        phases: &[],
        lines: [(soup, figure), ("", unit.into())],
    };
    let is_chosen = (model.search.open_soup.as_ref())
        .is_some_and(|open| open.name == soup && open.goal == goal);
    if row.show(ui, model, is_chosen).clicked() {
        actions.push(Action::Search(SearchAction::Open(soup.into(), goal)));
    }
}

/// Shows the name of the soup that has been opened, with the buttons that copy its find.
fn open_soup(ui: &mut Ui, model: &Model, actions: &mut Actions, open: &OpenSoup) {
    let mut button = |ui: &mut Ui, name: &str, is_enabled: bool, action: SearchAction| {
        actions.control(
            ui,
            Control::new(name).enabled(is_enabled),
            Action::Search(action),
        )
    };
    ui.add(Label::new(RichText::new(&open.name).color(BRIGHT)).truncate());
    ui.horizontal(|ui| {
        button(ui, "Copy soup name", true, SearchAction::CopySoup);
        let has_others = model.search.soups_of_chosen().len() > 1;
        button(ui, "Next soup", has_others, SearchAction::NextSoup)
            .on_hover_text("Open another soup that leaves this object");
    });
    ui.horizontal(|ui| {
        button(ui, "Copy RLE", true, SearchAction::CopyPattern);
        let is_object = model.search.chosen_apgcode().is_some();
        button(ui, "Copy apgcode", is_object, SearchAction::CopyApgcode);
    });
}
