//! The past, as checkpoints under a memory cap and the changes made between them.
//!
//! Any moment is reached by exact replay from the checkpoint before it, so checkpoints can be
//! thinned out freely: that costs time, never a moment.

use crate::progress::Progress;
use crate::{Board, Cells, Edges, Recipe, Result, Rule, Simulation, World};
use std::time::{Duration, Instant};

const MAX_CHECKPOINTS: usize = 24;
/// Replaying this much work is quick enough not to need a checkpoint.
const CHECKPOINT_EVERY: Duration = Duration::from_millis(250);

/// Hands a world to an engine.
pub(super) type Start<'a> = &'a dyn Fn(World) -> Result<Simulation>;

/// A world, or the recipe that stands for one at no cost in memory.
pub(crate) enum Origin {
    Recipe(Recipe),
    World(World),
}

impl Origin {
    pub fn edges(&self) -> Edges {
        match self {
            Self::Recipe(recipe) => recipe.edges_or_default(),
            Self::World(world) => world.edges,
        }
    }

    pub fn rule(&self) -> Rule {
        match self {
            Self::Recipe(recipe) => recipe.rule,
            Self::World(world) => world.rule,
        }
    }

    fn bytes(&self) -> u128 {
        match self {
            Self::Recipe(_) => 0,
            Self::World(world) => world.cells.bytes(),
        }
    }

    fn world(&self) -> Result<World> {
        match self {
            Self::Recipe(recipe) => recipe.generate(),
            Self::World(world) => world.try_clone(),
        }
    }
}

/// Something done to a world other than running it.
pub(super) enum Change {
    Cells { x: i128, y: i128, before: Board, after: Board },
    Rule(Rule, Edges),
    Solve,
}

impl Change {
    pub fn apply(&self, simulation: &mut Simulation, start: Start<'_>, progress: &Progress) -> Result<()> {
        match self {
            Self::Cells { x, y, after, .. } => simulation.write(after, *x, *y),
            Self::Rule(rule, edges) => {
                let World { mut cells, generation, notes, .. } = simulation.world()?;
                if let (Cells::Finite(board), false) = (&mut cells, rule.has_fixed_point()) {
                    board.remove_barriers();
                }
                *simulation = start(World { generation, notes, ..World::from_cells(cells, *rule, *edges)? })?;
                Ok(())
            }
            // Not through `Simulation::solve`: the count must not depend on the engine that replays this.
            Self::Solve => simulation.solve_uncounted(progress).map(drop),
        }
    }
}

pub(super) struct Entry {
    pub generation: u128,
    /// Entries of one group, such as a brush stroke, are undone together.
    pub group: u64,
    pub change: Change,
}

impl Entry {
    fn bytes(&self) -> u128 {
        size_of::<Self>() as u128
            + if let Change::Cells { before, after, .. } = &self.change { before.bytes() + after.bytes() } else { 0 }
    }
}

/// A generation, and how many entries have been applied by then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub generation: u128,
    pub applied: usize,
}

pub(super) struct History {
    pub cap: u128,
    /// In order. Empty only if the board is too large to keep.
    checkpoints: Vec<(Moment, Origin)>,
    pub entries: Vec<Entry>,
    /// The groups that can be redone, the next one last.
    pub undone: Vec<Vec<Entry>>,
    pub furthest: u128,
    /// Work since the last checkpoint, and what making that one cost.
    work: Duration,
    checkpoint_cost: Duration,
}

impl History {
    /// Starts at `world`, which `recipe` generates if there is one.
    pub fn new(world: &World, recipe: Option<Recipe>, cap: u128) -> Self {
        let copy = || world.try_clone().ok().map(Origin::World);
        let origin = recipe.map(Origin::Recipe).or_else(|| (world.cells.bytes() <= cap / 2).then(copy)?);
        let checkpoints =
            origin.map(|origin| (Moment { generation: world.generation, applied: 0 }, origin)).into_iter().collect();
        Self {
            cap,
            checkpoints,
            entries: Vec::new(),
            undone: Vec::new(),
            furthest: world.generation,
            work: Duration::ZERO,
            checkpoint_cost: Duration::ZERO,
        }
    }

    pub fn earliest(&self) -> Option<u128> {
        self.checkpoints.first().map(|(moment, _)| moment.generation)
    }

