//! Steps rows of cells by one generation under any two-state rule, for the census's shapes and
//! windows. It uses the CPU engine's circuits, but on plain rows that are not interleaved.

use crate::engine::cpu::circuit::{Bits, Circuit, Polynomial, run_gates};
use crate::rule::gates::Gates;
use crate::rule::{Symmetry, TwoStateRule};
use std::sync::Arc;

/// The number of rows that go through a circuit's gates together.
const GATE_ROWS: usize = 16;

/// A word of cells in three alignments: their west neighbours, the cells themselves, and their east
/// neighbours.
pub(super) type Row<B> = [B; 3];

/// A rule, prepared for stepping rows of cells.
pub(super) struct Stepper {
    pub rule: TwoStateRule,
    /// The symmetries of the rule. An object that is turned by one of them is the same object.
    pub symmetries: Vec<Symmetry>,
    form: Form,
}

/// The circuit that computes the rule: a polynomial for a Life-like rule, and gates for any other.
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
        Self {
            rule,
            symmetries: rule.symmetries(),
            form,
        }
    }

    /// Fills `next` with the next generation of consecutive rows. `row(0)` must give the row above
    /// the first of them, and `row(next.len() + 1)` the row below the last.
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
                    let rows: Vec<Row<B>> = (0..next.len() + 2)
                        .map(|y| row(chunk * GATE_ROWS + y))
                        .collect();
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
