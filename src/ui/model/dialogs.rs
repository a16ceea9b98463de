//! The questions that take over the window until they are answered.

use super::requests::{DeferredAction, Intent};
use crate::playback::{Backup, BoardId};
use crate::ui::action::{Dialog, Purpose};

#[derive(Default)]
pub(crate) struct Dialogs {
    pub question: Option<Question>,
    pub browsing: Option<Browsing>,
    /// The unsaved edits of windows that were ended. The first is on offer.
    pub backups: Vec<Backup>,
}

/// What a dialog is asking.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    Help,
    Dialog(Dialog),
    /// The last sweep.
    Chart,
    Path(Purpose, String),
    SaveFirst(DeferredAction),
    /// Each with the worker's reason, and the request that it refused.
    DropRun(String, Intent),
    ReplaceFile(String, Intent),
    LeaveOut(String, LossyRead),
}

/// What is done if the user agrees to leave out part of a pattern.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LossyRead {
    Open(Intent),
    Paste(String),
}

/// A file dialog that is open. The window goes on behind it, so it remembers what it was opened for.
pub(crate) struct Browsing {
    pub board: BoardId,
    pub then: Option<Box<DeferredAction>>,
}
