//! Reads and writes rows of 0 and 1, as spreadsheets save them and people type them. A title and a
//! size line (`rows columns`, or a square's side) may stand above the rows. `syntax::fields` splits
//! each row into cells.

use crate::board::Board;
use crate::error::refuse;
use crate::format::content::metadata::{Content, Metadata};
use crate::format::content::rows::{self, Rectangle};
use crate::format::io::text::{self, Text, has_any, has_only, parse_number, trim};
use crate::format::syntax::fields::{self, parse_cell};
use crate::format::syntax::line::Line;
use crate::{Error, Result, World};
use std::borrow::Cow;
use std::io::{self, Write};

/// The number of bytes, or of fields, that are enough to tell what a line is.
const SAMPLE: usize = 1000;

/// The state of the reader: the rows so far, and what it has seen around them.
#[derive(Default)]
struct Matrix {
    cells: Rectangle,
    /// The numbers of rows and columns, if a size line has given them.
    declared: Option<(i128, i128)>,
    /// The size that the first row would give if it were a size line, such as `1 1` or the side
    /// `10`.
    first_row_as_size: Option<(i128, i128)>,
    /// The number of rows that have had an empty row above them.
    gaps: u64,
    /// Whether an empty row has come since the last row of cells.
    is_after_gap: bool,
    /// The number of empty fields at the start of the first row, which every other row must match.
    first_column: Option<usize>,
    /// Whether any row has an empty field at either end.
    is_padded: bool,
    /// The number of fields in the last title line, if that holds a 0 or a 1. A title that is as
    /// wide as the first row may be a row with a mistake.
    suspect_width: Option<u64>,
}

pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let mut matrix = Matrix::default();
    while let Some(line) = text.next_line()? {
        let line = &*with_clear_separators(line);
        let has_started = matrix.cells.height > 0 || matrix.declared.is_some();
        match Line::of(&line[..line.len().min(SAMPLE)]) {
            Line::HashComment | Line::Hashes | Line::Signature(_) | Line::Fence => {
                metadata.note_extra("comments");
                metadata.scan_text(line)?;
            }
            _ if fields::split(line).all(|field| has_only(field, b",;")) => {
                matrix.is_after_gap = matrix.cells.height > 0;
            }
            Line::Numbers if !has_started && let Some(size) = size_line(line) => {
                matrix.declared = Some(size)
            }
            Line::Numbers => matrix.add_row(line)?,
            _ if !has_started && !fields::are_numbers(line) => {
                metadata.skip_title(line)?;
                let could_be_row = fields::split(line).any(|field| parse_cell(field).is_some())
                    && has_any(line, b",;\t");
                matrix.suspect_width = could_be_row.then(|| fields::split(line).count() as u64);
            }
            Line::Prose if matrix.is_after_gap && matrix.gaps == 0 && matrix.cells.height > 1 => {
                let first = line.to_vec();
                metadata.skip_afterword(&first, text)?;
            }
            _ => matrix.add_row(line)?,
        }
    }
    if matrix.is_padded {
        metadata.remark("the empty cells at the ends of the rows are no part of the board; write 0 for a dead cell");
    }
    matrix.finish().map(Content::Dense)
}

impl Matrix {
    fn add_row(&mut self, line: &[u8]) -> Result<()> {
        self.take_first_row_as_size_of(line);
        self.gaps += u64::from(std::mem::take(&mut self.is_after_gap));
        if self.gaps != 0 && self.gaps != self.cells.height && self.declared.is_none() {
            refuse!(
                "an empty row splits the matrix; if a second board starts here, give one at a time, or else fill the row with 0"
            );
        }
        let padding = line.iter().take_while(|byte| !byte.is_ascii_alphanumeric());
        let column = padding.filter(|byte| b",;\t".contains(byte)).count();
        self.is_padded |= matches!(trim(line), [b',' | b';', ..] | [.., b',' | b';']);
        if *self.first_column.get_or_insert(column) != column {
            refuse!(
                "the row starts with a different number of empty cells than the one above; write 0 for a dead cell"
            );
        }
        let is_first = self.cells.height == 0;
        if is_first && self.declared.is_none() {
            self.first_row_as_size = text::size_line(line);
        }
        push_row(&mut self.cells, line)
            .map_err(|error| with_likely_cause(error, line, &self.cells))?;
        if is_first && self.suspect_width == Some(self.cells.width) {
            refuse!(
                "the line above this one could be a title or a row with a mistake; remove it, or write its cells as 0 and 1"
            );
        }
        Ok(())
    }

