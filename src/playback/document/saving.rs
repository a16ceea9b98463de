//! Decides for the `Document` whether its board is saved, and whether a save may replace a file.
//!
//! Every set of changes to every board has a [`Revision`] of its own, and [`Files`] remembers which
//! revision each file holds. A board is saved if its file holds its present revision, so no edit
//! has to mark the board as changed, and none can forget to. A *solve* takes a barrier death puzzle
//! straight to its answer. It makes no new revision, so it is tracked separately.

use crate::Result;
use crate::count::grouped;
use crate::error::refuse;
use crate::format::{Encoding, FileContent, Format, Reading, atomic};
use crate::playback::timeline::{Moment, Revision, Snapshot, Timeline};
use crate::progress::Progress;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's modification time and length, which show whether another program has written it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp(Option<SystemTime>, u64);

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(path).ok()?;
        Some(Self(metadata.modified().ok(), metadata.len()))
    }
}

/// A description of the file that a board has just been read from.
#[derive(Clone, Debug)]
pub(crate) struct BoardFile {
    path: PathBuf,
    stamp: Option<Stamp>,
    content: FileContent,
    generation: u128,
}

impl BoardFile {
    /// Describes the file at `path`. For a format that can only be read, it returns `None`, because
    /// the board cannot be saved there, and names an unnamed board after the file.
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

/// A record of what a file held when this window last read or wrote it.
struct Record {
    stamp: Option<Stamp>,
    content: FileContent,
    revision: Revision,
    generation: u128,
    /// The generation at which the saved board was solved, if this window solved it.
    solved_at: Option<u128>,
}

/// The files that this window has read or written, by their resolved paths.
#[derive(Default)]
pub(crate) struct Files(HashMap<PathBuf, Record>);

/// The file that belongs to a board, to which the Save command writes.
#[derive(Clone, Debug)]
pub(crate) struct OwnFile {
    pub path: PathBuf,
    pub encoding: Encoding,
    /// The resolved form of `path`, which is the file's key in [`Files`].
    resolved: PathBuf,
    /// The revision that the board last read from the file or wrote to it. If this is `None`,
    /// saving there needs the user's consent.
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

/// The facts about one board that decide whether it is saved, and where.
#[derive(Clone, Debug)]
pub(crate) struct SaveState {
    /// The board's revision before any change on its timeline.
    start: Revision,
    /// Whether the starting board exists nowhere else, so that it counts as unsaved even without
    /// edits. A generated or pasted board can be obtained again.
    is_start_unsaved: bool,
    /// Whether the board was made from the previous one by cropping or resizing.
    is_reshaped: bool,
    pub file: Option<OwnFile>,
}

impl SaveState {
    /// Describes a board that is generated or pasted.
    pub fn untitled() -> Self {
        Self {
            start: Revision::unique(),
            is_start_unsaved: false,
            is_reshaped: false,
            file: None,
        }
    }

    /// Describes a board that is recovered from a backup, and so is unsaved.
    pub fn recovered(file: Option<OwnFile>) -> Self {
        Self {
            is_start_unsaved: true,
            file,
            ..Self::untitled()
        }
    }

    /// Describes a cropped or resized copy of this board, which inherits its file. `is_start_unsaved`
    /// says whether the copy holds work that is in no file, and `timeline` is the old board's.
    pub fn reshaped(&self, is_start_unsaved: bool, timeline: &Timeline) -> Self {
        let mut file = self.file.clone();
        if let Some(file) = file.as_mut().filter(|_| timeline.solved_at().is_some()) {
            // The copy's timeline will not record that the file's puzzle has been solved, so saving
            // over the file must ask the user.
            file.known = None;
        }
        Self {
            is_start_unsaved,
            is_reshaped: true,
            file,
            ..Self::untitled()
        }
    }

    /// Returns whether the board is a cropped or resized copy that has not been edited, so that the
    /// original has all that it has.
    pub fn is_only_reshaped(&self, timeline: &Timeline) -> bool {
        self.is_reshaped && timeline.last_edit().is_none()
    }

    /// Returns the revision of all the changes on the timeline, including those that are still to
    /// be replayed.
    pub fn revision(&self, timeline: &Timeline) -> Revision {
        timeline.last_change().unwrap_or(self.start)
    }
}

impl Files {
    /// Records a file that has been opened, and returns the save state of its board.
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
        // If the file is unchanged, it keeps its revision, so that any board which was opened from
        // it or saved to it earlier still counts as saved.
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

    /// Returns whether closing the board would lose work. Running a board does not count as work,
    /// and nor does changing the rule of a board that has no file.
    pub fn is_unsaved(&self, save_state: &SaveState, timeline: &Timeline) -> bool {
        match &save_state.file {
            Some(file) => self
                .0
                .get(&file.resolved)
                .is_none_or(|record| record.revision != save_state.revision(timeline)),
            None => save_state.is_start_unsaved || timeline.last_edit().is_some(),
        }
    }

    /// Checks that saving the board at `moment` to `path` needs no consent. An existing file may be
    /// replaced only if it is the board's own, nothing else has changed it, and `format` keeps all
    /// that it holds. The board must also not have been run or solved beyond what the file holds.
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

    /// Writes `snapshot` to `path`, which becomes the board's own file. If the encoding leaves out
    /// the rule or the edges, the file is only an export, and the board keeps its old file.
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

    /// Notes that `path` no longer holds a board of this window.
    pub fn forget(&mut self, path: &Path) {
        self.0.remove(&atomic::resolve(path));
    }
}

/// Refuses if writing to `path` would replace an existing file.
pub(crate) fn check_is_free(path: &Path) -> Result<()> {
    if path.is_file() && !atomic::is_stream(path) {
        refuse!(WouldReplaceFile: "{} already exists", path.display());
    }
    Ok(())
}
