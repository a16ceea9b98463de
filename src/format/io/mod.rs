//! Moves bytes and lines of text from and to files, without parsing any pattern. `source` opens a
//! stream for reading, with the help of `bytes`, `gzip` and `text`, and `atomic` replaces files.

pub(crate) mod atomic;
pub(super) mod bytes;
pub(super) mod gzip;
pub(super) mod source;
pub(super) mod text;
