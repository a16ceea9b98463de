//! The Life kernel's constants, and the short search that fits them to an adapter.

use crate::Result;
use crate::engine::Fuse;
use crate::gpu::{Gpu, Layout};
use crate::rule::{LargerThanLifeRule, Shape, States, Stencil, TwoStateRule};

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
    /// Invocations that hand each other the cells at their sides, by subgroup operations. With 1, each computes a
    /// halo of its own.
    pub lanes: u32,
}

/// What the constants depend on in an adapter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chip {
    pub is_software: bool,
    /// The lanes that every subgroup is sure to have, up to [`FULL_TEAM`]; 1 without subgroups.
    pub lanes: u32,
    /// The most that its compiler gives an invocation.
    pub registers: u32,
    /// Whether it is to run the circuit of a map rule, which is long and keeps more of each row.
    pub runs_gates: bool,
    /// Whether it is to move on the ages of dying cells, whose planes take registers too.
    pub keeps_ages: bool,
}

/// Two lanes of a team are its halo, so a smaller one wastes about as much as a halo word does.
const FULL_TEAM: u32 = 32;
const USUAL_REGISTERS: u32 = 256;
/// The deepest pass whose state fits those, and half of them. `scripts/shader-stats` checks both.
const HARDWARE_DEPTHS: [u32; 2] = [7, 3];
const GATE_DEPTHS: [u32; 2] = [3, 1];
/// From this many cells on, a board repays kernels that are slow to compile.
pub(super) const LARGE_BOARD: u64 = 1 << 23;

impl Chip {
    pub fn of(gpu: &Gpu) -> Self {
        let lanes = if !gpu.device.features().contains(wgpu::Features::SUBGROUP) {
            1
        } else if gpu.info.backend == wgpu::Backend::Metal && gpu.info.name.starts_with("Apple") {
            // wgpu reports the least that any Metal device has.
            FULL_TEAM
        } else {
            gpu.info.subgroup_min_size.min(FULL_TEAM)
        };
        Self::named(&gpu.info.name, gpu.is_software(), lanes)
    }

    pub fn named(adapter_name: &str, is_software: bool, lanes: u32) -> Self {
        // Mesa 22.3, which names RDNA 3 this way, uses only half of its registers.
        let registers = if adapter_name.contains("RADV GFX11") { USUAL_REGISTERS / 2 } else { USUAL_REGISTERS };
        Self { is_software, lanes, registers, runs_gates: false, keeps_ages: false }
    }

    pub fn running(self, rule: Stencil, states: States) -> Self {
        let runs_gates = matches!(rule, Stencil::Near(TwoStateRule::Map(_)));
        Self { runs_gates, keeps_ages: states != States::TWO, ..self }
    }

    fn is_cramped(self) -> bool {
        self.registers < USUAL_REGISTERS
    }

    /// The invocations that it takes to keep a large chip busy, or a software driver's threads.
    pub fn invocations(self) -> u32 {
        if self.is_software { 1 << 8 } else { 1 << 16 }
    }

    fn deepest(self) -> u32 {
        match (self.runs_gates, self.is_software) {
            (true, _) => GATE_DEPTHS[usize::from(self.is_cramped())],
            (false, true) => Fuse::MAX_DEPTH,
            (false, false) => HARDWARE_DEPTHS[usize::from(self.is_cramped())],
        }
    }

    /// The values that a search tries, in the order of [`Tuning::knobs`].
    fn ladders(self) -> [Vec<u32>; 5] {
        let doubling = |least: u32, most: u32| (least.ilog2()..=most.ilog2()).map(|power| 1 << power).collect();
        let mut lanes = vec![1, self.lanes];
        lanes.dedup();
        // An odd depth, unlike an even one, can take turns with single generations and wake nothing.
        [vec![3, 5, 7, 15], lanes, doubling(1, 4), doubling(4, 1024), doubling(32, 256)]
    }
}

impl std::fmt::Display for Tuning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "fuse {}, {} x {} texels, groups of {}", self.depth, self.span, self.rows, self.workgroup)?;
        if self.lanes > 1 {
            write!(f, ", teams of {}", self.lanes)?;
        }
        Ok(())
    }
}

