//! Draws downsampled cells into any texture, for the window and for exported pictures.
//! `shaders/view/colour.wgsl` does the colouring.
//!
//! A picture here has one texel for each square block of cells. A layer is a picture with its
//! position on the plane, and a pane is a layer as a camera shows it in one rectangle of the
//! target.

use super::{Camera, Colour, Palette, Position, rgb};
use crate::Result;
use crate::board::Rect;
use crate::board::downsample::Blocks;
use crate::engine::Downsampled;
use crate::gpu::{Gpu, Picture};
use crate::rule::States;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// How a picture's channels become colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shading {
    /// Colours each block by its share of live cells.
    Density,
    /// Colours each block by its shares of live cells and of changed cells.
    Activity,
    /// Colours each block by its shares of live cells and of barriers.
    Barriers,
    /// Shows a picture that already holds finished colours, and in alpha the share of barriers.
    Colours,
    /// Draws only the cells that differ in a comparison, over another layer.
    Differences,
    /// Colours live and dying cells by their age, under a rule with these states.
    States(States),
    /// Tints the tiles that a GPU pass has computed, over another layer.
    Tiles,
    /// Colours live cells by how long they have been alive. The picture is of `generation`, and
    /// must go through a [`Recency`](super::Recency) before it is drawn. `has_dying` says whether the rule
    /// has dying states.
    Age { generation: u128, has_dying: bool },
    /// Colours dead cells by how long ago they died. The picture is treated as for `Age`.
    Trails { generation: u128 },
}

impl Shading {
    /// All the values of the shader's `MODE`.
    pub const MODES: std::ops::Range<u32> = 0..11;

    /// Returns the value of the shader's `MODE` for this shading.
    fn mode(self, is_magnified: bool) -> u32 {
        match self {
            Self::Density => 0,
            Self::Activity => 1,
            Self::Barriers => 2,
            Self::Colours => 3,
            Self::Differences => 4,
            Self::States(_) => 5,
            Self::Tiles => 6,
            Self::Age { .. } if is_magnified => 9,
            Self::Trails { .. } if is_magnified => 10,
            Self::Age { .. } => 7,
            Self::Trails { .. } => 8,
        }
    }
}

/// A picture together with its position on the plane, so that any camera can show it.
pub(crate) struct Layer {
    /// The blocks of cells that the picture's texels stand for.
    pub blocks: Blocks,
    pub picture: Downsampled,
    pub shading: Shading,
    /// The extent of the finite board, or `None` on the unbounded plane.
    pub board: Option<Rect>,
}

impl Layer {
    /// Returns a copy of this layer that is drawn as if the board ended where `area` does.
    pub fn clipped_to(&self, area: Rect) -> Arc<Self> {
        let board = self
            .board
            .map_or(area, |board| board.intersection(area).unwrap_or(area));
        Arc::new(Self {
            picture: self.picture.clone(),
            board: Some(board),
            ..*self
        })
    }
}

/// A layer, seen by a camera, in a part of the target.
#[derive(Clone)]
pub(crate) struct Pane {
    pub layer: Arc<Layer>,
    pub camera: Camera,
    /// The part of the target to draw in, in pixels: left, top, width and height.
    pub viewport: [u32; 4],
}

impl PartialEq for Pane {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.layer, &other.layer)
            && (self.camera, self.viewport) == (other.camera, other.viewport)
    }
}

/// The uniforms of one pane. The layout must match `View` in `shaders/view/colour.wgsl`, which
/// documents the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniforms {
    board: [f32; 4],
    origin: [f32; 2],
    blocks: [f32; 2],
    blocks_per_pixel: f32,
    grid: f32,
    faintest: f32,
    is_magnified: u32,
    opacity: f32,
    boiling: f32,
    lean: [f32; 2],
    ages: [f32; 2],
    padding: [f32; 2],
    colours: [[f32; 4]; 16],
}

fn channels(colour: Colour) -> [f32; 4] {
    let [red, green, blue] = rgb(colour);
    [red, green, blue, 255].map(|byte| f32::from(byte) / 255.0)
}

