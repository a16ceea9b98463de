//! Reading and writing pattern files. A file is recognised by its content, never by its name.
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

mod codecs;
mod content;
mod detect;
pub(crate) mod expected;
mod io;
mod placement;
mod syntax;

pub(crate) use codecs::apgcode;
pub(crate) use io::atomic;

use crate::board::{Edges, Rect, Size};
use crate::error::refuse;
use crate::named::named_enum;
use crate::progress::Progress;
use crate::rule::Family;
use crate::{Cells, Error, Result, Rule, World};
use codecs::{array, dblife, lif, macrocell, matrix, mcell, pbm, pgm, plaintext, png, rle};
use content::drawing;
use content::metadata::{Content, Metadata};
use detect::Detected;
use io::text::Text;
use io::{gzip, source};
use source::Source;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

named_enum! {
    /// A file format.
    pub enum Format as "format" {
        /// Run-length encoding, with Golly's extensions.
        Rle = "rle",
        /// Plaintext: rows of `.` and `O`.
        Cells = "cells",
        /// Life 1.05: placed blocks of `.` and `*`.
        Life105 = "life105",
        /// Life 1.06: a list of coordinates.
        Life106 = "life106",
        /// Golly's quadtree format.
        Macrocell = "macrocell",
        /// A JSON matrix of 0 and 1.
        Json = "json",
        /// Rows of 0 and 1, as a spreadsheet saves them.
        Matrix = "matrix",
        /// `n m`, then rows of `*`, `.` and `X`.
        Contest = "contest",
        /// Rows of `*`, `.` and `X`.
        Rows = "rows",
        /// Netpbm bitmap.
        Pbm = "pbm",
    }
}

/// A path's extension in lower case, looking past `.gz`, and whether there was a `.gz`.
fn extension(path: &Path) -> (String, bool) {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let plain = name.strip_suffix(".gz");
    (plain.unwrap_or(&name).rsplit_once('.').map_or("", |(_, extension)| extension).to_owned(), plain.is_some())
}

impl Format {
    /// The format that a path's extension stands for, looking past `.gz`.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        Some(match extension(path.as_ref()).0.as_str() {
            "rle" => Self::Rle,
            "cells" => Self::Cells,
            "lif" | "life" => Self::Life105,
            "mc" => Self::Macrocell,
            "json" => Self::Json,
            "csv" | "tsv" => Self::Matrix,
            "txt" => Self::Contest,
            "pbm" => Self::Pbm,
            _ => return None,
        })
    }

    /// The usual format for boards under a rule.
    pub(crate) fn usual_for(rule: Rule) -> Self {
        match rule.family() {
            Family::Life(_) | Family::Generations(_) | Family::LargerThanLife(_) => Self::Rle,
            Family::Barrier(_) => Self::Contest,
        }
    }

    pub(crate) fn holds_dying_states(self) -> bool {
        matches!(self, Self::Rle | Self::Pbm)
    }

    /// Refuses a format that could not hold what a board becomes under `rule`.
    pub(crate) fn check_holds_states(self, rule: Rule) -> Result<()> {
        if rule.last_age() > 0 && !self.holds_dying_states() {
            refuse!("the {self} format would lose the dying states of {rule}; use rle or pbm");
        }
        Ok(())
    }

    /// Refuses to write a world whose barriers or dying cells this format would lose.
    pub(crate) fn check_holds(self, world: &World) -> Result<()> {
        if !self.holds_dying_states() && world.cells.has_states_beyond(Rule::CONWAY)? {
            self.check_holds_states(world.rule)?;
        }
        let holds_barriers = matches!(self, Self::Contest | Self::Rows | Self::Pbm);
        if !holds_barriers && world.cells.board().is_some_and(|board| board.has_barriers()) {
            refuse!("the {self} format would lose the board's barriers; use contest (.txt), rows or pbm");
        }
        Ok(())
    }

    /// Whether a file in this format would open under another rule than `rule`.
    pub(crate) fn loses_rule(self, rule: Rule) -> bool {
        let assumed = match self {
            Self::Rle | Self::Life105 | Self::Macrocell | Self::Pbm => rule,
            Self::Contest | Self::Rows => drawing::BARRIER_RULE,
            Self::Cells | Self::Life106 | Self::Json | Self::Matrix => Rule::CONWAY,
        };
        assumed != rule
    }
}

/// Overrides for what a file says or leaves unsaid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Places the cells on a finite board of this size.
    pub size: Option<Size>,
    /// Replaces the file's rule.
    pub rule: Option<Rule>,
    /// Replaces the file's edges.
    pub edges: Option<Edges>,
    /// Skips detection, for the rare file that reads as two formats.
    pub format: Option<Format>,
    /// The size of a finite board where neither the options nor the file give one.
    pub(crate) default_size: Option<Size>,
    /// Bounds the time that a few bytes of RLE can ask for.
    pub(crate) max_live_cells: Option<i128>,
    pub(crate) progress: Progress,
}

