//! The file that a board belongs to, and the rule that saving replaces nothing else without asking.

use super::Timeline;
use super::timeline::{EntryId, Moment, Snapshot};
use crate::Result;
use crate::count::grouped;
use crate::error::refuse;
use crate::format::{self, Format, atomic};
use crate::progress::Progress;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Tells whether another program has written a file since we did: its time of change, and its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp(Option<SystemTime>, u64);

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = std::fs::metadata(path).ok()?;
        Some(Self(metadata.modified().ok(), metadata.len()))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BoardFile {
    pub path: PathBuf,
    pub format: Format,
    /// `None` if what the file holds is not known.
    stamp: Option<Stamp>,
    /// Whether it holds more than its board: a second pattern, marks or code.
    holds_more: bool,
    /// How far its board has been run.
    generation: u128,
    solved_at: Option<u128>,
}

impl BoardFile {
    /// A file that has just been read. One that cannot be written is no place to save to, and only lends its name.
    pub fn opened(path: PathBuf, loaded: &mut format::Loaded) -> Option<Self> {
        if loaded.is_imported {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            loaded.world.notes.name.get_or_insert(name.into());
            return None;
        }
        Some(Self {
            stamp: Stamp::of(&path),
            path,
            format: loaded.format,
            holds_more: loaded.is_partial,
            generation: loaded.world.generation,
            solved_at: None,
        })
    }

    /// A file that this board was once read from, and that may have changed since.
    pub(super) fn of_unknown_content(path: PathBuf, format: Format) -> Self {
        Self { path, format, stamp: None, holds_more: false, generation: 0, solved_at: None }
    }

    fn is_at(&self, path: &Path) -> bool {
        self.path.canonicalize().is_ok_and(|ours| path.canonicalize().is_ok_and(|theirs| ours == theirs))
    }
}

/// What has been saved of a board.
#[derive(Clone, Debug, Default)]
pub(super) struct Saved {
    file: Option<BoardFile>,
    edits: Option<EntryId>,
    head_start: Option<HeadStart>,
}

/// Why a board starts with changes that are on no timeline and in no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum HeadStart {
    Recovered,
    Reshaped,
}

impl Saved {
    pub fn new(file: Option<BoardFile>) -> Self {
        Self { file, ..Self::default() }
    }

    pub fn recovered(file: Option<BoardFile>) -> Self {
        Self { head_start: Some(HeadStart::Recovered), ..Self::new(file) }
    }

    pub fn reshaped(file: Option<BoardFile>) -> Self {
        Self { head_start: Some(HeadStart::Reshaped), ..Self::new(file) }
    }

    pub fn is_only_reshaped(&self, timeline: &Timeline) -> bool {
        self.head_start == Some(HeadStart::Reshaped) && timeline.edits().is_none()
    }

    pub fn file(&self) -> Option<&BoardFile> {
        self.file.as_ref()
    }

    /// Another board has been saved at `path`, perhaps too soon for the file's time to show it.
    pub fn note_overwritten(&mut self, path: &Path) {
        if let Some(file) = self.file.as_mut().filter(|file| file.is_at(path)) {
            file.stamp = None;
        }
    }

    /// Whether the edits on the timeline differ from those in the file.
    pub fn lacks_edits(&self, timeline: &Timeline) -> bool {
        self.head_start.is_some() || timeline.edits() != self.edits
    }

    /// Refuses to replace anything but this board's own file, as it was left, at no earlier a generation.
    pub fn check_may_replace(&self, path: &Path, timeline: &Timeline, moment: Moment) -> Result<()> {
        let Some(file) = self.file.as_ref().filter(|file| file.is_at(path)) else { return check_is_free(path) };
        let name = path.display();
        if atomic::is_stream(path) {
            return Ok(());
        }
        if file.stamp != Stamp::of(path) {
            refuse!(WouldReplaceFile: "{name} may have changed since this board was read from it");
        }
        if file.holds_more {
            refuse!(WouldReplaceFile: "{name} holds more than this board, and saving would drop the rest");
        }
        if moment.generation > file.generation {
            let step = timeline.simulation().rule.step_name();
            let [held, now] = [file.generation, moment.generation].map(grouped);
            refuse!(WouldReplaceFile: "{name} holds {step} {held}, and saving would replace that with {step} {now}");
        }
        if timeline.solved_before(moment).is_some_and(|solved_at| file.solved_at != Some(solved_at)) {
            refuse!(WouldReplaceFile: "{name} holds the puzzle, and saving would replace that with its answer");
        }
        Ok(())
    }

    pub fn save(&mut self, snapshot: &Snapshot, path: &Path, format: Format, progress: &Progress) -> Result<()> {
        progress.begin(0);
        format::save_with_progress(&snapshot.world, format, path, progress)?;
        let file = BoardFile {
            path: path.into(),
            format,
            stamp: Stamp::of(path),
            holds_more: false,
            generation: snapshot.world.generation,
            solved_at: snapshot.solved_at,
        };
        *self = Self { file: Some(file), edits: snapshot.edits, head_start: None };
        Ok(())
    }
}

/// Refuses to replace a file.
pub(super) fn check_is_free(path: &Path) -> Result<()> {
    if path.is_file() && !atomic::is_stream(path) {
        refuse!(WouldReplaceFile: "{} already exists", path.display());
    }
    Ok(())
}
