//! One board with its past, and everything that can be done to it. Nothing here knows of threads or clocks.

mod changes;

use super::death::DeathTimes;
use super::ending::{Ending, PopulationLog};
use super::history::{Change, Entry, History, Moment, Origin};
use super::verify::{self, Verifier};
use crate::engine::{Counts, cycle};
use crate::error::refuse;
use crate::progress::Progress;
use crate::render::View;
use crate::{Edges, EngineKind, EngineOptions, Recipe, Result, Simulation, World};
use std::time::{Duration, Instant};

/// How a session's engines are made.
#[derive(Clone)]
pub(super) struct EngineFactory {
    pub options: EngineOptions,
    pub view: View,
    /// [`Simulation::new`], except where a test wants an engine that is wrong.
    pub build: fn(World, &EngineOptions, &Progress) -> Result<Simulation>,
}

impl EngineFactory {
    pub fn start(&self, world: World) -> Result<Simulation> {
        let mut simulation = (self.build)(world, &self.options, &Progress::default())?;
        self.fit_lookback(&mut simulation);
        Ok(simulation)
    }

    /// Without the memory for a lookback, the activity view shows density.
    pub fn fit_lookback(&self, simulation: &mut Simulation) {
        let is_wanted = self.view == View::Activity && self.view.suits(simulation.rule);
        let _ = simulation.keep_lookback(is_wanted);
    }
}

pub(crate) struct Session {
    pub simulation: Simulation,
    pub recipe: Option<Recipe>,
    /// Time spent computing.
    pub time: Duration,
    pub(super) factory: EngineFactory,
    pub(super) history: History,
    /// How many of the history's entries the simulation has had.
    applied: usize,
    pub(super) verifier: Option<Verifier>,
    pub(super) log: PopulationLog,
    pub(super) death_times: Option<DeathTimes>,
    /// The last count; a newer generation may be showing.
    pub(super) counts: Counts,
    /// Grows whenever what is shown may have changed.
    pub(super) version: u64,
    /// The edges to go back to after barrier death, which has dead ones.
    life_edges: Edges,
    next_group: u64,
    /// The last group of edits that history has forgotten, and the last one that was saved.
    forgotten_edit: Option<u64>,
    saved_edit: Option<u64>,
}

impl Session {
    /// `history_cap` is in bytes.
    pub fn new(origin: Origin, options: EngineOptions, view: View, history_cap: u128) -> Result<Self> {
        Self::with_factory(origin, EngineFactory { options, view, build: Simulation::start }, history_cap)
    }

    pub(super) fn with_factory(origin: Origin, factory: EngineFactory, history_cap: u128) -> Result<Self> {
        let (world, recipe) = match origin {
            Origin::World(world) => (world, None),
            Origin::Recipe(recipe) => {
                recipe.check()?;
                factory.options.check_fits(recipe.size, recipe.rule, recipe.edges_or_default())?;
                (recipe.generate()?, Some(recipe))
            }
        };
        Ok(Self {
            history: History::new(&world, recipe, history_cap),
            life_edges: world.edges,
            simulation: factory.start(world)?,
            recipe,
            time: Duration::ZERO,
            factory,
            applied: 0,
            verifier: None,
            log: PopulationLog::default(),
            death_times: None,
            counts: Counts::default(),
            version: 0,
            next_group: 1 << 63,
            forgotten_edit: None,
            saved_edit: None,
        })
    }

    /// Replaces the board. On failure the old one stays.
    pub(super) fn load(&mut self, origin: Origin) -> Result<()> {
        let (is_finite, mut factory) = (origin.edges() != Edges::Unbounded, self.factory.clone());
        if !factory.options.kind.suits(origin.rule(), origin.edges()) {
            factory.options.kind = EngineKind::Auto;
        }
        let compares = self.verifier.is_some() && is_finite;
        *self = Self { version: self.version + 1, ..Self::with_factory(origin, factory, self.history.cap)? };
        self.verifier = compares.then(|| Verifier::new(&self.simulation));
        Ok(())
    }

    fn now(&self) -> Moment {
        Moment { generation: self.simulation.generation, applied: self.applied }
    }

    /// The changes that led to the board as it is.
    pub(super) fn past(&self) -> &[Entry] {
        &self.history.entries[..self.applied]
    }

