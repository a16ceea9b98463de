//! The GPU engine: compute shaders that ping-pong two storage textures.

mod barrier;
mod flood_shader;
mod life;
mod regions;
mod store;
#[cfg(test)]
mod tests;
mod tuning;

pub(crate) use life::Life;

use super::{AnyEngine, Fuse};
use crate::gpu::Textures;
use crate::{Edges, Result, Rule};

/// Invocations in a workgroup, where nothing is calibrated: a whole wave on every vendor's chips.
const WORKGROUP: u32 = 64;

pub(super) fn new(textures: Textures, rule: Rule, edges: Edges, fuse: Fuse) -> Result<AnyEngine> {
    Ok(match rule {
        Rule::Life(rule) => AnyEngine::Life(Box::new(Life::new(textures, rule, edges, fuse)?)),
        Rule::Barrier(rule) => AnyEngine::Flood(Box::new(barrier::Barrier::new(textures, rule)?)),
    })
}
