//! Reads MCell's format, which is never written. It has settings on `#` lines, and runs of cells on
//! `#L` lines. The runs are translated to RLE and decoded by the RLE reader's `Body`.

use crate::board::{Edges, Rect, Size};
use crate::error::refuse;
use crate::format::codecs::rle::Body;
use crate::format::content::metadata::{Anchor, Content, Metadata, NoteKind};
use crate::format::io::text::{self, Text, is_space, quote, trim};
use crate::format::notice::Loss;
use crate::format::syntax::line::Line;
use crate::{Result, Rule};

/// The MCell rule families that are supported, as a `#GAME` line names them.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

pub(in crate::format) fn is_signature(line: &[u8]) -> bool {
    text::after(trim(line), "#MCell").is_some()
}

pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let mut body = Body::new(metadata);
    let (mut size, mut wraps, mut has_started) = (None, false, false);
    while let Some((line, number)) = text.next_numbered_line()? {
        let line = trim(line);
        let (keyword, value) = line.split_at(
            line.iter()
                .position(|&byte| is_space(byte))
                .unwrap_or(line.len()),
        );
        match &keyword.to_ascii_uppercase()[..] {
            _ if is_signature(line) && std::mem::replace(&mut has_started, true) => {
                metadata.lose(Loss::OtherPattern { line: number });
                break;
            }
            b"#GAME" if metadata.options.rule.is_none() => check_game(trim(value))?,
            b"#RULE" => metadata.set_rule(value, number)?,
            b"#BOARD" => size = Some(text::decode(value).parse::<Size>()?),
            b"#WRAP" => wraps = trim(value) != b"0",
            b"#D" => metadata.add_note(NoteKind::Comment, value)?,
            b"#L" => {
                body.follow_rule(metadata);
                body.feed(&as_rle(value, metadata.states.last_age > 0))?;
            }
            // The remaining settings are about colours and speed.
            [] | [b'#', ..] => metadata.scan_text(line)?,
            _ if Line::of(line) == Line::Fence => {}
            _ if !has_started => metadata.skip_title(line)?,
            _ => refuse!(
                "every line of an MCell file starts with #, and this is {}",
                quote(line)
            ),
        }
    }
    let (tiles, (width, height)) = body.finish()?;
    metadata.rule.get_or_insert(Rule::CONWAY);
    metadata.anchor = Anchor::Box(width, height);
    if let Some(size) = size {
        metadata.size = Some(size);
        metadata.edges = Some(if wraps { Edges::Wrap } else { Edges::Dead });
        if let Some(bounds) = tiles.bounds().filter(|_| metadata.options.size.is_none()) {
            metadata.origin = Some(origin(bounds, size.centred()));
            metadata.anchor = Anchor::Exact;
        }
    }
    Ok(Content::Sparse(tiles))
}

fn check_game(game: &[u8]) -> Result<()> {
    if !GAMES
        .iter()
        .any(|known| known.as_bytes().eq_ignore_ascii_case(game))
    {
        refuse!(
            "unsupported rule family: MCell's {}; these run here: {}",
            quote(game),
            GAMES.join(", ")
        );
    }
    Ok(())
}

/// Translates MCell's runs to RLE. MCell's state prefixes start at `a`, where RLE's start at `p`.
/// Under a two-state rule, its further states are only colours, so they are all alive.
fn as_rle(runs: &[u8], has_dying_states: bool) -> Vec<u8> {
    let translate = |&byte: &u8| match byte {
        b'a'..=b'j' => has_dying_states.then_some(byte - b'a' + b'p'),
        b'A'..=b'X' if !has_dying_states => Some(b'o'),
        _ => Some(byte),
    };
    runs.iter().filter_map(translate).collect()
}

/// Returns the offset that puts the cells on the board. Golly moves them by half the room that
/// their bounding box leaves. Only if they would then leave the board is the box itself centred.
fn origin(bounds: Rect, board: Rect) -> (i128, i128) {
    let (x, y) = (
        board.x + (board.width - bounds.width + 1) / 2,
        board.y + (board.height - bounds.height + 1) / 2,
    );
    if board.contains(bounds.shifted(x, y)) {
        (x, y)
    } else {
        (x - bounds.x, y - bounds.y)
    }
}
