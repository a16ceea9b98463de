//! Finds the machine's wgpu adapters and ranks them, so that the window and `headless.rs` can open
//! the best one, or the one that the user names.

use super::panics;
use crate::{Error, Result, injection};
use std::sync::LazyLock;
use wgpu::{Backend, Backends, DeviceType, InstanceDescriptor, PowerPreference};

/// The advice that ends the error message when no adapter, or none that can compute, is found.
pub(crate) const DRIVER_ADVICE: &str =
    "install a Vulkan driver (on Debian or Ubuntu: mesa-vulkan-drivers)";

/// An adapter, with the instance that found it. A window's surface must come from that instance.
#[derive(Clone, Debug)]
pub(crate) struct Adapter {
    pub instance: wgpu::Instance,
    pub raw: wgpu::Adapter,
    pub info: wgpu::AdapterInfo,
}

impl Adapter {
    pub fn name(&self) -> String {
        describe(&self.info)
    }

    /// Returns whether the adapter has the compute shaders and indirect dispatches that the GPU
    /// engines need.
    pub fn can_compute(&self) -> bool {
        let flags =
            wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
        self.raw.get_downlevel_capabilities().flags.contains(flags)
            && (self.info.backend != Backend::Gl || gl_version_has_compute(&self.info.driver_info))
    }

    /// Returns the key by which adapters are sorted, the best first. In order of importance, a good
    /// adapter can compute, is hardware, is not GL, and suits the power preference.
    fn rank(&self) -> [bool; 4] {
        let saves_power = PowerPreference::from_env() == Some(PowerPreference::LowPower);
        let preferred = if saves_power {
            DeviceType::IntegratedGpu
        } else {
            DeviceType::DiscreteGpu
        };
        [
            !self.can_compute(),
            is_software(&self.info),
            self.info.backend == Backend::Gl,
            self.info.device_type != preferred,
        ]
    }

    /// Explains the adapter's rank, for the log.
    fn standing(&self) -> &'static str {
        match self.rank() {
            [true, ..] => "comes last because it has no compute shaders",
            [_, true, ..] => "comes after all hardware because it is a software driver",
            [_, _, true, _] => "comes after the other backends because it uses GL",
            [.., true] => "comes after any GPU of the preferred type (see WGPU_POWER_PREF)",
            [false, false, false, false] => "comes first because it is a GPU of the preferred type",
        }
    }
}

/// The adapters of this machine.
///
/// Starting the GL backend is slow, and with some drivers it panics. It is therefore started only
/// when a caller looks past the hardware adapters of the other backends.
pub(crate) struct Adapters {
    /// The hardware adapters of Vulkan, Metal and DX12 that can run compute shaders.
    preferred: Vec<Adapter>,
    /// All other adapters, the best first. The first access starts the GL backend.
    others: LazyLock<Vec<Adapter>, Box<dyn FnOnce() -> Vec<Adapter> + Send>>,
}

impl Adapters {
    /// Finds the adapters of every backend but GL. `descriptor` is called once for each instance
    /// that is created.
    pub fn new(descriptor: impl Fn() -> InstanceDescriptor + Send + 'static) -> Self {
        let (preferred, mut others): (Vec<_>, Vec<_>) = enumerate(descriptor(), !Backends::GL)
            .into_iter()
            .partition(|adapter| adapter.can_compute() && !is_software(&adapter.info));
        let start_gl = move || {
            others.extend(enumerate(descriptor(), Backends::GL));
            others.sort_by_cached_key(Adapter::rank);
            others
        };
        Self {
            preferred,
            others: LazyLock::new(Box::new(start_gl)),
        }
    }

    /// Finds the adapters that are available without a display.
    pub fn headless() -> Self {
        Self::new(InstanceDescriptor::new_without_display_handle)
    }

    /// Returns every adapter, the best first.
    pub fn iter(&self) -> impl Iterator<Item = &Adapter> {
        self.preferred
            .iter()
            .chain(std::iter::once_with(|| self.others.iter()).flatten())
    }

    /// Returns the adapters that have been found without starting any further backend.
    pub fn found_so_far(&self) -> impl Iterator<Item = &Adapter> {
        self.preferred
            .iter()
            .chain(LazyLock::get(&self.others).into_iter().flatten())
    }

