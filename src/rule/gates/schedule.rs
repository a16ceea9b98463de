//! Orders a circuit for a processor, which holds one signal in its registers and the others in slots of memory.
//!
//! Moving signals costs more than the gates do, so each gate follows one of its inputs wherever it can.

use super::{Gate, Operation};

/// What becomes of the held signal, with another.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    And,
    Or,
    Xor,
    /// The held one, and not the other.
    AndNot,
    NotAnd,
    /// Of the other.
    Not,
}

/// One gate. The numbers are of slots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Takes the place of the held signal first.
    pub load: Option<u8>,
    pub action: Action,
    pub other: u8,
    /// Where the new signal goes, if more than the next step needs it.
    pub store: Option<u8>,
}

/// Adds the gates that make `signal`, each after its inputs.
fn order(signal: usize, gates: &[Gate], ordered: &mut Vec<Gate>) {
    let Some(&gate) = gates.iter().find(|gate| gate.output == signal) else { return };
    if !ordered.contains(&gate) {
        // The newer input is the less likely to be needed again, so it comes just before.
        let [a, b] = gate.inputs;
        order(a.min(b), gates, ordered);
        order(a.max(b), gates, ordered);
        ordered.push(gate);
    }
}

/// The steps after which `result` is held, and the number of slots that they use. The first `inputs` are given.
pub(super) fn steps(gates: &[Gate], result: usize, inputs: usize) -> (Vec<Step>, usize) {
    let mut ordered = Vec::new();
    order(result, gates, &mut ordered);
    if ordered.is_empty() {
        ordered.push(Gate { operation: Operation::And, inputs: [result; 2], output: inputs });
    }
    // For each gate, the input that it loads and the one that it reads from a slot.
    let mut held = None;
    let mut plan = Vec::new();
    for &Gate { operation, inputs: [a, b], output } in &ordered {
        let is_swapped = held == Some(b);
        let action = match operation {
            Operation::And => Action::And,
            Operation::Or => Action::Or,
            Operation::Xor => Action::Xor,
            Operation::AndNot if is_swapped => Action::NotAnd,
            Operation::AndNot => Action::AndNot,
            Operation::Not => Action::Not,
        };
        let [first, other] = if is_swapped { [b, a] } else { [a, b] };
        plan.push(((held != Some(first) && operation != Operation::Not).then_some(first), action, other, output));
        held = Some(output);
    }

    // The signal in each slot.
    let mut slots: Vec<usize> = (0..inputs).collect();
    let mut steps = Vec::new();
    for (index, &(load, action, other, output)) in plan.iter().enumerate() {
        let slot_of = |signal: usize| slots.iter().position(|&kept| kept == signal).expect("it has been stored") as u8;
        let (load, other) = (load.map(slot_of), slot_of(other));
        let is_needed = |signal: usize| {
            plan[index + 1..].iter().any(|&(load, _, other, _)| load == Some(signal) || other == signal)
        };
        let store = is_needed(output).then(|| {
            let slot = slots.iter().position(|&kept| !is_needed(kept)).unwrap_or(slots.len());
            slots.resize(slots.len().max(slot + 1), output);
            slots[slot] = output;
            u8::try_from(slot).expect("no circuit keeps so many signals at once")
        });
        steps.push(Step { load, action, other, store });
    }
    (steps, slots.len())
}
