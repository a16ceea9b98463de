//! Shows the "New board", "Size and edges" and "Go to a position" dialogs. All three keep their
//! fields in a `Form`, and stay open with a message if those fields are invalid.

use super::controls::{Actions, Control, entered_field, explain, menu, named_menu, row};
use super::tokens::{GAP, WARNING};
use crate::Symmetry;
use crate::error::refuse;
use crate::playback::{Command, Reshape};
use crate::rule::Family;
use crate::ui::action::Action;
use crate::ui::form::{Form, default_rule};
use crate::ui::model::Model;
use crate::ui::words;
use crate::ui::words::as_sentence;
use crate::{Edges, Fill, Recipe, Result, Size};
use egui::{Slider, Ui};

/// The width of the dialogs, which lets the buttons for the four families of rules stand side by side.
const WIDTH: f32 = 490.0;
const PRESET_SIDES: [u32; 10] = [
    64, 256, 1024, 2048, 4096, 8192, 16384, 32768, 65536, 131_072,
];

/// Returns a slider for a share from 0 to 1, which is shown and typed as a percentage.
fn percent(share: &mut f64) -> Slider<'_> {
    let parse = |text: &str| {
        text.trim()
            .trim_end_matches('%')
            .parse::<f64>()
            .ok()
            .map(|percent| percent / 100.0)
    };
    let show = |share: f64, _| format!("{}%", (share * 1e6).round() / 1e4);
    Slider::new(share, 0.0..=1.0)
        .custom_formatter(show)
        .custom_parser(parse)
        .clamping(egui::SliderClamping::Edits)
}

/// Shows a dialog's last row, with a button labelled `verb` and Cancel. That button or Enter calls
/// `action` on the form. If it fails, the dialog stays open and shows the reason. `is_entered` says
/// that Enter was pressed in a field.
fn submit_row(
    ui: &mut Ui,
    actions: &mut Actions,
    form: &mut Form,
    verb: &str,
    is_entered: bool,
    action: impl FnOnce(&Form) -> Result<Action>,
) {
    if let Some(error) = &form.error {
        ui.colored_label(WARNING, as_sentence(error));
    }
    ui.add_space(GAP);
    let is_unfocused = ui.memory(|memory| memory.focused().is_none());
    let is_entered =
        is_entered || is_unfocused && ui.input(|input| input.key_pressed(egui::Key::Enter));
    ui.horizontal(|ui| {
        if ui
            .add(Control::new(verb).main())
            .on_hover_text(format!("{verb} (Enter)"))
            .clicked()
            || is_entered
        {
            match action(form) {
                Ok(action) => {
                    actions.push(Action::CloseDialog);
                    actions.push(action);
                }
                Err(error) => form.error = Some(error.to_string()),
            }
        }
        actions.button(ui, "Cancel", Action::Escape);
    });
}

/// Shows the size field and the preset sizes that fit in memory. Returns whether Enter was pressed
/// in the field.
fn size_row(ui: &mut Ui, form: &mut Form, model: &Model) -> bool {
    row(ui, "Size", |ui| {
        let is_entered = entered_field(
            ui,
            &mut form.size,
            120.0,
            "N or WxH",
            "In cells, such as 4096 or 1920x1080",
        );
        let shape = ui
            .button("Window's shape")
            .on_hover_text("Keep the number of cells, and fill the window with them");
        if shape.clicked() {
            form.error = form
                .take_shape_of(model.viewport.size)
                .err()
                .map(|error| error.to_string());
        }
        // Each cell needs its bits in two buffers, one bit for a checkpoint and one to spare.
        let bits = u128::from(2 * form.rule.requirements().planes() + 2);
        let fitting = PRESET_SIDES.into_iter().filter(|&side| {
            Size::square(side).packed_bytes() * bits <= model.machine.free_memory.into()
        });
        let presets = fitting.map(|side| (Size::square(side).to_string(), side));
        if let Some(side) = menu(ui, "Sizes that this machine holds", "Presets", presets) {
            form.size = side.to_string();
        }
        is_entered
    })
}

/// Shows the field for the rule, and the named rules of its family. Returns whether Enter was
/// pressed in the field.
fn rule_row(ui: &mut Ui, form: &mut Form) -> bool {
    row(ui, "Rule", |ui| {
        let hint = "A rule such as B36/S23 or 345/2/4, or a name";
        let is_entered = entered_field(ui, &mut form.rule_text, 220.0, "rule", hint);
        if let Some(typed) = form
            .rule_text
            .parse()
            .ok()
            .filter(|&typed| typed != form.rule)
        {
            form.choose_rule(typed);
        }
        let of_family =
            words::named_rules().filter(|&(_, rule)| rule.family() == form.rule.family());
        let choices = of_family.map(|(name, rule)| (name.to_owned(), rule));
        let name = words::rule_name(form.rule).unwrap_or("Named rules");
        if let Some(rule) = menu(ui, &words::rule_in_full(form.rule), name, choices) {
            form.choose_rule(rule);
            form.rule_text = rule.to_string();
        }
        is_entered
    })
}

fn edges_row(ui: &mut Ui, form: &mut Form) {
    let choices = Edges::ALL
        .iter()
        .map(|&edges| (words::edges(edges).to_owned(), edges));
    let chosen = row(ui, "Edges", |ui| {
        menu(
            ui,
            "What lies beyond the board",
            words::edges(form.edges),
            choices,
        )
    });
    form.edges = chosen.unwrap_or(form.edges);
}

