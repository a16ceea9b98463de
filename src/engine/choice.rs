//! Decides which engine runs a world, and how much main memory that takes. Nothing else makes this
//! decision. `Simulation` passes the resulting `Choice` to `start`, and `auto` relies on the timing
//! model in `estimate`.

use super::estimate::Estimate;
use super::gpu::DeviceCaps;
use super::{EngineKind, EngineOptions, cpu, transposed};
use crate::board::{Edges, Size};
use crate::error::{Cause, refuse};
use crate::gpu::{Gpu, Layout, headless};
use crate::rule::{Dynamics, Family};
use crate::{Error, Result, Rule, memory};

/// An engine that has been found able to run a world.
pub(super) enum Choice {
    Gpu(Gpu, Layout),
    Cpu,
    Reference,
    Hashlife,
    /// The `gpu`, `cpu` or reference engine, on a finite board that grows with an unbounded
    /// pattern.
    Growing,
}

impl EngineKind {
    /// Returns whether this engine runs the rule with these edges, given a large enough machine.
    pub(crate) fn suits(self, rule: Rule, edges: Edges) -> bool {
        self.check_suits(rule, edges).is_ok()
    }

    /// Returns the fastest engine for the rule and edges, assuming that there is a GPU.
    pub(crate) fn fastest(rule: Rule, edges: Edges) -> Self {
        if Self::Gpu.suits(rule, edges) {
            Self::Gpu
        } else {
            Self::Hashlife
        }
    }

    /// Returns whether this engine skips settled tiles under `rule` when it is allowed to.
    pub(crate) fn can_skip(self, rule: Rule) -> bool {
        matches!(self, Self::Gpu | Self::Cpu) && rule.dynamics() == Dynamics::Stepping
    }

    /// Returns the engine against which this one is checked as it runs.
    pub(crate) fn checker(self) -> Self {
        if self == Self::Cpu {
            Self::Reference
        } else {
            Self::Cpu
        }
    }

    fn check_suits(self, rule: Rule, edges: Edges) -> Result<()> {
        let is_finite = edges != Edges::Unbounded;
        match (self, rule.family()) {
            (Self::Auto | Self::Reference, _) => {}
            (Self::Gpu | Self::Cpu, _) if is_finite || rule.runs_on_growing_board() => {}
            (Self::Gpu | Self::Cpu, _) => {
                let message = format!(
                    "the {self} engine needs a finite board, and this pattern is on the unbounded plane"
                );
                return Err(Error::new(Cause::EngineNeedsFiniteBoard, message));
            }
            (Self::Hashlife, Family::Life) if is_finite => {
                refuse!(EngineNeedsPlane: "the hashlife engine runs the unbounded plane, not a finite board")
            }
            (Self::Hashlife, Family::Life) => {}
            (Self::Hashlife, Family::Generations | Family::LargerThanLife | Family::Barrier) => {
                refuse!(
                    "the hashlife engine does not run {}; use gpu, cpu or reference",
                    rule.family_name()
                )
            }
        }
        Ok(())
    }
}

impl Choice {
    /// Returns the most main memory that the engine takes, in bytes.
    fn bytes(&self, size: Size, rule: Rule) -> u128 {
        // Engines keep a few rows of scratch space, which is most of what a long, flat board takes.
        const SCRATCH_ROWS: u128 = 8;
        let row_bytes = u128::from(size.width.max(size.height).div_ceil(8));
        self.board_bytes(size, rule) + SCRATCH_ROWS * row_bytes
    }

    /// Returns the bytes of main memory that the engine takes, without its scratch rows.
    fn board_bytes(&self, size: Size, rule: Rule) -> u128 {
        let planes = rule.requirements().planes();
        let bits_per_cell = match (self, rule.family()) {
            (Self::Cpu, Family::Life | Family::Generations)
                if transposed::is_worthwhile(size, rule) =>
            {
                return u128::from(planes)
                    * (size.packed_bytes() + cpu::Life::bytes(size.transposed()));
            }
            (Self::Cpu, Family::Life | Family::Generations) => {
                return u128::from(planes) * cpu::Life::bytes(size);
            }
            (Self::Gpu(..), _)
            | (Self::Cpu, Family::LargerThanLife)
            | (Self::Reference, Family::Life | Family::Generations | Family::LargerThanLife) => {
                2 * planes
            }
            // A growing board has two buffers with a margin, and two copies of the pattern.
            (Self::Growing, _) => 8 * planes,
            // The CPU flood has both planes, the dying cells, the labels and the bands in progress.
            (Self::Cpu, Family::Barrier) => 5,
            // The reference flood has both planes, and a byte for each cell.
            (Self::Reference, Family::Barrier) => 10,
            (Self::Hashlife, _) => 5,
        };
        size.packed_bytes() * u128::from(bits_per_cell)
    }
}

