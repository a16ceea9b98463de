//! The three formats that draw one character a cell: `cells`, `rows` and `contest`.
//!
//! They share a reader because an `X` on the last line can be all that tells two of them apart.

use super::metadata::{Anchor, Content, Metadata, labelled_notes};
use super::text::{self, Text, is_space, quote, trim, trim_start};
use super::{Format, rows};
use crate::board::{Board, Size};
use crate::error::refuse;
use crate::plane::Tiles;
use crate::{BarrierRule, Error, Result, Rule, World};
use std::io::{self, Write};

pub(super) const BARRIER_RULE: Rule = Rule::Barrier(BarrierRule::Standard);

#[derive(Default)]
struct CellRows {
    alive: Tiles,
    barriers: Tiles,
    has_barriers: bool,
    has_dots: bool,
    has_spaced_cells: bool,
    width: usize,
    rows: i128,
    /// Why this is no rectangle, found before it is known whether that matters.
    raggedness: Option<String>,
}

pub(super) fn read(text: &mut Text<'_>, metadata: &mut Metadata<'_>) -> Result<Content> {
    let declared = if metadata.format == Format::Contest { Some(read_size(text)?) } else { None };
    let mut parsed = CellRows::default();
    let (mut blank_lines, mut first_indent, mut is_staggered) = (0, None, false);
    let mut number = if declared.is_some() { text.line() } else { 0 };
    while let Some(line) = text.next_line()? {
        number += 1;
        match trim_start(line) {
            [] => blank_lines += 1,
            fence if text::is_fence(fence) => {}
            [b'#', rest @ ..]
                if !trim(rest).is_empty()
                    && trim(rest).iter().all(|byte| b"#.*".contains(byte))
                    && (parsed.rows > 0 || rest.contains(&b'.')) =>
            {
                refuse!("this row starts with #, which starts a comment; write a live cell as * or O")
            }
            [b'!' | b'#', comment @ ..] => match text::after(trim_start(comment), "Rule:") {
                Some(rule) => metadata.set_rule(rule, number)?,
                None => metadata.add_labelled_note(comment)?,
            },
            cells => {
                is_staggered |= *first_indent.get_or_insert(line.len() - cells.len()) != line.len() - cells.len();
                let gap = std::mem::take(&mut blank_lines);
                if gap > 0 && parsed.rows > 0 && declared.is_none() {
                    parsed.rows += gap;
                    parsed.raggedness.get_or_insert_with(|| format!("line {} is blank", number - 1));
                }
                let width = parsed.add_row(trim(cells), number)?;
                check_declared(declared, parsed.rows, width)?;
            }
        }
    }
    if let Some(size) = declared.filter(|size| parsed.rows < size.height.into()) {
        refuse!("the board ends after {} rows, but its first line promises {}", parsed.rows, size.height);
    }
    let is_barrier_board =
        metadata.format != Format::Cells || parsed.has_barriers || metadata.rule.is_some_and(Rule::has_barriers);
    let could_use_spaces = parsed.has_spaced_cells || is_staggered && !parsed.has_dots;
    match parsed.raggedness {
        Some(why) if is_barrier_board => refuse!("the board is not a rectangle: {why}"),
        Some(why) if could_use_spaces => {
            refuse!("spaces may stand for dead cells here ({why}); write each dead cell as .")
        }
        _ => {}
    }
    if !is_barrier_board {
        metadata.anchor = Anchor::Box(parsed.width as i128, parsed.rows);
        return Ok(Content::Sparse(parsed.alive.into()));
    }
    metadata.format = if declared.is_some() { Format::Contest } else { Format::Rows };
    metadata.rule.get_or_insert(BARRIER_RULE);
    let size = Size::checked(parsed.width as i128, parsed.rows)?;
    let (alive, barriers) = (parsed.alive.into_grid(size, 0, 0)?, parsed.barriers.into_grid(size, 0, 0)?);
    Ok(Content::Dense(Board::from_planes(alive, Some(barriers))))
}

fn read_size(text: &mut Text<'_>) -> Result<Size> {
    while let Some(line) = text.next_line()? {
        // A title or a comment may stand above it.
        if !matches!(trim(line), [b'#' | b'!', ..])
            && (super::matrix::is_data(line) || matches!(trim(line), [b'*' | b'.', ..]))
        {
            let size = text::number_pair(line)
                .ok_or_else(|| Error::input(format!("expected `rows columns`, not {}", quote(trim(line)))))?;
            return Size::checked(size.1, size.0);
        }
    }
    refuse!("there is no line `rows columns`")
}

fn check_declared(declared: Option<Size>, rows: i128, width: usize) -> Result<()> {
    let Some(size) = declared else { return Ok(()) };
    if width != size.width as usize {
        let hint = if width == size.height as usize { "; it gives rows first, then columns" } else { "" };
        refuse!("row {rows} has {width} cells, but the first line promises {} columns{hint}", size.width);
    }
    if rows > size.height.into() {
        refuse!("there are more than the {} rows that the first line promises", size.height);
    }
    Ok(())
}

impl CellRows {
    /// Returns the row's width.
    fn add_row(&mut self, line: &[u8], number: u64) -> Result<usize> {
        let is_alive = |byte: u8| (byte == b'*') | (byte | 0x20 == b'o');
        let is_barrier = |byte: u8| byte | 0x20 == b'x';
        let is_cell = |byte: u8| is_alive(byte) | is_barrier(byte) | (byte == b'.');
        let mut cells = line;
        let unspaced: Vec<u8>;
        if !line.iter().fold(true, |all, &byte| all & is_cell(byte)) {
            if let Some(&byte) = line.iter().find(|&&byte| !is_cell(byte) && !is_space(byte)) {
                return Err(text::unexpected(byte, "* or O (alive), . (dead) or X (barrier)"));
            }
            unspaced = line.iter().copied().filter(|&byte| is_cell(byte)).collect();
            if line.windows(2).any(|pair| pair.iter().all(|&byte| is_cell(byte))) {
                refuse!(
                    "spaces split this line into groups of cells; put each row on a line of its own, with . for a dead cell"
                );
            }
            (cells, self.has_spaced_cells) = (&unspaced, true);
        }
        for (chunk, x) in cells.chunks(64).zip((0..).step_by(64)) {
            let (alive, barriers) = (rows::pack(chunk, is_alive), rows::pack(chunk, is_barrier));
            self.has_barriers |= barriers != 0;
            self.has_dots |= ((alive | barriers).count_ones() as usize) < chunk.len();
            self.alive.or_word(x, self.rows, alive)?;
            self.barriers.or_word(x, self.rows, barriers)?;
        }
        if self.rows > 0 && cells.len() != self.width {
            self.raggedness.get_or_insert_with(|| {
                format!("line {number} has {} cells, but the rows above it have {}", cells.len(), self.width)
            });
        }
        (self.width, self.rows) = (self.width.max(cells.len()), self.rows + 1);
        Ok(cells.len())
    }
}

pub(super) fn write(world: &World, format: Format, out: &mut impl Write) -> io::Result<()> {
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
