//! The counts of a cell's neighbours, which most of the circuit of a nearly totalistic rule would be spent on.
//!
//! A processor computes them in code of their own, which is three times as quick as stepping through gates.

use super::INPUTS;
use std::ops::{BitAnd, BitOr, BitXor};

pub(crate) const COUNTS: usize = 10;
/// What they cost, in gates that are stepped through.
pub(super) const COST: usize = 14;

/// The bits of the number of live cells beside the middle one, of those at its corners, and of all eight.
#[inline(always)]
pub(crate) fn counts<B>([nw, north, ne, west, _, east, sw, south, se]: [B; INPUTS]) -> [B; COUNTS]
where
    B: Copy + BitAnd<Output = B> + BitOr<Output = B> + BitXor<Output = B>,
{
    let (sides, corners) = (of_four(north, south, west, east), of_four(nw, ne, sw, se));
    let (ones_carry, twos_differ) = (sides[0] & corners[0], sides[1] ^ corners[1]);
    let fours = sides[2] ^ corners[2] | sides[1] & corners[1] | twos_differ & ones_carry;
    let all = [sides[0] ^ corners[0], twos_differ ^ ones_carry, fours, sides[2] & corners[2]];
    [sides[0], sides[1], sides[2], corners[0], corners[1], corners[2], all[0], all[1], all[2], all[3]]
}

#[inline(always)]
fn of_four<B: Copy + BitAnd<Output = B> + BitXor<Output = B>>(a: B, b: B, c: B, d: B) -> [B; 3] {
    [a ^ b ^ (c ^ d), a & b ^ c & d ^ (a ^ b) & (c ^ d), a & b & (c & d)]
}
