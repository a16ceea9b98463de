//! Holds a downsampled view of the board in a texture, with one RGBA texel for each square *block*
//! of cells. A GPU engine writes the picture, or the host uploads it, and the renderer colours it.
//! The textures come from the device's pool.

use super::Gpu;
use super::transfer::Region;
use crate::Result;
use std::sync::Arc;

/// A texture's sides are rounded up to multiples of this, so that one texture keeps serving while
/// the view pans and zooms.
const SIDE_STEP: u32 = 256;

/// An image on the GPU with four bytes for each block of cells. Clones share the texture.
#[derive(Clone)]
pub(crate) struct Picture {
    pub gpu: Gpu,
    /// The texture. The picture lies in its top left corner, and the rest of it is undefined.
    pub texture: Arc<wgpu::TextureView>,
    /// The picture's width and height in blocks.
    pub size: [u32; 2],
}

impl Picture {
    /// Takes a texture from the pool. The picture holds whatever the texture's last user left in
    /// it.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let largest = gpu.device.limits().max_texture_dimension_2d;
        let rounded_size = size.map(|side| side.next_multiple_of(SIDE_STEP).min(largest).max(side));
        let fits = |view: &wgpu::TextureView| {
            let sides = [view.texture().width(), view.texture().height()];
            (0..2).all(|axis| (size[axis]..=2 * rounded_size[axis]).contains(&sides[axis]))
        };
        let create = || {
            gpu.texture(
                "picture",
                rounded_size,
                wgpu::TextureFormat::Rgba8Unorm,
                Self::usage(gpu),
            )
        };
        Ok(Self {
            gpu: gpu.clone(),
            texture: gpu.pictures.lend(fits, create)?,
            size,
        })
    }

    /// Returns the extra usage that lets kernels write to a picture. An adapter without compute
    /// shaders gets none, so that it can still show uploaded pictures.
    fn usage(gpu: &Gpu) -> wgpu::TextureUsages {
        if gpu.can_compute {
            wgpu::TextureUsages::STORAGE_BINDING
        } else {
            wgpu::TextureUsages::empty()
        }
    }

    /// Creates a picture from `blocks`, which are in reading order.
    pub fn upload(gpu: &Gpu, size: [u32; 2], blocks: &[[u8; 4]]) -> Result<Self> {
        let picture = Self::new(gpu, size)?;
        let source = picture.texture.texture().as_image_copy();
        gpu.write_region(Region { source, size }, blocks.as_flattened());
        Ok(picture)
    }

    /// Downloads the picture's blocks, in reading order.
    pub fn read(&self) -> Result<Vec<[u8; 4]>> {
        self.gpu.read_picture(self.texture.texture(), self.size)
    }
}
