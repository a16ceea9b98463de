//! A [`MapRule`] as a small logic circuit, for the shaders and the CPU alike.

mod synthesis;

use super::MapRule;
use std::sync::{Arc, Mutex, PoisonError};

/// The first slots hold the cells of a square, in reading order.
pub(crate) const INPUTS: usize = 9;
const CACHED_CIRCUITS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    And,
    Or,
    Xor,
    /// The first, and not the second.
    AndNot,
    /// Of the first. The second is the same.
    Not,
}

/// Its output is neither of its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gate {
    pub operation: Operation,
    pub inputs: [usize; 2],
    pub output: usize,
}

/// Gates that run in order, on slots that are used again once their values are spent.
#[derive(Debug)]
pub(crate) struct Gates {
    pub gates: Vec<Gate>,
    pub slots: usize,
    /// The slot that ends up with the cell's next state.
    pub result: usize,
}

impl Gates {
    /// The search takes some hundredths of a second, so the last few are kept.
    pub fn of(rule: &MapRule) -> Arc<Self> {
        static KEPT: Mutex<Vec<([u64; 8], Arc<Gates>)>> = Mutex::new(Vec::new());
        let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, gates)) = kept().iter().find(|(table, _)| *table == rule.table()) {
            return gates.clone();
        }
        let (gates, result) = synthesis::smallest(rule.table());
        let gates = Arc::new(Self::in_few_slots(&gates, result));
        let mut kept = kept();
        kept.insert(0, (rule.table(), gates.clone()));
        kept.truncate(CACHED_CIRCUITS);
        gates
    }

    /// In `gates`, each has an output of its own.
    fn in_few_slots(gates: &[Gate], result: usize) -> Self {
        let signals = gates.iter().map(|gate| gate.output + 1).fold(INPUTS, usize::max);
        let (mut slot_of, mut free, mut slots) = (Vec::from_iter(0..signals), Vec::new(), INPUTS);
        let mut placed = Vec::new();
        for (index, gate) in gates.iter().enumerate() {
            slot_of[gate.output] = free.pop().unwrap_or(slots);
            slots = slots.max(slot_of[gate.output] + 1);
            placed.push(Gate {
                inputs: gate.inputs.map(|input| slot_of[input]),
                output: slot_of[gate.output],
                ..*gate
            });
            for input in gate.inputs {
                let is_spent = gates[index + 1..].iter().all(|later| !later.inputs.contains(&input));
                if is_spent && !free.contains(&slot_of[input]) {
                    free.push(slot_of[input]);
                }
            }
        }
        Self { gates: placed, slots, result: slot_of[result] }
    }

    /// A function `next_of(above, level, below)`, each a `vec3u` of the cells west, in the middle and east.
    pub fn wgsl(&self) -> String {
        let mut text = String::from("fn next_of(above: vec3u, level: vec3u, below: vec3u) -> u32 {\n");
        let inputs =
            ["above", "level", "below"].into_iter().flat_map(|row| ["x", "y", "z"].map(|cell| format!("{row}.{cell}")));
        let mut names: Vec<String> = inputs.chain(std::iter::repeat(String::new())).take(self.slots).collect();
        for (index, &Gate { operation, inputs, output }) in self.gates.iter().enumerate() {
            let [a, b] = inputs.map(|input| &names[input]);
            let value = match operation {
                Operation::And => format!("{a} & {b}"),
                Operation::Or => format!("{a} | {b}"),
                Operation::Xor => format!("{a} ^ {b}"),
                Operation::AndNot => format!("{a} & ~{b}"),
                Operation::Not => format!("~{a}"),
            };
            text += &format!("    let gate{index} = {value};\n");
            names[output] = format!("gate{index}");
        }
        text + &format!("    return {};\n}}\n", names[self.result])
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
        for (rule, most) in
            [("B3/S2-i34q", 50), ("B2-a/S12", 45), ("B2/S34H", 30), ("B13/S012V", 20), (RANDOM_MAP, 200)]
        {
            let TwoStateRule::Map(map) = two_state(rule) else { panic!("{rule} is Life-like") };
            let circuit = Gates::of(&map);
            let mut slots = vec![[0u32; 512]; circuit.slots];
            for (cell, slot) in slots[..INPUTS].iter_mut().enumerate() {
                *slot = std::array::from_fn(|square| square as u32 >> (8 - cell));
            }
            let next = run_gates(&circuit, &mut slots);
            assert!(Square::all().all(|square| (next[usize::from(square.0)] & 1 == 1) == map.next(square)), "{rule}");
            assert!(circuit.gates.len() <= most, "{rule} takes {} gates", circuit.gates.len());
        }
    }
}
