//! A JSON matrix, also as pasted from a program. It is read as a stream, at one bit a cell.

use super::metadata::{Content, Metadata};
use super::rows::{self, Rectangle};
use super::text::{self, Text, is_space};
use crate::board::Board;
use crate::error::refuse;
use crate::{Result, World};
use std::io::{self, Write};

#[derive(Default)]
struct Parser {
    cells: Rectangle,
    /// 1 between rows, 2 inside one.
    depth: u8,
    is_closed: bool,
    field: Vec<u8>,
    /// The text before and after the matrix, which may name a rule.
    around: Vec<u8>,
    /// Whether a comma may come next.
    after_value: bool,
}

impl Parser {
    #[inline]
    fn take(&mut self, byte: u8) -> Result<()> {
        let is_punctuation = matches!(byte, b'[' | b']' | b',') || is_space(byte);
        if self.depth == 2 && !is_punctuation {
            if self.field.len() < 64 && byte != b'"' && byte != b'\'' {
                self.field.push(byte);
            }
            return Ok(());
        }
        if !self.field.is_empty() {
            self.cells.push_field(&self.field)?;
            self.field.clear();
            self.after_value = true;
        }
        match (byte, self.depth) {
            (b'[' | b']', 0) if self.is_closed => {
                return Err(text::unexpected(byte, "no other array after the matrix"));
            }
            // A name, other keys or a call may stand around it.
            (_, 0) if byte != b'[' => self.around.extend((self.around.len() < 1 << 16).then_some(byte)),
            _ if is_space(byte) => {}
            (b'[', 2) => refuse!("the arrays are nested too deep; a board is an array of rows, such as [[0,1],[1,0]]"),
            (b'[', _) => (self.depth, self.after_value) = (self.depth + 1, false),
            (b',', _) if std::mem::take(&mut self.after_value) => {}
            (b',', _) => refuse!("a value is missing before a comma"),
            (b']', 2) => {
                self.cells.end_row()?;
                (self.depth, self.after_value) = (1, true);
            }
            (b']', _) => (self.depth, self.is_closed) = (0, true),
            _ => {
                return Err(text::unexpected(
                    byte,
                    "a row in brackets; a board is an array of rows, such as [[0,1],[1,0]]",
                ));
            }
        }
        Ok(())
    }
}

pub(super) fn read(text: &mut Text<'_>, metadata: &mut Metadata<'_>) -> Result<Content> {
    let mut parser = Parser::default();
    while let Some(piece) = text.next_piece()? {
        piece.iter().try_for_each(|&byte| parser.take(byte))?;
    }
    if !parser.is_closed {
        refuse!("the matrix has no closing ]; the file looks truncated");
    }
    if let Some(rule) = text::stated_rule(&parser.around) {
        metadata.set_rule(rule.split(|&byte| byte == b'\n').next().unwrap_or(rule), text.line())?;
    }
    Ok(Content::Dense(Board::from_planes(parser.cells.finish()?, None)))
}

pub(super) fn write(world: &World, out: &mut impl Write) -> io::Result<()> {
    let board = rows::whole(&world.cells)?;
    for y in 0..board.size().height {
        out.write_all(if y == 0 { b"[[" } else { b"],[" })?;
        out.write_all(&rows::spell_numbers(&board, y, b','))?;
    }
    out.write_all(b"]]\n")
}
