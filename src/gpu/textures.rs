//! A board in two storage textures that take turns as source and destination.

use super::transfer::TRANSFER_BYTES;
use super::{Gpu, Layout};
use crate::board::bits::{BitGrid, WORDS_PER_TASK};
use crate::board::interleave::{deinterleave_texel, interleave_texel};
use crate::board::{Board, Rect};
use crate::progress::Progress;
use crate::{Result, memory};
use rayon::prelude::*;
use wgpu::{BindingResource, TextureView};

fn rows_at_once(texels: u32) -> u32 {
    (TRANSFER_BYTES / (texels * 16)).max(1)
}

/// Clones share the textures.
#[derive(Clone)]
pub(crate) struct Textures {
    pub gpu: Gpu,
    pub layout: Layout,
    /// The current board, and where the next pass writes.
    pub front: TextureView,
    pub back: TextureView,
}

impl Textures {
    pub fn new(gpu: &Gpu, layout: Layout, board: &Board, progress: &Progress) -> Result<Self> {
        let (front, back) = (Self::texture(gpu, layout)?, Self::texture(gpu, layout)?);
        let textures = Self { gpu: gpu.clone(), layout, front, back };
        textures.upload(board, 0, 0, progress)?;
        Ok(textures)
    }

    pub fn texture(gpu: &Gpu, layout: Layout) -> Result<TextureView> {
        if gpu.info.device_type != wgpu::DeviceType::DiscreteGpu {
            memory::require(layout.bytes(), format_args!("a {} board", layout.size))?;
        }
        let texture = gpu.texture(
            "board",
            layout.extent().map(|side| side as u32),
            wgpu::TextureFormat::Rgba32Uint,
            wgpu::TextureUsages::STORAGE_BINDING,
        );
        texture.map_err(|error| error.within(format_args!("a {} board is too large", layout.size)))
    }

    pub fn source(&self) -> BindingResource<'_> {
        BindingResource::TextureView(&self.front)
    }

    /// Source and destination for even passes, then for odd ones.
    pub fn turns(&self) -> [[BindingResource<'_>; 2]; 2] {
        [[&self.front, &self.back], [&self.back, &self.front]].map(|pair| pair.map(BindingResource::TextureView))
    }

    /// Notes that `passes` passes have run.
    pub fn flip(&mut self, passes: u64) {
        if passes % 2 == 1 {
            std::mem::swap(&mut self.front, &mut self.back);
        }
    }

    fn at(&self, column: u32, row: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { origin: self.layout.place(column, row), ..self.front.texture().as_image_copy() }
    }

    /// The part of the board that `area` touches, widened to whole texels.
    fn texels_around(&self, area: Rect) -> Option<Rect> {
        let (left, right) = (area.x >> 7 << 7, (area.right() + 127) >> 7 << 7);
        Rect { x: left, width: right - left, ..area }.intersection(self.layout.size.rect())
    }

    /// Converts whole texels to or from the texture's order of cells.
    fn reorder(&self, words: &mut [u64], convert: impl Fn([u64; 2]) -> [u64; 2] + Sync) {
        if self.layout.is_interleaved() {
            words.par_chunks_mut(WORDS_PER_TASK).for_each(|words| {
                for texel in words.as_chunks_mut().0 {
                    *texel = convert(*texel);
                }
            });
        }
    }

    /// `part` must start on a texel, and end on one or at the board's edge.
    fn upload(&self, part: &Board, x: u32, y: u32, progress: &Progress) -> Result<()> {
        let texels = part.size().width.div_ceil(Layout::TEXEL_CELLS);
        let mut words = Vec::new();
        for (plane, grid) in (0..).zip(part.planes()) {
            let top = y + plane * self.layout.size.height;
            for rows in self.layout.runs(top..top + part.size().height, rows_at_once(texels)) {
                progress.check()?;
                words.clear();
                for row in rows.clone() {
                    words.extend(grid.row(row - top));
                    words.resize(words.len().next_multiple_of(2), 0u64);
                }
                self.reorder(&mut words, interleave_texel);
                let layout =
                    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(texels * 16), rows_per_image: None };
                let extent = wgpu::Extent3d { width: texels, height: rows.len() as u32, depth_or_array_layers: 1 };
                self.gpu.queue.write_texture(
                    self.at(x / Layout::TEXEL_CELLS, rows.start),
                    bytemuck::cast_slice(&words),
                    layout,
                    extent,
                );
                self.gpu.flush()?;
            }
        }
        Ok(())
    }

    /// `area` must lie as for an upload.
    pub fn download(&self, area: Rect, progress: &Progress) -> Result<Board> {
        let size = area.size()?;
        let texels = size.width.div_ceil(Layout::TEXEL_CELLS);
        let plane = |plane: u32| {
            let mut grid = BitGrid::new(size)?;
            let top = area.y as u32 + plane * self.layout.size.height;
            for rows in self.layout.runs(top..top + size.height, rows_at_once(texels)) {
                progress.check()?;
                let mut words = vec![0u64; 2 * texels as usize * rows.len()];
                let mut targets = words.chunks_mut(2 * texels as usize);
                let source = self.at(area.x as u32 / Layout::TEXEL_CELLS, rows.start);
                self.gpu.read_texels(source, [texels, rows.len() as u32], |row| {
                    bytemuck::cast_slice_mut(targets.next().expect("one for each row")).copy_from_slice(row);
                })?;
                if crate::injection::strikes_at("wrong-cell", &self.gpu.name()) {
                    words[0] &= words[0].wrapping_sub(1);
                }
                self.reorder(&mut words, deinterleave_texel);
                for (y, words) in (rows.start - top..).zip(words.chunks(2 * texels as usize)) {
                    let row = grid.row_mut(y);
                    row.copy_from_slice(&words[..row.len()]);
                }
            }
            Ok(grid)
        };
        let barriers = self.layout.has_barriers.then(|| plane(1)).transpose()?;
        let ages = (1..=self.layout.states.age_planes() as u32).map(plane).collect::<Result<_>>()?;
        Ok(Board::from_planes(plane(0)?, barriers).with_ages(ages))
    }

    /// A copy of `area`; what lies outside the board is dead.
    pub fn read(&self, area: Rect) -> Result<Board> {
        match self.texels_around(area) {
            None => Board::new(area.size()?),
            Some(wider) if wider == area => self.download(area, &Progress::default()),
            Some(wider) => self.download(wider, &Progress::default())?.crop(area.shifted(-wider.x, -wider.y)),
        }
    }

    pub fn write(&self, source: &Board, x: i128, y: i128) -> Result<()> {
        let Some(wider) = self.texels_around(source.size().at(x, y)) else { return Ok(()) };
        let mut part = self.download(wider, &Progress::default())?;
        part.paste(source, x - wider.x, y - wider.y)?;
        self.upload(&part, wider.x as u32, wider.y as u32, &Progress::default())
    }

    /// Frees the second texture first, so that memory never holds the board three times.
    pub fn into_board(self) -> Result<Board> {
        self.back.texture().destroy();
        self.gpu.flush()?;
        self.download(self.layout.size.rect(), &Progress::default())
    }
}