impl Uniforms {
    fn new(pane: &Pane, palette: Palette, opacity: f32) -> Self {
        let (
            Pane {
                layer,
                camera,
                viewport,
            },
            colours,
        ) = (pane, palette.colours());
        let middle =
            [0, 1].map(|axis| f64::from(viewport[axis]) + f64::from(viewport[axis + 2]) / 2.0);
        let block = 2f64.powi(layer.blocks.level as i32);
        let origin = camera
            .position_at(middle.map(|pixels| -pixels))
            .since(Position::corner(layer.blocks.x, layer.blocks.y));
        // Even a board one cell wide gets a pixel.
        let on_screen = |board: Rect| {
            let [low, _, high, _] = camera
                .corners_of(board)
                .map(|corner| [0, 1].map(|axis| (corner[axis] + middle[axis]) as f32));
            [
                low[0],
                low[1],
                high[0].max(low[0] + 1.0),
                high[1].max(low[1] + 1.0),
            ]
        };
        let in_blocks = |board: Rect| {
            let Rect {
                x,
                y,
                width,
                height,
            } = board.shifted(-layer.blocks.x, -layer.blocks.y);
            [x, y, x + width, y + height].map(|cells| (cells as f64 / block) as f32)
        };
        let down = camera.position_at([0.0, 1.0]).since(camera.centre);
        let is_magnified = layer.blocks.level == 0 && camera.scale >= 1.0;
        let ([life_0, life_1, life_2], [heat_0, heat_1, heat_2]) = (colours.life, colours.heat);
        let [glow_0, glow_1, glow_2, glow_3] = colours.glow;
        Self {
            board: match layer.board {
                Some(board) if camera.is_sheared() => in_blocks(board),
                Some(board) => on_screen(board),
                None if camera.is_sheared() => [f32::MIN, f32::MIN, f32::MAX, f32::MAX],
                None => [0.0, 0.0, f32::MAX, f32::MAX],
            },
            origin: origin.map(|cells| (cells / block) as f32),
            blocks: [layer.blocks.columns as f32, layer.blocks.rows as f32],
            blocks_per_pixel: (1.0 / (camera.scale * block)) as f32,
            grid: if is_magnified {
                ((camera.scale as f32 - 5.0) / 6.0).clamp(0.0, 1.0)
            } else {
                0.0
            },
            faintest: if layer.board.is_some() { 0.0 } else { 0.55 },
            is_magnified: is_magnified.into(),
            opacity,
            // This is the share of changed cells that gets the hottest colour. A chaotic region
            // changes a quarter of its cells, and exceeds that only in small blocks.
            boiling: (0.25 + 0.6 / block) as f32,
            lean: [down[0], down[1] - 1.0 / camera.scale].map(|cells| (cells / block) as f32),
            ages: match layer.shading {
                Shading::States(states) => [
                    ((1 << states.age_planes()) - 1) as f32,
                    states.last_age.into(),
                ],
                _ => [0.0; 2],
            },
            padding: [0.0; 2],
            colours: [
                colours.outside,
                colours.dead,
                colours.barrier,
                colours.still,
                super::DIFFERENT,
                super::ACTIVE_TILE,
                life_0,
                life_1,
                life_2,
                heat_0,
                heat_1,
                heat_2,
                glow_0,
                glow_1,
                glow_2,
                glow_3,
            ]
            .map(channels),
        }
    }
}

/// Draws panes on one GPU, and caches the pipelines, textures and buffers that it needs for that.
pub(crate) struct Renderer {
    gpu: Gpu,
    sampler: wgpu::Sampler,
    /// The compiled pipelines, keyed by the shader's `MODE`, its `HEXAGONS` and the target's
    /// format.
    pipelines: HashMap<(u32, bool, wgpu::TextureFormat), wgpu::RenderPipeline>,
    /// The textures of pictures that were made on the CPU. Each is uploaded once, and kept for as
    /// long as its layer lives.
    uploads: Vec<(Weak<Layer>, Picture)>,
    /// One uniform buffer for each pane of a draw.
    uniforms: Vec<wgpu::Buffer>,
}

/// Returns the source of the colouring shader with its constants `MODE` and `HEXAGONS` defined.
pub(super) fn shader(mode: u32, is_sheared: bool) -> String {
    format!(
        "const MODE = {mode}u;\nconst HEXAGONS = {is_sheared};\n{}",
        include_str!("../../shaders/view/colour.wgsl")
    )
}

