//! Rows of 0 and 1, as spreadsheets save them and people type them.

use super::metadata::{Content, Metadata};
use super::rows::{self, Rectangle, truth};
use super::text::{self, Text, is_space, quote, trim};
use crate::board::Board;
use crate::error::refuse;
use crate::{Result, World};
use std::borrow::Cow;
use std::io::{self, Write};

/// A line's fields, without their quotes and without the empty ones at either end.
fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    // A comma comes last because it is also a decimal mark.
    let separator =
        [b';', b'\t', b'|', b','].into_iter().find(|&separator| memchr::memchr(separator, trim(line)).is_some());
    let is_padding = move |byte: u8| is_space(byte) || byte == b'"' || byte == b'\'' || Some(byte) == separator;
    let start = line.iter().take_while(|&&byte| is_padding(byte)).count();
    let end = line.len() - line[start..].iter().rev().take_while(|&&byte| is_padding(byte)).count();
    let parts = line[start..end].split(move |&byte| separator.map_or(is_space(byte), |separator| byte == separator));
    let unquote = |field| match trim(field) {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => trim(inner),
        [b'"' | b'\'', inner @ ..] | [inner @ .., b'"' | b'\''] | inner => inner,
    };
    parts.map(unquote).filter(move |field| !field.is_empty() || separator.is_some() && start < end)
}

/// Whether a line is meant as cells, even with a mistake in it, and not as a title.
pub(super) fn is_data(line: &[u8]) -> bool {
    let is_numeric = |field: &[u8]| {
        truth(field).is_some() || field.iter().filter(|byte| byte.is_ascii_digit()).count() * 3 > field.len() * 2
    };
    let is_date =
        |field: &[u8]| field.len() > 5 && field[1..].iter().any(|byte| b"-/:".contains(byte)) && truth(field).is_none();
    let sample: Vec<&[u8]> = fields(&line[..line.len().min(1000)]).filter(|field| !field.is_empty()).collect();
    let numbers = sample.iter().filter(|field| is_numeric(field) && !is_date(field)).count();
    numbers * 2 > sample.len()
        || sample.first().is_some_and(|first| truth(first).is_some() || first.iter().all(|byte| b"01".contains(byte)))
            && numbers * 2 == sample.len()
}

fn push_row(cells: &mut Rectangle, line: &[u8]) -> Result<()> {
    let mut row = fields(line).peekable();
    let first = row.next().unwrap_or_default();
    if row.peek().is_none() && truth(first).is_none() && !first.contains(&b'.') {
        first.chunks(1).try_for_each(|digit| cells.push_field(digit))?;
    } else {
        std::iter::once(first).chain(row).try_for_each(|field| cells.push_field(field))?;
    }
    cells.end_row()
}

pub(super) fn read(text: &mut Text<'_>, metadata: &mut Metadata<'_>) -> Result<Content> {
    let mut cells = Rectangle::default();
    let (mut declared, mut title) = (None, None);
    let (mut gaps, mut after_gap, mut first_column) = (0, false, None);
    // The width of a title that holds a 0 or a 1, and whether rows have empty cells at their ends.
    let (mut suspect_width, mut is_padded) = (None, false);
    while let Some(line) = text.next_line()? {
        let line = &*with_clear_separators(line);
        let has_started = cells.height > 0 || declared.is_some();
        // A spreadsheet's #N/A is a cell, not a comment.
        let is_comment =
            matches!(trim(line), [b'#', rest @ ..] if !(matches!(rest, [b'A'..=b'Z', ..]) && is_data(line)));
        if is_comment || text::is_fence(line) {
            continue;
        } else if fields(line).all(|field| field.iter().all(|byte| b",;".contains(byte))) {
            after_gap = cells.height > 0;
        } else if !has_started && !is_data(line) {
            title.get_or_insert_with(|| quote(trim(line)));
            suspect_width = fields(line)
                .any(|field| truth(field).is_some())
                .then(|| fields(line).count() as u64)
                .filter(|_| line.iter().any(|byte| b",;\t".contains(byte)));
        } else if let Some(size) = size_line(line).filter(|_| !has_started) {
            declared = Some(size);
        } else {
            gaps += u64::from(std::mem::take(&mut after_gap));
            if gaps != 0 && gaps != cells.height && declared.is_none() {
                refuse!("an empty row splits the matrix; remove it, or fill it with 0");
            }
            let column = line
                .iter()
                .take_while(|byte| !byte.is_ascii_alphanumeric())
                .filter(|byte| b",;\t".contains(byte))
                .count();
            is_padded |= matches!(trim(line), [b',' | b';', .., b',' | b';']);
            if *first_column.get_or_insert(column) != column {
                refuse!(
                    "the row starts with a different number of empty cells than the one above; write 0 for a dead cell"
                );
            }
            // `1 1` above a single cell is the only size line that also reads as a row.
            if cells.height == 1 && cells.width == 2 && declared.is_none() && matches!(trim(line), b"0" | b"1") {
                let first_row = std::mem::take(&mut cells).finish()?;
                if first_row.count() != 2 {
                    refuse!("row 2 has 1 cell, but the row above it has 2");
                }
                declared = Some((1, 1));
            }
            let is_first_row = cells.height == 0;
            let advice = "if these are column numbers or coordinates, remove them or add a `#Life 1.06` line";
            push_row(&mut cells, line).map_err(|error| if is_first_row { error.advise(advice) } else { error })?;
            if is_first_row && suspect_width == Some(cells.width) {
                refuse!(
                    "the line above this one could be a title or a row with a mistake; remove it, or write its cells as 0 and 1"
                );
            }
        }
    }
    let (height, width) = (i128::from(cells.height), i128::from(cells.width));
    if let Some((rows, columns)) = declared.filter(|&size| size != (height, width)) {
        let hint = if (rows, columns) == (width, height) { "; it gives rows first, then columns" } else { "" };
        refuse!("the size line promises {rows} rows of {columns} cells, but there are {height} rows of {width}{hint}");
    }
    metadata.notices.extend(title.map(|title| format!("skipped the text above the matrix, from {title}")));
    let alive = cells.finish()?;
    if is_padded && alive.count() == alive.size().area() {
        refuse!("the empty cells around the 1s may stand for dead cells; write 0 for a dead cell");
    }
    Ok(Content::Dense(Board::from_planes(alive, None)))
}

/// Puts semicolons between quoted fields, whose own commas are decimal marks.
fn with_clear_separators(line: &[u8]) -> Cow<'_, [u8]> {
    if !trim(line).starts_with(b"\"") {
        return line.into();
    }
    let mut is_quoted = false;
    let clear = |&byte: &u8| {
        is_quoted ^= byte == b'"';
        if byte == b',' && !is_quoted { b';' } else { byte }
    };
    line.iter().map(clear).collect()
}

/// Rows and columns, where the line cannot be a row of two cells.
fn size_line(line: &[u8]) -> Option<(i128, i128)> {
    text::number_pair(line).filter(|&(rows, columns)| rows.max(columns) > 1 && rows.min(columns) > 0)
}

pub(super) fn write(world: &World, separator: u8, out: &mut impl Write) -> io::Result<()> {
    let board = rows::whole(&world.cells)?;
    for y in 0..board.size().height {
        out.write_all(&rows::spell_numbers(&board, y, separator))?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
