//! Downsampled cells in a texture that is borrowed from the device.

use super::Gpu;
use crate::Result;
use std::sync::Arc;

/// Textures are made larger than asked, so that one serves while a view pans and zooms.
const SIDE_STEP: u32 = 256;

/// Four bytes a block. Clones share the texture.
#[derive(Clone)]
pub(crate) struct Picture {
    pub gpu: Gpu,
    /// The picture lies in its top left corner, and the rest holds anything.
    pub texture: Arc<wgpu::TextureView>,
    pub size: [u32; 2],
}

impl Picture {
    /// Its content is whatever the texture's last user left.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let largest = gpu.device.limits().max_texture_dimension_2d;
        let roomy = size.map(|side| side.next_multiple_of(SIDE_STEP).min(largest).max(side));
        let fits = |view: &wgpu::TextureView| {
            let sides = [view.texture().width(), view.texture().height()];
            (0..2).all(|axis| (size[axis]..=2 * roomy[axis]).contains(&sides[axis]))
        };
        let create = || gpu.texture("picture", roomy, wgpu::TextureFormat::Rgba8Unorm, Self::usage(gpu));
        Ok(Self { gpu: gpu.clone(), texture: gpu.pictures.lend(fits, create)?, size })
    }

    /// An adapter without compute shaders still shows pictures.
    fn usage(gpu: &Gpu) -> wgpu::TextureUsages {
        if gpu.can_compute { wgpu::TextureUsages::STORAGE_BINDING } else { wgpu::TextureUsages::empty() }
    }

    pub fn upload(gpu: &Gpu, size: [u32; 2], blocks: &[[u8; 4]]) -> Result<Self> {
        let (picture, [width, height]) = (Self::new(gpu, size)?, size);
        gpu.queue.write_texture(
            picture.texture.texture().as_image_copy(),
            blocks.as_flattened(),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * width), rows_per_image: None },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        Ok(picture)
    }

    pub fn read(&self) -> Result<Vec<[u8; 4]>> {
        self.gpu.read_picture(self.texture.texture(), self.size)
    }
}
