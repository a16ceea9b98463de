//! Keeps a backup of the board for as long as it has unsaved edits.

use super::Player;
use crate::error::Cause;
use crate::playback::Backup;
use crate::playback::timeline::EntryId;
use crate::progress::Progress;
use crate::{Error, Result};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A backup is written once the edits have stayed the same for this long.
const QUIET: Duration = Duration::from_secs(1);
/// A larger board would hold the window up, so it is backed up only when the window is ended.
const MAX_ROUTINE_CELLS: u64 = 1 << 28;

pub(super) struct Backups {
    folder: Option<PathBuf>,
    current: Option<Backup>,
    state: State,
}

/// For a set of edits.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Unneeded,
    Due(Option<EntryId>, Instant),
    Written(Option<EntryId>),
}

impl Backups {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, current: None, state: State::Unneeded }
    }

    /// For the board that has just been opened from it.
    pub fn adopt(&mut self, backup: Backup) {
        self.current = Some(backup);
        self.state = State::Written(None);
    }

    pub fn remove(&mut self) {
        if let Some(backup) = self.current.take() {
            backup.remove();
        }
        self.state = State::Unneeded;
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
        let (edits, now) = (timeline.edits(), self.clock.now());
        match self.backups.state {
            State::Written(written) if written == edits => Ok(None),
            State::Due(waiting, due) if waiting == edits && now < due => Ok(Some(due - now)),
            State::Due(waiting, _) if waiting == edits => {
                // Before the attempt, so that one which fails is not repeated.
                self.backups.state = State::Written(edits);
                match self.back_up(progress) {
                    Ok(_) => {}
                    Err(error) if error.typed_cause() == Cause::Cancelled => {
                        self.backups.state = State::Due(edits, now + QUIET);
                        return Ok(Some(QUIET));
                    }
                    Err(error) => log::warn!("cannot back up the unsaved edits: {error}"),
                }
                Ok(None)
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
            (current, Some(folder)) => current.insert(Backup::create(folder, self.saved.file())?),
            (None, None) => return Err(Error::machine("this system names no folder for a program's state")),
        };
        backup.write(&snapshot.world, progress)?;
        Ok(backup.board())
    }
}
