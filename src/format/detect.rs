//! Tells text formats apart by their first lines.

use crate::Result;
use crate::error::refuse;
use crate::format::Format;
use crate::format::codecs::{apgcode, array, dblife, mcell};
use crate::format::io::text::{after, is_space, number_pair, quote, rule_comment, size_line, trim};
use crate::format::syntax::ink::Ink;
use crate::format::syntax::line::{self, HeadLine, Line, lines_of};

#[derive(Clone, Copy)]
pub(super) enum Detected {
    Format(Format),
    // These are only read.
    Apgcode,
    Dblife,
    MCell,
}

/// How many lines that are not comments are weighed.
const SAMPLE: usize = 10_000;

pub(super) fn detect(head: &[u8]) -> Result<Detected> {
    check_is_text(head)?;
    let mut lines = lines_of(head).filter(|line| !matches!(line.kind, Line::Blank | Line::Fence));
    let Some(first) = lines.clone().next() else { refuse!("file is empty") };
    if lines.clone().find(|line| !line.kind.is_text()).is_some_and(|line| mcell::is_signature(line.text)) {
        return Ok(Detected::MCell);
    }
    let mut data = lines.clone().filter(|line| !line.kind.is_aside());
    if let Some(HeadLine { kind: Line::Signature(format), .. }) = data.clone().next() {
        return Ok(Detected::Format(format));
    }
    if line::find_header(head).is_some() {
        return Ok(Detected::Format(Format::Rle));
    }
    let data: Vec<HeadLine<'_>> = data.by_ref().take(SAMPLE).collect();
    if is_dblife(first, &data) {
        return Ok(Detected::Dblife);
    }
    if let Some(HeadLine { kind: Line::Signature(format), .. }) = data.iter().find(|line| !line.kind.is_text()) {
        return Ok(Detected::Format(*format));
    }
    let is_drawn =
        data.first().is_some_and(|line| line.kind == Line::Cells) && data.iter().all(|line| line.kind != Line::Runs);
    let detected = if is_drawn { Some(Detected::Format(Format::Cells)) } else { by_content(head, &data) };
    match (detected, data.first()) {
        (Some(Detected::Format(Format::Cells)), _) if lines.any(is_of_life_105) && Ink::find(head).is_none() => {
            Ok(Detected::Format(Format::Life105))
        }
        (Some(detected), _) => Ok(detected),
        // Comments alone: an empty plaintext pattern, or more of them than detection sees.
        (None, None) if first.kind == Line::BangComment => Ok(Detected::Format(Format::Cells)),
        (None, None) => Ok(Detected::Format(Format::Rle)),
        (None, Some(line)) => refuse!(
            UnknownFormat: "line {}: not a pattern file: no format has a line like {}",
            line.number,
            quote(trim(line.text))
        ),
    }
}

fn check_is_text(head: &[u8]) -> Result<()> {
    let start = &head[..head.len().min(4096)];
    let controls = start.iter().filter(|&&byte| byte < b' ' && !is_space(byte) && byte != 0x1b).count();
    if controls > 4 && controls * 20 > start.len() || start.starts_with(b"\0") {
        refuse!("not a pattern file (binary data)");
    }
    Ok(())
}

/// A position or a rule, which plaintext would take for a comment.
fn is_of_life_105(line: HeadLine<'_>) -> bool {
    let line = trim(line.text);
    after(line, "#P").and_then(number_pair).is_some() || rule_comment(line).is_some()
}

fn is_dblife(first: HeadLine<'_>, data: &[HeadLine<'_>]) -> bool {
    let has = |bytes: &[u8]| data.iter().any(|line| line.text.iter().any(|byte| bytes.contains(byte)));
    data.first().is_some_and(|line| dblife::offset(line.text).is_some())
        || first.kind == Line::BangComment
            && data.iter().all(|line| dblife::is_row(line.text))
            && has(b"123456789")
            && has(b"*oO")
}

/// For files that have no header, and may have text above their data.
fn by_content(head: &[u8], data: &[HeadLine<'_>]) -> Option<Detected> {
    let first_runs = data.iter().find(|line| line.kind == Line::Runs);
    if array::is_in(&head[..first_runs.map_or(head.len(), |line| line.offset)]) {
        return Some(Detected::Format(Format::Json));
    }
    let is_code = |line: &HeadLine<'_>| apgcode::is_in(line.text);
    let ink = Ink::find(head).filter(|_| !data.iter().any(|line| apgcode::is_code(line.text)));
    let mut below_title = data.iter().skip_while(|line| !matches!(line.kind, Line::Numbers | Line::Cells));
    if let Some(size) = below_title.next().filter(|line| size_line(line.text).is_some()) {
        let starts_as_row = |row: &HeadLine<'_>| Line::of(&trim(row.text)[..1]) == Line::Cells;
        let is_above_rows = below_title.next().is_some_and(|row| match row.kind {
            Line::Numbers => false,
            Line::Runs | Line::UnmarkedRuns => number_pair(size.text).is_some() && starts_as_row(row),
            _ => starts_as_row(row),
        });
        if is_above_rows || ink.as_ref().is_some_and(|ink| size.number < ink.first_line) {
            return Some(Detected::Format(Format::Contest));
        }
    }
    // Other numbers above drawn rows are a size line gone wrong.
    let first_row = data.iter().position(|line| line.kind == Line::Cells && trim(line.text).len() > 1);
    if first_row.is_some_and(|row| (1..=2).contains(&row) && data[..row].iter().all(|line| line.kind == Line::Numbers))
        && first_runs.is_none()
    {
        return Some(Detected::Format(Format::Contest));
    }
    if ink.is_some() {
        return Some(Detected::Format(Format::Cells));
    }
    // The first line that can only be data decides. Two drawn rows do, unless they are ornaments above other data.
    let has_other_data =
        first_runs.is_some() || data.windows(2).any(|pair| pair.iter().all(|line| line.kind == Line::Numbers));
    let deciding = data.iter().enumerate().find_map(|(index, line)| match line.kind {
        _ if is_code(line) => None,
        Line::Runs | Line::UnmarkedRuns => Some(Format::Rle),
        Line::Numbers if line.text.iter().any(|byte| b"[{".contains(byte)) => Some(Format::Json),
        Line::Numbers => Some(Format::Matrix),
        kind if kind.is_drawn() && !has_other_data && data.get(index + 1)?.kind.is_drawn() => Some(Format::Cells),
        _ => None,
    });
    match deciding {
        Some(format) => Some(Detected::Format(format)),
        None if data.iter().any(is_code) => Some(Detected::Apgcode),
        None if array::is_attempted_in(head) => Some(Detected::Format(Format::Json)),
        None if data.first()?.kind.is_drawn() || data.last()?.kind == Line::Cells => {
            Some(Detected::Format(Format::Cells))
        }
        None => None,
    }
}
