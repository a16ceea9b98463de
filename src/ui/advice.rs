//! Adds advice to an error before the window shows it. An error states only its cause, so the
//! advice here can name the window's own keys and choices. `cli/advice.rs` does the same for the
//! command line.

use crate::Error;
use crate::error::Cause;

/// Returns `error` with advice on what to do about its cause, if there is any.
pub(super) fn with_advice(error: Error) -> Error {
    match error.typed_cause() {
        Cause::RuleNeedsFiniteBoard
        | Cause::EngineNeedsFiniteBoard
        | Cause::PatternNeedsBoard { .. } => {
            error.advise("make a new board with wrapped or dead edges")
        }
        Cause::NoUsableGpu | Cause::KernelRefused => error.advise("the cpu engine needs no GPU"),
        Cause::HistoryTooSmall => error.advise("start Soupglass with a larger --history"),
        Cause::BoardIsRacing => error.advise("T leaves the race"),
        Cause::HashlifeMemoryBound => error.advise("start Soupglass with a larger --memory"),
        Cause::UnknownFormat | Cause::HalfInfiniteGrid | Cause::BoardTooSmall => {
            error.advise("the command line can override what a file says")
        }
        Cause::BadInput
        | Cause::UnknownRuleName
        | Cause::SizeOnPlane
        | Cause::RuleHasNoBarriers
        | Cause::EngineNeedsPlane
        | Cause::WouldDropEdits
        | Cause::WouldDropLongRun
        | Cause::WouldReplaceFile
        | Cause::WouldLeaveOut
        | Cause::Machine
        | Cause::Panic
        | Cause::Cancelled
        | Cause::ReaderGone => error,
    }
}
