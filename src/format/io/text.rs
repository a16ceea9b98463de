//! Text as a stream of lines, whatever its line endings.

use crate::error::refuse;
use crate::format::io::bytes::{Bytes, read_error};
use crate::{Error, Result, memory};
use std::io::Read;

/// How much is read at a time, and how much detection gets to see.
const PIECE: usize = 1 << 20;

pub(in crate::format) struct Text<'a> {
    bytes: Bytes<'a>,
    /// With every line ending turned into `\n`.
    buffer: Vec<u8>,
    start: usize,
    ended: bool,
    /// Carriage returns held back until it is known whether a line feed follows.
    returns: usize,
    line: u64,
    at_line_start: bool,
}

impl<'a> Text<'a> {
    pub fn new(bytes: Bytes<'a>) -> Result<Self> {
        let mut text =
            Self { bytes, buffer: Vec::new(), start: 0, ended: false, returns: 0, line: 0, at_line_start: true };
        text.read_more()?;
        Ok(text)
    }

    /// What has been read ahead and not yet taken: at first, the start of the file.
    pub fn head(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// The number of the line that was last taken from.
    pub fn line(&self) -> u64 {
        self.line.max(1)
    }

    fn read_more(&mut self) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let old = self.buffer.len();
        if self.buffer.capacity() < old + PIECE {
            memory::require(2 * old as u128, "a line")?;
            self.buffer.reserve(PIECE);
        }
        self.ended = self.bytes.by_ref().take(PIECE as u64).read_to_end(&mut self.buffer).map_err(read_error)? < PIECE;
        if self.returns == 0 && memchr::memchr(b'\r', &self.buffer[old..]).is_none() {
            return Ok(());
        }
        for (index, part) in self.buffer.split_off(old).split(|&byte| byte == b'\r').enumerate() {
            self.returns += index.min(1);
            if !part.is_empty() {
                let returns = std::mem::take(&mut self.returns);
                self.buffer.extend(std::iter::repeat_n(b'\n', if part[0] == b'\n' { 0 } else { returns }));
                self.buffer.extend(part);
            }
        }
        Ok(())
    }

    /// The rest of the current line, without its ending.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>> {
        let mut searched = 0;
        while !self.ended && memchr::memchr(b'\n', &self.head()[searched..]).is_none() {
            searched = self.head().len();
            self.read_more()?;
        }
        Ok(self.next_piece()?.map(|piece| piece.strip_suffix(b"\n").unwrap_or(piece)))
    }

    /// Some or all of the current line, with its ending, for formats whose lines can be huge.
    pub fn next_piece(&mut self) -> Result<Option<&[u8]>> {
        self.peek_line()?;
        let length = memchr::memchr(b'\n', self.head()).map_or(self.head().len(), |end| end + 1);
        if length == 0 {
            return Ok(None);
        }
        let piece = &self.buffer[self.start..][..length];
        self.start += length;
        self.line += u64::from(std::mem::replace(&mut self.at_line_start, piece.ends_with(b"\n")));
        Ok(Some(piece))
    }

    /// What comes next: at least 1 MiB of it, or all that is left.
    #[inline]
    pub fn ahead(&mut self) -> Result<&[u8]> {
        while !self.ended && self.head().len() < PIECE {
            self.read_more()?;
        }
        Ok(self.head())
    }

    /// Takes the first bytes of the head.
    #[inline]
    pub fn take(&mut self, length: usize) -> &[u8] {
        let taken = &self.buffer[self.start..][..length];
        self.start += length;
        for &byte in taken {
            self.line += u64::from(std::mem::replace(&mut self.at_line_start, byte == b'\n'));
        }
        taken
    }

    /// The next line and its number.
    pub fn next_numbered_line(&mut self) -> Result<Option<(&[u8], u64)>> {
        let number = self.line + u64::from(self.at_line_start);
        Ok(self.next_line()?.map(|line| (line, number)))
    }

    /// The start of what comes next on this line, without taking it.
    pub fn peek_line(&mut self) -> Result<Option<&[u8]>> {
        const ENOUGH: usize = 256;
        while !self.ended && self.head().len() < ENOUGH {
            self.read_more()?;
        }
        let start = &self.head()[..self.head().len().min(ENOUGH)];
        Ok((!start.is_empty()).then(|| &start[..memchr::memchr(b'\n', start).unwrap_or(start.len())]))
    }
}

/// White space, with the no-break space of web pages and the end-of-file mark of DOS.
#[inline]
pub(in crate::format) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | 0x1a | 0xa0 | 0xc2)
}

