//! Implements the GPU engines, whose compute shaders ping-pong a board between two storage
//! textures.
//!
//! `life.rs` runs the stepping rules and `barrier.rs` runs barrier death. Both keep their board in
//! the `GpuBoard` of `store.rs`, and reach the device through `crate::gpu`. The shaders are under
//! `shaders/`.

mod active_tiles;
mod automaton;
mod barrier;
#[cfg(feature = "app")]
mod baseline;
mod block_sums;
mod calibration;
mod calibration_record;
mod caps;
mod epoch_plan;
mod epochs;
mod flood_shader;
mod guess;
mod life;
mod life_kernels;
mod lookback;
mod regions;
mod segments;
mod store;
#[cfg(test)]
pub(super) mod tests;
mod tuning;

pub(crate) use automaton::Automaton;
#[cfg(feature = "app")]
pub(crate) use automaton::with_rule;
#[cfg(feature = "app")]
pub(crate) use baseline::CopyKernel;
pub(crate) use caps::DeviceCaps;
pub(super) use epoch_plan::DISPATCH;
pub(crate) use life::Life;

use super::{Engine, EngineOptions};
use crate::gpu::{Gpu, Layout};
use crate::progress::Progress;
use crate::{Board, Edges, Result, Rule};

/// The number of invocations in a workgroup, unless a tuning says otherwise. That many fill whole
/// waves (warps) on every vendor's GPUs.
const WORKGROUP: u32 = 64;

/// Creates the engine for `rule`, which compiles its kernels and uploads `board`. The back texture
/// is not touched until the engine is warmed up.
pub(super) fn new(
    (gpu, layout): (&Gpu, Layout),
    board: &Board,
    rule: Rule,
    edges: Edges,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<Box<dyn Engine>> {
    if let Rule::Barrier(rule) = rule {
        return Ok(Box::new(barrier::Barrier::new(
            gpu, layout, rule, board, options, progress,
        )?));
    }
    let rule = rule.stencil().expect("only a flood has none");
    let automaton = Automaton {
        layout,
        rule,
        edges,
        caps: DeviceCaps::of(gpu),
    };
    Ok(Box::new(Life::new(
        gpu, automaton, board, options, progress,
    )?))
}
