//! Remembers how long ago each visible place last changed, which the age and trails views colour.
//!
//! No engine keeps ages, because that would take memory for every cell of the board. Instead the
//! renderer compares each picture of the board with the one before, and keeps a *record* with one
//! texel for each block of the picture:
//!
//! ```text
//!   picture of generation 10 --+
//!                              +--> record of 10 --+
//!   record of 9 ---------------+                   +--> record of 11 --> colours
//!   picture of generation 11 ----------------------+
//! ```
//!
//! If the blocks are single cells, the time since a change is a live cell's age, or the time since
//! a dead cell died. A larger block has changed if its share of live cells is neither of the last
//! two that it had, so ash grows old although it blinks. When the camera moves, each block takes
//! over the time of the old block at its centre. `shaders/view/recency.wgsl` makes the record.

use super::renderer::screen_pipeline;
use super::{Layer, Renderer, Shading};
use crate::Result;
use crate::board::hash::GOLDEN;
use crate::engine::Downsampled;
use crate::gpu::{Gpu, Picture};
use std::collections::HashMap;
use std::sync::Arc;
use wgpu::TextureFormat;

/// The most generations that a record depends on. Anything older looks the same.
pub(crate) const REMEMBERED_GENERATIONS: u128 = 255;
/// The generations in which a glow fades. Dithering can make that up to 15 more.
const FADING_GENERATIONS: f32 = 232.0;
/// A record's sides are rounded up to multiples of this, so that it keeps serving while the view
/// pans and zooms.
const SIDE_STEP: u32 = 256;

/// The uniforms of one update. The layout must match `Update` in the shader, which documents them.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Update {
    picture_end: [f32; 2],
    old_end: [f32; 2],
    start_in_old: [f32; 2],
    end_in_old: [f32; 2],
    elapsed: f32,
    dither: f32,
    unknown_glow: f32,
    was_cells: f32,
    detects_changes: f32,
    padding: f32,
}

/// Returns the source of the shader, for blocks that are single cells or for larger ones.
pub(super) fn shader(is_cells: bool) -> String {
    let source = include_str!("../../shaders/view/recency.wgsl");
    format!("const IS_CELLS = {is_cells};\n{source}")
}

/// The record of one pane, from one frame to the next.
pub(crate) struct Recency {
    gpu: Gpu,
    /// The compiled pipelines, keyed by the shader's `IS_CELLS` and the record's format.
    pipelines: HashMap<(bool, TextureFormat), wgpu::RenderPipeline>,
    uniforms: wgpu::Buffer,
    sampler: wgpu::Sampler,
    last: Option<Record>,
    /// The texture of the record before the last, into which the next is drawn.
    spare: Option<Arc<wgpu::TextureView>>,
}

/// A record, with the picture that it was last made from.
struct Record {
    source: Arc<Layer>,
    generation: u128,
    texture: Arc<wgpu::TextureView>,
    /// The record as a layer that the renderer can colour.
    layer: Arc<Layer>,
    /// The number of earlier generations that have been seen with blocks of this size.
    generations_seen: u32,
}

impl Recency {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        Ok(Self {
            gpu: gpu.clone(),
            pipelines: HashMap::new(),
            uniforms: gpu.buffer("recency", size_of::<Update>() as u64, usage)?,
            sampler: gpu.device.create_sampler(&Default::default()),
            last: None,
            spare: None,
        })
    }

    /// Forgets everything, because the next picture is of another board.
    pub fn clear(&mut self) {
        (self.last, self.spare) = (None, None);
    }

    /// Adds `source` to the record, and returns the layer to draw in its place. A layer of any view
    /// but age and trails is returned as it is. An earlier generation starts the record afresh.
    ///
    /// `encoder` must be submitted before the next layer is added, which uses the same buffer.
    pub fn update(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        source: &Arc<Layer>,
    ) -> Result<Arc<Layer>> {
        let (Shading::Age { generation, .. } | Shading::Trails { generation }) = source.shading
        else {
            return Ok(source.clone());
        };
        if let Some(last) = self
            .last
            .as_ref()
            .filter(|last| Arc::ptr_eq(&last.source, source))
        {
            return Ok(last.layer.clone());
        }
        let Some(picture) = renderer.picture(source)? else {
            return Ok(source.clone());
        };
        let old = self
            .last
            .take()
            .filter(|last| last.generation <= generation);
        let (update, generations_seen) = plan(source, &picture, generation, old.as_ref());
        let format = record_format(source);
        let texture = self.target(renderer, picture.size, format)?;

        self.gpu
            .queue
            .write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&update));
        let resources = [
            self.uniforms.as_entire_binding(),
            wgpu::BindingResource::TextureView(&picture.texture),
            // Without an old record, nothing of this texture is used.
            wgpu::BindingResource::TextureView(
                old.as_ref().map_or(&picture.texture, |old| &old.texture),
            ),
            wgpu::BindingResource::Sampler(&self.sampler),
        ];
        let is_cells = source.blocks.level == 0;
        let pipeline = (self.pipelines.entry((is_cells, format)))
            .or_insert_with(|| screen_pipeline(&self.gpu, shader(is_cells), format.into()));
        let mut pass = Renderer::begin(encoder, &texture, wgpu::LoadOp::Load);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &self
                .gpu
                .bind("recency", &pipeline.get_bind_group_layout(0), resources),
            &[],
        );
        let [width, height] = picture.size.map(|side| side as f32);
        pass.set_viewport(0.0, 0.0, width, height, 0.0, 1.0);
        pass.draw(0..3, 0..1);
        drop(pass);

        let record = Picture {
            texture: texture.clone(),
            ..picture
        };
        let layer = Arc::new(Layer {
            picture: Downsampled::Device(record),
            ..**source
        });
        self.spare = old.map(|old| old.texture);
        self.last = Some(Record {
            source: source.clone(),
            generation,
            texture,
            layer: layer.clone(),
            generations_seen,
        });
        Ok(layer)
    }

    /// Returns a texture for a record of `size`, which is the spare one if that suits.
    fn target(
        &mut self,
        renderer: &Renderer,
        size: [u32; 2],
        format: TextureFormat,
    ) -> Result<Arc<wgpu::TextureView>> {
        let fits = |view: &Arc<wgpu::TextureView>| {
            let texture = view.texture();
            texture.width() >= size[0] && texture.height() >= size[1] && texture.format() == format
        };
        if let Some(spare) = self.spare.take().filter(fits) {
            return Ok(spare);
        }
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        let rounded = size.map(|side| side.next_multiple_of(SIDE_STEP).min(largest).max(side));
        renderer.target(rounded, format).map(Arc::new)
    }
}

