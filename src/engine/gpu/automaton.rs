//! Assembles the shaders that walk down strips of a board, for one rule and layout.

use super::tuning::Tuning;
use crate::Edges;
use crate::gpu::Layout;
use crate::gpu::shader::Shader;
use crate::rule::gates::Gates;
use crate::rule::{LargerThanLifeRule, Shape, States, Stencil, TwoStateRule};

/// What a shader is specialised for, beside its tuning.
#[derive(Clone, Copy)]
pub(super) struct Automaton {
    pub layout: Layout,
    pub rule: Stencil,
    pub edges: Edges,
    pub is_software: bool,
}

fn walk_shader(layout: Layout, tuning: Tuning) -> Shader {
    layout.shader(tuning.workgroup).constant("SPAN", tuning.span).include(include_str!("../../../shaders/walk.wgsl"))
}

pub(super) fn copy_shader(layout: Layout, tuning: Tuning) -> Shader {
    walk_shader(layout, tuning).include(include_str!("../../../shaders/copy.wgsl")).named("copy")
}

impl Automaton {
    fn with_rule(self, shader: Shader, rule: TwoStateRule) -> Shader {
        match rule {
            TwoStateRule::Counting(rule) => shader
                .constant(
                    "POLYNOMIAL",
                    rule.polynomial().iter().rev().fold(0, |packed, &term| packed << 2 | u32::from(term)),
                )
                .flag("IS_CONWAY", self.rule == Stencil::CONWAY)
                .flag("IS_SOFTWARE", self.is_software)
                .include(include_str!("../../../shaders/life_rule.wgsl")),
            TwoStateRule::Map(rule) => {
                shader.include(&Gates::of(&rule).wgsl()).include(include_str!("../../../shaders/life_gates.wgsl"))
            }
        }
    }

    /// All but what is done with each result.
    fn life_shader(self, tuning: Tuning) -> Shader {
        let shader = walk_shader(self.layout, tuning).flag("WRAP", self.edges == Edges::Wrap);
        match self.rule {
            Stencil::Near(rule) => Self::near_shader(self.with_rule(shader, rule), tuning),
            Stencil::Far(rule) => Self::far_shader(shader, rule),
        }
    }

    fn far_shader(shader: Shader, rule: LargerThanLifeRule) -> Shader {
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
            .include(include_str!("../../../shaders/larger_rows.wgsl"))
            .include(include_str!("../../../shaders/larger.wgsl"))
    }

    fn near_shader(shader: Shader, tuning: Tuning) -> Shader {
        let (words, sides) = match tuning.lanes {
            1 => (4 * tuning.span + 1, include_str!("../../../shaders/life_ring.wgsl")),
            _ => (4, include_str!("../../../shaders/life_lanes.wgsl")),
        };
        shader
            .constant("LANES", tuning.lanes)
            .constant("FUSE", tuning.depth)
            .constant("PAIRS", tuning.pairs)
            .constant("HALO", 4 * tuning.span)
            .constant("WORDS", words)
            .include(include_str!("../../../shaders/life_edges.wgsl"))
            .include(sides)
            .include(include_str!("../../../shaders/life.wgsl"))
    }

    pub fn step_shader(self, tuning: Tuning) -> Shader {
        self.life_shader(tuning).include(include_str!("../../../shaders/life_step.wgsl")).named(if tuning.depth == 1 {
            "life"
        } else {
            "life-fused"
        })
    }

    /// The tuning that walks the tiles that can sleep.
    pub fn tiles(self, tuning: Tuning) -> Tuning {
        match self.rule {
            Stencil::Near(_) => tuning.for_tiles(),
            Stencil::Far(_) => tuning,
        }
    }

    /// What a [`Dispatcher`](crate::gpu::Dispatcher) is told that a walk costs.
    pub fn cost(self, tuning: Tuning) -> u32 {
        /// One long walk can outlast the time that a submission aims at. That must not leave most of a chip idle.
        const ON_HARDWARE: u32 = 32;
        match self.rule {
            Stencil::Near(_) => tuning.cost(),
            Stencil::Far(_) if !self.is_software => ON_HARDWARE,
            Stencil::Far(rule) if rule.shape == Shape::Square => 4 * (tuning.rows + rule.range),
            Stencil::Far(rule) => 4 * tuning.rows * rule.range,
        }
    }

    /// `tiles` is the tuning that walks them.
    pub fn wake_shader(self, tiles: Tuning, reach: u32) -> Shader {
        self.life_shader(tiles.shallow(if self.layout.states == States::TWO { 2 } else { 1 }))
            .constant("REACH", reach)
            .constant("TILE_ROWS", tiles.rows)
            .include(include_str!("../../../shaders/life_wake.wgsl"))
            .named("life-wake")
    }
}
