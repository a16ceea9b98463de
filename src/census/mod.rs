//! Takes the census of a world: it finds which objects have grown on the board, and where they are.
//! For barrier death it counts the regions that death never reaches instead (see `regions`).
//!
//! An *object* is a set of cells that, run alone, comes back within [`MAX_PERIOD`] generations,
//! that does the same on the board for one period, and that cannot be split into smaller objects.
//! Cells that are seen to repeat, but are too many to split and name, are *unidentified*. Every
//! other live cell is *unsettled*.
//!
//! Nearly all of a settled soup is still lifes and blinkers, so the work is done in steps, of which
//! each costs more and gets less to do. A *cluster* is a set of cells that lie close together. It
//! is *settled* if it repeats in two generations, and otherwise *active*.
//!
//! ```text
//!   scan ---- settled clusters ------------------------------+
//!     |                                                      v
//!     +------ active clusters --+--> common (gliders) --> catalogue --> tally
//!     |                         v                            ^   (split, apgcode, names)
//!     +------ large clusters ----> lookahead (shuttles) -----+
//! ```
//!
//! Each step works on a [`Field`], which presents a finite board or the plane as tiles.

mod apgcode;
mod ash;
mod catalogue;
mod common;
mod course;
mod cycle;
mod field;
mod group;
mod history;
mod identifier;
mod kind;
mod lookahead;
mod names;
mod objects;
mod regions;
mod scan;
mod shape;
mod split;
mod stepper;
mod tally;
#[cfg(test)]
mod tests;
mod window;

pub(crate) use ash::Ash;
pub(crate) use catalogue::MAX_PERIOD;
pub(crate) use course::Course;
pub(crate) use identifier::Identifier;
pub(crate) use kind::Kind;

use crate::board::Rect;
use crate::count;
use crate::error::refuse;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::{Board, Edges, Result, Rule, Simulation, World};
use field::Field;
use std::sync::Arc;

/// The distance around a place, in cells, that [`objects_near`] reads from the board.
const LABEL_READ_RADIUS: i128 = 128;
/// The longest period that is tried for a label, which has to be ready within a frame.
const MAX_LABEL_PERIOD: usize = 64;
/// The distance around a place, in cells, within which [`objects_near`] reports objects. Those
/// further away may have been cut by the edge of what was read.
const LABEL_RADIUS: i128 = 32;

/// The objects of one generation of a world, grouped by kind.
#[derive(Debug, PartialEq)]
pub(crate) struct Census {
    pub rule: Rule,
    pub generation: u128,
    /// The number of live cells that are not seen to repeat or, in barrier death, that will die.
    pub unsettled_cells: u128,
    /// The number of live cells that repeat, but in groups too large to identify.
    pub unidentified_cells: u128,
    /// One entry for each kind, with the commonest first.
    pub entries: Vec<Entry>,
}

/// All the objects of one kind.
#[derive(Debug, PartialEq)]
pub(crate) struct Entry {
    pub kind: Arc<Kind>,
    /// The number of live cells in all these objects together.
    pub cells: u64,
    pub finds: tally::Finds,
}

/// The place and the motion of one object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Find {
    /// The bounding box of the object's live cells. On a torus it starts on the board, and may
    /// reach over the seam.
    pub area: Rect,
    /// The cells that the object moves east and south in one period.
    pub heading: [i16; 2],
}

impl Entry {
    pub fn count(&self) -> usize {
        self.finds.len()
    }
}

/// Fails if the census does not support `rule`.
pub(crate) fn check_rule(rule: Rule) -> Result<()> {
    if rule.runs_on_growing_board() {
        refuse!(
            "the census knows two-state rules on a cell's nearest neighbours and barrier death, but not {}",
            rule.family_name()
        );
    }
    if rule.has_b0() {
        refuse!("{rule} brings empty space to life, so it has no separate objects to count");
    }
    Ok(())
}

impl Census {
    /// Takes the census of `world`. Fails if its rule is not supported, if it is too large, or on
    /// cancellation.
    pub fn take(world: &World, progress: &Progress) -> Result<Self> {
        Self::up_to_period(world, MAX_PERIOD, progress)
    }

    /// Takes a census in which most objects with a period above `max_period` are unsettled cells.
    fn up_to_period(world: &World, max_period: usize, progress: &Progress) -> Result<Self> {
        check_rule(world.rule)?;
        let population = world.cells.population()?;
        let tally = match world.rule.as_two_state() {
            Some(rule) => {
                objects::count(&Field::new(world, progress)?, rule, max_period, progress)?
            }
            None => regions::count(world, progress)?,
        };
        let (unidentified_cells, entries) =
            (u128::from(tally.unidentified_cells), tally.into_entries());
        let counted: u128 = entries.iter().map(|entry| u128::from(entry.cells)).sum();
        let unsettled_cells = population
            .checked_sub(counted + unidentified_cells)
            .expect("no cell is counted twice");
        Ok(Self {
            rule: world.rule,
            generation: world.generation,
            unsettled_cells,
            unidentified_cells,
            entries,
        })
    }

