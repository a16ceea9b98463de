//! The one error type: a message for people, a kind for programs, and a cause for whoever advises.
//!
//! A message says what went wrong and never names a flag or a button. The command line and the
//! window each turn the cause into advice in their own words.

use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad usage or bad input.
    Input,
    /// The machine cannot: no adapter, too little memory, device lost, failed write.
    Machine,
    /// The work was stopped on request, or whoever read its output went away.
    Cancelled,
}

/// What led to an [`Error`], where a caller can do something about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Input whose message says all that there is to say.
    BadInput,
    /// No format fits the file's content.
    UnknownFormat,
    /// A rule is neither spelled by its counts nor a name that is known here.
    UnknownRuleName,
    /// A file's grid is infinite in one direction only.
    HalfInfiniteGrid,
    /// A size was given for the unbounded plane.
    SizeOnPlane,
    BoardTooSmall,
    /// A B0 rule would fill the unbounded plane.
    RuleNeedsFiniteBoard,
    /// Barriers were asked for under a rule that has none.
    RuleHasNoBarriers,
    EngineNeedsFiniteBoard,
    /// The same for a known pattern, with the side of a board that would hold it, if a sensible one would.
    PatternNeedsBoard {
        fitting_side: Option<u32>,
    },
    EngineNeedsPlane,
    HistoryTooSmall,
    BoardIsRacing,

    /// Refusals that the user can overrule, because only their own work is at stake.
    WouldDropEdits,
    WouldDropLongRun,
    WouldReplaceFile,
    /// Reading a file would leave out something that changes the result.
    WouldLeaveOut,

    /// Any other failure of the machine.
    Machine,
    /// There is no adapter, or it cannot run this board.
    NoUsableGpu,
    /// An adapter cannot compile a kernel. Its device is still sound, and so are the cells on it.
    KernelRefused,
    HashlifeMemoryBound,
    /// A bug, caught before it could end the program.
    Panic,

    Cancelled,
    /// Whoever read the output has closed it.
    ReaderGone,
}

/// Why something could not be done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    cause: Cause,
    message: String,
}

impl Error {
    /// Whose fault this is.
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
            Cause::Machine | Cause::NoUsableGpu | Cause::KernelRefused | Cause::HashlifeMemoryBound | Cause::Panic => {
                ErrorKind::Machine
            }
            Cause::Cancelled | Cause::ReaderGone => ErrorKind::Cancelled,
        }
    }

    pub(crate) fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into() }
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

    /// Says where it happened: a file, a line.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Says what to do about it.
    pub(crate) fn advise(self, advice: impl fmt::Display) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }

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

/// Returns early with an input error. A [`Cause`] may come first, as in `refuse!(BoardTooSmall: "…")`.
macro_rules! refuse {
    ($cause:ident: $($message:tt)*) => {
        return Err($crate::error::Error::new($crate::error::Cause::$cause, format!($($message)*)))
    };
    ($($message:tt)*) => { return Err($crate::error::Error::input(format!($($message)*))) };
}
pub(crate) use refuse;
