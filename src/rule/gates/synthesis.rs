//! Searches for a small circuit with a given truth table, for `Gates::of`.
//!
//! Every signal (an input or a gate's output) is known by its truth table over all 512 states of a
//! 3 x 3 square. To make a function, the search first looks for an existing signal, or one gate on
//! two signals, that is right on all the squares that matter. Failing that, it *splits* the squares
//! by the value of some signal, solves one side, and then solves for a correction on the other.
//!
//! The neighbour counts are available as signals from the start, since most rules are nearly
//! totalistic. Gates that end up unused are dropped.

use super::counts::{COUNTS, counts};
use super::{Gate, INPUTS, Operation};
use crate::rule::Square;
use rayon::prelude::*;
use std::hash::BuildHasher;

/// The number of searches, which differ in how they choose their splits. Their seeds are fixed, so
/// a table always gives the same circuit.
const TRIES: u64 = 24;
/// The inputs that are the cell's four orthogonal neighbours.
const EDGES: [usize; 4] = [1, 3, 5, 7];
/// The diagonal neighbours that a search counts besides the orthogonal ones. The searches take
/// turns to count eight neighbours (twice), six, and none. Counting none suits a rule that is far
/// from totalistic.
const COUNTED_CORNERS: [Option<&[usize]>; 4] = [
    Some(&[0, 2, 6, 8]),
    Some(&[0, 2, 6, 8]),
    Some(&[0, 8]),
    None,
];

/// A truth table, with one bit for each of the 512 squares.
type Table = [u64; 8];

fn combined(operation: Operation, a: &Table, b: &Table) -> Table {
    std::array::from_fn(|word| word_of(operation, a[word], b[word]))
}

#[inline]
fn word_of(operation: Operation, a: u64, b: u64) -> u64 {
    match operation {
        Operation::And => a & b,
        Operation::Or => a | b,
        Operation::Xor => a ^ b,
        Operation::AndNot => a & !b,
        Operation::Not => !a,
    }
}

fn ones(table: &Table) -> u32 {
    table.iter().map(|word| word.count_ones()).sum()
}

/// A partly specified function: a signal meets it if it equals `wanted` on the squares that are set
/// in `matter`.
#[derive(Clone, Copy)]
struct Goal {
    wanted: Table,
    matter: Table,
}

impl Goal {
    /// Returns whether the truth table whose words `word` gives meets this goal.
    #[inline]
    fn is_met(&self, word: impl Fn(usize) -> u64) -> bool {
        (0..8).all(|index| (word(index) ^ self.wanted[index]) & self.matter[index] == 0)
    }

    /// Returns the goal restricted to `squares`.
    fn within(self, squares: &Table) -> Self {
        Self {
            matter: combined(Operation::And, &self.matter, squares),
            ..self
        }
    }

    /// Returns the goal restricted to all but `squares`.
    fn without(self, squares: &Table) -> Self {
        Self {
            matter: combined(Operation::AndNot, &self.matter, squares),
            ..self
        }
    }

    /// Returns the goal's entropy in bits, as an estimate of how many gates it will take.
    fn difficulty(&self) -> f64 {
        let (all, set) = (
            f64::from(ones(&self.matter)),
            f64::from(ones(&self.within(&self.wanted).matter)),
        );
        [set, all - set]
            .into_iter()
            .filter(|&part| part > 0.0)
            .map(|part| part * (all / part).log2())
            .sum()
    }
}

/// A constant, or the number of an input or of a gate's output.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Signal {
    Constant(bool),
    Wire(usize),
}

/// The state of one search, which only ever adds gates.
struct Search {
    /// The truth table of each signal: first the inputs, and then the gates.
    tables: Vec<Table>,
    gates: Vec<Gate>,
    /// The number of signals, from the first on, that a split may use.
    splitters: usize,
    seed: u64,
}

