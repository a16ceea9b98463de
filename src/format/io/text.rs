//! Reads text as a stream of lines, whatever its line endings, and holds the small parsing and
//! quoting helpers that the text readers share. Text stays in bytes, because it need not be UTF-8.
//!
//! The head is the part that has been read ahead but not yet taken (consumed). A piece is as much
//! of a line as is in the buffer, which lets a reader handle a huge line without holding all of it.

use crate::error::refuse;
use crate::format::io::bytes::{Bytes, read_error};
use crate::{Error, Result, memory};
use std::io::Read;

/// The number of bytes that are read at a time, which is also how many detection gets to see.
const PIECE: usize = 1 << 20;

/// A buffered stream of text that counts its lines.
pub(in crate::format) struct Text<'a> {
    bytes: Bytes<'a>,
    /// The bytes that have been read, with every line ending turned into `\n`.
    buffer: Vec<u8>,
    /// The offset in `buffer` of the first byte that has not been taken.
    start: usize,
    /// Whether `bytes` has reached its end.
    ended: bool,
    /// The number of carriage returns that are held back until it is known whether a line feed
    /// follows.
    returns: usize,
    /// The number of lines from which at least one byte has been taken.
    line: u64,
    at_line_start: bool,
}

impl<'a> Text<'a> {
    pub fn new(bytes: Bytes<'a>) -> Result<Self> {
        let mut text = Self {
            bytes,
            buffer: Vec::new(),
            start: 0,
            ended: false,
            returns: 0,
            line: 0,
            at_line_start: true,
        };
        text.read_more()?;
        Ok(text)
    }

    /// Returns the bytes that have been read ahead and not yet taken. At first, these are the start
    /// of the file.
    pub fn head(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Returns the number of the line that the last taken byte belongs to, counting from 1.
    pub fn line(&self) -> u64 {
        self.line.max(1)
    }

    /// Drops the bytes that have been taken, and appends up to `PIECE` more. Carriage returns
    /// before a line feed are removed, and any others become line feeds.
    fn read_more(&mut self) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let old = self.buffer.len();
        if self.buffer.capacity() < old + PIECE {
            memory::require(2 * old as u128, "a line")?;
            self.buffer.reserve(PIECE);
        }
        self.ended = self
            .bytes
            .by_ref()
            .take(PIECE as u64)
            .read_to_end(&mut self.buffer)
            .map_err(read_error)?
            < PIECE;
        if self.returns == 0 && memchr::memchr(b'\r', &self.buffer[old..]).is_none() {
            return Ok(());
        }
        for (index, part) in self
            .buffer
            .split_off(old)
            .split(|&byte| byte == b'\r')
            .enumerate()
        {
            self.returns += index.min(1);
            if !part.is_empty() {
                let returns = std::mem::take(&mut self.returns);
                self.buffer.extend(std::iter::repeat_n(
                    b'\n',
                    if part[0] == b'\n' { 0 } else { returns },
                ));
                self.buffer.extend(part);
            }
        }
        Ok(())
    }