/// Returns the smallest format that holds the record of `source`. Writing the record and sampling it take
/// a time that goes with its bytes.
fn record_format(source: &Layer) -> TextureFormat {
    let shows_dying = matches!(
        source.shading,
        Shading::Age {
            has_dying: true,
            ..
        }
    );
    if source.blocks.level > 0 || shows_dying {
        TextureFormat::Rgba8Unorm
    } else {
        TextureFormat::Rg8Unorm
    }
}

/// Returns the offset with which glows are rounded in a generation. Multiples of the golden ratio spread
/// evenly. The offset stays under half a step, so that it never makes a glow rise.
fn dither(generation: u128) -> f32 {
    let fraction = (generation as u64).wrapping_mul(GOLDEN) as f32 / u64::MAX as f32;
    0.9 * (fraction - 0.5) / 255.0
}

/// Converts a position in texels to the texture coordinates of `view`.
fn place_in(view: &wgpu::TextureView, [x, y]: [f64; 2]) -> [f32; 2] {
    let texture = view.texture();
    [
        x / f64::from(texture.width()),
        y / f64::from(texture.height()),
    ]
    .map(|share| share as f32)
}

/// Returns the uniforms that add `source` and its `picture` to the `old` record, and the new
/// record's count of the generations seen.
fn plan(
    source: &Layer,
    picture: &Picture,
    generation: u128,
    old: Option<&Record>,
) -> (Update, u32) {
    let (blocks, size) = (source.blocks, picture.size.map(f64::from));
    let afresh = Update {
        picture_end: place_in(&picture.texture, size),
        unknown_glow: 1.0,
        ..Update::default()
    };
    let Some(old) = old else {
        return (afresh, 0);
    };
    let (before, elapsed) = (old.source.blocks, generation - old.generation);
    let is_same_level = before.level == blocks.level;
    let old_block = 2f64.powi(before.level as i32);
    let scale = 2f64.powi(blocks.level as i32 - before.level as i32);
    // A small shift keeps a block's centre off the border between two old blocks.
    let start = [blocks.x - before.x, blocks.y - before.y]
        .map(|cells| cells as f64 / old_block + 0.125 * scale.min(1.0));
    let end = [0, 1].map(|axis| start[axis] + size[axis] * scale);
    let update = Update {
        old_end: place_in(&old.texture, [before.columns as f64, before.rows as f64]),
        start_in_old: place_in(&old.texture, start),
        end_in_old: place_in(&old.texture, end),
        elapsed: elapsed.min(REMEMBERED_GENERATIONS) as f32 / FADING_GENERATIONS,
        dither: if elapsed > 0 { dither(generation) } else { 0.0 },
        was_cells: f32::from(before.level == 0),
        // A larger block must first have shown both of its phases.
        detects_changes: f32::from(
            is_same_level && (blocks.level == 0 || old.generations_seen > 0),
        ),
        // What comes into view is taken to be old, so that ash does not light up at the edges.
        unknown_glow: 0.0,
        ..afresh
    };
    let seen = old.generations_seen.saturating_add(u32::from(elapsed > 0));
    (update, if is_same_level { seen } else { 0 })
}
