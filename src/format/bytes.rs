//! A stream of bytes, and a look at how it starts.

use crate::{Error, Result};
use std::io::{self, Cursor, Read};

pub(super) type Bytes<'a> = Box<dyn Read + 'a>;

pub(super) fn read_error(error: io::Error) -> Error {
    error.downcast::<Error>().unwrap_or_else(|error| Error::input(format!("cannot read: {error}")))
}

/// The first bytes, and a reader that still starts with them.
pub(super) fn peek(mut bytes: Bytes<'_>) -> Result<(Vec<u8>, Bytes<'_>)> {
    let mut start = Vec::new();
    bytes.by_ref().take(64).read_to_end(&mut start).map_err(read_error)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

/// Whether these first bytes are a Netpbm bitmap's.
pub(super) fn is_bitmap(start: &[u8]) -> bool {
    let [b'P' | b'p', b'1' | b'4', rest @ ..] = start.trim_ascii_start() else { return false };
    let header = rest.trim_ascii_start();
    header.len() < rest.len() && matches!(header.first(), Some(b'#' | b'0'..=b'9')) || rest.starts_with(b"#")
}
