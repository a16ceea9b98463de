//! Assembles the shaders of a stepping rule (any rule but a flood) for one board and one adapter.
//!
//! `LifeKernels` gets its shaders here. Each starts from `life/step.wgsl`, which writes the
//! results, or from `life/wake.wgsl`, which searches them for active tiles. This file defines their
//! constants, and selects the files that their placeholders stand for:
//!
//! - `KERNEL` walks over the board, in the way that the tuning's `Design` names, or is the kernel
//!   of Larger than Life.
//! - `RULE` computes a cell's next state from its 3 x 3 neighbourhood.
//! - `SIDES` supplies the cells to the west and east of a *segment*, the part of the board that one
//!   invocation or lane group computes.

use super::caps::{DeviceCaps, GateSet};
use super::tuning::{Design, Tuning};
use crate::Edges;
use crate::gpu::Layout;
use crate::gpu::shader::Shader;
use crate::rule::gates::Gates;
use crate::rule::{LargerThanLifeRule, Shape, States, Stencil, TwoStateRule};

/// Everything that a shader is specialised for, apart from its tuning: the board's layout, the
/// rule, the edges and the adapter's capabilities.
#[derive(Clone, Copy)]
pub(crate) struct Automaton {
    pub layout: Layout,
    pub rule: Stencil,
    pub edges: Edges,
    pub caps: DeviceCaps,
}

/// Starts a shader whose invocations take segments of the board.
pub(super) fn segment_shader(layout: Layout, tuning: Tuning) -> Shader {
    layout
        .shader(tuning.workgroup)
        .constant("SPAN", tuning.span)
}

/// Selects `RULE`, and adds the constants or the generated circuit that the file needs.
pub(crate) fn with_rule(shader: Shader, rule: TwoStateRule, caps: DeviceCaps) -> Shader {
    match rule {
        TwoStateRule::Counting(counting) => {
            let terms = counting.polynomial().into_iter().rev();
            shader
                .constant(
                    "POLYNOMIAL",
                    terms.fold(0, |packed, term| packed << 2 | u32::from(term)),
                )
                .flag("IS_CONWAY", rule == TwoStateRule::CONWAY)
                .flag("HAS_TWO_INPUT_GATES", caps.gates == GateSet::TwoInputs)
                .flag("HAS_LOOKUP_GATES", caps.gates == GateSet::Lookup)
                .select("RULE", "life/rule_counting")
        }
        TwoStateRule::Map(rule) => shader
            .code(&Gates::of(&rule).wgsl())
            .select("RULE", "life/rule_gates"),
    }
}

impl Automaton {
    /// Returns whether the rule is computed by a circuit of its own, and not by counting
    /// neighbours.
    pub(super) fn runs_gates(self) -> bool {
        matches!(self.rule, Stencil::ThreeByThree(TwoStateRule::Map(_)))
    }

    /// Returns whether the rule has dying states, so that the board has planes of ages.
    pub(super) fn keeps_ages(self) -> bool {
        self.layout.states != States::TWO
    }

    /// Starts a shader with the constants and selections that the step and the search share. Those
    /// two differ only in what they do with each result.
    fn life_shader(self, tuning: Tuning) -> Shader {
        let shader = segment_shader(self.layout, tuning).flag("WRAP", self.edges == Edges::Wrap);
        match self.rule {
            Stencil::ThreeByThree(rule) => {
                Self::three_by_three_shader(with_rule(shader, rule, self.caps), tuning)
            }
            Stencil::LargerThanLife(rule) => Self::larger_than_life_shader(shader, rule),
        }
    }

    fn larger_than_life_shader(shader: Shader, rule: LargerThanLifeRule) -> Shader {
        let (birth, survival) = (rule.birth, rule.survival_with_middle());
        shader
            .constant("RANGE", rule.range)
            .flag("IS_SQUARE", rule.shape == Shape::Square)
            .flag("IS_CIRCLE", rule.shape == Shape::Circle)
            .constant("STEP_BITS", (2 * rule.range + 1).ilog2() + 2)
            .constant("COUNT_BITS", (rule.area() + 2).ilog2() + 1)
            .constant("BIRTH_FROM", birth[0])
            .constant("BIRTH_BELOW", birth[1] + 1)
            .constant("SURVIVAL_FROM", survival[0])
            .constant("SURVIVAL_BELOW", survival[1] + 1)
            .select("KERNEL", "life/larger")
    }

    /// Selects `KERNEL` and `SIDES` for the tuning's design, and adds their constants.
    fn three_by_three_shader(shader: Shader, tuning: Tuning) -> Shader {
        let (words, sides) = match tuning.design {
            Design::SubgroupStreaming => (4, "life/lanes"),
            _ => (4 * tuning.span + 1, "life/ring"),
        };
        let (pairs, kernel) = match tuning.design {
            Design::Streaming | Design::SubgroupStreaming => (tuning.pairs, "life/streaming"),
            Design::Short => (tuning.rows / 2, "life/short"),
            Design::SubgroupTile => (tuning.rows / 2, "life/tile_subgroup"),
            Design::WorkgroupTile => (tuning.rows / 2, "life/tile_workgroup"),
        };
        // A streaming kernel gets its segments' height at run time, so that one shader serves any
        // height.
        let is_streaming = matches!(tuning.design, Design::Streaming | Design::SubgroupStreaming);
        let shader = if is_streaming {
            shader
        } else {
            shader.constant("ROWS", tuning.rows)
        };
        shader
            .constant("LANES", tuning.lanes)
            .constant("FUSE", tuning.depth)
            .constant("HALO", 4 * tuning.span)
            .constant("WORDS", words)
            .constant("PAIRS", pairs)
            .select("SIDES", sides)
            .select("KERNEL", kernel)
    }

    /// Returns the shader that advances the board by `tuning.depth` generations.
    pub(super) fn step_shader(self, tuning: Tuning) -> Shader {
        let name = if tuning.depth == 1 {
            "life"
        } else {
            "life-fused"
        };
        self.life_shader(tuning).build(name, "life/step")
    }

    /// Returns the shader of the search for active tiles, which wakes the tiles within `reach`
    /// cells of a change.
    pub(super) fn wake_shader(self, tuning: Tuning, tile_rows: u32, reach: u32) -> Shader {
        self.life_shader(tuning)
            .constant("REACH", reach)
            .constant("TILE_ROWS", tile_rows)
            .build("life-wake", "life/wake")
    }

    /// Returns about how many texels' worth of work an invocation does.
    pub(super) fn cost(self, tuning: Tuning) -> u32 {
        /// The nominal cost of a Larger than Life invocation on a hardware GPU. One long segment
        /// can outlast a submission's target time, so its true cost would give dispatches too small
        /// to keep the GPU busy.
        const ON_HARDWARE: u32 = 512;
        match self.rule {
            Stencil::ThreeByThree(_) => tuning.cost(),
            Stencil::LargerThanLife(_) if !self.caps.is_software => ON_HARDWARE,
            Stencil::LargerThanLife(rule) if rule.shape == Shape::Square => {
                4 * (tuning.rows + rule.range)
            }
            Stencil::LargerThanLife(rule) => 4 * tuning.rows * rule.range,
        }
    }
}
