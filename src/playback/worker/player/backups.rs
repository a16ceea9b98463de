//! Keeps a backup of the board for as long as it has unsaved edits.

use super::Player;
use crate::error::Cause;
use crate::playback::document::backup::Backup;
use crate::playback::timeline::Revision;
use crate::playback::worker::protocol::Event;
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

pub(super) struct Backups {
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

impl Backups {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, current: None, state: State::Unneeded, has_failed: false }
    }

    /// For the board that has just been opened from it.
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
}

impl Player {
    /// Returns how long it is until one will be due.
    pub(super) fn back_up_if_due(&mut self, progress: &Progress) -> Result<Option<Duration>> {
        if !self.has_unsaved_edits() {
            self.backups.remove();
            return Ok(None);
        }
        let timeline = self.session.timeline();
        if timeline.simulation().size.is_some_and(|size| size.area() > MAX_ROUTINE_CELLS) {
            return Ok(None);
        }
        let (edits, now) = (self.document.revision(timeline), self.clock.now());
        match self.backups.state {
            State::Written(written) if written == edits => Ok(None),
            State::Due(waiting, due) if waiting == edits && now < due => Ok(Some(due - now)),
            State::Due(waiting, _) if waiting == edits => {
                // This also covers an attempt that panics.
                self.backups.state = State::Due(edits, now + RETRY);
                match self.back_up(progress) {
                    Ok(_) => (self.backups.state, self.backups.has_failed) = (State::Written(edits), false),
                    Err(error) if error.typed_cause() == Cause::Cancelled => {
                        self.backups.state = State::Due(edits, now + QUIET)
                    }
                    Err(_) if self.backups.has_failed => {}
                    Err(error) => {
                        self.backups.has_failed = true;
                        let error = error
                            .within("your edits cannot be backed up")
                            .advise("save them, or a crash would lose them");
                        self.events.push(Event::Failed(error));
                    }
                }
                Ok(Some(QUIET))
            }
            State::Unneeded | State::Due(..) | State::Written(_) => {
                self.backups.state = State::Due(edits, now + QUIET);
                Ok(Some(QUIET))
            }
        }
    }

    /// Returns where the edits are kept, if there are any.
    pub(super) fn back_up_for_good(&mut self) -> Result<Option<PathBuf>> {
        if !self.has_unsaved_edits() {
            self.backups.remove();
            return Ok(None);
        }
        self.back_up(&Progress::default()).map(Some)
    }

    fn back_up(&mut self, progress: &Progress) -> Result<PathBuf> {
        let timeline = self.session.timeline_mut();
        let snapshot = timeline.snapshot(timeline.moment_with_all_edits(), progress)?;
        let backup = match (&mut self.backups.current, &self.backups.folder) {
            (Some(backup), _) => backup,
            (current, Some(folder)) => current.insert(Backup::create(folder, self.document.file.as_ref())?),
            (None, None) => return Err(Error::machine("this system names no folder for a program's state")),
        };
        backup.write(&snapshot.world, progress)?;
        Ok(backup.board())
    }
}