    /// Takes the rest of the current line, and returns it without its ending.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>> {
        let mut searched = 0;
        while !self.ended && memchr::memchr(b'\n', &self.head()[searched..]).is_none() {
            searched = self.head().len();
            self.read_more()?;
        }
        Ok(self
            .next_piece()?
            .map(|piece| piece.strip_suffix(b"\n").unwrap_or(piece)))
    }

    /// Takes some or all of the current line, with its ending if that is reached. This is for
    /// formats whose lines can be huge.
    pub fn next_piece(&mut self) -> Result<Option<&[u8]>> {
        self.peek_line()?;
        let length = memchr::memchr(b'\n', self.head()).map_or(self.head().len(), |end| end + 1);
        if length == 0 {
            return Ok(None);
        }
        let piece = &self.buffer[self.start..][..length];
        self.start += length;
        self.line += u64::from(std::mem::replace(
            &mut self.at_line_start,
            piece.ends_with(b"\n"),
        ));
        Ok(Some(piece))
    }

    /// Returns the text that comes next without taking it: at least 1 MiB, or all that is left.
    #[inline]
    pub fn ahead(&mut self) -> Result<&[u8]> {
        while !self.ended && self.head().len() < PIECE {
            self.read_more()?;
        }
        Ok(self.head())
    }

    /// Takes the first `length` bytes of the head.
    #[inline]
    pub fn take(&mut self, length: usize) -> &[u8] {
        let taken = &self.buffer[self.start..][..length];
        self.start += length;
        for &byte in taken {
            self.line += u64::from(std::mem::replace(&mut self.at_line_start, byte == b'\n'));
        }
        taken
    }

    /// Takes the rest of the current line, and returns it with its number.
    pub fn next_numbered_line(&mut self) -> Result<Option<(&[u8], u64)>> {
        let number = self.line + u64::from(self.at_line_start);
        Ok(self.next_line()?.map(|line| (line, number)))
    }

    /// Returns up to 256 bytes of what comes next on the current line, without taking them.
    pub fn peek_line(&mut self) -> Result<Option<&[u8]>> {
        const ENOUGH: usize = 256;
        while !self.ended && self.head().len() < ENOUGH {
            self.read_more()?;
        }
        let start = &self.head()[..self.head().len().min(ENOUGH)];
        Ok((!start.is_empty())
            .then(|| &start[..memchr::memchr(b'\n', start).unwrap_or(start.len())]))
    }
}

/// Returns whether a byte is white space. That includes DOS's end-of-file mark, and both UTF-8
/// bytes of the no-break space that web pages use.
#[inline]
pub(in crate::format) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | 0x1a | 0xa0 | 0xc2)
}

const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// Removes white space from the start of a line. Unlike a test with [`is_space`], this never takes
/// a byte out of another character, such as `à`.
pub(in crate::format) fn trim_start(mut line: &[u8]) -> &[u8] {
    loop {
        line = match line {
            [first, rest @ ..] if first.is_ascii() && is_space(*first) => rest,
            _ if let Some(rest) = line.strip_prefix(NO_BREAK_SPACE) => rest,
            _ => return line,
        }
    }
}

/// Removes white space from both ends of a line, and keeps characters whole as [`trim_start`] does.
pub(in crate::format) fn trim(line: &[u8]) -> &[u8] {
    let mut line = trim_start(line);
    loop {
        line = match line {
            [rest @ .., last] if last.is_ascii() && is_space(*last) => rest,
            _ if let Some(rest) = line.strip_suffix(NO_BREAK_SPACE) => rest,
            _ => return line,
        }
    }
}

/// Returns whether any byte of `text` is one of `bytes`.
#[inline]
pub(in crate::format) fn has_any(text: &[u8], bytes: &[u8]) -> bool {
    text.iter().any(|byte| bytes.contains(byte))
}

/// Returns whether every byte of `text` is one of `bytes`, which is so for an empty text.
#[inline]
pub(in crate::format) fn has_only(text: &[u8], bytes: &[u8]) -> bool {
    text.iter().all(|byte| bytes.contains(byte))
}

/// Parses a number that takes up all of `text`.
#[inline]
pub(in crate::format) fn parse_number<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

/// Returns what follows `prefix`, if the line starts with it in any letter case.
pub(in crate::format) fn after<'a>(line: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    line.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix.as_bytes()))
        .map(|(_, rest)| rest)
}

/// Returns what follows the first `rule =` or `rule:` in some text. The word may be in quotes.
pub(in crate::format) fn stated_rule(text: &[u8]) -> Option<&[u8]> {
    (0..text.len()).find_map(|start| {
        let rest = after(&text[start..], "rule")?;
        match trim_start(after(rest, "\"").unwrap_or(rest)) {
            [b'=' | b':', value @ ..] => Some(trim_start(value)),
            _ => None,
        }
    })
}

/// Returns the rule in a comment line such as `#R 23/3`, `#R23/3` or `#rule B3/S23`.
pub(in crate::format) fn rule_comment(line: &[u8]) -> Option<&[u8]> {
    if let Some(rest @ [b' ' | b'\t' | b'=' | b':', ..]) = after(line, "#rule") {
        return stated_rule(line).or(Some(rest));
    }
    after(line, "#R").filter(|rest| {
        matches!(
            rest,
            [b' ' | b'\t' | b'0'..=b'9', ..] | [b'b' | b'B', b'0'..=b'9', ..]
        )
    })
}

