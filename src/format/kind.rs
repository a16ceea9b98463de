//! Lists the formats that can be written, with their file extensions and what each of them can
//! hold. Writing consults this file so that it never loses barriers or dying cells.

use crate::error::refuse;
use crate::named::impl_names;
use crate::rule::Dynamics;
use crate::{BarrierRule, Edges, Result, Rule, World};
use std::path::Path;
use strum::{Display, IntoStaticStr, VariantArray};

/// A board with walls runs under this rule unless its file names another.
pub(super) const BARRIER_RULE: Rule = Rule::Barrier(BarrierRule::Standard);

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with Golly's extensions.
    Rle,
    /// Plaintext: rows of `.` and `O`.
    Cells,
    /// Life 1.05: placed blocks of `.` and `*`.
    Life105,
    /// Life 1.06: a list of coordinates.
    Life106,
    /// Golly's quadtree format.
    Macrocell,
    /// A JSON matrix of 0 and 1.
    Json,
    /// Rows of 0 and 1, as a spreadsheet saves them.
    Matrix,
    /// Barrier death: a line `n m` with the numbers of rows and columns, then rows of `*`, `.` and
    /// `X`.
    Contest,
    /// Rows of `*`, `.` and `X`.
    Rows,
    /// Netpbm bitmap.
    Pbm,
}
impl_names!(Format, "format");

/// Returns a path's extension in lower case, looking past `.gz`, and whether there was a `.gz`.
pub(super) fn extension(path: &Path) -> (String, bool) {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    let plain = name.strip_suffix(".gz");
    (
        plain
            .unwrap_or(&name)
            .rsplit_once('.')
            .map_or("", |(_, extension)| extension)
            .to_owned(),
        plain.is_some(),
    )
}

impl Format {
    /// Returns the format that a path's extension stands for, looking past `.gz`.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        Some(match extension(path.as_ref()).0.as_str() {
            "rle" => Self::Rle,
            "cells" => Self::Cells,
            "lif" | "life" => Self::Life105,
            "mc" => Self::Macrocell,
            "json" => Self::Json,
            "csv" | "tsv" => Self::Matrix,
            "txt" => Self::Contest,
            "pbm" => Self::Pbm,
            _ => return None,
        })
    }

    /// Returns the usual format for boards under a rule.
    pub(crate) fn usual_for(rule: Rule) -> Self {
        match rule.dynamics() {
            Dynamics::Stepping => Self::Rle,
            Dynamics::Flooding => Self::Contest,
        }
    }

    /// Returns whether the format holds everything about a world, apart from barriers.
    pub(crate) fn is_complete(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell | Self::Pbm)
    }

    /// Returns whether the format holds a name, an author and comments. Every such format also
    /// holds the rule and the edges.
    pub(super) fn holds_notes(self) -> bool {
        self.is_complete() || matches!(self, Self::Life105 | Self::Cells)
    }

    /// Refuses a format that could not hold what a board becomes under `rule`.
    pub(crate) fn check_holds_states(self, rule: Rule) -> Result<()> {
        if rule.last_age() > 0 && !self.is_complete() {
            refuse!(
                "the {self} format would lose the dying states of {rule}; use rle, macrocell or pbm"
            );
        }
        Ok(())
    }

    /// Refuses to write a world whose barriers or dying cells this format would lose.
    pub(crate) fn check_holds(self, world: &World) -> Result<()> {
        if !self.is_complete() && world.cells.has_states_beyond(Rule::CONWAY)? {
            self.check_holds_states(world.rule)?;
        }
        let holds_barriers = matches!(self, Self::Contest | Self::Rows | Self::Pbm);
        if !holds_barriers
            && world
                .cells
                .board()
                .is_some_and(|board| board.has_barriers())
        {
            refuse!(
                "the {self} format would lose the board's barriers; use contest (.txt), rows or pbm"
            );
        }
        Ok(())
    }

    /// Returns the rule and the edges that `world` gets when it is read back from a file of this
    /// format that states neither.
    pub(super) fn assumptions(self, world: &World) -> (Rule, Edges) {
        let has_barriers = || {
            world
                .cells
                .board()
                .is_some_and(|board| board.has_barriers())
        };
        match self {
            Self::Contest => (BARRIER_RULE, Edges::Dead),
            Self::Rows if has_barriers() => (BARRIER_RULE, Edges::Dead),
            Self::Json | Self::Matrix | Self::Pbm => (Rule::CONWAY, Edges::Dead),
            Self::Rle
            | Self::Macrocell
            | Self::Life105
            | Self::Life106
            | Self::Cells
            | Self::Rows => (Rule::CONWAY, Edges::Unbounded),
        }
    }
}
