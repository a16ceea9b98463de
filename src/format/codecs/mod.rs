//! Holds a reader for each format, and a writer for each format that can be written. A reader
//! returns the file's cells as `Content`, and records everything else in the `Metadata` that it is
//! given. `reading` chooses the reader, and `writing` chooses the writer.

pub(super) mod apgcode;
pub(super) mod array;
pub(super) mod dblife;
pub(super) mod lif;
pub(super) mod macrocell;
pub(super) mod matrix;
pub(super) mod mcell;
pub(super) mod netpbm;
pub(super) mod pbm;
pub(super) mod pgm;
pub(super) mod plaintext;
pub(super) mod png;
pub(super) mod rle;
pub(super) mod soup_address;
