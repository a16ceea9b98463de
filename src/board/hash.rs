//! Provides the hash functions behind seeded fills and board hashes. Users keep both seeds and
//! hashes, so the output of this code must never change.

use super::bits::{BitGrid, WORDS_PER_TASK};
use rayon::prelude::*;

/// The increment of the SplitMix64 generator, which is 2^64 divided by the golden ratio.
pub(crate) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Scrambles a word with SplitMix64's output function.
#[inline]
pub(crate) fn mix(mut value: u64) -> u64 {
    value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// Hashes a short sequence.
#[inline]
pub(crate) fn combine(values: impl IntoIterator<Item = u64>) -> u64 {
    values
        .into_iter()
        .fold(0, |hash, value| mix((hash ^ value).wrapping_add(GOLDEN)))
}

/// Hashes a grid. The hash is a sum over the words, so that any split between threads gives the
/// same result. An empty grid gives 0.
pub(super) fn of_grid(grid: &BitGrid) -> u64 {
    let sum = |(chunk, words): (usize, &[u64])| {
        let keys =
            (chunk * WORDS_PER_TASK + 1..).map(|index| mix((index as u64).wrapping_mul(GOLDEN)));
        let terms = words
            .iter()
            .zip(keys)
            .map(|(&word, key)| if word == 0 { 0 } else { mix(word ^ key) });
        terms.fold(0, u64::wrapping_add)
    };
    grid.words()
        .par_chunks(WORDS_PER_TASK)
        .enumerate()
        .map(sum)
        .reduce(|| 0, u64::wrapping_add)
}
