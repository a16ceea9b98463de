//! Keeps a board in two storage textures that take turns as the source and the destination of a
//! pass, and copies cells between them and the host. Both GPU engines store their boards this way.
//! `layout.rs` says where each cell lies.

use super::transfer::Region;
use super::{Gpu, Layout, Resource, WorkQueue};
use crate::board::bits::{BitGrid, WORDS_PER_TASK};
use crate::board::interleave::{deinterleave_texel, interleave_texel};
use crate::board::{Board, Rect};
use crate::progress::Progress;
use crate::{Result, memory};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;
use wgpu::TextureView;

/// A board on the GPU. All work on its textures goes through `queue`, so that the work runs in
/// order and is confirmed before cells are read.
pub(crate) struct Textures {
    pub gpu: Gpu,
    pub layout: Layout,
    /// The texture that holds the board as the queued work will leave it.
    pub front: TextureView,
    /// The texture that the next pass writes to.
    pub back: TextureView,
    pub queue: WorkQueue,
    /// A clone of the device's `boards`, which tells the device that it holds a board.
    _board: Arc<()>,
}

impl Textures {
    /// Allocates both textures, and uploads `board` to the front one.
    pub fn new(gpu: &Gpu, layout: Layout, board: &Board, progress: &Progress) -> Result<Self> {
        let (front, back) = (Self::texture(gpu, layout)?, Self::texture(gpu, layout)?);
        let mut textures = Self {
            gpu: gpu.clone(),
            layout,
            front,
            back,
            queue: WorkQueue::new(gpu)?,
            _board: gpu.boards.clone(),
        };
        textures.upload(board, 0, 0, progress)?;
        Ok(textures)
    }

    /// Allocates one texture for a board. Unless the GPU is discrete, it shares the host's memory,
    /// which is checked first.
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

    /// Swaps the front and the back texture, after a pass has been queued.
    pub fn flip(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
    }

    /// Returns the resources of a pass from the front to the back texture, which reads its tiles
    /// from `list` unless it covers the whole board.
    pub fn pass_resources(&self, list: &wgpu::Buffer) -> [Resource; 3] {
        [(&self.front).into(), list.into(), (&self.back).into()]
    }

    /// Returns the part of the board that `area` touches, widened to whole texels, or `None` if
    /// `area` lies outside the board.
    fn texels_around(&self, area: Rect) -> Option<Rect> {
        let (left, right) = (area.x >> 7 << 7, (area.right() + 127) >> 7 << 7);
        Rect {
            x: left,
            width: right - left,
            ..area
        }
        .intersection(self.layout.size.rect())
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

    /// Splits the rows of `area` in every plane into transfers.
    fn transfers(&self, area: Rect, planes: u32) -> Vec<Transfer> {
        let texels = (area.width as u32).div_ceil(Layout::TEXEL_CELLS);
        let of_plane = |plane: u32| {
            let top = area.y as u32 + plane * self.layout.size.height;
            self.layout
                .runs(
                    top..top + area.height as u32,
                    Region::most_rows(16 * texels),
                )
                .map(move |rows| Transfer {
                    plane: plane as usize,
                    origin: self
                        .layout
                        .place(area.x as u32 / Layout::TEXEL_CELLS, rows.start),
                    texels,
                    rows: rows.start - top..rows.end - top,
                })
        };
        (0..planes).flat_map(of_plane).collect()
    }

    /// Writes `part` to the front texture, with its top left cell at (`x`, `y`). It must start on a
    /// texel boundary, and end on one or at the board's edge.
    fn upload(&mut self, part: &Board, x: i128, y: i128, progress: &Progress) -> Result<()> {
        let (planes, mut words) = (Vec::from_iter(part.planes()), Vec::new());
        for transfer in self.transfers(part.size().at(x, y), planes.len() as u32) {
            progress.check()?;
            words.clear();
            for row in transfer.rows.clone() {
                words.extend(planes[transfer.plane].row(row));
                words.resize(words.len().next_multiple_of(2), 0u64);
            }
            self.reorder(&mut words, interleave_texel);
            self.queue
                .write_region(transfer.region(&self.front), bytemuck::cast_slice(&words))?;
        }
        Ok(())
    }

    /// Waits for the queued work, and returns the cells of `area`. The area must start on a texel
    /// boundary, and end on one or at the board's edge.
    pub fn download(&mut self, area: Rect, progress: &Progress) -> Result<Board> {
        progress.check()?;
        self.queue.submit()?;
        let size = area.size()?;
        let mut planes = (0..self.layout.planes)
            .map(|_| BitGrid::new(size))
            .collect::<Result<Vec<_>>>()?;
        let transfers = self.transfers(area, self.layout.planes);
        let regions: Vec<_> = transfers
            .iter()
            .map(|transfer| transfer.region(&self.front))
            .collect();
        self.gpu
            .read_regions(&regions, |index, words: &mut [u64]| {
                if crate::injection::should_inject_at("wrong-cell", &self.gpu.name()) {
                    words[0] &= words[0].wrapping_sub(1);
                }
                self.reorder(words, deinterleave_texel);
                let Transfer {
                    plane,
                    texels,
                    rows,
                    ..
                } = &transfers[index];
                for (y, words) in rows.clone().zip(words.chunks(2 * *texels as usize)) {
                    let row = planes[*plane].row_mut(y);
                    row.copy_from_slice(&words[..row.len()]);
                }
                progress.check()
            })?;
        // The work that computed these cells has ended, but has yet to pass its completion check.
        self.queue.finish()?;
        let (alive, barriers) = (
            planes.remove(0),
            self.layout.has_barriers.then(|| planes.remove(0)),
        );
        Ok(Board::from_planes(alive, barriers).with_ages(planes))
    }

    /// Returns a copy of `area`, in which what lies outside the board is dead.
    pub fn read(&mut self, area: Rect) -> Result<Board> {
        match self.texels_around(area) {
            None => Board::new(area.size()?),
            Some(wider) if wider == area => self.download(area, &Progress::default()),
            Some(wider) => self
                .download(wider, &Progress::default())?
                .crop(area.shifted(-wider.x, -wider.y)),
        }
    }

    /// Pastes `source` at (`x`, `y`), by downloading the texels that it touches and uploading them
    /// again.
    pub fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        let Some(wider) = self.texels_around(source.size().at(x, y)) else {
            return Ok(());
        };
        let mut part = self.download(wider, &Progress::default())?;
        part.paste(source, x - wider.x, y - wider.y)?;
        self.upload(&part, wider.x, wider.y, &Progress::default())?;
        self.queue.finish()
    }

    /// Downloads the whole board. The back texture is freed first, so that memory never holds the
    /// board three times.
    pub fn into_board(mut self) -> Result<Board> {
        self.queue.finish()?;
        self.back.texture().destroy();
        self.gpu.poll()?;
        self.download(self.layout.size.rect(), &Progress::default())
    }
}

/// A run of rows of one plane that is copied to or from the front texture at once.
struct Transfer {
    plane: usize,
    origin: wgpu::Origin3d,
    /// The texels in each row.
    texels: u32,
    /// The rows, counted from the top of the area that is being copied.
    rows: Range<u32>,
}

impl Transfer {
    fn region<'a>(&self, view: &'a TextureView) -> Region<'a> {
        let source = wgpu::TexelCopyTextureInfo {
            origin: self.origin,
            ..view.texture().as_image_copy()
        };
        Region {
            source,
            size: [self.texels, self.rows.len() as u32],
        }
    }
}
