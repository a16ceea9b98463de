//! Supplies the plain English in which the widgets describe boards, rules, views and the zoom. A
//! *view* decides what the colours on the board show.

use crate::Symmetry;
use crate::render::View;
use crate::rule::names::NAMED_RULES;
use crate::rule::{LargerThanLifeRule, Shape, States};
use crate::{BarrierRule, Edges, LifeRule, Rule, Size};
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum HelpPage {
    #[default]
    Keys,
    Colours,
    Rules,
}

/// Returns the name of a kind of edges, for a drop-down list.
pub(super) fn edges(edges: Edges) -> &'static str {
    match edges {
        Edges::Wrap => "wrapped, as a torus",
        Edges::Dead => "dead",
        Edges::Unbounded => "none, an unbounded plane",
    }
}

/// Describes a board's size and edges. `size` is `None` on the unbounded plane.
pub(super) fn board(size: Option<Size>, edges: Edges) -> String {
    match size {
        None => "an unbounded plane".into(),
        Some(size) if edges == Edges::Wrap => format!("a {size} torus"),
        Some(size) => format!("a {size} board with dead edges"),
    }
}

/// Returns the short name of a view.
pub(super) fn view(view: View) -> &'static str {
    match view {
        View::Density => "Density",
        View::Activity => "Activity",
        View::Age => "Age",
        View::Trails => "Trails",
        View::DeathTime => "Turn of death",
        View::Pass => "GPU passes",
    }
}

/// Explains what a view shows, for tooltips and the help dialog.
pub(super) fn view_in_full(view: View) -> &'static str {
    match view {
        View::Density => "Up close, the live cells. From afar, how crowded each place is.",
        View::Activity => {
            "What has changed in the last two generations glows. What stands still or only blinks stays dim."
        }
        View::Age => {
            "How long each cell has been alive. New cells are bright, and old ash recedes."
        }
        View::Trails => {
            "Live cells are bright, and a cell that has died fades out, so that gliders draw their paths."
        }
        View::DeathTime => {
            "The turn in which each cell of a flood died, and which cells it can never reach."
        }
        View::Pass => {
            "For Life, the texture that the GPU reads beside the one that it writes. For a flood, the pass that killed each cell, beside the turns that a search needs."
        }
    }
}

/// Returns every rule that has a name, together with that name.
pub(super) fn named_rules() -> impl Iterator<Item = (&'static str, Rule)> {
    static RULES: LazyLock<Vec<(&str, Rule)>> = LazyLock::new(|| {
        let life = NAMED_RULES.iter().map(|named| {
            (
                named.name,
                named.rule.parse().expect("a named rule is a rule"),
            )
        });
        life.chain(
            BarrierRule::ALL
                .iter()
                .map(|&rule| (rule.name(), Rule::Barrier(rule))),
        )
        .collect()
    });
    RULES.iter().copied()
}

/// Returns the density of soup at which a rule is worth watching, if the rule is in the table of
/// named rules.
pub(super) fn suggested_density(rule: Rule) -> Option<f64> {
    NAMED_RULES
        .iter()
        .find(|named| Some(named.name) == rule_name(rule))
        .map(|named| named.density)
}

pub(super) fn rule_name(rule: Rule) -> Option<&'static str> {
    named_rules()
        .find(|&(_, named)| named == rule)
        .map(|(name, _)| name)
}

/// Lists the neighbour counts at which a live cell survives or a dead one is born, such as "2 or 3"
/// or "3, 6, 7 or 8". Returns `None` if there are none.
fn counts(rule: LifeRule, is_alive: bool) -> Option<String> {
    let counts: Vec<String> = (0..=8)
        .filter(|&count| rule.next(is_alive, count))
        .map(|count| count.to_string())
        .collect();
    let (last, others) = counts.split_last()?;
    Some(if others.is_empty() {
        last.clone()
    } else {
        format!("{} or {last}", others.join(", "))
    })
}

/// Describes a rule that depends only on how many of a cell's `neighbours` are alive.
fn counting_rule(rule: LifeRule, neighbours: u8) -> String {
    let born =
        |counts| format!("A cell is born with {counts} of its {neighbours} neighbours alive");
    let birth = counts(rule, false).map_or("No cell is ever born".into(), born);
    let survival = counts(rule, true).map_or("none survives".into(), |counts| {
        format!("a live one survives with {counts}")
    });
    format!("{birth}, and {survival}.")
}

