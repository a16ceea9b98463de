//! Defines what a reader has to tell the user about a file. Readers collect these values in their
//! `Metadata`. A loss makes `placement` refuse the file unless the caller accepts losses, whereas a
//! notice is only shown to the user.

use crate::Rule;
use std::fmt;

/// A part of a file that changes the result, and that reading the file would leave out.
///
/// [`placement`](super::placement) is the one place that turns a loss into a refusal.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
pub(crate) enum Loss {
    /// A second pattern starts on this line.
    #[display("line {line}: another pattern starts here, and only one is read")]
    OtherPattern { line: u64 },
    /// A LifeViewer script has this command, which changes cells.
    #[display("a LifeViewer script changes this pattern with {_0}, and scripts do not run here")]
    Script(&'static str),
    /// A History or Super pattern has cells in state 6.
    #[display("cells in state 6 kill their neighbours in Golly, but are dead cells here")]
    BoundaryCells,
    /// An Xlife file builds its pattern with `command`, which is `#I`, `#B` or `#U`.
    #[display(
        "line {line}: Xlife's {command} includes or defines other patterns or rules, which are not read"
    )]
    XlifeCommand { line: u64, command: String },
    /// An RLE file ends with no `!` and no runs, although its header promises cells.
    #[display(
        "the header promises {width} x {height} cells, but no cells were found; the file may be cut short, or have lost its line breaks"
    )]
    NoRuns { width: i128, height: i128 },
    /// An RLE file ends with no `!`, before its runs have spanned the header's width and height.
    #[display(
        "the file looks cut short: it has no closing !, and holds {} x {} of the {} x {} cells that its header promises",
        found.0, found.1, promised.0, promised.1
    )]
    MissingRuns {
        promised: (i128, i128),
        found: (i128, i128),
    },
    /// The last node of a macrocell file is not the root of all the others.
    #[display("the file looks cut short: its last node does not hold all the others")]
    MissingNodes,
    /// A C array is declared with other numbers of rows and columns than it lists.
    #[display(
        "the array is declared with {} rows of {}, but only the {} rows of {} that it lists are read",
        declared.0, declared.1, found.0, found.1
    )]
    MissingValues {
        declared: (u64, u64),
        found: (u64, u64),
    },
    /// An RLE header gives a rule under a key that is not `rule`.
    #[display("line {line}: {field} looks like a rule, but only the key `rule` is read")]
    MisspelledRuleKey { line: u64, field: String },
    /// The caller's rule has fewer states than the file's, and some cells are in the missing
    /// states.
    #[display("some cells are in dying states that {_0} does not have")]
    DyingStates(Rule),
    /// The file holds several pictures or animation frames, and only the first is read.
    #[display("the file holds several pictures, and only the first is read")]
    OtherPictures,
}

/// Something that the user should know about a file that has been read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    /// The caller has accepted this loss.
    Accepted(Loss),
    /// The rows could be either Life or barrier death, and are read as barrier death. `has_crosses`
    /// says whether they contain an `X`.
    GuessedBarrierDeath { has_crosses: bool },
    /// A picture is mostly dark, so its light pixels are alive.
    LightIsAlive,
    /// Any other message for the user. No caller adds advice to it.
    Remark(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accepted(loss) => loss.fmt(f),
            Self::GuessedBarrierDeath { has_crosses } => {
                let (walls, living) = if *has_crosses {
                    (", with X for a wall", " with X alive")
                } else {
                    ("", "")
                };
                write!(
                    f,
                    "read as barrier death{walls}; if it is Life{living}, put `!Rule: Life` above it"
                )
            }
            Self::LightIsAlive => {
                f.write_str("the picture is white on black, so white is read as alive")
            }
            Self::Remark(text) => f.write_str(text),
        }
    }
}
