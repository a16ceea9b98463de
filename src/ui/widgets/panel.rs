//! The side panel.

use super::controls::{field, menu, named_menu, row};
use crate::playback::{AtEnd, Command};
use crate::render::{Palette, View};
use crate::rule::spelling::NAMED_RULES;
use crate::ui::action::{Action, Purpose, Switch};
use crate::ui::form::Family;
use crate::ui::model::Model;
use crate::ui::stamps::STAMPS;
use crate::ui::survey::SurveyAction;
use crate::ui::tools::Tool;
use crate::{BarrierRule, Cell, Edges, EngineKind, Fill, Fuse, Rule, Size, Skip};
use egui::{Button, RichText, Slider, Ui};

const PRESET_SIDES: [u32; 10] = [64, 256, 1024, 2048, 4096, 8192, 16384, 32768, 65536, 131_072];

pub(super) fn show(ui: &mut Ui, model: &mut Model) {
    ui.horizontal(|ui| {
        model.button(ui, "Open", Action::Browse(Purpose::Open));
        model.button(ui, "Save", Action::Save);
        model.button(ui, "Save as", Action::Browse(Purpose::Save));
        model.button(ui, "Help", Action::Toggle(Switch::Help));
    });
    ui.columns(2, |columns| {
        for (ui, (title, is_census)) in columns.iter_mut().zip([("Board", false), ("Census", true)]) {
            let is_shown = model.survey.is_shown == is_census;
            let tab = ui
                .add_sized([ui.available_width(), 22.0], Button::selectable(is_shown, title).frame_when_inactive(true));
            let hint =
                if is_census { "Count what has grown on the board (K)" } else { "Make, change and view the board" };
            if tab.on_hover_text(hint).clicked() && !is_shown {
                model.apply(Action::Survey(SurveyAction::ShowOrHide));
            }
        }
    });
    if model.survey.is_shown {
        return super::census::show(ui, model);
    }
    type Section = (&'static str, bool, fn(&mut Ui, &mut Model));
    let sections: [Section; 6] = [
        ("New board", true, new_board),
        ("Rule", true, rule),
        ("Engine", true, engine),
        ("Edit", true, edit),
        ("View", true, view),
        ("Share", false, share),
    ];
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (title, is_open, content) in sections {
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
    let views: Vec<View> = View::ALL.iter().copied().filter(|view| view.suits(model.status.rule)).collect();
    let view = row(ui, "Colour by", |ui| named_menu(ui, "What colour means (V)", model.view(), &views));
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
    let (kind, adapter, fuse, skip) = (status.asked_engine, status.asked_adapter.clone(), status.fuse, status.skip);
    let suits = |kind: &EngineKind| kind.suits(status.rule, status.edges);
    let kinds: Vec<EngineKind> = EngineKind::ALL.iter().copied().filter(suits).collect();
    let chosen = row(ui, "Engine", |ui| named_menu(ui, "Switches the engine and keeps the board", kind, &kinds));
    let mut command = chosen.map(|kind| Command::Engine { kind, adapter: adapter.clone(), fuse, skip });
    if let Some(current) = &status.adapter {
        let adapters = model.machine.adapters.iter().map(|name| (name.clone(), name.clone()));
        let chosen = row(ui, "Adapter", |ui| menu(ui, "The GPU and its backend", current, adapters));
        command =
            command.or(chosen.map(|name| Command::Engine { kind: EngineKind::Gpu, adapter: Some(name), fuse, skip }));
        let name = |fuse: Fuse| {
            if let Fuse::Depth(depth) = fuse {
                format!("{depth} generations a pass")
            } else {
                format!("{fuse:?}").to_lowercase()
            }
        };
        let fuses =
            [Fuse::Off, Fuse::Auto, Fuse::Depth(3), Fuse::Depth(7), Fuse::Depth(15)].map(|fuse| (name(fuse), fuse));
        let chosen = row(ui, "Fusing", |ui| {
            menu(ui, "Several Life generations in one GPU pass; it pays at high speeds", &name(fuse), fuses)
        });
        command = command.or(chosen.map(|fuse| Command::Engine { kind, adapter: adapter.clone(), fuse, skip }));
    }
    if status.engine.can_skip(status.rule) {
        let hint = "Whether to leave out the tiles that stand still or blink; the cells are the same either way";
        let chosen = row(ui, "Skipping", |ui| named_menu(ui, hint, skip, Skip::ALL));
        command = command.or(chosen.map(|skip| Command::Engine { kind, adapter, fuse, skip }));
    }
    if let Some(command) = command {
        model.apply(Action::Do(command));
    }
    ui.horizontal(|ui| {
        model.checkbox(ui, "Compare", model.status.verification.is_some(), Action::ToggleCompare);
        ui.add_enabled_ui(model.status.verification.is_some(), |ui| {
            model.switch(ui, "Side by side", Switch::SideBySide)
        });
    });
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
