//! Shows the side panel's Rule page, which is the rule editor. Every control is drawn from the
//! board's rule in each frame, so the switches, the numbers and the rule's text always agree.

use super::controls::{
    Actions, Control, entered_field, explain, field, menu, row, section, set_name,
};
use super::tokens::{ACCENT, BRIGHT, FAINT, GAP, SMALL_GAP};
use crate::rule::editing::Condition;
use crate::rule::{MAX_RANGE, Shape, Stencil, TwoStateRule, names};
use crate::ui::action::{Action, RuleAction};
use crate::ui::model::Model;
use crate::ui::words;
use crate::{LargerThanLifeRule, Result, Rule};
use egui::{Button, DragValue, RichText, Stroke, Ui, vec2};
use std::ops::RangeInclusive;

/// The text of the page's fields.
#[derive(Default)]
pub(crate) struct RulePage {
    text: String,
    /// The rule that `text` was last written from.
    rule: Option<Rule>,
    search: String,
}

/// Asks for `rule`, or shows why it is no rule.
fn choose(actions: &mut Actions, rule: Result<Rule>) {
    actions.push(match rule {
        Ok(rule) => Action::Rule(RuleAction::Set(rule)),
        Err(error) => Action::ShowError(error.to_string()),
    });
}

pub(super) fn show(ui: &mut Ui, model: &Model, actions: &mut Actions, page: &mut RulePage) {
    let rule = model.rule();
    if page.rule.replace(rule) != Some(rule) {
        page.text = rule.to_string();
    }
    let hint = "A rule such as B36/S23, B2-a/S12, B2/S34H or 345/2/4, or a name. Enter applies it to this board";
    if entered_field(ui, &mut page.text, ui.available_width(), "B3/S23", hint) {
        choose(actions, page.text.parse());
    }
    // These buttons are pressed again and again, so nothing that changes its height is above them.
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = SMALL_GAP;
        ui.spacing_mut().button_padding.x = SMALL_GAP;
        let can_change = rule.stencil().is_some();
        actions.control(
            ui,
            Control::new("Surprise me").enabled(can_change),
            Action::Rule(RuleAction::Surprise),
        );
        actions.control(
            ui,
            Control::new("Mutate").enabled(can_change),
            Action::Rule(RuleAction::Mutate),
        );
        actions.control(
            ui,
            Control::new("Back").enabled(model.rules.previous(rule).is_some()),
            Action::Rule(RuleAction::Back),
        );
    });
    if let Some(stencil) = rule.stencil() {
        match stencil {
            Stencil::ThreeByThree(two_state) => switches(ui, actions, two_state),
            Stencil::LargerThanLife(larger) => limits(ui, actions, larger),
        }
        states_and_range(ui, actions, rule);
    }
    explain(ui, &words::rule_in_full(rule));
    section(ui, "Named rules", |ui| {
        named_rules(ui, actions, rule, &mut page.search)
    });
}

/// Shows a switch for each count of neighbours, in a row for births and a row for survivals. A
/// switch that holds for only some arrangements of the neighbours has a coloured frame.
fn switches(ui: &mut Ui, actions: &mut Actions, rule: TwoStateRule) {
    for (is_survival, title, noun) in [
        (false, "Born with", "Birth"),
        (true, "Survives with", "Survival"),
    ] {
        ui.label(title);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = SMALL_GAP;
            ui.spacing_mut().button_padding.x = 0.0;
            let side = (ui.available_width() - 8.0 * ui.spacing().item_spacing.x) / 9.0;
            for count in 0..=rule.neighbourhood().size() {
                let condition = Condition { is_survival, count };
                let (outcome, name) = (rule.outcome(condition), format!("{noun} with {count}"));
                let mut button = Button::selectable(outcome == Some(true), count.to_string())
                    .frame_when_inactive(true);
                let mut hint = format!("{name} live neighbours");
                if outcome.is_none() {
                    button = button.stroke(Stroke::new(1.5, ACCENT));
                    hint += ", now only in some arrangements";
                }
                let response = ui.add_sized(vec2(side, side), button).on_hover_text(hint);
                set_name(&response, &name);
                if response.clicked() {
                    actions.push(Action::Rule(RuleAction::Toggle(condition)));
                }
            }
        });
    }
}

