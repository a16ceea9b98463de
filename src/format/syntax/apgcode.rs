//! Recognises and decodes apgcodes, which are Catagolue's names for objects. A code such as
//! `xq4_153` is a class and a number, then the cells in the extended Wechsler format. That format
//! cuts the object into horizontal strips, and writes each column of a strip as a base-32 digit.
//! Detection, the apgcode reader, the census and the command line use this file.

use crate::Rule;
use crate::format::io::text::trim;

/// The height of a strip. Each digit is a column of this many cells, with the top one in its lowest
/// bit.
pub(crate) const STRIP_ROWS: i64 = 5;

/// Returns the live cells of a code, which need not be canonical, or `None` if the text is not a
/// code that holds cells.
pub(crate) fn decode(code: &str) -> Option<Vec<[i64; 2]>> {
    let (class, cells) = code.split_once('_')?;
    ["xs", "xp", "xq"]
        .iter()
        .find_map(|prefix| class.strip_prefix(prefix))?
        .parse::<u64>()
        .ok()?;
    let mut digits = cells.chars().map(|digit| digit.to_digit(36).map(i64::from));
    let (mut x, mut top, mut alive) = (0, 0, Vec::new());
    while let Some(digit) = digits.next() {
        // `w`, `x` and `y` stand for runs of empty columns, and `z` starts the next strip.
        match digit? {
            32 => x += 2,
            33 => x += 3,
            34 => x += 4 + digits.next()??,
            35 => (x, top) = (0, top + STRIP_ROWS),
            column => {
                alive.extend(
                    (0..STRIP_ROWS)
                        .filter(|row| column >> row & 1 == 1)
                        .map(|row| [x, top + row]),
                );
                x += 1;
            }
        }
    }
    Some(alive)
}

/// Returns whether a word has the shape of an apgcode, even one of a class that holds no cells.
fn is_shaped_as_code(word: &str) -> bool {
    let Some((class, cells)) = word.split_once('_') else {
        return false;
    };
    let is_numbered = class.split_at_checked(2).is_some_and(|(letters, number)| {
        ["xs", "xp", "xq", "yl"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(letters))
            && number.parse::<u64>().is_ok()
    });
    (is_numbered || ["ov", "zz"].contains(&class))
        && !cells.is_empty()
        && cells
            .chars()
            .all(|digit| digit.is_ascii_alphanumeric() || digit == '_')
}

/// Returns the first code on a line, and the rule if one follows it, as in `xq4_153/b3s23` or in
/// the address of a Catagolue page.
pub(in crate::format) fn split(line: &[u8]) -> Option<(&str, Option<&str>)> {
    memchr::memchr(b'_', line)?;
    let line = str::from_utf8(line).ok()?;
    let mut words = line.split(|character: char| {
        character.is_whitespace() || "/=`\"'()[],.:&?".contains(character)
    });
    let code = words.find(|word| is_shaped_as_code(word))?;
    let rest = &line[code.as_ptr().addr() - line.as_ptr().addr() + code.len()..];
    let rule = match rest
        .strip_prefix('/')
        .or_else(|| rest.strip_prefix("&rule="))
    {
        Some(rule) => rule
            .split([' ', ')', '`', '?', '&'])
            .next()
            .map(|rule| rule.trim_end_matches('/')),
        None => rest.split([' ', '(', ')']).find(|word| is_rule(word)),
    };
    Some((code, rule.filter(|rule| !rule.is_empty())))
}

/// Returns whether a word is a rule in B/S notation. Rule names do not count, because a name could
/// be any word of a sentence.
pub(in crate::format) fn is_rule(word: &str) -> bool {
    matches!(word.as_bytes(), [b'B' | b'b', b'0'..=b'9', ..])
        && word.contains(['S', 's'])
        && word.parse::<Rule>().is_ok()
}

/// Returns whether a line holds only a code, apart from a rule after a slash or a web address
/// around the code.
pub(crate) fn is_code(line: &[u8]) -> bool {
    let line = trim(line);
    let starts_with = |code: &str| {
        line.starts_with(code.as_bytes()) && matches!(line[code.len()..], [] | [b'/', ..])
    };
    split(line).is_some_and(|(code, _)| starts_with(code) || line.starts_with(b"http"))
}
