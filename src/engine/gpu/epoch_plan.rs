//! Works out the constants with which `active_tiles.rs` skips sleeping tiles on one board.
//!
//! An *epoch* is the time between two searches for active tiles. A *listed* pass computes only the
//! active tiles, and a *full* pass computes the whole board. The plan says how long epochs last,
//! and when listed passes are the cheaper kind.

use super::automaton::Automaton;
use super::tuning::Tuning;
use crate::gpu::Layout;
use crate::rule::Stencil;

/// The number of generations in an epoch while only active tiles are computed. A longer epoch would
/// need fewer searches, but wake more tiles.
const EPOCH: u32 = 32;
/// Under a rule with a wide neighbourhood, epochs are shortened so that a change wakes about this
/// many cells around it.
const WIDE_REACH: u32 = 128;
/// The fewest generations in an epoch, however wide the neighbourhood is.
const SHORTEST_EPOCH: u32 = 4;
/// The rough time in seconds of a dispatch that does little, on a hardware GPU.
pub(in crate::engine) const DISPATCH: f64 = 4e-6;
/// The rough extra time in seconds that an indirect dispatch takes.
const INDIRECT_DISPATCH_SECONDS: f64 = 1e-6;

/// The size of the tiles and the lengths of the epochs for one board and tuning.
#[derive(Clone, Copy)]
pub(super) struct EpochPlan {
    /// The height of a tile in rows. A tile is one texel wide.
    pub tile_rows: u32,
    /// The number of tiles on the board.
    pub tiles: u32,
    /// The number of generations in an epoch while only active tiles are computed.
    pub generations: u32,
    /// The most cells that a change can spread between the generation that one search reads and the
    /// generation that the next search reads.
    pub reach: u32,
    /// The most active tiles for which a listed pass is cheaper than a full one.
    pub max_listed_tiles: u32,
    /// The factor by which each epoch of full passes is longer than the one before.
    pub growth: u32,
    /// The most generations in an epoch of full passes.
    pub longest: u32,
}

impl EpochPlan {
    /// Returns the plan for an engine whose full passes have the tuning `full`.
    pub fn new(automaton: Automaton, full: Tuning) -> Self {
        let Automaton {
            layout, rule, caps, ..
        } = automaton;
        let tile_rows = automaton.tile_rows(full);
        let tiles = layout.invocations(1, tile_rows);
        let generations = (WIDE_REACH / rule.range()).clamp(SHORTEST_EPOCH, EPOCH);

        // A listed pass takes longer for each cell, since its tiles are scattered and each has
        // margins of its own.
        let relative_speed = match rule {
            Stencil::ThreeByThree(_) if !caps.is_software => 0.5,
            Stencil::ThreeByThree(_) if full.span > 1 => 0.6,
            _ => 0.85,
        };
        // An epoch of listed passes also costs two more dispatches, and its passes are indirect.
        let extra_seconds =
            2.0 * DISPATCH + INDIRECT_DISPATCH_SECONDS * f64::from(generations / full.depth);
        let updates_per_tile = f64::from(generations * tile_rows * Layout::TEXEL_CELLS);
        let extra_tiles = if caps.has_costly_dispatches {
            extra_seconds * caps.rate / updates_per_tile
        } else {
            0.0
        };
        let max_listed_tiles = (relative_speed * (f64::from(tiles) - extra_tiles)) as u32;

        // On a hardware GPU, a search of the whole board is costly compared with the passes, so
        // epochs grow faster and longer there.
        let (growth, longest) = if caps.has_costly_dispatches {
            (4, 32 * EPOCH)
        } else {
            (2, 8 * EPOCH)
        };
        let reach = (generations + full.depth - 1) * rule.range();
        Self {
            tile_rows,
            tiles,
            generations,
            reach,
            max_listed_tiles,
            growth,
            longest,
        }
    }
}
