//! The constants of skipping: how long epochs last, and when a list of active tiles saves time.

use super::automaton::Automaton;
use super::tuning::Tuning;
use crate::gpu::Layout;
use crate::rule::Stencil;

/// An epoch has this many generations while only active tiles are computed. A longer one would search less often, but
/// wake more tiles.
const EPOCH: u32 = 32;
/// Under a wide neighbourhood an epoch is shorter, so that a change wakes about this many cells around it.
const WIDE_REACH: u32 = 128;
const SHORTEST_EPOCH: u32 = 4;
/// On a chip, a dispatch that does little takes about this many seconds, and an indirect one takes this many more.
pub(in crate::engine) const DISPATCH: f64 = 4e-6;
const INDIRECTION: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct EpochPlan {
    pub tile_rows: u32,
    pub tiles: u32,
    /// The generations in an epoch while only active tiles are computed.
    pub generations: u32,
    /// A change spreads at most this many cells between the generation that one search reads and the one that the next
    /// search reads.
    pub reach: u32,
    /// With more active tiles than this, a full pass is cheaper than a listed one.
    pub most_worth_listing: u32,
    /// While passes are full, each epoch is this many times as long as the last, up to `longest` generations.
    pub growth: u32,
    pub longest: u32,
}

impl EpochPlan {
    /// `full` is the tuning of the full passes.
    pub fn new(automaton: Automaton, full: Tuning) -> Self {
        let Automaton { layout, rule, caps, .. } = automaton;
        let tile_rows = automaton.tile_rows(full);
        let tiles = layout.invocations(1, tile_rows);
        let generations = (WIDE_REACH / rule.range()).clamp(SHORTEST_EPOCH, EPOCH);

        // A listed pass takes longer for each cell, since its tiles are scattered and each has margins of its own.
        let relative_speed = match rule {
            Stencil::ThreeByThree(_) if !caps.is_software => 0.5,
            Stencil::ThreeByThree(_) if full.span > 1 => 0.6,
            _ => 0.85,
        };
        // An epoch of listed passes also costs two more dispatches, and its passes are indirect.
        let extra_seconds = 2.0 * DISPATCH + INDIRECTION * f64::from(generations / full.depth);
        let updates_per_tile = f64::from(generations * tile_rows * Layout::TEXEL_CELLS);
        let extra_tiles = if caps.has_costly_dispatches { extra_seconds * caps.rate / updates_per_tile } else { 0.0 };
        let most_worth_listing = (relative_speed * (f64::from(tiles) - extra_tiles)) as u32;

        // Beside a chip's passes a search of the whole board is dear, so it is made more seldom there.
        let (growth, longest) = if caps.has_costly_dispatches { (4, 32 * EPOCH) } else { (2, 8 * EPOCH) };
        let reach = (generations + full.depth - 1) * rule.range();
        Self { tile_rows, tiles, generations, reach, most_worth_listing, growth, longest }
    }
}
