//! Reads David Bell's dblife format, which is never written. It is plaintext whose cells may have
//! repeat counts, below an optional line that gives their position. The RLE reader's `Body` decodes
//! the rows.

use crate::Result;
use crate::error::refuse;
use crate::format::codecs::rle::Body;
use crate::format::content::metadata::{Anchor, Content, Metadata};
use crate::format::io::text::{Text, has_only, parse_number, quote, split_number, trim};
use crate::format::notice::Loss;
use crate::format::syntax::line::Line;

/// Returns the position that a line such as `2k3h@!` gives the top-left cell, or `None` for any
/// other line. The letters move as in vi, so this example means 2 up and 3 left.
pub(in crate::format) fn offset(line: &[u8]) -> Option<(i128, i128)> {
    let line = trim(line);
    let mut moves = line.strip_suffix(b"!").unwrap_or(line).strip_suffix(b"@")?;
    let (mut x, mut y) = (0, 0);
    while !moves.is_empty() {
        let (digits, rest) = split_number(moves);
        let count = if digits.is_empty() {
            1
        } else {
            i128::from(parse_number::<u32>(digits)?)
        };
        let (letter, rest) = rest.split_first()?;
        match letter.to_ascii_lowercase() {
            b'h' => x -= count,
            b'l' => x += count,
            b'k' => y -= count,
            b'j' => y += count,
            _ => return None,
        }
        moves = rest;
    }
    Some((x, y))
}

pub(in crate::format) fn is_row(line: &[u8]) -> bool {
    has_only(trim(line), b"0123456789.*oO")
}

pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let mut body = Body::new(metadata);
    let (mut has_rows, mut counted_line_end) = (false, None);
    while let Some((line, number)) = text.next_numbered_line()? {
        let line = trim(line);
        match line {
            [] if !has_rows => {}
            [b'!' | b'#', comment @ ..] => metadata.add_plaintext_comment(comment, number)?,
            _ if is_row(line) => {
                has_rows = true;
                counted_line_end = counted_line_end.or(line
                    .last()
                    .filter(|last| last.is_ascii_digit())
                    .map(|_| number));
                body.feed(line)?;
                body.feed(b"$")?;
            }
            _ if let Some(origin) = offset(line).filter(|_| !has_rows) => {
                metadata.origin = Some(origin)
            }
            _ if Line::of(line) == Line::Fence => {}
            _ if offset(line).is_some() => {
                metadata.lose(Loss::OtherPattern { line: number });
                break;
            }
            _ => refuse!("a row of dblife is counts, . and O, not {}", quote(line)),
        }
    }
    if let Some(number) = counted_line_end {
        metadata.remark(format!(
            "line {number}: a count at the end of a line moves down that many rows; Golly moves down one"
        ));
    }
    let (tiles, (width, _)) = body.finish()?;
    metadata.anchor = Anchor::Box(width, tiles.bounds().map_or(0, |bounds| bounds.bottom()));
    Ok(Content::Sparse(tiles))
}
