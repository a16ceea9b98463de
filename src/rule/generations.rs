//! Defines Generations rules, under which a cell takes several generations to die, and `States`,
//! the number of cell states, which Larger than Life rules have too.

use super::{Rule, TwoStateRule};
use crate::Result;
use crate::board::planes_for_age;
use crate::error::refuse;
use std::fmt;

/// The number of states that a cell can have: dead, alive, and a dying one for each
/// [age](crate::board::State::age).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct States {
    /// The age of the last dying state, or 0 if there are no dying states.
    pub last_age: u8,
}

impl States {
    pub const TWO: Self = Self { last_age: 0 };

    pub fn new(count: u32) -> Result<Self> {
        if !(2..=256).contains(&count) {
            refuse!("a rule can have 2 to 256 states, not {count}");
        }
        Ok(Self {
            last_age: (count - 2) as u8,
        })
    }

    pub fn count(self) -> u32 {
        u32::from(self.last_age) + 2
    }

    /// Returns the number of bit planes that it takes to hold the ages.
    pub fn age_planes(self) -> usize {
        planes_for_age(self.last_age)
    }
}

/// A two-state rule extended with dying states. A cell that does not survive passes through these
/// states before it is dead. Until then it does not count as a neighbour, and cannot be born again.
// Only the engines make a `GenerationsRule` with just two states, so as to run a two-state rule
// with the same code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GenerationsRule {
    pub(crate) two_state: TwoStateRule,
    pub(crate) states: States,
}

impl From<TwoStateRule> for GenerationsRule {
    fn from(two_state: TwoStateRule) -> Self {
        Self {
            two_state,
            states: States::TWO,
        }
    }
}

impl From<GenerationsRule> for Rule {
    fn from(rule: GenerationsRule) -> Self {
        if rule.states == States::TWO {
            rule.two_state.into()
        } else {
            Self::Generations(rule)
        }
    }
}

/// Writes the rule in Golly's canonical form.
impl fmt::Display for GenerationsRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = self.states.count();
        if let TwoStateRule::Map(rule) = self.two_state
            && let Some(table) = rule.as_generations_map()
        {
            return write!(f, "MAP{table}/{states}");
        }
        let two_state = Rule::from(self.two_state).to_string();
        let lists = two_state.trim_end_matches(['H', 'V']);
        let (birth, survival) = lists[1..].split_once("/S").expect("it is written B…/S…");
        write!(
            f,
            "{survival}/{birth}/{states}{}",
            &two_state[lists.len()..]
        )
    }
}
