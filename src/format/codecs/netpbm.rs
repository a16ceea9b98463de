//! Reads what Netpbm's formats have in common: a header of numbers and comments, followed by data.
//! The PBM and PGM readers build on it. Comments such as `# Rule: B3/S23`, which the PBM writer
//! puts in the header, are recorded in the `Metadata`.

use crate::board::Size;
use crate::error::refuse;
use crate::format::content::metadata::Metadata;
use crate::format::io::bytes::{Bytes, read_error};
use crate::format::io::text::{self, after, is_space, parse_number, trim_start};
use crate::{Error, Result};
use std::io::{self, BufRead, BufReader, Read};

/// The most bytes of white space and comments that may stand in one place.
const MAX_GAP: u64 = 64 << 20;

/// A buffered stream of a Netpbm file that counts the lines of its text.
pub(in crate::format) struct Reader<'a> {
    pub bytes: BufReader<Bytes<'a>>,
    line: u64,
    /// Whether the header's lines end in CR LF, in which case the line break before raw data does
    /// too.
    has_crlf: bool,
}

/// Calls `read` with a reader of `bytes`, and adds the current line's number to any error.
pub(in crate::format) fn read_with<T>(
    bytes: Bytes<'_>,
    read: impl FnOnce(&mut Reader<'_>) -> Result<T>,
) -> Result<T> {
    let mut reader = Reader {
        bytes: BufReader::with_capacity(1 << 16, bytes),
        line: 1,
        has_crlf: false,
    };
    read(&mut reader).map_err(|error| error.within(format_args!("line {}", reader.line)))
}

impl Reader<'_> {
    pub fn peek(&mut self) -> Result<Option<u8>> {
        Ok(self.bytes.fill_buf().map_err(read_error)?.first().copied())
    }

    /// Takes up to `limit` bytes, for as long as they pass `keep`.
    pub fn take_while(&mut self, limit: u64, keep: impl Fn(u8) -> bool) -> Result<Vec<u8>> {
        let mut taken = Vec::new();
        while let Some(byte) = self
            .peek()?
            .filter(|&byte| keep(byte) && (taken.len() as u64) < limit)
        {
            taken.push(byte);
            self.line += u64::from(byte == b'\n');
            self.bytes.consume(1);
        }
        self.has_crlf |= taken.ends_with(b"\r\n");
        Ok(taken)
    }

    /// Skips white space, reads comments, and returns the byte that comes next.
    pub fn skip_gap(&mut self, metadata: &mut Metadata) -> Result<Option<u8>> {
        let mut skipped = 0;
        while skipped < MAX_GAP {
            match self.peek()? {
                Some(b'#') => {
                    let comment =
                        self.take_while(MAX_GAP, |byte| byte != b'\n' && byte != b'\r')?;
                    skipped += comment.len() as u64;
                    read_comment(&comment[1..], self.line, metadata)?;
                }
                Some(byte) if is_space(byte) => {
                    skipped += self.take_while(MAX_GAP, is_space)?.len() as u64
                }
                next => return Ok(next),
            }
        }
        refuse!("over {} MiB of white space and comments", MAX_GAP >> 20)
    }

    /// Reads the magic number that starts an image, such as `P4`, in upper case.
    pub fn magic(&mut self, metadata: &mut Metadata) -> Result<Vec<u8>> {
        self.skip_gap(metadata)?;
        Ok(self.take_while(2, |_| true)?.to_ascii_uppercase())
    }

    /// Reads a decimal number. Returns `None` if something else comes next.
    pub fn number(&mut self, metadata: &mut Metadata) -> Result<Option<i128>> {
        self.skip_gap(metadata)?;
        Ok(parse_number(
            &self.take_while(30, |byte| byte.is_ascii_digit())?,
        ))
    }

    pub fn size(&mut self, metadata: &mut Metadata) -> Result<Size> {
        match (self.number(metadata)?, self.number(metadata)?) {
            (Some(width), Some(height)) => Size::checked(width, height),
            _ => refuse!("expected the image's width and height"),
        }
    }

    /// Takes the one line break between a header and raw data.
    pub fn end_header(&mut self) -> Result<()> {
        if self
            .take_while(1, |byte| byte.is_ascii_whitespace())?
            .is_empty()
        {
            refuse!("expected a line break between the image's size and its data");
        }
        self.take_while(self.has_crlf.into(), |byte| byte == b'\n')
            .map(drop)
    }

    /// Fills `rows` with raw data of an image of `size`.
    pub fn raw_rows(&mut self, rows: &mut [u8], size: Size) -> Result<()> {
        self.bytes.read_exact(rows).map_err(|error| {
            if error.kind() == io::ErrorKind::UnexpectedEof {
                truncated(size)
            } else {
                read_error(error)
            }
        })
    }
}

/// Returns the error for an image of `size` whose data ends too early.
pub(in crate::format) fn truncated(size: Size) -> Error {
    Error::input(format!(
        "the image data is truncated: a {size} image is promised, and its last rows are missing"
    ))
}

/// Records a comment's text as the rule, the edges, the generation or the position if it has that
/// label, and as a note otherwise.
fn read_comment(comment: &[u8], line: u64, metadata: &mut Metadata) -> Result<()> {
    let field = |label: &str| after(trim_start(comment), label);
    if let Some(rule) = field("Rule:") {
        let edges = metadata.edges;
        metadata.set_rule(rule, line)?;
        metadata.edges = metadata.edges.or(edges);
    } else if let Some(edges) = field("Edges:") {
        metadata.edges = Some(text::decode(edges).parse()?);
    } else if let Some(generation) = field("Generation:") {
        metadata.set_generation(generation)?;
    } else if let Some(position) = field("Position:") {
        metadata.origin = Some(text::position(position)?);
    } else {
        metadata.add_labelled_note(comment)?;
    }
    Ok(())
}
