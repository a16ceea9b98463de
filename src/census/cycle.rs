//! Runs a shape alone on an empty plane to find whether it repeats, and checks that it does the
//! same among its neighbours on the board. A *phase* is the shape in one generation of its period.

use super::field::Surroundings;
use super::shape::Shape;
use super::stepper::Stepper;
use rustc_hash::FxHashMap;

/// The phases of a shape that repeats, either in place or displaced.
pub(super) struct Cycle {
    /// The shape in each generation of its period, starting with generation 0.
    pub phases: Vec<Shape>,
    /// The cells that the shape moves east and south in one period.
    pub heading: [i64; 2],
}

impl Cycle {
    /// Returns the cycle of `shape`, if it comes back within `longest` generations.
    pub fn of(shape: &Shape, longest: usize, stepper: &Stepper) -> Option<Self> {
        let mut phases = vec![shape.clone()];
        while phases.len() <= longest {
            let next = phases[phases.len() - 1].step(stepper);
            if let Some(heading) = next.offset_from(shape) {
                return Some(Self { phases, heading });
            }
            // A shape that has turned into ash, or into nothing, never comes back.
            if phases.iter().rev().take(2).any(|earlier| *earlier == next) {
                break;
            }
            phases.push(next);
        }
        None
    }

    /// Returns the cycle that `shape` falls into within `longest` generations, provided that the
    /// cycle, traced back to generation 0, holds all of `shape`.
    ///
    /// This restores the spark behind a spaceship that fades without touching anything.
    pub fn containing(shape: &Shape, longest: usize, stepper: &Stepper) -> Option<Self> {
        let (mut phases, mut generations) = (Vec::<Shape>::new(), FxHashMap::default());
        let mut next = shape.clone();
        let (first, heading) = loop {
            let earlier = generations.insert(next.fingerprint(), phases.len());
            if let Some(repeat) =
                earlier.and_then(|first| Some((first, next.offset_from(&phases[first])?)))
            {
                break repeat;
            }
            if phases.len() == longest {
                return None;
            }
            let stepped = next.step(stepper);
            phases.push(std::mem::replace(&mut next, stepped));
        };
        let later = Self {
            phases: phases.split_off(first),
            heading,
        };
        let (period, laps) = (later.phases.len(), first.div_ceil(later.phases.len()));
        let traced_back = |generation: usize| {
            let phase = later.phase(laps * period + generation - first);
            let (area, [east, south]) = (phase.area(), heading.map(|cells| cells * laps as i64));
            phase.at(area.x - east, area.y - south)
        };
        shape.without(&traced_back(0)).is_empty().then(|| Self {
            phases: (0..period).map(traced_back).collect(),
            heading,
        })
    }

    /// Returns whether the board has the cycle's cells, and no others touching them, for a whole
    /// period.
    pub fn happens_on(&self, around: Surroundings<'_>, stepper: &Stepper) -> bool {
        let (period, reach) = (self.phases.len(), self.envelope().area().grown(1));
        let mut board = around.read(reach.grown(period as i64));
        for generation in 0..=period {
            let expected = self.phase(generation);
            if expected.find_near(1, |x, y| board.word(x, y)) != expected {
                return false;
            }
            // Cells that are further off cannot arrive in time.
            let exact = reach.grown(period as i64 - generation as i64 - 1);
            board = board.step_within(around.clip(exact), stepper);
        }
        true
    }

    /// Returns the shape in any generation from 0 on, displaced by the periods that have passed.
    pub fn phase(&self, generation: usize) -> Shape {
        let (shape, laps) = (
            &self.phases[generation % self.phases.len()],
            (generation / self.phases.len()) as i64,
        );
        shape.clone().at(
            shape.area().x + laps * self.heading[0],
            shape.area().y + laps * self.heading[1],
        )
    }

    /// Returns every cell that is alive at some time in a period, including its end.
    pub fn envelope(&self) -> Shape {
        self.phases
            .iter()
            .fold(self.phase(self.phases.len()), |envelope, phase| {
                envelope.union(phase)
            })
    }
}
