//! How people and programs write rules and grids.

use super::map::HexagonOrder;
use super::{GenerationsRule, LargerThanLifeRule, MapRule, Neighbourhood, Rule, States, TwoStateRule, hensel};
use crate::Result;
use crate::board::{Edges, Size};
use crate::error::refuse;

pub(crate) struct NamedRule {
    pub name: &'static str,
    pub rule: &'static str,
    /// A share of live cells from which it is worth watching. Only the window's dialog offers it.
    pub density: f64,
}

const fn named(name: &'static str, rule: &'static str, density: f64) -> NamedRule {
    NamedRule { name, rule, density }
}

pub(crate) const NAMED_RULES: &[NamedRule] = &[
    named("Life", "B3/S23", 0.5),
    named("HighLife", "B36/S23", 0.5),
    named("Day & Night", "B3678/S34678", 0.5),
    named("Seeds", "B2/S", 0.02),
    named("Life without Death", "B3/S012345678", 0.02),
    named("Maze", "B3/S12345", 0.03),
    named("Mazectric", "B3/S1234", 0.03),
    named("Coral", "B3/S45678", 0.26),
    named("Diamoeba", "B35678/S5678", 0.5),
    named("Anneal", "B4678/S35678", 0.5),
    named("Morley", "B368/S245", 0.5),
    named("Replicator", "B1357/S1357", 0.0005),
    named("2x2", "B36/S125", 0.5),
    named("34 Life", "B34/S34", 0.1),
    named("DryLife", "B37/S23", 0.5),
    named("Pedestrian Life", "B38/S23", 0.5),
    named("tlife", "B3/S2-i34q", 0.5),
    named("Just Friends", "B2-a/S12", 0.2),
    named("Salad", "B2i34c/S2-i3", 0.5),
    named("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", 0.5),
    named("Hexagonal Life", "B2/S34H", 0.3),
    named("Brian's Brain", "/2/3", 0.2),
    named("Star Wars", "345/2/4", 0.2),
    named("Banners", "2367/3457/5", 0.2),
    named("Bloomerang", "234/34678/24", 0.3),
    named("Caterpillars", "124567/378/4", 0.3),
    named("Cooties", "23/2/8", 0.1),
    named("Fireworks", "2/13/21", 0.02),
    named("Frogs", "12/34/3", 0.3),
    named("Lava", "12345/45678/8", 0.3),
    named("Lines", "012345/458/3", 0.3),
    named("Spirals", "2/234/5", 0.1),
    named("Sticks", "3456/2/6", 0.2),
    named("Transers", "345/26/5", 0.2),
    named("Xtasy", "1456/2356/16", 0.1),
    named("Bugs", "R5,C0,M1,S34..58,B34..45,NM", 0.5),
    named("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", 0.47),
    named("Globe", "R8,C0,M0,S163..223,B74..252,NM", 0.3),
    named("Gnarl", "R1,C0,M1,S1..1,B1..1,NN", 0.0003),
    named("Majority", "R4,C0,M1,S41..81,B41..81,NM", 0.5),
    named("Majorly", "R7,C0,M1,S113..225,B113..225,NM", 0.5),
    named("ModernArt", "R10,C255,M1,S2..3,B3..3,NM", 0.0004),
    named("Waffle", "R7,C0,M1,S100..200,B75..170,NM", 0.295),
];

/// Lower case, with only letters and digits left, and no "and".
fn plain_name(text: &str) -> String {
    text.to_ascii_lowercase().replace("and", "").chars().filter(char::is_ascii_alphanumeric).collect()
}

/// Whether a rule, with or without a grid, is Life with extra states that mark its history.
pub(crate) fn is_life_history(text: &str) -> bool {
    let name = plain_name(split_grid(text).0);
    matches!(name.as_str(), "lifehistory" | "historicallife" | "b3s23history")
}

/// Splits `B3/S23:T100,50` at its colon.
pub(crate) fn split_grid(text: &str) -> (&str, Option<&str>) {
    text.split_once(':').map_or((text, None), |(rule, grid)| (rule, Some(grid)))
}

pub(crate) fn parse_rule(text: &str) -> Result<Rule> {
    let text = text.trim();
    if let Ok(rule) = text.parse() {
        return Ok(Rule::Barrier(rule));
    }
    let name = plain_name(text);
    if is_life_history(text)
        || ["conway", "conwayslife", "conwaylife", "gameoflife", "conwaysgameoflife"].contains(&name.as_str())
    {
        return Ok(Rule::CONWAY);
    }
    let named = NAMED_RULES.iter().find(|known| plain_name(known.name) == name);
    let compact: String = named.map_or(text, |known| known.rule).split_whitespace().collect();
    let shown = text.escape_debug();
    let lower_case = compact.to_ascii_lowercase();
    let parsed = LargerThanLifeRule::parse(&lower_case)
        .or_else(|| parse_generations(&compact))
        .or_else(|| Some(parse_two_state(&compact, HexagonOrder::BottomUp)?.map(Rule::from)));
    match (parsed, other_family(&lower_case)) {
        (Some(parsed), _) => parsed.map_err(|error| error.within(format_args!("invalid rule {shown}"))),
        (None, Some(family)) => refuse!("unsupported rule family: {family} ({shown})"),
        (None, None) => refuse!(
            "unknown rule {text:?}: rule tables are not supported; write a rule as B3/S23, or use a name such as HighLife or barrier"
        ),
    }
}

