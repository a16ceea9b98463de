//! Tells when a pattern on the unbounded plane has settled for good, although spaceships escape from
//! it, and finds its *lifespan*, which is the first generation from which that is so.
//!
//! A pattern has become *ash* once its census leaves no cell over, and no spaceship is on course to
//! come near an object that moves otherwise. Every object then goes on as if it were alone, so the
//! census of any later generation is known.
//!
//! That test is cautious, and passes some time after the lifespan. The lifespan is then found by
//! bisection. A generation is at or after it if its cells are exactly those of the ash, run
//! backwards.

use super::kind::greatest_common_divisor;
use super::{Census, Course, Find, MAX_PERIOD, check_rule};
use crate::board::bits::set_bits;
use crate::progress::Progress;
use crate::{Cells, Edges, EngineOptions, Result, Rule, Simulation, World};
use std::convert::Infallible;

/// The most live cells of a pattern that is tested, which bounds the time that a test takes.
const MAX_POPULATION: u128 = 1 << 20;
/// The longest period of all the objects together that is accepted.
const MAX_COMMON_PERIOD: usize = 1 << 22;
/// The longest period that a test looks for at first.
const SHORT_PERIOD: usize = 16;
/// The fewest generations between two tests of a running pattern.
const LEAST_STRIDE: u128 = 64;

/// A pattern that has settled for good, with its census.
pub(crate) struct Ash {
    pub world: World,
    pub census: Census,
    /// The generations after which every object is in the same phase again.
    period: u128,
}

fn course(find: Find, period: usize) -> Course {
    Course {
        // An object spreads by at most a cell a generation, and is back in shape after its period.
        reach: find.area.grown(period as i128 / 2 + 2),
        velocity: find.heading.map(|cells| f64::from(cells) / period as f64),
    }
}

fn courses(census: &Census) -> impl Iterator<Item = Course> {
    let entries = census.entries.iter();
    entries.flat_map(|entry| (entry.finds.iter()).map(|find| course(find, entry.kind.period)))
}

fn spaceships(census: &Census) -> impl Iterator<Item = Course> {
    courses(census).filter(|course| course.velocity != [0.0; 2])
}

/// Lists the live cells of the plane in reading order, each as its row and its column.
fn live_cells(world: &World) -> Vec<[i128; 2]> {
    let mut cells = Vec::new();
    if let Cells::Unbounded(pattern) = &world.cells {
        let Ok(()) = pattern.for_each_word::<Infallible>(&mut |x, y, word| {
            cells.extend(set_bits(word).map(|bit| [y, x + i128::from(bit)]));
            Ok(())
        });
    }
    cells
}

/// Returns the period of all the objects together, if they are all that there is and never meet.
fn period_if_settled(census: &Census) -> Option<usize> {
    // The census has shown that objects which move alike leave each other alone.
    let meets_any = |ship: Course| {
        courses(census).any(|other| other.velocity != ship.velocity && ship.meets(other))
    };
    if !census.is_complete() || spaceships(census).any(meets_any) {
        return None;
    }
    census.entries.iter().try_fold(1, |common, entry| {
        let period = entry.kind.period;
        Some(common / greatest_common_divisor(common, period) * period)
            .filter(|&common| common <= MAX_COMMON_PERIOD)
    })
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
        // Most ash has only short periods, and the search for long ones takes most of a census's time.
        for max_period in [SHORT_PERIOD, MAX_PERIOD] {
            let census = Census::up_to_period(&world, max_period, &progress.uncounted())?;
            if let Some(period) = period_if_settled(&census) {
                return Ok(Some(Self {
                    world,
                    census,
                    period: period as u128,
                }));
            }
        }
        Ok(None)
    }

    /// Returns the number of spaceships that are escaping.
    pub fn spaceships(&self) -> usize {
        spaceships(&self.census).count()
    }

    /// Returns the live cells that the ash would have had `lead` generations before `later`, as
    /// [`live_cells`] lists them. `later` is the ash less than a period on, and `lead` is a multiple of
    /// the period.
    fn run_backwards(&self, later: &World, lead: u128) -> Vec<[i128; 2]> {
        let (mut cells, mut moves) = (live_cells(later), Vec::new());
        let elapsed = (later.generation - self.world.generation) as u32;
        for entry in &self.census.entries {
            let periods = (lead / entry.kind.period as u128) as i128;
            for find in entry.finds.iter().filter(|find| find.heading != [0, 0]) {
                let reach = course(find, entry.kind.period).after(elapsed).reach;
                let [east, south] = find.heading.map(|cells| i128::from(cells) * periods);
                for y in reach.y..reach.bottom() {
                    let [first, end] = [reach.x, reach.right()]
                        .map(|x| cells.partition_point(|&cell| cell < [y, x]));
                    moves.extend((first..end).map(|at| (at, [y - south, cells[at][1] - east])));
                }
            }
        }
        moves.into_iter().for_each(|(at, cell)| cells[at] = cell);
        cells.sort_unstable();
        cells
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
            Ok(in_phase.cells.population()? == world.cells.population()?
                && self.run_backwards(&in_phase, lead) == live_cells(world))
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
