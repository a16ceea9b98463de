//! Steps rows of cells by one generation under any two-state rule, for the census's shapes and
//! windows. It uses the CPU engine's circuits, but on plain rows that are not interleaved.

use crate::engine::cpu::circuit::{Bits, Logic, Row};
use crate::rule::{Symmetry, TwoStateRule};

/// A rule, prepared for stepping rows of cells.
pub(super) struct Stepper {
    pub rule: TwoStateRule,
    /// The symmetries of the rule. An object that is turned by one of them is the same object.
    pub symmetries: Vec<Symmetry>,
    logic: Logic,
}

impl Stepper {
    pub fn new(rule: TwoStateRule) -> Self {
        Self {
            rule,
            symmetries: rule.symmetries(),
            logic: Logic::new(rule),
        }
    }

    /// Fills `next` with the next generation of consecutive rows, as [`Logic::step_rows`] does.
    #[inline]
    pub fn step<B: Bits>(&self, row: impl Fn(usize) -> Row<B>, next: &mut [B]) {
        self.logic.step_rows(row, next);
    }
}
