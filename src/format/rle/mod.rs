//! Run-length encoding, with Golly's `#CXRLE` line and grids.

mod body;
mod writer;

pub(super) use body::Body;
pub(super) use writer::write;

use super::metadata::{Anchor, Content, Metadata, NoteKind};
use super::text::{self, MAX_COORDINATE, Text, after, is_space, quote, trim, trim_start};
use crate::Result;
use crate::error::refuse;

/// A line without the quoting that forums and mail put in front of it.
pub(super) fn unquoted(mut line: &[u8]) -> &[u8] {
    loop {
        line = trim_start(line);
        match [">", "[code]", "`", "Code: Select all"].iter().find_map(|quoting| after(line, quoting)) {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}

/// What follows `key =`.
fn value_of<'a>(line: &'a [u8], key: &str) -> Option<&'a [u8]> {
    after(trim_start(after(line, key)?), "=").map(trim_start)
}

/// The line from its `x = 3, y = 3` on, whatever words or markup stand before that.
fn header_in(line: &[u8]) -> Option<&[u8]> {
    let starts_header = |rest: &&[u8]| {
        [("x", "y"), ("y", "x")].iter().any(|(first, second)| {
            let value = value_of(rest, first).filter(|value| matches!(value, [b'0'..=b'9' | b'-', ..]));
            value.is_some_and(|value| value_of(split_number(value).1, second).is_some())
        })
    };
    (0..line.len().min(200)).map(|start| &line[start..]).find(starts_header)
}

pub(super) fn is_header(line: &[u8]) -> bool {
    !unquoted(line).starts_with(b"#") && memchr::memchr(b'=', line).is_some() && header_in(line).is_some()
}

/// Whether a line can only be runs of cells.
pub(super) fn is_body(line: &[u8]) -> bool {
    let line = unquoted(line);
    let body = line.split(|&byte| byte == b'!').next().unwrap_or(line);
    let is_marked = body.len() < line.len() || body.contains(&b'$');
    let has_cells = body.iter().any(|byte| b"boBOA".contains(byte));
    let is_word = matches!(body, [b'A'..=b'Z', b'a'..=b'z', ..]) && body.iter().all(u8::is_ascii_alphabetic);
    is_marked
        && has_cells
        && !is_word
        && body.iter().all(|&byte| is_space(byte) || b"0123456789$.*boxyzBOXYZACDEF".contains(&byte))
}

/// The number at the start, and what follows it and its separator.
fn split_number(text: &[u8]) -> (&[u8], &[u8]) {
    let (number, rest) = text.split_at(text.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'-').count());
    (number, &rest[rest.iter().take_while(|&&byte| is_space(byte) || byte == b',' || byte == b';').count()..])
}

pub(super) fn read(text: &mut Text<'_>, metadata: &mut Metadata<'_>) -> Result<Content> {
    let has_header = text.head().split(|&byte| byte == b'\n').any(is_header);
    let has_marked_body = text.head().split(|&byte| byte == b'\n').any(is_body);
    let mut body = Body::new(metadata);
    let (mut header, mut has_body) = (None, false);
    while let Some(start) = text.peek_line()?.map(unquoted) {
        let is_comment = start.starts_with(b"#");
        let is_first_header = !has_body && header.is_none() && is_header(start);
        let is_prose = !has_body && header.is_none() && (has_header || has_marked_body && is_prose(start));
        let states_rule = !has_body && !is_comment && text::stated_rule(start).is_some();
        if is_comment || is_first_header || is_prose || states_rule || body.is_finished {
            let line = unquoted(text.next_line()?.unwrap_or_default()).to_vec();
            if is_first_header {
                let from_header = header_in(&line).unwrap_or(&line);
                if let Some(rule) = text::stated_rule(&line[..line.len() - from_header.len()]) {
                    metadata.set_rule(rule, text.line())?;
                }
                let (size, rest) = read_header(from_header, text.line(), metadata)?;
                header = Some(size);
                body.follow_rule(metadata);
                body.feed(rest)?;
            } else if is_comment && (!body.is_finished || after(&line, "#C ").is_some()) {
                read_comment(&line, text.line(), metadata)?;
            } else if let Some(rule) = text::stated_rule(&line)
                .filter(|_| states_rule && (header.is_some() || !has_header || after(&line, "rule").is_some()))
            {
                metadata.set_rule(rule, text.line())?;
            }
            continue;
        }
        has_body |= !start.is_empty();
        body.follow_rule(metadata);
        let mut is_line_start = true;
        while let Some(piece) = text.next_piece()? {
            body.feed(if std::mem::take(&mut is_line_start) { unquoted(piece) } else { piece })?;
            if piece.ends_with(b"\n") {
                break;
            }
        }
    }
    if header.is_none() && !has_body {
        refuse!("the file has no pattern, only comments");
    }
    let (tiles, extent) = body.finish()?;
    if !matches!(metadata.anchor, Anchor::Exact) {
        let (width, height) = header.unwrap_or(extent);
        metadata.anchor = Anchor::Box(width, height);
    }
    Ok(Content::Sparse(tiles))
}

