//! What the engines for two-state rules run.

use super::map::{MapRule, Neighbourhood};
use super::square::{Square, Symmetry};
use super::{LifeRule, Rule};

/// Counting is cheaper than looking at places, so the engines keep the two apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TwoStateRule {
    Counting(LifeRule),
    Map(MapRule),
}

impl TwoStateRule {
    pub const CONWAY: Self = Self::Counting(LifeRule::CONWAY);

    #[inline]
    pub fn next(&self, square: Square) -> bool {
        match self {
            Self::Counting(rule) => rule.next(square.is_alive(), square.neighbours()),
            Self::Map(rule) => rule.next(square),
        }
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        match self {
            Self::Counting(_) => Neighbourhood::Moore,
            Self::Map(rule) => rule.neighbourhood(),
        }
    }

    /// The rotations and reflections of the rule's grid under which patterns behave as before.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let is_kept = |&symmetry: &Symmetry| self.keeps(symmetry);
        match self.neighbourhood() {
            Neighbourhood::Hexagonal => Symmetry::hexagonal().filter(is_kept).collect(),
            Neighbourhood::Moore | Neighbourhood::VonNeumann => Symmetry::square().filter(is_kept).collect(),
        }
    }

    /// Whether a pattern that is turned in this way behaves as before.
    pub fn keeps(&self, symmetry: Symmetry) -> bool {
        match self {
            Self::Counting(_) => true,
            Self::Map(rule) => Square::all().all(|square| rule.next(square) == rule.next(square.turned(symmetry))),
        }
    }
}

impl From<LifeRule> for TwoStateRule {
    fn from(rule: LifeRule) -> Self {
        Self::Counting(rule)
    }
}

impl From<TwoStateRule> for Rule {
    fn from(rule: TwoStateRule) -> Self {
        match rule {
            TwoStateRule::Counting(rule) => Self::Life(rule),
            TwoStateRule::Map(rule) => Self::Map(rule),
        }
    }
}
