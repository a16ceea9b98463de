//! The bottom of HashLife's recursion: 32 x 32 cells by brute force, which costs about one cache miss.

use crate::LifeRule;
use crate::engine::cpu::circuit::{Bits, Circuit, Conway, Polynomial};
use crate::engine::cpu::simd::{InstructionSet, SimdJob, Vector};
use crate::plane::forest::Leaf;

#[derive(Clone, Copy)]
pub(super) struct LeafRule {
    /// `None` for Conway's rule, which has a shorter circuit.
    polynomial: Option<Polynomial>,
    simd: InstructionSet,
}

impl LeafRule {
    pub fn new(rule: LifeRule, simd: InstructionSet) -> Self {
        Self { polynomial: (rule != LifeRule::CONWAY).then(|| Polynomial::new(rule)), simd }
    }

    /// The middle of four leaves after 1 to 8 generations.
    #[inline]
    pub fn future(&self, leaves: [&Leaf; 4], generations: u32) -> Leaf {
        match self.polynomial {
            None => self.simd.run(Patch { leaves, generations, circuit: Conway }),
            Some(circuit) => self.simd.run(Patch { leaves, generations, circuit }),
        }
    }
}

struct Patch<'a, C> {
    leaves: [&'a Leaf; 4],
    generations: u32,
    circuit: C,
}

impl<C: Circuit> SimdJob for Patch<'_, C> {
    type Output = Leaf;

    /// The compiler vectorises these loops by itself, for the instruction set that they are compiled at.
    ///
    /// Column `k` of `rows` holds rows 4k to 4k + 3, so most of a row's neighbours are in the same lane.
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
                    [ones[row + 1][lane], twos[row + 1][lane]] = Bits::add(cells << 1, cells >> 1, cells);
                }
            }
            // The rim is wrong, and its errors do not reach the middle in time.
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
