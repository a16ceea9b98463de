//! Counting, viewing and editing a board that stays on the GPU.

use super::WORKGROUP;
use crate::board::tally::Blocks;
use crate::board::{Board, Rect};
use crate::engine::{Census, Picture, Store, Trail};
use crate::gpu::shader::Shader;
use crate::gpu::{Layout, Sweep, Textures};
use crate::{Cells, Result};
use wgpu::BindingResource::TextureView;

const CENSUS_ROWS: u32 = 64;

pub(super) struct GpuBoard {
    pub textures: Textures,
    pub trail: Option<Trail<wgpu::TextureView>>,
    census: Option<Sweep>,
    /// The last tally's kernel, with its level and whether it measures change.
    tally: Option<((u32, bool), Sweep)>,
}

impl GpuBoard {
    pub fn new(textures: Textures) -> Self {
        Self { textures, trail: None, census: None, tally: None }
    }
}

pub(super) fn census_shader(layout: Layout) -> Shader {
    let shader = layout.shader(WORKGROUP).constant("ROWS", CENSUS_ROWS).constant("PLANES", layout.planes);
    shader.include(include_str!("../../../shaders/census.wgsl"))
}

pub(super) fn tally_shader(layout: Layout, level: u32, has_earlier: bool) -> Shader {
    layout
        .shader(WORKGROUP)
        .constant("LEVEL", level)
        .constant("FIELD_LEVEL", level.min(4))
        .flag("HAS_BARRIERS", layout.planes == 2)
        .flag("HAS_EARLIER", has_earlier)
        .include(include_str!("../../../shaders/tally.wgsl"))
}

impl Store for GpuBoard {
    fn cells(&mut self) -> Result<Cells> {
        self.textures.read(self.textures.layout.size.rect()).map(Cells::Finite)
    }

    fn extent(&self) -> Rect {
        self.textures.layout.size.rect()
    }

    fn census(&mut self) -> Result<Census> {
        let Textures { gpu, layout, .. } = &self.textures;
        let sweep = self.census.take().map_or_else(|| Sweep::new(gpu, census_shader(*layout), CENSUS_ROWS), Ok)?;
        let (sweep, totals) = (self.census.insert(sweep), gpu.storage_buffer(24)?);
        sweep.run_once(
            sweep.bind([self.textures.source(), totals.as_entire_binding()]),
            layout.invocations(1, CENSUS_ROWS),
        )?;
        let [population, barriers, digest]: [u64; 3] = bytemuck::cast(gpu.read_words::<6>(&totals)?);
        Ok(Census { population: population.into(), barriers, digest })
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.textures.read(area)
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.textures.write(source, x, y)
    }

    fn tally(&mut self, blocks: Blocks) -> Result<Picture> {
        let Textures { gpu, layout, front, .. } = &self.textures;
        let earlier = self.trail.as_ref().and_then(Trail::earlier);
        let (variant, side) = ((blocks.level, earlier.is_some()), 1u32 << blocks.level);
        let cost = side.min(layout.size.height) * (side / Layout::TEXEL_CELLS).clamp(1, layout.stride);
        let kept = self.tally.take().filter(|(kept, _)| *kept == variant).map(|(_, sweep)| sweep);
        let sweep = kept.map_or_else(|| Sweep::new(gpu, tally_shader(*layout, variant.0, variant.1), cost), Ok)?;
        let (_, sweep) = self.tally.insert((variant, sweep));

        let picture = gpu.texture(
            [blocks.columns, blocks.rows],
            wgpu::TextureFormat::Rgba8Unorm,
            wgpu::TextureUsages::STORAGE_BINDING,
        )?;
        sweep.arguments = [blocks.x as u32 / Layout::TEXEL_CELLS, blocks.y as u32, blocks.columns, blocks.rows];
        let bindings = sweep.bind([front, earlier.unwrap_or(front), &picture].map(TextureView));
        sweep.run_once(bindings, blocks.columns.div_ceil((Layout::TEXEL_CELLS / side).max(1)) * blocks.rows)?;
        Ok(Picture::Device(gpu.clone(), picture))
    }

    fn has_trail(&self) -> bool {
        self.trail.as_ref().and_then(Trail::earlier).is_some()
    }

    fn keep_trail(&mut self, keep: bool) -> Result<()> {
        if keep != self.trail.is_some() {
            self.trail = keep
                .then(|| Textures::texture(&self.textures.gpu, self.textures.layout).map(Trail::new))
                .transpose()?;
        }
        Ok(())
    }
}
