//! Counts a cell's live neighbours with a fixed adder circuit. Most of the gates of a nearly
//! totalistic rule would otherwise be spent on these counts.
//!
//! The CPU runs this function as compiled code, which is three times as fast as interpreting the
//! same gates. The rule's own circuit then takes the bits of the counts as further inputs.

use super::INPUTS;
use std::ops::{BitAnd, BitOr, BitXor};

/// The number of signals that [`counts`] returns.
pub(crate) const COUNTS: usize = 10;
/// The time that [`counts`] takes, measured in interpreted gates.
pub(super) const COST: usize = 14;

/// Returns three counts of live cells in binary, each with its lowest bit first: the four
/// orthogonal neighbours (3 bits), the four diagonal ones (3 bits), and all eight (4 bits).
#[inline(always)]
pub(crate) fn counts<B>([nw, north, ne, west, _, east, sw, south, se]: [B; INPUTS]) -> [B; COUNTS]
where
    B: Copy + BitAnd<Output = B> + BitOr<Output = B> + BitXor<Output = B>,
{
    let (sides, corners) = (of_four(north, south, west, east), of_four(nw, ne, sw, se));
    let (ones_carry, twos_differ) = (sides[0] & corners[0], sides[1] ^ corners[1]);
    let fours = sides[2] ^ corners[2] | sides[1] & corners[1] | twos_differ & ones_carry;
    let all = [
        sides[0] ^ corners[0],
        twos_differ ^ ones_carry,
        fours,
        sides[2] & corners[2],
    ];
    [
        sides[0], sides[1], sides[2], corners[0], corners[1], corners[2], all[0], all[1], all[2],
        all[3],
    ]
}

/// Returns the sum of four one-bit inputs in binary, with the lowest bit first.
#[inline(always)]
fn of_four<B: Copy + BitAnd<Output = B> + BitXor<Output = B>>(a: B, b: B, c: B, d: B) -> [B; 3] {
    [
        a ^ b ^ (c ^ d),
        a & b ^ c & d ^ (a ^ b) & (c ^ d),
        a & b & (c & d),
    ]
}
