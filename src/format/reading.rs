//! Holds the entry points for reading a file of any format. They open the byte stream
//! (`io::source`), detect the format of text (`detect`), run that format's reader (`codecs`), and
//! put the cells on a board or on the plane (`placement`).

use super::codecs::soup_address;
use super::codecs::{
    apgcode, array, dblife, lif, macrocell, matrix, mcell, pbm, pgm, plaintext, png, rle,
};
use super::content::metadata::{Content, Metadata};
use super::detect::{self, Detected};
use super::io::source::{self, Source};
use super::io::text::Text;
use super::kind::Format;
use super::options::ReadOptions;
use super::placement::{self, Reading};
use crate::error::refuse;
use crate::{Error, Result, World};
use std::io::Read;
use std::path::Path;

/// A file that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The cells, rule, edges and notes that the file holds.
    pub world: World,
    /// The file's format. For a format that cannot be written, this is the usual format for the
    /// file's rule.
    pub format: Format,
    /// The messages that tell the user how the file was read. Each is one line.
    pub notices: Vec<String>,
}

impl From<Reading> for Loaded {
    fn from(reading: Reading) -> Self {
        let notices = reading.notices.iter().map(ToString::to_string).collect();
        Self {
            world: reading.world,
            format: reading.file.encoding.format,
            notices,
        }
    }
}

/// Reads any supported format, gzipped or not.
///
/// Unless [`ReadOptions::lossy`] is set, it refuses a file if reading it would leave out something
/// that changes the result.
pub fn read(input: impl Read, options: &ReadOptions) -> Result<Loaded> {
    Reading::of_bytes(input, options).map(Loaded::from)
}

/// Reads a file as [`read`] does. Errors name the file.
pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    Reading::of_file(path.as_ref(), options).map(Loaded::from)
}

impl Reading {
    /// Reads a stream as [`read`] does, and keeps the details that [`Loaded`] omits.
    pub fn of_bytes(input: impl Read, options: &ReadOptions) -> Result<Self> {
        let mut metadata = Metadata::new(options);
        let content = match source::open(input, options)? {
            Source::Bitmap(bytes) => pbm::read(bytes, &mut metadata)?,
            Source::Pgm(bytes) => pgm::read(bytes, &mut metadata)?,
            Source::Png(bytes) => png::read(bytes, &mut metadata)?,
            Source::Text(text) => read_text(text, &mut metadata)?,
        };
        placement::finish(metadata, content)
    }

    /// Reads the file at `path`. Errors name the file.
    pub fn of_file(path: &Path, options: &ReadOptions) -> Result<Self> {
        let file = std::fs::File::open(path)
            .map_err(|error| Error::input(format!("cannot open: {error}")));
        file.and_then(|file| Self::of_bytes(file, options))
            .map_err(|error| error.within(path.display()))
    }
}

/// Runs the reader of the format that the options name or, if they name none, of the detected
/// format. The reader's errors get the number of the line at which it stopped.
fn read_text(mut text: Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let detected = metadata
        .options
        .format
        .map(Detected::Format)
        .map_or_else(|| detect::detect(text.head()), Ok)?;
    if let Detected::Format(format) = detected {
        metadata.format = Some(format);
    }
    let reader = match detected {
        Detected::Format(Format::Rle) => rle::read,
        Detected::Format(Format::Cells | Format::Contest | Format::Rows) => plaintext::read,
        Detected::Format(Format::Life105 | Format::Life106) => lif::read,
        Detected::Format(Format::Macrocell) => macrocell::read,
        Detected::Format(Format::Json) => array::read,
        Detected::Format(Format::Matrix) => matrix::read,
        Detected::Format(Format::Pbm) => refuse!("line 1: a PBM file starts with P1 or P4"),
        Detected::Apgcode => apgcode::read,
        Detected::Dblife => dblife::read,
        Detected::MCell => mcell::read,
        Detected::SoupAddress => soup_address::read,
    };
    reader(&mut text, metadata).map_err(|error| error.within(format_args!("line {}", text.line())))
}
