//! Reading back from the device. A copy that the driver has dropped would leave old bytes, so each ends with a
//! *seal*: a number that is new every time.

use super::Gpu;
use crate::Result;
use std::sync::{Arc, mpsc};

/// The most in one transfer, which bounds the staging memory and the wait for a cancellation.
pub(super) const TRANSFER_BYTES: u32 = 8 << 20;
const SEAL_BYTES: u64 = 4;

#[derive(Debug)]
pub(super) struct Staging {
    buffer: wgpu::Buffer,
    /// Where the seal is copied from.
    seal: wgpu::Buffer,
}

/// A copy that is under way. Only a device that has failed leaves one unfinished.
pub(super) struct ReadBack {
    staging: Arc<Staging>,
    size: u64,
    seal: u32,
    submission: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<bool>,
}

impl Gpu {
    fn staging_for(&self, size: u64) -> Result<Arc<Staging>> {
        use wgpu::BufferUsages as Usages;
        let size = (size + SEAL_BYTES).next_power_of_two().max(64);
        let create = || {
            Ok(Staging {
                buffer: self.buffer("read-back", size, Usages::MAP_READ | Usages::COPY_DST)?,
                seal: self.buffer("seal", SEAL_BYTES, Usages::COPY_SRC | Usages::COPY_DST)?,
            })
        };
        self.stagings.lend(|staging| staging.buffer.size() == size, create)
    }

    /// Submits `encoder`, after `copy` has added to it the filling of `size` bytes of a buffer.
    pub(super) fn begin_read_back(
        &self,
        mut encoder: wgpu::CommandEncoder,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<ReadBack> {
        let (staging, seal) = (self.staging_for(size)?, self.new_stamp());
        self.queue.write_buffer(&staging.seal, 0, &seal.to_le_bytes());
        copy(&mut encoder, &staging.buffer);
        encoder.copy_buffer_to_buffer(&staging.seal, 0, &staging.buffer, size, SEAL_BYTES);
        let submission = self.submit(encoder)?;
        let (sender, mapped) = mpsc::channel();
        staging.buffer.map_async(wgpu::MapMode::Read, ..size + SEAL_BYTES, move |result| {
            let _ = sender.send(result.is_ok());
        });
        Ok(ReadBack { staging, size, seal, submission, mapped })
    }

    pub(super) fn finish_read_back<T>(&self, read_back: ReadBack, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let ReadBack { staging, size, seal, submission, mapped } = read_back;
        // Another thread's poll may be the one that delivers the callback.
        let is_mapped = loop {
            self.wait_awhile(&submission)?;
            match mapped.try_recv() {
                Err(mpsc::TryRecvError::Empty) => std::thread::yield_now(),
                heard => break heard == Ok(true),
            }
        };
        self.check()?;
        let taken = match staging.buffer.get_mapped_range(..size + SEAL_BYTES) {
            Ok(bytes) if is_mapped => bytes.strip_suffix(&seal.to_le_bytes()).map(take),
            _ => return Err(self.lost()),
        };
        staging.buffer.unmap();
        taken.ok_or_else(|| self.dropped_work())
    }

    /// Lets `copy` fill a buffer of `size` bytes, waits, and lets `take` read it.
    pub fn read_back<T>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        self.finish_read_back(self.begin_read_back(self.encoder("read-back"), size, copy)?, take)
    }

    /// Waits for all that has been written through the queue. The seal goes the same way, after it.
    pub fn flush(&self) -> Result<()> {
        self.submit_and_wait(self.encoder("flush"))
    }

    /// Also makes sure that the work was done.
    pub fn submit_and_wait(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.finish_read_back(self.begin_read_back(encoder, 0, |_, _| {})?, |_| {})
    }

    pub fn read_buffer<T: bytemuck::Pod>(&self, source: &wgpu::Buffer) -> Result<Vec<T>> {
        let size = source.size();
        self.read_back(
            size,
            |encoder, buffer| encoder.copy_buffer_to_buffer(source, 0, buffer, 0, size),
            bytemuck::pod_collect_to_vec,
        )
    }

    /// The first `N` words of a buffer.
    pub fn read_words<const N: usize>(&self, source: &wgpu::Buffer) -> Result<[u32; N]> {
        let size = 4 * N as u64;
        self.read_back(
            size,
            |encoder, buffer| encoder.copy_buffer_to_buffer(source, 0, buffer, 0, size),
            bytemuck::pod_read_unaligned,
        )
    }

    /// Hands `take` each row of a part of a texture.
    pub fn read_texels(
        &self,
        source: wgpu::TexelCopyTextureInfo<'_>,
        [width, height]: [u32; 2],
        mut take: impl FnMut(&[u8]),
    ) -> Result<()> {
        let row_bytes = width * source.texture.format().block_copy_size(None).expect("a colour format");
        let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(pitch), rows_per_image: None };
        let rows_at_once = ((TRANSFER_BYTES - SEAL_BYTES as u32) / pitch).max(1);
        for top in (0..height).step_by(rows_at_once as usize) {
            let extent = wgpu::Extent3d { width, height: rows_at_once.min(height - top), depth_or_array_layers: 1 };
            let source = wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { y: source.origin.y + top, ..source.origin },
                ..source
            };
            self.read_back(
                u64::from(pitch * extent.height),
                |encoder, buffer| {
                    encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer, layout }, extent)
                },
                |bytes| bytes.chunks(pitch as usize).for_each(|row| take(&row[..row_bytes as usize])),
            )?;
        }
        Ok(())
    }

    /// The top left of a texture with four bytes a texel.
    pub fn read_picture(&self, texture: &wgpu::Texture, size: [u32; 2]) -> Result<Vec<[u8; 4]>> {
        let mut texels = Vec::with_capacity(size[0] as usize * size[1] as usize);
        self.read_texels(texture.as_image_copy(), size, |row| texels.extend(row.as_chunks().0))?;
        Ok(texels)
    }
}
