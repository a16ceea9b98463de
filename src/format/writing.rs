//! Writes a world in a chosen format by calling that format's writer in `codecs`. It also tells the
//! window and the command line whether a save would lose anything, either of the world or of the
//! file that the save replaces.

use super::codecs::{array, lif, macrocell, matrix, pbm, plaintext, rle};
use super::io::{atomic, bytes, gzip};
use super::kind::{Format, extension};
use crate::error::refuse;
use crate::progress::Progress;
use crate::{Error, Result, Rule, World};
use std::io::{BufWriter, Write};
use std::path::Path;

/// A format, and how it is to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Encoding {
    pub format: Format,
    /// Whether to state the rule and the edges in a format that usually holds only cells. That is
    /// done only for a board whose own file stated them, because other programs expect bare cells.
    pub states_rule: bool,
}

impl From<Format> for Encoding {
    fn from(format: Format) -> Self {
        Self {
            format,
            states_rule: false,
        }
    }
}

impl Encoding {
    /// Returns how to write `format` for a board that was read in this encoding. `states_rule`
    /// carries over only to the same format, or between the two formats of barrier death.
    pub fn converted_to(self, format: Format) -> Self {
        let is_puzzle = |format: Format| matches!(format, Format::Contest | Format::Rows);
        let is_alike = format == self.format || is_puzzle(format) && is_puzzle(self.format);
        Self {
            format,
            states_rule: self.states_rule && is_alike,
        }
    }

    /// Returns a message if the file would leave out the rule or the edges of `world`, so that the
    /// board would evolve differently when it is read back. Such a file is an export, and not a
    /// save.
    pub fn omission(self, world: &World) -> Option<String> {
        if self.states_rule || self.format.holds_notes() {
            return None;
        }
        let (rule, edges) = self.format.assumptions(world);
        let lost_rule = (rule != world.rule).then(|| format!("the rule {}", world.rule));
        let lost_edges = (edges != world.edges).then(|| format!("the {} edges", world.edges));
        let lost: Vec<String> = lost_rule.into_iter().chain(lost_edges).collect();
        (!lost.is_empty()).then(|| {
            format!(
                "the {} format holds only cells, and leaves out {}",
                self.format,
                lost.join(" and ")
            )
        })
    }

    /// Returns the reason if this is one of Golly's formats and Golly will not open it under
    /// `rule`.
    pub fn incompatibility(self, rule: Rule) -> Option<&'static str> {
        (self.format == Format::Macrocell && matches!(rule, Rule::LargerThanLife(_)))
            .then_some("Golly reads no macrocell file under Larger than Life; for Golly, save the board as rle")
    }

    pub fn write(self, world: &World, output: &mut dyn Write) -> Result<()> {
        self.write_with_separator(world, b',', output)
    }

    /// Writes `world`. Only the matrix format uses `separator`, which it puts between cells.
    fn write_with_separator(
        self,
        world: &World,
        separator: u8,
        output: &mut dyn Write,
    ) -> Result<()> {
        let Self {
            format,
            states_rule,
        } = self;
        format.check_holds(world)?;
        let mut output = BufWriter::with_capacity(1 << 18, output);
        let out = &mut output;
        let written = match format {
            Format::Rle => rle::write(world, out),
            Format::Cells | Format::Contest | Format::Rows => {
                plaintext::write(world, format, states_rule, out)
            }
            Format::Life105 => lif::write_105(world, out),
            Format::Life106 => lif::write_106(world, states_rule, out),
            Format::Macrocell => macrocell::write(world, out),
            Format::Json => array::write(world, states_rule, out),
            Format::Matrix => matrix::write(world, separator, out),
            Format::Pbm => pbm::write(world, out),
        };
        written
            .and_then(|()| output.flush())
            .map_err(Error::from_write)
    }

    /// Replaces the file at `path` atomically. A name that ends in `.gz` selects gzip, and the
    /// extension `.tsv` selects tabs between the cells of a matrix.
    pub fn save(self, world: &World, path: &Path, progress: &Progress) -> Result<()> {
        let (extension, gzipped) = extension(path);
        let separator = if extension == "tsv" { b'\t' } else { b',' };
        atomic::replace(path, |file| {
            let mut file = bytes::Tracked::new(file, progress);
            let write =
                |output: &mut dyn Write| self.write_with_separator(world, separator, output);
            if gzipped {
                gzip::compress(&mut file, self.format == Format::Pbm, write)
            } else {
                write(&mut file)
            }
        })
    }
}

/// What a file was found to hold, as far as that matters for saving over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileContent {
    pub encoding: Encoding,
    /// Whether the file is in a form that can be read but not written.
    pub is_imported: bool,
    /// A description of the first thing in the file that no writer would write back, such as "other
    /// text".
    pub(super) extra: Option<&'static str>,
    /// Whether the file has a name, an author or comments.
    pub(super) has_notes: bool,
}

impl FileContent {
    /// Describes a file that has just been written, or one of which nothing more is known.
    pub fn written_as(encoding: Encoding) -> Self {
        Self {
            encoding,
            is_imported: false,
            extra: None,
            has_notes: false,
        }
    }

    /// Refuses to replace this file with one in `format`, unless the new file would keep everything
    /// that the old one holds.
    pub fn check_is_kept_by(self, format: Format, path: &Path) -> Result<()> {
        let (name, own) = (path.display(), self.encoding.format);
        if self.is_imported {
            refuse!(WouldReplaceFile: "{name} is in a form that is only read, and saving would replace it with {format}");
        }
        if let Some(extra) = self
            .extra
            .or((self.has_notes && !format.holds_notes()).then_some("comments"))
        {
            refuse!(WouldReplaceFile: "{name} holds {extra} as well as the board, and saving would keep only the board");
        }
        if format != own && !format.is_complete() {
            refuse!(WouldReplaceFile: "{name} is in the {own} format, and {format} may hold less");
        }
        Ok(())
    }
}

/// Writes a world. Refuses a format that would lose its barriers or its dying cells.
pub fn write(world: &World, format: Format, mut output: impl Write) -> Result<()> {
    Encoding::from(format).write(world, &mut output)
}

/// Saves a world, gzipped if the path ends in `.gz`. A failed save leaves the old file whole.
pub fn save(world: &World, format: Format, path: impl AsRef<Path>) -> Result<()> {
    Encoding::from(format).save(world, path.as_ref(), &Progress::default())
}