/// Shows a number that can be dragged or typed, and returns its new value once that is final. A rule
/// for every value on the way would start an engine each, and could lose dying states.
fn number(ui: &mut Ui, value: u32, range: RangeInclusive<u32>, hint: &str) -> Option<u32> {
    let id = ui.next_auto_id().with("dragged value");
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or(value);
    let response = ui
        .add(
            DragValue::new(&mut shown)
                .range(range)
                .speed(0.1)
                .update_while_editing(false),
        )
        .on_hover_text(hint);
    set_name(&response, hint);
    if response.dragged() {
        ui.data_mut(|data| data.insert_temp(id, shown));
        return None;
    }
    ui.data_mut(|data| data.remove::<u32>(id));
    (shown != value).then_some(shown)
}

/// Shows the limits and the shape of a Larger than Life rule.
fn limits(ui: &mut Ui, actions: &mut Actions, before: LargerThanLifeRule) {
    let (mut rule, area) = (before, before.area());
    for (title, noun, [least, most]) in [
        ("Born with", "birth", &mut rule.birth),
        ("Survives", "survival", &mut rule.survival),
    ] {
        row(ui, title, |ui| {
            *least = number(
                ui,
                *least,
                0..=*most,
                &format!("The fewest live cells for {noun}"),
            )
            .unwrap_or(*least);
            ui.label("to");
            *most = number(
                ui,
                *most,
                *least..=area,
                &format!("The most live cells for {noun}"),
            )
            .unwrap_or(*most);
            ui.label(format!("of {area}"));
        });
    }
    let shapes = [Shape::Square, Shape::Diamond, Shape::Circle]
        .map(|shape| (words::shape(shape).to_owned(), shape));
    if let Some(shape) = row(ui, "Shape", |ui| {
        menu(
            ui,
            "The shape of the neighbourhood",
            words::shape(rule.shape),
            shapes,
        )
    }) {
        rule.shape = shape;
        let area = rule.area();
        [rule.birth, rule.survival] =
            [rule.birth, rule.survival].map(|limits| limits.map(|limit| limit.min(area)));
    }
    ui.checkbox(&mut rule.counts_itself, "A cell counts itself");
    if rule != before {
        choose(actions, Rule::from_stencil(rule.into(), rule.states));
    }
}

fn states_and_range(ui: &mut Ui, actions: &mut Actions, rule: Rule) {
    let requirements = rule.requirements();
    ui.horizontal(|ui| {
        ui.label("States");
        let hint = "The number of states. With more than 2, a cell takes generations to die";
        if let Some(count) = number(ui, requirements.states.count(), 2..=256, hint) {
            choose(actions, rule.with_states(count));
        }
        ui.add_space(GAP);
        ui.label("Range");
        let hint = "How far the neighbourhood reaches. Above 1, the rule is Larger than Life";
        if let Some(range) = number(ui, requirements.range, 1..=MAX_RANGE, hint) {
            choose(actions, rule.with_range(range));
        }
    });
}

/// Shows the search field, and a list of the rules that it finds. Enter chooses the first.
fn named_rules(ui: &mut Ui, actions: &mut Actions, present: Rule, search: &mut String) {
    let response = field(
        ui,
        search,
        ui.available_width(),
        "Search by name or rule",
        "Several hundred rules have names",
    );
    let found = names::search(search);
    match found.first() {
        None => explain(ui, "No rule has such a name."),
        Some((_, text))
            if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) =>
        {
            choose(actions, text.parse())
        }
        Some(_) => {}
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for (name, text) in found {
        let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
        // Only the rows in sight are parsed.
        if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
            ui.allocate_space(size);
            continue;
        }
        let (rule, short) = (
            text.parse::<Rule>(),
            if text.len() + name.len() < 30 && text != name {
                text
            } else {
                ""
            },
        );
        let button = Button::selectable(rule == Ok(present), name)
            .right_text(RichText::new(short).color(if rule == Ok(present) {
                BRIGHT
            } else {
                FAINT
            }))
            .truncate()
            .min_size(size);
        if ui.add(button).on_hover_text(text).clicked() {
            choose(actions, rule);
        }
    }
}
