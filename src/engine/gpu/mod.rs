//! The GPU engine: compute shaders that ping-pong two storage textures.

mod automaton;
mod awake;
mod barrier;
#[cfg(feature = "app")]
mod baseline;
mod block_sums;
mod calibration;
mod flood_shader;
mod kernel;
mod life;
mod regions;
mod store;
#[cfg(test)]
mod tests;
mod tuning;

#[cfg(feature = "app")]
pub(crate) use baseline::CopyKernel;
pub(crate) use life::Life;

use super::{AnyEngine, EngineOptions, Fuse};
use crate::gpu::Textures;
use crate::rule::{Family, Stencil};
use crate::{Edges, Result, Rule};

/// Invocations in a workgroup, where nothing is calibrated: a whole wave on every vendor's chips.
const WORKGROUP: u32 = 64;

pub(super) fn new(textures: Textures, rule: Rule, edges: Edges, options: &EngineOptions) -> Result<AnyEngine> {
    Ok(match rule.family() {
        Family::Life(rule) => AnyEngine::Life(Box::new(Life::new(textures, Stencil::Near(rule), edges, options)?)),
        Family::Generations(rule) => {
            // The ages are moved on only as a pass writes its results.
            let unfused = EngineOptions { fuse: Fuse::Off, ..options.clone() };
            AnyEngine::Life(Box::new(Life::new(textures, Stencil::Near(rule.two_state), edges, &unfused)?))
        }
        Family::LargerThanLife(rule) => {
            AnyEngine::Life(Box::new(Life::new(textures, Stencil::Far(rule), edges, options)?))
        }
        Family::Barrier(rule) => AnyEngine::Flood(Box::new(barrier::Barrier::new(textures, rule, options.union_find)?)),
    })
}
