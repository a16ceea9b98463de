//! What every board in a window shares: how its engine is made, the memory for its past, and the clock.

use super::clock::Clock;
use crate::progress::Progress;
use crate::{Edges, EngineKind, EngineOptions, Goal, Result, Rule, Simulation, Timing, World};
use std::sync::Arc;
use std::time::Instant;

pub(crate) type StartEngine =
    Arc<dyn Fn(World, &EngineOptions, &Progress) -> Result<Simulation> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Setup {
    pub options: EngineOptions,
    /// In bytes.
    pub history_cap: u128,
    pub clock: Clock,
    /// [`Simulation::start`], except where a test wants an engine that misbehaves.
    pub start_engine: StartEngine,
    /// Whether the activity view is on.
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

    pub(crate) fn start(&self, world: World, progress: &Progress) -> Result<Simulation> {
        let mut simulation = (self.start_engine)(world, &self.options, progress)?;
        // Without the memory for it, the activity view shows density.
        let _ = simulation.keep_lookback(self.keeps_lookback);
        Ok(simulation)
    }

    /// For an engine that is to be timed. A GPU first runs a copy to `warm_up`, so that its kernels are compiled.
    pub(crate) fn start_warm(
        &self,
        world: &World,
        warm_up: Goal,
        progress: &Progress,
    ) -> Result<Simulation> {
        if !matches!(self.options.kind, EngineKind::Gpu | EngineKind::Auto) {
            return self.start(world.try_clone()?, progress);
        }
        let setup = Self {
            options: self.options.with_unshared_device(),
            ..self.clone()
        };
        Timing::of(
            &mut setup.start(world.try_clone()?, progress)?,
            warm_up,
            &progress.uncounted(),
        )?;
        setup.start(world.try_clone()?, progress)
    }

    /// The breadth-first search, which no test tampers with.
    pub(crate) fn search(&self) -> Self {
        Self {
            start_engine: Arc::new(Simulation::start),
            ..self.aside(EngineKind::Reference)
        }
    }

    /// For a new board, which the engine that was asked for may not suit.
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

    /// For replays that nobody watches.
    pub(crate) fn aside(&self, kind: EngineKind) -> Self {
        Self {
            options: self.options.with_kind(kind),
            keeps_lookback: false,
            ..self.clone()
        }
    }
}
