//! Reads an object from its apgcode, which is Catagolue's name for it, such as `xq4_153`. The code
//! may stand among other words or in a web address. `syntax::apgcode` finds and decodes it.

use crate::Result;
use crate::error::refuse;
use crate::format::content::metadata::{Anchor, Content, Metadata};
use crate::format::io::text::{self, Text, quote, trim};
use crate::format::notice::Loss;
use crate::format::syntax::apgcode::{decode, is_rule, split};
use crate::plane::Tiles;

/// The most characters that a code may have.
const MAX_LENGTH: usize = 1 << 20;

/// Reads the first code outside a comment, and any rule near it. A second code is recorded as a
/// loss.
pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let mut pattern = None;
    while let Some((line, number)) = text.next_numbered_line()? {
        match (split(line), trim(line)) {
            (Some(_), [b'#' | b'!', ..]) => metadata.scan_text(line)?,
            (Some(_), _) if pattern.is_some() => {
                metadata.lose(Loss::OtherPattern { line: number });
                break;
            }
            (Some((code, rule)), _) => {
                if let Some(rule) = rule {
                    metadata.set_rule(rule.as_bytes(), number)?;
                }
                pattern = Some(cells_of(&code.to_ascii_lowercase())?);
                metadata
                    .notes
                    .name
                    .get_or_insert_with(|| code.to_ascii_lowercase());
            }
            (None, line)
                if let Some(rule) =
                    text::rule_comment(line).or_else(|| text::stated_rule(line)) =>
            {
                metadata.set_rule(rule, number)?;
            }
            (None, line) if str::from_utf8(line).is_ok_and(is_rule) => {
                metadata.set_rule(line, number)?
            }
            (None, line) => metadata.skip_line(line, number)?,
        }
    }
    let tiles: Tiles = pattern.unwrap_or_default();
    if let Some(bounds) = tiles.bounds() {
        metadata.anchor = Anchor::Box(bounds.right(), bounds.bottom());
    }
    Ok(Content::Sparse(tiles.into()))
}

/// Decodes a lower-case code, or says why it gives no cells. The population that a still life's
/// code states must match its cells.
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
        refuse!(
            "the apgcode {shown} has several layers of states; only those of two-state rules are read"
        );
    }
    let Some(cells) = decode(code) else {
        refuse!("the apgcode {shown} ends in the middle of a gap; it looks truncated")
    };
    let stated = code
        .strip_prefix("xs")
        .and_then(|rest| rest.split('_').next()?.parse::<usize>().ok());
    if let Some(stated) = stated.filter(|&stated| stated != cells.len()) {
        refuse!(
            "the apgcode {shown} promises {stated} cells, but it has {}",
            cells.len()
        );
    }
    let mut tiles = Tiles::default();
    cells
        .into_iter()
        .try_for_each(|[x, y]| tiles.or_word(x.into(), y.into(), 1))?;
    Ok(tiles)
}
