//! Reads and writes the settings that the window remembers from one run to the next. They are kept
//! in a JSON file, whose place and keys are described in `docs/stored-files.md`.

use crate::format::atomic;
use crate::render::Palette;
use crate::{Error, Result};
use serde_json::{Value, json};
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The version of the file's format.
const VERSION: u64 = 1;
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_RECENT_FILES: usize = 10;
/// The widths and heights of the window that are accepted from the file.
const WINDOW_SIDES: RangeInclusive<u64> = 200..=8192;
/// The scales that the user steps through to make the interface larger or smaller.
pub(super) const INTERFACE_SCALES: [f32; 7] = [0.75, 0.9, 1.0, 1.25, 1.5, 2.0, 3.0];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Preferences {
    /// The window's width and height in logical pixels, which are real pixels at a desktop scale of
    /// 1.
    pub window: Option<[u32; 2]>,
    pub palette: Palette,
    pub interface_scale: f32,
    /// The files that were last opened or saved, with the newest first.
    pub recent_files: Vec<PathBuf>,
    /// The folder in which file dialogs start if the board has no file.
    pub last_folder: Option<PathBuf>,
    /// Whether the user has ever zoomed. The hint on how to zoom shows only until then.
    pub has_zoomed: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            window: None,
            palette: Palette::default(),
            interface_scale: 1.0,
            recent_files: Vec::new(),
            last_folder: None,
            has_zoomed: false,
        }
    }
}

/// Returns the JSON in a file, or null if the file cannot be read or is not valid JSON.
fn read_json(path: &Path) -> Value {
    let file = std::fs::File::open(path).ok().filter(|_| path.is_file());
    file.and_then(|file| {
        serde_json::from_reader(std::io::BufReader::new(file.take(MAX_FILE_BYTES))).ok()
    })
    .unwrap_or_default()
}

impl Preferences {
    pub fn usual_path() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("soupglass/settings.json"))
    }

    /// Reads the settings file. A missing or damaged file gives the defaults, as does one of
    /// another version. A damaged value gives the default for that value alone.
    pub fn read(path: &Path) -> Self {
        Self::from_json(&read_json(path))
    }

    fn from_json(stored: &Value) -> Self {
        if stored["version"] != VERSION {
            return Self::default();
        }
        let side = |axis: usize| {
            stored["window"][axis]
                .as_u64()
                .filter(|side| WINDOW_SIDES.contains(side))
        };
        let scale = stored["interface_scale"].as_f64().map(|scale| scale as f32);
        let files = stored["recent_files"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        Self {
            window: side(0)
                .zip(side(1))
                .map(|(width, height)| [width as u32, height as u32]),
            palette: stored["palette"]
                .as_str()
                .and_then(|name| name.parse().ok())
                .unwrap_or_default(),
            interface_scale: scale
                .filter(|scale| (0.5..=3.0).contains(scale))
                .unwrap_or(1.0),
            recent_files: files.map(PathBuf::from).take(MAX_RECENT_FILES).collect(),
            last_folder: stored["last_folder"].as_str().map(PathBuf::from),
            has_zoomed: stored["has_zoomed"] == true,
        }
    }

    /// Returns the settings as JSON, leaving out any path that is not Unicode.
    fn to_json(&self) -> Value {
        json!({
            "version": VERSION,
            "window": self.window,
            "palette": self.palette.name(),
            "interface_scale": self.interface_scale,
            "recent_files": self.recent_files.iter().filter_map(|path| path.to_str()).collect::<Vec<_>>(),
            "last_folder": self.last_folder.as_deref().and_then(Path::to_str),
            "has_zoomed": self.has_zoomed,
        })
    }

    /// Makes the interface one step larger or smaller by the sign of `steps`, or restores 100% if
    /// `steps` is 0.
    pub fn scale_interface(&mut self, steps: isize) {
        let (scale, mut scales) = (self.interface_scale, INTERFACE_SCALES.into_iter());
        self.interface_scale = match steps {
            0 => 1.0,
            1.. => scales.find(|&larger| larger > scale).unwrap_or(scale),
            _ => scales.rfind(|&smaller| smaller < scale).unwrap_or(scale),
        };
    }

    /// Puts `path` first among the recent files, and remembers its folder.
    pub fn note_file(&mut self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else {
            return;
        };
        self.note_folder_of(&path);
        self.recent_files.retain(|known| *known != path);
        self.recent_files.insert(0, path);
        self.recent_files.truncate(MAX_RECENT_FILES);
    }

    pub fn note_folder_of(&mut self, path: &Path) {
        self.last_folder = std::path::absolute(path)
            .ok()
            .and_then(|path| Some(path.parent()?.to_owned()));
    }

    /// Writes the values that differ from `before` into the file, and keeps the file's other
    /// values. Options that hold for one run are therefore not stored, and other windows' changes
    /// survive. A file from a later release is left alone.
    pub fn save_changes(&self, before: &Self, path: &Path) -> Result<()> {
        let stored = read_json(path);
        let is_from_later_release = stored["version"].as_u64() > Some(VERSION);
        if self == before || is_from_later_release {
            return Ok(());
        }
        let mut merged = Self::from_json(&stored);
        if self.recent_files != before.recent_files {
            for file in self.recent_files.iter().rev() {
                merged.note_file(file);
            }
        }
        let (mut merged, now, before) = (merged.to_json(), self.to_json(), before.to_json());
        for key in [
            "window",
            "palette",
            "interface_scale",
            "last_folder",
            "has_zoomed",
        ] {
            if now[key] != before[key] {
                merged[key] = now[key].clone();
            }
        }
        std::fs::create_dir_all(path.parent().unwrap_or(path)).map_err(Error::from_write)?;
        atomic::replace(path, |file| {
            writeln!(file, "{merged:#}").map_err(Error::from_write)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_windows_keep_each_other_s_changes() {
        let folder = tempfile::tempdir().unwrap();
        let (path, before) = (
            folder.path().join("new/settings.json"),
            Preferences::default(),
        );
        let mut first = Preferences {
            palette: Palette::Paper,
            window: Some([900, 700]),
            ..before.clone()
        };
        let mut second = Preferences {
            interface_scale: 0.9,
            has_zoomed: true,
            ..before.clone()
        };
        let [a, b] = ["a.rle", "b.rle"].map(|name| folder.path().join(name));
        first.note_file(&a);
        second.note_file(&b);
        first.save_changes(&before, &path).unwrap();
        second.save_changes(&before, &path).unwrap();
        let both = Preferences {
            interface_scale: 0.9,
            has_zoomed: true,
            recent_files: vec![b, a],
            ..first
        };
        assert_eq!(Preferences::read(&path), both);
    }

    #[test]
    fn damage_is_ignored_and_a_later_release_s_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (path, usual) = (folder.path().join("settings.json"), Preferences::default());
        let wrong_values = r#"{"version": 1, "window": [0, 1e9], "palette": 3, "interface_scale": 0, "recent_files": [1]}"#;
        let later = r#"{"version": 2, "palette": "paper"}"#;
        for text in ["", "{\"version\": 1, \"pal", "[1]", wrong_values, later] {
            std::fs::write(&path, text).unwrap();
            assert_eq!(Preferences::read(&path), usual, "{text}");
            Preferences {
                has_zoomed: true,
                ..usual.clone()
            }
            .save_changes(&usual, &path)
            .unwrap();
            assert_eq!(Preferences::read(&path).has_zoomed, text != later, "{text}");
        }
        assert_eq!(std::fs::read_to_string(&path).unwrap(), later);
    }
}
