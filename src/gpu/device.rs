//! An open device, whose faults come back as errors and never as panics or wrong boards.

use super::{adapter, panics};
use crate::{Error, Result};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

/// Pipelines kept for reuse. Each board size and rule has its own, so the cache must not grow for ever.
const CACHED_PIPELINES: usize = 64;

/// Clones share the device.
#[derive(Clone, Debug)]
pub(crate) struct Gpu(Arc<Shared>);

#[derive(Debug)]
pub(crate) struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    pub can_compute: bool,
    /// The first thing that went wrong. Nothing that the device says afterwards is trusted.
    fault: Arc<OnceLock<String>>,
    pipelines: Mutex<HashMap<String, wgpu::ComputePipeline>>,
    /// Configuring a surface fails if another thread submits meanwhile.
    submissions: RwLock<()>,
}

impl std::ops::Deref for Gpu {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Gpu {
    /// Opens the best adapter, or the one named, without a window. Opening is slow, so a working
    /// device is shared by all who ask for it.
    pub fn headless(name: Option<&str>) -> Result<Self> {
        static OPEN: Mutex<Vec<(Option<String>, Gpu)>> = Mutex::new(Vec::new());
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|(_, gpu)| gpu.check().is_ok());
        if let Some((_, gpu)) = open.iter().find(|(known, _)| known.as_deref() == name) {
            return Ok(gpu.clone());
        }
        let gpu = Self::open(&adapter::choose(adapter::list(&adapter::headless_instance()), name)?)?;
        open.push((name.map(str::to_owned), gpu.clone()));
        Ok(gpu)
    }

    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        let is_portable = std::env::var_os("SOUPGLASS_PORTABLE_LIMITS").is_some();
        Self::with_limits(adapter, if is_portable { wgpu::Limits::defaults() } else { adapter.limits() })
    }

    pub fn with_limits(adapter: &wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self> {
        let info = adapter.get_info();
        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::machine(format!("cannot open {}: {error}", adapter::describe(&info))))?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(format!("the GPU failed: {error}")))));
        device.set_device_lost_callback(move |_, why| {
            drop(on_loss.set(format!("the GPU device was lost {why}").trim_end().into()))
        });
        let can_compute = adapter::can_compute(adapter);
        Ok(Self(Arc::new(Shared {
            device,
            queue,
            info,
            can_compute,
            fault,
            pipelines: Mutex::default(),
            submissions: RwLock::default(),
        })))
    }

    pub fn name(&self) -> String {
        adapter::describe(&self.info)
    }

    pub fn is_software(&self) -> bool {
        adapter::is_software(&self.info)
    }

    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(Error::machine(fault)))
    }

    /// Runs `work`, in which wgpu answers a lost device with a panic.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.check()?;
        let value = panics::catch_quietly(work).ok_or_else(|| self.lost())?;
        self.check().map(|()| value)
    }

    fn lost(&self) -> Error {
        Error::machine(self.fault.get_or_init(|| "the GPU device was lost".into()))
    }

    /// Runs `create`, and fails without spoiling the device if that runs out of memory.
    pub fn allocate<T>(&self, bytes: u128, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        let filters = [wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let value = create(&self.device);
        let errors: Vec<wgpu::Error> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        self.check()?;
        if errors.is_empty() {
            return Ok(value);
        }
        // A lost device refuses everything, and only says that it is lost once it is idle.
        let _ = self.guarded(|| self.device.poll(wgpu::PollType::wait_indefinitely()))?;
        Err(Error::machine(format!("{} refused {} of GPU memory", self.name(), crate::memory::describe(bytes))))
    }

    pub fn storage_buffer(&self, size: u64) -> Result<wgpu::Buffer> {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        self.buffer(size, usage)
    }

    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        self.allocate(size.into(), |device| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        })
    }

    /// A texture that can be sampled and copied, and used as `usage` says.
    pub fn texture(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Result<wgpu::TextureView> {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage
                | wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::COPY_SRC
                | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let bytes = u128::from(width) * u128::from(height) * u128::from(format.block_copy_size(None).unwrap_or(0));
        self.allocate(bytes, |device| device.create_texture(&descriptor).create_view(&Default::default()))
    }

    /// Binds `resources` from binding 0 on.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = resources
            .into_iter()
            .zip(0..)
            .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn pipeline(&self, source: String) -> Result<wgpu::ComputePipeline> {
        let cache = || self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pipeline) = cache().get(&source) {
            return Ok(pipeline.clone());
        }
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.as_str().into()),
        });
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        self.check()?;
        let mut cache = cache();
        if cache.len() >= CACHED_PIPELINES {
            cache.clear();
        }
        cache.insert(source, pipeline.clone());
        Ok(pipeline)
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<wgpu::SubmissionIndex> {
        let _shared = self.submissions.read().unwrap_or_else(PoisonError::into_inner);
        if crate::injection::strikes("device-lost") {
            self.device.destroy();
        }
        self.guarded(|| self.queue.submit([encoder.finish()]))
    }

    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        let polled = self
            .guarded(|| self.device.poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None }))?;
        polled.map(drop).map_err(|_| self.lost())
    }

    /// Returns whether it worked. A window that is being resized can refuse, and the device is none the worse.
    pub fn configure(&self, surface: &wgpu::Surface<'_>, configuration: &wgpu::SurfaceConfiguration) -> Result<bool> {
        let _alone = self.submissions.write().unwrap_or_else(PoisonError::into_inner);
        self.guarded(|| self.allocate(0, |device| surface.configure(device, configuration)).is_ok())
    }

    /// Lets `copy` fill a buffer of `size` bytes, waits, and lets `take` read it.
    pub fn read_back<T>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let buffer = self.buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)?;
        let mut encoder = self.encoder();
        copy(&mut encoder, &buffer);
        let (sender, mapped) = std::sync::mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        self.wait(self.submit(encoder)?)?;
        // Another thread's poll may be the one that delivers the callback.
        let is_mapped = matches!(mapped.recv_timeout(std::time::Duration::from_secs(30)), Ok(Ok(())));
        self.check()?;
        match buffer.get_mapped_range(..) {
            Ok(bytes) if is_mapped => Ok(take(&bytes)),
            _ => Err(self.lost()),
        }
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
        let rows_at_once = ((8 << 20) / pitch).max(1);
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

    /// All of a texture with four bytes a texel.
    pub fn read_picture(&self, texture: &wgpu::Texture) -> Result<Vec<[u8; 4]>> {
        let mut texels = Vec::with_capacity(texture.width() as usize * texture.height() as usize);
        self.read_texels(texture.as_image_copy(), [texture.width(), texture.height()], |row| {
            texels.extend(row.as_chunks().0)
        })?;
        Ok(texels)
    }
}
