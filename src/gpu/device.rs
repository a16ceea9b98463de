//! Wraps a wgpu device so that its faults come back as errors, never as panics or wrong boards.
//!
//! The engines and the renderer allocate and submit through `Gpu`. It remembers the device's first
//! fault, and every later submission, wait or allocation fails with that. Its methods for compiling
//! and for reading back are in `pipeline.rs` and `transfer.rs`.

use super::adapter::Adapter;
use super::pool::Pool;
use super::{adapter, panics};
use crate::{Error, Result, injection};
use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, Weak};
use std::time::Duration;

/// A handle to an open device and its queue. Clones share the device.
#[derive(Clone, Debug)]
pub(crate) struct Gpu(Arc<Shared>);

/// A weak handle, which tells whether a device is still held without keeping it open.
pub(crate) struct WeakGpu(Weak<Shared>);

impl WeakGpu {
    /// Returns whether any `Gpu` still refers to the device.
    pub fn is_held(&self) -> bool {
        self.0.strong_count() > 0
    }
}

/// The state that all clones of a `Gpu` share.
#[derive(Debug)]
pub(crate) struct Shared {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    pub can_compute: bool,
    pub(super) adapter: Adapter,
    /// The message of the device's first fault. No result from the device is trusted after that.
    fault: Arc<OnceLock<String>>,
    pub(super) pipelines: Pipelines,
    /// A reference count of the boards on the device, each of which holds a clone.
    pub(super) boards: Arc<()>,
    /// A lock that submitting takes shared and configuring a surface takes exclusively, because
    /// configuring fails if another thread submits meanwhile.
    submissions: RwLock<()>,
    /// Whether a window's surface has been configured with this device.
    presents: AtomicBool,
    /// The next number that `new_stamp` returns.
    pub(super) stamps: AtomicU32,
    /// The time for which kernels have run, by the GPU's clock, or `None` unless they are being
    /// timed.
    busy: Mutex<Option<Duration>>,
    pub(super) stagings: Pool<Staging>,
    pub(super) pictures: Pool<wgpu::TextureView>,
    #[cfg(test)]
    pub allocations: AtomicU32,
    /// The number of waits for the newest read-back. After each, the GPU has nothing to do.
    #[cfg(test)]
    pub drains: AtomicU32,
}

/// A compiled kernel, with the layout of the bind group for its own resources.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pipeline {
    pub raw: wgpu::ComputePipeline,
    pub resource_layout: wgpu::BindGroupLayout,
}

/// One device's cache of pipelines, and the spare device on which new shaders are tried first.
#[derive(Debug, Default)]
pub(super) struct Pipelines {
    pub by_source: Mutex<HashMap<String, Pipeline>>,
    pub spare_device: Mutex<Option<Gpu>>,
}

/// A buffer that the host can map, with the small buffer that supplies its sentinel.
#[derive(Debug)]
pub(super) struct Staging {
    pub buffer: wgpu::Buffer,
    /// The sentinel is copied from this buffer.
    pub sentinel: wgpu::Buffer,
    /// Whether the buffer is mapped or being mapped. An abandoned read-back leaves this set, and
    /// the buffer is then never lent again.
    pub is_mapped: AtomicBool,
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
    /// Opens a device with the adapter's own limits, or with WebGPU's default limits if
    /// `SOUPGLASS_PORTABLE_LIMITS` is set.
    pub fn open(adapter: &Adapter) -> Result<Self> {
        let is_portable = std::env::var_os("SOUPGLASS_PORTABLE_LIMITS").is_some();
        log::info!(
            "opening {}, a {:?} adapter with the driver {}; {}",
            adapter.name(),
            adapter.info.device_type,
            adapter::describe_driver(&adapter.info),
            if is_portable {
                "it gets WebGPU's default limits"
            } else {
                "it gets its own limits"
            }
        );
        Self::with_limits(
            adapter,
            if is_portable {
                wgpu::Limits::defaults()
            } else {
                adapter.raw.limits()
            },
        )
    }

