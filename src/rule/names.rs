//! Looks rules up by their customary names, such as HighLife, for the parser in `spelling`. The
//! rules of the window's menu are listed here, and all other names are in `names.txt`.

use super::BarrierRule;

/// An entry of the window's menu of rules.
pub(crate) struct NamedRule {
    pub name: &'static str,
    pub rule: &'static str,
    /// The share of live cells in a random fill that makes the rule worth watching. Only the
    /// window's dialog offers it.
    pub density: f64,
}

const fn named(name: &'static str, rule: &'static str, density: f64) -> NamedRule {
    NamedRule {
        name,
        rule,
        density,
    }
}

/// The rules of the window's menu.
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
    named("Gnarl", "B1/S1", 0.0003),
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
    named("Majority", "R4,C0,M1,S41..81,B41..81,NM", 0.5),
    named("Majorly", "R7,C0,M1,S113..225,B113..225,NM", 0.5),
    named("ModernArt", "R10,C255,M1,S2..3,B3..3,NM", 0.0004),
    named("Waffle", "R7,C0,M1,S100..200,B75..170,NM", 0.295),
];

/// The prefixes of the names of the rule tables that come with Golly. They are recognised only so
/// that the error can say that they are not supported.
const RULE_TABLES: [&str; 25] = [
    "AbsoluteTurmite",
    "Banks",
    "BBM",
    "Byl",
    "Chou",
    "Codd",
    "Critters",
    "Devore",
    "DLA",
    "Ed-rep",
    "Evoloop",
    "HPP",
    "Hutton",
    "JvN",
    "Langton",
    "LifeOnThe",
    "Nobili",
    "Perrier",
    "SDSR",
    "Sand-",
    "Tempesti",
    "TriTurmite",
    "Turmite",
    "WireWorld",
    "Worm-",
];

/// Lists each name with its rule. The menu's names come first.
fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("names.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    let others = lines
        .filter_map(|line| line.split_once(' '))
        .map(|(rule, name)| (name, rule));
    NAMED_RULES
        .iter()
        .map(|named| (named.name, named.rule))
        .chain(others)
}

/// Removes what people vary when they type a name: letter case, "and", and the marks between
/// words. Other marks stay, because `Conway++` and `Conway--` are not Conway's rule.
pub(super) fn plain(name: &str) -> String {
    let words = name.trim_end_matches('-');
    let letters = words.to_lowercase().replace("and", "");
    letters.replace([' ', '-', '_', '&', '\'', '’', '.', '/'], "") + &name[words.len()..]
}

/// Returns the rule that has this name. An exact match wins, because a few names differ only in
/// their spaces or capitals.
pub(super) fn rule_of(name: &str) -> Option<&'static str> {
    let wanted = plain(name);
    let exact = all().find(|&(known, _)| known == name);
    exact
        .or_else(|| all().find(|(known, _)| plain(known) == wanted))
        .map(|(_, rule)| rule)
}

/// Lists the names that contain `text`, or whose rules do, each with its rule. Without any text, it
/// lists the rules of the window's menu.
pub(crate) fn search(text: &str) -> Vec<(&'static str, &'static str)> {
    let (wanted, as_rule) = (plain(text), text.trim().to_lowercase());
    let barrier_rules = BarrierRule::ALL
        .iter()
        .map(|rule| (rule.name(), rule.name()));
    let known = all()
        .take(if as_rule.is_empty() {
            NAMED_RULES.len()
        } else {
            usize::MAX
        })
        .chain(barrier_rules);
    known
        .filter(|(name, rule)| {
            plain(name).contains(&wanted) || rule.to_lowercase().contains(&as_rule)
        })
        .collect()
}

/// Returns whether `name` looks like the name of one of Golly's rule tables.
pub(super) fn is_rule_table(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    RULE_TABLES
        .iter()
        .any(|table| name.starts_with(&table.to_ascii_lowercase()))
        || name.ends_with("emulated")
}

/// Returns the three known names that are most like `name`, with the nearest first.
pub(super) fn nearest(name: &str) -> Vec<&'static str> {
    // No known name has 64 characters, and the time to compare grows with the length.
    let name: String = plain(name).chars().take(64).collect();
    let barrier_names = BarrierRule::ALL.iter().map(|rule| rule.name());
    let names = all().map(|(known, _)| known).chain(barrier_names);
    let mut scored: Vec<(f64, &str)> = names
        .map(|known| (strsim::jaro_winkler(&plain(known), &name), known))
        .collect();
    scored.sort_by(|(first, _), (second, _)| second.total_cmp(first));
    scored.into_iter().take(3).map(|(_, known)| known).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;

    #[test]
    fn every_name_gives_its_own_rule() {
        for (name, rule) in all() {
            assert_eq!(rule_of(name), Some(rule), "{name}");
            assert_eq!(
                name.parse::<Rule>().unwrap(),
                rule.parse().unwrap(),
                "{name}"
            );
        }
    }
}
