//! Defines the crate's one error type. An error has a message for people, a public kind for
//! programs, and a private cause from which the user interfaces choose their advice.
//!
//! A message says what went wrong and never names a flag or a button. The command line and the
//! window each turn the cause into advice in their own words.

use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// The broad class of an [`Error`], which says whether the input or the machine is at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The usage or the input is wrong.
    Input,
    /// The machine cannot do the work: there is no adapter or too little memory, the device was
    /// lost, or a write failed.
    Machine,
    /// The work was stopped on request, or whoever read its output went away.
    Cancelled,
}

/// The specific reason for an [`Error`]. A reason has a variant if a caller can act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The input is wrong, and the message needs no further advice.
    BadInput,
    /// No format fits the file's content.
    UnknownFormat,
    /// A rule is neither spelled by its counts nor a name that is known here.
    UnknownRuleName,
    /// A file's grid is infinite in one direction only.
    HalfInfiniteGrid,
    /// A size was given for the unbounded plane.
    SizeOnPlane,
    /// A pattern does not fit the board that it is to be placed on.
    BoardTooSmall,
    /// A B0 rule would fill the unbounded plane.
    RuleNeedsFiniteBoard,
    /// Barriers were asked for under a rule that has none.
    RuleHasNoBarriers,
    /// The chosen engine cannot run the unbounded plane.
    EngineNeedsFiniteBoard,
    /// The chosen engine cannot run the unbounded plane, and the pattern is known. `fitting_side`
    /// is the side of a board that would hold it, if a board of a sensible size would.
    PatternNeedsBoard {
        fitting_side: Option<u32>,
    },
    /// HashLife was chosen for a finite board.
    EngineNeedsPlane,
    /// An edit or an earlier generation does not fit in the memory that is kept for history.
    HistoryTooSmall,
    /// A command needs the board itself, while engines are racing on copies of it.
    BoardIsRacing,

    /// The board has edits that are not saved. The user can overrule this refusal and the next two,
    /// because only their own work is at stake.
    WouldDropEdits,
    /// The board has run for a long time, and is too large for undo to keep.
    WouldDropLongRun,
    /// Saving would overwrite a file, or would lose something that the file or the board holds.
    WouldReplaceFile,
    /// Reading a file would leave out something that changes the result.
    WouldLeaveOut,

    /// The machine has failed in a way that has no variant of its own.
    Machine,
    /// There is no adapter, or it cannot run this board.
    NoUsableGpu,
    /// An adapter cannot compile a kernel. Its device is still sound, and so are the cells on it.
    KernelRefused,
    /// HashLife has reached its memory limit.
    HashlifeMemoryBound,
    /// A panic was caught before it could end the program. This is a bug.
    Panic,

    Cancelled,
    /// Whoever read the output has closed it.
    ReaderGone,
}

/// An error that says why something could not be done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    cause: Cause,
    message: String,
}

impl Error {
    /// Returns the broad class of this error.
    pub fn kind(&self) -> ErrorKind {
        match self.cause {
            Cause::BadInput
            | Cause::UnknownFormat
            | Cause::UnknownRuleName
            | Cause::HalfInfiniteGrid
            | Cause::SizeOnPlane
            | Cause::BoardTooSmall
            | Cause::RuleNeedsFiniteBoard
            | Cause::RuleHasNoBarriers
            | Cause::EngineNeedsFiniteBoard
            | Cause::PatternNeedsBoard { .. }
            | Cause::EngineNeedsPlane
            | Cause::HistoryTooSmall
            | Cause::BoardIsRacing
            | Cause::WouldDropEdits
            | Cause::WouldDropLongRun
            | Cause::WouldReplaceFile
            | Cause::WouldLeaveOut => ErrorKind::Input,
            Cause::Machine
            | Cause::NoUsableGpu
            | Cause::KernelRefused
            | Cause::HashlifeMemoryBound
            | Cause::Panic => ErrorKind::Machine,
            Cause::Cancelled | Cause::ReaderGone => ErrorKind::Cancelled,
        }
    }

    pub(crate) fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self {
            cause,
            message: message.into(),
        }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(Cause::BadInput, message)
    }

    pub(crate) fn machine(message: impl Into<String>) -> Self {
        Self::new(Cause::Machine, message)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(Cause::Cancelled, "cancelled")
    }

    pub(crate) fn typed_cause(&self) -> Cause {
        self.cause
    }

    pub(crate) fn with_cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// Puts the place of the error, such as a file or a line, before the message.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self {
            message: format!("{place}: {}", self.message),
            ..self
        }
    }

    /// Appends advice on what to do about the error to the message.
    pub(crate) fn advise(self, advice: impl fmt::Display) -> Self {
        Self {
            message: format!("{}; {advice}", self.message),
            ..self
        }
    }

    /// Converts the I/O error of a failed write. An `Error` that was wrapped in it is unwrapped,
    /// and a broken pipe counts as a cancellation.
    pub(crate) fn from_write(error: std::io::Error) -> Self {
        match error.downcast::<Self>() {
            Ok(ours) => ours,
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {
                Self::new(Cause::ReaderGone, "the reader closed the pipe")
            }
            Err(error) => Self::machine(format!("cannot write: {error}")),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// Returns early with an input error. A [`Cause`] may come first, as in
/// `refuse!(BoardTooSmall: "…")`.
macro_rules! refuse {
    ($cause:ident: $($message:tt)*) => {
        return Err($crate::error::Error::new($crate::error::Cause::$cause, format!($($message)*)))
    };
    ($($message:tt)*) => { return Err($crate::error::Error::input(format!($($message)*))) };
}
pub(crate) use refuse;