    /// Opens a device with the given limits, and with subgroups and timestamp queries if the
    /// adapter has them.
    pub fn with_limits(adapter: &Adapter, required_limits: wgpu::Limits) -> Result<Self> {
        let info = adapter.info.clone();
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("soupglass"),
            required_features: adapter.raw.features()
                & (wgpu::Features::SUBGROUP | wgpu::Features::TIMESTAMP_QUERY),
            required_limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.raw.request_device(&descriptor)).map_err(|error| {
                Error::machine(format!("cannot open {}: {error}", adapter::describe(&info)))
            })?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            drop(on_error.set(format!("the GPU failed: {error}")))
        }));
        device.set_device_lost_callback(move |_, why| {
            drop(on_loss.set(format!("the GPU device was lost {why}").trim_end().into()))
        });
        let can_compute = adapter.can_compute();
        Ok(Self(Arc::new(Shared {
            device,
            queue,
            info,
            can_compute,
            fault,
            adapter: adapter.clone(),
            pipelines: Pipelines::default(),
            boards: Arc::default(),
            submissions: RwLock::default(),
            presents: AtomicBool::new(false),
            stamps: AtomicU32::new(1),
            busy: Mutex::default(),
            stagings: Pool::default(),
            pictures: Pool::default(),
            #[cfg(test)]
            allocations: AtomicU32::new(0),
            #[cfg(test)]
            drains: AtomicU32::new(0),
        })))
    }

    pub fn name(&self) -> String {
        adapter::describe(&self.info)
    }

    pub fn is_software(&self) -> bool {
        adapter::is_software(&self.info)
    }

    /// Fails with the device's first fault, if it has had one.
    pub fn check(&self) -> Result<()> {
        self.fault
            .get()
            .map_or(Ok(()), |fault| Err(Error::machine(fault)))
    }

    /// Fails unless an engine can start on the device: its adapter must have compute shaders and
    /// have refused no kernel, and the device must have had no fault.
    pub fn check_computes(&self) -> Result<()> {
        self.check_no_refusal()?;
        if !self.can_compute {
            return Err(Error::machine(format!(
                "{} has no compute shaders; {}",
                self.name(),
                adapter::DRIVER_ADVICE
            )));
        }
        self.check()
    }

    /// Returns whether a window draws with this device.
    pub(super) fn presents(&self) -> bool {
        self.presents.load(Relaxed)
    }

    /// Returns whether losing the device would lose a board or a window.
    pub(super) fn is_in_use(&self) -> bool {
        self.presents() || Arc::strong_count(&self.boards) > 1
    }

    pub fn downgrade(&self) -> WeakGpu {
        WeakGpu(Arc::downgrade(&self.0))
    }

    /// Runs wgpu calls that panic on a lost device, and turns such a panic into an error.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.check()?;
        let value = panics::catch_quietly(work).ok_or_else(|| self.lost())?;
        self.check().map(|()| value)
    }

    /// Marks the device as lost, unless it already has a fault, and returns its first fault.
    pub(super) fn lost(&self) -> Error {
        Error::machine(self.fault.get_or_init(|| "the GPU device was lost".into()))
    }

    /// Records that the device skipped work, unless it already has a fault, and returns its first
    /// fault.
    pub(super) fn dropped_work(&self) -> Error {
        let message = || {
            format!(
                "the GPU ({}) did not do work that it reported as done",
                self.name()
            )
        };
        Error::machine(self.fault.get_or_init(message))
    }

    /// Runs `work` within wgpu error scopes, and returns its value and the first error that it
    /// caused. An error that is caught here does not count as a fault of the device.
    pub fn catch_errors<T>(
        &self,
        work: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<(T, Option<wgpu::Error>)> {
        let filters = [
            wgpu::ErrorFilter::Validation,
            wgpu::ErrorFilter::Internal,
            wgpu::ErrorFilter::OutOfMemory,
        ];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let value = work(&self.device);
        let errors: Vec<wgpu::Error> = scopes
            .into_iter()
            .rev()
            .filter_map(|scope| pollster::block_on(scope.pop()))
            .collect();
        if !errors.is_empty() {
            // A lost device rejects every call, but reports the loss only once it is idle.
            let _ = self.guarded(|| self.device.poll(wgpu::PollType::wait_indefinitely()))?;
        }
        self.check().map(|()| (value, errors.into_iter().next()))
    }

    /// Creates a resource of `bytes` bytes, and turns a refusal into an error that names the size.
    fn allocate<T>(
        &self,
        label: &str,
        bytes: u128,
        create: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<T> {
        #[cfg(test)]
        self.allocations.fetch_add(1, Relaxed);
        let size = crate::memory::format_bytes(bytes);
        let (value, mut error) = self.catch_errors(create)?;
        if injection::should_inject_at("out-of-memory", label) {
            error = Some(wgpu::Error::OutOfMemory {
                source: "an injected fault".into(),
            });
        }
        match (value, error) {
            (value, None) => Ok(value),
            (_, Some(wgpu::Error::OutOfMemory { .. })) => Err(Error::machine(format!(
                "{} refused {size} of GPU memory",
                self.name()
            ))),
            (_, Some(error)) => {
                let why = last_line(&error);
                Err(Error::machine(format!(
                    "{} does not allow {size} for the {label}: {why}",
                    self.name()
                )))
            }
        }
    }

    pub fn storage_buffer(&self, label: &str, size: u64) -> Result<wgpu::Buffer> {
        let usage = wgpu::BufferUsages::STORAGE
            | wgpu::BufferUsages::COPY_SRC
            | wgpu::BufferUsages::COPY_DST;
        self.buffer(label, size, usage)
    }

    pub fn buffer(
        &self,
        label: &str,
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        };
        self.allocate(label, size.into(), |device| {
            device.create_buffer(&descriptor)
        })
    }

    /// Creates a texture that can be sampled, copied, and also used as `usage` says.
    pub fn texture(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Result<wgpu::TextureView> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: extent([width, height]),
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
        let bytes = u128::from(width)
            * u128::from(height)
            * u128::from(format.block_copy_size(None).unwrap_or(0));
        let view = wgpu::TextureViewDescriptor {
            label: Some(label),
            ..Default::default()
        };
        self.allocate(label, bytes, |device| {
            device.create_texture(&descriptor).create_view(&view)
        })
    }

    /// Creates a bind group in which `resources` have the bindings 0, 1, 2 and so on.
    pub fn bind<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = resources
            .into_iter()
            .zip(0..)
            .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries: &entries,
        })
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// Submits the encoder's commands without waiting for them.
    pub fn submit(&self, mut encoder: wgpu::CommandEncoder) -> Result<wgpu::SubmissionIndex> {
        let _shared = self
            .submissions
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        if injection::should_inject("device-lost") {
            self.device.destroy();
        }
        if injection::should_inject("work-dropped") {
            encoder = self.encoder("nothing");
        }
        self.guarded(|| self.queue.submit([encoder.finish()]))
    }

    /// Lets wgpu notice finished submissions and free their resources. This does not wait.
    pub(super) fn poll(&self) -> Result<()> {
        self.maintain(wgpu::PollType::Poll)
    }

    pub(super) fn block_on(&self, submission: &wgpu::SubmissionIndex) -> Result<()> {
        self.maintain(wgpu::PollType::Wait {
            submission_index: Some(submission.clone()),
            timeout: None,
        })
    }

    fn maintain(&self, how: wgpu::PollType) -> Result<()> {
        self.guarded(|| self.device.poll(how))?
            .map(drop)
            .map_err(|_| self.lost())
    }

    /// Configures a window's surface, and returns the reason if wgpu refuses. The surface of a
    /// window that is being resized can refuse, and that does not harm the device.
    pub fn configure(
        &self,
        surface: &wgpu::Surface<'_>,
        configuration: &wgpu::SurfaceConfiguration,
    ) -> Result<Option<String>> {
        let _alone = self
            .submissions
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        self.presents.store(true, Relaxed);
        let mut configuration = configuration.clone();
        if injection::should_inject_at("surface-refused", &self.name()) {
            configuration.width = 0;
        }
        let ((), error) = self
            .guarded(|| self.catch_errors(|device| surface.configure(device, &configuration)))??;
        Ok(error.as_ref().map(last_line))
    }

    /// Returns an odd number that has not been returned lately, for a submission's completion check
    /// or a read-back's sentinel.
    pub(super) fn new_stamp(&self) -> u32 {
        self.stamps.fetch_add(2, Relaxed)
    }

    /// Times the kernels of all boards that are created from now on, if the GPU has timestamp
    /// queries.
    pub fn start_timing(&self) {
        if self
            .device
            .features()
            .contains(wgpu::Features::TIMESTAMP_QUERY)
        {
            *locked(&self.busy) = Some(Duration::ZERO);
        }
    }

    /// Returns how long timed kernels have run since the last call, or `None` if timing is off.
    pub fn take_busy_time(&self) -> Option<Duration> {
        locked(&self.busy).as_mut().map(std::mem::take)
    }

    pub(super) fn is_timing(&self) -> bool {
        locked(&self.busy).is_some()
    }

    pub(super) fn add_busy_time(&self, time: Duration) {
        if let Some(total) = locked(&self.busy).as_mut() {
            *total += time;
        }
    }
}

/// Returns the extent of a flat texture, or of a rectangle in one.
pub(super) fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    }
}

/// Locks a mutex, even if it is poisoned.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns the last line of a wgpu error's message, which is where wgpu states the cause.
pub(crate) fn last_line(error: &wgpu::Error) -> String {
    error
        .to_string()
        .trim()
        .lines()
        .last()
        .unwrap_or_default()
        .trim()
        .into()
}