    pub fn entry_bytes(&self) -> u128 {
        self.entries.iter().chain(self.undone.iter().flatten()).map(Entry::bytes).sum()
    }

    pub fn bytes(&self) -> u128 {
        self.entry_bytes() + self.checkpoints.iter().map(|(_, origin)| origin.bytes()).sum::<u128>()
    }

    /// A generation with all the changes made in it.
    pub fn moment(&self, generation: u128) -> Moment {
        Moment { generation, applied: self.entries.partition_point(|entry| entry.generation <= generation) }
    }

    /// Drops what comes after `now`, and returns the entries among that.
    pub fn cut(&mut self, now: Moment) -> Vec<Entry> {
        self.checkpoints.retain(|(moment, _)| *moment <= now);
        self.furthest = now.generation;
        self.entries.split_off(now.applied)
    }

    /// Notes work that led to `now`, and takes a checkpoint if it adds up to one.
    pub fn note_work(&mut self, simulation: &mut Simulation, now: Moment, time: Duration) -> Result<()> {
        self.furthest = self.furthest.max(now.generation);
        self.work += time;
        if self.work < CHECKPOINT_EVERY.max(self.checkpoint_cost * 10) {
            return Ok(());
        }
        self.checkpoint(simulation, now)
    }

    pub fn checkpoint(&mut self, simulation: &mut Simulation, now: Moment) -> Result<()> {
        self.work = Duration::ZERO;
        // Room is made first, so that the cap holds even while the copy is made.
        let planes = 1 + u128::from(simulation.rule.has_fixed_point());
        let expected = simulation.size.map_or(0, |size| size.packed_bytes() * planes);
        if self.checkpoints.iter().any(|(moment, _)| *moment == now)
            || !self.make_room(expected, now)
            || crate::memory::require(expected, "").is_err()
        {
            return Ok(());
        }
        let started = Instant::now();
        let origin = Origin::World(simulation.world()?);
        self.checkpoint_cost = started.elapsed();
        if self.make_room(origin.bytes(), now) {
            let place = self.checkpoints.partition_point(|(moment, _)| *moment < now);
            self.checkpoints.insert(place, (now, origin));
        }
        Ok(())
    }

    /// Thins out the checkpoints, most where they are dense and far from `now`. The first one stays.
    pub fn make_room(&mut self, bytes: u128, now: Moment) -> bool {
        while self.bytes() + bytes > self.cap || self.checkpoints.len() >= MAX_CHECKPOINTS {
            let generation =
                |index: usize| self.checkpoints.get(index).map_or(self.furthest, |(moment, _)| moment.generation);
            let loss = |index: usize| {
                generation(index + 1).abs_diff(generation(index - 1)) as f64
                    / (generation(index).abs_diff(now.generation) as f64 + 1.0)
            };
            let Some(index) = (1..self.checkpoints.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))) else {
                return false;
            };
            self.checkpoints.remove(index);
        }
        true
    }

    /// The moment of the last checkpoint that is not after `goal`.
    pub fn checkpoint_before(&self, goal: Moment) -> Option<Moment> {
        self.checkpoints.iter().map(|(moment, _)| *moment).rfind(|&moment| moment <= goal)
    }

    /// The world at `goal`, on a new engine. So that the engine has a lookback, the
    /// replay is at least `lead` generations long if it can be.
    pub fn replay(&self, goal: Moment, lead: u128, start: Start<'_>, progress: &Progress) -> Result<Simulation> {
        let early = self.moment(goal.generation.saturating_sub(lead)).min(goal);
        let found =
            [early, goal].into_iter().find_map(|limit| self.checkpoints.iter().rfind(|(moment, _)| *moment <= limit));
        let Some((moment, origin)) = found else {
            let cap = crate::memory::describe(self.cap);
            crate::error::refuse!(
                HistoryTooSmall: "generation {} is no longer within the {cap} kept for history",
                goal.generation
            );
        };
        let mut simulation = start(origin.world()?)?;
        for entry in &self.entries[moment.applied..goal.applied] {
            simulation.advance_with_progress(entry.generation - simulation.generation, progress)?;
            entry.change.apply(&mut simulation, start, progress)?;
        }
        simulation.advance_with_progress(goal.generation - simulation.generation, progress)?;
        Ok(simulation)
    }
}
