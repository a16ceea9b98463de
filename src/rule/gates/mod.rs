//! Compiles a [`MapRule`] into a small logic circuit, so that the GPU and the CPU can step a whole
//! word of cells with bitwise operations instead of looking each cell up in a table.
//!
//! A *signal* is an input of the circuit or the output of a gate, and is known by its number.
//! `synthesis` searches for the circuit. The GPU gets it as WGSL. The CPU interprets it as *steps*
//! that read and write numbered *slots* of memory, which `schedule` assigns.

mod counts;
mod schedule;
mod synthesis;

pub(crate) use counts::{COUNTS, counts};
pub(crate) use schedule::{Action, Step};

use super::MapRule;
use std::sync::{Arc, Mutex, PoisonError};

/// The number of inputs. The first signals, and the first slots, are the cells of a 3 x 3 square in
/// reading order.
pub(crate) const INPUTS: usize = 9;
/// The number of recently compiled rules whose circuits are kept.
const CACHED_CIRCUITS: usize = 16;

/// The bitwise operation of a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    And,
    Or,
    Xor,
    /// The gate computes `first & !second`.
    AndNot,
    /// The gate computes `!first`. Its second input is the same signal as its first.
    Not,
}

/// A gate, with the numbers of its two input signals and of the new signal that it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gate {
    pub operation: Operation,
    pub inputs: [usize; 2],
    pub output: usize,
}

/// The circuit of one rule, both as gates for the GPU and as steps for the CPU.
#[derive(Debug)]
pub(crate) struct Gates {
    /// The gates, each listed after those that make its inputs.
    gates: Vec<Gate>,
    /// The signal of the cell's next state.
    result: usize,
    /// The program with which the CPU computes the cell's next state.
    pub steps: Vec<Step>,
    /// The number of slots that the steps use.
    pub slots: usize,
    /// Whether the steps expect the [`counts`] in the slots after the cells.
    pub needs_counts: bool,
}

impl Gates {
    /// Returns the circuit of `rule`. The search takes some hundredths of a second, so the latest
    /// few circuits are cached.
    pub fn of(rule: &MapRule) -> Arc<Self> {
        static CACHE: Mutex<Vec<([u64; 8], Arc<Gates>)>> = Mutex::new(Vec::new());
        let kept = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, gates)) = kept().iter().find(|(table, _)| *table == rule.table()) {
            return gates.clone();
        }
        let (gates, result) = synthesis::smallest(rule.table(), false);
        let (after_counts, its_result) = synthesis::smallest(rule.table(), true);
        let needs_counts = after_counts.len() + counts::COST < gates.len();
        let (steps, slots) = if needs_counts {
            schedule::steps(&after_counts, its_result, INPUTS + COUNTS)
        } else {
            schedule::steps(&gates, result, INPUTS)
        };
        let gates = Arc::new(Self {
            gates,
            result,
            steps,
            slots,
            needs_counts,
        });
        let mut kept = kept();
        kept.insert(0, (rule.table(), gates.clone()));
        kept.truncate(CACHED_CIRCUITS);
        gates
    }

    /// Returns the circuit as a WGSL function `next_of(above, level, below)`. Each argument is a
    /// `vec3u` that holds the west, middle and east cells of one row.
    pub fn wgsl(&self) -> String {
        let mut text =
            String::from("fn next_of(above: vec3u, level: vec3u, below: vec3u) -> u32 {\n");
        let name = |signal: usize| match signal {
            ..INPUTS => format!(
                "{}.{}",
                ["above", "level", "below"][signal / 3],
                ["x", "y", "z"][signal % 3]
            ),
            _ => format!("gate{signal}"),
        };
        for &Gate {
            operation,
            inputs,
            output,
        } in &self.gates
        {
            let [a, b] = inputs.map(name);
            let value = match operation {
                Operation::And => format!("{a} & {b}"),
                Operation::Or => format!("{a} | {b}"),
                Operation::Xor => format!("{a} ^ {b}"),
                Operation::AndNot => format!("{a} & ~{b}"),
                Operation::Not => format!("~{a}"),
            };
            text += &format!("    let {} = {value};\n", name(output));
        }
        text + &format!("    return {};\n}}\n", name(self.result))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::cpu::circuit::run_gates;
    use crate::rule::{Square, TwoStateRule};
    use crate::testing::{RANDOM_MAP, two_state};

    #[test]
    fn a_circuit_is_right_for_every_square_and_small() {
        for (rule, most) in [
            ("B3/S2-i34q", 50),
            ("B2-a/S12", 45),
            ("B2/S34H", 30),
            ("B13/S012V", 20),
            (RANDOM_MAP, 200),
        ] {
            let TwoStateRule::Map(map) = two_state(rule) else {
                panic!("{rule} is Life-like")
            };
            let circuit = Gates::of(&map);
            let mut slots = vec![[0u32; 512]; circuit.slots];
            for (cell, slot) in slots[..INPUTS].iter_mut().enumerate() {
                *slot = std::array::from_fn(|square| square as u32 >> (8 - cell));
            }
            let next = run_gates(&circuit, &mut slots);
            assert!(
                Square::all()
                    .all(|square| (next[usize::from(square.0)] & 1 == 1) == map.next(square)),
                "{rule}"
            );
            assert!(
                circuit.gates.len() <= most,
                "{rule} takes {} gates",
                circuit.gates.len()
            );
        }
    }
}