/// Returns the gates of the smallest circuit that any search finds, and the signal whose truth
/// table is `table`. The table must not be constant.
///
/// If `is_given_counts`, the bits of the [`counts`] are further inputs.
pub(super) fn smallest(table: Table, is_given_counts: bool) -> (Vec<Gate>, usize) {
    let attempt = |seed: u64| {
        let mut search = Search::new(seed, is_given_counts);
        let Signal::Wire(result) = search.solve(Goal {
            wanted: table,
            matter: [u64::MAX; 8],
        }) else {
            unreachable!("a constant rule is Life-like")
        };
        assert_eq!(search.tables[result], table);
        (search.gates_needed_for(result), result)
    };
    let attempts: Vec<_> = (0..TRIES).into_par_iter().map(attempt).collect();
    attempts
        .into_iter()
        .min_by_key(|(gates, _)| gates.len())
        .expect("there has been a try")
}

impl Search {
    fn new(seed: u64, is_given_counts: bool) -> Self {
        let table_of_cell = |cell: usize| Square::table(|square| square.0 >> (8 - cell) & 1 == 1);
        let mut search = Self {
            tables: (0..INPUTS).map(table_of_cell).collect(),
            gates: Vec::new(),
            splitters: 0,
            seed,
        };
        if is_given_counts {
            let words: [_; 8] = std::array::from_fn(|word| {
                counts(std::array::from_fn(|cell| search.tables[cell][word]))
            });
            search
                .tables
                .extend((0..COUNTS).map(|bit| words.map(|counts| counts[bit])));
        } else if let Some(corners) = COUNTED_CORNERS[seed as usize % COUNTED_CORNERS.len()] {
            let (edges, corners) = (search.count(&EDGES), search.count(corners));
            search.add(edges, corners);
        }
        Self {
            splitters: search.tables.len(),
            ..search
        }
    }

    /// Builds an adder for two or four cells. Returns the bits of their sum, with the lowest first.
    fn count(&mut self, cells: &[usize]) -> Vec<Signal> {
        if let [cell] = *cells {
            return vec![Signal::Wire(cell)];
        }
        let (first, second) = cells.split_at(cells.len() / 2);
        let (first, second) = (self.count(first), self.count(second));
        self.add(first, second)
    }

    /// Builds a ripple-carry adder, and returns the bits of the sum. `a` must have at least as many
    /// bits as `b`.
    fn add(&mut self, a: Vec<Signal>, b: Vec<Signal>) -> Vec<Signal> {
        let (mut sum, mut carry) = (Vec::new(), Signal::Constant(false));
        for (a, b) in a.into_iter().zip(
            b.into_iter()
                .chain(std::iter::repeat(Signal::Constant(false))),
        ) {
            let (differ, both) = (
                self.gate(Operation::Xor, a, b),
                self.gate(Operation::And, a, b),
            );
            sum.push(self.gate(Operation::Xor, differ, carry));
            let passed_on = self.gate(Operation::And, differ, carry);
            carry = self.gate(Operation::Or, both, passed_on);
        }
        sum.push(carry);
        sum
    }

    fn table(&self, signal: Signal) -> Table {
        match signal {
            Signal::Constant(value) => [if value { u64::MAX } else { 0 }; 8],
            Signal::Wire(wire) => self.tables[wire],
        }
    }

    /// Adds a gate and returns its output, unless an existing signal has the same truth table.
    fn gate(&mut self, operation: Operation, a: Signal, b: Signal) -> Signal {
        let table = combined(operation, &self.table(a), &self.table(b));
        if let Some(known) = self.find_signal(&Goal {
            wanted: table,
            matter: [u64::MAX; 8],
        }) {
            return known;
        }
        // If one input is a constant, the only new signal that can result is the other's inverse.
        let (operation, inputs) = match (a, b) {
            (Signal::Wire(a), Signal::Wire(b)) => (operation, [a, b]),
            (Signal::Wire(wire), _) | (_, Signal::Wire(wire)) => (Operation::Not, [wire; 2]),
            _ => unreachable!("two constants give a constant"),
        };
        self.gates.push(Gate {
            operation,
            inputs,
            output: self.tables.len(),
        });
        self.tables.push(table);
        Signal::Wire(self.tables.len() - 1)
    }

    /// Finds a constant or an existing signal that meets `goal`.
    fn find_signal(&self, goal: &Goal) -> Option<Signal> {
        let mut signals = [false, true]
            .map(Signal::Constant)
            .into_iter()
            .chain((0..self.tables.len()).map(Signal::Wire));
        signals.find(|&signal| {
            let table = self.table(signal);
            goal.is_met(|word| table[word])
        })
    }

