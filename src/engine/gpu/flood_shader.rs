//! The start of every shader of barrier death.

use super::WORKGROUP;
use crate::BarrierRule;
use crate::gpu::Layout;
use crate::gpu::shader::Shader;

pub(super) fn common_shader(layout: Layout, rule: BarrierRule) -> Shader {
    layout.shader(WORKGROUP).flag("POROUS", rule == BarrierRule::Porous).flag("SMOTHER", rule == BarrierRule::Smother)
}
