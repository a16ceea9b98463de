//! `Simulation`, the public handle to a world that runs on an engine. It chooses and starts the
//! engine, counts generations, and retries work elsewhere if an adapter refuses a kernel (see
//! `fallback`). The command line, the window and library users all run worlds through it.

use super::choice::Choice;
use super::start::Started;
use super::{Engine, EngineKind, EngineOptions, Flood, Pass, Steps, Store, Work, start};
use crate::board::{Board, Edges, Size};
use crate::error::{Cause, refuse};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{Cells, Notes, Result, Rule, World};

/// The device on which a simulation runs the `gpu` engine, and the settings that are needed to
/// restart the simulation elsewhere.
pub(super) struct Device {
    pub gpu: Gpu,
    pub name: String,
    pub keeps_lookback: bool,
    pub options: EngineOptions,
}

impl Device {
    pub fn new(gpu: Gpu, options: &EngineOptions) -> Self {
        Self {
            name: gpu.name(),
            gpu,
            keeps_lookback: false,
            options: options.clone(),
        }
    }
}

/// A world running on an engine.
///
/// ```
/// use soupglass::{EngineKind, Recipe, Rule, Simulation, Size};
///
/// let soup = Recipe::new(Size::new(640, 480)?, Rule::CONWAY, 7).generate()?;
/// let mut simulation = Simulation::new(soup, &EngineKind::Cpu.into())?;
/// simulation.advance(100)?;
/// assert_eq!(simulation.into_world()?.generation, 100);
/// # Ok::<(), soupglass::Error>(())
/// ```
pub struct Simulation {
    pub(crate) engine: Box<dyn Engine>,
    pub(super) kind: EngineKind,
    /// The GPU in use, which is `None` on any engine but `gpu`.
    pub(super) device: Option<Device>,
    /// The board's size, or `None` on the unbounded plane.
    pub(crate) size: Option<Size>,
    pub(crate) rule: Rule,
    pub(crate) edges: Edges,
    pub(crate) generation: u128,
    pub(crate) notes: Notes,
}

impl Simulation {
    /// Hands a world to an engine.
    pub fn new(world: World, options: &EngineOptions) -> Result<Self> {
        Self::start(world, options, &Progress::default())
    }

    /// Hands a world to an engine, as `new` does, but can be cancelled through `progress`.
    pub(crate) fn start(
        world: World,
        options: &EngineOptions,
        progress: &Progress,
    ) -> Result<Self> {
        progress.check()?;
        let World {
            cells,
            rule,
            edges,
            generation,
            notes,
        } = world;
        let size = cells.size();
        let choice =
            options
                .choose(size, rule, edges)
                .map_err(|error| match error.typed_cause() {
                    Cause::EngineNeedsFiniteBoard => error.with_cause(Cause::PatternNeedsBoard {
                        fitting_side: fitting_side(&cells),
                    }),
                    _ => error,
                })?;
        let Started { engine, kind, gpu } =
            start::start(choice, cells, rule, edges, options, progress)?;
        let device = gpu.map(|gpu| Device::new(gpu, options));
        Ok(Self {
            engine,
            kind,
            device,
            size,
            rule,
            edges,
            generation,
            notes,
        })
    }

    /// Starts a simulation of a world that will only be read. Where the `cpu` engine would be
    /// chosen for a Life rule, the reference engine holds the cells under its name, because
    /// converting them to the `cpu` engine's layout would take longer than loading a file does.
    pub(crate) fn idle(world: World, options: &EngineOptions) -> Result<Self> {
        match options.choose(world.cells.size(), world.rule, world.edges) {
            Ok(Choice::Cpu) if world.rule.dynamics() == Dynamics::Stepping => Ok(Self {
                kind: EngineKind::Cpu,
                ..Self::new(world, &EngineKind::Reference.into())?
            }),
            _ => Self::new(world, options),
        }
    }

