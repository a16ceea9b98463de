//! Uploads texels, and reads buffers and textures back through pooled staging buffers.
//!
//! A copy that the driver has dropped would leave stale bytes in the staging buffer. So each copy
//! ends with a *sentinel*, a number that is new every time, and the host rejects a copy without it.

use super::Gpu;
use super::device::{Staging, extent};
use crate::Result;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// The most bytes in one transfer, which bounds the staging memory and the wait for a cancellation.
pub(super) const TRANSFER_BYTES: u32 = 8 << 20;
const SENTINEL_BYTES: u64 = 4;
/// The smallest size of a staging buffer. All small read-backs use this size, so that they can
/// reuse each other's buffers.
const LEAST_STAGING_BYTES: u64 = 16 << 10;
/// The time for which the host polls for a read-back without a pause, before it starts to sleep
/// between polls. The host polls, rather than blocks, on a device that a window draws with.
const BUSY_POLLING: Duration = Duration::from_micros(200);
const POLLING_INTERVAL: Duration = Duration::from_micros(100);

/// A copy from the device to a staging buffer that has been submitted.
pub(super) struct ReadBack {
    staging: Arc<Staging>,
    size: u64,
    sentinel: u32,
    submission: wgpu::SubmissionIndex,
    /// Whether mapping the buffer succeeded, once that is known. The callback that sets it may run
    /// in a poll on any thread.
    mapped: Arc<OnceLock<bool>>,
}

impl ReadBack {
    pub fn has_arrived(&self) -> bool {
        self.mapped.get().is_some()
    }
}

/// A rectangle of a texture that fits into one transfer.
#[derive(Clone, Copy)]
pub(super) struct Region<'a> {
    pub source: wgpu::TexelCopyTextureInfo<'a>,
    pub size: [u32; 2],
}

impl Region<'_> {
    /// Returns the most rows of `row_bytes` that fit into one transfer.
    pub fn most_rows(row_bytes: u32) -> u32 {
        ((TRANSFER_BYTES - SENTINEL_BYTES as u32) / pitch(row_bytes)).max(1)
    }

    fn row_bytes(&self) -> u32 {
        self.size[0]
            * self
                .source
                .texture
                .format()
                .block_copy_size(None)
                .expect("a colour format")
    }
}

/// Returns the bytes that a row takes in a staging buffer, with the padding that wgpu requires.
fn pitch(row_bytes: u32) -> u32 {
    row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

/// Returns the layout of rows that start `pitch` bytes apart in a buffer.
fn rows_layout(pitch: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(pitch),
        rows_per_image: None,
    }
}

impl Gpu {
    /// Overwrites a region with whole rows of texels, before the commands of the next submission.
    pub(super) fn write_region(&self, region: Region<'_>, bytes: &[u8]) {
        let layout = rows_layout(region.row_bytes());
        self.queue
            .write_texture(region.source, bytes, layout, extent(region.size));
    }

    fn staging_for(&self, size: u64) -> Result<Arc<Staging>> {
        use wgpu::BufferUsages as Usages;
        let size = (size + SENTINEL_BYTES)
            .next_power_of_two()
            .max(LEAST_STAGING_BYTES);
        let create = || {
            Ok(Staging {
                buffer: self.buffer("read-back", size, Usages::MAP_READ | Usages::COPY_DST)?,
                sentinel: self.buffer(
                    "sentinel",
                    SENTINEL_BYTES,
                    Usages::COPY_SRC | Usages::COPY_DST,
                )?,
                is_mapped: AtomicBool::new(false),
            })
        };
        self.stagings.lend(
            |staging| staging.buffer.size() == size && !staging.is_mapped.load(Relaxed),
            create,
        )
    }

