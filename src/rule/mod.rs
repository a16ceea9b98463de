//! Defines `Rule`, which covers every family of rules, and the two simplest families: Life-like
//! rules and barrier death. Barrier death is a puzzle in which death floods a finite board of live
//! cells, and barriers stop it.
//!
//! The submodules define the other families, parse rules (`spelling`), and say what a rule needs of
//! a board and an engine (`requirements`).

#[cfg(feature = "app")]
pub(crate) mod editing;
pub(crate) mod gates;
mod generations;
mod hensel;
mod larger;
mod map;
pub(crate) mod names;
mod requirements;
pub(crate) mod spelling;
mod square;
mod stencil;
mod two_state;

pub use generations::GenerationsRule;
pub(crate) use generations::States;
pub use larger::LargerThanLifeRule;
pub(crate) use larger::MAX_RANGE;
pub(crate) use larger::{Limits, Shape};
pub use map::MapRule;
pub(crate) use map::Neighbourhood;
pub(crate) use requirements::{Dynamics, Family, Requirements};
pub(crate) use square::{Square, Symmetry};
pub(crate) use stencil::Stencil;
pub(crate) use two_state::TwoStateRule;

use crate::error::refuse;
use crate::named::impl_names;
use crate::{Error, Result};
use strum::{Display, IntoStaticStr, VariantArray};

/// The rule of a cellular automaton, from any of the supported families.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[non_exhaustive]
pub enum Rule {
    /// Conway's Life or one of its relatives.
    Life(LifeRule),
    /// Barrier death, in which death spreads as a flood that stops at walls.
    Barrier(BarrierRule),
    /// Any other two-state rule on a cell and its eight neighbours.
    Map(MapRule),
    /// Any of the two-state rules, with cells that take several generations to die.
    Generations(GenerationsRule),
    /// A rule that counts the live cells in a wide neighbourhood.
    LargerThanLife(LargerThanLifeRule),
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const CONWAY: Self = Self::Life(LifeRule::CONWAY);
}

impl std::str::FromStr for Rule {
    type Err = Error;

    /// Reads `B3/S23`, `b3s23`, `S23/B3`, `23/3`, `B2-a/S12`, `B2/S34H`, `MAP…`, `345/2/4`,
    /// `R5,C0,M1,S34..58,B34..45,NM`, a name such as `HighLife`, or a barrier rule.
    fn from_str(text: &str) -> Result<Self> {
        if text.contains(':') {
            refuse!("{text:?} names a grid as well as a rule; give the grid as a size and edges");
        }
        spelling::parse_rule(text)
    }
}

/// A Life-like rule, given by the neighbour counts at which a dead cell is born and a live one
/// survives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("B{}/S{}", Self::digits(*birth), Self::digits(*survival))]
pub struct LifeRule {
    /// The counts at which a dead cell is born. Bit `n` stands for `n` live neighbours.
    pub(crate) birth: u16,
    /// The counts at which a live cell survives, in the same form.
    pub(crate) survival: u16,
}

impl LifeRule {
    /// Conway's Life, B3/S23.
    pub const CONWAY: Self = Self {
        birth: 0b1000,
        survival: 0b1100,
    };

    /// Returns whether a cell with this many live neighbours is alive in the next generation.
    #[inline]
    pub fn next(self, alive: bool, neighbours: u8) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        neighbours <= 8 && counts >> neighbours & 1 == 1
    }

    /// Returns the rule as a polynomial over GF(2), for kernels that count all nine cells of a
    /// 3 x 3 square.
    ///
    /// Entry `t` is the coefficient of the product of the bits set in `t`, where the bits are those
    /// of the count. A coefficient is itself a function of the middle cell: bit 0 is its value for
    /// a dead cell and bit 1 for a live one.
    pub(crate) fn polynomial(self) -> [u8; 10] {
        let outcome = |total: u8| {
            // A total of 0 cannot have a live middle, nor 9 a dead one. Those cases copy the
            // possible one, which is cheapest.
            let (dead, alive) = (
                self.next(false, total.min(8)),
                self.next(true, total.saturating_sub(1)),
            );
            u8::from(if total == 9 { alive } else { dead })
                | u8::from(if total == 0 { dead } else { alive }) << 1
        };
        std::array::from_fn(|term| {
            (0..10)
                .filter(|total| total & !(term as u8) == 0)
                .fold(0, |sum, total| sum ^ outcome(total))
        })
    }

    /// Writes a set of counts as digits, such as `23`.
    pub(crate) fn digits(counts: u16) -> String {
        ('0'..='8')
            .enumerate()
            .filter(|(count, _)| counts >> count & 1 == 1)
            .map(|(_, digit)| digit)
            .collect()
    }
}

/// A variant of barrier death. The variants are different interpretations of the puzzle's
/// statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum BarrierRule {
    /// Live cells die beside dead ones, and a barrier dies when eight barriers enclose it.
    #[strum(serialize = "barrier")]
    Standard,
    /// Barriers that are not on the edge also die beside dead cells.
    #[strum(serialize = "barrier-porous")]
    Porous,
    /// Live cells also die when eight barriers enclose them.
    #[strum(serialize = "barrier-smother")]
    Smother,
}
impl_names!(BarrierRule, "barrier rule");
