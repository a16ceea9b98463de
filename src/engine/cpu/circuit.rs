//! A Life-like rule as logic gates, which compute as many cells at once as their words have bits.

use crate::LifeRule;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A word of cells.
pub(crate) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// The ones and the twos of `a + b + c`. Sums that share `a` and `b` share their first gates.
    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        [a ^ b ^ c, a & b | (a ^ b) & c]
    }
}

impl Bits for u32 {}
impl Bits for u64 {}

pub(crate) trait Circuit: Copy + Send + Sync {
    /// The next state of `middle`, where its 3 x 3 square totals `ones + 2 * (carry + twos) + 4 * fours`.
    fn decide<B: Bits>(self, ones: B, carry: B, twos: B, fours: B, middle: B) -> B;

    /// The next state of `middle`, from the sums of three cells across in its row and the two beside it.
    #[inline(always)]
    fn next<B: Bits>(self, [a, b, c]: [[B; 2]; 3], middle: B) -> B {
        let ([ones, carry], [twos, fours]) = (B::add(a[0], b[0], c[0]), B::add(a[1], b[1], c[1]));
        self.decide(ones, carry, twos, fours, middle)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Conway;

impl Circuit for Conway {
    /// A total of 3, or of 4 with the middle alive.
    #[inline(always)]
    fn decide<B: Bits>(self, ones: B, carry: B, twos: B, fours: B, middle: B) -> B {
        (ones | middle) & !(ones ^ carry ^ twos) & ((carry | twos) ^ fours)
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
    fn decide<B: Bits>(self, ones: B, carry: B, twos: B, fours: B, middle: B) -> B {
        // Looking a coefficient up costs a load, where computing it would cost two gates.
        let functions = [middle & !middle, !middle, middle, middle | !middle];
        let term = |index: usize| functions[usize::from(self.0[index] & 3)];
        let (bit1, bit2, bit3) = (carry ^ twos, fours ^ carry & twos, carry & twos & fours);
        let low = term(0) ^ ones & term(1) ^ bit1 & (term(2) ^ ones & term(3));
        let high = term(4) ^ ones & term(5) ^ bit1 & (term(6) ^ ones & term(7));
        low ^ bit2 & high ^ bit3 & (term(8) ^ ones & term(9))
    }
}
