//! The three formats that draw one character a cell: `cells`, `rows` and `contest`.
//!
//! They share a reader because an `X` on the last line can be all that tells two of them apart.

use crate::board::Size;
use crate::error::refuse;
use crate::format::Format;
use crate::format::content::drawing::{Context, Drawing};
use crate::format::content::metadata::{Content, Metadata, labelled_notes};
use crate::format::content::rows;
use crate::format::io::text::{self, Text, after, quote, trim, trim_start};
use crate::format::syntax::ink::{self, Ink};
use crate::format::syntax::line::{Line, has_words, unquoted};
use crate::{Result, World};
use std::io::{self, Write};

/// Enough of a line to tell what it is.
const SAMPLE: usize = 256;

#[derive(Default)]
struct Reader {
    drawing: Drawing,
    context: Context,
    declared: Option<Size>,
    ink: Option<Ink>,
    first_indent: Option<usize>,
    /// Since the last row.
    blank_lines: usize,
    /// Whether a blank line has come since the last row.
    is_apart: bool,
    /// Whether a fence has ended the rows.
    is_closed: bool,
}

pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata<'_>) -> Result<Content> {
    let mut reader = Reader { ink: Ink::find(text.head()), ..Reader::default() };
    reader.context = Context {
        suggests_life: reader.ink.is_some() || metadata.options.format == Some(Format::Cells),
        is_named_as_puzzle: matches!(metadata.options.format, Some(Format::Contest | Format::Rows)),
        is_whole_board: metadata.format != Format::Cells,
        is_inked: reader.ink.is_some(),
        ..Context::default()
    };
    while let Some((line, number)) = text.next_numbered_line()? {
        if !reader.take(line, number, metadata)? {
            let first = line.to_vec();
            metadata.omissions.skip_afterword(&first, text)?;
        }
    }
    match reader.declared {
        Some(size) if reader.drawing.height < size.height.into() => {
            refuse!("the board ends after {} rows, but its first line promises {}", reader.drawing.height, size.height)
        }
        None if metadata.format == Format::Contest => refuse!("there is no line `rows columns`"),
        _ => {}
    }
    let (content, is_barrier_death) = reader.drawing.finish(reader.context, metadata)?;
    if is_barrier_death && metadata.format == Format::Cells {
        metadata.format = Format::Rows;
    }
    Ok(content)
}

impl Reader {
    /// Returns whether the line belongs to this board.
    fn take(&mut self, line: &[u8], number: u64, metadata: &mut Metadata<'_>) -> Result<bool> {
        let start = trim_start(line);
        let kind = Line::of(&start[..start.len().min(SAMPLE)]);
        let has_rows = self.drawing.height > 0;
        let awaits_size = metadata.format == Format::Contest && self.declared.is_none();
        let is_complete = match self.declared {
            Some(size) => self.drawing.height == size.height.into(),
            None => self.drawing.height > 1 && (self.is_apart || kind == Line::Prose && is_clearly_text(start)),
        };
        match kind {
            Line::Blank => (self.blank_lines, self.is_apart) = (self.blank_lines + 1, true),
            Line::Fence => self.is_closed = has_rows,
            _ if self.is_closed && !kind.is_aside() => return Ok(false),
            _ if self.is_inked_row(line, kind, number) => self.add_line(line, number)?,
            Line::HashComment if self.ink.is_none() && is_row_of_hashes(start, has_rows) => {
                self.add_line(line, number)?
            }
            Line::HashComment | Line::Signature(_) if awaits_size => {}
            Line::HashComment | Line::BangComment | Line::Signature(_) => {
                self.add_comment(unquoted(line), number, metadata)?
            }
            Line::Numbers if awaits_size => self.declare_size(line)?,
            Line::Cells if awaits_size => refuse!("expected `rows columns`, not {}", quote(trim(line))),
            _ if !has_rows && is_generation_title(start) => self.context.has_generation_title = true,
            Line::Numbers if !has_rows && self.declared.is_some() => {
                refuse!("a second line of numbers; only `rows columns` may stand above the rows")
            }
            _ if awaits_size => {}
            Line::Prose
                if after(start, "rule").is_some()
                    && let Some(rule) = text::stated_rule(start) =>
            {
                metadata.set_rule(rule, number)?;
            }
            _ if !has_rows && self.declared.is_none() && (kind.is_text() || self.is_above_ink(kind, number)) => {
                metadata.omissions.note_title(line);
            }
            _ if has_rows && is_complete && !kind.is_drawn() => return Ok(false),
            Line::Cells if start.starts_with(b">") => self.add_line(unquoted(line), number)?,
            _ => self.add_line(line, number)?,
        }
        Ok(true)
    }

