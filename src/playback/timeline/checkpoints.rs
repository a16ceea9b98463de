//! Stores a board's *checkpoints*, which are copies of the board from which any later *moment* (a
//! generation, with the edits made by then) can be replayed. The history uses them for rewinding
//! and undo. A replay is exact, so all checkpoints but the first can be dropped to save memory.
//! That makes some moments slower to reach, but none unreachable.

use super::Moment;
use super::bookmark::Bookmark;
use crate::progress::Progress;
use crate::render::View;
use crate::{Edges, Fill, Recipe, Result, Rule, World};

const MAX_CHECKPOINTS: usize = 24;

/// The board that a timeline or a replay starts from. It is either a stored world, or a recipe,
/// which generates one and takes no memory for cells.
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

    /// Returns the view that the board was saved in, or `None` if its file has no bookmark (the
    /// comment in which the window records the seed, view and camera).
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

    /// Returns the view that a board of this kind opens in by default.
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

    /// Returns a copy, if that takes at most `bytes` and there is memory for it.
    pub fn copy_within(&self, bytes: u128) -> Option<Self> {
        match self {
            Self::Recipe(recipe) => Some(Self::Recipe(*recipe)),
            Self::World(world) if self.bytes() <= bytes => world.try_clone().ok().map(Self::World),
            Self::World(_) => None,
        }
    }

    /// Generates or copies the world.
    pub(super) fn world(&self, progress: &Progress) -> Result<World> {
        match self {
            Self::Recipe(recipe) => recipe.generate_with_progress(progress),
            Self::World(world) => world.try_clone(),
        }
    }
}

/// The checkpoints of one board, in the order of their moments. There are none only if the board is
/// too large to keep.
#[derive(Default)]
pub(super) struct Checkpoints(Vec<(Moment, Origin)>);

impl Checkpoints {
    pub fn first(&self) -> Option<Moment> {
        self.0.first().map(|(moment, _)| *moment)
    }

    /// Returns the last checkpoint at or before `goal`.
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

    /// Returns a test for the essential checkpoints. They are the first, from which any moment can
    /// be reached, and the last at or before `now`, from which `now` is reached quickly.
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

    /// Drops checkpoints until they take at most `bytes` and one more may be added, and returns
    /// whether that was possible. Those that are close together and far from `now` go first, and
    /// the first one always stays. `furthest` is the last generation that has been reached.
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
