//! What a rule needs of a board and an engine.
//!
//! Code that only needs one of these facts asks for it. Code that treats each family in its own way
//! matches on [`Family`] with no wildcard, so that a new family does not compile until it has answered.

use super::{
    BarrierRule, GenerationsRule, LargerThanLifeRule, Neighbourhood, Rule, Square, States, Symmetry, TwoStateRule,
};
use crate::Edges;
use crate::board::State;

/// Rules of one family run on the same engines, and have the same views and formats.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Family {
    Life(TwoStateRule),
    Generations(GenerationsRule),
    LargerThanLife(LargerThanLifeRule),
    Barrier(BarrierRule),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Requirements {
    pub states: States,
    pub has_barriers: bool,
    /// The furthest that a cell's next state looks, in cells.
    pub range: u32,
    /// The only edges that the rule can have, if there is no choice.
    pub fixed_edges: Option<Edges>,
    /// Whether every board comes to a stop that an engine can solve for.
    pub has_fixed_point: bool,
}

impl Requirements {
    /// Bits a cell.
    pub fn planes(self) -> u32 {
        1 + u32::from(self.has_barriers) + self.states.age_planes() as u32
    }
}

impl Rule {
    pub(crate) fn family(self) -> Family {
        match self {
            Self::Life(rule) => Family::Life(TwoStateRule::Counting(rule)),
            Self::Map(rule) => Family::Life(TwoStateRule::Map(rule)),
            Self::Generations(rule) => Family::Generations(rule),
            Self::LargerThanLife(rule) => Family::LargerThanLife(rule),
            Self::Barrier(rule) => Family::Barrier(rule),
        }
    }

    /// What decides from a 3 x 3 square whether a cell is alive, if anything does.
    fn two_state(self) -> Option<TwoStateRule> {
        match self.family() {
            Family::Life(rule) => Some(rule),
            Family::Generations(rule) => Some(rule.two_state),
            Family::LargerThanLife(_) | Family::Barrier(_) => None,
        }
    }

    /// Whether swapping rows and columns leaves the rule as it is.
    pub(crate) fn is_transposable(self) -> bool {
        self.two_state().is_none_or(|rule| rule.keeps(Symmetry::TRANSPOSITION))
    }

    pub(crate) fn is_hexagonal(self) -> bool {
        self.two_state().is_some_and(|rule| rule.neighbourhood() == Neighbourhood::Hexagonal)
    }

    pub(crate) fn requirements(self) -> Requirements {
        let life = Requirements {
            states: States::TWO,
            has_barriers: false,
            range: 1,
            fixed_edges: None,
            has_fixed_point: false,
        };
        match self.family() {
            Family::Life(_) => life,
            Family::Generations(rule) => Requirements { states: rule.states, ..life },
            Family::LargerThanLife(rule) => Requirements { states: rule.states, range: rule.range, ..life },
            Family::Barrier(_) => {
                Requirements { has_barriers: true, fixed_edges: Some(Edges::Dead), has_fixed_point: true, ..life }
            }
        }
    }

    pub(crate) fn has_state(self, state: State) -> bool {
        match state {
            State::Barrier => self.has_barriers(),
            _ => state.age() <= self.last_age(),
        }
    }

    pub(crate) fn has_barriers(self) -> bool {
        self.requirements().has_barriers
    }

    /// That of the last dying state; 0 if there is none.
    pub(crate) fn last_age(self) -> u8 {
        self.requirements().states.last_age
    }

    /// Whether the unbounded plane is a board that grows with the pattern, and not HashLife's tree.
    pub(crate) fn runs_on_growing_board(self) -> bool {
        match self.family() {
            Family::Generations(_) | Family::LargerThanLife(_) => true,
            Family::Life(_) | Family::Barrier(_) => false,
        }
    }

    pub(crate) fn has_fixed_point(self) -> bool {
        self.requirements().has_fixed_point
    }

    /// Whether empty space comes alive.
    pub(crate) fn has_b0(self) -> bool {
        self.two_state().is_some_and(|rule| rule.next(Square(0)))
            || matches!(self, Self::LargerThanLife(rule) if rule.birth[0] == 0)
    }

    /// Whether empty space is alive in every second generation.
    pub(crate) fn strobes(self) -> bool {
        matches!(self.family(), Family::Life(rule) if rule.next(Square(0)) && !rule.next(Square(0b111_111_111)))
    }

    pub(crate) fn family_name(self) -> &'static str {
        match self.family() {
            Family::Life(_) => "Life",
            Family::Generations(_) => "Generations",
            Family::LargerThanLife(_) => "Larger than Life",
            Family::Barrier(_) => "barrier death",
        }
    }

    /// What one step is called.
    pub(crate) fn step_name(self) -> &'static str {
        if self.has_fixed_point() { "turn" } else { "generation" }
    }

    pub(crate) fn is_of_same_family(self, other: Self) -> bool {
        std::mem::discriminant(&self.family()) == std::mem::discriminant(&other.family())
    }
}
