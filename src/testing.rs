//! What the unit tests share.

#[path = "../tests/integration/skip.rs"]
mod skip;

pub use skip::{or_skip, seeded};

use crate::board::Rect;
use crate::engine::{AnyEngine, Engine, Flood, FloodEngine, LifeEngine, Steps, Store};
use crate::gpu::{Gpu, adapter};
use crate::progress::Progress;
use crate::{Board, Cell, Cells, Edges, EngineKind, EngineOptions, Recipe, Result, Rule, Simulation, Size, World};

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

/// An engine that flips the cell at 70, 40 whenever it computes a generation that ends in 13, or solves.
pub struct Wrong(Simulation);

impl Wrong {
    pub fn start(world: World, options: &EngineOptions, progress: &Progress) -> Result<Simulation> {
        let wrong = Box::new(Self(Simulation::start(world.clone(), options, progress)?));
        let mut simulation = Simulation::new(world, options)?;
        simulation.engine = match simulation.engine {
            AnyEngine::Life(_) => AnyEngine::Life(wrong),
            AnyEngine::Flood(_) => AnyEngine::Flood(wrong),
        };
        Ok(simulation)
    }

    fn spoil(&mut self) -> Result<()> {
        let mut cell = self.0.store().read(Rect::cell(70, 40))?;
        cell.set(0, 0, if cell.get(0, 0) == Cell::Alive { Cell::Dead } else { Cell::Alive })?;
        self.0.write(&cell, 70, 40)
    }
}

impl Engine for Wrong {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        while steps.has_more()? {
            self.0.advance(1)?;
            if self.0.flood().is_settled {
                break;
            }
            if self.0.generation % 100 == 13 {
                self.spoil()?;
            }
            steps.complete(1);
        }
        Ok(())
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.0.write(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        self.0.store()
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        self.0.engine.into_cells()
    }
}

impl LifeEngine for Wrong {
    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.0.keep_lookback(keep)
    }
}

impl FloodEngine for Wrong {
    fn solve(&mut self, progress: &Progress) -> Result<Option<u128>> {
        let mut barrier = Board::new(Size::square(1))?;
        barrier.set(0, 0, Cell::Barrier)?;
        let is_barrier = self.0.store().read(Rect::cell(70, 40))? == barrier;
        self.0.write(&if is_barrier { Board::new(Size::square(1))? } else { barrier }, 70, 40)?;
        self.0.solve_uncounted(progress)
    }

    fn flood(&self) -> Flood {
        self.0.flood()
    }
}
