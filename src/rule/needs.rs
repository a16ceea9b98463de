//! What a rule needs of a board and an engine.
//!
//! Code that only needs one of these facts asks for it. Code that treats each family in its own way
//! matches on [`Family`] with no wildcard, so that a new family does not compile until it has answered.

use super::{BarrierRule, Neighbourhood, Rule, Square, Symmetry, TwoStateRule};
use crate::{Cell, Edges};

/// Rules of one family run on the same engines, and have the same views and formats.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Family {
    Life(TwoStateRule),
    Barrier(BarrierRule),
}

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
}

impl Rule {
    pub(crate) fn family(self) -> Family {
        match self {
            Self::Life(rule) => Family::Life(TwoStateRule::Counting(rule)),
            Self::Map(rule) => Family::Life(TwoStateRule::Map(rule)),
            Self::Barrier(rule) => Family::Barrier(rule),
        }
    }

    /// Whether swapping rows and columns leaves the rule as it is.
    pub(crate) fn is_transposable(self) -> bool {
        match self.family() {
            Family::Life(rule) => rule.keeps(Symmetry::TRANSPOSITION),
            Family::Barrier(_) => true,
        }
    }

    pub(crate) fn is_hexagonal(self) -> bool {
        matches!(self.family(), Family::Life(rule) if rule.neighbourhood() == Neighbourhood::Hexagonal)
    }

    pub(crate) fn needs(self) -> Needs {
        match self.family() {
            Family::Life(_) => Needs {
                states: &[Cell::Alive, Cell::Dead],
                planes: 1,
                range: 1,
                fixed_edges: None,
                has_fixed_point: false,
            },
            Family::Barrier(_) => Needs {
                states: &[Cell::Alive, Cell::Dead, Cell::Barrier],
                planes: 2,
                range: 1,
                fixed_edges: Some(Edges::Dead),
                has_fixed_point: true,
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
        match self.family() {
            Family::Life(rule) => rule.next(Square(0)),
            Family::Barrier(_) => false,
        }
    }

    /// Whether empty space is alive in every second generation.
    pub(crate) fn strobes(self) -> bool {
        matches!(self.family(), Family::Life(rule) if rule.next(Square(0)) && !rule.next(Square(0b111_111_111)))
    }

    pub(crate) fn family_name(self) -> &'static str {
        match self.family() {
            Family::Life(_) => "Life",
            Family::Barrier(_) => "barrier death",
        }
    }

    /// What one step is called.
    pub(crate) fn step_name(self) -> &'static str {
        match self.family() {
            Family::Life(_) => "generation",
            Family::Barrier(_) => "turn",
        }
    }

    pub(crate) fn is_of_same_family(self, other: Self) -> bool {
        std::mem::discriminant(&self.family()) == std::mem::discriminant(&other.family())
    }
}