fn symmetry_row(ui: &mut Ui, form: &mut Form) {
    let choices = Symmetry::ALL
        .iter()
        .map(|&symmetry| (words::symmetry(symmetry), symmetry));
    let hint = "A symmetric board stays symmetric, like a kaleidoscope";
    let chosen = row(ui, "Symmetry", |ui| {
        menu(ui, hint, &words::symmetry(form.symmetry), choices)
    });
    form.symmetry = chosen.unwrap_or(form.symmetry);
}

/// Shows the sliders for a random fill: the chance of a live cell or, under barrier death, the
/// chances of a wall and of a dead cell.
fn chances(ui: &mut Ui, form: &mut Form) {
    if form.rule.family() != Family::Barrier {
        row(ui, "Alive", |ui| {
            ui.add(percent(&mut form.density))
                .on_hover_text("The chance that a cell is alive")
        });
        return;
    }
    let hint = "The chance that a cell is a wall; above 59% they seal the flood in";
    row(ui, "Walls", |ui| {
        ui.add(percent(&mut form.barriers)).on_hover_text(hint)
    });
    let by_default = form
        .recipe()
        .map_or(0.0, |recipe| 1.0 - recipe.density_or_default());
    let mut dead = form.dead_share.unwrap_or(by_default);
    let slider = percent(&mut dead).logarithmic(true).smallest_positive(1e-6);
    if row(ui, "Dead", |ui| {
        ui.add(slider)
            .on_hover_text("The chance that any other cell starts dead")
    })
    .changed()
    {
        form.dead_share = Some(dead);
    }
}

pub(super) fn new_board(ui: &mut Ui, model: &Model, actions: &mut Actions, form: &mut Form) {
    ui.set_width(WIDTH);
    super::controls::heading(ui, "New board");
    let family = form.rule.family();
    row(ui, "Kind", |ui| {
        let kinds = [
            (Family::Life, "Life", "Conway's Life and its relatives"),
            (
                Family::Generations,
                "Generations",
                "Cells that take their time to die, and leave trails",
            ),
            (
                Family::LargerThanLife,
                "Larger than Life",
                "Cells that count hundreds of neighbours",
            ),
            (
                Family::Barrier,
                "Barrier death",
                "A flood of death that stops at walls",
            ),
        ];
        for (kind, name, hint) in kinds {
            if ui
                .add(Control::new(name).on(family == kind))
                .on_hover_text(hint)
                .clicked()
                && family != kind
            {
                form.choose_rule(default_rule(kind));
                form.rule_text = form.rule.to_string();
            }
        }
    });
    let mut is_entered = rule_row(ui, form);
    is_entered |= size_row(ui, form, model);
    if family != Family::Barrier {
        edges_row(ui, form);
    }
    form.fill = row(ui, "Fill", |ui| {
        named_menu(ui, "How the board is filled", form.fill, Fill::ALL)
    })
    .unwrap_or(form.fill);
    symmetry_row(ui, form);
    ui.add_enabled_ui(form.fill == Fill::Random, |ui| chances(ui, form));
    row(ui, "Seed", |ui| {
        is_entered |= entered_field(
            ui,
            &mut form.seed,
            120.0,
            "seed",
            "The same seed always gives the same board",
        );
        if ui
            .button("Another")
            .on_hover_text("Draw another seed")
            .clicked()
        {
            form.seed = Recipe::fresh_seed().to_string();
        }
    });
    submit_row(ui, actions, form, "Create", is_entered, |form| {
        let recipe = form.recipe()?;
        recipe
            .check()
            .map(|()| Action::Do(Command::Generate(recipe)))
    });
}

pub(super) fn resize(ui: &mut Ui, model: &Model, actions: &mut Actions, form: &mut Form) {
    ui.set_width(WIDTH);
    super::controls::heading(ui, "Size and edges");
    explain(
        ui,
        &format!(
            "Now: {}. The pattern is kept, in the middle.",
            words::board(model.status.size, model.status.edges)
        ),
    );
    let fixed_edges = model.status.rule.requirements().fixed_edges;
    if fixed_edges.is_none() {
        edges_row(ui, form);
    }
    let edges = fixed_edges.unwrap_or(form.edges);
    let sized = ui.add_enabled_ui(edges != Edges::Unbounded, |ui| size_row(ui, form, model));
    submit_row(ui, actions, form, "Change", sized.inner, |form| {
        Ok(Action::Do(Command::Reshape(Reshape::Resize(
            form.size.parse()?,
            edges,
        ))))
    });
}

pub(super) fn go_to(ui: &mut Ui, model: &Model, actions: &mut Actions, form: &mut Form) {
    ui.set_width(WIDTH);
    super::controls::heading(ui, "Go to a position");
    let is_entered = row(ui, "Column, row", |ui| {
        let id = ui.next_auto_id();
        let is_entered = entered_field(
            ui,
            &mut form.position,
            200.0,
            "x, y",
            "As the status bar shows them under the pointer",
        );
        if !is_entered
            && ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.key_pressed(egui::Key::Escape))
        {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        is_entered
    });
    submit_row(ui, actions, form, "Go", is_entered, |form| {
        let [x, y] = form.position()?;
        if let Some(size) = model
            .status
            .size
            .filter(|size| !size.rect().contains(crate::board::Rect::cell(x, y)))
        {
            refuse!("that is not on the {size} board, whose top left is 0, 0");
        }
        Ok(Action::GoTo([x, y]))
    });
}