    /// Whether the board jumped to its fixed point, which leaves the number of turns unknown.
    pub fn was_solved(&self) -> bool {
        self.past().iter().any(|entry| matches!(entry.change, Change::Solve))
    }

    fn last_edit(&self) -> Option<u64> {
        let edit = self.history.entries.iter().rfind(|entry| matches!(entry.change, Change::Cells { .. }));
        edit.map(|entry| entry.group).or(self.forgotten_edit)
    }

    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.last_edit() != self.saved_edit
    }

    pub(super) fn note_saved(&mut self) {
        self.saved_edit = self.last_edit();
    }

    /// Whether the recipe and the generation say all there is to the board.
    pub(super) fn follows_recipe(&self) -> bool {
        self.recipe.is_some()
            && self.forgotten_edit.is_none()
            && self.past().iter().all(|entry| matches!(entry.change, Change::Solve))
    }

    /// Drops what was known about the story so far, after a change or a jump in time.
    fn break_story(&mut self) {
        self.version += 1;
        self.log.restart();
        self.death_times = None;
        if let Some(verifier) = &mut self.verifier {
            *verifier = Verifier::new(&self.simulation);
        }
    }

    pub fn verification(&self) -> Option<&verify::Verification> {
        self.verifier.as_ref().map(|verifier| &verifier.state)
    }

    pub(super) fn mismatch(&self) -> Option<&verify::LiveMismatch> {
        self.verification()?.mismatch.as_ref()
    }

    /// Runs on, through any changes that were made in that span before a rewind. Stops early at a mismatch.
    pub fn advance(&mut self, generations: u128, progress: &Progress) -> Result<()> {
        let Some(goal) = self.simulation.generation.checked_add(generations) else {
            refuse!("the generation count would pass 2^128 - 1")
        };
        self.version += 1;
        self.verifier.iter_mut().for_each(|verifier| verifier.state.mismatch = None);
        loop {
            let generation = self.simulation.generation;
            let next = self.history.entries.get(self.applied).filter(|entry| entry.generation <= goal);
            match next.map_or(goal, |entry| entry.generation) - generation {
                0 if next.is_none() => return self.notice_fixed_point(progress),
                0 => {
                    self.history.entries[self.applied].change.apply(
                        &mut self.simulation,
                        &|world| self.factory.start(world),
                        progress,
                    )?;
                    self.applied += 1;
                    self.break_story();
                }
                steps => self.run(steps, progress)?,
            }
            if self.mismatch().is_some() {
                return Ok(());
            }
        }
    }

    fn run(&mut self, generations: u128, progress: &Progress) -> Result<()> {
        progress.check()?;
        let started = Instant::now();
        let ran = match &mut self.verifier {
            Some(verifier) => verifier
                .advance(&mut self.simulation, generations.min(verify::MAX_STEP), &|world| self.factory.start(world)),
            None => self.simulation.advance_with_progress(generations, progress),
        };
        let (now, time) = (self.now(), started.elapsed());
        self.time += time;
        self.history.furthest = self.history.furthest.max(now.generation);
        ran?;
        // A wrong board must not become the start of a replay.
        if self.mismatch().is_some() { Ok(()) } else { self.history.note_work(&mut self.simulation, now, time) }
    }

    fn notice_fixed_point(&mut self, progress: &Progress) -> Result<()> {
        let is_edited_since = self.past().last().is_some_and(|entry| {
            entry.generation == self.simulation.generation && !matches!(entry.change, Change::Solve)
        });
        if !self.simulation.flood().is_settled
            || is_edited_since
            || self.log.ending == Some(Ending::Settled)
            || self.applied < self.history.entries.len()
        {
            return Ok(());
        }
        self.log.ending = Some(Ending::Settled);
        if self.verifier.is_some() {
            let before = self.last_edited_world(progress)?;
            self.verifier.iter_mut().try_for_each(|verifier| {
                verifier.check_fixed_point(before.try_clone()?, &mut self.simulation, progress)
            })?;
        }
        Ok(())
    }

    /// The world as the last edit or change of rule left it.
    pub(super) fn last_edited_world(&mut self, progress: &Progress) -> Result<World> {
        let applied =
            self.past().iter().rposition(|entry| !matches!(entry.change, Change::Solve)).map_or(0, |index| index + 1);
        let generation = self.past()[..applied].last().map(|entry| entry.generation).or(self.history.earliest());
        match generation.map(|generation| Moment { generation, applied }) {
            Some(moment) if moment != self.now() && self.history.checkpoint_before(moment).is_some() => self
                .history
                .replay(moment, 0, &|world| Simulation::new(world, &EngineKind::Cpu.into()), progress)?
                .into_world(),
            _ => self.simulation.world(),
        }
    }

    /// Goes to a generation in either direction. A jump ahead that is cancelled stays where it got to.
    pub(super) fn seek(&mut self, generation: u128, progress: &Progress) -> Result<()> {
        let (goal, now) = (self.history.moment(generation), self.now());
        if goal >= now && self.history.checkpoint_before(goal).is_none_or(|checkpoint| checkpoint <= now) {
            return self.advance(generation - now.generation, progress);
        }
        self.restore(goal, progress)
    }

    /// Goes back to the start, and takes back any jumps to the fixed point that ended the story.
    pub(super) fn reset(&mut self, progress: &Progress) -> Result<()> {
        while self.history.entries.last().is_some_and(|entry| matches!(entry.change, Change::Solve)) {
            self.undo(progress)?;
        }
        self.seek(self.history.earliest().unwrap_or(0), progress)
    }

    fn restore(&mut self, moment: Moment, progress: &Progress) -> Result<()> {
        let started = Instant::now();
        self.simulation = self.history.replay(moment, 2, &|world| self.factory.start(world), progress)?;
        self.applied = moment.applied;
        self.break_story();
        self.history.note_work(&mut self.simulation, moment, started.elapsed())
    }

    /// Makes the engine anew from the last checkpoint: after a lost device, or to give it a lookback.
    pub(super) fn rebuild(&mut self, progress: &Progress) -> Result<()> {
        self.restore(self.now(), progress)
    }

    /// Moves the board to another engine. On failure it stays on the old one.
    pub(super) fn set_engine(&mut self, options: EngineOptions) -> Result<()> {
        let factory = EngineFactory { options, ..self.factory.clone() };
        self.simulation = factory.start(self.simulation.world()?)?;
        self.factory = factory;
        self.break_story();
        Ok(())
    }

    /// Checking is meant for the GPU, so `auto` moves there if it can.
    pub fn set_compare(&mut self, compares: bool) -> Result<()> {
        if compares && self.simulation.size.is_none() {
            refuse!("live comparison needs a finite board; on the unbounded plane, use `soupglass compare`");
        }
        if compares && self.factory.options.kind == EngineKind::Auto {
            let _ = self.set_engine(self.factory.options.with_kind(EngineKind::Gpu));
        }
        self.verifier = compares.then(|| Verifier::new(&self.simulation));
        self.version += 1;
        Ok(())
    }

    /// Whether this is Life with no changes waiting to be replayed, so that it can be said to end.
    fn is_open_life(&self) -> bool {
        !self.simulation.rule.has_fixed_point() && self.applied == self.history.entries.len()
    }

    pub(super) fn take_counts(&mut self) -> Result<()> {
        self.counts = self.simulation.store().counts()?;
        self.log.record(self.simulation.generation, self.counts.population, self.is_open_life());
        Ok(())
    }

    /// Sees whether the counts just taken closes a cycle.
    pub(super) fn look_for_cycle(&mut self, progress: &Progress) -> Result<()> {
        let generation = self.simulation.generation;
        if !self.is_open_life() || matches!(self.log.ending, Some(Ending::Periodic(_))) {
            return Ok(());
        }
        let (Some(seen), Some(earliest)) = (self.log.detector.record(self.counts, generation), self.history.earliest())
        else {
            return Ok(());
        };
        let first = self.past().last().map_or(earliest, |entry| entry.generation.max(earliest));
        let factory = EngineFactory { view: View::Density, ..self.factory.clone() };
        let replay = |generation: u128| {
            self.history.replay(self.history.moment(generation), 0, &|world| factory.start(world), progress)
        };
        if let Some(cycle) =
            (seen >= first).then(|| cycle::confirm(first, seen, generation, progress, replay)).transpose()?.flatten()
        {
            self.log.ending = Some(Ending::Periodic(cycle));
        }
        Ok(())
    }
}