/// Returns the name of the shape of a Larger than Life neighbourhood.
pub(super) fn shape(shape: Shape) -> &'static str {
    match shape {
        Shape::Square => "square",
        Shape::Diamond => "diamond",
        Shape::Circle => "circle",
    }
}

/// Describes birth and survival under a Larger than Life rule.
fn larger_than_life_rule(rule: LargerThanLifeRule) -> String {
    let LargerThanLifeRule {
        range,
        birth,
        survival,
        ..
    } = rule;
    let shape = shape(rule.shape);
    let itself = if rule.counts_itself {
        "with"
    } else {
        "without"
    };
    format!(
        "A cell counts the live ones in a {shape} that reaches {range} each way, {itself} itself. \
         It is born with {} to {}, and survives with {} to {}.",
        birth[0], birth[1], survival[0], survival[1]
    )
}

/// Describes the dying states of a rule that has them.
fn dying(states: States) -> String {
    let time = match states.last_age {
        1 => "a generation".into(),
        generations => format!("{generations} generations"),
    };
    format!(
        "A cell that dies lingers for {time}, as no one's neighbour, and nothing is born there."
    )
}

/// Explains in a sentence or two how a rule works.
pub(super) fn rule_in_full(rule: Rule) -> String {
    const FLOOD: &str = "In each turn, a live cell that touches a dead one dies";
    match rule {
        Rule::Life(rule) => counting_rule(rule, 8),
        Rule::Map(rule) => match rule.counts() {
            Some(counts) => counting_rule(counts, rule.neighbourhood().size()),
            None => "Birth and survival depend on where the live neighbours are, and not only on how many. \
                     A letter after a count names one arrangement; a minus leaves it out."
                .into(),
        },
        Rule::Generations(rule) => format!("{} {}", rule_in_full(rule.two_state.into()), dying(rule.states)),
        Rule::LargerThanLife(rule) if rule.states == States::TWO => larger_than_life_rule(rule),
        Rule::LargerThanLife(rule) => format!("{} {}", larger_than_life_rule(rule), dying(rule.states)),
        Rule::Barrier(BarrierRule::Standard) => {
            format!("{FLOOD}. Walls stop it; a wall dies only if eight walls enclose it.")
        }
        Rule::Barrier(BarrierRule::Porous) => format!("{FLOOD}, and so does a wall that is not on the edge."),
        Rule::Barrier(BarrierRule::Smother) => {
            format!("{FLOOD}. Walls stop it; whatever eight walls enclose dies too.")
        }
    }
}

/// Describes a scale in pixels per cell, as in "4 px a cell" or "16 cells a px".
pub(super) fn zoom(scale: f64) -> String {
    let figure = |value: f64| match value {
        ..9.95 => format!("{value:.1}").replace(".0", ""),
        ..1e5 => format!("{value:.0}"),
        _ => format!("{value:.0e}"),
    };
    if scale >= 0.95 {
        format!("{} px a cell", figure(scale))
    } else {
        format!("{} cells a px", figure(1.0 / scale))
    }
}

/// Capitalises a message, which starts in lower case so that it can follow a file name or
/// "soupglass:". A first word with anything but lower-case letters is left alone, because it may be
/// a path.
pub(crate) fn as_sentence(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    if first_word.is_empty() || !first_word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return text.into();
    }
    text[..1].to_ascii_uppercase() + &text[1..]
}

/// Describes a symmetry, after Catagolue's name for it.
pub(crate) fn symmetry(symmetry: Symmetry) -> String {
    use Symmetry::*;
    let description = match symmetry {
        C1 => return "none".into(),
        C2_1 | C2_2 | C2_4 => "half turn",
        C4_1 | C4_4 => "quarter turn",
        D2Plus1 | D2Plus2 => "one mirror",
        D2X => "one diagonal mirror",
        D4Plus1 | D4Plus2 | D4Plus4 => "two mirrors",
        D4X1 | D4X4 => "two diagonal mirrors",
        D8_1 | D8_4 => "four mirrors",
    };
    format!("{symmetry}: {description}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_told_in_sentences() {
        let told = |rule: &str| rule_in_full(rule.parse().unwrap());
        assert_eq!(
            told("Life"),
            "A cell is born with 3 of its 8 neighbours alive, and a live one survives with 2 or 3."
        );
        assert_eq!(
            told("B245/S"),
            "A cell is born with 2, 4 or 5 of its 8 neighbours alive, and none survives."
        );
    }
}