/// Whether a line above a body that has no header is words, not the start of that body.
fn is_prose(line: &[u8]) -> bool {
    let is_foreign = |byte: &u8| !is_space(*byte) && !b"0123456789.*boxyzBOXYZACDEF".contains(byte);
    let has_words = line.windows(3).any(|run| run.iter().all(u8::is_ascii_alphabetic) && run.iter().any(is_foreign));
    let is_short_word = !line.iter().any(u8::is_ascii_digit)
        && (line.iter().any(is_foreign) || matches!(line, [b'A'..=b'Z', b'a'..=b'z', ..]));
    (has_words || is_short_word) && !is_body(line) && !line.contains(&b'$')
}

/// Returns the size, and the start of the body where a paste has joined it to this line.
fn read_header<'a>(mut line: &'a [u8], number: u64, metadata: &mut Metadata<'_>) -> Result<((i128, i128), &'a [u8])> {
    metadata.header_line = number;
    let mut size = [0; 2];
    while let Some((axis, value)) =
        ["x", "y"].iter().enumerate().find_map(|(axis, key)| Some((axis, value_of(line, key)?)))
    {
        let (digits, rest) = split_number(value);
        let Some(side) = text::decode(digits).parse().ok().filter(|side| (0..=2 * MAX_COORDINATE).contains(side))
        else {
            refuse!("the header's size {} is not a whole number in the coordinate range", quote(digits));
        };
        (size[axis], line) = (side, rest);
    }
    if let Some(value) = value_of(line, "rule").or_else(|| value_of(line, "rules")) {
        let first_word = value.split(|&byte| is_space(byte)).next().unwrap_or(value);
        let has_body = value[first_word.len()..].iter().any(|byte| b"$!".contains(byte));
        let (rule, rest) = if has_body { value.split_at(first_word.len()) } else { (trim(value), &[][..]) };
        metadata.set_rule(rule, number)?;
        line = rest;
    }
    Ok((size.into(), line))
}

fn read_comment(line: &[u8], number: u64, metadata: &mut Metadata<'_>) -> Result<()> {
    if let Some(fields) = after(line, "#CXRLE") {
        let fields = text::decode(fields).replace(" =", "=").replace("= ", "=").replace(", ", ",");
        for field in fields.split_whitespace().map(str::as_bytes) {
            if let Some(position) = value_of(field, "Pos") {
                (metadata.origin, metadata.anchor) = (Some(text::position(position)?), Anchor::Exact);
            } else if let Some(generation) = value_of(field, "Gen") {
                metadata.set_generation(generation)?;
            }
        }
        return Ok(());
    }
    let (letter, rest) = (line.get(1).copied().unwrap_or(b'C'), line.get(2..).unwrap_or_default());
    let is_tag = rest.first().is_none_or(|&byte| is_space(byte));
    match (letter.to_ascii_uppercase(), text::number_pair(rest), text::rule_comment(line)) {
        (b'P' | b'R', Some(position), _) => metadata.origin = metadata.origin.or(Some(text::check_position(position)?)),
        (_, _, Some(rule)) => metadata.set_rule(rule, number)?,
        _ => match NoteKind::of_letter(letter).filter(|_| is_tag || letter == b'C') {
            Some(kind) => metadata.add_note(kind, rest)?,
            None => metadata.add_note(NoteKind::Comment, &line[1..])?,
        },
    }
    Ok(())
}
