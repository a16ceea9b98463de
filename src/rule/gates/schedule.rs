//! Turns a circuit into a program for the CPU's interpreter, which is an accumulator machine. It
//! keeps one signal, the *held* one, in registers, and the others in numbered *slots* of memory.
//!
//! Loads and stores cost more than the gates do, so wherever possible each gate comes directly
//! after the gate that makes one of its inputs.

use super::{Gate, Operation};

/// The operation that computes a new held signal from the held one and the step's other operand.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    And,
    Or,
    Xor,
    /// The result is `held & !other`.
    AndNot,
    /// The result is `!held & other`.
    NotAnd,
    /// The result is `!other`.
    Not,
}

/// One instruction of the program, which computes one gate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// The slot to load into the held signal before the action, if any.
    pub load: Option<u8>,
    pub action: Action,
    /// The slot of the other operand.
    pub other: u8,
    /// The slot to store the result in, if a later step reads it from memory.
    pub store: Option<u8>,
}

/// Appends to `ordered` the gates that make `signal` and are not there yet, each after its inputs.
fn order(signal: usize, gates: &[Gate], ordered: &mut Vec<Gate>) {
    let Some(&gate) = gates.iter().find(|gate| gate.output == signal) else {
        return;
    };
    if !ordered.contains(&gate) {
        // The newer input is less likely to be needed again, so it is computed just before the
        // gate.
        let [a, b] = gate.inputs;
        order(a.min(b), gates, ordered);
        order(a.max(b), gates, ordered);
        ordered.push(gate);
    }
}

/// Returns the steps that leave `result` as the held signal, and the number of slots that they use.
/// The first `inputs` signals must be in the slots of the same numbers at the start.
pub(super) fn steps(gates: &[Gate], result: usize, inputs: usize) -> (Vec<Step>, usize) {
    let mut ordered = Vec::new();
    order(result, gates, &mut ordered);
    if ordered.is_empty() {
        ordered.push(Gate {
            operation: Operation::And,
            inputs: [result; 2],
            output: inputs,
        });
    }
    // The plan says, for each gate, which signal it loads and which it reads from a slot.
    let mut held = None;
    let mut plan = Vec::new();
    for &Gate {
        operation,
        inputs: [a, b],
        output,
    } in &ordered
    {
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
        plan.push((
            (held != Some(first) && operation != Operation::Not).then_some(first),
            action,
            other,
            output,
        ));
        held = Some(output);
    }

    // This tracks the signal in each slot. A slot is reused once no later step needs its signal.
    let mut slots: Vec<usize> = (0..inputs).collect();
    let mut steps = Vec::new();
    for (index, &(load, action, other, output)) in plan.iter().enumerate() {
        let slot_of = |signal: usize| {
            slots
                .iter()
                .position(|&kept| kept == signal)
                .expect("it has been stored") as u8
        };
        let (load, other) = (load.map(slot_of), slot_of(other));
        let is_needed = |signal: usize| {
            plan[index + 1..]
                .iter()
                .any(|&(load, _, other, _)| load == Some(signal) || other == signal)
        };
        let store = is_needed(output).then(|| {
            let slot = slots
                .iter()
                .position(|&kept| !is_needed(kept))
                .unwrap_or(slots.len());
            slots.resize(slots.len().max(slot + 1), output);
            slots[slot] = output;
            u8::try_from(slot).expect("no circuit keeps so many signals at once")
        });
        steps.push(Step {
            load,
            action,
            other,
            store,
        });
    }
    (steps, slots.len())
}
