//! Two-state rules as logic gates, which compute as many cells at once as their words have bits.
//! The CPU Life kernel, HashLife's leaves, the census and the soup search all use them.
//!
//! A Life-like rule is a `Circuit`, which is compiled into the kernel and works on the *total* of a
//! cell's 3 x 3 square, the cell included. Sums are bit-sliced: one word holds the *ones* bit of
//! every cell's sum, and another the *twos* bit. Any other rule is a list of `Gates`, which
//! `run_gates` interprets.

use crate::LifeRule;
use crate::rule::TwoStateRule;
use crate::rule::gates::{Action, COUNTS, Gates, INPUTS, Step, counts};
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::Arc;

/// `X`, `Y` and `Z` are the truth tables of a gate's three inputs. A bitwise formula in them
/// evaluates to the truth table of that formula.
pub(super) const X: i32 = 0b1111_0000;
pub(super) const Y: i32 = 0b1100_1100;
pub(super) const Z: i32 = 0b1010_1010;

/// A word or a SIMD vector with one cell in each bit.
pub(crate) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Whether [`Self::gate`] is one instruction.
    const HAS_GATES_OF_THREE: bool = false;

    /// Computes any function of three inputs. `TABLE` is its truth table, written as a formula in
    /// [`X`], [`Y`] and [`Z`].
    #[inline(always)]
    fn gate<const TABLE: i32>(x: Self, y: Self, z: Self) -> Self {
        let input =
            |word: Self, table: i32, row: i32| if table >> row & 1 == 1 { word } else { !word };
        let true_rows = (0..8).filter(|row| TABLE >> row & 1 == 1);
        true_rows.fold(x & !x, |any, row| {
            any | input(x, X, row) & input(y, Y, row) & input(z, Z, row)
        })
    }

    /// Returns the ones and the twos of `a + b + c`, as a full adder does.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        [a ^ b ^ c, a & b | (a ^ b) & c]
    }
}

impl Bits for u32 {}
impl Bits for u64 {}
impl Bits for u128 {}

/// A Life-like rule as a fixed circuit. Each row of a cell's square is given as the ones and the
/// twos of the sum of its three cells.
pub(crate) trait Circuit: Copy + Send + Sync {
    /// Adds two adjacent rows, in a form that only `next` reads. The sum is used twice: once with
    /// the row above the pair, and once with the row below.
    fn pair<B: Bits>(self, upper: [B; 2], lower: [B; 2]) -> [B; 3];

    /// Returns the next state of `middle`, a cell in one of the pair's rows whose 3 x 3 square
    /// totals `pair + row`.
    fn next<B: Bits>(self, pair: [B; 3], row: [B; 2], middle: B) -> B;
}

/// The circuit of Conway's Life. A cell lives if half its square's total, rounded up, is 2, and
/// either that total is odd or the cell is alive.
#[derive(Clone, Copy)]
pub(crate) struct Conway;

impl Circuit for Conway {
    /// Returns whether the sum is odd, whether its half (rounded up) is odd, and whether that half
    /// is 1 or 2.
    #[inline(always)]
    fn pair<B: Bits>(self, upper: [B; 2], lower: [B; 2]) -> [B; 3] {
        if B::HAS_GATES_OF_THREE {
            return ConwayByThrees.pair(upper, lower);
        }
        let ([upper_ones, upper_twos], [lower_ones, lower_twos]) = (upper, lower);
        let (any_ones, twos_differ) = (upper_ones | lower_ones, upper_twos ^ lower_twos);
        [
            upper_ones ^ lower_ones,
            twos_differ ^ any_ones,
            twos_differ | lower_twos ^ any_ones,
        ]
    }

    #[inline(always)]
    fn next<B: Bits>(self, pair: [B; 3], row: [B; 2], middle: B) -> B {
        if B::HAS_GATES_OF_THREE {
            return ConwayByThrees.next(pair, row, middle);
        }
        let ([is_odd, half_is_odd, half_is_1_or_2], [ones, twos]) = (pair, row);
        let rounds_up = ones & !is_odd;
        let half_is_even = !(half_is_odd ^ rounds_up ^ twos);
        (is_odd ^ ones | middle) & half_is_even & (half_is_1_or_2 ^ rounds_up & twos)
    }
}

/// The circuit of Conway's Life for processors with gates of three inputs, of which it takes eight
/// per word. The square's total is `2 * (half + twos) + ones - is_odd`.
#[derive(Clone, Copy)]
struct ConwayByThrees;

impl Circuit for ConwayByThrees {
    /// Returns whether the sum is odd, whether its half (rounded up) is odd, and whether that half
    /// is 2 or more.
    #[inline(always)]
    fn pair<B: Bits>(
        self,
        [upper_ones, upper_twos]: [B; 2],
        [lower_ones, lower_twos]: [B; 2],
    ) -> [B; 3] {
        let half_is_odd =
            B::gate::<{ X ^ (Y | Z) }>(upper_twos ^ lower_twos, upper_ones, lower_ones);
        let half_is_large =
            B::gate::<{ X & Y | (X | Y) & !Z }>(upper_twos, lower_twos, half_is_odd);
        [upper_ones ^ lower_ones, half_is_odd, half_is_large]
    }

