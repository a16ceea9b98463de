//! Computes the *pass view* of Life and the other stepping rules, which shows how the GPU makes the
//! next generation. The GPU has two textures, A and B. A *pass* reads one and writes the other, and
//! then they swap roles, which is called *ping-pong*:
//!
//! ```text
//!                  texture A        texture B
//!   generation 0   is read    -->   gets generation 1
//!   generation 1   gets 2     <--   is read
//! ```
//!
//! The board's own engine may be on the CPU, or may compute several generations in a pass. So the
//! view runs a GPU engine of its own, one generation ahead of the board. That engine holds the
//! texture that is written, and tells which *tiles* the pass has computed and which it has skipped.

use super::caption::Caption;
use super::cell_labels::{CellLabel, NeighbourCounts, label_cells};
use super::layers;
use crate::board::Rect;
use crate::board::downsample::{Blocks, Shares};
use crate::count::grouped;
use crate::engine::ComputedTiles;
use crate::error::refuse;
use crate::gpu::Gpu;
use crate::playback::timeline::Timeline;
use crate::progress::Progress;
use crate::render::{Layer, Palette, Shading, VisibleArea};
use crate::{Edges, EngineKind, Fuse, Result, Simulation, World};
use std::sync::Arc;

/// The number of generations that the engine runs before it shows a pass, if the board's history
/// has that many. A new engine computes every tile until it has found those that repeat.
const LEAD_IN: u128 = 96;
/// The most generations that the engine runs to catch up with the board, before it starts afresh.
const MAX_CATCH_UP: u128 = 1024;
/// The number of generations for which an engine's board holds a pattern from the unbounded plane.
const PLANE_GENERATIONS: u128 = 256;
/// The most cells of the board that a pattern from the unbounded plane is put on.
const MAX_PLANE_CELLS: f64 = (1u64 << 30) as f64;
/// The opacities, out of 255, with which neighbouring tiles are tinted so that their borders show.
const TINTS: [u8; 2] = [46, 76];

/// The facts about the pass that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TexturePass {
    /// The generation that the pass reads.
    pub generation: u128,
    pub active_tiles: u64,
    pub tiles: u64,
}

impl TexturePass {
    /// Returns the index of the texture that is read, which is 0 for A and 1 for B.
    pub fn read_side(self) -> usize {
        (self.generation % 2) as usize
    }

    /// Returns the captions of texture A and texture B.
    pub fn captions(self) -> [Caption; 2] {
        let read = format!("Generation {}", grouped(self.generation));
        let written = format!(
            "Generation {}: {} of {} tiles computed",
            grouped(self.generation + 1),
            grouped(self.active_tiles),
            grouped(self.tiles)
        );
        [0, 1].map(|side| {
            let (role, line) = if side == self.read_side() {
                ("read", &read)
            } else {
                ("written", &written)
            };
            Caption::new(
                format!("Texture {} is {role}", ["A", "B"][side]),
                [line.clone()],
            )
        })
    }
}

/// A GPU engine that is one generation ahead of the board.
pub(super) struct PingPong {
    simulation: Simulation,
    /// The place of the engine's board on the window's board or plane.
    area: Rect,
    /// The value of [`Timeline::jumps`] for which the engine's cells hold.
    jumps: u64,
    /// The last generation that the engine's board is sure to hold all of.
    last_generation: u128,
    tiles: ComputedTiles,
}

impl PingPong {
    /// Starts an engine, and runs it to the generation after the board's.
    pub fn new(timeline: &mut Timeline, progress: &Progress) -> Result<Self> {
        let Some(next) = timeline.generation().checked_add(1) else {
            refuse!("the generation count would pass 2^128 - 1")
        };
        let first = timeline
            .generation()
            .saturating_sub(LEAD_IN)
            .max(timeline.unchanged_since());
        let mut world = timeline.snapshot(timeline.moment(first), progress)?.world;
        let (mut area, mut last_generation) = (world.cells.extent(), u128::MAX);
        if world.edges == Edges::Unbounded {
            // Nothing travels further than the rule's range in a generation.
            area =
                area.grown(PLANE_GENERATIONS as i128 * i128::from(world.rule.requirements().range));
            last_generation = first.saturating_add(PLANE_GENERATIONS);
            if area.width as f64 * area.height as f64 > MAX_PLANE_CELLS {
                refuse!(
                    "the pass view puts the pattern into the GPU's textures, and it has spread too far for that"
                );
            }
            world = World {
                generation: first,
                ..World::new(world.cells.crop(area)?, world.rule, Edges::Dead)?
            };
        }
        let mut options = timeline.setup().options.with_kind(EngineKind::Gpu);
        options.fuse = Fuse::Off;
        let mut simulation = Simulation::start(world, &options, progress)
            .map_err(|error| error.within("the pass view shows the gpu engine at work"))?;
        let tiles = run_to(&mut simulation, next, progress)?;
        Ok(Self {
            simulation,
            area,
            jumps: timeline.jumps(),
            last_generation,
            tiles,
        })
    }

