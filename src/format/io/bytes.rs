//! Defines the byte stream that all reading starts from, ways to look at its first bytes without
//! consuming them, and a wrapper that counts bytes. The stream may be a pipe, so nothing here
//! seeks.

use crate::progress::Progress;
use crate::{Error, Result};
use std::io::{self, Cursor, Read, Write};

pub(in crate::format) type Bytes<'a> = Box<dyn Read + 'a>;

/// Converts an I/O error to the crate's error. If it wraps one of the crate's own errors, such as a
/// cancellation, that error is returned unchanged.
pub(in crate::format) fn read_error(error: io::Error) -> Error {
    error
        .downcast::<Error>()
        .unwrap_or_else(|error| Error::input(format!("cannot read: {error}")))
}

/// Returns up to 64 bytes from the start of a stream, and a stream that still starts with them.
pub(in crate::format) fn peek(mut bytes: Bytes<'_>) -> Result<(Vec<u8>, Bytes<'_>)> {
    let mut start = Vec::new();
    bytes
        .by_ref()
        .take(64)
        .read_to_end(&mut start)
        .map_err(read_error)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

/// Returns the number after the `P`, from 1 to 6, if `start` is the start of a Netpbm image.
pub(in crate::format) fn netpbm_kind(start: &[u8]) -> Option<u8> {
    let [b'P' | b'p', kind @ b'1'..=b'6', rest @ ..] = start.trim_ascii_start() else {
        return None;
    };
    let header = rest.trim_ascii_start();
    let has_header =
        header.len() < rest.len() && matches!(header.first(), Some(b'#' | b'0'..=b'9'));
    (has_header || rest.starts_with(b"#")).then_some(kind - b'0')
}

/// Returns whether `start` is the start of a PBM image, plain or raw.
pub(in crate::format) fn is_bitmap(start: &[u8]) -> bool {
    matches!(netpbm_kind(start), Some(1 | 4))
}

/// A reader or writer that adds the bytes that pass through it to a `Progress`, and fails once that
/// has been cancelled.
pub(in crate::format) struct Tracked<T> {
    inner: T,
    progress: Progress,
}

impl<T> Tracked<T> {
    pub fn new(inner: T, progress: &Progress) -> Self {
        Self {
            inner,
            progress: progress.clone(),
        }
    }
}

impl<T: Read> Read for Tracked<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.check()?;
        self.inner
            .read(buffer)
            .inspect(|&count| self.progress.add(count as u128))
    }
}

impl<T: Write> Write for Tracked<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.progress.check()?;
        self.inner
            .write(bytes)
            .inspect(|&count| self.progress.add(count as u128))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
