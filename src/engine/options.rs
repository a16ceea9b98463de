//! Which engine runs a world, and whether it can.

use crate::board::{Edges, Size};
use crate::error::{Cause, refuse};
use crate::gpu::{Gpu, Layout, adapter};
use crate::named::named_enum;
use crate::{Error, Result, Rule, memory};

named_enum! {
    /// An engine. All of them give the same cells.
    #[derive(Default)]
    pub enum EngineKind as "engine" {
        /// `gpu` on a hardware adapter that holds the board, `hashlife` on the unbounded plane, else `cpu`.
        #[default]
        Auto = "auto",
        /// Compute shaders that ping-pong two storage textures.
        Gpu = "gpu",
        /// Bit-parallel SIMD on all the threads of the current rayon pool.
        Cpu = "cpu",
        /// Plain code, cell by cell, that the others are tested against.
        Reference = "reference",
        /// A memoised quadtree for the unbounded plane and very long jumps.
        Hashlife = "hashlife",
    }
}

/// How many Life generations the `gpu` engine computes in a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fuse {
    /// One.
    #[default]
    Off,
    /// As many as suit the adapter.
    Auto,
    /// This many, from 1 to 16.
    Depth(u32),
}

impl Fuse {
    pub(crate) const MAX_DEPTH: u32 = 16;

    pub(crate) fn check(self) -> Result<Self> {
        match self {
            Self::Depth(depth) if !(1..=Self::MAX_DEPTH).contains(&depth) => {
                refuse!("a pass can fuse 1 to {} generations, not {depth}", Self::MAX_DEPTH)
            }
            _ => Ok(self),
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

/// How to run a world.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EngineOptions {
    /// An engine that is asked for by name runs, or says why it cannot.
    pub kind: EngineKind,
    /// Part of the name of the adapter to use. By default, the best one.
    pub adapter: Option<String>,
    /// Generations per pass on the GPU.
    pub fuse: Fuse,
    /// The most bytes that `hashlife` uses. By default, half of what is free.
    pub memory: Option<u64>,
    /// A device that is already open, such as the window's.
    pub(crate) gpu: Option<Gpu>,
}

impl From<EngineKind> for EngineOptions {
    fn from(kind: EngineKind) -> Self {
        Self { kind, ..Self::default() }
    }
}

/// An engine that has been found able to run a world.
pub(super) enum Choice {
    Gpu(Gpu, Layout),
    Cpu,
    Reference,
    Hashlife,
}

impl EngineOptions {
    pub(crate) fn with_kind(&self, kind: EngineKind) -> Self {
        Self { kind, ..self.clone() }
    }

    pub(crate) fn device(&self) -> Result<Gpu> {
        self.gpu.clone().map_or_else(|| Gpu::headless(self.adapter.as_deref()), Ok)
    }

    /// Refuses a board that the engine could not run, before any memory is taken for it.
    pub(crate) fn check_fits(&self, size: Size, rule: Rule, edges: Edges) -> Result<()> {
        let bits_per_cell = match self.choose((edges != Edges::Unbounded).then_some(size), rule)? {
            Choice::Reference if rule.is_barrier() => 10,
            _ if rule.is_barrier() => 4,
            Choice::Hashlife => 5,
            _ => 2,
        };
        memory::require(size.packed_bytes() * bits_per_cell, format_args!("a {size} board"))
    }

    /// `size` is `None` on the unbounded plane.
    pub(super) fn choose(&self, size: Option<Size>, rule: Rule) -> Result<Choice> {
        self.fuse.check()?;
        match (self.kind, size) {
            (EngineKind::Reference, _) => Ok(Choice::Reference),
            (EngineKind::Auto | EngineKind::Hashlife, None) => Ok(Choice::Hashlife),
            (EngineKind::Hashlife, Some(_)) if rule.is_barrier() => {
                refuse!("the hashlife engine does not run barrier death; use gpu, cpu or reference")
            }
            (EngineKind::Hashlife, Some(_)) => refuse!(
                EngineNeedsPlane: "the hashlife engine runs the unbounded plane, not a finite board"
            ),
            (kind, None) => {
                refuse!("the {kind} engine needs a finite board, and this pattern is on the unbounded plane")
            }
            (EngineKind::Cpu, _) => Ok(Choice::Cpu),
            (EngineKind::Gpu, Some(size)) => {
                let on_gpu = self.device().and_then(|gpu| on_gpu(gpu, size, rule));
                on_gpu.map_err(|error| error.with_cause(Cause::NoUsableGpu))
            }
            (EngineKind::Auto, Some(size)) => match self.device() {
                Ok(gpu) if !gpu.is_software() => Ok(on_gpu(gpu, size, rule).unwrap_or(Choice::Cpu)),
                Err(error) if self.adapter.is_some() => Err(error),
                _ => Ok(Choice::Cpu),
            },
        }
    }
}

fn on_gpu(gpu: Gpu, size: Size, rule: Rule) -> Result<Choice> {
    if !gpu.can_compute {
        return Err(Error::machine(format!("{} has no compute shaders; {}", gpu.name(), adapter::DRIVER_ADVICE)));
    }
    let layout = Layout::new(size, 1 + u32::from(rule.is_barrier()), gpu.device.limits().max_texture_dimension_2d)?;
    Ok(Choice::Gpu(gpu, layout))
}