impl EngineOptions {
    /// Refuses a board that the engine could not run, before any memory is taken for it.
    pub(crate) fn check_fits(&self, size: Size, rule: Rule, edges: Edges) -> Result<()> {
        let is_finite = edges != Edges::Unbounded;
        if self.kind == EngineKind::Auto && is_finite && cpu_has_room(size, rule) {
            return Ok(());
        }
        let choice = self.choose(is_finite.then_some(size), rule, edges)?;
        memory::require(choice.bytes(size, rule), format_args!("a {size} board"))
    }

    /// Picks the engine for a world, or says why the requested engine cannot run it. `size` is
    /// `None` on the unbounded plane.
    pub(super) fn choose(&self, size: Option<Size>, rule: Rule, edges: Edges) -> Result<Choice> {
        self.fuse.check()?;
        self.kind.check_suits(rule, edges)?;
        match (self.kind, size) {
            (_, None) if rule.runs_on_growing_board() => Ok(Choice::Growing),
            (EngineKind::Reference, _) => Ok(Choice::Reference),
            (EngineKind::Hashlife, _) | (_, None) => Ok(Choice::Hashlife),
            (EngineKind::Cpu, Some(_)) => Ok(Choice::Cpu),
            (EngineKind::Gpu, Some(size)) => {
                let choice = self
                    .computing_device()
                    .and_then(|gpu| on_gpu(gpu, size, rule));
                choice.map_err(|error| error.with_cause(Cause::NoUsableGpu))
            }
            (EngineKind::Auto, Some(size)) => self.choose_quicker(size, rule),
        }
    }

    /// Picks the engine that should finish first, with the time to open a device and compile
    /// kernels counted in.
    fn choose_quicker(&self, size: Size, rule: Rule) -> Result<Choice> {
        if self.adapter.is_some() {
            // An adapter that is asked for by name must at least exist.
            self.device()?;
        }
        let estimate = Estimate::new(size, rule, self);
        let on_cpu = estimate.cpu_seconds(rayon::current_num_threads());
        let is_open = self.gpu.is_some() || self.adapter.is_some();
        let wins =
            |rate: f64| estimate.gpu_seconds(rate, is_open) < on_cpu || !cpu_has_room(size, rule);
        // No driver is even started for work that the fastest card would finish later.
        let gpu = wins(DeviceCaps::FASTEST_RATE)
            .then(|| self.computing_device().ok())
            .flatten();
        let gpu = gpu.filter(|gpu| !gpu.is_software() && wins(DeviceCaps::of(gpu).rate));
        let choice = gpu
            .and_then(|gpu| on_gpu(gpu, size, rule).ok())
            .unwrap_or(Choice::Cpu);
        let name = if let Choice::Gpu(gpu, _) = &choice {
            gpu.name()
        } else {
            "the cpu engine".into()
        };
        log::info!(
            "auto picks {name} for a {size} board: the CPU is estimated at {on_cpu:.3} s and the fastest GPU at {:.3} s, \
             and a software driver is never picked",
            estimate.gpu_seconds(DeviceCaps::FASTEST_RATE, is_open)
        );
        Ok(choice)
    }

    /// Returns the best device that can run the `gpu` engine. If none can, returns the error of the
    /// best device.
    pub(crate) fn computing_device(&self) -> Result<Gpu> {
        let usable = |gpu: Gpu| gpu.check_computes().map(|()| gpu);
        let best = self.device()?;
        usable(best.clone()).or_else(|error| {
            let adapters = headless::adapters();
            let matching = adapters
                .matching(self.adapter.as_deref())
                .into_iter()
                .flatten();
            let mut others = matching.filter(|other| other.name() != best.name());
            others
                .find_map(|other| headless::open(other).and_then(usable).ok())
                .ok_or(error)
        })
    }

    /// Chooses again after `refusal` has ruled out an adapter, and tells the listener. Returns
    /// `refusal` if no choice is left.
    pub(super) fn choose_after(
        &self,
        refusal: Error,
        size: Size,
        rule: Rule,
        edges: Edges,
    ) -> Result<Choice> {
        let choice = self
            .choose(Some(size), rule, edges)
            .map_err(|_| refusal.clone())?;
        self.notify_of_fallback(&refusal, &choice);
        Ok(choice)
    }

    pub(super) fn notify_of_fallback(&self, reason: &Error, choice: &Choice) {
        let place = if let Choice::Gpu(gpu, _) = choice {
            gpu.name()
        } else {
            "the cpu engine".into()
        };
        self.listener
            .notify(&format!("{reason}; going on with {place}"));
    }
}

fn cpu_has_room(size: Size, rule: Rule) -> bool {
    memory::require(Choice::Cpu.bytes(size, rule), "").is_ok()
}

/// Chooses `gpu`, or fails if the board cannot be laid out in its textures.
fn on_gpu(gpu: Gpu, size: Size, rule: Rule) -> Result<Choice> {
    let layout = Layout::new(size, rule, gpu.device.limits().max_texture_dimension_2d)?;
    Ok(Choice::Gpu(gpu, layout))
}
