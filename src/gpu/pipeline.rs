//! Compiles and caches the compute pipelines of kernels, and survives a driver that refuses one.
//!
//! On Vulkan, wgpu treats a pipeline that the driver refuses as the loss of the whole device, with
//! every board on it. So while a device holds a board or a window, each new shader is first
//! compiled on a spare device that holds nothing.

use super::Gpu;
use super::device::{Pipeline, locked};
use super::shader::Shader;
use crate::error::Cause;
use crate::{Error, Result, injection};
use std::collections::BTreeMap;
use std::sync::Mutex;
use wgpu::naga::{self, AddressSpace, ImageClass, StorageAccess, StorageFormat, TypeInner};
use wgpu::{BindGroupLayout, BindGroupLayoutEntry, BindingType, BufferBindingType};

/// The most pipelines that are kept for reuse. Each board size and rule has its own, so the cache
/// must be bounded.
const CACHED_PIPELINES: usize = 64;
/// The bind group in which a shader declares its own resources. Group 0 belongs to
/// `shaders/shared/job.wgsl`.
pub(super) const RESOURCE_GROUP: u32 = 1;

/// The name of the first kernel that each adapter has refused, by the adapter's name. The map is
/// global because it must outlive the device that was lost by the refusal.
static REFUSALS: Mutex<BTreeMap<String, &str>> = Mutex::new(BTreeMap::new());

impl Gpu {
    /// Returns the shader's pipeline. If the adapter refuses it, no engine starts on that adapter
    /// again, but the boards on this device stay sound.
    pub(super) fn pipeline(&self, shader: &Shader) -> Result<Pipeline> {
        if let Some(pipeline) = locked(&self.pipelines.by_source).get(&shader.source) {
            return Ok(pipeline.clone());
        }
        if self.is_lost_by_a_refusal() && self.is_in_use() {
            self.spare_device()?.compile(shader)?;
        }
        let pipeline = self.compile(shader)?;
        let mut cache = locked(&self.pipelines.by_source);
        if cache.len() >= CACHED_PIPELINES {
            cache.clear();
        }
        cache.insert(shader.source.clone(), pipeline.clone());
        Ok(pipeline)
    }

    /// Fails if this device's adapter has refused a kernel.
    pub(super) fn check_no_refusal(&self) -> Result<()> {
        locked(&REFUSALS)
            .get(&self.name())
            .map_or(Ok(()), |kernel| Err(self.refusal(kernel)))
    }

    /// Lets engines start on the adapter again, after it has refused a kernel that was only a
    /// calibration's candidate.
    pub fn forget_refusal(&self) {
        locked(&REFUSALS).remove(&self.name());
    }

    fn refusal(&self, kernel: &str) -> Error {
        Error::new(
            Cause::KernelRefused,
            format!("{} cannot compile the {kernel} kernel", self.name()),
        )
    }

    fn is_lost_by_a_refusal(&self) -> bool {
        self.info.backend == wgpu::Backend::Vulkan
    }

    /// Returns the spare device, which is opened first if there is none or the last one has failed.
    fn spare_device(&self) -> Result<Gpu> {
        let mut spare = locked(&self.pipelines.spare_device);
        let sound = spare.take().filter(|spare| spare.check().is_ok());
        let gpu =
            sound.map_or_else(|| Gpu::with_limits(&self.adapter, self.device.limits()), Ok)?;
        Ok(spare.insert(gpu).clone())
    }

    /// Compiles a shader on this device, and records a refusal in `REFUSALS`.
    fn compile(&self, shader: &Shader) -> Result<Pipeline> {
        // Polling first keeps an earlier loss of the device from being blamed on this shader.
        self.poll()?;
        let parsed = naga::front::wgsl::parse_str(&shader.source)
            .inspect_err(|error| log::warn!("{}", error.emit_to_string(&shader.source)));
        let is_fault_injected = injection::should_inject_at(
            "shader-refused",
            &format!("{} on {}", shader.name, self.name()),
        );
        if is_fault_injected && self.is_lost_by_a_refusal() {
            self.device.destroy();
        }
        // A shader that does not parse, or has an injected fault, becomes the empty module. wgpu
        // refuses that because it has no entry point.
        let module = parsed
            .ok()
            .filter(|_| !is_fault_injected)
            .unwrap_or_default();
        let created = self.catch_errors(|device| create_pipeline(device, shader.name, module));
        // A lost device reports no error to a scope, and may only say that it is lost when it is
        // polled.
        match created.and_then(|created| self.poll().map(|()| created)) {
            Ok((pipeline, None)) => return Ok(pipeline),
            Err(loss) if self.is_in_use() || !self.is_lost_by_a_refusal() => return Err(loss),
            Err(loss) => log::warn!("{loss}"),
            Ok((_, Some(error))) => log::warn!("{error}"),
        }
        Err(self.refusal(locked(&REFUSALS).entry(self.name()).or_insert(shader.name)))
    }
}

fn create_pipeline(device: &wgpu::Device, name: &str, module: naga::Module) -> Pipeline {
    let resource_layout = bind_group_layout(device, name, &resource_types(&module));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some(name),
        bind_group_layouts: &[Some(&job_layout(device)), Some(&resource_layout)],
        immediate_size: 0,
    });
    let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(name),
        source,
    });
    let raw = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(name),
        layout: Some(&layout),
        module: &module,
        entry_point: None,
        // Every shader writes its workgroup memory before it reads it.
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        },
        cache: None,
    });
    Pipeline {
        raw,
        resource_layout,
    }
}

/// Returns the layout of group 0: the job, at a dynamic offset, and the completion sums. wgpu
/// cannot derive a layout with a dynamic offset, which is why all layouts are spelled out.
pub(super) fn job_layout(device: &wgpu::Device) -> BindGroupLayout {
    let job = BindingType::Buffer {
        ty: BufferBindingType::Uniform,
        has_dynamic_offset: true,
        min_binding_size: None,
    };
    bind_group_layout(device, "job", &[job, storage_buffer(false)])
}

fn bind_group_layout(device: &wgpu::Device, label: &str, types: &[BindingType]) -> BindGroupLayout {
    let entry = |(binding, &ty)| BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &entries,
    })
}

fn storage_buffer(read_only: bool) -> BindingType {
    BindingType::Buffer {
        ty: BufferBindingType::Storage { read_only },
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

/// Returns the types of the resources that a shader declares, which it must number from 0 in order.
fn resource_types(module: &naga::Module) -> Vec<BindingType> {
    let view_dimension = wgpu::TextureViewDimension::D2;
    let mut resources: Vec<_> = module
        .global_variables
        .iter()
        .map(|(_, variable)| variable)
        .collect();
    resources.retain(|variable| {
        variable
            .binding
            .is_some_and(|place| place.group == RESOURCE_GROUP)
    });
    resources.sort_by_key(|variable| variable.binding);
    let type_of = |variable: &naga::GlobalVariable| {
        if let AddressSpace::Storage { access } = variable.space {
            return storage_buffer(!access.contains(StorageAccess::STORE));
        }
        match module.types[variable.ty].inner {
            TypeInner::Image {
                class: ImageClass::Storage { format, .. },
                ..
            } => BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: match format {
                    StorageFormat::Rgba8Unorm => wgpu::TextureFormat::Rgba8Unorm,
                    _ => wgpu::TextureFormat::Rgba32Uint,
                },
                view_dimension,
            },
            _ => BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Uint,
                view_dimension,
                multisampled: false,
            },
        }
    };
    resources.into_iter().map(type_of).collect()
}
