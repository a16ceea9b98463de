//! What the unit tests share.

#[path = "../tests/integration/skip.rs"]
mod skip;

pub use skip::{or_skip, seeded};

use crate::board::Rect;
use crate::engine::{Engine, Flood, Store};
use crate::gpu::{Gpu, adapter};
use crate::progress::Progress;
use crate::{Cell, Cells, Edges, EngineKind, EngineOptions, Recipe, Result, Rule, Simulation, Size, World};

pub fn gpu() -> Option<Gpu> {
    or_skip("a GPU adapter", Gpu::headless(None))
}

/// A device that no other test shares, with limits of the test's choosing.
pub fn own_gpu(limits: wgpu::Limits) -> Option<Gpu> {
    let adapter = adapter::choose(adapter::list(&adapter::headless_instance()), None);
    or_skip("a GPU adapter", adapter.and_then(|adapter| Gpu::with_limits(&adapter, limits)))
}

pub fn recipe(width: u32, height: u32, rule: &str) -> Recipe {
    Recipe::new(Size::new(width, height).unwrap(), rule.parse::<Rule>().unwrap(), 1)
}

pub fn soup(width: u32, height: u32, rule: &str, edges: Edges) -> World {
    Recipe { edges: Some(edges), ..recipe(width, height, rule) }.generate().unwrap()
}

/// What the reference makes of `world`.
pub fn expected(world: &World, generations: u128) -> Cells {
    let mut reference = Simulation::new(world.clone(), &EngineKind::Reference.into()).unwrap();
    reference.advance(generations).unwrap();
    reference.into_world().unwrap().cells
}

pub fn solved(world: &World) -> Cells {
    let mut reference = Simulation::new(world.clone(), &EngineKind::Reference.into()).unwrap();
    reference.solve().unwrap();
    reference.into_world().unwrap().cells
}

/// An engine that flips the cell at 70, 40 whenever it computes a generation that ends in 13.
pub struct Wrong {
    inner: Box<dyn Engine>,
    generation: u128,
}

impl Wrong {
    pub fn start(world: World, options: &EngineOptions) -> Result<Simulation> {
        let mut simulation = Simulation::new(world, options)?;
        simulation.engine = Box::new(Self { inner: simulation.engine, generation: simulation.generation });
        Ok(simulation)
    }

    fn spoil(&mut self) -> Result<()> {
        let mut cell = self.inner.store().read(Rect::cell(70, 40))?;
        cell.set(0, 0, if cell.get(0, 0) == Cell::Alive { Cell::Dead } else { Cell::Alive })?;
        self.inner.store().write(&cell, 70, 40)
    }
}

impl Engine for Wrong {
    fn advance(&mut self, generations: u128, progress: &Progress) -> Result<u128> {
        for _ in 0..generations {
            self.generation += self.inner.advance(1, progress)?;
            if self.generation % 100 == 13 {
                self.spoil()?;
            }
        }
        Ok(generations)
    }

    fn solve(&mut self, progress: &Progress) -> Result<Option<u128>> {
        self.inner.solve(progress)?;
        self.spoil().map(|()| None)
    }

    fn flood(&self) -> Flood {
        self.inner.flood()
    }

    fn store(&mut self) -> &mut dyn Store {
        self.inner.store()
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        self.inner.into_cells()
    }
}