/// Compiles a shader that covers its whole `target` with one triangle.
pub(super) fn screen_pipeline(
    gpu: &Gpu,
    source: String,
    target: wgpu::ColorTargetState,
) -> wgpu::RenderPipeline {
    let module = &gpu
        .device
        .create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("view"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
    gpu.device
        .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("view"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("smoothly"),
            mag_filter,
            min_filter,
            ..Default::default()
        });
        Self {
            gpu: gpu.clone(),
            sampler,
            pipelines: HashMap::new(),
            uploads: Vec::new(),
            uniforms: Vec::new(),
        }
    }

    /// Compiles in advance every pipeline that drawing square cells into a target of `format` may
    /// need.
    pub fn prepare(&mut self, format: wgpu::TextureFormat) {
        for mode in Shading::MODES {
            self.pipeline(mode, false, format);
        }
    }

    /// Creates a texture to draw into, and to read or sample afterwards.
    pub fn target(&self, size: [u32; 2], format: wgpu::TextureFormat) -> Result<wgpu::TextureView> {
        self.gpu.texture(
            "target",
            size,
            format,
            wgpu::TextureUsages::RENDER_ATTACHMENT,
        )
    }

    fn pipeline(
        &mut self,
        mode: u32,
        is_sheared: bool,
        format: wgpu::TextureFormat,
    ) -> wgpu::RenderPipeline {
        let target = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
            ..format.into()
        };
        let create = || screen_pipeline(&self.gpu, shader(mode, is_sheared), target);
        self.pipelines
            .entry((mode, is_sheared, format))
            .or_insert_with(create)
            .clone()
    }

    /// Returns a layer's picture on this renderer's device, and uploads it if need be. Returns
    /// `None` for a picture that was left on a device which has since been lost.
    pub(super) fn picture(&mut self, layer: &Arc<Layer>) -> Result<Option<Picture>> {
        let shares = match &layer.picture {
            Downsampled::Device(picture) => {
                return Ok((picture.gpu == self.gpu).then(|| picture.clone()));
            }
            Downsampled::Host(shares) => shares,
        };
        self.uploads.retain(|(layer, _)| layer.strong_count() > 0);
        if let Some((_, picture)) = self
            .uploads
            .iter()
            .find(|(known, _)| known.as_ptr() == Arc::as_ptr(layer))
        {
            return Ok(Some(picture.clone()));
        }
        let picture =
            Picture::upload(&self.gpu, [layer.blocks.columns, layer.blocks.rows], shares)?;
        self.uploads.push((Arc::downgrade(layer), picture.clone()));
        Ok(Some(picture))
    }

    /// Returns the uniform buffer for the pane at `index`, and creates it if need be.
    fn uniforms(&mut self, index: usize) -> Result<wgpu::Buffer> {
        while self.uniforms.len() <= index {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            self.uniforms.push(
                self.gpu
                    .buffer("view", size_of::<Uniforms>() as u64, usage)?,
            );
        }
        Ok(self.uniforms[index].clone())
    }

    /// Starts a render pass on `target`, draws `panes` in it, and returns the open pass. An
    /// `opacity` below 1 blends the panes with what the target already holds.
    ///
    /// The pass must be submitted before the next call, which uses the same buffers.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        panes: &[Pane],
        palette: Palette,
        opacity: f32,
    ) -> Result<wgpu::RenderPass<'static>> {
        let [r, g, b, a] = channels(palette.colours().outside).map(f64::from);
        let load = if opacity < 1.0 {
            wgpu::LoadOp::Load
        } else {
            wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
        };
        let mut pass = Self::begin(encoder, target, load);
        let target = target.texture();
        for (index, pane) in panes.iter().enumerate() {
            let values = Uniforms::new(pane, palette, opacity);
            // The first pane need only cover its board, because everything around it has just been
            // cleared.
            let covered = if index == 0 && opacity >= 1.0 && !pane.camera.is_sheared() {
                values.board
            } else {
                [0.0, 0.0, f32::MAX, f32::MAX]
            };
            let [(left, width), (top, height)] =
                [(0, target.width()), (1, target.height())].map(|(axis, limit)| {
                    let start = pane.viewport[axis].max(covered[axis] as u32);
                    (
                        start,
                        (pane.viewport[axis] + pane.viewport[axis + 2])
                            .min(covered[axis + 2].ceil() as u32)
                            .min(limit)
                            .saturating_sub(start),
                    )
                });
            let Some(picture) = self
                .picture(&pane.layer)?
                .filter(|_| width > 0 && height > 0)
            else {
                continue;
            };
            let uniforms = self.uniforms(index)?;
            self.gpu
                .queue
                .write_buffer(&uniforms, 0, bytemuck::bytes_of(&values));
            let pipeline = self.pipeline(
                pane.layer.shading.mode(values.is_magnified == 1),
                pane.camera.is_sheared(),
                target.format(),
            );
            let resources = [
                uniforms.as_entire_binding(),
                wgpu::BindingResource::TextureView(&picture.texture),
                wgpu::BindingResource::Sampler(&self.sampler),
            ];
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(
                0,
                &self
                    .gpu
                    .bind("view", &pipeline.get_bind_group_layout(0), resources),
                &[],
            );
            pass.set_scissor_rect(left, top, width, height);
            pass.draw(0..3, 0..1);
        }
        Ok(pass)
    }

    /// Starts a render pass on `view` without drawing anything in it.
    pub fn begin(
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'static> {
        let ops = wgpu::Operations {
            load,
            store: wgpu::StoreOp::Store,
        };
        let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })];
        encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("frame"),
                color_attachments,
                ..Default::default()
            })
            .forget_lifetime()
    }

    /// Draws `panes` over each other off screen, and returns the RGBA pixels of the first one's
    /// viewport.
    pub fn pixels(&mut self, panes: &[Pane], palette: Palette) -> Result<Vec<[u8; 4]>> {
        let size = [panes[0].viewport[2], panes[0].viewport[3]];
        let target = self.target(size, wgpu::TextureFormat::Rgba8Unorm)?;
        let mut encoder = self.gpu.encoder("picture");
        drop(self.draw(&mut encoder, &target, panes, palette, 1.0)?);
        self.gpu.submit_and_wait(encoder)?;
        self.gpu.read_picture(target.texture(), size)
    }
}
