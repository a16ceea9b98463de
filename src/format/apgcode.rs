//! Catagolue's name for an object, such as `xq4_153`: a class and a number, then its cells in the extended Wechsler format.

use super::metadata::{Anchor, Content, Metadata};
use super::text::{self, Text, quote, trim};
use crate::Result;
use crate::error::refuse;
use crate::plane::Tiles;

/// Each digit is a column of this many cells, the top one in its lowest bit.
pub(crate) const STRIP_ROWS: i64 = 5;
const MAX_LENGTH: usize = 1 << 20;

/// The live cells of a code, which need not be canonical. `None` if it is not a code.
pub(crate) fn decode(code: &str) -> Option<Vec<[i64; 2]>> {
    let (class, cells) = code.split_once('_')?;
    ["xs", "xp", "xq"].iter().find_map(|prefix| class.strip_prefix(prefix))?.parse::<u64>().ok()?;
    let mut digits = cells.chars().map(|digit| digit.to_digit(36).map(i64::from));
    let (mut x, mut top, mut alive) = (0, 0, Vec::new());
    while let Some(digit) = digits.next() {
        match digit? {
            32 => x += 2,
            33 => x += 3,
            34 => x += 4 + digits.next()??,
            35 => (x, top) = (0, top + STRIP_ROWS),
            column => {
                alive.extend((0..STRIP_ROWS).filter(|row| column >> row & 1 == 1).map(|row| [x, top + row]));
                x += 1;
            }
        }
    }
    Some(alive)
}

/// The code on a line and any rule after it, from `xq4_153`, `xq4_153/b3s23` or the address of Catagolue's page.
fn split(line: &[u8]) -> Option<(&str, Option<&str>)> {
    let line = str::from_utf8(trim(line)).ok()?.trim_matches(['`', '"', '/']);
    let line = line.split_once("/object/").map_or(line, |(_, page)| page);
    let (code, rule) = line.split_once('/').map_or((line, None), |(code, rule)| (code, Some(rule)));
    let (class, cells) = code.split_once('_')?;
    let (letters, number) = class.split_at_checked(2)?;
    let is_class = ["xs", "xp", "xq", "yl"].iter().any(|known| known.eq_ignore_ascii_case(letters))
        && number.parse::<u64>().is_ok()
        || ["ov", "zz"].contains(&class);
    let is_one_word = !cells.is_empty() && cells.chars().all(|digit| digit.is_ascii_alphanumeric() || digit == '_');
    (is_class && is_one_word).then_some((code, rule))
}

pub(crate) fn is_code(line: &[u8]) -> bool {
    split(line).is_some()
}

pub(super) fn read(text: &mut Text<'_>, metadata: &mut Metadata<'_>) -> Result<Content> {
    let mut pattern = None;
    while let Some((line, number)) = text.next_numbered_line()? {
        match (split(line), trim(line)) {
            (Some(_), _) if pattern.is_some() => metadata.omissions.note_other_pattern(number),
            (Some((code, rule)), _) => {
                if let Some(rule) = rule {
                    metadata.set_rule(rule.as_bytes(), number)?;
                }
                pattern = Some(cells_of(&code.to_ascii_lowercase())?);
                metadata.notes.name.get_or_insert_with(|| code.to_ascii_lowercase());
            }
            (None, line) if let Some(rule) = text::rule_comment(line).or_else(|| text::stated_rule(line)) => {
                metadata.set_rule(rule, number)?;
            }
            (None, line) => metadata.omissions.pass_over(line, number),
        }
    }
    let tiles: Tiles = pattern.unwrap_or_default();
    if let Some(bounds) = tiles.bounds() {
        metadata.anchor = Anchor::Box(bounds.right(), bounds.bottom());
    }
    Ok(Content::Sparse(tiles.into()))
}

fn cells_of(code: &str) -> Result<Tiles> {
    let shown = quote(code.as_bytes());
    if code.len() > MAX_LENGTH {
        refuse!("the apgcode is too long: over {MAX_LENGTH} characters");
    }
    if !code.starts_with('x') {
        refuse!(
            "the apgcode {shown} only says how something grows or how large it is; those that hold cells start with xs, xp or xq"
        );
    }
    if code.matches('_').count() > 1 {
        refuse!("the apgcode {shown} has several layers of states; only those of two-state rules are read");
    }
    let Some(cells) = decode(code) else {
        refuse!("the apgcode {shown} ends in the middle of a gap; it looks truncated")
    };
    let stated = code.strip_prefix("xs").and_then(|rest| rest.split('_').next()?.parse::<usize>().ok());
    if let Some(stated) = stated.filter(|&stated| stated != cells.len()) {
        refuse!("the apgcode {shown} promises {stated} cells, but it has {}", cells.len());
    }
    let mut tiles = Tiles::default();
    cells.into_iter().try_for_each(|[x, y]| tiles.or_word(x.into(), y.into(), 1))?;
    Ok(tiles)
}
