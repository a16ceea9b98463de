//! What the panel's fields hold while they are being filled in.

use crate::error::refuse;
use crate::playback::Status;
use crate::{BarrierRule, Edges, Fill, Recipe, Result, Rule, Size};

pub(super) struct Form {
    pub is_barrier: bool,
    pub size: String,
    pub fill: Fill,
    pub density: f64,
    pub barriers: f64,
    /// `None` leaves about two dozen, whatever the size.
    pub dead_share: Option<f64>,
    pub seed: String,
    pub edges: Edges,
    pub rule: String,
    pub generation: String,
    /// The length of a recording, and the generations from one frame to the next.
    pub frames: u32,
    pub every: u32,
}

impl Form {
    /// Describes the board that is showing.
    pub fn new(status: &Status) -> Self {
        let fallback = || Recipe::new(status.size.unwrap_or(Size::square(1024)), status.rule, Recipe::fresh_seed());
        let (recipe, is_barrier) = (status.recipe.unwrap_or_else(fallback), status.rule.is_barrier());
        let Size { width, height } = recipe.size;
        Self {
            is_barrier,
            size: if width == height { width.to_string() } else { format!("{width}x{height}") },
            fill: recipe.fill,
            density: recipe.density.filter(|_| !is_barrier).unwrap_or(Recipe::LIFE_DENSITY),
            barriers: recipe.barriers.filter(|_| is_barrier).unwrap_or(Recipe::BARRIER_SHARE),
            dead_share: recipe.density.filter(|_| is_barrier).map(|density| 1.0 - density),
            seed: recipe.seed.to_string(),
            edges: if is_barrier || status.recipe.is_none() { Edges::Wrap } else { status.edges },
            rule: status.rule.to_string(),
            generation: String::new(),
            frames: 60,
            every: 1,
        }
    }

    /// The board to make. It keeps `current` as its rule unless that is of the other automaton.
    pub fn recipe(&self, current: Rule) -> Result<Recipe> {
        let Ok(seed) = self.seed.trim().parse() else { refuse!("the seed must be a whole number from 0 to 2^64 - 1") };
        let rule = match self.is_barrier {
            wanted if wanted == current.is_barrier() => current,
            true => Rule::Barrier(BarrierRule::Standard),
            false => Rule::CONWAY,
        };
        let recipe = Recipe { fill: self.fill, ..Recipe::new(self.size.parse()?, rule, seed) };
        Ok(match self.is_barrier {
            true => Recipe { barriers: Some(self.barriers), density: self.dead_share.map(|dead| 1.0 - dead), ..recipe },
            false => Recipe { density: Some(self.density), edges: Some(self.edges), ..recipe },
        })
    }
}

/// The command line that reproduces a generated board as it is now.
pub(super) fn command_line(status: &Status) -> Result<String> {
    let Some(recipe) = status.recipe.filter(|_| status.follows_recipe) else {
        refuse!("only a generated board that has not been changed can be written as a command; save this one instead");
    };
    let Recipe { size: Size { width, height }, rule, fill, seed, .. } = recipe;
    let mut line = format!(
        "soupglass run --size {width}x{height} --rule {rule} --edges {} --fill {fill} --seed {seed}",
        status.edges
    );
    line.extend(recipe.density.map(|density| format!(" --density {density}")));
    line.extend(recipe.barriers.map(|share| format!(" --barriers {share}")));
    line.extend((!status.was_solved).then(|| format!(" --generations {}", status.generation)));
    Ok(line)
}
