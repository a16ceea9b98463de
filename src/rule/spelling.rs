//! How people and programs write rules and grids.

use super::{LifeRule, Rule};
use crate::Result;
use crate::board::{Edges, Size};
use crate::error::refuse;

/// Well-known rules, by name.
pub(crate) const NAMED_RULES: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Coral", "B3/S45678"),
    ("Diamoeba", "B35678/S5678"),
    ("Anneal", "B4678/S35678"),
    ("Morley", "B368/S245"),
    ("Replicator", "B1357/S1357"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("DryLife", "B37/S23"),
    ("Pedestrian Life", "B38/S23"),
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
    let named = NAMED_RULES.iter().find(|(known, _)| plain_name(known) == name);
    let compact: String = named.map_or(text, |(_, rule)| rule).to_ascii_lowercase().split_whitespace().collect();
    let shown = text.escape_debug();
    if let Some(family) = other_family(&compact) {
        refuse!(
            "unsupported rule family: {family} ({shown}); only two-state Life-like rules and barrier death run here"
        );
    }
    let Some((birth, survival)) = birth_and_survival(&compact) else {
        refuse!(
            "unknown rule {shown:?}: rule tables are not supported; write a rule as B3/S23, or use a name such as HighLife or barrier",
            shown = text
        );
    };
    if birth.contains('9') || survival.contains('9') {
        refuse!("invalid rule {shown} (neighbour count 9); a cell has 8 neighbours");
    }
    let counts = |digits: &str| digits.bytes().fold(0, |counts, digit| counts | 1 << (digit - b'0'));
    Ok(Rule::Life(LifeRule { birth: counts(birth), survival: counts(survival) }))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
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
    (is_digits(birth) && is_digits(survival)).then_some((birth, survival))
}

/// The family of a rule that looks like a Life-like one but is not.
fn other_family(rule: &str) -> Option<&'static str> {
    let made_of = |letters: &str| rule.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    let has_digit = rule.contains(|c: char| c.is_ascii_digit());
    let life_like_before = |suffix: char| rule.strip_suffix(suffix).and_then(birth_and_survival).is_some();
    let numbered =
        |letter: char| rule.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    Some(match () {
        _ if birth_and_survival(rule).is_some() => return None,
        _ if has_digit && rule.contains(',') && (numbered('r') || made_of(",")) => "Larger than Life",
        _ if rule.starts_with("map") && rule.len() > 8 => "non-isotropic MAP",
        _ if numbered('w') && made_of("w") => "one-dimensional Wolfram",
        _ if has_digit && (rule.matches('/').count() == 2 || numbered('g')) => "Generations",
        _ if has_digit && rule.ends_with('h') && made_of("bs/_-omph") => "hexagonal",
        _ if has_digit && life_like_before('v') => "von Neumann",
        _ if has_digit && rule.starts_with(['b', 's']) && made_of("bs/_-cekainyqjrtwz") => "isotropic non-totalistic",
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
