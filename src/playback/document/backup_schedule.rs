//! Decides when a board's unsaved edits are backed up, and reports a backup that fails.

use super::backup::Backup;
use super::saving::SaveState;
use crate::error::Cause;
use crate::playback::timeline::{Revision, Timeline};
use crate::progress::Progress;
use crate::{Error, Result};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A backup is written once the edits have stayed the same for this long.
const QUIET: Duration = Duration::from_secs(1);
/// A backup that has failed is tried again after this long.
const RETRY: Duration = Duration::from_secs(10);
/// A larger board would hold the window up, so it is backed up only when the window is ended.
const MAX_ROUTINE_CELLS: u64 = 1 << 28;

pub(super) struct BackupSchedule {
    folder: Option<PathBuf>,
    current: Option<Backup>,
    state: State,
    /// Whether the user has been told that the last attempt failed.
    has_failed: bool,
}

/// The state of the backup of one revision.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Unneeded,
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

    /// Takes over the backup that the board has just been recovered from.
    pub fn adopt(&mut self, backup: Backup, revision: Revision) {
        self.current = Some(backup);
        self.state = State::Written(revision);
    }

    pub fn remove(&mut self) {
        if let Some(backup) = self.current.take() {
            backup.remove();
        }
        self.state = State::Unneeded;
        self.has_failed = false;
    }

    /// Writes a backup if the edits have stayed the same for long enough, and returns how long to
    /// wait before the next call. Of several failures in a row, only the first is returned.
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
                // This also covers an attempt that panics.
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

    /// Writes the board as of its last edit, and returns the backup's path.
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
