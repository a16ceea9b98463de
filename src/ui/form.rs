//! Holds the fields of the "New board", "Size and edges" and "Go to a position" dialogs, and parses
//! them. It also writes the command line that reproduces a generated board.
//!
//! A *recipe* is the size, rule, seed and other options from which a board is generated. *Barrier
//! death* is a family of rules in which death spreads from dead cells, and barriers stop it.

use super::words;
use crate::Symmetry;
use crate::error::refuse;
use crate::plane::MAX_LEVEL;
use crate::playback::Status;
use crate::rule::{Dynamics, Family};
use crate::{BarrierRule, Edges, Fill, Recipe, Result, Rule, Size};

/// Returns the rule that the New dialog starts with when a family is chosen.
pub(super) fn default_rule(family: Family) -> Rule {
    match family {
        Family::Life => Rule::CONWAY,
        Family::Generations => "Brian's Brain".parse().expect("it is a rule's name"),
        Family::LargerThanLife => "Bugs".parse().expect("it is a rule's name"),
        Family::Barrier => Rule::Barrier(BarrierRule::Standard),
    }
}

/// The values of the dialogs' fields. A typed field stays as text until it is used.
pub(super) struct Form {
    /// The last rule that `rule_text` has spelt.
    pub rule: Rule,
    pub rule_text: String,
    pub size: String,
    pub fill: Fill,
    pub symmetry: Symmetry,
    /// The chance that a cell is alive, under any rule but barrier death.
    pub density: f64,
    /// The chance that a cell is a barrier, under barrier death.
    pub barriers: f64,
    /// The chance that a cell which is not a barrier starts dead, under barrier death. `None`
    /// leaves about two dozen cells dead, however large the board is.
    pub dead_share: Option<f64>,
    pub seed: String,
    pub edges: Edges,
    pub position: String,
    /// The reason why the fields were refused when they were last submitted.
    pub error: Option<String>,
}

impl Form {
    /// Creates a form that describes the board which is showing.
    pub fn new(status: &Status) -> Self {
        // For a pattern on the unbounded plane, the form suggests a size with room around it.
        let side = (status
            .extent
            .width
            .max(status.extent.height)
            .saturating_mul(4))
        .clamp(256, 1 << 16) as u32;
        let size = status
            .size
            .unwrap_or(Size::square(side.next_power_of_two()));
        let fallback = || Recipe {
            edges: status.size.map(|_| status.edges),
            ..Recipe::new(size, status.rule, Recipe::fresh_seed())
        };
        let recipe = status.recipe.unwrap_or_else(fallback).under(status.rule);
        let Size { width, height } = recipe.size;
        let mut form = Self {
            rule: status.rule,
            rule_text: status.rule.to_string(),
            size: if width == height {
                width.to_string()
            } else {
                format!("{width}x{height}")
            },
            fill: recipe.fill,
            symmetry: recipe.symmetry,
            density: Recipe::LIFE_DENSITY,
            barriers: Recipe::BARRIER_SHARE,
            dead_share: None,
            seed: recipe.seed.to_string(),
            edges: Edges::Wrap,
            position: String::new(),
            error: None,
        };
        match form.rule.dynamics() {
            Dynamics::Stepping => {
                form.density = recipe.density_or_default();
                form.edges = recipe.edges_or_default();
            }
            Dynamics::Flooding => {
                form.barriers = recipe.barriers.unwrap_or(form.barriers);
                form.dead_share = recipe.density.map(|density| 1.0 - density);
            }
        }
        form
    }

    /// Chooses a rule, and the density that suits it if it has a name.
    pub fn choose_rule(&mut self, rule: Rule) {
        self.rule = rule;
        self.density = words::suggested_density(rule).unwrap_or(self.density);
    }

    /// Gives the size the proportions of a pane that is `pane` pixels wide and high, and keeps about
    /// as many cells.
    pub fn take_shape_of(&mut self, pane: [f64; 2]) -> Result<()> {
        let cells = self.size.parse::<Size>()?.area() as f64;
        let height = (cells * pane[1] / pane[0]).sqrt().round().max(1.0);
        self.size = format!("{}x{height}", (height * pane[0] / pane[1]).round().max(1.0));
        Ok(())
    }

    /// Parses the position field as a column and a row, with a comma, a semicolon or a space
    /// between them.
    pub fn position(&self) -> Result<[i128; 2]> {
        let words = self
            .position
            .split([',', ' ', ';'])
            .filter(|word| !word.is_empty());
        let coordinate = |word: &str| {
            word.parse::<i128>()
                .ok()
                .filter(|at| at.unsigned_abs() <= 1 << MAX_LEVEL)
        };
        match words.map(coordinate).collect::<Vec<_>>()[..] {
            [Some(x), Some(y)] => Ok([x, y]),
            _ => refuse!("expected a column and a row, such as 120, 45"),
        }
    }

    /// Returns the recipe that the fields describe, or fails if a typed field is invalid.
    pub fn recipe(&self) -> Result<Recipe> {
        self.rule_text.parse::<Rule>()?;
        let Ok(seed) = self.seed.trim().parse() else {
            refuse!("the seed must be a whole number from 0 to 2^64 - 1")
        };
        let recipe = Recipe {
            fill: self.fill,
            symmetry: self.symmetry,
            ..Recipe::new(self.size.parse()?, self.rule, seed)
        };
        Ok(match self.rule.dynamics() {
            Dynamics::Stepping => Recipe {
                density: Some(self.density),
                edges: Some(self.edges),
                ..recipe
            },
            Dynamics::Flooding => Recipe {
                barriers: Some(self.barriers),
                density: self.dead_share.map(|dead| 1.0 - dead),
                ..recipe
            },
        })
    }
}

/// Returns the command line that reproduces the board as it is now. It fails unless the board was
/// generated and has not been changed since.
pub(super) fn command_line(status: &Status) -> Result<String> {
    let Some(recipe) = status.recipe.filter(|_| status.follows_recipe) else {
        refuse!(
            "only a generated board that has not been changed can be written as a command; save this one instead"
        );
    };
    let mut line = format!("soupglass run {}", recipe.options());
    if status.solved_at.is_none() {
        line += &format!(" --generations {}", status.generation);
    }
    Ok(line)
}