    /// Reinterprets the first row as a size line if `line`, the second row, is as wide as that size
    /// says and not as wide as the first row. A size made of the digits 0 and 1 looks like a row
    /// until then.
    fn take_first_row_as_size_of(&mut self, line: &[u8]) {
        let Some((rows, columns)) = self.first_row_as_size.take() else {
            return;
        };
        let mut row = Rectangle::default();
        if rows > 0
            && push_row(&mut row, line).is_ok()
            && row.width != self.cells.width
            && columns == row.width.into()
        {
            *self = Self {
                declared: Some((rows, columns)),
                ..Self::default()
            };
        }
    }

    fn finish(self) -> Result<Board> {
        let (height, width) = (i128::from(self.cells.height), i128::from(self.cells.width));
        if let Some((rows, columns)) = self.declared.filter(|&size| size != (height, width)) {
            let hint = match width {
                _ if (rows, columns) == (width, height) => {
                    "; it gives rows first, then columns".into()
                }
                0 | 2 if columns != width && rows != columns => format!("; {COORDINATES}"),
                _ => String::new(),
            };
            refuse!(
                "the size line promises {rows} rows of {columns} cells, but there are {height} rows of {width}{hint}"
            );
        }
        let alive = self.cells.finish()?;
        if self.is_padded && alive.count() == alive.size().area() {
            refuse!(
                "the empty cells around the 1s may stand for dead cells; write 0 for a dead cell"
            );
        }
        Ok(Board::from_planes(alive, None))
    }
}

const COORDINATES: &str =
    "if these are the coordinates of live cells, put a line `#Life 1.06` above them";

/// Adds a line as a row. A line of a single field, such as `0110`, has a cell for each digit.
fn push_row(cells: &mut Rectangle, line: &[u8]) -> Result<()> {
    let mut row = fields::split(line).peekable();
    let first = row.next().unwrap_or_default();
    if row.peek().is_none() && parse_cell(first).is_none() && !first.contains(&b'.') {
        first
            .chunks(1)
            .try_for_each(|digit| cells.push_field(digit))?;
    } else {
        std::iter::once(first)
            .chain(row)
            .try_for_each(|field| cells.push_field(field))?;
    }
    cells.end_row()
}

/// Adds advice to a row's error if the row looks like coordinates, or like column or row numbers.
fn with_likely_cause(error: Error, line: &[u8], cells: &Rectangle) -> Error {
    let number = |field: &[u8]| parse_number::<i32>(field).map(i64::from);
    let numbers: Vec<Option<i64>> = fields::split(line).take(SAMPLE).map(number).collect();
    let counts_up = numbers
        .windows(2)
        .all(|pair| matches!(pair, &[Some(left), Some(right)] if left + 1 == right));
    match numbers[..] {
        [Some(x), Some(y)] if cells.width <= 2 && (x | y) >> 1 != 0 => error.advise(COORDINATES),
        [Some(0 | 1), _, _, ..] if cells.height == 0 && counts_up => {
            error.advise("if these are column numbers, remove them")
        }
        [Some(2), ..] if (1..=2).contains(&cells.height) => {
            error.advise("if the first column holds row numbers, remove it")
        }
        [Some(x), Some(y), Some(0 | 1)] if (x | y) >> 1 != 0 => {
            error.advise("if these are coordinates and states, list the live cells as `x y` below a line `#Life 1.06`")
        }
        _ => error,
    }
}

/// Replaces the commas between quoted fields with semicolons, because any commas inside the quotes
/// are decimal marks.
fn with_clear_separators(line: &[u8]) -> Cow<'_, [u8]> {
    if !trim(line).starts_with(b"\"") {
        return line.into();
    }
    let mut is_quoted = false;
    let clear = |&byte: &u8| {
        is_quoted ^= byte == b'"';
        if byte == b',' && !is_quoted {
            b';'
        } else {
            byte
        }
    };
    line.iter().map(clear).collect()
}

/// Returns the numbers of rows and columns if the line is a size and cannot be a row of cells.
fn size_line(line: &[u8]) -> Option<(i128, i128)> {
    let side =
        text::side_line(line).filter(|_| line.iter().any(|byte| matches!(byte, b'2'..=b'9')));
    let pair = text::number_pair(line)
        .filter(|&(rows, columns)| rows.max(columns) > 1 && rows.min(columns) > 0);
    pair.or(side.map(|side| (side, side)))
}

pub(in crate::format) fn write(
    world: &World,
    separator: u8,
    out: &mut impl Write,
) -> io::Result<()> {
    let board = rows::board_to_write(&world.cells)?;
    for y in 0..board.size().height {
        out.write_all(&rows::spell_numbers(&board, y, separator))?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
