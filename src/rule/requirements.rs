//! Answers questions about a rule, such as what it needs of a board and of an engine.
//!
//! Code that needs only one of these facts asks for it. Code that treats rules in different ways
//! matches on [`Dynamics`], [`Family`] or the [`Rule`] itself with no wildcard, so that a new kind
//! of rule does not compile until every such place handles it.

use super::stencil::Stencil;
use super::{Neighbourhood, Rule, Square, States, Symmetry, TwoStateRule};
use crate::Edges;
use crate::board::State;

/// A class of rules that run on the same engines, and have the same views and formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Any two-state rule on a cell and its eight neighbours.
    Life,
    Generations,
    LargerThanLife,
    Barrier,
}

/// The way in which a board changes over time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dynamics {
    /// The board goes from one generation to the next, and may never stop.
    Stepping,
    /// Death spreads turn by turn to a fixed point, which an engine can solve for.
    Flooding,
}

/// The cell states, the range and the edges that a board and an engine must support for a rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Requirements {
    pub states: States,
    pub has_barriers: bool,
    /// The greatest distance, in cells along either axis, at which a cell affects another's next
    /// state.
    pub range: u32,
    /// The only edges that the rule can have, if there is no choice.
    pub fixed_edges: Option<Edges>,
}

impl Requirements {
    /// Returns the number of bit planes, which is the number of bits that a cell takes.
    pub fn planes(self) -> u32 {
        1 + u32::from(self.has_barriers) + self.states.age_planes() as u32
    }
}

impl Rule {
    pub(crate) fn family(self) -> Family {
        match self {
            Self::Life(_) | Self::Map(_) => Family::Life,
            Self::Generations(_) => Family::Generations,
            Self::LargerThanLife(_) => Family::LargerThanLife,
            Self::Barrier(_) => Family::Barrier,
        }
    }

    pub(crate) fn dynamics(self) -> Dynamics {
        match self.family() {
            Family::Life | Family::Generations | Family::LargerThanLife => Dynamics::Stepping,
            Family::Barrier => Dynamics::Flooding,
        }
    }

    /// Returns the part of the rule that decides whether a cell is alive next. Barrier death has no
    /// stencil.
    pub(crate) fn stencil(self) -> Option<Stencil> {
        match self {
            Self::Life(rule) => Some(Stencil::ThreeByThree(TwoStateRule::Counting(rule))),
            Self::Map(rule) => Some(Stencil::ThreeByThree(TwoStateRule::Map(rule))),
            Self::Generations(rule) => Some(Stencil::ThreeByThree(rule.two_state)),
            Self::LargerThanLife(rule) => Some(Stencil::LargerThanLife(rule)),
            Self::Barrier(_) => None,
        }
    }

    /// Returns the rule itself if it is of [`Family::Life`].
    pub(crate) fn as_two_state(self) -> Option<TwoStateRule> {
        self.two_state().filter(|_| self.family() == Family::Life)
    }

    /// Returns the stencil if it is a 3 x 3 square.
    fn two_state(self) -> Option<TwoStateRule> {
        match self.stencil()? {
            Stencil::ThreeByThree(rule) => Some(rule),
            Stencil::LargerThanLife(_) => None,
        }
    }

    /// Returns whether swapping rows and columns leaves the rule as it is.
    pub(crate) fn is_transposable(self) -> bool {
        self.two_state()
            .is_none_or(|rule| rule.keeps(Symmetry::TRANSPOSITION))
    }

    pub(crate) fn is_hexagonal(self) -> bool {
        self.two_state()
            .is_some_and(|rule| rule.neighbourhood() == Neighbourhood::Hexagonal)
    }

    pub(crate) fn requirements(self) -> Requirements {
        let life = Requirements {
            states: States::TWO,
            has_barriers: false,
            range: 1,
            fixed_edges: None,
        };
        match self {
            Self::Life(_) | Self::Map(_) => life,
            Self::Generations(rule) => Requirements {
                states: rule.states,
                ..life
            },
            Self::LargerThanLife(rule) => Requirements {
                states: rule.states,
                range: rule.range,
                ..life
            },
            Self::Barrier(_) => Requirements {
                has_barriers: true,
                fixed_edges: Some(Edges::Dead),
                ..life
            },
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

    /// Returns the age of the last dying state, or 0 if there is none.
    pub(crate) fn last_age(self) -> u8 {
        self.requirements().states.last_age
    }

    /// Returns whether the unbounded plane runs on a finite board that grows with the pattern, and
    /// not on HashLife's tree.
    pub(crate) fn runs_on_growing_board(self) -> bool {
        match self.family() {
            Family::Generations | Family::LargerThanLife => true,
            Family::Life | Family::Barrier => false,
        }
    }

    /// Returns whether a cell with no live neighbours is born, so that empty space comes alive.
    pub(crate) fn has_b0(self) -> bool {
        self.two_state().is_some_and(|rule| rule.next(Square(0)))
            || matches!(self, Self::LargerThanLife(rule) if rule.birth[0] == 0)
    }

    /// Returns whether empty space is alive in every second generation.
    pub(crate) fn strobes(self) -> bool {
        self.as_two_state()
            .is_some_and(|rule| rule.next(Square(0)) && !rule.next(Square(0b111_111_111)))
    }

    pub(crate) fn family_name(self) -> &'static str {
        match self.family() {
            Family::Life => "Life",
            Family::Generations => "Generations",
            Family::LargerThanLife => "Larger than Life",
            Family::Barrier => "barrier death",
        }
    }

    /// Returns the word for one step in messages: "generation" or "turn".
    pub(crate) fn step_name(self) -> &'static str {
        match self.dynamics() {
            Dynamics::Stepping => "generation",
            Dynamics::Flooding => "turn",
        }
    }
}