/// Returns what follows `key =`, if the line starts with that.
pub(in crate::format) fn value_of<'a>(line: &'a [u8], key: &str) -> Option<&'a [u8]> {
    after(trim_start(after(line, key)?), "=").map(trim_start)
}

/// Splits text into the number at its start and the rest. The separators between them are dropped.
pub(in crate::format) fn split_number(text: &[u8]) -> (&[u8], &[u8]) {
    let (number, rest) = text.split_at(
        text.iter()
            .take_while(|&&byte| byte.is_ascii_digit() || byte == b'-')
            .count(),
    );
    (
        number,
        &rest[rest
            .iter()
            .take_while(|&&byte| is_space(byte) || byte == b',' || byte == b';')
            .count()..],
    )
}

/// Decodes UTF-8, with U+FFFD for any other bytes, and makes the text [`sanitise`].
pub(in crate::format) fn decode(bytes: &[u8]) -> String {
    sanitise(&String::from_utf8_lossy(bytes))
}

/// Replaces control characters, line separators and bidirectional controls with spaces, so that the
/// text stays on one line and sends no commands to a terminal. Also trims the end.
pub(in crate::format) fn sanitise(text: &str) -> String {
    let is_active =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_active, " ").trim_end().to_owned()
}

/// Returns up to 40 bytes of some text in backticks, for use in a message.
pub(in crate::format) fn quote(bytes: &[u8]) -> String {
    let ellipsis = if bytes.len() > 40 { "..." } else { "" };
    let end =
        str::from_utf8(bytes).map_or(bytes.len().min(40), |text| text.floor_char_boundary(40));
    format!("`{}{ellipsis}`", decode(&bytes[..end]))
}

/// Returns the error for finding `byte` where the thing that `expected` describes should be.
pub(in crate::format) fn unexpected(byte: u8, expected: &str) -> Error {
    let shown = if byte.is_ascii_graphic() {
        format!("character `{}`", char::from(byte))
    } else if byte == 0x1b {
        "escape code of a terminal".into()
    } else {
        format!("byte 0x{byte:02x}")
    };
    Error::input(format!("unexpected {shown}; expected {expected}"))
}

/// Parses a line of exactly two whole numbers, separated by white space or punctuation.
pub(in crate::format) fn number_pair(line: &[u8]) -> Option<(i128, i128)> {
    let mut fields = line
        .split(|&byte| is_space(byte) || b",;\"".contains(&byte))
        .filter(|field| !field.is_empty());
    let mut number = || parse_number(fields.next()?);
    let pair = (number()?, number()?);
    fields.next().is_none().then_some(pair)
}

/// Returns the numbers of rows and columns from a line that gives both, or gives a square's side.
pub(in crate::format) fn size_line(line: &[u8]) -> Option<(i128, i128)> {
    number_pair(line).or_else(|| side_line(line).map(|side| (side, side)))
}

/// Parses a line that holds one positive whole number with no leading zero.
pub(in crate::format) fn side_line(line: &[u8]) -> Option<i128> {
    let (digits, rest) = split_number(trim(line));
    parse_number(digits).filter(|_| rest.is_empty() && !matches!(digits, [b'0' | b'-', ..]))
}

/// The largest coordinate that a file may give. The sum of a few such coordinates cannot overflow.
pub(in crate::format) const MAX_COORDINATE: i128 = 1 << (crate::plane::MAX_LEVEL - 1);

pub(in crate::format) fn check_position((x, y): (i128, i128)) -> Result<(i128, i128)> {
    if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u128 {
        refuse!(
            "the position {x}, {y} is outside the coordinate range of 2^{} each way",
            MAX_COORDINATE.ilog2()
        );
    }
    Ok((x, y))
}

/// Parses `x y`, and refuses a position outside the coordinate range.
pub(in crate::format) fn position(text: &[u8]) -> Result<(i128, i128)> {
    match number_pair(text) {
        Some(position) => check_position(position),
        None => refuse!(
            "expected two whole numbers, x and y, not {}",
            quote(trim(text))
        ),
    }
}
