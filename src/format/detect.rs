//! Tells the text formats apart by the head of a file, which is about its first MiB. `reading`
//! calls this unless the options name a format. Lines are classified by `syntax`, which the readers
//! also use. A signature or a header decides first, and otherwise the look of the data does.

use super::codecs::{dblife, lif, mcell};
use super::io::text::{after, has_any, is_space, number_pair, quote, rule_comment, trim};
use super::kind::Format;
use super::syntax::line::{self, HeadLine, Line, lines_of};
use super::syntax::style::Style;
use super::syntax::{apgcode, array, soup_address};
use crate::Result;
use crate::error::refuse;

/// The format of a text file, which selects its reader.
#[derive(Clone, Copy)]
pub(super) enum Detected {
    Format(Format),
    // The formats from here on can be read but not written.
    Apgcode,
    Dblife,
    MCell,
    SoupAddress,
}

/// The most lines that detection examines as data. Comments do not count.
const SAMPLE: usize = 10_000;
/// The words that start a line in Golly's rule tables.
const TABLE_KEYS: [&str; 5] = ["@RULE", "@TABLE", "@TREE", "n_states", "num_states"];

/// Returns the format of the text that starts with `head`, or an error that says why it is not a
/// pattern file.
pub(super) fn detect(head: &[u8]) -> Result<Detected> {
    check_is_text(head)?;
    let mut lines = lines_of(head).filter(|line| !matches!(line.kind, Line::Blank | Line::Fence));
    let Some(first) = lines.clone().next() else {
        refuse!("file is empty")
    };
    if lines
        .clone()
        .find(|line| !line.kind.is_text())
        .is_some_and(|line| mcell::is_signature(line.text))
    {
        return Ok(Detected::MCell);
    }
    let data = lines.clone().filter(|line| {
        !line.kind.is_blank_or_comment() && !matches!(line.kind, Line::Hashes | Line::Ruler)
    });
    if let Some(Line::Signature(format)) = data.clone().next().map(|line| line.kind) {
        return Ok(Detected::Format(format));
    }
    if line::find_header(head).is_some() {
        return Ok(Detected::Format(Format::Rle));
    }
    let data: Vec<HeadLine<'_>> = data.take(SAMPLE).collect();
    if data.iter().any(|line| {
        TABLE_KEYS
            .iter()
            .any(|key| line.text.starts_with(key.as_bytes()))
    }) {
        refuse!("not a pattern file: it is one of Golly's rule tables, which do not run here");
    }
    if is_dblife(first, &data) {
        return Ok(Detected::Dblife);
    }
    if let Some(Line::Signature(format)) = data
        .iter()
        .map(|line| line.kind)
        .find(|kind| !kind.is_text())
    {
        return Ok(Detected::Format(format));
    }
    let style = Style::find(head);
    // An address above a pattern only says where that pattern came from.
    if data
        .iter()
        .any(|line| soup_address::find(line.text).is_some())
        && data
            .iter()
            .all(|line| line.kind.is_text() || soup_address::find(line.text).is_some())
    {
        return Ok(Detected::SoupAddress);
    }
    match (by_content(head, &data, style), data.first()) {
        (Some(Detected::Format(Format::Cells)), _)
            if lines.any(is_life_105_directive) && style.is_some_and(|style| style.is_plain) =>
        {
            Ok(Detected::Format(Format::Life105))
        }
        (Some(detected), _) => Ok(detected),
        // The head holds only comments. Either the file is an empty plaintext pattern, or it has
        // more comments than detection sees.
        (None, None) if first.kind == Line::BangComment => Ok(Detected::Format(Format::Cells)),
        (None, None) => Ok(Detected::Format(Format::Rle)),
        (None, Some(line)) => refuse!(
            UnknownFormat: "line {}: not a pattern file: no format has a line like {}",
            line.number,
            quote(trim(line.text))
        ),
    }
}

/// Refuses a file that starts with a zero byte, or has many control characters in its first 4 KiB.
fn check_is_text(head: &[u8]) -> Result<()> {
    let start = &head[..head.len().min(4096)];
    let controls = start
        .iter()
        .filter(|&&byte| byte < b' ' && !is_space(byte) && byte != 0x1b)
        .count();
    if controls > 4 && controls * 20 > start.len() || start.starts_with(b"\0") {
        refuse!("not a pattern file (binary data, or UTF-16 with no byte-order mark)");
    }
    Ok(())
}

/// Recognises a position, a rule or an Xlife command, which plaintext would take for a comment.
fn is_life_105_directive(line: HeadLine<'_>) -> bool {
    let line = trim(line.text);
    after(line, "#P").and_then(number_pair).is_some()
        || rule_comment(line).is_some()
        || lif::is_xlife_command(line)
}

/// Returns whether the data starts with dblife's offset line, or consists of rows with repeat
/// counts below a `!` comment.
fn is_dblife(first: HeadLine<'_>, data: &[HeadLine<'_>]) -> bool {
    let has = |bytes: &[u8]| data.iter().any(|line| has_any(line.text, bytes));
    data.first()
        .is_some_and(|line| dblife::offset(line.text).is_some())
        || first.kind == Line::BangComment
            && data.iter().all(|line| dblife::is_row(line.text))
            && has(b"123456789")
            && has(b"*oO")
}

/// Detects the format of a file that has no signature or header, and may have text above its data.
/// Returns `None` if no format fits.
fn by_content(head: &[u8], data: &[HeadLine<'_>], style: Option<Style>) -> Option<Detected> {
    let first_of = |kind: Line| {
        data.iter()
            .find(|line| line.kind == kind && apgcode::split(line.text).is_none())
    };
    let (runs, numbers) = (first_of(Line::Runs), first_of(Line::Numbers));
    let first_row = style.map_or(u64::MAX, |style| style.first_line);
    let above_rows = data.iter().take_while(|line| line.number < first_row);
    let numbers_above_rows = above_rows
        .clone()
        .filter(|line| line.kind == Line::Numbers)
        .count();
    // A single drawn line among other text is more often an ornament than a board.
    let has_rows = style.is_some() && {
        let mut rest = data.iter().skip_while(|line| line.number <= first_row);
        above_rows.clone().all(|line| line.kind == Line::Numbers)
            || rest.next().is_none_or(|line| !line.kind.is_text())
    };
    let starts_with_rows = has_rows && above_rows.count() == 0;
    let has_matrix = data
        .windows(2)
        .any(|pair| pair.iter().all(|line| line.kind == Line::Numbers));
    let is_plain = style.is_some_and(|style| style.is_plain || style.dead_space_indent.is_some());
    Some(Detected::Format(match () {
        _ if starts_with_rows && is_plain && runs.is_none() => Format::Cells,
        _ if array::find(&head[..runs.map_or(head.len(), |line| line.offset)]).is_some() => {
            Format::Json
        }
        _ if runs.is_some() => Format::Rle,
        _ if data.iter().any(|line| apgcode::is_code(line.text)) => return Some(Detected::Apgcode),
        _ if has_rows && (1..=2).contains(&numbers_above_rows) => Format::Contest,
        _ if has_rows && !has_matrix => Format::Cells,
        _ if first_of(Line::UnmarkedRuns)
            .is_some_and(|runs| numbers.is_none_or(|line| runs.number < line.number)) =>
        {
            Format::Rle
        }
        _ if array::find_attempt(head).is_some() => Format::Json,
        _ if numbers.is_some() => Format::Matrix,
        _ if data.iter().any(|line| apgcode::split(line.text).is_some()) => {
            return Some(Detected::Apgcode);
        }
        _ => return None,
    }))
}
