//! Adds advice about command-line options to errors and notices. The rest of the crate reports only
//! a typed `Cause` or `Notice`, because the remedy is an option here but a button in the window.

use crate::Error;
use crate::error::Cause;
use crate::format::Notice;

/// Appends to `error` the option that would avoid it, if there is one.
pub(super) fn with_advice(error: Error) -> Error {
    match error.typed_cause() {
        Cause::UnknownFormat => error.advise("if it is one, name it with --input-format"),
        Cause::HalfInfiniteGrid => error.advise("give --size and --edges"),
        Cause::SizeOnPlane => error.advise("give --size or --edges unbounded, not both"),
        Cause::BoardTooSmall => error.advise("give a larger --size"),
        Cause::RuleNeedsFiniteBoard => error.advise("give a finite board with --size"),
        Cause::RuleHasNoBarriers => error.advise("add --rule barrier"),
        Cause::PatternNeedsBoard {
            fitting_side: Some(side),
        } => error.advise(format_args!("give --size, such as --size {side}")),
        Cause::PatternNeedsBoard { fitting_side: None } => {
            error.advise("it is too large for any --size, so use the hashlife engine")
        }
        Cause::EngineNeedsFiniteBoard => error.advise("use other --edges, or the hashlife engine"),
        Cause::EngineNeedsPlane => error.advise("use --edges unbounded, or another engine"),
        Cause::HistoryTooSmall => error.advise("raise --history"),
        Cause::NoUsableGpu | Cause::KernelRefused => error.advise("--engine cpu needs no GPU"),
        Cause::HashlifeMemoryBound => error.advise("raise --memory"),
        Cause::WouldLeaveOut => error.advise("--lossy reads it all the same"),
        Cause::WouldReplaceFile => error.advise("name another file, or give --lossy"),
        Cause::BadInput
        | Cause::UnknownRuleName
        | Cause::BoardIsRacing
        | Cause::WouldDropEdits
        | Cause::WouldDropLongRun
        | Cause::Panic
        | Cause::Machine
        | Cause::Cancelled
        | Cause::ReaderGone => error,
    }
}

/// Returns the text of a notice from reading a file. If the notice reports a guess, the text also
/// names the option that overrides the guess.
pub(super) fn notice_with_advice(notice: &Notice) -> String {
    match notice {
        Notice::GuessedBarrierDeath { .. } => format!("{notice}, or give --rule life"),
        Notice::LightIsAlive => format!("{notice}; --alive dark reads it the other way"),
        Notice::Accepted(_) | Notice::Remark(_) => notice.to_string(),
    }
}
