//! Defines [`Setup`], the settings that pass from one board in a window to the next: how its engine
//! is started, how much memory its history may take, and the clock. Timelines, races and checks
//! start their engines through it, so that a test can substitute a faulty engine.

use super::clock::Clock;
use crate::progress::Progress;
use crate::{Edges, EngineKind, EngineOptions, Goal, Result, Rule, Simulation, Timing, World};
use std::sync::Arc;
use std::time::Instant;

/// A function that starts an engine on a world.
pub(crate) type StartEngine =
    Arc<dyn Fn(World, &EngineOptions, &Progress) -> Result<Simulation> + Send + Sync>;

/// The settings with which a board's engines are started and its history is kept.
#[derive(Clone)]
pub(crate) struct Setup {
    pub options: EngineOptions,
    /// The most bytes that the board's history may take.
    pub history_cap: u128,
    pub clock: Clock,
    /// The function that starts engines. It is [`Simulation::start`], except in tests that need a
    /// faulty engine.
    pub start_engine: StartEngine,
    /// Whether engines keep the lookback, which is the copy of the cells of two generations ago
    /// that the activity view needs.
    pub keeps_lookback: bool,
}

impl Setup {
    pub fn new(options: EngineOptions, history_cap: u128) -> Self {
        Self {
            options,
            history_cap,
            clock: Clock::new(Instant::now),
            start_engine: Arc::new(Simulation::start),
            keeps_lookback: false,
        }
    }

    /// Starts an engine on `world`.
    pub(crate) fn start(&self, world: World, progress: &Progress) -> Result<Simulation> {
        let mut simulation = (self.start_engine)(world, &self.options, progress)?;
        // If there is no memory for the lookback, the activity view shows density instead.
        let _ = simulation.keep_lookback(self.keeps_lookback);
        Ok(simulation)
    }

    /// Starts an engine that is to be timed. An engine that may use the GPU gets a device of its
    /// own if possible, and first runs a copy of the world to `warm_up`, so that its kernels are
    /// compiled.
    pub(crate) fn start_warm(
        &self,
        world: &World,
        warm_up: Goal,
        progress: &Progress,
    ) -> Result<Simulation> {
        if !matches!(self.options.kind, EngineKind::Gpu | EngineKind::Auto) {
            return self.start(world.try_clone()?, progress);
        }
        let mut setup = Self {
            options: self.options.with_unshared_device(),
            ..self.clone()
        };
        setup.options.workload.is_timed = true;
        Timing::of(
            &mut setup.start(world.try_clone()?, progress)?,
            warm_up,
            &progress.uncounted(),
        )?;
        setup.start(world.try_clone()?, progress)
    }

    /// Returns a setup for the reference engine, which solves barrier death by breadth-first
    /// search. It always starts the real engine, even in a test.
    pub(crate) fn for_reference_engine(&self) -> Self {
        Self {
            start_engine: Arc::new(Simulation::start),
            ..self.for_second_engine(EngineKind::Reference)
        }
    }

    /// Returns the setup for a new board. If the chosen engine cannot run the board's rule and
    /// edges, the result uses `auto`.
    pub(crate) fn suiting(&self, rule: Rule, edges: Edges) -> Self {
        let kind = if self.options.kind.suits(rule, edges) {
            self.options.kind
        } else {
            EngineKind::Auto
        };
        Self {
            options: self.options.with_kind(kind),
            ..self.clone()
        }
    }

    /// Returns a setup for an engine of `kind` whose board is not shown, and so needs no lookback.
    pub(crate) fn for_second_engine(&self, kind: EngineKind) -> Self {
        Self {
            options: self.options.with_kind(kind),
            keeps_lookback: false,
            ..self.clone()
        }
    }
}
