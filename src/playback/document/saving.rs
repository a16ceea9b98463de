//! Decides whether a board is saved, and whether a save may replace a file.
//!
//! Every set of changes to every board has a [`Revision`] of its own, and [`Files`] remembers which
//! revision each file holds. A board is saved if its file holds its present revision. No edit has
//! to mark the board as changed, so none can forget to.

use crate::Result;
use crate::count::grouped;
use crate::error::refuse;
use crate::format::{Encoding, FileContent, Format, Reading, atomic};
use crate::playback::timeline::{Moment, Revision, Snapshot, Timeline};
use crate::progress::Progress;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's time of change and its length. They show whether another program has written it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp(Option<SystemTime>, u64);

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(path).ok()?;
        Some(Self(metadata.modified().ok(), metadata.len()))
    }
}

/// A file that has just been read.
#[derive(Clone, Debug)]
pub(crate) struct BoardFile {
    path: PathBuf,
    stamp: Option<Stamp>,
    content: FileContent,
    generation: u128,
}

impl BoardFile {
    /// Returns `None` for a form that is only read. Such a file is no place to save to, and only
    /// lends the board its name.
    pub fn opened(path: PathBuf, reading: &mut Reading) -> Option<Self> {
        if reading.file.is_imported {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            reading.world.notes.name.get_or_insert(name.into());
            return None;
        }
        Some(Self {
            stamp: Stamp::of(&path),
            path,
            content: reading.file,
            generation: reading.world.generation,
        })
    }
}

/// What a file held when this window last read or wrote it.
struct Record {
    stamp: Option<Stamp>,
    content: FileContent,
    revision: Revision,
    generation: u128,
    solved_at: Option<u128>,
}

/// The files that this window has read or written, by their resolved paths.
#[derive(Default)]
pub(crate) struct Files(HashMap<PathBuf, Record>);

/// The file that Save writes a board to.
#[derive(Clone, Debug)]
pub(crate) struct OwnFile {
    pub path: PathBuf,
    pub encoding: Encoding,
    resolved: PathBuf,
    /// The revision that the board last read from the file or wrote to it.
    known: Option<Revision>,
}

impl OwnFile {
    /// Describes a file that may have changed since the board was read from it.
    pub fn of_unknown_content(path: PathBuf, encoding: Encoding) -> Self {
        Self {
            resolved: atomic::resolve(&path),
            path,
            encoding,
            known: None,
        }
    }
}

/// A board's identity for saving.
#[derive(Clone, Debug)]
pub(crate) struct SaveState {
    /// The board's revision before any change on its timeline.
    start: Revision,
    /// Whether that first board exists nowhere else. A generated or pasted one can be had again.
    is_start_precious: bool,
    /// Whether it was made from the board before it, by cropping or resizing.
    is_reshaped: bool,
    pub file: Option<OwnFile>,
}

impl SaveState {
    /// Describes a board that is generated or pasted.
    pub fn untitled() -> Self {
        Self {
            start: Revision::unique(),
            is_start_precious: false,
            is_reshaped: false,
            file: None,
        }
    }

    pub fn recovered(file: Option<OwnFile>) -> Self {
        Self {
            is_start_precious: true,
            file,
            ..Self::untitled()
        }
    }

    /// Describes a cropped or resized board, which takes this one's file over.
    pub fn reshaped(&self, is_precious: bool, timeline: &Timeline) -> Self {
        let mut file = self.file.clone();
        if let Some(file) = file.as_mut().filter(|_| timeline.solved_at().is_some()) {
            // The new timeline cannot tell that it answers the file's puzzle, so saving there must ask.
            file.known = None;
        }
        Self {
            is_start_precious: is_precious,
            is_reshaped: true,
            file,
            ..Self::untitled()
        }
    }

    /// Returns whether all that the board has is also in the board that it was made from.
    pub fn is_only_reshaped(&self, timeline: &Timeline) -> bool {
        self.is_reshaped && timeline.last_edit().is_none()
    }

    /// Returns the revision of all the changes on the timeline, including those still to be replayed.
    pub fn revision(&self, timeline: &Timeline) -> Revision {
        timeline.last_change().unwrap_or(self.start)
    }
}

