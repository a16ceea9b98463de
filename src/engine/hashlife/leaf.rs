//! The base case of HashLife's recursion: computes a square of 32 x 32 cells, which is four leaves,
//! by brute force with the CPU engine's circuits. That costs about as much as one cache miss.

use crate::engine::cpu::circuit::{Bits, Circuit, Conway, Logic, Seeds, run_gates};
use crate::engine::cpu::simd::{InstructionSet, SimdJob, Vector};
use crate::plane::forest::Leaf;
use crate::rule::TwoStateRule;
use crate::rule::gates::Gates;

/// A two-state rule, with the instruction set at which it is run on leaves.
pub(super) struct LeafRule {
    logic: Logic,
    simd: InstructionSet,
}

impl LeafRule {
    pub fn new(rule: TwoStateRule, simd: InstructionSet) -> Self {
        Self {
            logic: Logic::new(rule),
            simd,
        }
    }

    /// Returns the middle 16 x 16 cells of four leaves after 1 to 8 generations.
    #[inline]
    pub fn future(&self, leaves: [&Leaf; 4], generations: u32) -> Leaf {
        match &self.logic {
            Logic::Conway => self.simd.run(Patch {
                leaves,
                generations,
                circuit: Conway,
            }),
            Logic::Seeds => self.simd.run(Patch {
                leaves,
                generations,
                circuit: Seeds,
            }),
            &Logic::Polynomial(circuit) => self.simd.run(Patch {
                leaves,
                generations,
                circuit,
            }),
            Logic::Gates(gates) => self.simd.run(Patch {
                leaves,
                generations,
                circuit: &**gates,
            }),
        }
    }
}

/// The SIMD job that advances four leaves, given as north-west, north-east, south-west and
/// south-east.
struct Patch<'a, C> {
    leaves: [&'a Leaf; 4],
    generations: u32,
    circuit: C,
}

impl<C: Circuit> SimdJob for Patch<'_, C> {
    type Output = Leaf;

    /// The compiler vectorises these loops by itself, for the instruction set that they are
    /// compiled for.
    ///
    /// Lane `k` of `rows` holds rows 4k to 4k + 3, so most of a row's neighbours are in the same
    /// lane.
    #[inline(always)]
    fn run<V: Vector>(self) -> Leaf {
        let [nw, ne, sw, se] = self.leaves;
        let mut rows = [[0u32; 8]; 4];
        for y in 0..16 {
            rows[y % 4][y / 4] = u32::from(nw[y]) | u32::from(ne[y]) << 16;
            rows[y % 4][y / 4 + 4] = u32::from(sw[y]) | u32::from(se[y]) << 16;
        }
        for _ in 0..self.generations {
            let (mut ones, mut twos) = ([[0; 8]; 6], [[0; 8]; 6]);
            for row in 0..4 {
                for lane in 0..8 {
                    let cells = rows[row][lane];
                    [ones[row + 1][lane], twos[row + 1][lane]] =
                        Bits::add(cells << 1, cells >> 1, cells);
                }
            }
            // The outermost cells come out wrong, but their errors do not reach the middle in time.
            for lane in 0..8 {
                (ones[0][lane], twos[0][lane]) = (ones[4][(lane + 7) % 8], twos[4][(lane + 7) % 8]);
                (ones[5][lane], twos[5][lane]) = (ones[1][(lane + 1) % 8], twos[1][(lane + 1) % 8]);
            }
            for row in [0, 2] {
                for lane in 0..8 {
                    let sums = |below: usize| [ones[row + below][lane], twos[row + below][lane]];
                    let pair = self.circuit.pair(sums(1), sums(2));
                    rows[row][lane] = self.circuit.next(pair, sums(0), rows[row][lane]);
                    rows[row + 1][lane] = self.circuit.next(pair, sums(3), rows[row + 1][lane]);
                }
            }
        }
        let mut middle = [0; 16];
        for (y, row) in middle.iter_mut().enumerate() {
            *row = (rows[y % 4][y / 4 + 2] >> 8) as u16;
        }
        middle
    }
}

impl SimdJob for Patch<'_, &Gates> {
    type Output = Leaf;

    #[inline(always)]
    fn run<V: Vector>(self) -> Leaf {
        let [nw, ne, sw, se] = self.leaves;
        let joined =
            |west: &Leaf, east: &Leaf, y: usize| u32::from(west[y]) | u32::from(east[y]) << 16;
        // There is an extra row at each end. Its cells are wrong, but the errors do not reach the
        // middle in time.
        let mut rows = [0u32; 34];
        for y in 0..16 {
            rows[y + 1] = joined(nw, ne, y);
            rows[y + 17] = joined(sw, se, y);
        }
        let mut slots = vec![[0u32; 32]; self.circuit.slots];
        for _ in 0..self.generations {
            for (above, [west, middle, east]) in
                slots.as_chunks_mut::<3>().0[..3].iter_mut().enumerate()
            {
                middle.copy_from_slice(&rows[above..above + 32]);
                *west = middle.map(|cells| cells << 1);
                *east = middle.map(|cells| cells >> 1);
            }
            rows[1..33].copy_from_slice(&run_gates(self.circuit, &mut slots));
        }
        std::array::from_fn(|y| (rows[y + 9] >> 8) as u16)
    }
}
