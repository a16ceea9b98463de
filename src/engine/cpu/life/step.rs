//! The inner loop of the CPU Life kernel, which computes one generation of some rows. A row is four
//! vectors of interleaved words: word `k` holds the cells at 4i + k. So a cell's horizontal
//! neighbours are the same bit of the adjacent words, and only words 0 and 3 need a shifted
//! neighbour.

use crate::engine::cpu::circuit::{Bits, Circuit, run_gates};
use crate::engine::cpu::simd::Vector;
use crate::rule::gates::Gates;

/// The number of rows that go through a list of gates together. Their words take 12 of AVX2's 16
/// registers.
const GATE_ROWS: usize = 3;

/// A rule in a form that the kernel can run: either a fixed `Circuit` or a list of `Gates`.
pub(super) trait Stepper: Copy + Send + Sync {
    /// Returns the number of vectors of scratch memory that `step` needs in `spare`.
    fn spare_vectors(self) -> usize {
        0
    }

    /// Writes the next generation to `target`, which has an even number of rows. `source` starts a
    /// row above `target`, and extends at least a row below it.
    fn step<V: Vector>(self, source: &[[V; 4]], target: &mut [[V; 4]], spare: &mut [V]);
}

impl<C: Circuit> Stepper for C {
    #[inline(always)]
    fn step<V: Vector>(self, source: &[[V; 4]], target: &mut [[V; 4]], _: &mut [V]) {
        walk_down::<V, 0>(source, target, self);
        walk_down::<V, 2>(source, target, self);
    }
}

impl Stepper for &Gates {
    fn spare_vectors(self) -> usize {
        self.slots * 4 * GATE_ROWS
    }

    #[inline(always)]
    fn step<V: Vector>(self, source: &[[V; 4]], target: &mut [[V; 4]], spare: &mut [V]) {
        let slots = spare.as_chunks_mut::<{ 4 * GATE_ROWS }>().0;
        for (chunk, target) in target.chunks_mut(GATE_ROWS).enumerate() {
            for (above, [west, middle, east]) in
                slots.as_chunks_mut::<3>().0[..3].iter_mut().enumerate()
            {
                let (west, middle, east) = (
                    west.as_chunks_mut::<4>().0,
                    middle.as_chunks_mut::<4>().0,
                    east.as_chunks_mut::<4>().0,
                );
                for (y, &[a, b, c, d]) in source[chunk * GATE_ROWS + above..][..target.len()]
                    .iter()
                    .enumerate()
                {
                    west[y] = [d.shifted_up(), a, b, c];
                    middle[y] = [a, b, c, d];
                    east[y] = [b, c, d, a.shifted_down()];
                }
            }
            let next = run_gates(self, slots);
            for (target, next) in target.iter_mut().zip(next.as_chunks::<4>().0) {
                *target = *next;
            }
        }
    }
}

/// Returns, for words `FIRST` and `FIRST + 1`, the sum of each cell and its two horizontal
/// neighbours. Both sums include the same two words, so they can share that addition.
#[inline(always)]
fn sum_across<V: Vector, const FIRST: usize>(row: &[V; 4]) -> [[V; 2]; 2] {
    let (west, east) = if FIRST == 0 {
        (row[3].shifted_up(), row[2])
    } else {
        (row[1], row[0].shifted_down())
    };
    [
        Bits::add(row[FIRST], row[FIRST + 1], west),
        Bits::add(row[FIRST], row[FIRST + 1], east),
    ]
}

/// Computes words `FIRST` and `FIRST + 1` of every row, since there are registers for only two of
/// the four words. It takes two rows at a time, because both need the sum of those two rows.
#[inline(always)]
fn walk_down<V: Vector, const FIRST: usize>(
    source: &[[V; 4]],
    target: &mut [[V; 4]],
    circuit: impl Circuit,
) {
    let (source, target) = (&source[..target.len() + 2], target.as_chunks_mut::<2>().0);
    let (mut above, mut level) = (
        sum_across::<V, FIRST>(&source[0]),
        sum_across::<V, FIRST>(&source[1]),
    );
    for (pair, target) in target.iter_mut().enumerate() {
        let [middle, next, last] = source[2 * pair + 1..]
            .first_chunk()
            .expect("the source is two rows longer");
        let below = sum_across::<V, FIRST>(next);
        let shared = [
            circuit.pair(level[0], below[0]),
            circuit.pair(level[1], below[1]),
        ];
        target[0][FIRST] = circuit.next(shared[0], above[0], middle[FIRST]);
        target[0][FIRST + 1] = circuit.next(shared[1], above[1], middle[FIRST + 1]);
        let further = sum_across::<V, FIRST>(last);
        target[1][FIRST] = circuit.next(shared[0], further[0], next[FIRST]);
        target[1][FIRST + 1] = circuit.next(shared[1], further[1], next[FIRST + 1]);
        above = below;
        level = further;
    }
}
