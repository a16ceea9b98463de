//! Provides what the unit tests share: GPU devices, generated worlds, the reference engine's
//! results, and an engine wrapper that makes mistakes on purpose.

#[path = "../tests/integration/skip.rs"]
mod skip;

pub use skip::{emulated_simd, or_skip, seeded};

use crate::board::Rect;
use crate::engine::{Engine, Flood, Pass, Steps, Store};
use crate::gpu::Gpu;
use crate::gpu::adapter::Adapters;
use crate::progress::Progress;
use crate::rule::{Stencil, TwoStateRule};
use crate::{
    Board, Cell, Cells, Edges, EngineKind, EngineOptions, Recipe, Result, Rule, Simulation, Size,
    World,
};
use std::sync::Arc;

/// Returns a headless GPU device, or `None` if the test is to be skipped.
pub fn gpu() -> Option<Gpu> {
    if emulated_simd().is_some() {
        return None;
    }
    or_skip("a GPU adapter", Gpu::headless(None))
}

/// Opens a device that no other test shares, with limits of the test's choosing.
pub fn own_gpu(limits: wgpu::Limits) -> Option<Gpu> {
    or_skip(
        "a GPU adapter",
        Adapters::headless()
            .best(None)
            .and_then(|best| Gpu::with_limits(best, limits)),
    )
}

/// A MAP rule with a random table, so that its circuit is about as large as any. It has no B0.
pub const RANDOM_MAP: &str =
    "MAPQbcO7n8aUDm+8H7CNH8GbtCPXcdRJEfjQEMAAmtuVFWUoGVoXWTEmAu41FRKhyGpmgGtIZ61nPahXvbxWh2DCw";

pub fn two_state(rule: &str) -> TwoStateRule {
    rule.parse::<Rule>().unwrap().as_two_state().unwrap()
}

pub fn stencil(rule: &str) -> Stencil {
    rule.parse::<Rule>().unwrap().stencil().unwrap()
}

pub fn recipe(width: u32, height: u32, rule: &str) -> Recipe {
    Recipe::new(
        Size::new(width, height).unwrap(),
        rule.parse::<Rule>().unwrap(),
        1,
    )
}

/// Generates a random world from a fixed seed.
pub fn soup(width: u32, height: u32, rule: &str, edges: Edges) -> World {
    Recipe {
        edges: Some(edges),
        ..recipe(width, height, rule)
    }
    .generate()
    .unwrap()
}

pub fn read(text: &str) -> World {
    crate::format::read(text.as_bytes(), &Default::default())
        .unwrap()
        .world
}

/// Returns the cells of `world` after the reference engine has run it for `generations`.
pub fn expected(world: &World, generations: u128) -> Cells {
    let mut reference = Simulation::new(world.clone(), &EngineKind::Reference.into()).unwrap();
    reference.advance(generations).unwrap();
    reference.into_world().unwrap().cells
}

/// Returns the final cells of a barrier death world, as the reference engine solves it.
pub fn solved(world: &World) -> Cells {
    let mut reference = Simulation::new(world.clone(), &EngineKind::Reference.into()).unwrap();
    reference.solve().unwrap();
    reference.into_world().unwrap().cells
}

/// A point at which a test can tamper with an engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    AfterStep,
    BeforeWrite,
    BeforeSolve,
}

/// A callback that may change the simulation, or fail, at each [`Stage`].
pub type Tamper = Arc<dyn Fn(Stage, &mut Simulation) -> Result<()> + Send + Sync>;

/// A wrapper that runs a real engine one step at a time, and calls a [`Tamper`] at each stage.
pub struct Tampered {
    inner: Simulation,
    tamper: Tamper,
}

impl Tampered {
    pub fn start(
        world: World,
        options: &EngineOptions,
        progress: &Progress,
        tamper: Tamper,
    ) -> Result<Simulation> {
        let tampered = Box::new(Self {
            inner: Simulation::start(world.clone(), options, progress)?,
            tamper,
        });
        let mut simulation = Simulation::new(world, options)?;
        simulation.engine = tampered;
        Ok(simulation)
    }
}

/// Makes a cell wrong by setting it to `state`, or by killing it if it has that state already.
pub fn spoil(simulation: &mut Simulation, x: i128, y: i128, state: Cell) -> Result<()> {
    let mut cell = simulation.store().read(Rect::cell(x, y))?;
    cell.set(
        0,
        0,
        if cell.get(0, 0) == state {
            Cell::Dead
        } else {
            state
        },
    )?;
    simulation.write(&cell, x, y)
}

/// Starts an engine that corrupts the cell at 70, 40 whenever it computes a generation whose number
/// ends in 13, and whenever it solves.
pub fn start_wrong(
    world: World,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<Simulation> {
    let tamper = |stage: Stage, simulation: &mut Simulation| match stage {
        Stage::AfterStep if simulation.generation % 100 == 13 => {
            spoil(simulation, 70, 40, Cell::Alive)
        }
        Stage::BeforeSolve => spoil(simulation, 70, 40, Cell::Barrier),
        _ => Ok(()),
    };
    Tampered::start(world, options, progress, Arc::new(tamper))
}

impl Engine for Tampered {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        while steps.has_more()? {
            self.inner.advance_until_settled(1, &Progress::default())?;
            if self.inner.flood().is_settled {
                break;
            }
            steps.complete(1);
            (self.tamper)(Stage::AfterStep, &mut self.inner)?;
        }
        Ok(())
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        (self.tamper)(Stage::BeforeWrite, &mut self.inner)?;
        self.inner.write(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        self.inner.store()
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        self.inner.engine.into_cells()
    }

    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.inner.keep_lookback(keep)
    }

    fn solve(&mut self, progress: &Progress) -> Result<Option<u128>> {
        (self.tamper)(Stage::BeforeSolve, &mut self.inner)?;
        self.inner.solve_uncounted(progress)
    }

    fn solve_one_pass(&mut self, progress: &Progress) -> Result<Pass> {
        self.inner.solve_one_pass(progress)
    }

    fn flood(&self) -> Flood {
        self.inner.flood()
    }
}
