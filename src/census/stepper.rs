//! One generation of plain rows, under any two-state rule.

use crate::engine::cpu::circuit::{Bits, Circuit, Polynomial, run_gates};
use crate::rule::gates::Gates;
use crate::rule::{Symmetry, TwoStateRule};
use std::sync::Arc;

/// Rows that go through a circuit's gates together.
const GATE_ROWS: usize = 16;

/// The cells west of a row's, its own, and those east.
pub(super) type Row<B> = [B; 3];

pub(super) struct Stepper {
    pub rule: TwoStateRule,
    /// Those that the rule keeps, so that an object turned by one is the same object.
    pub symmetries: Vec<Symmetry>,
    form: Form,
}

enum Form {
    Polynomial(Polynomial),
    Gates(Arc<Gates>),
}

impl Stepper {
    pub fn new(rule: TwoStateRule) -> Self {
        let form = match &rule {
            TwoStateRule::Counting(rule) => Form::Polynomial(Polynomial::new(*rule)),
            TwoStateRule::Map(rule) => Form::Gates(Gates::of(rule)),
        };
        Self { rule, symmetries: rule.symmetries(), form }
    }

    /// Fills `next`. `row` is counted from the row above its first, and is asked up to the row below its last.
    #[inline]
    pub fn step<B: Bits + Default>(&self, row: impl Fn(usize) -> Row<B>, next: &mut [B]) {
        match &self.form {
            Form::Polynomial(circuit) => {
                let summed = |y: usize| {
                    let [west, middle, east] = row(y);
                    (B::add(west, middle, east), middle)
                };
                let (mut above, mut level) = (summed(0).0, summed(1));
                for (y, next) in next.iter_mut().enumerate() {
                    let below = summed(y + 2);
                    *next = circuit.next(circuit.pair(above, level.0), below.0, level.1);
                    (above, level) = (level.0, below);
                }
            }
            Form::Gates(gates) => {
                let mut slots = vec![[B::default(); GATE_ROWS]; gates.slots];
                for (chunk, next) in next.chunks_mut(GATE_ROWS).enumerate() {
                    let rows: Vec<Row<B>> = (0..next.len() + 2).map(|y| row(chunk * GATE_ROWS + y)).collect();
                    for (input, slot) in slots[..9].iter_mut().enumerate() {
                        for (cells, row) in slot.iter_mut().zip(&rows[input / 3..]) {
                            *cells = row[input % 3];
                        }
                    }
                    next.copy_from_slice(&run_gates(gates, &mut slots)[..next.len()]);
                }
            }
        }
    }
}
