//! Writes a search as JSON or as CSV, and reads the JSON back so that the search can go on.
//!
//! The JSON has a version, and a checksum of all that a resumed search builds on. The checksum is
//! of the values and not of the text, so a file may be indented or have its keys reordered.

use super::{Haul, Search};
use crate::error::refuse;
use crate::table::{self, as_text, or_blank};
use crate::{EngineKind, Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::io::{Read, Write};
use std::path::Path;

const VERSION: u64 = 1;

/// A format in which a search can be saved.
#[derive(Clone, Copy)]
pub(crate) enum FileFormat {
    Json,
    Csv,
}

impl FileFormat {
    /// Returns the format that a path's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|own| own.to_ascii_lowercase()) {
            Some(extension) if extension == "json" => Ok(Self::Json),
            Some(extension) if extension == "csv" => Ok(Self::Csv),
            _ => refuse!("{}: a search is saved as .json or .csv", path.display()),
        }
    }
}

/// A search with what it has found, and the time that this has taken over all its runs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub search: Search,
    pub haul: Haul,
    pub seconds: f64,
    /// The engine of the last run, and its GPU if it had one.
    pub engine: EngineKind,
    pub adapter: Option<String>,
    /// The number of soups in the last run that the engine's fast path gave up on.
    pub reruns: u64,
}

/// The keys of the JSON that are read back, apart from those of the haul.
#[derive(Deserialize)]
struct Header {
    rule: String,
    symmetry: String,
    root: String,
    seconds: f64,
    checksum: String,
}

fn checksum([rule, symmetry, root]: [&str; 3], haul: &Haul) -> String {
    let digest = Sha256::digest(json!([rule, symmetry, root, haul]).to_string());
    digest[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

impl Record {
    /// Returns the record of a search that has not begun.
    pub fn new(search: Search) -> Self {
        Self {
            search,
            haul: Haul::default(),
            seconds: 0.0,
            engine: EngineKind::Auto,
            adapter: None,
            reruns: 0,
        }
    }

    pub fn soups_per_second(&self) -> f64 {
        self.haul.soups as f64 / self.seconds.max(1e-9)
    }

    pub fn to_json(&self) -> Value {
        let (
            Search {
                rule,
                symmetry,
                root,
            },
            haul,
        ) = (&self.search, &self.haul);
        let rule = rule.to_string();
        json!({
            "version": VERSION, "rule": rule, "symmetry": symmetry.name(), "root": root, "soups": haul.soups,
            "engine": self.engine.name(), "adapter": self.adapter, "seconds": self.seconds, "reruns": self.reruns,
            "soups_per_second": self.soups_per_second(), "objects": haul.objects,
            "longest_lived": haul.longest_lived, "unsettled": haul.unsettled,
            "checksum": checksum([&rule, symmetry.name(), root], haul),
        })
    }

    /// Writes the record as `format`.
    pub fn write(&self, format: FileFormat, output: &mut dyn Write) -> Result<()> {
        match format {
            FileFormat::Json => writeln!(output, "{:#}", self.to_json()).map_err(Error::from_write),
            FileFormat::Csv => self.write_csv(output),
        }
    }

    /// Writes a row for each kind of object, and then one for each soup that did not settle.
    fn write_csv(&self, output: &mut dyn Write) -> Result<()> {
        let objects = self.haul.objects.iter().map(|object| {
            [
                object.apgcode.clone(),
                or_blank(object.name.as_ref()),
                object.count.to_string(),
                object.period.to_string(),
                or_blank(object.speed.as_ref()),
                as_text(&or_blank(object.soups.first())),
            ]
        });
        let unsettled = self.haul.unsettled.iter();
        let unsettled =
            unsettled.map(|soup| ["", "unsettled", "1", "", "", &as_text(soup)].map(String::from));
        let columns = ["apgcode", "name", "count", "period", "speed", "first_soup"];
        table::write_csv(output, columns, objects.chain(unsettled))
    }
}

/// Reads the search that was saved as JSON at `path`.
pub(crate) fn read(path: &Path) -> Result<Record> {
    parse(path).map_err(|error| error.within(path.display()))
}

/// Returns whether the file at `path` holds a search as JSON, even one that is damaged or of a later version.
pub(crate) fn is_saved_in(path: &Path) -> bool {
    path.is_file()
        && read_text(path).is_ok_and(|text| memchr::memmem::find(&text, b"\"root\"").is_some())
}

/// Reads a file as UTF-8, which a damaged one may not quite be.
fn read_text(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut text = Vec::new();
    encoding_rs_io::DecodeReaderBytes::new(std::fs::File::open(path)?).read_to_end(&mut text)?;
    Ok(text)
}

fn parse(path: &Path) -> Result<Record> {
    let text = read_text(path).map_err(|error| Error::input(format!("cannot read: {error}")))?;
    let damaged = |error| {
        Error::input(format!(
            "it is damaged, or is not a search saved as JSON: {error}"
        ))
    };
    let value: Value = serde_json::from_slice(&text).map_err(damaged)?;
    if let Some(version) = value["version"]
        .as_u64()
        .filter(|&version| version != VERSION)
    {
        refuse!("the search is of version {version}, and this Soupglass reads version {VERSION}");
    }
    let header = Header::deserialize(&value).map_err(damaged)?;
    let haul = Haul::deserialize(&value).map_err(damaged)?;
    if header.checksum != checksum([&header.rule, &header.symmetry, &header.root], &haul) {
        refuse!("it is damaged or has been edited, because its checksum does not match");
    }
    let search = Search {
        rule: header.rule.parse()?,
        symmetry: header.symmetry.parse()?,
        root: header.root,
    };
    Ok(Record {
        haul,
        seconds: header.seconds,
        ..Record::new(search)
    })
}
