//! Finds where a world starts to repeat. Digests only suggest a cycle; whole boards confirm it.

use super::{Counts, Simulation};
use crate::Result;
use crate::progress::Progress;
use rustc_hash::FxHashMap;

/// "Repeats from generation `start` with period `period`", both as small as they can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cycle {
    pub start: u128,
    pub period: u128,
}

/// The digests seen so far, thinned out so that they take bounded memory.
#[derive(Default)]
pub(crate) struct CycleDetector {
    generations: FxHashMap<u64, u128>,
    /// One digest in 2^this is kept.
    thinning: u32,
    count: u64,
}

impl CycleDetector {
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
            self.generations.retain(|digest, _| digest >> self.thinning & 1 == 0);
            self.thinning += 1;
        }
        None
    }
}

/// Checks, cell for cell, that generation `seen` comes back at `again`, and narrows that to the
/// shortest period and the earliest start from `first` on. `replay` gives the world at a generation.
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
    // It repeats from `start` and not from before `earliest`. The start is usually just before
    // `seen`, so look back in growing strides before halving.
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

/// With repeats. A cofactor with no factor below a million is taken as prime.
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