    /// Returns the adapters whose name contains `name`, ignoring case, the best first. Without a
    /// `name`, the variable `WGPU_ADAPTER_NAME` is used. Fails if no adapter matches.
    pub fn matching(&self, name: Option<&str>) -> Result<impl Iterator<Item = &Adapter> + use<'_>> {
        if self.iter().next().is_none() {
            return Err(Error::machine(format!(
                "no GPU adapter was found; {DRIVER_ADVICE}"
            )));
        }
        let name = name
            .map(str::to_owned)
            .or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok())
            .unwrap_or_default();
        if !name.is_empty() {
            log::info!("only adapters with {name:?} in their name are wanted");
        }
        let wanted = name.to_lowercase();
        let mut found = self
            .iter()
            .filter(move |adapter| adapter.name().to_lowercase().contains(&wanted))
            .peekable();
        if found.peek().is_none() {
            let known: Vec<String> = self.iter().map(Adapter::name).collect();
            return Err(Error::machine(format!(
                "no adapter is named {name:?}; there are: {}",
                known.join("; ")
            )));
        }
        Ok(found)
    }

    /// Returns the best of the adapters that [`matching`](Self::matching) returns.
    pub fn best(&self, name: Option<&str>) -> Result<&Adapter> {
        Ok(self
            .matching(name)?
            .next()
            .expect("at least one adapter matches"))
    }
}

/// Applies wgpu's environment variables to `descriptor`, and limits it to `backends`. Validation
/// layers are off unless the variables ask for them.
fn configured(descriptor: InstanceDescriptor, backends: Backends) -> InstanceDescriptor {
    let mut descriptor = InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..descriptor
    }
    .with_env();
    descriptor.backends &= backends;
    // Past its memory budget, Windows pages GPU memory and becomes very slow, whereas a refused
    // allocation lets `--engine auto` choose the CPU. `with_env` resets the thresholds, so they are
    // set after it.
    descriptor.memory_budget_thresholds.for_resource_creation = Some(97);
    descriptor
}

/// Returns the adapters of `backends`, the best first. There are none if starting the backends
/// panics.
fn enumerate(descriptor: InstanceDescriptor, backends: Backends) -> Vec<Adapter> {
    let start = || {
        assert!(
            !injection::should_inject_at("backend-panic", &format!("{backends:?}")),
            "an injected fault"
        );
        let instance = wgpu::Instance::new(configured(descriptor, backends));
        let found = pollster::block_on(instance.enumerate_adapters(backends));
        found
            .into_iter()
            .map(|raw| Adapter {
                instance: instance.clone(),
                info: raw.get_info(),
                raw,
            })
            .collect()
    };
    let mut adapters: Vec<Adapter> = panics::catch_quietly(start).unwrap_or_else(|| {
        log::warn!("a driver panicked while it was started, so {backends:?} is left out");
        Vec::new()
    });
    adapters.sort_by_cached_key(Adapter::rank);
    for adapter in &adapters {
        log::info!("found {}, which {}", adapter.name(), adapter.standing());
    }
    adapters
}

/// Returns whether a `GL_VERSION` string names a version with compute shaders. An older context may
/// offer them as an extension, and wgpu then reports them, but naga cannot write them in that
/// context's version of GLSL.
fn gl_version_has_compute(version: &str) -> bool {
    let least = if version.starts_with("OpenGL ES") {
        [3, 1]
    } else {
        [4, 3]
    };
    let numbers = version
        .split(|character: char| !character.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok());
    numbers.take(2).collect::<Vec<u32>>()[..] >= least[..]
}

/// Returns whether the adapter is a software driver, such as lavapipe, that runs on the CPU.
pub(crate) fn is_software(info: &wgpu::AdapterInfo) -> bool {
    info.device_type == DeviceType::Cpu
        && !injection::should_inject_at("pass-for-hardware", &describe(info))
}

/// Returns an adapter's name and backend, which together tell adapters apart.
pub(crate) fn describe(info: &wgpu::AdapterInfo) -> String {
    format!("{} on {:?}", info.name, info.backend)
}

/// Returns the name and version of an adapter's driver.
pub(crate) fn describe_driver(info: &wgpu::AdapterInfo) -> String {
    format!("{} {}", info.driver, info.driver_info)
        .trim()
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_memory_budget_survives_the_environment() {
        let descriptor = configured(
            InstanceDescriptor::new_without_display_handle(),
            Backends::all(),
        );
        assert_eq!(
            descriptor.memory_budget_thresholds.for_resource_creation,
            Some(97)
        );
    }

    #[test]
    fn compute_shaders_need_gl_4_3_or_gl_es_3_1() {
        let versions = [
            "4.5 (Core Profile) Mesa 22.3.6",
            "4.3.0",
            "OpenGL ES 3.2 Mesa 24.0",
        ];
        assert_eq!(versions.map(gl_version_has_compute), [true; 3]);
        let versions = [
            "3.3.0 NVIDIA 580.65.06",
            "4.1 Metal - 88",
            "OpenGL ES 3.0 Mesa 24.0",
            "",
        ];
        assert_eq!(versions.map(gl_version_has_compute), [false; 4]);
    }
}
