//! Queues union-find, which `barrier.rs` uses to finish a winding flood in a number of dispatches
//! that does not depend on the length of death's path. `shaders/flood/regions.wgsl` explains the
//! algorithm.
//!
//! A *label* is the parent of one union-find node. A large board's labels do not fit one buffer, so
//! its rows are taken in pairs, and the pairs are processed in horizontal *bands*, down the board
//! and back up.

use super::flood_shader::common_shader;
use crate::gpu::shader::Shader;
use crate::gpu::{Gpu, Kernel, Layout, Resource, Textures};
use crate::progress::Progress;
use crate::{BarrierRule, Result};

/// The usual limit on the labels' memory, which every adapter can bind. A board that cannot be
/// split to fit gets up to four times as much.
const LABEL_BYTES: u64 = 128 << 20;
/// The cost of one invocation, which handles up to 64 runs, in texels' worth of work.
const COST: u32 = 32;

/// A split of the board's pairs of rows into bands, such that the labels of one band fit in memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bands {
    /// The number of pairs of rows in each band.
    pairs: u32,
    /// The number of bands.
    count: u32,
}

impl Bands {
    /// Returns the size of the labels of one pair of rows, which has 64 nodes for each texel.
    fn row_bytes(layout: Layout) -> u64 {
        u64::from(layout.stride) * 64 * 4
    }

    /// Returns the tallest bands for which `bytes` holds the labels of one band, together with the
    /// row of labels that every band keeps for its last pair.
    pub fn fitting(layout: Layout, bytes: u64) -> Option<Self> {
        let (pairs, rows) = (
            layout.size.height.div_ceil(2),
            (bytes - 4) / Self::row_bytes(layout),
        );
        let mut splits = (1..=pairs).map(|count| Self {
            pairs: pairs.div_ceil(count),
            count,
        });
        splits.find(|bands| u64::from(bands.pairs + bands.count - 1) <= rows)
    }

    /// Returns the size of the buffer of labels, including the node that stands for death.
    fn bytes(self, layout: Layout) -> u64 {
        4 + u64::from(self.pairs + self.count - 1) * Self::row_bytes(layout)
    }
}

/// Returns the shaders of the three stages: label, merge and kill.
pub(super) fn shaders(layout: Layout, rule: BarrierRule, bands: Bands) -> [Shader; 3] {
    let common = common_shader(layout, rule)
        .constant("BAND", bands.pairs)
        .constant("BANDS", bands.count);
    let stages = [
        ("regions-label", "flood/regions_label"),
        ("regions-merge", "flood/regions_merge"),
        ("regions-kill", "flood/regions_kill"),
    ];
    stages.map(|(name, file)| common.clone().build(name, file))
}

/// The condition under which queued union-find runs. It does nothing on the device unless
/// `last_change` holds `previous_pass`, which means that relaxation has not finished the flood.
#[derive(Clone, Copy)]
pub(super) struct Condition<'a> {
    pub last_change: &'a wgpu::Buffer,
    pub previous_pass: u32,
}

/// The three kernels of union-find, and the bands that they are compiled for.
pub(super) struct Regions {
    bands: Bands,
    pub kernels: [Kernel; 3],
}

impl Regions {
    /// Creates the kernels, or returns `None` if no split into bands gives labels that fit.
    pub fn new(gpu: &Gpu, layout: Layout, rule: BarrierRule) -> Option<Self> {
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        let bands = [LABEL_BYTES, 4 * LABEL_BYTES]
            .into_iter()
            .find_map(|bytes| Bands::fitting(layout, bytes.min(limit)))?;
        Some(Self {
            bands,
            kernels: shaders(layout, rule, bands).map(|shader| Kernel::new(gpu, shader, COST)),
        })
    }

    /// Queues the passes that kill every cell to which death can spread, and swaps the textures.
    /// Returns false, having done nothing, if there is no memory for the labels. A cancellation may
    /// leave a part of the result in the back texture.
    pub fn queue(
        &self,
        textures: &mut Textures,
        condition: Condition<'_>,
        progress: &Progress,
    ) -> Result<bool> {
        let Ok(labels) = textures
            .gpu
            .storage_buffer("labels", self.bands.bytes(textures.layout))
        else {
            return textures.gpu.check().map(|()| false);
        };
        let Bands { pairs, count } = self.bands;
        // The visits on the way down record how the bands connect. On the way back up, all of a
        // band's connections are known, so its cells can be killed.
        let visits = (0..count)
            .map(|band| (band, false))
            .chain((0..count - 1).rev().map(|band| (band, true)));
        for (band, is_second_visit) in visits {
            progress.check()?;
            let kills = is_second_visit || band + 1 == count;
            let parameters = [band, is_second_visit.into(), condition.previous_pass];
            self.queue_stages(
                textures,
                [&labels, condition.last_change],
                parameters,
                kills,
                pairs,
            )?;
        }
        textures.flip();
        Ok(true)
    }

    /// Dispatches the kernels with nothing to do, because some drivers only finish compiling at the
    /// first dispatch.
    pub fn warm_up(&self, textures: &mut Textures, last_change: &wgpu::Buffer) -> Result<()> {
        let no_labels = textures.gpu.storage_buffer("no labels", 4)?;
        self.queue_stages(
            textures,
            [&no_labels, last_change],
            [self.bands.count, 0, 0],
            true,
            1,
        )
    }

    /// Queues the label and merge stages for one band, and the kill stage too if `kills` is set.
    fn queue_stages(
        &self,
        textures: &mut Textures,
        [labels, last_change]: [&wgpu::Buffer; 2],
        parameters: [u32; 3],
        kills: bool,
        pairs: u32,
    ) -> Result<()> {
        let resources: [Resource; 4] = [
            (&textures.front).into(),
            labels.into(),
            last_change.into(),
            (&textures.back).into(),
        ];
        let ([label, merge, kill], invocations) = (&self.kernels, pairs * textures.layout.stride);
        textures
            .queue
            .dispatch(label.with(&resources[..3], &parameters), invocations)?;
        textures
            .queue
            .dispatch(merge.with(&resources[..3], &parameters), invocations)?;
        if kills {
            textures
                .queue
                .dispatch(kill.with(&resources, &parameters), invocations)?;
        }
        Ok(())
    }
}