impl Tuning {
    /// A start that needs no measuring.
    pub(super) fn guess(chip: Chip, layout: Layout, rule: Stencil, fuse: Fuse) -> Self {
        if let Stencil::Far(rule) = rule {
            return Self::for_larger_than_life(chip, layout, rule);
        }
        let (chip, is_large) = (chip.running(rule, layout.states), layout.size.area() >= LARGE_BOARD);
        let has_teams = !chip.is_software && chip.lanes == FULL_TEAM && layout.stride >= FULL_TEAM;
        let depth = match fuse {
            Fuse::Off => 1,
            Fuse::Auto if !chip.is_software => 3,
            Fuse::Auto if is_large => 15,
            Fuse::Auto => 7,
            Fuse::Depth(depth) => depth,
        };
        let depth = depth.min(chip.deepest());
        // Registers are scarce on a chip. In software, loads are slow, and so is carrying state round a loop.
        let span = match chip.is_software {
            true if chip.runs_gates => 1,
            true if layout.stride >= 4 && depth == 1 && rule == Stencil::CONWAY => 4,
            true if layout.stride >= 2 && depth <= 8 => 2,
            _ => 1,
        };
        // Going twice round the loop in one turn saves moving the state between registers.
        let pairs = if is_large && depth > 2 && !chip.is_cramped() && !chip.runs_gates { 2 } else { 1 };
        // A single generation waits for memory, which likes whole, aligned rows better than fewer instructions.
        let lanes = if has_teams && depth > 1 { chip.lanes } else { 1 };
        let tuning = Self { workgroup: super::WORKGROUP, span, rows: 128 * depth.min(4), pairs, depth, lanes };
        tuning.filling(chip, layout)
    }

    fn for_larger_than_life(chip: Chip, layout: Layout, rule: LargerThanLifeRule) -> Self {
        // A square's walk starts two ranges early, so it must be long, even if that leaves a software driver only a
        // few vectors' worth of them. Any other shape has all its rows to add for each row of the walk.
        let (workgroup, invocations, longest) =
            if chip.is_software { (8, 16, 1024) } else { (super::WORKGROUP, chip.invocations(), 256) };
        let wanted =
            if rule.shape == Shape::Square { (8 * rule.range).next_power_of_two().max(128) } else { 256 / rule.range };
        let rows = wanted.min((layout.invocations(1, 1) / invocations).max(8)).clamp(4, longest);
        Self { workgroup, span: 1, rows: 1 << rows.ilog2(), pairs: 1, depth: 1, lanes: 1 }
    }

    /// About how many texels' worth of work a walk of Life is.
    pub fn cost(self) -> u32 {
        self.span * self.rows * self.depth.div_ceil(3)
    }

    /// With walks short enough to keep the chip busy on this board.
    pub(super) fn filling(self, chip: Chip, layout: Layout) -> Self {
        // A walk starts `depth` rows early and ends as many late, so a longer one wastes less.
        let rows = (layout.invocations(self.span, 1) / chip.invocations()).max(8 * self.depth).min(self.rows);
        Self { rows: 1 << rows.ilog2(), ..self }
    }

    /// For walking the tiles that can sleep, one each. They are a texel wide, and lie anywhere.
    pub fn for_tiles(self) -> Self {
        Self { span: 1, rows: (8 * self.depth).next_power_of_two().max(32), lanes: 1, ..self }
    }

    /// For a few generations in the same walks.
    pub fn shallow(self, depth: u32) -> Self {
        Self { depth, pairs: 1, ..self }
    }

    /// Whether a search may pick it: it compiles in good time, and spills no registers on a chip.
    pub(super) fn suits(mut self, chip: Chip) -> bool {
        let [_, ladders @ ..] = chip.ladders();
        let is_on_ladders = self.knobs().into_iter().skip(1).zip(ladders).all(|(knob, ladder)| ladder.contains(knob));
        is_on_ladders
            && (1..=chip.deepest()).contains(&self.depth)
            && (1..=2).contains(&self.pairs)
            && self.span * self.depth <= chip.deepest()
            && (self.lanes == 1 || self.span == 1)
            && (self.span == 1 || !(chip.keeps_ages && chip.is_cramped()))
    }

    fn knobs(&mut self) -> [&mut u32; 5] {
        [&mut self.depth, &mut self.lanes, &mut self.span, &mut self.rows, &mut self.workgroup]
    }

    /// Moves one constant at a time up or down its ladder, for as long as `seconds_per_generation` improves.
    pub(super) fn search(
        self,
        chip: Chip,
        may_change_depth: bool,
        mut seconds_per_generation: impl FnMut(Self) -> Result<f64>,
    ) -> Result<Self> {
        /// A smaller gain is likely noise.
        const GAIN: f64 = 0.96;
        let (mut best, mut least) = (self, seconds_per_generation(self)?);
        for (knob, ladder) in chip.ladders().into_iter().enumerate().skip(usize::from(!may_change_depth)) {
            let start = *best.knobs()[knob];
            let upwards: Vec<u32> = ladder.iter().copied().filter(|&value| value > start).collect();
            let downwards: Vec<u32> = ladder.iter().copied().filter(|&value| value < start).rev().collect();
            for values in [upwards, downwards] {
                for value in values {
                    let mut candidate = best;
                    *candidate.knobs()[knob] = value;
                    let seconds = if candidate.suits(chip) { seconds_per_generation(candidate)? } else { f64::MAX };
                    if seconds > least * GAIN {
                        break;
                    }
                    best = candidate;
                    least = seconds;
                }
                if *best.knobs()[knob] != start {
                    break;
                }
            }
        }
        Ok(best)
    }
}
