//! What decides whether a cell is alive next, apart from any dying states.

use super::{LargerThanLifeRule, TwoStateRule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stencil {
    /// A cell and the eight around it.
    ThreeByThree(TwoStateRule),
    LargerThanLife(LargerThanLifeRule),
}

impl Stencil {
    pub const CONWAY: Self = Self::ThreeByThree(TwoStateRule::CONWAY);

    pub fn range(self) -> u32 {
        match self {
            Self::ThreeByThree(_) => 1,
            Self::LargerThanLife(rule) => rule.range,
        }
    }
}

impl From<TwoStateRule> for Stencil {
    fn from(rule: TwoStateRule) -> Self {
        Self::ThreeByThree(rule)
    }
}
