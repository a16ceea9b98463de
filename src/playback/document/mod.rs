//! The board that the window shows, as a document: its file, its backup, and the boards before it.
//!
//! A [`Document`] decides what a request would lose, because only it has seen every earlier
//! request. It fails such a request with a cause that the window turns into a question.

pub(super) mod backup;
mod backup_schedule;
pub(super) mod clipboard;
mod editing;
mod opening;
mod replaced;
pub(super) mod reshape;
pub(super) mod saving;
mod writing;

pub(crate) use writing::Save;

use super::session::Session;
use crate::Result;
use crate::progress::Progress;
use backup_schedule::BackupSchedule;
use replaced::ReplacedBoards;
use saving::{BoardFile, Files, SaveState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Replaced boards may take one part in this many of the memory for history.
const HISTORY_PARTS: u128 = 4;

/// Identifies a board. A new id is given out whenever another board takes the window's place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BoardId(pub u64);

/// What the user has agreed to, after the worker refused a request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Consent {
    /// The request may drop a board or replace a file.
    pub to_lose_work: bool,
    /// The request may read a file and leave out something that changes the result.
    pub to_leave_out: bool,
}

pub(crate) struct Document {
    pub id: BoardId,
    pub session: Session,
    pub save_state: SaveState,
    /// The title of the gallery item that is showing.
    pub preset_title: Option<&'static str>,
    /// Messages for the user that have not been posted yet.
    pub notices: Vec<String>,
    files: Files,
    replaced: ReplacedBoards,
    /// The bytes that the histories of this board and the replaced ones may take together.
    history_cap: u128,
    backups: BackupSchedule,
    /// Whether a mismatch was found on any board that has been replaced.
    had_mismatch: bool,
}

impl Document {
    pub fn new(session: Session, file: Option<BoardFile>, backup_folder: Option<PathBuf>) -> Self {
        let (mut files, history_cap) = (Files::default(), session.timeline.setup().history_cap);
        Self {
            id: BoardId::default(),
            session,
            save_state: files.open(file),
            preset_title: None,
            notices: Vec::new(),
            files,
            replaced: ReplacedBoards::new(history_cap / HISTORY_PARTS),
            history_cap,
            backups: BackupSchedule::new(backup_folder),
            had_mismatch: false,
        }
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.files
            .is_unsaved(&self.save_state, &self.session.timeline)
    }

    /// Whether two engines have disagreed on any board that the window has shown.
    pub fn has_found_mismatch(&self) -> bool {
        self.had_mismatch || self.session.comparer.mismatch.is_some()
    }

    fn notify(&mut self, notice: impl Into<String>) {
        self.notices.push(notice.into());
    }

    /// Backs unsaved edits up if that is due, and returns how long to wait before the next call.
    pub fn back_up_if_due(
        &mut self,
        now: Instant,
        progress: &Progress,
    ) -> Result<Option<Duration>> {
        if !self.has_unsaved_edits() {
            self.backups.remove();
            return Ok(None);
        }
        self.backups
            .write_if_due(&mut self.session.timeline, &self.save_state, now, progress)
    }

    /// Leaves a backup of unsaved edits if `keeps_edits`, and no backup otherwise. Returns its path.
    pub fn settle_backup(&mut self, keeps_edits: bool) -> Result<Option<PathBuf>> {
        if !keeps_edits || !self.has_unsaved_edits() {
            self.backups.remove();
            return Ok(None);
        }
        self.backups
            .write(
                &mut self.session.timeline,
                &self.save_state,
                &Progress::default(),
            )
            .map(Some)
    }
}
