//! Converts between packed bits and rows that have one character or field for each cell. The
//! readers and writers of the formats that spell out every cell share these helpers.

use crate::board::bits::BitGrid;
use crate::board::{Board, Size};
use crate::error::refuse;
use crate::format::io::text::quote;
use crate::format::syntax::fields::parse_cell;
use crate::{Cells, Result, memory};
use std::borrow::Cow;

/// Tests up to 64 bytes, and returns a word whose bit `i` is set if byte `i` passes `test`.
#[inline]
pub(in crate::format) fn pack(bytes: &[u8], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0u8; 64];
    flags
        .iter_mut()
        .zip(bytes)
        .for_each(|(flag, &byte)| *flag = u8::from(test(byte)));
    // The product moves bit 0 of each of eight bytes into the top byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags
        .as_chunks()
        .0
        .iter()
        .rev()
        .fold(0, |word, eight| word << 8 | gather(eight))
}

/// Replaces `line` with row `y`, written with the given characters for dead, alive and barrier.
pub(in crate::format) fn spell(
    board: &Board,
    y: u32,
    [dead, alive, barrier]: [u8; 3],
    line: &mut Vec<u8>,
) {
    // This turns each of eight bits into a byte that is 0 or 1.
    let spread = |bits: u8| {
        (((u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201)
            + 0x7f7f_7f7f_7f7f_7f7f)
            >> 7
            & 0x0101_0101_0101_0101
    };
    line.clear();
    for (index, word) in board.alive().row(y).iter().enumerate() {
        let barriers = board.barriers().map_or(0, |grid| grid.row(y)[index]);
        for (living, walls) in word.to_le_bytes().into_iter().zip(barriers.to_le_bytes()) {
            // No cell is both alive and a barrier, so the sum never carries.
            let changes = spread(living) * u64::from(alive ^ dead)
                + spread(walls) * u64::from(barrier ^ dead);
            line.extend((u64::from_le_bytes([dead; 8]) ^ changes).to_le_bytes());
        }
    }
    line.truncate(board.size().width as usize);
}

/// Returns row `y` as the digits 0 and 1, with `separator` between them. A barrier is written as 0.
pub(in crate::format) fn spell_numbers(board: &Board, y: u32, separator: u8) -> Vec<u8> {
    let mut digits = Vec::new();
    spell(board, y, *b"010", &mut digits);
    let mut line: Vec<u8> = digits
        .into_iter()
        .flat_map(|digit| [digit, separator])
        .collect();
    line.pop();
    line
}

/// Returns the board to write in a format that spells out every cell. That is the finite board
/// itself, or an unbounded pattern cropped to its extent.
pub(in crate::format) fn board_to_write(cells: &Cells) -> Result<Cow<'_, Board>> {
    let cropped = || {
        cells
            .crop(cells.extent())
            .map_err(|error| error.advise("save the pattern as rle or macrocell"))
    };
    cells.board().map_or_else(
        || cropped().map(Cow::Owned),
        |board| Ok(Cow::Borrowed(board)),
    )
}

/// A builder of a grid from cells that arrive in reading order. All rows must have the same width.
#[derive(Default)]
pub(in crate::format) struct Rectangle {
    words: Vec<u64>,
    pub width: u64,
    pub height: u64,
    /// The number of cells so far in the row that is being read.
    pub column: u64,
}

/// Makes room for `more` words, checking memory first whenever the vector has to grow.
pub(in crate::format) fn reserve(words: &mut Vec<u64>, more: usize) -> Result<()> {
    if words.capacity() - words.len() < more {
        let more = more.max(words.len() / 4).max(64);
        memory::require(more as u128 * 8, "the rest of the board")?;
        words.try_reserve_exact(more).map_err(|_| {
            crate::Error::machine("the board is too large: the system refused more memory")
        })?;
    }
    Ok(())
}

impl Rectangle {
    #[inline]
    pub fn push(&mut self, is_alive: bool) -> Result<()> {
        if self.column.is_multiple_of(64) {
            reserve(&mut self.words, 1)?;
            self.words.push(0);
        }
        let last = self.words.len() - 1;
        self.words[last] |= u64::from(is_alive) << (self.column % 64);
        self.column += 1;
        Ok(())
    }

    /// Adds the cell that a field such as `1` or `false` stands for, and refuses any other field.
    #[inline]
    pub fn push_field(&mut self, field: &[u8]) -> Result<()> {
        match parse_cell(field) {
            Some(is_alive) => self.push(is_alive),
            None if field.is_empty() => {
                refuse!(
                    "cell {} of the row is empty; write 0 for a dead cell",
                    self.column + 1
                )
            }
            None => refuse!(
                "cell {} of the row is {}; a cell is 0 or 1",
                self.column + 1,
                quote(field)
            ),
        }
    }

    pub fn end_row(&mut self) -> Result<()> {
        let width = std::mem::take(&mut self.column);
        if self.height > 0 && width != self.width {
            refuse!(
                "row {} has {width} cells, but the rows above it have {}",
                self.height + 1,
                self.width
            );
        }
        (self.width, self.height) = (width, self.height + 1);
        Ok(())
    }

    /// Returns the grid. The last row must have been ended.
    pub fn finish(self) -> Result<BitGrid> {
        Ok(BitGrid::from_words(
            Size::checked(self.width.into(), self.height.into())?,
            self.words,
        ))
    }
}
