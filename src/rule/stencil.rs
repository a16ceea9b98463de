//! Defines `Stencil`, the part of a rule that decides from a cell's neighbourhood whether the cell
//! is alive next. It leaves out any dying states, which the engines handle separately.

use super::{LargerThanLifeRule, TwoStateRule};

/// A neighbourhood together with the conditions for birth and survival in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::From)]
pub(crate) enum Stencil {
    /// A rule on a cell and the eight around it.
    ThreeByThree(TwoStateRule),
    LargerThanLife(LargerThanLifeRule),
}

impl Stencil {
    pub const CONWAY: Self = Self::ThreeByThree(TwoStateRule::CONWAY);

    /// Returns how many cells the neighbourhood reaches each way.
    pub fn range(self) -> u32 {
        match self {
            Self::ThreeByThree(_) => 1,
            Self::LargerThanLife(rule) => rule.range,
        }
    }
}
