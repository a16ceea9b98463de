//! `EngineOptions` and its parts: the settings with which a caller picks an engine and tunes it.
//! `Simulation::new` takes them, and `choice` turns them into an engine.

use super::cpu::simd::InstructionSet;
use crate::error::refuse;
use crate::gpu::Gpu;
use crate::named::impl_names;
use crate::{Error, Result};
use std::path::PathBuf;
use std::sync::Arc;
use strum::{Display, IntoStaticStr, VariantArray};

/// The point at which a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The run ends after exactly this many generations or turns.
    Generations(u128),
    /// The run ends at barrier death's fixed point.
    FixedPoint,
}

/// The choice of engine. All engines give the same cells.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum EngineKind {
    /// Picks `hashlife` on the unbounded plane if it runs the rule, and otherwise whichever of
    /// `gpu` and `cpu` should finish first.
    #[default]
    Auto,
    /// Runs compute shaders that ping-pong two storage textures.
    Gpu,
    /// Runs bit-parallel SIMD code on all the threads of the current rayon pool.
    Cpu,
    /// Runs plain code, cell by cell. The other engines are tested against this one.
    Reference,
    /// Runs a memoised quadtree, for the unbounded plane and very long jumps.
    Hashlife,
}
impl_names!(EngineKind, "engine");

/// Whether `cpu` and `gpu` leave out the tiles of a Life board that cannot change. The cells are
/// the same either way.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Skip {
    /// Settled tiles are skipped, so the work is in proportion to what is changing.
    #[default]
    On,
    /// Every cell is computed in every generation.
    Off,
}
impl_names!(Skip, "skip setting");

/// Whether the `gpu` engine finishes a long flood by union-find. The cells are the same either way.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum UnionFind {
    #[default]
    On,
    Off,
}
impl_names!(UnionFind, "union-find setting");

/// The number of Life generations that the `gpu` engine computes in one pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fuse {
    /// A pass computes one generation.
    #[default]
    Off,
    /// A pass computes as many generations as suit the adapter.
    Auto,
    /// A pass computes this many generations, from 1 to 16.
    Depth(u32),
}

impl Fuse {
    pub(crate) const MAX_DEPTH: u32 = 16;

    /// Refuses a depth that is out of range.
    pub(crate) fn check(self) -> Result<Self> {
        match self {
            Self::Depth(depth) if !(1..=Self::MAX_DEPTH).contains(&depth) => {
                refuse!(
                    "a pass can fuse 1 to {} generations, not {depth}",
                    Self::MAX_DEPTH
                )
            }
            _ => Ok(self),
        }
    }
}

impl std::fmt::Display for Fuse {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Off => f.write_str("off"),
            Self::Auto => f.write_str("auto"),
            Self::Depth(depth) => depth.fmt(f),
        }
    }
}

impl std::str::FromStr for Fuse {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "off" => Ok(Self::Off),
            number => number.parse().map_or_else(
                |_| refuse!("expected a number of generations, or auto"),
                |depth| Self::Depth(depth).check(),
            ),
        }
    }
}

/// What an engine will be asked to do, as far as that is known when it starts. This decides what is
/// compiled in advance and which engine `auto` picks, but the engine still does whatever it is
/// asked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Workload {
    /// How far the run will go, or `None` for a run with no planned end, such as the window's.
    pub goal: Option<Goal>,
    pub counts_every_generation: bool,
    /// Whether the run is timed in short pieces. The engine then compiles every kernel in advance,
    /// and never stops to calibrate.
    pub is_timed: bool,
}

/// The settings with which a world is run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EngineOptions {
    /// The engine to use. An engine that is asked for by name either runs or says why it cannot.
    pub kind: EngineKind,
    /// Part of the name of the adapter to use. By default, the best adapter is used.
    pub adapter: Option<String>,
    /// The number of generations per pass on the GPU.
    pub fuse: Fuse,
    /// Whether settled tiles are left out.
    pub skip: Skip,
    /// The most bytes that `hashlife` may use. The default is half of the free memory.
    pub memory: Option<u64>,
    pub(crate) union_find: UnionFind,
    pub(crate) workload: Workload,
    /// A device that is already open, such as the window's.
    pub(crate) gpu: Option<Gpu>,
    /// The folder in which GPU calibrations are kept between runs, or `None` not to keep them.
    pub(crate) calibration_folder: Option<PathBuf>,
    /// The instruction set of the `cpu` engine. The default is the best that the processor has.
    pub(crate) simd: Option<InstructionSet>,
    pub(crate) listener: Listener,
}

/// A callback that is told when an adapter fails and the work moves elsewhere. The default listener
/// logs a warning.
#[derive(Clone, Default)]
pub(crate) struct Listener(Option<Arc<NoticeCallback>>);

type NoticeCallback = dyn Fn(&str) + Send + Sync;

impl Listener {
    pub fn new(handle_update: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(handle_update)))
    }

    pub fn notify(&self, notice: &str) {
        match &self.0 {
            Some(handle_update) => handle_update(notice),
            None => log::warn!("{notice}"),
        }
    }
}

impl std::fmt::Debug for Listener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Listener")
    }
}

impl From<EngineKind> for EngineOptions {
    fn from(kind: EngineKind) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }
}

impl EngineOptions {
    pub(crate) fn with_kind(&self, kind: EngineKind) -> Self {
        Self {
            kind,
            ..self.clone()
        }
    }

    pub(crate) fn with_goal(&self, goal: Goal) -> Self {
        Self {
            workload: Workload {
                goal: Some(goal),
                ..self.workload
            },
            ..self.clone()
        }
    }

    /// Returns these options with a second device on the same adapter, if one can be opened.
    /// Timings need this, because on the window's device an engine would share a queue with the
    /// frames.
    pub(crate) fn with_unshared_device(&self) -> Self {
        // Not every GL driver can serve two devices at once.
        let shared = self
            .gpu
            .as_ref()
            .filter(|gpu| gpu.info.backend != wgpu::Backend::Gl);
        let own = shared.and_then(|gpu| Gpu::headless(Some(&gpu.name())).ok());
        Self {
            gpu: own.or_else(|| self.gpu.clone()),
            ..self.clone()
        }
    }

    /// Returns the device that is already open, or else a headless one on the requested adapter.
    pub(crate) fn device(&self) -> Result<Gpu> {
        self.gpu
            .clone()
            .map_or_else(|| Gpu::headless(self.adapter.as_deref()), Ok)
    }
}
