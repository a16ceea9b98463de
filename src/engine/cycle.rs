//! Finds the generation from which a world repeats, and its period, for the command line and the
//! window. `CycleDetector` watches digests (hashes of the cells), which can only suggest a cycle.
//! `confirm` then checks the candidate by comparing whole boards.

use super::{Counts, Simulation};
use crate::Result;
use crate::progress::Progress;
use rustc_hash::FxHashMap;

/// A world's repetition from generation `start` with period `period`. Both numbers are as small as
/// they can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cycle {
    pub start: u128,
    pub period: u128,
}

/// The digests seen so far, thinned out so that they take bounded memory.
#[derive(Default)]
pub(crate) struct CycleDetector {
    /// The generation in which each kept digest was seen.
    generations: FxHashMap<u64, u128>,
    /// One new digest in 2^`thinning` is kept.
    thinning: u32,
    /// The number of unrecognised digests so far, whether they were kept or not.
    count: u64,
}

impl CycleDetector {
    /// The number of kept digests at which about half of them are dropped.
    const CAPACITY: usize = 1 << 18;

    /// Notes a generation, and returns an earlier one that seems to have the same cells.
    pub fn record(&mut self, counts: Counts, generation: u128) -> Option<u128> {
        if let Some(&earlier) = self.generations.get(&counts.digest) {
            return (earlier < generation).then_some(earlier);
        }
        if self.count.trailing_zeros() >= self.thinning {
            self.generations.insert(counts.digest, generation);
        }
        self.count += 1;
        if self.generations.len() >= Self::CAPACITY {
            self.generations
                .retain(|digest, _| digest >> self.thinning & 1 == 0);
            self.thinning += 1;
        }
        None
    }
}

/// Checks, cell for cell, that generation `seen` comes back at generation `again`, and returns
/// `None` if it does not. Otherwise narrows the cycle to the shortest period and the earliest start
/// from `first` on. The `replay` callback returns the world at a given generation.
pub(crate) fn confirm(
    first: u128,
    seen: u128,
    again: u128,
    progress: &Progress,
    mut replay: impl FnMut(u128) -> Result<Simulation>,
) -> Result<Option<Cycle>> {
    let mut repeats = |generation: u128, period: u128| {
        let mut simulation = replay(generation)?;
        let before = simulation.store().cells(progress)?;
        simulation.advance_with_progress(period, progress)?;
        Ok::<bool, crate::Error>(simulation.store().cells(progress)? == before)
    };
    let mut period = again - seen;
    if !repeats(seen, period)? {
        return Ok(None);
    }
    for factor in prime_factors(period) {
        if repeats(seen, period / factor)? {
            period /= factor;
        }
    }
    // The world repeats from `start`, and does not repeat from before `earliest`. The true start is
    // usually just before `seen`, so the search looks back in growing strides before it bisects.
    let (mut earliest, mut start, mut stride) = (first, seen, 1);
    while earliest < start {
        let probe = start.saturating_sub(stride).max(earliest.midpoint(start));
        if repeats(probe, period)? {
            (start, stride) = (probe, stride.saturating_mul(4));
        } else {
            earliest = probe + 1;
        }
    }
    Ok(Some(Cycle { start, period }))
}

/// Returns the prime factors of `number`, each as often as it divides. A cofactor with no factor
/// below 2^20 is taken as prime.
fn prime_factors(mut number: u128) -> Vec<u128> {
    let (mut factors, mut divisor) = (Vec::new(), 2);
    while divisor * divisor <= number && divisor < 1 << 20 {
        if number.is_multiple_of(divisor) {
            factors.push(divisor);
            number /= divisor;
        } else {
            divisor += 1;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}
