//! Reads and writes the three formats that draw one character for each cell: `cells`, `rows` and
//! `contest`. The last two are those of the barrier-death puzzle, and `contest` starts with a line
//! `rows columns`. They share a reader because an `X` on the last line can be all that tells two of
//! them apart.
//!
//! This file separates the rows from titles and comments. `syntax::style` translates unusual
//! symbols, and `content::drawing` decides between Life and barrier death.

use crate::board::Size;
use crate::error::refuse;
use crate::format::content::drawing::{Context, Drawing};
use crate::format::content::listing::rule_with_grid;
use crate::format::content::metadata::{Content, Metadata, labelled_notes};
use crate::format::content::rows;
use crate::format::io::text::{self, Text, after, quote, trim, trim_start};
use crate::format::kind::Format;
use crate::format::notice::Loss;
use crate::format::syntax::line::{Line, has_words, unquoted};
use crate::format::syntax::style::Style;
use crate::{Result, World};
use std::io::{self, Write};

/// The number of bytes that are enough to tell what a line is.
const SAMPLE: usize = 256;

/// The state of the reader: the rows so far, and what it has seen around them.
#[derive(Default)]
struct Reader {
    drawing: Drawing,
    context: Context,
    /// The board's size, if the file has given it above the rows.
    declared: Option<Size>,
    /// A number that stood on a line of its own. It is a square's side, or the number of rows if
    /// the number of columns comes next.
    lone_number: Option<i128>,
    style: Style,
    /// The number of blank lines since the last row.
    blank_lines: usize,
    /// Whether a blank line has come since the last row.
    is_after_blank_line: bool,
    /// Whether a code fence has ended the rows.
    is_closed: bool,
}

pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let mut style = Style::find(text.head()).unwrap_or_else(Style::plain);
    style.is_double_width &= metadata.options.format.is_none();
    if style.is_double_width {
        metadata.remark("every symbol stands twice, so each pair is read as one cell");
    }
    let context = Context {
        suggests_life: !style.is_plain || metadata.options.format == Some(Format::Cells),
        is_named_as_puzzle: matches!(
            metadata.options.format,
            Some(Format::Contest | Format::Rows)
        ),
        is_whole_board: metadata.format != Some(Format::Cells),
        is_dark_and_light: !style.has_letters && !style.is_plain,
        has_dead_spaces: style.dead_space_indent.is_some(),
        ..Context::default()
    };
    let mut reader = Reader {
        style,
        context,
        ..Reader::default()
    };
    while let Some((line, number)) = text.next_numbered_line()? {
        if !reader.take(line, number, metadata)? {
            let first = line.to_vec();
            metadata.skip_afterword(&first, text)?;
        }
    }
    match reader.declared {
        Some(size) if reader.drawing.height < size.height.into() => {
            refuse!(
                "the board ends after {} rows, but its first line promises {}",
                reader.drawing.height,
                size.height
            )
        }
        None if metadata.format == Some(Format::Contest) => {
            refuse!("there is no line `rows columns`")
        }
        _ => {}
    }
    let (content, is_barrier_death) = reader.drawing.finish(reader.context, metadata)?;
    if is_barrier_death && metadata.format == Some(Format::Cells) {
        metadata.format = Some(Format::Rows);
    }
    Ok(content)
}

impl Reader {
    /// Reads one line, and returns whether it belongs to this board. If it does not, the board has
    /// ended.
    fn take(&mut self, line: &[u8], number: u64, metadata: &mut Metadata) -> Result<bool> {
        let start = trim_start(line);
        let kind = Line::of(&start[..start.len().min(SAMPLE)]);
        let has_rows = self.drawing.height > 0;
        let awaits_size = metadata.format == Some(Format::Contest) && self.declared.is_none();
        let is_complete = match self.declared {
            Some(size) => self.drawing.height == size.height.into(),
            None => {
                self.drawing.height > 1
                    && (self.is_after_blank_line || kind == Line::Prose && is_clearly_text(start))
            }
        };
        let is_row = number >= self.style.first_line && self.style.is_row(kind, line);
        let is_comment =
            start.starts_with(b"#") && kind != Line::Numbers || kind == Line::BangComment;
        match kind {
            Line::Blank => {
                (self.blank_lines, self.is_after_blank_line) = (self.blank_lines + 1, true)
            }
            Line::Fence => self.is_closed = has_rows,
            _ if self.is_closed && !kind.is_blank_or_comment() => return Ok(false),
            Line::Ruler if is_complete => return Ok(false),
            _ if is_row && awaits_size => {
                refuse!("expected `rows columns`, not {}", quote(trim(line)))
            }
            _ if is_row && start.starts_with(b">") => self.add_line(unquoted(line), number)?,
            _ if is_row => self.add_line(line, number)?,
            Line::Hashes if has_rows && start.len() > 1 => {
                refuse!(
                    "some cells are drawn with # and others are not; write a live cell as * and a wall as X"
                )
            }
            Line::HashComment
                if has_rows && !self.is_after_blank_line && self.context.is_dark_and_light =>
            {
                self.add_line(line, number)?
            }
            _ if is_comment => return self.add_comment(unquoted(line), number, metadata),
            Line::Numbers if !has_rows && metadata.format == Some(Format::Contest) => {
                self.declare_size(line)?
            }
            Line::Prose
                if after(start, "rule").is_some()
                    && let Some(rule) = text::stated_rule(start) =>
            {
                metadata.set_rule(rule, number)?;
            }
            _ if !has_rows && (awaits_size || is_generation_title(start)) => {
                self.context.has_generation_title |= is_generation_title(start);
                metadata.note_extra("a title");
                metadata.scan_text(line)?;
            }
            _ if !has_rows
                && self.declared.is_none()
                && (kind.is_text() || kind == Line::Ruler) =>
            {
                metadata.skip_title(line)?
            }
            _ if has_rows && is_complete => return Ok(false),
            _ => self.add_line(line, number)?,
        }
        Ok(true)
    }

