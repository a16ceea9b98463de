//! Translates between apgcodes and the common names of objects. `names.txt` has the names as the
//! Life Lexicon and Catagolue give them. Objects of other rules take the name that their apgcode
//! has in Life.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Other names that people type, each with the name that it stands for.
const ALIASES: [(&str, &str); 9] = [
    ("figure8", "figure eight"),
    ("octagonii", "octagon 2"),
    ("phoenix", "phoenix 1"),
    ("lwss", "lightweight spaceship"),
    ("mwss", "middleweight spaceship"),
    ("hwss", "heavyweight spaceship"),
    ("eater", "eater 1"),
    ("fishhook", "eater 1"),
    ("carrier", "aircraft carrier"),
];

/// Lists each apgcode with its name.
pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.txt")
        .lines()
        .filter_map(|line| line.split_once(' '))
}

pub(super) fn name_of(code: &str) -> Option<&'static str> {
    static NAMES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| all().collect());
    NAMES.get(code).copied()
}

/// Returns a name in lower case, without spaces and punctuation.
fn plain(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Returns the apgcode for a name or an alias, ignoring case, spaces and punctuation.
pub(super) fn code_of(name: &str) -> Option<&'static str> {
    let name = ALIASES
        .iter()
        .find(|(alias, _)| *alias == plain(name))
        .map_or(name, |(_, name)| name);
    all()
        .find(|(_, known)| plain(known) == plain(name))
        .map(|(code, _)| code)
}

/// Returns the known name with the least edit distance from `name`.
pub(super) fn nearest(name: &str) -> &'static str {
    let distance = |known: &&str| strsim::damerau_levenshtein(&plain(known), &plain(name));
    all()
        .map(|(_, known)| known)
        .min_by_key(distance)
        .unwrap_or_default()
}
