//! What decides whether a cell is alive next, apart from any dying states.

use super::{LargerThanLifeRule, TwoStateRule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stencil {
    /// A cell and the eight around it.
    Near(TwoStateRule),
    Far(LargerThanLifeRule),
}

impl Stencil {
    pub const CONWAY: Self = Self::Near(TwoStateRule::CONWAY);

    pub fn range(self) -> u32 {
        match self {
            Self::Near(_) => 1,
            Self::Far(rule) => rule.range,
        }
    }
}

impl From<TwoStateRule> for Stencil {
    fn from(rule: TwoStateRule) -> Self {
        Self::Near(rule)
    }
}