    /// Finds a single gate on existing signals that meets `goal`.
    fn find_gate(&self, goal: &Goal) -> Option<(Operation, usize, usize)> {
        // Testing the word with the most squares that matter first rejects most candidates at once.
        let first = (0..8)
            .max_by_key(|&word| goal.matter[word].count_ones())
            .unwrap_or(0);
        for (a, first_table) in self.tables.iter().enumerate() {
            for (b, second_table) in self.tables[..=a].iter().enumerate() {
                let meets = |operation, x: &Table, y: &Table| {
                    (word_of(operation, x[first], y[first]) ^ goal.wanted[first])
                        & goal.matter[first]
                        == 0
                        && goal.is_met(|word| word_of(operation, x[word], y[word]))
                };
                let operations: &[Operation] = if a == b {
                    &[Operation::Not]
                } else {
                    &[
                        Operation::And,
                        Operation::Or,
                        Operation::Xor,
                        Operation::AndNot,
                    ]
                };
                if let Some(&operation) = operations
                    .iter()
                    .find(|&&operation| meets(operation, first_table, second_table))
                {
                    return Some((operation, a, b));
                }
                if a != b && meets(Operation::AndNot, second_table, first_table) {
                    return Some((Operation::AndNot, b, a));
                }
            }
        }
        None
    }

    /// Returns the signal whose two sides have the least difficulty in total. Pseudo-random noise
    /// from the seed scales each total, so that different searches make different choices.
    fn best_split(&self, goal: &Goal) -> usize {
        let cost = |wire: usize| {
            let sides = [
                goal.within(&self.tables[wire]),
                goal.without(&self.tables[wire]),
            ];
            let noise =
                rustc_hash::FxBuildHasher.hash_one((self.seed, self.tables.len(), wire)) % 1000;
            let spread = (self.seed / 4) as f64 * 0.04;
            let difficulty = sides.iter().map(Goal::difficulty).sum::<f64>();
            sides
                .iter()
                .all(|side| ones(&side.matter) > 0)
                .then_some((wire, difficulty * (1.0 + spread * noise as f64 / 1000.0)))
        };
        let costs = (0..self.splitters).filter_map(cost);
        costs
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .expect("squares that need different answers differ in some cell")
            .0
    }

    /// Returns a signal that meets `goal`, after adding any gates that it needs.
    fn solve(&mut self, goal: Goal) -> Signal {
        if let Some(signal) = self.find_signal(&goal) {
            return signal;
        }
        if let Some((operation, a, b)) = self.find_gate(&goal) {
            return self.gate(operation, Signal::Wire(a), Signal::Wire(b));
        }
        let wire = self.best_split(&goal);
        let (split, on, off) = (
            Signal::Wire(wire),
            goal.within(&self.tables[wire]),
            goal.without(&self.tables[wire]),
        );
        // If the goal is constant on one side, a single gate combines that with the other side.
        for (constant, other, operation) in
            [(on, off, Operation::AndNot), (off, on, Operation::And)]
        {
            if constant.is_met(|_| 0) {
                let rest = self.solve(other);
                return self.gate(operation, rest, split);
            }
        }
        if on.is_met(|_| u64::MAX) {
            let rest = self.solve(off);
            return self.gate(Operation::Or, rest, split);
        }
        let (first, second, mask) = if off.difficulty() <= on.difficulty() {
            (off, on, Operation::And)
        } else {
            (on, off, Operation::AndNot)
        };
        let base = self.solve(first);
        let mistakes = self.solve(Goal {
            wanted: combined(Operation::Xor, &goal.wanted, &self.table(base)),
            ..second
        });
        let correction = self.gate(mask, mistakes, split);
        self.gate(Operation::Xor, base, correction)
    }

    /// Returns the gates that `result` depends on. Each comes just before its first use, so that
    /// few values have to be kept at once.
    fn gates_needed_for(&self, result: usize) -> Vec<Gate> {
        fn visit(all: &[Gate], wire: usize, needed: &mut Vec<Gate>) {
            if let Some(&gate) = all.iter().find(|gate| gate.output == wire)
                && !needed.contains(&gate)
            {
                for input in gate.inputs {
                    visit(all, input, needed);
                }
                needed.push(gate);
            }
        }
        let mut needed = Vec::new();
        visit(&self.gates, result, &mut needed);
        needed
    }
}