    /// Returns the engine that is running, which is never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.kind
    }

    /// Returns the adapter's name if the `gpu` engine is running.
    pub fn adapter(&self) -> Option<&str> {
        self.device.as_ref().map(|device| device.name.as_str())
    }

    /// Returns the number of generations or turns so far. It leaves out the turns of a
    /// [`solve`](Self::solve) that did not count them.
    pub fn generation(&self) -> u128 {
        self.generation
    }

    /// Runs exactly this many generations of Life or turns of barrier death, and waits for them.
    ///
    /// After a failure, [`generation`](Self::generation) says how far the run came.
    pub fn advance(&mut self, generations: u128) -> Result<()> {
        self.advance_with_progress(generations, &Progress::default())
    }

    pub(crate) fn advance_with_progress(
        &mut self,
        generations: u128,
        progress: &Progress,
    ) -> Result<()> {
        let start = self.generation;
        self.advance_until_settled(generations, progress)?;
        // The turns after a flood has settled change nothing, so they are counted without being
        // run.
        self.generation = start + generations;
        Ok(())
    }

    /// Runs generations as `advance` does, except that a flood stops counting at the last turn in
    /// which anything died.
    pub(crate) fn advance_until_settled(
        &mut self,
        generations: u128,
        progress: &Progress,
    ) -> Result<()> {
        if self.generation.checked_add(generations).is_none() {
            refuse!("the generation count would pass 2^128 - 1");
        }
        if generations == 0 {
            return Ok(());
        }
        let mut steps = Steps::new(generations, progress);
        let outcome = self.retrying(|simulation| simulation.engine.advance(&mut steps));
        self.generation += steps.done();
        assert!(
            outcome.is_err() || steps.left() == 0 || self.flood().is_settled,
            "an engine stopped short"
        );
        outcome
    }

    /// Takes barrier death to its fixed point. Returns how many turns that took, if the engine
    /// counts them.
    pub fn solve(&mut self) -> Result<Option<u128>> {
        self.solve_with_progress(&Progress::default())
    }

    pub(crate) fn solve_with_progress(&mut self, progress: &Progress) -> Result<Option<u128>> {
        let turns = self.solve_uncounted(progress)?;
        self.generation = self.generation.saturating_add(turns.unwrap_or(0));
        Ok(turns)
    }

    /// Takes barrier death to its fixed point, and leaves the generation count as it is, even on an
    /// engine that counts the turns.
    pub(crate) fn solve_uncounted(&mut self, progress: &Progress) -> Result<Option<u128>> {
        self.retrying(|simulation| simulation.flood_engine()?.solve(progress))
    }

    pub(crate) fn solve_one_pass(&mut self, progress: &Progress) -> Result<Pass> {
        self.flood_engine()?.solve_one_pass(progress)
    }

    /// Returns the engine, or refuses if the rule is not barrier death.
    fn flood_engine(&mut self) -> Result<&mut dyn Engine> {
        if self.rule.dynamics() != Dynamics::Flooding {
            refuse!(
                "only barrier death has a fixed point to solve for, and the rule is {}",
                self.rule
            );
        }
        Ok(self.engine.as_mut())
    }

    /// Returns the number of cells that are alive or dying.
    pub fn population(&mut self) -> Result<u128> {
        Ok(self.store().counts()?.population)
    }

    /// Returns a copy of the world as it is now.
    pub fn world(&mut self) -> Result<World> {
        self.world_with_progress(&Progress::default())
    }

    pub(crate) fn world_with_progress(&mut self, progress: &Progress) -> Result<World> {
        let cells = self.store().cells(progress)?;
        Ok(World {
            cells,
            rule: self.rule,
            edges: self.edges,
            generation: self.generation,
            notes: self.notes.clone(),
        })
    }

    /// Ends the simulation and returns its world, which takes less memory than making a copy.
    pub fn into_world(self) -> Result<World> {
        let Self {
            engine,
            rule,
            edges,
            generation,
            notes,
            ..
        } = self;
        Ok(World {
            cells: engine.into_cells()?,
            rule,
            edges,
            generation,
            notes,
        })
    }

    /// Returns read access to the cells. For a finite board on a GPU this is the simulation itself,
    /// so that reads can fall back to another engine.
    pub(crate) fn store(&mut self) -> &mut dyn Store {
        if self.device.is_some() && self.size.is_some() {
            self
        } else {
            self.engine.store()
        }
    }

    /// Overwrites cells with `source`, whose top left goes to `x`, `y`. Whatever falls outside a
    /// finite board is dropped.
    pub(crate) fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.retrying(|simulation| simulation.engine.write(source, x, y))
    }

    /// Sets whether a Life engine keeps the cells of two generations ago, so that downsampled
    /// pictures show change.
    pub(crate) fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        if let Some(device) = &mut self.device {
            device.keeps_lookback = keep;
        }
        self.engine.keep_lookback(keep)
    }

    pub(crate) fn has_lost_its_device(&self) -> bool {
        self.device
            .as_ref()
            .is_some_and(|device| device.gpu.check().is_err())
    }

    /// Returns whether the simulation runs on a real GPU, rather than on a software adapter or
    /// another engine.
    pub(crate) fn is_on_hardware(&self) -> bool {
        self.device
            .as_ref()
            .is_some_and(|device| !device.gpu.is_software())
    }

    /// Returns whether the simulation runs on a driver that stands in for a GPU on the CPU.
    pub(crate) fn is_on_software(&self) -> bool {
        self.device.is_some() && !self.is_on_hardware()
    }

    /// Returns the share of the cell updates so far that were computed rather than skipped. HashLife
    /// and barrier death do not compute one cell update after another, so they have none.
    pub(crate) fn computed_share(&self) -> Option<f64> {
        (self.size.is_some() && self.rule.dynamics() == Dynamics::Stepping)
            .then(|| self.work().computed_share())
    }

    pub(crate) fn work(&self) -> Work {
        self.engine.work()
    }

    pub(crate) fn flood(&self) -> Flood {
        self.engine.flood()
    }

    /// Returns the engine's name, followed by its adapter's if it has one.
    pub(crate) fn describe_engine(&self) -> String {
        self.adapter().map_or(self.kind.to_string(), |adapter| {
            format!("{} ({adapter})", self.kind)
        })
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Simulation of {} at generation {} on {}",
            self.rule,
            self.generation,
            self.describe_engine()
        )
    }
}

/// Returns the side of a square board to suggest for a pattern, with room to grow. The board holds
/// the pattern where it lies if that is sensible, and otherwise just its bounding box. Returns
/// `None` if even that board would be too large.
fn fitting_side(cells: &Cells) -> Option<u32> {
    const ROOM: u128 = 64;
    const LARGEST_SENSIBLE: u128 = 1 << 17;
    let extent = cells.extent();
    let corners = [extent.x, extent.y, extent.right(), extent.bottom()];
    let reach = corners
        .map(i128::unsigned_abs)
        .into_iter()
        .fold(0, u128::max);
    let span = extent.width.max(extent.height) as u128;
    let side = [2 * reach + ROOM, span + ROOM]
        .into_iter()
        .find(|&side| side <= LARGEST_SENSIBLE)?;
    Some((side as u32).next_power_of_two().max(256))
}
