//! What a shape does when it is run alone.

use super::shape::Shape;
use super::stepper::Stepper;

/// A shape that comes back, where it was or elsewhere.
pub(super) struct Cycle {
    /// One for each generation of its period, from the shape itself on.
    pub phases: Vec<Shape>,
    /// How far it moves in a period.
    pub heading: [i64; 2],
}

impl Cycle {
    pub fn of(shape: &Shape, longest: usize, stepper: &Stepper) -> Option<Self> {
        let mut phases = vec![shape.clone()];
        while phases.len() <= longest {
            let next = phases[phases.len() - 1].step(stepper);
            if let Some(heading) = next.offset_from(shape) {
                return Some(Self { phases, heading });
            }
            if has_burnt_out(&phases, &next) {
                break;
            }
            phases.push(next);
        }
        None
    }

    /// In any generation from 0 on.
    pub fn phase(&self, generation: usize) -> Shape {
        let (shape, laps) = (&self.phases[generation % self.phases.len()], (generation / self.phases.len()) as i64);
        shape.clone().at(shape.area().x + laps * self.heading[0], shape.area().y + laps * self.heading[1])
    }

    /// Every cell that is alive at some time in a period.
    pub fn envelope(&self) -> Shape {
        self.phases.iter().fold(self.phase(self.phases.len()), |envelope, phase| envelope.union(phase))
    }
}

/// Whether a run that has not come back to its start never will, because it is ash or nothing.
pub(super) fn has_burnt_out(phases: &[Shape], next: &Shape) -> bool {
    phases.iter().rev().take(2).any(|earlier| earlier == next)
}