/// `None` if it is not written as one. The same goes for the other families.
fn parse_two_state(rule: &str, order: HexagonOrder) -> Option<Result<TwoStateRule>> {
    let lower_case = rule.to_ascii_lowercase();
    let (lists, neighbourhood) = split_neighbourhood(&lower_case);
    match birth_and_survival(lists) {
        Some((birth, survival)) => Some(MapRule::from_lists(neighbourhood, birth, survival)),
        None => (lower_case.starts_with("map") && rule.len() > 8).then(|| MapRule::from_base_64(&rule[3..], order)),
    }
}

fn parse_generations(rule: &str) -> Option<Result<Rule>> {
    // The base64 of a two-state MAP may itself end in a slash and digits.
    if matches!(parse_two_state(rule, HexagonOrder::BottomUp), Some(Ok(_))) {
        return None;
    }
    let (two_state, count) = split_states(rule)?;
    let rule = parse_two_state(&two_state, HexagonOrder::TopDown)?;
    Some(rule.and_then(|two_state| Ok(GenerationsRule { two_state, states: States::new(count)? }.into())))
}

/// Takes the number of states out of `345/2/4`, `B2/S/C3H` or `g3b2s`.
fn split_states(rule: &str) -> Option<(String, u32)> {
    let number = |text: &str| {
        let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
        Some((rest.to_owned(), text[..text.len() - rest.len()].parse().ok()?))
    };
    if let Some((rest, count)) = rule.strip_prefix(['g', 'G']).and_then(number) {
        return Some((rest.trim_start_matches(['/', '_']).into(), count));
    }
    let (lists, last) = rule.rsplit_once(['/', '_'])?;
    let (neighbourhood, count) = number(last.strip_prefix(['c', 'C', 'g', 'G']).unwrap_or(last))?;
    // In `B39/23` the last number is the survival list.
    let has_both_lists =
        lists.contains(['/', '_']) || lists.starts_with(['m', 'M']) || last.starts_with(char::is_alphabetic);
    let is_suffix = matches!(neighbourhood.as_str(), "" | "h" | "H" | "v" | "V");
    (has_both_lists && is_suffix).then(|| (lists.replace('_', "/") + &neighbourhood, count))
}

fn split_neighbourhood(rule: &str) -> (&str, Neighbourhood) {
    let suffixes = [('h', Neighbourhood::Hexagonal), ('v', Neighbourhood::VonNeumann)];
    let found =
        suffixes.into_iter().find_map(|(suffix, neighbourhood)| Some((rule.strip_suffix(suffix)?, neighbourhood)));
    found.unwrap_or((rule, Neighbourhood::Moore))
}

fn birth_and_survival(rule: &str) -> Option<(&str, &str)> {
    let halves = |rest, letter| match str::split_once(rest, letter) {
        Some((first, second)) => (first.strip_suffix(['/', '_']).unwrap_or(first), second),
        None => rest.split_once('/').unwrap_or((rest, "")),
    };
    let (birth, survival) = if let Some(rest) = rule.strip_prefix('b') {
        halves(rest, 's')
    } else {
        let (survival, birth) =
            rule.strip_prefix('s').map(|rest| halves(rest, 'b')).or_else(|| rule.split_once('/'))?;
        (birth.strip_prefix('b').unwrap_or(birth), survival)
    };
    (hensel::is_list(birth) && hensel::is_list(survival)).then_some((birth, survival))
}

/// The family of a rule that is well formed, but does not run here.
fn other_family(rule: &str) -> Option<&'static str> {
    let made_of = |letters: &str| rule.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    let numbered =
        |letter: char| rule.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    Some(match () {
        _ if !rule.contains(|c: char| c.is_ascii_digit()) => return None,
        _ if rule.contains('|') => "alternating rules",
        _ if rule.contains(',') && numbered('r') => {
            "higher-range outer-totalistic, with other counts or neighbours than in R5,C0,M1,S34..58,B34..45,NM"
        }
        _ if numbered('w') && made_of("w") => "one-dimensional Wolfram",
        _ if rule.ends_with('h') && made_of("bsgc/_-omph") => "isotropic hexagonal",
        _ if rule.ends_with(['l', 'e', 'v']) && rule.contains('l') && made_of("bsgc/_xyzlev") => "triangular",
        _ => return None,
    })
}

/// Reads what follows the colon: `T100,50`, `P64`. `None` is the unbounded plane.
pub(crate) fn parse_grid(text: &str) -> Result<Option<(Size, Edges)>> {
    let grid: String = text.to_ascii_uppercase().split_whitespace().collect();
    let shown = grid.escape_debug();
    let unsupported = |topology: &str| {
        refuse!("unsupported topology: {topology} (:{shown}); only a torus (:T) and a plane (:P) run here")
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
    let (width, height) = grid[1..].split_once(',').unwrap_or((&grid[1..], &grid[1..]));
    let shape = if edges == Edges::Wrap { "tube" } else { "strip" };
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