    #[inline(always)]
    fn next<B: Bits>(
        self,
        [is_odd, half_is_odd, half_is_large]: [B; 3],
        [ones, twos]: [B; 2],
        middle: B,
    ) -> B {
        // The numbers in these three names are values of `half + twos`. At 0 the middle is dead and
        // the pair's sum is even, so `lives_at_2` is false.
        let is_neither_0_nor_2 = B::gate::<{ (X ^ Y) | Y & Z }>(twos, half_is_odd, half_is_large);
        let lives_at_2 = B::gate::<{ X & Y | (X | Y) & !Z }>(middle, is_odd, ones);
        let lives_otherwise = B::gate::<{ X & !Y & !Z }>(ones, is_odd, half_is_large);
        B::gate::<{ X & Y | !X & Z }>(is_neither_0_nor_2, lives_otherwise, lives_at_2)
    }
}

/// The circuit of Seeds (B2/S), which also computes the live cells of Brian's Brain. A cell lives
/// if the total is even, half of it is 1, and the cell is dead.
#[derive(Clone, Copy)]
pub(crate) struct Seeds;

impl Circuit for Seeds {
    /// Returns whether the sum is odd, whether its half (rounded up) is above 0, and whether that
    /// half is 1.
    #[inline(always)]
    fn pair<B: Bits>(
        self,
        [upper_ones, upper_twos]: [B; 2],
        [lower_ones, lower_twos]: [B; 2],
    ) -> [B; 3] {
        let any_ones = upper_ones | lower_ones;
        [
            upper_ones ^ lower_ones,
            any_ones | upper_twos | lower_twos,
            (upper_twos ^ lower_twos ^ any_ones) & !(upper_twos & lower_twos),
        ]
    }

    #[inline(always)]
    fn next<B: Bits>(
        self,
        [is_odd, half_is_above_0, half_is_1]: [B; 3],
        [ones, twos]: [B; 2],
        middle: B,
    ) -> B {
        (twos & !half_is_above_0 | half_is_1 & !twos) & !(is_odd ^ ones | middle)
    }
}

/// The circuit of any Life-like rule, which evaluates its [`LifeRule::polynomial`].
#[derive(Clone, Copy)]
pub(crate) struct Polynomial([u8; 10]);

impl Polynomial {
    pub fn new(rule: LifeRule) -> Self {
        Self(rule.polynomial())
    }
}

impl Circuit for Polynomial {
    /// Returns the three bits of the sum, the lowest first.
    #[inline(always)]
    fn pair<B: Bits>(
        self,
        [upper_ones, upper_twos]: [B; 2],
        [lower_ones, lower_twos]: [B; 2],
    ) -> [B; 3] {
        let [twos, fours] = B::add(upper_twos, lower_twos, upper_ones & lower_ones);
        [upper_ones ^ lower_ones, twos, fours]
    }

    #[inline(always)]
    fn next<B: Bits>(self, pair: [B; 3], row: [B; 2], middle: B) -> B {
        // Looking a coefficient up costs a load, where computing it would cost two gates.
        let functions = [middle & !middle, !middle, middle, middle | !middle];
        let term = |index: usize| functions[usize::from(self.0[index] & 3)];
        let [bit1, carry] = B::add(pair[1], row[1], pair[0] & row[0]);
        let (ones, bit2, bit3) = (pair[0] ^ row[0], pair[2] ^ carry, pair[2] & carry);
        let low = term(0) ^ ones & term(1) ^ bit1 & (term(2) ^ ones & term(3));
        let high = term(4) ^ ones & term(5) ^ bit1 & (term(6) ^ ones & term(7));
        low ^ bit2 & high ^ bit3 & (term(8) ^ ones & term(9))
    }
}

/// Interprets a list of gates on `N` words at once, and returns the next states. `slots` must have
/// `circuit.slots` entries, of which the first nine are the cells of the 3 x 3 square in reading
/// order.
///
/// `N` should be as many words as the registers hold, because dispatching a step costs about as
/// much as computing a few words.
#[inline(always)]
pub(crate) fn run_gates<B: Bits, const N: usize>(circuit: &Gates, slots: &mut [[B; N]]) -> [B; N] {
    #[inline(always)]
    fn each<B: Bits, const N: usize>(held: &mut [B; N], other: &[B; N], gate: impl Fn(B, B) -> B) {
        for word in 0..N {
            held[word] = gate(held[word], other[word]);
        }
    }
    if circuit.needs_counts {
        let (cells, rest) = slots
            .split_first_chunk_mut::<INPUTS>()
            .expect("it has as many as it needs");
        let rest = rest
            .first_chunk_mut::<COUNTS>()
            .expect("it has as many as it needs");
        for word in 0..N {
            let mut square = [cells[0][word]; INPUTS];
            for cell in 0..INPUTS {
                square[cell] = cells[cell][word];
            }
            for (slot, count) in rest.iter_mut().zip(counts(square)) {
                slot[word] = count;
            }
        }
    }
    let mut held = slots[0];
    for &Step {
        load,
        action,
        other,
        store,
    } in &circuit.steps
    {
        if let Some(slot) = load {
            held = slots[usize::from(slot)];
        }
        let other = &slots[usize::from(other)];
        match action {
            Action::And => each(&mut held, other, |a, b| a & b),
            Action::Or => each(&mut held, other, |a, b| a | b),
            Action::Xor => each(&mut held, other, |a, b| a ^ b),
            Action::AndNot => each(&mut held, other, |a, b| a & !b),
            Action::NotAnd => each(&mut held, other, |a, b| !a & b),
            Action::Not => each(&mut held, other, |_, b| !b),
        }
        if let Some(slot) = store {
            slots[usize::from(slot)] = held;
        }
    }
    held
}

