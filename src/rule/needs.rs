//! What a rule needs of a board and an engine.
//!
//! Code that only needs one of these facts asks for it. Code that treats each family in its own way
//! matches on [`Rule`] with no wildcard, so that a new family does not compile until it has answered.

use super::Rule;
use crate::{Cell, Edges};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Needs {
    /// What a cell can be.
    pub states: &'static [Cell],
    /// Bits a cell.
    pub planes: u32,
    /// The furthest that a cell's next state looks, in cells.
    pub range: u32,
    /// The only edges that the rule can have, if there is no choice.
    pub fixed_edges: Option<Edges>,
    /// Whether every board comes to a stop that an engine can solve for.
    pub has_fixed_point: bool,
    /// Whether swapping rows and columns leaves the rule as it is.
    pub is_transposable: bool,
}

impl Rule {
    pub(crate) fn needs(self) -> Needs {
        match self {
            Self::Life(_) => Needs {
                states: &[Cell::Alive, Cell::Dead],
                planes: 1,
                range: 1,
                fixed_edges: None,
                has_fixed_point: false,
                is_transposable: true,
            },
            Self::Barrier(_) => Needs {
                states: &[Cell::Alive, Cell::Dead, Cell::Barrier],
                planes: 2,
                range: 1,
                fixed_edges: Some(Edges::Dead),
                has_fixed_point: true,
                is_transposable: true,
            },
        }
    }

    pub(crate) fn has_state(self, cell: Cell) -> bool {
        self.needs().states.contains(&cell)
    }

    pub(crate) fn has_fixed_point(self) -> bool {
        self.needs().has_fixed_point
    }

    /// Whether empty space comes alive.
    pub(crate) fn has_b0(self) -> bool {
        match self {
            Self::Life(rule) => rule.next(false, 0),
            Self::Barrier(_) => false,
        }
    }

    /// Whether empty space is alive in every second generation.
    pub(crate) fn strobes(self) -> bool {
        matches!(self, Self::Life(rule) if rule.next(false, 0) && !rule.next(true, 8))
    }

    pub(crate) fn family_name(self) -> &'static str {
        match self {
            Self::Life(_) => "Life",
            Self::Barrier(_) => "barrier death",
        }
    }

    /// What one step is called.
    pub(crate) fn step_name(self) -> &'static str {
        match self {
            Self::Life(_) => "generation",
            Self::Barrier(_) => "turn",
        }
    }

    pub(crate) fn is_of_same_family(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}
