//! Stores *backups*, which are copies of a board with unsaved edits. A backup survives if the
//! program crashes or is killed, and the next window offers to recover it.
//!
//! A backup is a board file with a *note* beside it, which is a text file that names the board's
//! own file. The window keeps its note locked, so a note that can be locked belongs to a window
//! that is gone.

use super::saving::OwnFile;
use crate::format::{Encoding, Format};
use crate::progress::Progress;
use crate::{Error, Result, World};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const NOTE_EXTENSION: &str = "note";

/// One backup on disk, with the lock on its note. Clones share the lock.
#[derive(Clone, Debug)]
pub(crate) struct Backup {
    /// The path of the note.
    note: PathBuf,
    lock: Arc<File>,
    /// The path and the format of the board's own file, if it has one.
    original: Option<(PathBuf, Format)>,
}

impl PartialEq for Backup {
    fn eq(&self, other: &Self) -> bool {
        self.note == other.note
    }
}

impl Backup {
    /// Returns the folder for backups, within the platform's folder for a user's application state.
    pub fn usual_folder() -> Option<PathBuf> {
        Some(crate::crash::state_folder()?.join("unsaved"))
    }

    /// Returns the backups in `folder` whose windows are gone, newest first, and locks them.
    pub fn find_abandoned(folder: &Path) -> Vec<Self> {
        let paths = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let notes = paths.filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == NOTE_EXTENSION)
        });
        let mut backups: Vec<Self> = notes
            .filter_map(|note| Self::adopt(note).ok())
            .filter(|backup| backup.board().is_file())
            .collect();
        backups.sort_by_cached_key(|backup| std::cmp::Reverse(backup.written()));
        backups
    }

    /// Locks and reads an existing note. It fails if another window holds the lock.
    fn adopt(note: PathBuf) -> io::Result<Self> {
        let mut lock = File::options().read(true).write(true).open(&note)?;
        lock.try_lock()?;
        // The board is worth offering even if its note is damaged.
        let mut text = String::new();
        let _ = lock.read_to_string(&mut text);
        let original = text
            .split_once('\n')
            .and_then(|(format, path)| Some((path.into(), format.parse().ok()?)));
        Ok(Self {
            note,
            lock: Arc::new(lock),
            original,
        })
    }

    /// Creates and locks a new note in `folder`, which names `file`. [`Self::write`] adds the
    /// board.
    pub(crate) fn create(folder: &Path, file: Option<&OwnFile>) -> Result<Self> {
        let create = || {
            fs::create_dir_all(folder)?;
            let suffix = format!(".{NOTE_EXTENSION}");
            let (mut lock, note) = tempfile::Builder::new()
                .prefix("board-")
                .suffix(&suffix)
                .tempfile_in(folder)?
                .keep()?;
            lock.try_lock()?;
            let mut original = None;
            // The note is UTF-8 text, so it cannot name a path that is not valid UTF-8.
            if let Some(file) = file.filter(|file| file.path.to_str().is_some()) {
                let path = std::path::absolute(&file.path)?;
                write!(lock, "{}\n{}", file.encoding.format, path.display())?;
                original = Some((path, file.encoding.format));
            }
            Ok(Self {
                note,
                lock: Arc::new(lock),
                original,
            })
        };
        create().map_err(|error| Error::from_write(error).within(folder.display()))
    }

    /// Returns the path of the backup's board file, which opens like any other board file.
    pub fn board(&self) -> PathBuf {
        self.note.with_extension("board")
    }

    /// Returns the path of the board's own file, if it has one.
    pub fn original(&self) -> Option<&Path> {
        self.original.as_ref().map(|(path, _)| path.as_path())
    }

    pub(crate) fn original_file(&self) -> Option<OwnFile> {
        self.original
            .clone()
            .map(|(path, format)| OwnFile::of_unknown_content(path, format.into()))
    }

    /// Returns the time at which the board file was last written.
    fn written(&self) -> Option<std::time::SystemTime> {
        fs::metadata(self.board())
            .and_then(|metadata| metadata.modified())
            .ok()
    }

    /// Writes the board file, as PBM for a finite board and as Macrocell for the unbounded plane.
    /// Each format keeps everything about the worlds that it is used for.
    pub(crate) fn write(&self, world: &World, progress: &Progress) -> Result<()> {
        let format = if world.cells.board().is_some() {
            Format::Pbm
        } else {
            Format::Macrocell
        };
        Encoding::from(format).save(world, &self.board(), progress)
    }

    /// Deletes the board file and the note, and ignores any errors.
    pub fn remove(self) {
        let _ = fs::remove_file(self.board());
        let _ = self.lock.unlock();
        let _ = fs::remove_file(&self.note);
    }
}