    /// Returns whether every live cell belongs to an object.
    pub fn is_complete(&self) -> bool {
        self.unsettled_cells == 0 && self.unidentified_cells == 0
    }

    pub fn objects(&self) -> usize {
        self.entries.iter().map(Entry::count).sum()
    }

    /// Returns a summary such as "12 objects of 3 kinds, and 40 unsettled cells".
    pub fn summary(&self) -> String {
        let counted = |number: u128, noun: &str| count::of(number, noun, &format!("{noun}s"));
        let [object, kind, rest] = match self.rule.dynamics() {
            Dynamics::Stepping => ["object", "kind", "unsettled cell"],
            Dynamics::Flooding => ["sealed-off region", "size", "doomed cell"],
        };
        let (objects, kinds) = (
            counted(self.objects() as u128, object),
            counted(self.entries.len() as u128, kind),
        );
        let found = if self.entries.is_empty() {
            format!("no {object}s")
        } else {
            format!("{objects} of {kinds}")
        };
        let unsettled = counted(self.unsettled_cells, rest);
        let unidentified = format!(
            "{} in groups too large to identify",
            counted(self.unidentified_cells, "repeating cell")
        );
        match (self.unsettled_cells, self.unidentified_cells) {
            (0, 0) => found,
            (_, 0) => format!("{found}, and {unsettled}"),
            (0, _) => format!("{found}, and {unidentified}"),
            _ => format!("{found}, {unsettled}, and {unidentified}"),
        }
    }

    /// Returns the index of the entry whose objects hold the most cells each.
    pub fn largest(&self) -> Option<usize> {
        (0..self.entries.len())
            .max_by_key(|&index| self.entries[index].cells / self.entries[index].count() as u64)
    }
}

/// Returns the objects within about 30 cells of a place on a running board. Their bounding boxes
/// are not wrapped round a torus.
pub(crate) fn objects_near(
    simulation: &mut Simulation,
    [x, y]: [i128; 2],
) -> Result<Vec<(Arc<Kind>, Find)>> {
    let Some(rule) = simulation
        .rule
        .as_two_state()
        .filter(|_| !simulation.rule.has_b0())
    else {
        return Ok(Vec::new());
    };
    let mut area = Rect::cell(x, y).grown(LABEL_READ_RADIUS);
    let board = match simulation.size {
        Some(size) if simulation.edges == Edges::Wrap => {
            read_wrapped(simulation, area, size.rect())?
        }
        Some(size) => {
            let Some(inside) = area.intersection(size.rect()) else {
                return Ok(Vec::new());
            };
            area = inside;
            simulation.store().read(area)?
        }
        None => simulation.store().read(area)?,
    };
    let field = Field::Board {
        grid: board.alive(),
        wraps: false,
    };
    let mut found = Vec::new();
    for entry in
        objects::count(&field, rule, MAX_LABEL_PERIOD, &Progress::default())?.into_entries()
    {
        let finds = entry.finds.iter().map(|find| Find {
            area: find.area.shifted(area.x, area.y),
            ..find
        });
        let near = finds.filter(|find| {
            find.area
                .intersection(Rect::cell(x, y).grown(LABEL_RADIUS))
                .is_some()
        });
        found.extend(near.map(|find| (entry.kind.clone(), find)));
    }
    Ok(found)
}

/// Reads `area` from a torus, as if copies of the torus tiled the plane.
fn read_wrapped(simulation: &mut Simulation, area: Rect, torus: Rect) -> Result<Board> {
    let laps = |start: i128, end: i128, side: i128| {
        (start.div_euclid(side) * side..end).step_by(side as usize)
    };
    let mut board = Board::new(area.size()?)?;
    // A small torus repeats many times within the area, so it is read only once.
    let is_small = torus.width.max(torus.height) <= area.width;
    let whole = is_small
        .then(|| simulation.store().read(torus))
        .transpose()?;
    for top in laps(area.y, area.bottom(), torus.height) {
        for left in laps(area.x, area.right(), torus.width) {
            if let Some(whole) = &whole {
                board.paste(whole, left - area.x, top - area.y)?;
            } else if let Some(part) = area.shifted(-left, -top).intersection(torus) {
                board.paste(
                    &simulation.store().read(part)?,
                    part.x + left - area.x,
                    part.y + top - area.y,
                )?;
            }
        }
    }
    Ok(board)
}
