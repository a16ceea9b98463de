//! Reads and writes run-length encoding (RLE), with Golly's `#CXRLE` line and grid suffixes. This
//! file divides the input into the preamble (comments and the header), the runs, and the afterword
//! (any text below the closing `!`). `header` and `body` parse the header and the runs. The input
//! may be a forum post, with quoting and prose around the pattern.

mod body;
mod header;
mod writer;

pub(in crate::format) use body::Body;
pub(in crate::format) use writer::write;

use crate::Result;
use crate::error::refuse;
use crate::format::content::metadata::{Anchor, Content, Metadata, NoteKind};
use crate::format::io::text::{self, Text, after, is_space, value_of};
use crate::format::notice::Loss;
use crate::format::syntax::line::{self, Line, lines_of, unquoted};

pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let mut body = Body::new(metadata);
    let size = read_preamble(text, metadata, &mut body)?;
    if size.is_none() && text.peek_line()?.is_none() {
        refuse!("the file has no pattern, only comments");
    }
    read_runs(text, metadata, &mut body)?;
    if body.has_state_6 {
        metadata.lose(Loss::BoundaryCells);
    }
    let (is_closed, is_comment) = (body.is_finished, body.has_closing_comment);
    let (tiles, extent) = body.finish()?;
    read_afterword(text, is_comment, metadata)?;
    if let Some(promised @ (width, height)) = size
        && !is_closed
        && (extent.0 < width || extent.1 < height)
    {
        metadata.lose(match extent {
            (_, 0) => Loss::NoRuns { width, height },
            found => Loss::MissingRuns { promised, found },
        });
    }
    if !matches!(metadata.anchor, Anchor::Exact) {
        let (width, height) = size.unwrap_or(extent);
        metadata.anchor = Anchor::Box(width, height);
    }
    Ok(Content::Sparse(tiles))
}

/// Reads up to the first line of runs, and returns the header's width and height if there is a
/// header.
fn read_preamble(
    text: &mut Text<'_>,
    metadata: &mut Metadata,
    body: &mut Body,
) -> Result<Option<(i128, i128)>> {
    let header_line = line::find_header(text.head());
    let has_header = header_line.is_some();
    let last_gap = if has_header {
        None
    } else {
        gap_above_runs(text.head())
    };
    let (mut size, mut header, mut number) = (None, Vec::new(), 0);
    while let Some(start) = text.peek_line()? {
        number += 1;
        let kind = if header_line == Some(number) {
            Line::Header
        } else {
            Line::of(start)
        };
        let states_rule = text::stated_rule(start).is_some();
        let starts_runs = match kind {
            _ if body.is_finished => !states_rule || kind != Line::Prose,
            _ if matches!(unquoted(start), [] | [b'#', ..]) => false,
            // A header that has been pasted twice has no runs between its copies.
            Line::Header => size.is_some() && start != header,
            _ if states_rule => false,
            _ if size.is_some() => kind != Line::Fence,
            Line::Fence | Line::BangComment => false,
            Line::Prose | Line::DamagedCells | Line::Ruler => !has_header && last_gap.is_none(),
            // Rows above the last gap are a drawing, of this pattern or another, and are skipped.
            Line::Cells if last_gap.is_some_and(|gap| number < gap) => false,
            _ => !has_header,
        };
        if starts_runs {
            break;
        }
        if kind == Line::Header {
            header = start.to_vec();
        }
        let line = unquoted(text.next_line()?.unwrap_or_default());
        if line.starts_with(b"#") {
            read_comment(line, number, metadata)?;
        } else if kind == Line::Header {
            let (header_size, runs) = header::read(line, number, metadata)?;
            size = Some(header_size);
            body.follow_rule(metadata);
            metadata.skip_line(body.feed(runs)?, number)?;
        } else if let Some(rule) = text::stated_rule(line)
            // Above a header, only a line that starts with `rule` counts: prose may mention any
            // rule.
            && (size.is_some() || !has_header || after(line, "rule").is_some())
        {
            metadata.set_rule(rule, number)?;
        } else {
            metadata.skip_line(line, number)?;
        }
    }
    Ok(size)
}

/// Returns the number of the last blank line or fence above the first line that can only be runs,
/// or 0 if there is no such gap. Returns `None` if no line can only be runs.
fn gap_above_runs(head: &[u8]) -> Option<u64> {
    let mut gap = 0;
    for line in lines_of(head) {
        match line.kind {
            Line::Runs => return Some(gap),
            Line::Blank | Line::Fence => gap = line.number,
            _ => {}
        }
    }
    None
}

