//! Parses rules in the notations that people and other programs use, and Golly's suffix for a
//! bounded grid, as in `B3/S23:T100,50`. `Rule::from_str` and the file readers call it.
//!
//! Each family's parser returns `None` if the text is not in that family's notation, and
//! `Some(Err(_))` if it is but the rule is invalid.

use super::map::HexagonOrder;
use super::{
    GenerationsRule, LargerThanLifeRule, MapRule, Neighbourhood, Rule, States, TwoStateRule,
    hensel, names,
};
use crate::Result;
use crate::board::{Edges, Size};
use crate::error::refuse;

/// A variant of a two-state rule, such as LifeHistory, whose further states only mark cells. The
/// states with odd numbers are alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marking {
    /// The History variant, which has seven states.
    History,
    /// The Super variant, which has twenty-six states.
    Super,
}

/// Splits `HighLifeHistory` into the rule and its marking.
pub(crate) fn split_marking(text: &str) -> Option<(&str, Marking)> {
    if ["historicallife", "history"].contains(&names::plain(text).as_str()) {
        return Some(("Life", Marking::History));
    }
    // The base64 of a MAP may end in any word.
    if matches!(parse_two_state(text, HexagonOrder::BottomUp), Some(Ok(_))) {
        return None;
    }
    [("history", Marking::History), ("super", Marking::Super)]
        .into_iter()
        .find_map(|(word, marking)| {
            let (rule, ending) = text.split_at_checked(text.len().checked_sub(word.len())?)?;
            let rule = rule.trim_end_matches([' ', '-', '_']);
            (ending.eq_ignore_ascii_case(word) && !rule.is_empty()).then_some((rule, marking))
        })
}

/// Splits `B3/S23:T100,50` at its colon.
pub(crate) fn split_grid(text: &str) -> (&str, Option<&str>) {
    text.split_once(':')
        .map_or((text, None), |(rule, grid)| (rule, Some(grid)))
}

/// Parses a rule or a rule's name, without a grid. A History or Super variant gives the two-state
/// rule that it is based on.
pub(crate) fn parse_rule(text: &str) -> Result<Rule> {
    let text = text.trim();
    let Some((unmarked, marking)) = split_marking(text) else {
        return parse_unmarked(text);
    };
    let rule = parse_unmarked(unmarked)?;
    if rule.last_age() > 0 || rule.has_barriers() {
        refuse!("only a rule of two states has a {marking:?} form, and {rule} has more");
    }
    Ok(rule)
}

/// Parses a rule without a [`Marking`]. If no family accepts the text, the error says what it seems
/// to be.
fn parse_unmarked(text: &str) -> Result<Rule> {
    if let Ok(rule) = text.parse() {
        return Ok(Rule::Barrier(rule));
    }
    let compact: String = names::rule_of(text)
        .unwrap_or(text)
        .split_whitespace()
        .collect();
    let shown = text.escape_debug();
    let lower_case = compact.to_ascii_lowercase();
    let parsed = LargerThanLifeRule::parse(&lower_case)
        .or_else(|| parse_generations(&compact))
        .or_else(|| Some(parse_two_state(&compact, HexagonOrder::BottomUp)?.map(Rule::from)));
    match (parsed, other_family(&lower_case)) {
        (Some(parsed), _) => {
            parsed.map_err(|error| error.within(format_args!("invalid rule {shown}")))
        }
        (None, Some(family)) => refuse!("unsupported rule family: {family} ({shown})"),
        (None, None) if matches!(lower_case.as_bytes(), [b'b' | b's', b'0'..=b'9', ..]) => {
            refuse!("unknown rule {text:?}; write the counts of birth and survival as in B3/S23")
        }
        (None, None) if names::is_rule_table(text) => {
            refuse!(
                "unknown rule {text:?}: it is one of Golly's rule tables, which do not run here"
            )
        }
        (None, None) => refuse!(
            UnknownRuleName: "unknown rule {text:?}; the nearest names are {}; or write it by its counts, as in B3/S23",
            names::nearest(text).join(", ")
        ),
    }
}

/// Parses birth and survival lists, or a MAP. Returns `None` if `rule` is written as neither.
fn parse_two_state(rule: &str, order: HexagonOrder) -> Option<Result<TwoStateRule>> {
    let lower_case = rule.to_ascii_lowercase();
    let (lists, neighbourhood) = split_neighbourhood(&lower_case);
    let table = match birth_and_survival(lists) {
        Some((birth, survival)) => MapRule::from_lists(neighbourhood, birth, survival),
        None if lower_case.starts_with("map") && rule.len() > 8 => {
            MapRule::from_base_64(&rule[3..], order)
        }
        None => return None,
    };
    Some(table.map(TwoStateRule::from))
}

/// Parses a two-state rule with a number of states. Returns `None` if `rule` is not written so.
fn parse_generations(rule: &str) -> Option<Result<Rule>> {
    // The base64 of a two-state MAP may itself end in a slash and digits.
    if matches!(parse_two_state(rule, HexagonOrder::BottomUp), Some(Ok(_))) {
        return None;
    }
    let (two_state, count) = split_states(rule)?;
    let rule = parse_two_state(&two_state, HexagonOrder::TopDown)?;
    Some(rule.and_then(|two_state| {
        Ok(GenerationsRule {
            two_state,
            states: States::new(count)?,
        }
        .into())
    }))
}