    /// Records a comment, and returns whether it belongs to this board. A second `Name:` below the
    /// rows starts another pattern.
    fn add_comment(&mut self, line: &[u8], number: u64, metadata: &mut Metadata) -> Result<bool> {
        if self.drawing.height == 0 {
            self.context.suggests_life |= line[0] == b'!';
        } else if metadata.notes.name.is_some() && after(trim_start(&line[1..]), "Name:").is_some()
        {
            metadata.lose(Loss::OtherPattern { line: number });
            return Ok(false);
        }
        // Above plain rows, a `#R` line makes detection choose Life 1.05, so only other styles take
        // a rule from one here.
        match text::rule_comment(line).filter(|_| !self.style.is_plain) {
            Some(rule) => metadata.set_rule(rule, number)?,
            None => metadata.add_plaintext_comment(&line[1..], number)?,
        }
        Ok(true)
    }

    /// Reads a line of the size, which is `rows columns`, a square's side, or the rows and then the
    /// columns on a line each.
    fn declare_size(&mut self, line: &[u8]) -> Result<()> {
        let (rows, columns) = match (
            self.declared,
            self.lone_number.take(),
            text::side_line(line),
        ) {
            (None, _, Some(side)) => (*self.lone_number.insert(side), side),
            (_, Some(rows), Some(columns)) => (rows, columns),
            (None, _, None) if let Some(size) = text::number_pair(line) => size,
            _ => refuse!(
                "only `rows columns` may stand above the rows, not {}",
                quote(trim(line))
            ),
        };
        self.context.has_size_line = text::number_pair(line).is_some();
        self.declared = Some(Size::checked(columns, rows)?);
        Ok(())
    }

    /// Adds the row that a line draws, or its two rows if the style has half blocks. Unless a size
    /// was declared, blank lines between rows become empty rows.
    fn add_line(&mut self, line: &[u8], number: u64) -> Result<()> {
        let halves: &[bool] = if self.style.has_halves {
            &[false, true]
        } else {
            &[false]
        };
        let gap = std::mem::take(&mut self.blank_lines);
        if gap > 0 && self.drawing.height > 0 && self.declared.is_none() {
            self.drawing
                .add_blank_rows((gap * halves.len()) as i128, number - 1);
        }
        self.is_after_blank_line = false;
        if self.style.is_plain {
            return self.add_row(line, number);
        }
        halves
            .iter()
            .try_for_each(|&is_lower| self.add_row(&self.style.spell(line, is_lower)?, number))
    }

    /// Adds a row in the plain style, and checks it against any declared size.
    fn add_row(&mut self, line: &[u8], number: u64) -> Result<()> {
        let (width, rows) = (
            self.drawing.add_row(trim(line), number)?,
            self.drawing.height,
        );
        let Some(size) = self.declared else {
            return Ok(());
        };
        if width != size.width as usize {
            let hint = if width == size.height as usize {
                "; it gives rows first, then columns"
            } else {
                ""
            };
            refuse!(
                "row {rows} has {width} cells, but the first line promises {} columns{hint}",
                size.width
            );
        }
        if rows > size.height.into() {
            refuse!(
                "there are more than the {} rows that the first line promises",
                size.height
            );
        }
        Ok(())
    }
}

/// Returns whether a line has words, or starts with the quote that ends a string in a program.
fn is_clearly_text(line: &[u8]) -> bool {
    has_words(line) || matches!(line, [b'"' | b'\'' | b'`', ..])
}

/// Returns whether a line is a title such as `Generation 7:` or `Gen 7`.
fn is_generation_title(line: &[u8]) -> bool {
    let rest = after(line, "Generation").or_else(|| after(line, "Gen"));
    rest.is_some_and(|rest| !rest.iter().any(u8::is_ascii_alphabetic))
}

/// Writes any of the three formats. `cells` states the rule and the edges wherever they are not the
/// default. The puzzle's two formats do so only if `states_rule` also asks for it.
pub(in crate::format) fn write(
    world: &World,
    format: Format,
    states_rule: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let board = rows::board_to_write(&world.cells)?;
    let size = board.size();
    if format == Format::Cells {
        write!(out, "{}", labelled_notes(&world.notes, "!"))?;
    }
    if (format == Format::Cells || states_rule)
        && format.assumptions(world) != (world.rule, world.edges)
    {
        // A barrier rule fixes the edges, and its rows give the size.
        let rule = if world.rule.has_barriers() {
            world.rule.to_string()
        } else {
            rule_with_grid(world)
        };
        writeln!(out, "!Rule: {rule}")?;
    }
    if format == Format::Contest {
        writeln!(out, "{} {}", size.height, size.width)?;
    }
    let mut line = Vec::new();
    for y in 0..size.height {
        rows::spell(
            &board,
            y,
            if format == Format::Cells {
                *b".OX"
            } else {
                *b".*X"
            },
            &mut line,
        );
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}