    /// Starts a read-back of `size` bytes. `copy` adds the commands that fill the staging buffer to
    /// `encoder`, which is then submitted.
    pub(super) fn begin_read_back(
        &self,
        mut encoder: wgpu::CommandEncoder,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<ReadBack> {
        let (staging, sentinel) = (self.staging_for(size)?, self.new_stamp());
        self.queue
            .write_buffer(&staging.sentinel, 0, &sentinel.to_le_bytes());
        copy(&mut encoder, &staging.buffer);
        encoder.copy_buffer_to_buffer(&staging.sentinel, 0, &staging.buffer, size, SENTINEL_BYTES);
        let submission = self.submit(encoder)?;
        let mapped = Arc::new(OnceLock::new());
        let outcome = mapped.clone();
        staging.is_mapped.store(true, Relaxed);
        staging.buffer.map_async(
            wgpu::MapMode::Read,
            ..size + SENTINEL_BYTES,
            move |result| {
                outcome.get_or_init(|| result.is_ok());
            },
        );
        Ok(ReadBack {
            staging,
            size,
            sentinel,
            submission,
            mapped,
        })
    }

    /// Waits for a read-back, and passes its bytes to `take`. Fails if the sentinel is missing.
    pub(super) fn finish_read_back<T>(
        &self,
        read_back: ReadBack,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        self.wait_for(&read_back)?;
        let ReadBack {
            staging,
            size,
            sentinel,
            mapped,
            ..
        } = read_back;
        let taken = match staging.buffer.get_mapped_range(..size + SENTINEL_BYTES) {
            Ok(bytes) if mapped.get() == Some(&true) => {
                bytes.strip_suffix(&sentinel.to_le_bytes()).map(take)
            }
            _ => return Err(self.lost()),
        };
        staging.buffer.unmap();
        staging.is_mapped.store(false, Relaxed);
        taken.ok_or_else(|| self.dropped_work())
    }

    fn wait_for(&self, read_back: &ReadBack) -> Result<()> {
        #[cfg(test)]
        if !read_back.has_arrived() && self.stamps.load(Relaxed) == read_back.sentinel + 2 {
            self.drains.fetch_add(1, Relaxed);
        }
        let started = Instant::now();
        while !read_back.has_arrived() {
            // A blocking wait holds a lock that presenting needs. A wait with a timeout would
            // release the lock, but wgpu can then panic if another thread polls.
            if self.presents() {
                self.poll()?;
            } else {
                self.block_on(&read_back.submission)?;
            }
            if read_back.has_arrived() || started.elapsed() < BUSY_POLLING {
                std::thread::yield_now();
            } else {
                std::thread::sleep(POLLING_INTERVAL);
            }
        }
        self.check()
    }

    fn begin_read_region(&self, region: Region<'_>) -> Result<ReadBack> {
        let pitch = pitch(region.row_bytes());
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            let target = wgpu::TexelCopyBufferInfo {
                buffer,
                layout: rows_layout(pitch),
            };
            encoder.copy_texture_to_buffer(region.source, target, extent(region.size));
        };
        self.begin_read_back(
            self.encoder("read-back"),
            u64::from(pitch * region.size[1]),
            copy,
        )
    }

    /// Downloads the regions, and passes the index and the unpadded texels of each to `take`. The
    /// GPU copies the next region while `take` runs.
    pub(super) fn read_regions<T: bytemuck::Pod>(
        &self,
        regions: &[Region<'_>],
        mut take: impl FnMut(usize, &mut [T]) -> Result<()>,
    ) -> Result<()> {
        let begin = |index: usize| {
            regions
                .get(index)
                .map(|&region| self.begin_read_region(region))
                .transpose()
        };
        let (mut next, mut texels) = (begin(0)?, Vec::new());
        for (index, region) in regions.iter().enumerate() {
            let read_back = std::mem::replace(&mut next, begin(index + 1)?)
                .expect("each region is begun before");
            let row_bytes = region.row_bytes() as usize;
            texels.resize(
                row_bytes * region.size[1] as usize / size_of::<T>(),
                T::zeroed(),
            );
            self.finish_read_back(read_back, |bytes| {
                let rows = bytemuck::cast_slice_mut::<T, u8>(&mut texels).chunks_mut(row_bytes);
                for (row, padded) in rows.zip(bytes.chunks(pitch(region.row_bytes()) as usize)) {
                    row.copy_from_slice(&padded[..row_bytes]);
                }
            })?;
            take(index, &mut texels)?;
        }
        Ok(())
    }

    /// Submits `encoder`, waits for it, and makes sure that its work was done.
    pub fn submit_and_wait(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.finish_read_back(self.begin_read_back(encoder, 0, |_, _| {})?, |_| {})
    }

    /// Downloads the top left `width` by `height` texels of a texture that has four bytes a texel.
    pub fn read_picture(
        &self,
        texture: &wgpu::Texture,
        [width, height]: [u32; 2],
    ) -> Result<Vec<[u8; 4]>> {
        let rows = Region::most_rows(4 * width);
        let region_at = |y: u32| Region {
            source: wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y, z: 0 },
                ..texture.as_image_copy()
            },
            size: [width, rows.min(height - y)],
        };
        let regions: Vec<_> = (0..height).step_by(rows as usize).map(region_at).collect();
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        self.read_regions(&regions, |_, part| {
            pixels.extend_from_slice(part);
            Ok(())
        })?;
        Ok(pixels)
    }
}
