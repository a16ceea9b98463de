//! Defines the colours of the two views of a *flood* (a run of barrier death), and averages the
//! colours of single cells into a picture. The death-time view colours each cell by the turn in
//! which it dies, and the pass view by the GPU pass that kills it. Both are coloured on the CPU,
//! with one colour for each *block*, which is a square of cells about a pixel wide.

use crate::Size;
use crate::board::downsample::{Blocks, Shares};
use crate::render::{Colour, rgb};
use rayon::prelude::*;
use std::sync::LazyLock;

/// The colour ramp from the first turn or pass to the last. It goes from dark violet to yellow, and
/// rises in lightness.
pub(crate) const TIME: [Colour; 5] = [0x2a1157, 0x37488f, 0x1f8c92, 0x5bc76b, 0xe8e33b];
/// The number of shades between two neighbouring colours of the ramp.
const STEPS_PER_TIME_COLOUR: usize = 64;
/// The colour of the cells that have just died.
pub(crate) const FRONT: Colour = 0xffffff;
/// The colour of the live cells that the flood will reach later.
pub(crate) const DOOMED: Colour = 0x2b303b;
/// The colour of the live cells that the flood never reaches.
pub(crate) const SEALED: Colour = 0xff7a45;
/// The colour of a barrier that is only part of a pixel, which is dark so that the flood stands out.
const BARRIER: Colour = 0x0b0d12;
/// The colour of a barrier that is large enough to be drawn as bricks.
pub(crate) const WALL: Colour = 0x7b7468;
/// The colour of the cells that were dead from the start.
pub(crate) const ALWAYS_DEAD: Colour = 0x1a0b38;
/// The colour of the cells that the GPU's union-find pass killed.
pub(crate) const UNION_FIND: Colour = 0x96679f;
/// The rough number of cells along each side of a block that are sampled for its colour.
const SAMPLES: u32 = 4;

/// A cell's colour, and the weight that it has in the average of its block.
#[derive(Clone, Copy)]
pub(crate) struct Paint {
    channels: [f32; 3],
    weight: f32,
    is_barrier: bool,
}

impl Paint {
    pub fn new(colour: Colour) -> Self {
        Self {
            channels: rgb(colour).map(f32::from),
            weight: 1.0,
            is_barrier: false,
        }
    }

    /// Returns the paint of a barrier. It has a low weight, so that the flood's colours show
    /// through a field of barriers.
    pub fn barrier(is_up_close: bool) -> Self {
        Self {
            weight: 0.25,
            is_barrier: true,
            ..Self::new(if is_up_close { WALL } else { BARRIER })
        }
    }

    /// Returns the paint of a cell that died `share` of the way from the first step to the last.
    pub fn of_time(share: f32) -> Self {
        const STEPS: usize = STEPS_PER_TIME_COLOUR * (TIME.len() - 1);
        static RAMP: LazyLock<Vec<Paint>> = LazyLock::new(|| {
            let blend = |step: usize| {
                let (index, along) = (step / STEPS_PER_TIME_COLOUR, step % STEPS_PER_TIME_COLOUR);
                let next = TIME[(index + 1).min(TIME.len() - 1)];
                Paint::new(TIME[index]).towards(next, along as f32 / STEPS_PER_TIME_COLOUR as f32)
            };
            (0..=STEPS).map(blend).collect()
        });
        RAMP[((share * STEPS as f32) as usize).min(STEPS)]
    }

    /// Blends the paint with `colour`, which makes up `share` of the result.
    pub fn towards(self, colour: Colour, share: f32) -> Self {
        let (from, to) = (self.channels, Self::new(colour).channels);
        Self {
            channels: [0, 1, 2]
                .map(|channel| from[channel] + (to[channel] - from[channel]) * share),
            ..self
        }
    }
}

/// Returns the colour of each of `blocks` on a board of `size`. It is the weighted average of
/// `paint_at` over a sample of the block's cells, with the share of barriers in its alpha channel.
pub(crate) fn painted(
    size: Size,
    blocks: Blocks,
    paint_at: impl Fn(u32, u32) -> Paint + Sync,
) -> Shares {
    let side = 1u32 << blocks.level;
    let samples = |start: u32, limit: u32| {
        (start..limit.min(start.saturating_add(side))).step_by(((side / SAMPLES) | 1) as usize)
    };
    let mut colours = vec![[0; 4]; blocks.len()];
    colours
        .par_chunks_mut(blocks.columns as usize)
        .enumerate()
        .for_each(|(row, colours)| {
            for (column, colour) in (0..).zip(colours) {
                let (mut sum, mut total, mut barriers) = ([0.0; 3], 0.0, 0.0);
                for y in samples(blocks.y as u32 + row as u32 * side, size.height) {
                    for x in samples(blocks.x as u32 + column * side, size.width) {
                        let Paint {
                            channels,
                            weight,
                            is_barrier,
                        } = paint_at(x, y);
                        sum = [0, 1, 2].map(|channel| sum[channel] + channels[channel] * weight);
                        total += weight;
                        barriers += if is_barrier { weight } else { 0.0 };
                    }
                }
                colour[..3].copy_from_slice(&sum.map(|sum| (sum / total) as u8));
                colour[3] = (255.0 * barriers / total) as u8;
            }
        });
    colours
}
