//! Treats the window's board as a document, with a file, a backup, and the boards that it replaced.
//! The worker thread owns the one [`Document`]. The document decides what a request would lose,
//! because it has seen every earlier request, and the window may not have seen their results. It
//! refuses such a request with an error that the window turns into a question.
//!
//! `opening` replaces the board, with `reshape` to resize it and `replaced` to keep old boards for
//! undo. `editing` changes the board, and `clipboard` copies from it. `writing` saves files, and
//! `saving` tracks what they hold. `backup` and `backup_schedule` protect unsaved edits.

pub(super) mod backup;
mod backup_schedule;
pub(super) mod clipboard;
mod editing;
pub(super) mod floating;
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

/// The divisor of the history's memory that gives the most that replaced boards may take.
const HISTORY_PARTS: u128 = 4;

/// The identifier of a board. The window's board gets a new one whenever it is replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BoardId(pub u64);

/// The permissions that the user has given for a request, after the worker first refused it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Consent {
    /// Whether the request may drop a board or replace a file.
    pub to_lose_work: bool,
    /// Whether the request may read a file and leave out something that changes the result.
    pub to_leave_out: bool,
}

/// The board that the window shows, with its file, its backup and the boards that it replaced.
pub(crate) struct Document {
    pub id: BoardId,
    pub session: Session,
    pub save_state: SaveState,
    /// The title of the gallery item that is showing, if one is.
    pub preset_title: Option<&'static str>,
    /// The messages for the user that have not been sent to the window yet.
    pub notices: Vec<String>,
    files: Files,
    replaced: ReplacedBoards,
    /// The most bytes that the histories of this board and the replaced ones may take together.
    history_cap: u128,
    backups: BackupSchedule,
    /// Whether a mismatch was found on any board that has been replaced.
    had_mismatch: bool,
    /// The selection that was last moved, turned or stepped on this board.
    floating: Option<floating::FloatingPiece>,
}

impl Document {
    /// Creates the document for the window's first board, which was read from `file` if it has one.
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
            floating: None,
        }
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.files
            .is_unsaved(&self.save_state, &self.session.timeline)
    }

    /// Returns whether two engines have disagreed on any board that the window has shown.
    pub fn has_found_mismatch(&self) -> bool {
        self.had_mismatch || self.session.comparer.mismatch.is_some()
    }

    fn notify(&mut self, notice: impl Into<String>) {
        self.notices.push(notice.into());
    }

    /// Backs up unsaved edits if that is due, and returns how long to wait before the next call. It
    /// returns `None` if no backup is pending.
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

    /// Prepares for the window to close. If `keeps_edits` is set and there are unsaved edits, it
    /// writes a backup and returns its path. Otherwise it removes any backup.
    pub fn finish_backup(&mut self, keeps_edits: bool) -> Result<Option<PathBuf>> {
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