/// A file that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// What it holds.
    pub world: World,
    /// The format that it was in or, if that is one that is only read, the usual one for its rule.
    pub format: Format,
    /// What the user should be told about how it was read, a line each.
    pub notices: Vec<String>,
    /// Whether it was in a format that is only read.
    pub(crate) is_imported: bool,
    /// Whether it holds more than the board, so that saving over it would lose something.
    pub(crate) is_partial: bool,
    /// Which of the notices says that the rule is a guess.
    pub(crate) guess: Option<usize>,
    /// Whether the format says where on the plane the cells lie.
    pub(crate) is_positioned: bool,
    /// Whether the rule is more than the default.
    pub(crate) has_stated_rule: bool,
}

/// Reads any supported format, gzipped or not.
pub fn read(input: impl Read, options: &ReadOptions) -> Result<Loaded> {
    let mut metadata = Metadata::new(options);
    let content = match source::open(input, options)? {
        Source::Bitmap(bytes) => pbm::read(bytes, &mut metadata)?,
        Source::Pgm(bytes) => pgm::read(bytes, &mut metadata)?,
        Source::Png(bytes) => png::read(bytes, &mut metadata)?,
        Source::Text(text) => read_text(text, &mut metadata)?,
    };
    placement::finish(metadata, content)
}

fn read_text(mut text: Text<'_>, metadata: &mut Metadata<'_>) -> Result<Content> {
    let detected = metadata.options.format.map(Detected::Format).map_or_else(|| detect::detect(text.head()), Ok)?;
    match detected {
        Detected::Format(format) => metadata.format = format,
        Detected::Apgcode | Detected::Dblife | Detected::MCell => metadata.is_imported = true,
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
    };
    reader(&mut text, metadata).map_err(|error| error.within(format_args!("line {}", text.line())))
}

/// Reads a file. Errors name it.
pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    let file = std::fs::File::open(&path).map_err(|error| Error::input(format!("cannot open: {error}")));
    file.and_then(|file| read(file, options)).map_err(|error| error.within(path.as_ref().display()))
}

/// Writes a world. Refuses a format that would lose its barriers or its dying cells.
pub fn write(world: &World, format: Format, mut output: impl Write) -> Result<()> {
    write_with(world, format, b',', &mut output)
}

fn write_with(world: &World, format: Format, separator: u8, output: &mut dyn Write) -> Result<()> {
    format.check_holds(world)?;
    let mut output = BufWriter::with_capacity(1 << 18, output);
    let out = &mut output;
    let written = match format {
        Format::Rle => rle::write(world, out),
        Format::Cells | Format::Contest | Format::Rows => plaintext::write(world, format, out),
        Format::Life105 => lif::write_105(world, out),
        Format::Life106 => lif::write_106(world, out),
        Format::Macrocell => macrocell::write(world, out),
        Format::Json => array::write(world, out),
        Format::Matrix => matrix::write(world, separator, out),
        Format::Pbm => pbm::write(world, out),
    };
    written.and_then(|()| output.flush()).map_err(Error::from_write)
}

/// Saves a world, gzipped if the path ends in `.gz`. A failed save leaves the old file whole.
pub fn save(world: &World, format: Format, path: impl AsRef<Path>) -> Result<()> {
    save_with_progress(world, format, path.as_ref(), &Progress::default())
}

pub(crate) fn save_with_progress(world: &World, format: Format, path: &Path, progress: &Progress) -> Result<()> {
    let (extension, gzipped) = extension(path);
    let separator = if extension == "tsv" { b'\t' } else { b',' };
    atomic::replace(path, |file| {
        let mut file = source::Tracked::new(file, progress);
        let write = |output: &mut dyn Write| write_with(world, format, separator, output);
        if gzipped { gzip::compress(&mut file, format == Format::Pbm, write) } else { write(&mut file) }
    })
}

/// The rule as Golly writes it, with the grid of a finite board.
fn rule_with_grid(world: &World) -> String {
    format!("{}{}", world.rule, grid_suffix(world))
}

fn grid_suffix(world: &World) -> String {
    let letter = if world.edges == Edges::Wrap { 'T' } else { 'P' };
    world.cells.size().map_or(String::new(), |size| format!(":{letter}{},{}", size.width, size.height))
}

/// The extent of the cells in the plane's coordinates.
fn place_on_plane(cells: &Cells) -> Rect {
    cells.size().map_or_else(|| cells.extent(), Size::centred)
}

/// Visits the live cells in reading order and the plane's coordinates, a non-zero word at a time.
fn for_each_word(cells: &Cells, mut visit: impl FnMut(i128, i128, u64) -> std::io::Result<()>) -> std::io::Result<()> {
    let board = match cells {
        Cells::Finite(board) => board,
        Cells::Unbounded(pattern) => return pattern.for_each_word(&mut visit),
    };
    let place = board.size().centred();
    for y in 0..board.size().height {
        for (index, &word) in board.alive().row(y).iter().enumerate().filter(|&(_, &word)| word != 0) {
            visit(place.x + index as i128 * 64, place.y + i128::from(y), word)?;
        }
    }
    Ok(())
}

/// Refuses to list the cells of a tree that stands for more than any disk holds.
fn check_listable(cells: &Cells) -> Result<()> {
    if cells.board().is_none() && cells.population()? > 1 << 34 {
        refuse!(
            "the pattern has {} cells, too many to list (the limit is 2^34); save it as macrocell",
            cells.population()?
        );
    }
    Ok(())
}