    /// Returns whether the engine holds the generation after the board's.
    pub fn is_current(&self, timeline: &Timeline) -> bool {
        self.jumps == timeline.jumps() && self.simulation.generation - 1 == timeline.generation()
    }

    /// Runs the engine to the generation after the board's. Returns `None` if a new engine is
    /// needed, because the board has been changed or has gone too far.
    pub fn caught_up(mut self, timeline: &Timeline, progress: &Progress) -> Result<Option<Self>> {
        let generation = timeline.generation();
        let is_near = (generation.checked_sub(self.simulation.generation))
            .is_some_and(|lag| lag <= MAX_CATCH_UP);
        if self.jumps != timeline.jumps() || !is_near || generation >= self.last_generation {
            return Ok(None);
        }
        self.tiles = run_to(&mut self.simulation, generation + 1, progress)?;
        Ok(Some(self))
    }

    pub fn pass(&self) -> TexturePass {
        TexturePass {
            generation: self.simulation.generation - 1,
            active_tiles: self.tiles.active.len() as u64,
            tiles: self.tiles.total(),
        }
    }

    /// Returns a layer of the texture that the pass has written.
    pub fn written_layer(
        &mut self,
        visible: VisibleArea,
        display: Option<&Gpu>,
    ) -> Result<Arc<Layer>> {
        let Rect { x, y, .. } = self.area;
        let local = VisibleArea {
            area: visible.area.shifted(-x, -y),
            ..visible
        };
        let (size, shading) = (
            self.simulation.size,
            layers::shading(self.simulation.rule, false),
        );
        let layer = layers::of_store(self.simulation.store(), size, local, shading, display)?;
        let is_on_plane = self.last_generation != u128::MAX;
        Ok(Arc::new(Layer {
            blocks: Blocks {
                x: layer.blocks.x + x,
                y: layer.blocks.y + y,
                ..layer.blocks
            },
            picture: layer.picture.clone(),
            shading,
            board: layer.board.filter(|_| !is_on_plane),
        }))
    }

    /// Returns an overlay that tints the tiles that the pass has computed.
    pub fn tiles_layer(&self, visible: VisibleArea) -> Arc<Layer> {
        Arc::new(layers::of_part(
            self.area,
            visible,
            Shading::Tiles,
            |blocks| self.tints(blocks),
        ))
    }

    /// Returns the opacity of the tint on each block, in the alpha channel.
    fn tints(&self, blocks: Blocks) -> Shares {
        let mut shares = vec![[0; 4]; blocks.len()];
        for &[column, row] in &self.tiles.active {
            let Some(part) = self
                .tiles
                .area_of([column, row])
                .intersection(blocks.rect())
            else {
                continue;
            };
            let part = part.shifted(-blocks.x, -blocks.y);
            let [left, right, top, bottom] = [part.x, part.right() - 1, part.y, part.bottom() - 1]
                .map(|cell| (cell >> blocks.level) as usize);
            for line in shares
                .chunks_mut(blocks.columns as usize)
                .take(bottom + 1)
                .skip(top)
            {
                line[left..=right].fill([0, 0, 0, TINTS[(column + row) as usize % 2]]);
            }
        }
        shares
    }
}

/// Runs `simulation` to `generation`, and returns the tiles of its last pass.
fn run_to(
    simulation: &mut Simulation,
    generation: u128,
    progress: &Progress,
) -> Result<ComputedTiles> {
    // The engine learns which tiles repeat when it waits for the GPU, so it waits after each pass.
    while simulation.generation < generation {
        let left = generation - simulation.generation;
        simulation.advance_with_progress(left.saturating_sub(LEAD_IN).max(1), progress)?;
    }
    simulation.engine.tiles_of_last_pass()
}

/// Labels each cell of `area` with the number of live neighbours that it has on the board, unless
/// that is 0. `layer` shows the board.
pub(super) fn neighbour_labels(
    timeline: &mut Timeline,
    area: Rect,
    layer: &Layer,
    palette: Palette,
) -> Result<Vec<CellLabel>> {
    let simulation = timeline.simulation();
    let (stencil, edges) = (
        simulation.rule.stencil().expect("the rule steps"),
        simulation.edges,
    );
    let margin = stencil.range();
    let board = timeline
        .store()
        .read_around(area.grown(margin.into()), edges)?;
    let counts = NeighbourCounts::new(&board, stencil);
    label_cells(area, layer, palette, |x, y| {
        let count = counts.at((x - area.x) as u32 + margin, (y - area.y) as u32 + margin);
        (count > 0).then(|| count.to_string())
    })
}
