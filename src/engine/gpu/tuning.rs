//! The Life kernel's constants, and the short search that fits them to an adapter.

use crate::engine::Fuse;
use crate::gpu::{Gpu, Layout};
use crate::{LifeRule, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tuning {
    /// Invocations in a workgroup.
    pub workgroup: u32,
    /// Texels across and rows down that an invocation computes.
    pub span: u32,
    pub rows: u32,
    /// Pairs of rows in each turn of its loop.
    pub pairs: u32,
    /// Generations in a pass.
    pub depth: u32,
}

/// Invocations that it takes to keep a large chip busy, and a software driver's threads.
const HARDWARE_INVOCATIONS: u32 = 1 << 16;
const SOFTWARE_INVOCATIONS: u32 = 1 << 8;

/// From this many cells on, a board repays kernels that are slow to compile.
pub(super) const LARGE_BOARD: u64 = 1 << 23;

impl std::fmt::Display for Tuning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "fuse {}, {} x {} texels, groups of {}", self.depth, self.span, self.rows, self.workgroup)
    }
}

impl Tuning {
    /// A start that needs no measuring.
    pub fn guess(gpu: &Gpu, layout: Layout, rule: LifeRule, fuse: Fuse) -> Self {
        let is_large = layout.size.area() >= LARGE_BOARD;
        let depth = match fuse {
            Fuse::Off => 1,
            // An odd depth, unlike an even one, can take turns with single generations and wake nothing.
            Fuse::Auto if !gpu.is_software() => 3,
            Fuse::Auto if is_large => 15,
            Fuse::Auto => 7,
            Fuse::Depth(depth) => depth,
        };
        // Registers are scarce on a chip. In software, loads are slow, and so is carrying state round a loop.
        let (span, invocations) = match gpu.is_software() {
            true if layout.stride >= 4 && depth == 1 && rule == LifeRule::CONWAY => (4, SOFTWARE_INVOCATIONS),
            true if layout.stride >= 2 && depth <= 8 => (2, SOFTWARE_INVOCATIONS),
            true => (1, SOFTWARE_INVOCATIONS),
            false => (1, HARDWARE_INVOCATIONS),
        };
        let pairs = if gpu.is_software() && is_large && depth > 2 { 2 } else { 1 };
        // A walk starts `depth` rows early and ends as many late, so a longer one wastes less.
        let rows = (layout.invocations(span, 1) / invocations).clamp(8 * depth, 128 * depth.min(4));
        Self { workgroup: super::WORKGROUP, span, rows: 1 << rows.ilog2(), pairs, depth }
    }

    /// For walking the tiles that can sleep, one each. They are a texel wide.
    pub fn for_tiles(self) -> Self {
        Self { span: 1, rows: (8 * self.depth).next_power_of_two().max(32), ..self }
    }

    /// For a few generations in the same walks.
    pub fn shallow(self, depth: u32) -> Self {
        Self { depth, pairs: 1, ..self }
    }

    /// Doubles or halves one constant at a time for as long as `seconds_per_generation` improves.
    pub fn search(
        self,
        may_change_depth: bool,
        mut seconds_per_generation: impl FnMut(Self) -> Result<f64>,
    ) -> Result<Self> {
        // With what doubling adds, which keeps a depth odd.
        type Knob = (fn(&mut Tuning) -> &mut u32, std::ops::RangeInclusive<u32>, u32);
        let knobs: [Knob; 4] = [
            (|tuning| &mut tuning.depth, 3..=Fuse::MAX_DEPTH, 1),
            (|tuning| &mut tuning.span, 1..=4, 0),
            (|tuning| &mut tuning.rows, 4..=1024, 0),
            (|tuning| &mut tuning.workgroup, 32..=256, 0),
        ];
        // Beyond this a kernel takes long to compile, and no chip has the registers for it.
        let is_compact = |tuning: Self| tuning.span * tuning.depth <= 16;
        let (mut best, mut least) = (self, seconds_per_generation(self)?);
        for (knob, range, odd) in knobs.into_iter().skip(usize::from(!may_change_depth)) {
            let start = best;
            for goes_up in [true, false] {
                loop {
                    let mut candidate = best;
                    let value = *knob(&mut candidate);
                    let value = if goes_up { 2 * value + odd } else { value / 2 };
                    *knob(&mut candidate) = value;
                    let seconds = if range.contains(&value) && is_compact(candidate) {
                        seconds_per_generation(candidate)?
                    } else {
                        f64::INFINITY
                    };
                    // A smaller gain is likely noise.
                    if seconds > least * 0.96 {
                        break;
                    }
                    (best, least) = (candidate, seconds);
                }
                if best != start {
                    break;
                }
            }
        }
        Ok(best)
    }
}
