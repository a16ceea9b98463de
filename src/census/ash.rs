//! Tells when a pattern on the unbounded plane has settled for good, although spaceships escape from
//! it, and finds its *lifespan*, which is the first generation from which that is so.
//!
//! A pattern has become *ash* once its census leaves no cell over, and no spaceship is on course to
//! come near an object that moves otherwise. Every object then goes on as if it were alone, so the
//! census of any later generation is known.
//!
//! That test is cautious, and passes some time after the lifespan. The lifespan is then found by
//! bisection. A generation is at or after it if every object is already where the ash, run
//! backwards, would have it.

use super::kind::greatest_common_divisor;
use super::{Census, Find, check_rule};
use crate::board::Rect;
use crate::progress::Progress;
use crate::{Edges, EngineOptions, Result, Rule, Simulation, World};

/// The most live cells of a pattern that is tested, which bounds the time that a test takes.
const MAX_POPULATION: u128 = 1 << 20;
/// The longest period of all the objects together that is accepted.
const MAX_COMMON_PERIOD: usize = 1 << 22;
/// The fewest generations between two tests of a running pattern.
const LEAST_STRIDE: u128 = 64;

/// A pattern that has settled for good, with its census.
pub(crate) struct Ash {
    world: World,
    pub census: Census,
    /// The generations after which every object is in the same phase again.
    period: u128,
}

/// An object's place, with the cells that it moves in its period.
#[derive(Clone, Copy)]
struct Course {
    find: Find,
    period: usize,
}

impl Course {
    /// Returns the object's cells per generation along `axis`.
    fn velocity(self, axis: usize) -> f64 {
        f64::from(self.find.heading[axis]) / self.period as f64
    }

    /// Returns a box that holds the object and its neighbours in every phase, as it moves along. An
    /// object spreads by at most a cell a generation, and is back in shape after its period.
    fn reach(self) -> Rect {
        self.find.area.grown(self.period as i128 / 2 + 2)
    }

    /// Returns whether two objects that move differently ever come within each other's reach.
    fn meets(self, other: Self) -> bool {
        let drift = [0, 1].map(|axis| self.velocity(axis) - other.velocity(axis));
        let (ours, theirs) = (self.reach(), other.reach());
        // The boxes overlap along an axis while ours has drifted by between these two distances.
        let gaps = [
            [theirs.x - ours.right(), theirs.right() - ours.x],
            [theirs.y - ours.bottom(), theirs.bottom() - ours.y],
        ];
        let (mut first, mut last) = (0.0, f64::INFINITY);
        for (gaps, drift) in gaps.into_iter().zip(drift) {
            if drift != 0.0 {
                let [one, other] = gaps.map(|gap| gap as f64 / drift);
                (first, last) = (one.min(other).max(first), one.max(other).min(last));
            } else if gaps[0] > 0 || gaps[1] < 0 {
                return false;
            }
        }
        drift != [0.0; 2] && first <= last
    }
}

fn courses(census: &Census) -> impl Iterator<Item = Course> {
    census.entries.iter().flat_map(|entry| {
        let period = entry.kind.period;
        entry.finds.iter().map(move |find| Course { find, period })
    })
}

fn spaceships(census: &Census) -> impl Iterator<Item = Course> {
    courses(census).filter(|course| course.find.heading != [0, 0])
}

/// Lists every object's kind, heading and top left corner, as they were `generations` before the
/// census. That must be a multiple of every object's period.
fn places_before(census: &Census, generations: u128) -> Vec<(&str, [i16; 2], [i128; 2])> {
    let mut places = Vec::new();
    for entry in &census.entries {
        let periods = (generations / entry.kind.period as u128) as i128;
        places.extend(entry.finds.iter().map(|Find { area, heading }| {
            let [across, down] = heading.map(|cells| i128::from(cells) * periods);
            (entry.kind.key(), heading, [area.x - across, area.y - down])
        }));
    }
    places.sort_unstable();
    places
}

impl Ash {
    /// Returns whether patterns with this rule and these edges can be tested.
    pub fn is_known_under(rule: Rule, edges: Edges) -> bool {
        edges == Edges::Unbounded && check_rule(rule).is_ok()
    }

    /// Returns the generations to wait before the next test, of a pattern that has run for `elapsed`.
    /// The tests grow rarer, so that they take a small share of a long run.
    pub fn stride_after(elapsed: u128) -> u128 {
        (elapsed / 8).max(LEAST_STRIDE).next_power_of_two()
    }

    /// Returns the pattern as ash, or `None` if it may still change.
    pub fn of(world: World, progress: &Progress) -> Result<Option<Self>> {
        if world.cells.population()? > MAX_POPULATION {
            return Ok(None);
        }
        let census = Census::take(&world, &progress.uncounted())?;
        if !census.is_complete() {
            return Ok(None);
        }
        let has_meeting =
            spaceships(&census).any(|ship| courses(&census).any(|other| ship.meets(other)));
        let period = census.entries.iter().try_fold(1, |common, entry| {
            let period = entry.kind.period;
            Some(common / greatest_common_divisor(common, period) * period)
                .filter(|&common| common <= MAX_COMMON_PERIOD)
        });
        Ok(period.filter(|_| !has_meeting).map(|period| Self {
            world,
            census,
            period: period as u128,
        }))
    }

    /// Returns the number of spaceships that are escaping.
    pub fn spaceships(&self) -> usize {
        spaceships(&self.census).count()
    }

    /// Returns the pattern at its lifespan. `start` is an earlier generation of the same pattern, and
    /// is returned as it is if it has settled already.
    pub fn first_settled(
        &self,
        start: World,
        options: &EngineOptions,
        progress: &Progress,
    ) -> Result<World> {
        let progress = &progress.uncounted();
        let later = |world: &World, generations: u128| {
            let mut simulation = Simulation::new(world.try_clone()?, options)?;
            simulation.advance_with_progress(generations, progress)?;
            simulation.into_world()
        };
        let has_settled = |world: &World| -> Result<bool> {
            let lead = (self.world.generation - world.generation).next_multiple_of(self.period);
            let in_phase = later(&self.world, world.generation + lead - self.world.generation)?;
            if in_phase.cells.population()? != world.cells.population()? {
                return Ok(false);
            }
            let (early, late) = (
                Census::take(world, progress)?,
                Census::take(&in_phase, progress)?,
            );
            Ok(early.is_complete() && places_before(&early, 0) == places_before(&late, lead))
        };
        if has_settled(&start)? {
            return Ok(start);
        }
        let (mut unsettled, mut settled) = (start, self.world.try_clone()?);
        while let gap @ 2.. = settled.generation - unsettled.generation {
            let middle = later(&unsettled, gap / 2)?;
            if has_settled(&middle)? {
                settled = middle;
            } else {
                unsettled = middle;
            }
        }
        Ok(settled)
    }
}
