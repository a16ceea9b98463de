//! A stream of bytes, and a look at how it starts.

use crate::{Error, Result};
use std::io::{self, Cursor, Read};

pub(in crate::format) type Bytes<'a> = Box<dyn Read + 'a>;

pub(in crate::format) fn read_error(error: io::Error) -> Error {
    error.downcast::<Error>().unwrap_or_else(|error| Error::input(format!("cannot read: {error}")))
}

/// The first bytes, and a reader that still starts with them.
pub(in crate::format) fn peek(mut bytes: Bytes<'_>) -> Result<(Vec<u8>, Bytes<'_>)> {
    let mut start = Vec::new();
    bytes.by_ref().take(64).read_to_end(&mut start).map_err(read_error)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

/// The digit after the `P`, if these first bytes are a Netpbm image's.
pub(in crate::format) fn netpbm_kind(start: &[u8]) -> Option<u8> {
    let [b'P' | b'p', kind @ b'1'..=b'6', rest @ ..] = start.trim_ascii_start() else { return None };
    let header = rest.trim_ascii_start();
    let has_header = header.len() < rest.len() && matches!(header.first(), Some(b'#' | b'0'..=b'9'));
    (has_header || rest.starts_with(b"#")).then_some(kind - b'0')
}

pub(in crate::format) fn is_bitmap(start: &[u8]) -> bool {
    matches!(netpbm_kind(start), Some(1 | 4))
}
