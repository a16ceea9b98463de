//! Bytes and lines of text, from and to files.

pub(crate) mod atomic;
pub(super) mod bytes;
pub(super) mod gzip;
pub(super) mod source;
pub(super) mod text;