const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// Unlike [`is_space`], the two trims never take a byte out of another character, such as `à`.
pub(in crate::format) fn trim_start(mut line: &[u8]) -> &[u8] {
    loop {
        line = match line {
            [first, rest @ ..] if first.is_ascii() && is_space(*first) => rest,
            _ if let Some(rest) = line.strip_prefix(NO_BREAK_SPACE) => rest,
            _ => return line,
        }
    }
}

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

/// What follows `prefix`, in any letter case.
pub(in crate::format) fn after<'a>(line: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    line.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix.as_bytes()))
        .map(|(_, rest)| rest)
}

/// What follows the first `rule =` or `rule:` in some text, with or without quotes round the word.
pub(in crate::format) fn stated_rule(text: &[u8]) -> Option<&[u8]> {
    (0..text.len()).find_map(|start| {
        let rest = after(&text[start..], "rule")?;
        match trim_start(after(rest, "\"").unwrap_or(rest)) {
            [b'=' | b':', value @ ..] => Some(trim_start(value)),
            _ => None,
        }
    })
}

/// The rule in a comment line such as `#R 23/3`, `#R23/3` or `#rule B3/S23`.
pub(in crate::format) fn rule_comment(line: &[u8]) -> Option<&[u8]> {
    if let Some(rest @ [b' ' | b'\t' | b'=' | b':', ..]) = after(line, "#rule") {
        return stated_rule(line).or(Some(rest));
    }
    after(line, "#R").filter(|rest| matches!(rest, [b' ' | b'\t' | b'0'..=b'9', ..] | [b'b' | b'B', b'0'..=b'9', ..]))
}

/// What follows `key =`.
pub(in crate::format) fn value_of<'a>(line: &'a [u8], key: &str) -> Option<&'a [u8]> {
    after(trim_start(after(line, key)?), "=").map(trim_start)
}

/// The number at the start, and what follows it and its separator.
pub(in crate::format) fn split_number(text: &[u8]) -> (&[u8], &[u8]) {
    let (number, rest) = text.split_at(text.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'-').count());
    (number, &rest[rest.iter().take_while(|&&byte| is_space(byte) || byte == b',' || byte == b';').count()..])
}

/// Decodes UTF-8, with U+FFFD for any other bytes, and makes the text [`harmless`].
pub(in crate::format) fn decode(bytes: &[u8]) -> String {
    harmless(&String::from_utf8_lossy(bytes))
}

/// Text that stays on one line and sends nothing to a terminal.
pub(in crate::format) fn harmless(text: &str) -> String {
    let is_active = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_active, " ").trim_end().to_owned()
}

/// The start of some text, quoted for a message.
pub(in crate::format) fn quote(bytes: &[u8]) -> String {
    let ellipsis = if bytes.len() > 40 { "..." } else { "" };
    let end = str::from_utf8(bytes).map_or(bytes.len().min(40), |text| text.floor_char_boundary(40));
    format!("`{}{ellipsis}`", decode(&bytes[..end]))
}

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

/// Two whole numbers, split by white space or punctuation.
pub(in crate::format) fn number_pair(line: &[u8]) -> Option<(i128, i128)> {
    let mut fields = line.split(|&byte| is_space(byte) || b",;\"".contains(&byte)).filter(|field| !field.is_empty());
    let mut number = || str::from_utf8(fields.next()?).ok()?.parse().ok();
    let pair = (number()?, number()?);
    fields.next().is_none().then_some(pair)
}

/// Rows and columns, from `rows columns` or from the side of a square.
pub(in crate::format) fn size_line(line: &[u8]) -> Option<(i128, i128)> {
    number_pair(line).or_else(|| side_line(line).map(|side| (side, side)))
}

/// A line that holds one whole number.
pub(in crate::format) fn side_line(line: &[u8]) -> Option<i128> {
    let (digits, rest) = split_number(trim(line));
    str::from_utf8(digits).ok().filter(|digits| rest.is_empty() && !digits.starts_with(['0', '-']))?.parse().ok()
}

/// The largest coordinate that a file may give; sums of a few cannot overflow.
pub(in crate::format) const MAX_COORDINATE: i128 = 1 << (crate::plane::MAX_LEVEL - 1);

pub(in crate::format) fn check_position((x, y): (i128, i128)) -> Result<(i128, i128)> {
    if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u128 {
        refuse!("the position {x}, {y} is outside the coordinate range of 2^{} each way", MAX_COORDINATE.ilog2());
    }
    Ok((x, y))
}

pub(in crate::format) fn position(text: &[u8]) -> Result<(i128, i128)> {
    number_pair(text)
        .map_or_else(|| refuse!("expected two whole numbers, x and y, not {}", quote(trim(text))), check_position)
}
