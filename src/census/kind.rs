//! Defines `Kind`, which identifies an object whatever its place, orientation and phase. The census
//! counts objects by kind, and the user interfaces show a kind's name and behaviour.

use super::cycle::Cycle;
use super::shape::Shape;
use super::stepper::Stepper;
use super::{apgcode, names};
use crate::error::refuse;
use crate::rule::{Symmetry, TwoStateRule};
use crate::{Board, Cell, Result, Rule, Size};

/// A kind of object, such as the glider, or a size of region in barrier death.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    /// Catagolue's code for the object. It is `None` for the regions of barrier death, whose kind
    /// is their size.
    pub apgcode: Option<String>,
    /// The common name, if there is one.
    pub name: Option<String>,
    pub period: usize,
    /// The cells that the object moves in a period along each axis, with the larger number first.
    travel: [usize; 2],
}

pub(super) fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

impl Kind {
    pub(super) fn of(cycle: &Cycle, symmetries: &[Symmetry]) -> Self {
        let code = apgcode::canonical(cycle, symmetries);
        // On the hexagonal grid, a diagonal heading is an orthogonal one that has been rotated.
        let distances = symmetries
            .iter()
            .map(|symmetry| symmetry.apply(cycle.heading).map(i64::unsigned_abs));
        let travel = distances
            .map(|[x, y]| [x.max(y) as usize, x.min(y) as usize])
            .min()
            .unwrap_or_default();
        Self {
            name: names::name_of(&code).map(String::from),
            apgcode: Some(code),
            period: cycle.phases.len(),
            travel,
        }
    }

    /// Returns the kind of a sealed-off region of this many cells in barrier death.
    pub(super) fn region(cells: u64) -> Self {
        let name = format!(
            "region of {cells} {}",
            if cells == 1 { "cell" } else { "cells" }
        );
        Self {
            apgcode: None,
            name: Some(name),
            period: 1,
            travel: [0, 0],
        }
    }

    /// Returns the kind of the object with this apgcode, if that repeats under `rule`.
    pub fn of_apgcode(code: &str, rule: TwoStateRule) -> Option<Self> {
        let stepper = Stepper::new(rule);
        let cycle = Cycle::of(&apgcode::decode(code)?, super::MAX_PERIOD, &stepper)?;
        Some(Self::of(&cycle, &stepper.symmetries))
    }

    /// Returns the [`key`](Self::key) of the kind that a user asks for by name, by apgcode or, for
    /// a region, by size.
    pub fn key_for(text: &str, rule: Rule) -> Result<String> {
        super::check_rule(rule)?;
        let stepper = match (rule.as_two_state(), text.trim().parse()) {
            (Some(rule), _) => Stepper::new(rule),
            (None, Ok(cells)) => return Ok(Self::region(cells).key().into()),
            (None, Err(_)) => {
                refuse!("the regions of barrier death have no names; give a number of cells")
            }
        };
        if let Some(code) = names::code_of(text) {
            return Ok(code.into());
        }
        let text = text.trim().to_ascii_lowercase();
        let Some(shape) = apgcode::decode(&text) else {
            refuse!(
                "{text:?} is neither an apgcode, such as xs4_33, nor a name; the nearest is {:?}",
                names::nearest(&text)
            )
        };
        match Cycle::of(&shape, super::MAX_PERIOD, &stepper) {
            Some(cycle) => Ok(apgcode::canonical(&cycle, &stepper.symmetries)),
            None => refuse!("{text} does not repeat under {rule}, so no census has it"),
        }
    }

    /// Returns a string that is unique to this kind: its apgcode, or a region's name.
    pub fn key(&self) -> &str {
        self.apgcode
            .as_deref()
            .or(self.name.as_deref())
            .unwrap_or_default()
    }

    /// Returns the kind's name, or its apgcode if it has no name.
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(self.key())
    }

    /// Returns a spaceship's speed and direction, such as "c/4 diagonal", or `None` for other
    /// kinds.
    pub fn speed(&self) -> Option<String> {
        let ([far, near], period) = (self.travel, self.period);
        let direction = match (far, near) {
            (0, _) => return None,
            (_, 0) => "orthogonal",
            _ if far == near => "diagonal",
            _ => return Some(format!("({far},{near})c/{period} oblique")),
        };
        let divisor = greatest_common_divisor(far, period);
        let cells = if far == divisor {
            String::new()
        } else {
            (far / divisor).to_string()
        };
        let generations = if period == divisor {
            String::new()
        } else {
            format!("/{}", period / divisor)
        };
        Some(format!("{cells}c{generations} {direction}"))
    }

    /// Describes what the object does, such as "still life", "period 2" or "c/4 diagonal".
    pub fn behaviour(&self) -> String {
        match (self.speed(), self.period, &self.apgcode) {
            (Some(speed), ..) => speed,
            (None, _, None) => "sealed off".into(),
            (None, 1, _) => "still life".into(),
            (None, period, _) => format!("period {period}"),
        }
    }

    /// Draws each generation of the object's period, on boards of one size. A region has no phases.
    pub fn phases(&self, rule: TwoStateRule) -> Result<Vec<Board>> {
        let shape = self.apgcode.as_deref().and_then(apgcode::decode);
        let cycle = shape.and_then(|shape| Cycle::of(&shape, self.period, &Stepper::new(rule)));
        let phases = cycle.map_or(Vec::new(), |cycle| cycle.phases);
        let Some(area) = phases
            .iter()
            .map(Shape::area)
            .reduce(|all, area| all.union(area))
        else {
            return Ok(Vec::new());
        };
        let draw = |phase: &Shape| {
            let mut board = Board::new(Size::new(area.width as u32, area.height as u32)?)?;
            phase.cells().try_for_each(|[x, y]| {
                board.set((x - area.x) as u32, (y - area.y) as u32, Cell::Alive)
            })?;
            Ok(board)
        };
        phases.iter().map(draw).collect()
    }
}