/// Reads up to the closing `!` or, where that is missing, the next pattern's header.
fn read_runs(text: &mut Text<'_>, metadata: &mut Metadata, body: &mut Body) -> Result<()> {
    while !body.is_finished
        && let Some(start) = text.peek_line()?
    {
        if unquoted(start).starts_with(b"#") {
            let Some((line, number)) = text.next_numbered_line()? else {
                break;
            };
            read_comment(unquoted(line), number, metadata)?;
        } else if line::is_header(start) {
            break;
        } else {
            body.follow_rule(metadata);
            feed_line(text, metadata, body)?;
        }
    }
    Ok(())
}

/// Passes one line to `body`. It does so in pieces, because a whole board may be on one line.
fn feed_line(text: &mut Text<'_>, metadata: &mut Metadata, body: &mut Body) -> Result<()> {
    let mut is_line_start = true;
    while let Some(piece) = text.next_piece()? {
        let is_last = piece.ends_with(b"\n");
        let rest = body
            .feed(if std::mem::take(&mut is_line_start) {
                unquoted(piece)
            } else {
                piece
            })?
            .to_vec();
        if body.is_finished {
            body.has_closing_comment = rest.starts_with(b" ") && !text::trim(&rest).is_empty();
            metadata.skip_line(&rest, text.line())?;
        }
        if is_last {
            break;
        }
    }
    Ok(())
}

/// Reads the comments below the closing `!`, and skips all else. `is_comment` says that all this
/// text continues a comment that began beside the `!`.
fn read_afterword(text: &mut Text<'_>, is_comment: bool, metadata: &mut Metadata) -> Result<()> {
    // A comment that ends in a colon introduces a quotation. A pattern there only illustrates the
    // comment, as in Golly's own line-puffer-unstable.rle.
    let (mut is_introduced, mut is_quoting) = (false, false);
    while let Some((line, number)) = text.next_numbered_line()? {
        let comment = after(unquoted(line), "#C ");
        if (is_comment || is_introduced) && line::is_header(line) {
            metadata.remark(format!(
                "line {number}: skipped the pattern that the comments quote"
            ));
            metadata.note_extra("another pattern");
            is_quoting = true;
        }
        is_introduced = comment.is_some_and(|comment| text::trim(comment).ends_with(b":"));
        match comment {
            Some(_) => read_comment(unquoted(line), number, metadata)?,
            None if is_quoting => {
                is_quoting = !line.contains(&b'!');
                metadata.scan_text(line)?;
            }
            None => metadata.skip_line(line, number)?,
        }
    }
    Ok(())
}

/// Reads a line that starts with `#`, which gives a position, a generation, a rule or a note.
fn read_comment(line: &[u8], number: u64, metadata: &mut Metadata) -> Result<()> {
    if let Some(fields) = after(line, "#CXRLE") {
        let fields = text::decode(fields)
            .replace(" =", "=")
            .replace("= ", "=")
            .replace(", ", ",");
        metadata.scan_text(line)?;
        for field in fields.split_whitespace().map(str::as_bytes) {
            if let Some(position) = value_of(field, "Pos") {
                (metadata.origin, metadata.anchor) =
                    (Some(text::position(position)?), Anchor::Exact);
            } else if let Some(generation) = value_of(field, "Gen") {
                metadata.set_generation(generation)?;
            }
        }
        return Ok(());
    }
    let (letter, rest) = (
        line.get(1).copied().unwrap_or(b'C'),
        line.get(2..).unwrap_or_default(),
    );
    let is_tag = rest.first().is_none_or(|&byte| is_space(byte));
    match (
        letter.to_ascii_uppercase(),
        text::number_pair(rest),
        text::rule_comment(line),
    ) {
        (b'P' | b'R', Some(position), _) => {
            metadata.origin = metadata.origin.or(Some(text::check_position(position)?))
        }
        (_, _, Some(rule)) => metadata.set_rule(rule, number)?,
        _ => match NoteKind::of_letter(letter).filter(|_| is_tag || letter == b'C') {
            Some(kind) => metadata.add_note(kind, rest)?,
            None => metadata.add_note(NoteKind::Comment, &line[1..])?,
        },
    }
    Ok(())
}
