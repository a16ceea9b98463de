//! Gathers the cells that the array reader finds, which are either numbers or symbols such as `'*'`
//! and `'.'`. An array may not mix the two. Symbols go to a `Drawing`, which decides between Life
//! and barrier death.

use crate::Result;
use crate::board::Board;
use crate::error::refuse;
use crate::format::content::drawing::{Context, Drawing};
use crate::format::content::metadata::{Content, Metadata};
use crate::format::content::rows::Rectangle;
use crate::format::syntax::fields::{parse_cell, parse_cell_literal};
use crate::format::syntax::symbol::Symbol;

/// The number of symbols beyond which a row accepts no further string.
const MAX_SYMBOLS: usize = 1 << 20;

/// The cells of an array that have been read so far.
#[derive(Default)]
pub(super) struct Cells {
    pub numbers: Rectangle,
    /// Whether a space in a string only separates cells. Otherwise it is a dead cell.
    pub spaces_separate: bool,
    /// Whether any comment stands among the cells.
    pub has_comments: bool,
    symbols: Drawing,
    /// The symbols of the row being read.
    row: Vec<u8>,
}

impl Cells {
    pub fn height(&self) -> u64 {
        self.numbers.height + self.symbols.height as u64
    }

    /// Returns the numbers of rows and columns.
    pub fn size(&self) -> (u64, u64) {
        (
            self.height(),
            self.numbers.width.max(self.symbols.width as u64),
        )
    }

    #[inline]
    pub fn push_word(&mut self, word: &[u8]) -> Result<()> {
        match parse_cell_literal(word) {
            Some(is_alive) => self.numbers.push(is_alive),
            None if word == b"..." => refuse!("{ELIDED}"),
            None => self.numbers.push_field(word),
        }
    }

    /// Adds the content of a string, which is either one cell or a whole row of them.
    pub fn push_string(&mut self, text: &[u8]) -> Result<()> {
        if parse_cell(text).is_some() || text.is_empty() {
            return self.numbers.push_field(text);
        }
        if text.iter().any(u8::is_ascii_digit) {
            let mut digits = text.chunks(1).filter(|byte| !matches!(byte, [b' ' | b',']));
            return digits.try_for_each(|digit| self.numbers.push_field(digit));
        }
        if self.row.len() > MAX_SYMBOLS {
            refuse!("the row is too long: over {MAX_SYMBOLS} symbols");
        }
        for character in String::from_utf8_lossy(text).chars() {
            self.row.push(match Symbol::of(character) {
                Some(Symbol::Letter(letter)) => letter,
                Some(Symbol::Dark) => b'O',
                Some(Symbol::Space) if self.spaces_separate => continue,
                Some(Symbol::Light | Symbol::Space) => b'.',
                _ => refuse!("unexpected character {character:?}; a cell is 0 or 1, or a symbol such as * or ."),
            });
        }
        Ok(())
    }

    pub fn end_row(&mut self, line: u64) -> Result<()> {
        let has_symbols = !self.row.is_empty() || self.symbols.height > 0;
        if has_symbols && (self.numbers.column > 0 || self.numbers.height > 0) {
            refuse!("some cells are numbers and others are symbols; write them all as 0 and 1");
        }
        if !has_symbols {
            return self.numbers.end_row();
        }
        self.symbols
            .add_row(&std::mem::take(&mut self.row), line)
            .map(drop)
    }

    pub fn finish(self, metadata: &mut Metadata) -> Result<Content> {
        if self.symbols.height == 0 {
            return Ok(Content::Dense(Board::from_planes(
                self.numbers.finish()?,
                None,
            )));
        }
        let context = Context {
            suggests_life: true,
            is_whole_board: true,
            ..Context::default()
        };
        let (content, is_barrier_death) = self.symbols.finish(context, metadata)?;
        // JSON could not hold the walls of barrier death, so such a file cannot be written back.
        if is_barrier_death {
            metadata.format = None;
        }
        Ok(content)
    }
}

/// The error message for an array that numpy has abbreviated with `...`.
pub(super) const ELIDED: &str = "`...` stands for cells that numpy left out of its printout; print `board.tolist()`, or save it with `numpy.savetxt`";