/// Splits a rule such as `345/2/4`, `B2/S/C3H` or `g3b2s` into its two-state rule and its number of
/// states.
fn split_states(rule: &str) -> Option<(String, u32)> {
    let number = |text: &str| {
        let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
        Some((
            rest.to_owned(),
            text[..text.len() - rest.len()].parse().ok()?,
        ))
    };
    if let Some((rest, count)) = rule.strip_prefix(['g', 'G']).and_then(number) {
        return Some((rest.trim_start_matches(['/', '_']).into(), count));
    }
    let (lists, last) = rule.rsplit_once(['/', '_'])?;
    let (neighbourhood, count) = number(last.strip_prefix(['c', 'C', 'g', 'G']).unwrap_or(last))?;
    // In `B39/23` the last number is the survival list.
    let has_both_lists = lists.contains(['/', '_'])
        || lists.starts_with(['m', 'M'])
        || last.starts_with(char::is_alphabetic);
    let is_suffix = matches!(neighbourhood.as_str(), "" | "h" | "H" | "v" | "V");
    (has_both_lists && is_suffix).then(|| (lists.replace('_', "/") + &neighbourhood, count))
}

/// Splits off a final `h` or `v`, which selects the hexagonal or the von Neumann neighbourhood.
fn split_neighbourhood(rule: &str) -> (&str, Neighbourhood) {
    let suffixes = [
        ('h', Neighbourhood::Hexagonal),
        ('v', Neighbourhood::VonNeumann),
    ];
    let found = suffixes
        .into_iter()
        .find_map(|(suffix, neighbourhood)| Some((rule.strip_suffix(suffix)?, neighbourhood)));
    found.unwrap_or((rule, Neighbourhood::Moore))
}

/// Splits a lower-case rule such as `b3/s23`, `s23b3` or `23/3` into its birth and survival lists.
fn birth_and_survival(rule: &str) -> Option<(&str, &str)> {
    let halves = |rest, letter| match str::split_once(rest, letter) {
        Some((first, second)) => (first.strip_suffix(['/', '_']).unwrap_or(first), second),
        None => rest.split_once('/').unwrap_or((rest, "")),
    };
    let (birth, survival) = if let Some(rest) = rule.strip_prefix('b') {
        halves(rest, 's')
    } else {
        let (survival, birth) = rule
            .strip_prefix('s')
            .map(|rest| halves(rest, 'b'))
            .or_else(|| rule.split_once('/'))?;
        (birth.strip_prefix('b').unwrap_or(birth), survival)
    };
    (hensel::is_list(birth) && hensel::is_list(survival)).then_some((birth, survival))
}

/// Names the family of a rule that is well formed but not supported, for the error message.
fn other_family(rule: &str) -> Option<&'static str> {
    let made_of = |letters: &str| {
        rule.chars()
            .all(|c| c.is_ascii_digit() || letters.contains(c))
    };
    let numbered = |letter: char| {
        rule.strip_prefix(letter)
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    Some(match () {
        _ if !rule.contains(|c: char| c.is_ascii_digit()) => return None,
        _ if rule.contains('|') => "alternating rules",
        _ if rule.starts_with('m') && rule.split([',', ';']).count() >= 16 => "Margolus",
        _ if rule.starts_with("2pca4") => "partitioned",
        _ if numbered('r') && (rule.contains(',') || made_of("rsabcdeftz"))
            || numbered('g') && rule.contains('r') =>
        {
            "higher-range outer-totalistic, with other counts or neighbours than in R5,C0,M1,S34..58,B34..45,NM"
        }
        _ if numbered('w') && made_of("w") => "one-dimensional Wolfram",
        _ if rule.ends_with('h') && made_of("bsgc/_-omph") => "isotropic hexagonal",
        _ if rule.ends_with(['l', 'e', 'v']) && rule.contains('l') && made_of("bsgc/_xyzlev") => {
            "triangular"
        }
        _ => return None,
    })
}

/// Parses the grid that follows a rule's colon, such as `T100,50` or `P64`. Returns `None` for the
/// unbounded plane.
pub(crate) fn parse_grid(text: &str) -> Result<Option<(Size, Edges)>> {
    let grid: String = text.to_ascii_uppercase().split_whitespace().collect();
    let shown = grid.escape_debug();
    let unsupported = |topology: &str| {
        refuse!(
            "unsupported topology: {topology} (:{shown}); only a torus (:T) and a plane (:P) run here"
        )
    };
    let edges = match grid.chars().next() {
        None => return Ok(None),
        Some('T') if grid.contains(['+', '-']) => return unsupported("shifted torus"),
        Some('T') => Edges::Wrap,
        Some('P') => Edges::Dead,
        Some('K') => return unsupported("Klein bottle"),
        Some('C') => return unsupported("cross-surface"),
        Some('S') => return unsupported("sphere"),
        Some(_) => refuse!("unknown grid :{shown}; write :Tw,h for a torus or :Pw,h for a plane"),
    };
    let (width, height) = grid[1..]
        .split_once(',')
        .unwrap_or((&grid[1..], &grid[1..]));
    let shape = if edges == Edges::Wrap {
        "tube"
    } else {
        "strip"
    };
    match (width.parse(), height.parse()) {
        (Ok(0), Ok(0)) => Ok(None),
        (Ok(0), Ok(_)) => refuse!(
            HalfInfiniteGrid: "unsupported topology: {shape} of infinite width (:{shown}); it needs a finite board size"
        ),
        (Ok(_), Ok(0)) => refuse!(
            HalfInfiniteGrid: "unsupported topology: {shape} of infinite height (:{shown}); it needs a finite board size"
        ),
        (Ok(width), Ok(height)) => Ok(Some((Size::checked(width, height)?, edges))),
        _ => refuse!("invalid grid :{shown}; write :Tw,h for a torus or :Pw,h for a plane"),
    }
}
