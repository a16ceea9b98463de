//! What the panel's fields hold while they are being filled in.

use crate::error::refuse;
use crate::playback::Status;
use crate::{BarrierRule, Edges, Fill, Recipe, Result, Rule, Size};

/// The kinds of board that the form has fields for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Life,
    Barrier,
}

impl Family {
    pub fn of(rule: Rule) -> Self {
        match rule {
            Rule::Life(_) => Self::Life,
            Rule::Barrier(_) => Self::Barrier,
        }
    }

    pub fn usual_rule(self) -> Rule {
        match self {
            Self::Life => Rule::CONWAY,
            Self::Barrier => Rule::Barrier(BarrierRule::Standard),
        }
    }
}

pub(super) struct Form {
    pub family: Family,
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
        let recipe = status.recipe.unwrap_or_else(fallback).under(status.rule);
        let Size { width, height } = recipe.size;
        let mut form = Self {
            family: Family::of(status.rule),
            size: if width == height { width.to_string() } else { format!("{width}x{height}") },
            fill: recipe.fill,
            density: Recipe::LIFE_DENSITY,
            barriers: Recipe::BARRIER_SHARE,
            dead_share: None,
            seed: recipe.seed.to_string(),
            edges: Edges::Wrap,
            rule: status.rule.to_string(),
            generation: String::new(),
            frames: 60,
            every: 1,
        };
        match form.family {
            Family::Life => {
                form.density = recipe.density_or_default();
                form.edges = recipe.edges_or_default();
            }
            Family::Barrier => {
                form.barriers = recipe.barriers.unwrap_or(form.barriers);
                form.dead_share = recipe.density.map(|density| 1.0 - density);
            }
        }
        form
    }

    /// The board to make. It keeps `current` as its rule unless that is of another family.
    pub fn recipe(&self, current: Rule) -> Result<Recipe> {
        let Ok(seed) = self.seed.trim().parse() else { refuse!("the seed must be a whole number from 0 to 2^64 - 1") };
        let rule = if Family::of(current) == self.family { current } else { self.family.usual_rule() };
        let recipe = Recipe { fill: self.fill, ..Recipe::new(self.size.parse()?, rule, seed) };
        Ok(match self.family {
            Family::Life => Recipe { density: Some(self.density), edges: Some(self.edges), ..recipe },
            Family::Barrier => {
                Recipe { barriers: Some(self.barriers), density: self.dead_share.map(|dead| 1.0 - dead), ..recipe }
            }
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
    if let Some(density) = recipe.density {
        line += &format!(" --density {density}");
    }
    if let Some(share) = recipe.barriers {
        line += &format!(" --barriers {share}");
    }
    if status.solved_at.is_none() {
        line += &format!(" --generations {}", status.generation);
    }
    Ok(line)
}