    fn is_above_ink(&self, kind: Line, number: u64) -> bool {
        kind != Line::DamagedCells && self.ink.as_ref().is_some_and(|ink| number < ink.first_line)
    }

    /// Straight below a row, what starts with `#` is another, even with a mistake in it.
    fn is_inked_row(&self, line: &[u8], kind: Line, number: u64) -> bool {
        let continues = kind == Line::HashComment && self.drawing.height > 0 && !self.is_apart;
        self.ink.as_ref().is_some_and(|ink| number >= ink.first_line && (continues || ink::is_meant_as_row(line, kind)))
    }

    fn add_comment(&mut self, line: &[u8], number: u64, metadata: &mut Metadata<'_>) -> Result<()> {
        if self.drawing.height == 0 {
            self.context.suggests_life |= line[0] == b'!';
        } else if metadata.notes.name.is_some()
            && after(trim_start(&line[1..]), "Name:").is_some()
            && metadata.notices.is_empty()
        {
            metadata
                .notices
                .push(format!("line {number}: another pattern starts here, and is read as more rows of the first"));
        }
        // Among rows of other symbols, such a line makes the file Life 1.05.
        match text::rule_comment(line).filter(|_| self.ink.is_some()) {
            Some(rule) => metadata.set_rule(rule, number),
            None => metadata.add_plaintext_comment(&line[1..], number),
        }
    }

    fn declare_size(&mut self, line: &[u8]) -> Result<()> {
        let Some((rows, columns)) = text::size_line(line) else {
            refuse!("expected `rows columns`, not {}", quote(trim(line)));
        };
        self.context.has_size_line = text::number_pair(line).is_some();
        self.declared = Some(Size::checked(columns, rows)?);
        Ok(())
    }

    fn add_line(&mut self, line: &[u8], number: u64) -> Result<()> {
        let rows_a_line = self.ink.as_ref().map_or(1, |ink| ink.rows_a_line);
        let gap = std::mem::take(&mut self.blank_lines);
        if gap > 0 && self.drawing.height > 0 && self.declared.is_none() {
            self.drawing.add_blank_rows((gap * rows_a_line) as i128, number - 1);
        }
        self.is_apart = false;
        for row in 0..rows_a_line {
            match &self.ink {
                Some(ink) => self.add_row(&ink.spell(line, row)?, number)?,
                None => self.add_row(line, number)?,
            }
        }
        Ok(())
    }

    fn add_row(&mut self, line: &[u8], number: u64) -> Result<()> {
        let indent = line.len() - trim_start(line).len();
        self.drawing.is_staggered |= *self.first_indent.get_or_insert(indent) != indent;
        let (width, rows) = (self.drawing.add_row(trim(line), number)?, self.drawing.height);
        let Some(size) = self.declared else { return Ok(()) };
        if width != size.width as usize {
            let hint = if width == size.height as usize { "; it gives rows first, then columns" } else { "" };
            refuse!("row {rows} has {width} cells, but the first line promises {} columns{hint}", size.width);
        }
        if rows > size.height.into() {
            refuse!("there are more than the {} rows that the first line promises", size.height);
        }
        Ok(())
    }
}

/// Among rows of other symbols, this is a mistake and no comment. Above them, `####` is an ornament.
fn is_row_of_hashes(line: &[u8], has_rows: bool) -> bool {
    let rest = trim(&line[1..]);
    !rest.is_empty() && rest.iter().all(|byte| b"#.*".contains(byte)) && (has_rows || rest.contains(&b'.'))
}

/// Words, or the quotes that end a string in a program.
fn is_clearly_text(line: &[u8]) -> bool {
    has_words(line) || matches!(line, [b'"' | b'\'' | b'`', ..])
}

fn is_generation_title(line: &[u8]) -> bool {
    let rest = after(line, "Generation").or_else(|| after(line, "Gen"));
    rest.is_some_and(|rest| !rest.iter().any(u8::is_ascii_alphabetic))
}

pub(in crate::format) fn write(world: &World, format: Format, out: &mut impl Write) -> io::Result<()> {
    let board = rows::whole(&world.cells)?;
    let size = board.size();
    match format {
        Format::Cells => write!(out, "{}", labelled_notes(&world.notes, "!"))?,
        Format::Contest => writeln!(out, "{} {}", size.height, size.width)?,
        _ => {}
    }
    let mut line = Vec::new();
    for y in 0..size.height {
        rows::spell(&board, y, if format == Format::Cells { *b".OX" } else { *b".*X" }, &mut line);
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}
