//! Assembles the shaders of a stepping rule for one board and one adapter.

use super::caps::{DeviceCaps, GateSet};
use super::tuning::{Design, Tuning};
use crate::Edges;
use crate::gpu::Layout;
use crate::gpu::shader::Shader;
use crate::rule::gates::Gates;
use crate::rule::{LargerThanLifeRule, Shape, States, Stencil, TwoStateRule};

/// Everything that a shader is specialised for, apart from its tuning.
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
        .include(include_str!("../../../shaders/shared/segment.wgsl"))
}

impl Automaton {
    /// Returns whether the rule is computed by a circuit of its own, and not by counting neighbours.
    pub(super) fn runs_gates(self) -> bool {
        matches!(self.rule, Stencil::ThreeByThree(TwoStateRule::Map(_)))
    }

    pub(super) fn keeps_ages(self) -> bool {
        self.layout.states != States::TWO
    }

    fn with_rule(self, shader: Shader, rule: TwoStateRule) -> Shader {
        match rule {
            TwoStateRule::Counting(rule) => shader
                .constant(
                    "POLYNOMIAL",
                    rule.polynomial().iter().rev().fold(0, |packed, &term| packed << 2 | u32::from(term)),
                )
                .flag("IS_CONWAY", self.rule == Stencil::CONWAY)
                .flag("HAS_TWO_INPUT_GATES", self.caps.gates == GateSet::TwoInputs)
                .flag("HAS_LOOKUP_GATES", self.caps.gates == GateSet::Lookup)
                .include(include_str!("../../../shaders/life/rule_counting.wgsl")),
            TwoStateRule::Map(rule) => {
                shader.include(&Gates::of(&rule).wgsl()).include(include_str!("../../../shaders/life/rule_gates.wgsl"))
            }
        }
    }

    /// Assembles everything but what is done with each result.
    fn life_shader(self, tuning: Tuning) -> Shader {
        let shader = segment_shader(self.layout, tuning).flag("WRAP", self.edges == Edges::Wrap);
        match self.rule {
            Stencil::ThreeByThree(rule) => Self::three_by_three_shader(self.with_rule(shader, rule), tuning),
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
            .include(include_str!("../../../shaders/life/larger_rows.wgsl"))
            .include(include_str!("../../../shaders/life/larger.wgsl"))
    }

    fn three_by_three_shader(shader: Shader, tuning: Tuning) -> Shader {
        let (words, sides) = match tuning.design {
            Design::SubgroupStreaming => (4, include_str!("../../../shaders/life/lanes.wgsl")),
            _ => (4 * tuning.span + 1, include_str!("../../../shaders/life/ring.wgsl")),
        };
        let shader = shader
            .constant("LANES", tuning.lanes)
            .constant("FUSE", tuning.depth)
            .constant("HALO", 4 * tuning.span)
            .constant("WORDS", words)
            .include(include_str!("../../../shaders/life/edges.wgsl"))
            .include(sides)
            .include(include_str!("../../../shaders/life/sums.wgsl"));
        let in_registers = |shader: Shader| {
            let shader = shader.constant("ROWS", tuning.rows).constant("PAIRS", tuning.rows / 2);
            shader.include(include_str!("../../../shaders/life/rows.wgsl"))
        };
        let tile = include_str!("../../../shaders/life/tile.wgsl");
        match tuning.design {
            Design::Streaming | Design::SubgroupStreaming => {
                shader.constant("PAIRS", tuning.pairs).include(include_str!("../../../shaders/life/streaming.wgsl"))
            }
            Design::Short => in_registers(shader).include(include_str!("../../../shaders/life/short.wgsl")),
            Design::SubgroupTile => {
                in_registers(shader).include(tile).include(include_str!("../../../shaders/life/tile_subgroup.wgsl"))
            }
            Design::WorkgroupTile => {
                in_registers(shader).include(tile).include(include_str!("../../../shaders/life/tile_workgroup.wgsl"))
            }
        }
    }

    pub(super) fn step_shader(self, tuning: Tuning) -> Shader {
        let name = if tuning.depth == 1 { "life" } else { "life-fused" };
        self.life_shader(tuning).include(include_str!("../../../shaders/life/step.wgsl")).named(name)
    }

    /// Returns the search for active tiles, which wakes the tiles within `reach` cells of a change.
    pub(super) fn wake_shader(self, tuning: Tuning, tile_rows: u32, reach: u32) -> Shader {
        self.life_shader(tuning)
            .constant("REACH", reach)
            .constant("TILE_ROWS", tile_rows)
            .include(include_str!("../../../shaders/life/wake.wgsl"))
            .named("life-wake")
    }

    /// Returns about how many texels' worth of work an invocation does.
    pub(super) fn cost(self, tuning: Tuning) -> u32 {
        /// One long segment can outlast the time that a submission aims at. That must not leave most of a chip idle.
        const ON_HARDWARE: u32 = 512;
        match self.rule {
            Stencil::ThreeByThree(_) => tuning.cost(),
            Stencil::LargerThanLife(_) if !self.caps.is_software => ON_HARDWARE,
            Stencil::LargerThanLife(rule) if rule.shape == Shape::Square => 4 * (tuning.rows + rule.range),
            Stencil::LargerThanLife(rule) => 4 * tuning.rows * rule.range,
        }
    }
}
