//! Defines `TwoStateRule`, which is any rule of two states on a cell and its eight neighbours. The
//! Life engines and the census run it, and a Generations rule is built on it.

use super::map::{MapRule, Neighbourhood};
use super::square::{Square, Symmetry};
use super::{LifeRule, Rule};

/// A Life-like rule or a table. Counting neighbours is cheaper than telling their arrangements
/// apart, so the engines have separate code for the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::From)]
pub(crate) enum TwoStateRule {
    #[from]
    Counting(LifeRule),
    Map(MapRule),
}

impl TwoStateRule {
    pub const CONWAY: Self = Self::Counting(LifeRule::CONWAY);

    /// Returns whether the middle cell of `square` is alive in the next generation.
    #[inline]
    pub fn next(&self, square: Square) -> bool {
        match self {
            Self::Counting(rule) => rule.next(square.is_alive(), square.neighbours()),
            Self::Map(rule) => rule.next(square),
        }
    }

    /// Returns the rule on the same neighbourhood in which `next` decides every square.
    pub(super) fn retabulated(&self, next: impl Fn(Square) -> bool) -> Self {
        MapRule::like(self, next).into()
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        match self {
            Self::Counting(_) => Neighbourhood::Moore,
            Self::Map(rule) => rule.neighbourhood(),
        }
    }

    /// Returns the rotations and reflections of the rule's grid under which patterns behave as
    /// before.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let is_kept = |&symmetry: &Symmetry| self.keeps(symmetry);
        match self.neighbourhood() {
            Neighbourhood::Hexagonal => Symmetry::hexagonal().filter(is_kept).collect(),
            Neighbourhood::Moore | Neighbourhood::VonNeumann => {
                Symmetry::square().filter(is_kept).collect()
            }
        }
    }

    /// Returns whether a pattern behaves as before when `symmetry` is applied to it.
    pub fn keeps(&self, symmetry: Symmetry) -> bool {
        match self {
            Self::Counting(_) => true,
            Self::Map(rule) => {
                Square::all().all(|square| rule.next(square) == rule.next(square.turned(symmetry)))
            }
        }
    }
}

impl From<MapRule> for TwoStateRule {
    /// Turns a table that depends only on the count of all eight neighbours into a counting rule.
    fn from(rule: MapRule) -> Self {
        rule.counts_within(Neighbourhood::Moore)
            .map_or(Self::Map(rule), Self::Counting)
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