impl Files {
    /// Records a file that has been opened, and describes its board.
    pub fn open(&mut self, file: Option<BoardFile>) -> SaveState {
        let Some(BoardFile {
            path,
            stamp,
            content,
            generation,
        }) = file
        else {
            return SaveState::untitled();
        };
        let resolved = atomic::resolve(&path);
        // A board that was opened from the unchanged file before, or saved to it, stays saved.
        let unchanged = self.0.get(&resolved).filter(|record| record.stamp == stamp);
        let revision = unchanged.map_or_else(Revision::unique, |record| record.revision);
        self.0.insert(
            resolved.clone(),
            Record {
                stamp,
                content,
                revision,
                generation,
                solved_at: None,
            },
        );
        let file = OwnFile {
            path,
            encoding: content.encoding,
            resolved,
            known: Some(revision),
        };
        SaveState {
            start: revision,
            file: Some(file),
            ..SaveState::untitled()
        }
    }

    /// Returns whether closing the board would lose work. Running a board is no work, and nor is
    /// trying other rules on one that has no file.
    pub fn is_unsaved(&self, save_state: &SaveState, timeline: &Timeline) -> bool {
        match &save_state.file {
            Some(file) => self
                .0
                .get(&file.resolved)
                .is_none_or(|record| record.revision != save_state.revision(timeline)),
            None => save_state.is_start_precious || timeline.last_edit().is_some(),
        }
    }

    /// Refuses to replace anything but the board's own file, as it was left, at no later a
    /// generation and with all that it holds.
    pub fn check_may_replace(
        &self,
        save_state: &SaveState,
        path: &Path,
        format: Format,
        timeline: &Timeline,
        moment: Moment,
    ) -> Result<()> {
        let Some(file) = save_state
            .file
            .as_ref()
            .filter(|file| file.resolved == atomic::resolve(path) && path.is_file())
        else {
            return check_is_free(path);
        };
        let name = path.display();
        let is_as_left = |record: &&Record| {
            Some(record.revision) == file.known && record.stamp == Stamp::of(path)
        };
        let Some(record) = self.0.get(&file.resolved).filter(is_as_left) else {
            refuse!(WouldReplaceFile: "{name} may have changed since this board was read from it");
        };
        record.content.check_is_kept_by(format, path)?;
        if moment.generation > record.generation {
            let step = timeline.simulation().rule.step_name();
            let [held, now] = [record.generation, moment.generation].map(grouped);
            refuse!(WouldReplaceFile: "{name} holds {step} {held}, and saving would replace that with {step} {now}");
        }
        if timeline
            .solved_before(moment)
            .is_some_and(|solved_at| record.solved_at != Some(solved_at))
        {
            refuse!(WouldReplaceFile: "{name} holds the puzzle, and saving would replace that with its answer");
        }
        Ok(())
    }

    /// Writes a board. The file becomes the board's own, unless the encoding makes it an export.
    pub fn save(
        &mut self,
        save_state: &mut SaveState,
        snapshot: &Snapshot,
        path: &Path,
        encoding: Encoding,
        progress: &Progress,
    ) -> Result<()> {
        progress.begin(0);
        encoding.save(&snapshot.world, path, progress)?;
        if encoding.omission(&snapshot.world).is_some() {
            self.forget(path);
            return Ok(());
        }
        let (resolved, revision) = (
            atomic::resolve(path),
            snapshot.last_change.unwrap_or(save_state.start),
        );
        let (generation, solved_at) = (snapshot.world.generation, snapshot.solved_at);
        let content = FileContent::written_as(encoding);
        self.0.insert(
            resolved.clone(),
            Record {
                stamp: Stamp::of(path),
                content,
                revision,
                generation,
                solved_at,
            },
        );
        save_state.file = Some(OwnFile {
            path: path.into(),
            encoding,
            resolved,
            known: Some(revision),
        });
        Ok(())
    }

    /// Notes that `path` now holds no board of this window.
    pub fn forget(&mut self, path: &Path) {
        self.0.remove(&atomic::resolve(path));
    }
}

/// Refuses to replace a file.
pub(crate) fn check_is_free(path: &Path) -> Result<()> {
    if path.is_file() && !atomic::is_stream(path) {
        refuse!(WouldReplaceFile: "{} already exists", path.display());
    }
    Ok(())
}
