//! Reads and writes pattern files. A file is recognised by its content, never by its name.
//!
//! ```
//! use soupglass::format::{self, Format, ReadOptions};
//!
//! let glider = format::read("bo$2bo$3o!".as_bytes(), &ReadOptions::default())?;
//! let mut text = Vec::new();
//! format::write(&glider.world, Format::Cells, &mut text)?;
//! assert_eq!(text, b".O.\n..O\nOOO\n");
//! # Ok::<(), soupglass::Error>(())
//! ```

// A file travels through these modules when `reading` reads it:
//
//   bytes
//     |
//     v
//   io            unpacks gzip, decodes text, and tells pictures from text
//     |      |
//   text   picture
//     v      |
//   detect   |    chooses the format from the first lines, which `syntax` classifies
//     |      |
//     v      v
//   codecs        runs that format's reader
//     |
//     v
//   content       holds the cells (`Content`) and all else that the file says (`Metadata`)
//     |
//     v
//   placement     applies the options, refuses losses, and puts the cells on a board or the plane
//     |
//     v
//   World
//
// `writing` goes the other way: it calls a writer in `codecs`, and `io` gzips and replaces the
// file.
//
// Each group of modules below imports only from the groups above it.
mod kind;
mod notice;
mod options;

mod io;

mod syntax;

mod content;

mod codecs;

mod detect;
mod writing;

mod placement;

mod reading;

mod expected;

pub(crate) use expected::Expected;
pub(crate) use io::atomic;
pub use kind::Format;
pub(crate) use notice::Notice;
pub use options::ReadOptions;
pub(crate) use options::Shade;
pub(crate) use placement::Reading;
pub use reading::{Loaded, open, read};
pub(crate) use syntax::{apgcode, soup_address};
pub(crate) use writing::{Encoding, FileContent};
pub use writing::{save, write};
