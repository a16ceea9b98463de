//! The side panel.

use super::controls::{field, menu, named_menu, row};
use super::engine_settings;
use crate::playback::{AtEnd, Command};
use crate::render::Palette;
use crate::rule::spelling::NAMED_RULES;
use crate::ui::action::{Action, Purpose, Switch, Tab};
use crate::ui::form::Family;
use crate::ui::model::Model;
use crate::ui::stamps::STAMPS;
use crate::ui::tools::Tool;
use crate::{BarrierRule, Cell, Edges, EngineKind, Fill, Rule, Size};
use egui::{Button, RichText, Slider, Ui};

const PRESET_SIDES: [u32; 10] = [64, 256, 1024, 2048, 4096, 8192, 16384, 32768, 65536, 131_072];

/// A title, whether it starts open, and its controls.
pub(super) type Section = (&'static str, bool, fn(&mut Ui, &mut Model));

const BOARD_SECTIONS: [Section; 6] = [
    ("New board", true, new_board),
    ("Rule", true, rule),
    ("Engine", true, engine),
    ("Edit", true, edit),
    ("View", true, view),
    ("Share", false, share),
];

pub(super) fn show(ui: &mut Ui, model: &mut Model) {
    ui.horizontal(|ui| {
        model.button(ui, "Open", Action::Browse(Purpose::Open));
        model.button(ui, "Save", Action::Save);
        model.button(ui, "Save as", Action::Browse(Purpose::Save));
        model.button(ui, "Help", Action::Toggle(Switch::Help));
    });
    let tabs = [
        (Tab::Board, "Board", "Make, change and view the board"),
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
        Tab::Board => show_sections(ui, model, &BOARD_SECTIONS),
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

fn percent(share: &mut f64) -> Slider<'_> {
    let parse = |text: &str| text.trim().trim_end_matches('%').parse::<f64>().ok().map(|percent| percent / 100.0);
    let show = |share: f64, _| format!("{}%", (share * 1e6).round() / 1e4);
    Slider::new(share, 0.0..=1.0).custom_formatter(show).custom_parser(parse).clamping(egui::SliderClamping::Edits)
}

fn new_board(ui: &mut Ui, model: &mut Model) {
    let (form, free_memory) = (&mut model.form, u128::from(model.machine.free_memory));
    row(ui, "Kind", |ui| {
        ui.selectable_value(&mut form.family, Family::Life, "Life").on_hover_text("Conway's Life and its relatives");
        ui.selectable_value(&mut form.family, Family::Barrier, "Barrier death")
            .on_hover_text("A flood of death that stops at walls");
    });
    let mut is_entered = row(ui, "Size", |ui| {
        let is_entered = field(
            ui,
            &mut form.size,
            84.0,
            "N or WxH",
            "The board's size, such as 4096 or 1920x1080 (Enter makes the board)",
        );
        // Two buffers and a checkpoint, and a bit to spare.
        let bits = u128::from(2 * form.family.usual_rule().needs().planes + 2);
        let fitting = PRESET_SIDES.into_iter().filter(|&side| Size::square(side).packed_bytes() * bits <= free_memory);
        let preset = menu(
            ui,
            "Sizes that this machine holds",
            "Presets",
            fitting.map(|side| (Size::square(side).to_string(), side)),
        );
        if let Some(side) = preset {
            form.size = side.to_string();
        }
        is_entered
    });
    form.fill =
        row(ui, "Fill", |ui| named_menu(ui, "How the board is filled", form.fill, Fill::ALL)).unwrap_or(form.fill);
    ui.add_enabled_ui(form.fill == Fill::Random, |ui| {
        if form.family == Family::Life {
            row(ui, "Density", |ui| {
                ui.add(percent(&mut form.density)).on_hover_text("The chance that a cell is alive")
            });
            return;
        }
        row(ui, "Barriers", |ui| {
            ui.add(percent(&mut form.barriers))
                .on_hover_text("The chance that a cell is a barrier; above 59% they seal the flood in")
        });
        let by_default = form.recipe(Rule::CONWAY).map_or(0.0, |recipe| 1.0 - recipe.density_or_default());
        let mut dead = form.dead_share.unwrap_or(by_default);
        let slider = percent(&mut dead).logarithmic(true).smallest_positive(1e-6);
        if row(ui, "Dead", |ui| {
            ui.add(slider).on_hover_text("The chance that any other cell starts dead: 1 minus the density")
        })
        .changed()
        {
            form.dead_share = Some(dead);
        }
    });
    if form.family == Family::Life {
        form.edges = row(ui, "Edges", |ui| named_menu(ui, "What lies beyond the board", form.edges, Edges::ALL))
            .unwrap_or(form.edges);
    }
    row(ui, "Seed", |ui| {
        is_entered |=
            field(ui, &mut model.form.seed, 84.0, "seed", "The same seed always gives the same board (Enter makes it)");
        model.button(ui, "Re-roll", Action::Reseed);
    });
    ui.horizontal(|ui| {
        let create =
            Button::new("Create").fill(ui.visuals().selection.bg_fill).min_size(egui::vec2(ui.available_width(), 22.0));
        if ui.add(create).on_hover_text("Make this board (Enter, in the size or seed field)").clicked() || is_entered {
            match model.form.recipe(model.status.rule) {
                Ok(recipe) => model.apply(Action::Do(Command::Generate(recipe))),
                Err(error) => model.apply(Action::Complain(error.to_string())),
            }
        }
    });
}

fn rule(ui: &mut Ui, model: &mut Model) {
    let barrier_rules = BarrierRule::ALL.iter().map(|rule| (rule.name(), rule.name()));
    let known = || NAMED_RULES.iter().copied().chain(barrier_rules.clone());
    let current = model.status.rule.to_string();
    let name = known().find(|&(_, rule)| rule == current).map_or("Other", |(name, _)| name);
    let typed = ui.horizontal(|ui| {
        let is_entered =
            field(ui, &mut model.form.rule, 104.0, "B3/S23", "Any Life-like rule (Enter applies it to this board)");
        let chosen = menu(
            ui,
            "Changes the rule and keeps the board",
            name,
            known().map(|(name, rule)| (name.to_owned(), rule.to_owned())),
        );
        chosen.or_else(|| is_entered.then(|| model.form.rule.clone()))
    });
    if let Some(text) = typed.inner {
        model.apply(text.parse().map_or_else(
            |error: crate::Error| Action::Complain(error.to_string()),
            |rule| Action::Do(Command::Rule(rule)),
        ));
    }
    let at_end = row(ui, "At the end", |ui| {
        named_menu(ui, "What to do when the board goes quiet, repeats or settles", model.at_end, AtEnd::ALL)
    });
    if let Some(at_end) = at_end {
        model.apply(Action::SetAtEnd(at_end));
    }
}

fn edit(ui: &mut Ui, model: &mut Model) {
    row(ui, "Tool", |ui| {
        for (name, tool) in [("Move", Tool::Move), ("Draw", Tool::Draw), ("Select", Tool::Select)] {
            model.control(ui, true, Button::selectable(model.tools.tool == tool, name), Action::Use(tool));
        }
    });
    if model.tools.tool == Tool::Draw {
        row(ui, "Paint", |ui| {
            let paints = [("Alive", Cell::Alive), ("Dead", Cell::Dead), ("Barrier", Cell::Barrier)];
            for (name, cell) in paints.into_iter().filter(|&(_, cell)| model.status.rule.has_state(cell)) {
                ui.selectable_value(&mut model.tools.paint, cell, name)
                    .on_hover_text("What the brush paints (F2 picks the brush)");
            }
        });
        let brush = Slider::new(&mut model.tools.brush, 1.0..=120.0).logarithmic(true).integer().suffix(" px");
        row(ui, "Brush", |ui| ui.add(brush).on_hover_text("The brush's width on the screen, at any zoom"));
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 6.0;
        let has_selection = model.tools.selection.is_some();
        model.control(ui, model.status.can_undo, Button::new("Undo"), Action::Do(Command::Undo));
        model.control(ui, model.status.can_redo, Button::new("Redo"), Action::Do(Command::Redo));
        model.control(ui, has_selection, Button::new("Cut"), Action::Cut);
        model.control(ui, has_selection, Button::new("Copy"), Action::Copy);
        model.button(ui, "Paste", Action::AskForPaste);
    });
    let stamps = STAMPS.iter().map(|&(name, rle)| (name.to_owned(), rle));
    let stamp = row(ui, "Stamp", |ui| {
        menu(
            ui,
            "Pick a pattern, then click to place it (X and Y flip it, < and > turn it)",
            "Classic patterns",
            stamps,
        )
    });
    if let Some(rle) = stamp {
        model.apply(Action::Paste(rle.into()));
    }
}

fn view(ui: &mut Ui, model: &mut Model) {
    let view = row(ui, "Colour by", |ui| named_menu(ui, "What colour means (V)", model.view(), &model.views()));
    if let Some(view) = view {
        model.apply(Action::Do(Command::View(view)));
    }
    let palette = model.settings.palette;
    model.settings.palette =
        row(ui, "Palette", |ui| named_menu(ui, "Each is safe for colour-blind viewers", palette, Palette::ALL))
            .unwrap_or(palette);
    ui.horizontal(|ui| {
        model.switch(ui, "Plot", Switch::Plot);
        model.switch(ui, "Magnifier", Switch::Magnifier);
        model.switch(ui, "Less flicker", Switch::ReducedFlicker);
    });
    ui.horizontal(|ui| {
        model.button(ui, "Fit", Action::Do(Command::FindExtent));
        model.button(ui, "Busiest region", Action::Do(Command::FindBusiest));
        model.button(ui, "Full screen", Action::Fullscreen);
    });
}

fn engine(ui: &mut Ui, model: &mut Model) {
    let status = &model.status;
    let (mut spec, mut adapter) = (status.asked, status.asked_adapter.clone());
    let suits = |kind: &EngineKind| kind.suits(status.rule, status.edges);
    let kinds: Vec<EngineKind> = EngineKind::ALL.iter().copied().filter(suits).collect();
    let hint = "Switches the engine and keeps the board";
    let chosen = row(ui, "Engine", |ui| named_menu(ui, hint, spec.kind, &kinds));
    spec.kind = chosen.unwrap_or(spec.kind);
    if let Some(current) = &status.adapter {
        let adapters = model.machine.adapters.iter().map(|name| (name.clone(), name.clone()));
        if let Some(name) = row(ui, "Adapter", |ui| menu(ui, "The GPU and its backend", current, adapters)) {
            (spec.kind, adapter) = (EngineKind::Gpu, Some(name));
        }
    }
    engine_settings::show(ui, &mut spec, status.engine, status.rule);
    // Choosing the same engine again computes a wrong board afresh.
    if chosen.is_some() || spec != status.asked || adapter != status.asked_adapter {
        model.apply(Action::Do(Command::Engine { spec, adapter }));
    }
}

fn share(ui: &mut Ui, model: &mut Model) {
    ui.horizontal(|ui| {
        model.button(ui, "Copy as command", Action::CopyCommand);
        model.button(ui, "Save picture", Action::Browse(Purpose::Picture));
    });
    ui.horizontal(|ui| {
        model.button(ui, "Record GIF", Action::Browse(Purpose::Recording));
        ui.add(egui::DragValue::new(&mut model.form.frames).range(1..=10_000).suffix(" frames"))
            .on_hover_text("The length of the recording");
        ui.add(egui::DragValue::new(&mut model.form.every).range(1..=1_000_000).prefix("× "))
            .on_hover_text("Generations from one frame to the next");
    });
}
