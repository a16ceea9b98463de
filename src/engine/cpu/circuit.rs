//! A Life-like rule as logic gates, which compute as many cells at once as their words have bits.

use crate::LifeRule;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A word of cells.
pub(crate) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// The ones and the twos of `a + b + c`.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        [a ^ b ^ c, a & b | (a ^ b) & c]
    }
}

impl Bits for u32 {}
impl Bits for u64 {}

/// The three bits of the sum of two rows' sums. It serves the row above them and the row below.
#[inline(always)]
pub(crate) fn add_rows<B: Bits>([a_ones, a_twos]: [B; 2], [b_ones, b_twos]: [B; 2]) -> [B; 3] {
    let [twos, fours] = B::add(a_twos, b_twos, a_ones & b_ones);
    [a_ones ^ b_ones, twos, fours]
}

pub(crate) trait Circuit: Copy + Send + Sync {
    /// The next state of `middle`, whose 3 x 3 square totals `pair + row`, each given by its bits from the lowest.
    fn next<B: Bits>(self, pair: [B; 3], row: [B; 2], middle: B) -> B;
}

#[derive(Clone, Copy)]
pub(crate) struct Conway;

impl Circuit for Conway {
    /// A total of 3, or of 4 with the middle alive.
    #[inline(always)]
    fn next<B: Bits>(self, [ones, twos, fours]: [B; 3], [row_ones, row_twos]: [B; 2], middle: B) -> B {
        // With any ones, exactly one two must join them; with none, the rest must make four.
        let twos_fit = !((ones | row_ones) ^ twos ^ row_twos);
        (ones ^ row_ones | middle) & twos_fit & (fours ^ (twos | row_twos))
    }
}

/// Any rule, as its [`LifeRule::polynomial`].
#[derive(Clone, Copy)]
pub(crate) struct Polynomial([u8; 10]);

impl Polynomial {
    pub fn new(rule: LifeRule) -> Self {
        Self(rule.polynomial())
    }
}

impl Circuit for Polynomial {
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
