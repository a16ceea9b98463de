//! Defines the constants that the shaders of barrier death share, for `barrier.rs` and
//! `regions.rs`.

use super::WORKGROUP;
use crate::BarrierRule;
use crate::gpu::Layout;
use crate::gpu::shader::Shader;

/// Starts a shader with the constants that `shaders/flood/barrier.wgsl` needs.
pub(super) fn common_shader(layout: Layout, rule: BarrierRule) -> Shader {
    layout
        .shader(WORKGROUP)
        .flag("POROUS", rule == BarrierRule::Porous)
        .flag("SMOTHER", rule == BarrierRule::Smother)
}
