//! Boards from which any later moment can be replayed.
//!
//! Replay is exact, so checkpoints can be thinned out freely: that costs time, never a moment.

use super::Moment;
use super::bookmark::Bookmark;
use crate::progress::Progress;
use crate::render::View;
use crate::{Edges, Fill, Recipe, Result, Rule, World};

const MAX_CHECKPOINTS: usize = 24;

/// A world, or the recipe that stands for one at no cost in memory.
pub(crate) enum Origin {
    Recipe(Recipe),
    World(World),
}

impl Origin {
    pub fn rule(&self) -> Rule {
        match self {
            Self::Recipe(recipe) => recipe.rule,
            Self::World(world) => world.rule,
        }
    }

    pub fn edges(&self) -> Edges {
        match self {
            Self::Recipe(recipe) => recipe.edges_or_default(),
            Self::World(world) => world.edges,
        }
    }

    /// The view that it was saved in, if a window saved it.
    pub fn saved_view(&self) -> Option<View> {
        let Self::World(world) = self else {
            return None;
        };
        let bookmark =
            Some(Bookmark::of(&world.notes)).filter(|bookmark| *bookmark != Bookmark::default())?;
        Some(
            bookmark
                .view
                .filter(|view| view.suits(world.rule))
                .unwrap_or(self.usual_view()),
        )
    }

    pub fn usual_view(&self) -> View {
        match self {
            Self::Recipe(recipe) => {
                View::usual(recipe.rule, Some(recipe.size), recipe.fill == Fill::Random)
            }
            Self::World(world) => View::usual(world.rule, world.cells.size(), false),
        }
    }

    pub(super) fn bytes(&self) -> u128 {
        match self {
            Self::Recipe(_) => 0,
            Self::World(world) => world.cells.bytes(),
        }
    }

    pub(super) fn world(&self, progress: &Progress) -> Result<World> {
        match self {
            Self::Recipe(recipe) => recipe.generate_with_progress(progress),
            Self::World(world) => world.try_clone(),
        }
    }
}

/// In the order of their moments. There are none only if the board is too large to keep.
#[derive(Default)]
pub(super) struct Checkpoints(Vec<(Moment, Origin)>);

impl Checkpoints {
    pub fn first(&self) -> Option<Moment> {
        self.0.first().map(|(moment, _)| *moment)
    }

    /// The last one that is not after `goal`.
    pub fn before(&self, goal: Moment) -> Option<(Moment, &Origin)> {
        self.0
            .iter()
            .rfind(|(moment, _)| *moment <= goal)
            .map(|(moment, origin)| (*moment, origin))
    }

    pub fn has(&self, moment: Moment) -> bool {
        self.before(moment)
            .is_some_and(|(found, _)| found == moment)
    }

    pub fn bytes(&self) -> u128 {
        self.0.iter().map(|(_, origin)| origin.bytes()).sum()
    }

    pub fn insert(&mut self, moment: Moment, origin: Origin) {
        assert!(!self.has(moment), "a moment has one checkpoint at most");
        let place = self.0.partition_point(|(other, _)| *other < moment);
        self.0.insert(place, (moment, origin));
    }

    pub fn drop_after(&mut self, now: Moment) {
        self.0.retain(|(moment, _)| *moment <= now);
    }

    /// The first, and the last that is not after `now`: enough to reach any moment, and that one quickly.
    fn is_essential(&self, now: Moment) -> impl Fn(Moment) -> bool + use<> {
        let essential = [self.first(), self.before(now).map(|(moment, _)| moment)];
        move |moment| essential.contains(&Some(moment))
    }

    pub fn essential_bytes(&self, now: Moment) -> u128 {
        let is_essential = self.is_essential(now);
        self.0
            .iter()
            .filter(|(moment, _)| is_essential(*moment))
            .map(|(_, origin)| origin.bytes())
            .sum()
    }

    pub fn keep_essential(&mut self, now: Moment) {
        let is_essential = self.is_essential(now);
        self.0.retain(|(moment, _)| is_essential(*moment));
    }

    /// Thins them out until they take at most `bytes`, and one more may be added. Those go first that
    /// are close together and far from `now`. The first one stays. Returns whether that was enough.
    pub fn thin_to(&mut self, bytes: u128, now: Moment, furthest: u128) -> bool {
        while self.bytes() > bytes || self.0.len() >= MAX_CHECKPOINTS {
            let generation = |index: usize| {
                self.0
                    .get(index)
                    .map_or(furthest, |(moment, _)| moment.generation)
            };
            let loss = |index: usize| {
                let gap = generation(index + 1).abs_diff(generation(index - 1));
                gap as f64 / (generation(index).abs_diff(now.generation) as f64 + 1.0)
            };
            let Some(index) = (1..self.0.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))) else {
                return false;
            };
            self.0.remove(index);
        }
        true
    }
}
