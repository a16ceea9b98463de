//! Decides when a board's unsaved edits are backed up, and reports a backup that fails. The
//! `Document` calls it between requests. A *backup* is a copy of the board on disk that survives a
//! crash. A [`Revision`] identifies a set of edits, so a new revision needs a new backup.

use super::backup::Backup;
use super::saving::SaveState;
use crate::error::Cause;
use crate::playback::timeline::{Revision, Timeline};
use crate::progress::Progress;
use crate::{Error, Result};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The time without further edits after which a backup is written.
const QUIET: Duration = Duration::from_secs(1);
/// The time after which a failed backup is tried again.
const RETRY: Duration = Duration::from_secs(10);
/// The most cells of a board that is backed up as the user works. A larger board would hold the
/// window up, so it is backed up only when the program is made to quit.
const MAX_ROUTINE_CELLS: u64 = 1 << 28;

/// The backup of the current board, and the time at which it is next written.
pub(super) struct BackupSchedule {
    /// The folder for backups, or `None` if the system has none.
    folder: Option<PathBuf>,
    current: Option<Backup>,
    state: State,
    /// Whether the user has been told that the last attempt failed.
    has_failed: bool,
}

/// The progress of the backup of the latest revision.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Unneeded,
    /// The revision is to be backed up at this time.
    Due(Revision, Instant),
    Written(Revision),
}

impl BackupSchedule {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            current: None,
            state: State::Unneeded,
            has_failed: false,
        }
    }

    /// Takes over the backup from which the board has just been recovered, and which holds
    /// `revision`.
    pub fn adopt(&mut self, backup: Backup, revision: Revision) {
        self.current = Some(backup);
        self.state = State::Written(revision);
    }

    /// Deletes the current backup, and cancels any that is due.
    pub fn remove(&mut self) {
        if let Some(backup) = self.current.take() {
            backup.remove();
        }
        self.state = State::Unneeded;
        self.has_failed = false;
    }

    /// Writes a backup if the edits have stayed the same for long enough. Returns how long to wait
    /// before the next call, or `None` if no backup is pending. Of several failures in a row, only
    /// the first is returned as an error.
    pub fn write_if_due(
        &mut self,
        timeline: &mut Timeline,
        save_state: &SaveState,
        now: Instant,
        progress: &Progress,
    ) -> Result<Option<Duration>> {
        if timeline
            .simulation()
            .size
            .is_some_and(|size| size.area() > MAX_ROUTINE_CELLS)
        {
            return Ok(None);
        }
        let edits = save_state.revision(timeline);
        match self.state {
            State::Written(written) if written == edits => return Ok(None),
            State::Due(waiting, due) if waiting == edits && now < due => {
                return Ok(Some(due - now));
            }
            State::Due(waiting, _) if waiting == edits => {
                // The retry is scheduled first, so that it also follows an attempt that panics.
                self.state = State::Due(edits, now + RETRY);
                match self.write(timeline, save_state, progress) {
                    Ok(_) => (self.state, self.has_failed) = (State::Written(edits), false),
                    Err(error) if error.typed_cause() == Cause::Cancelled => {
                        self.state = State::Due(edits, now + QUIET)
                    }
                    Err(_) if self.has_failed => {}
                    Err(error) => {
                        self.has_failed = true;
                        return Err(error
                            .within("your edits cannot be backed up")
                            .advise("save them, or a crash would lose them"));
                    }
                }
            }
            State::Unneeded | State::Due(..) | State::Written(_) => {
                self.state = State::Due(edits, now + QUIET)
            }
        }
        Ok(Some(QUIET))
    }

    /// Writes a backup at once, and returns the path of its board file. A board that is rewound to
    /// before its last edit is written as of that edit.
    pub fn write(
        &mut self,
        timeline: &mut Timeline,
        save_state: &SaveState,
        progress: &Progress,
    ) -> Result<PathBuf> {
        let snapshot = timeline.snapshot(timeline.moment_with_all_edits(), progress)?;
        let backup = match (&mut self.current, &self.folder) {
            (Some(backup), _) => backup,
            (current, Some(folder)) => {
                current.insert(Backup::create(folder, save_state.file.as_ref())?)
            }
            (None, None) => {
                return Err(Error::machine(
                    "this system names no folder for a program's state",
                ));
            }
        };
        backup.write(&snapshot.world, progress)?;
        Ok(backup.board())
    }
}