/// A word of cells in three alignments: their west neighbours, the cells themselves, and their east
/// neighbours.
#[cfg(feature = "app")]
pub(crate) type Row<B> = [B; 3];

/// A two-state rule in the form that runs fastest.
#[derive(Clone)]
pub(crate) enum Logic {
    Conway,
    Seeds,
    Polynomial(Polynomial),
    Gates(Arc<Gates>),
}

impl Logic {
    pub fn new(rule: TwoStateRule) -> Self {
        match rule {
            TwoStateRule::CONWAY => Self::Conway,
            TwoStateRule::Counting(LifeRule {
                birth: 0b100,
                survival: 0,
            }) => Self::Seeds,
            TwoStateRule::Counting(rule) => Self::Polynomial(Polynomial::new(rule)),
            TwoStateRule::Map(rule) => Self::Gates(Gates::of(&rule)),
        }
    }
}

#[cfg(feature = "app")]
impl Logic {
    /// Fills `next` with the next generation of consecutive rows that are not interleaved. `row(0)`
    /// must give the row above the first of them, and `row(next.len() + 1)` the row below the last.
    #[inline(always)]
    pub fn step_rows<B: Bits>(&self, row: impl Fn(usize) -> Row<B>, next: &mut [B]) {
        match self {
            Self::Conway => step_rows_by_circuit(Conway, row, next),
            Self::Seeds => step_rows_by_circuit(Seeds, row, next),
            Self::Polynomial(circuit) => step_rows_by_circuit(*circuit, row, next),
            Self::Gates(gates) => step_rows_by_gates(gates, row, next),
        }
    }
}

/// Takes two rows at a time, because both need the sum of those two rows.
#[cfg(feature = "app")]
#[inline(always)]
fn step_rows_by_circuit<B: Bits>(
    circuit: impl Circuit,
    row: impl Fn(usize) -> Row<B>,
    next: &mut [B],
) {
    #[inline(always)]
    fn summed<B: Bits>([west, middle, east]: Row<B>) -> ([B; 2], B) {
        (B::add(west, middle, east), middle)
    }
    let (mut above, mut upper) = (summed(row(0)).0, summed(row(1)));
    let rows = next.len();
    let (pairs, rest) = next.as_chunks_mut::<2>();
    for (index, next) in pairs.iter_mut().enumerate() {
        let (lower, below) = (summed(row(2 * index + 2)), summed(row(2 * index + 3)));
        let pair = circuit.pair(upper.0, lower.0);
        *next = [
            circuit.next(pair, above, upper.1),
            circuit.next(pair, below.0, lower.1),
        ];
        (above, upper) = (lower.0, below);
    }
    if let [last] = rest {
        let pair = circuit.pair(upper.0, summed(row(rows + 1)).0);
        *last = circuit.next(pair, above, upper.1);
    }
}

#[cfg(feature = "app")]
#[inline(always)]
fn step_rows_by_gates<B: Bits>(gates: &Gates, row: impl Fn(usize) -> Row<B>, next: &mut [B]) {
    /// The number of rows that go through the gates together.
    const ROWS: usize = 10;
    // The slots may start with any cells, since each is written before its value is used.
    let mut slots = vec![[row(0)[0]; ROWS]; gates.slots];
    for (chunk, next) in next.chunks_mut(ROWS).enumerate() {
        for y in 0..next.len() {
            for (above, three) in slots.as_chunks_mut::<3>().0[..3].iter_mut().enumerate() {
                [three[0][y], three[1][y], three[2][y]] = row(chunk * ROWS + y + above);
            }
        }
        next.copy_from_slice(&run_gates(gates, &mut slots)[..next.len()]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The engines use this circuit only on a processor with gates of three inputs, so it is tested
    /// directly.
    #[test]
    fn conway_by_threes_is_right_for_every_square() {
        for square in 0..1u32 << 9 {
            let cell = |index: u32| square >> index & 1;
            let [above, level, below] =
                [0, 3, 6].map(|first| Bits::add(cell(first), cell(first + 1), cell(first + 2)));
            let lives = square.count_ones() == 3 || square.count_ones() == 4 && cell(4) == 1;
            for (pair, row) in [([above, level], below), ([level, below], above)] {
                let next = ConwayByThrees.next(ConwayByThrees.pair(pair[0], pair[1]), row, cell(4));
                assert_eq!(next, u32::from(lives), "{square:09b}");
            }
        }
    }
}
