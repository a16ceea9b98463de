//! Counting, viewing and editing a board that stays on the GPU.

use super::WORKGROUP;
use crate::board::downsample::Blocks;
use crate::board::{Board, Rect};
use crate::engine::{Counts, Downsampled, Lookback, Store};
use crate::gpu::shader::Shader;
use crate::gpu::{Dispatcher, Layout, Textures};
use crate::progress::Progress;
use crate::{Cells, Result};
use wgpu::BindingResource::TextureView;

const COUNT_ROWS: u32 = 64;

pub(super) struct GpuBoard {
    pub textures: Textures,
    pub lookback: Option<Lookback<wgpu::TextureView>>,
    counts: Option<Dispatcher>,
    /// The last downsampling kernel, with its level and whether it measures change.
    downsample: Option<((u32, bool), Dispatcher)>,
}

impl GpuBoard {
    pub fn new(textures: Textures) -> Self {
        Self { textures, lookback: None, counts: None, downsample: None }
    }
}

pub(super) fn count_shader(layout: Layout) -> Shader {
    let shader = layout.shader(WORKGROUP).constant("ROWS", COUNT_ROWS).constant("PLANES", layout.planes);
    shader.include(include_str!("../../../shaders/count.wgsl"))
}

pub(super) fn downsample_shader(layout: Layout, level: u32, has_earlier: bool) -> Shader {
    layout
        .shader(WORKGROUP)
        .constant("LEVEL", level)
        .constant("FIELD_LEVEL", level.min(4))
        .flag("HAS_BARRIERS", layout.planes == 2)
        .flag("HAS_EARLIER", has_earlier)
        .include(include_str!("../../../shaders/downsample.wgsl"))
}

impl Store for GpuBoard {
    fn cells(&mut self, progress: &Progress) -> Result<Cells> {
        self.textures.download(self.extent(), progress).map(Cells::Finite)
    }

    fn extent(&self) -> Rect {
        self.textures.layout.size.rect()
    }

    fn counts(&mut self) -> Result<Counts> {
        let Textures { gpu, layout, .. } = &self.textures;
        let dispatcher =
            self.counts.take().map_or_else(|| Dispatcher::new(gpu, count_shader(*layout), COUNT_ROWS), Ok)?;
        let (dispatcher, totals) = (self.counts.insert(dispatcher), gpu.storage_buffer(24)?);
        dispatcher.run_once(
            dispatcher.bind([self.textures.source(), totals.as_entire_binding()]),
            layout.invocations(1, COUNT_ROWS),
        )?;
        let [population, barriers, digest]: [u64; 3] = bytemuck::cast(gpu.read_words::<6>(&totals)?);
        Ok(Counts { population: population.into(), barriers, digest })
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.textures.read(area)
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        let Textures { gpu, layout, front, .. } = &self.textures;
        let earlier = self.lookback.as_ref().and_then(Lookback::earlier);
        let (variant, side) = ((blocks.level, earlier.is_some()), 1u32 << blocks.level);
        let cost = side.min(layout.size.height) * (side / Layout::TEXEL_CELLS).clamp(1, layout.stride);
        let kept = self.downsample.take().filter(|(kept, _)| *kept == variant).map(|(_, dispatcher)| dispatcher);
        let dispatcher =
            kept.map_or_else(|| Dispatcher::new(gpu, downsample_shader(*layout, variant.0, variant.1), cost), Ok)?;
        let (_, dispatcher) = self.downsample.insert((variant, dispatcher));

        let picture = gpu.texture(
            [blocks.columns, blocks.rows],
            wgpu::TextureFormat::Rgba8Unorm,
            wgpu::TextureUsages::STORAGE_BINDING,
        )?;
        dispatcher.arguments = [blocks.x as u32 / Layout::TEXEL_CELLS, blocks.y as u32, blocks.columns, blocks.rows];
        let bindings = dispatcher.bind([front, earlier.unwrap_or(front), &picture].map(TextureView));
        dispatcher.run_once(bindings, blocks.columns.div_ceil((Layout::TEXEL_CELLS / side).max(1)) * blocks.rows)?;
        Ok(Downsampled::Device(gpu.clone(), picture))
    }

    fn has_lookback(&mut self) -> bool {
        self.lookback.as_ref().and_then(Lookback::earlier).is_some()
    }
}
