//! The shortcut for winding floods: union-find, whose dispatches do not depend on the path's length.
//! `shaders/regions.wgsl` explains it.

use super::flood_shader::common_shader;
use crate::gpu::shader::Shader;
use crate::gpu::{Dispatcher, Layout, Textures};
use crate::progress::Progress;
use crate::{BarrierRule, Result};

/// The most memory for labels, which is also what every adapter can bind.
const LABEL_BYTES: u64 = 128 << 20;
/// Roughly, the texels' worth of work in the up to 64 runs of one invocation.
const COST: u32 = 32;

/// How pairs of rows are split so that their labels fit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bands {
    pairs: u32,
    count: u32,
}

impl Bands {
    fn row_bytes(layout: Layout) -> u64 {
        u64::from(layout.stride) * 64 * 4
    }

    /// The tallest bands that fit `bytes`, with the row of labels that each band keeps.
    pub fn fitting(layout: Layout, bytes: u64) -> Option<Self> {
        let (pairs, rows) = (layout.size.height.div_ceil(2), (bytes - 4) / Self::row_bytes(layout));
        let mut splits = (1..=pairs).map(|count| Self { pairs: pairs.div_ceil(count), count });
        splits.find(|bands| u64::from(bands.pairs + bands.count - 1) <= rows)
    }

    fn bytes(self, layout: Layout) -> u64 {
        4 + u64::from(self.pairs + self.count - 1) * Self::row_bytes(layout)
    }
}

/// The stages: label, merge, kill.
pub(super) fn shaders(layout: Layout, rule: BarrierRule, bands: Bands) -> [Shader; 3] {
    let common = common_shader(layout, rule).constant("BAND", bands.pairs).constant("BANDS", bands.count);
    let common = common.include(include_str!("../../../shaders/regions.wgsl"));
    let stages = [
        ("regions-label", include_str!("../../../shaders/regions_label.wgsl")),
        ("regions-merge", include_str!("../../../shaders/regions_merge.wgsl")),
        ("regions-kill", include_str!("../../../shaders/regions_kill.wgsl")),
    ];
    stages.map(|(name, stage)| common.clone().include(stage).named(name))
}

/// Kills what is connected to a dead cell. Returns false, having done nothing, if the labels cannot fit.
pub(super) fn flood(textures: &mut Textures, rule: BarrierRule, progress: &Progress) -> Result<bool> {
    let Textures { gpu, layout, .. } = &*textures;
    let limit = gpu.device.limits().max_storage_buffer_binding_size;
    let Some(bands) =
        [LABEL_BYTES, 4 * LABEL_BYTES].into_iter().find_map(|bytes| Bands::fitting(*layout, bytes.min(limit)))
    else {
        return Ok(false);
    };
    let Ok(parents) = gpu.storage_buffer("labels", bands.bytes(*layout)) else { return gpu.check().map(|()| false) };
    let [label, merge, kill] = shaders(*layout, rule, bands).map(|shader| Dispatcher::new(gpu, shader, COST));
    let (mut label, mut merge, mut kill) = (label?, merge?, kill?);
    let [[source, destination], _] = textures.turns();
    let run = |dispatcher: &mut Dispatcher, band: u32, is_revisit: bool, writes: bool| {
        progress.check()?;
        dispatcher.arguments = [band, is_revisit.into(), 0, 0];
        let (source, parents) = (source.clone(), parents.as_entire_binding());
        let bindings = if writes {
            dispatcher.bind([source, parents, destination.clone()])
        } else {
            dispatcher.bind([source, parents])
        };
        dispatcher.run_once(bindings, bands.pairs * layout.stride)
    };
    // On the way down the bands learn how they connect; on the way back each knows all it needs.
    let visits = (0..bands.count).map(|band| (band, false)).chain((0..bands.count - 1).rev().map(|band| (band, true)));
    for (band, is_revisit) in visits {
        run(&mut label, band, is_revisit, false)?;
        run(&mut merge, band, is_revisit, false)?;
        if is_revisit || band + 1 == bands.count {
            run(&mut kill, band, is_revisit, true)?;
        }
    }
    textures.flip(1);
    Ok(true)
}
