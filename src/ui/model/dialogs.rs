//! Holds the state of the dialogs: the modal question that is open, the native file dialog, and the
//! offer to recover unsaved edits. `widgets/dialogs.rs` draws the questions.
//!
//! The *worker* thread refuses a request that would lose something. The question then keeps that
//! request as an `Intent`, so that it can be sent again with the user's consent.

use super::requests::{DeferredAction, Intent};
use crate::playback::{Backup, BoardId};
use crate::ui::action::{Dialog, Purpose};

#[derive(Default)]
pub(crate) struct Dialogs {
    pub question: Option<Question>,
    pub browsing: Option<Browsing>,
    /// The unsaved edits of earlier windows that crashed or were killed. The first is on offer.
    pub backups: Vec<Backup>,
}

/// A modal dialog, which takes all input until it is answered or closed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    Help,
    Dialog(Dialog),
    /// The chart of the last sweep, which timed the engines on several sizes of board.
    Chart,
    /// A field for typing a path, with a suggestion. It stands in for a native file dialog.
    Path(Purpose, String),
    /// The question whether to save edits before an action that would lose them.
    SaveFirst(DeferredAction),
    /// The question whether to lose a long run that undo cannot keep. It holds the worker's reason
    /// and the refused request.
    DropRun(String, Intent),
    /// The question whether to write over a file. It holds the worker's reason and the refused
    /// request.
    ReplaceFile(String, Intent),
    /// The question whether to read a pattern although part of it would be left out, with the
    /// reason.
    LeaveOut(String, LossyRead),
}

/// The read to repeat if the user agrees to leave out part of a pattern.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LossyRead {
    Open(Intent),
    Paste(String),
}

/// The context of an open file dialog. The window keeps running behind the dialog, so the board may
/// be replaced before a path is chosen.
pub(crate) struct Browsing {
    /// The board that was showing when the dialog opened.
    pub board: BoardId,
    /// The action that follows once the board has been saved.
    pub then: Option<Box<DeferredAction>>,
}
