//! Identifies single shapes for the soup search, which finds them by itself and needs no census of a
//! whole board. A shape is given as rows of at most 64 cells, with the leftmost cell in bit 0.

use super::catalogue::{Catalogue, Reader};
use super::cycle::Cycle;
use super::shape::{Area, Shape};
use super::{Course, Kind};
use crate::board::Rect;
use crate::progress::Progress;
use crate::rule::TwoStateRule;
use std::sync::Arc;

/// The longest period of a spaceship that is recognised.
const MAX_SPACESHIP_PERIOD: usize = 16;
/// The search keeps the common answers itself, and a larger cache would fill with shapes that never recur.
const MAX_CACHED_SHAPES: usize = 1 << 9;

/// The catalogue of one rule, which threads can share.
pub(crate) struct Identifier(Catalogue);

fn shape_of(rows: &[u64]) -> Shape {
    let area = Area {
        width: 64,
        height: rows.len() as i64,
        ..Area::default()
    };
    Shape::new(area, |_, y| rows[y as usize])
}

/// Returns the kind of each object in a shape that repeats, unless some cannot be identified.
fn kinds_in(shape: Shape, reader: &mut Reader<'_>) -> Option<Vec<Arc<Kind>>> {
    let parts = reader.parts(shape);
    parts.iter().map(|part| part.kind.clone()).collect()
}

/// Returns the course of a spaceship, in the coordinates of its first phase.
fn course_of(cycle: &Cycle) -> Course {
    let period = cycle.phases.len() as f64;
    let velocity = cycle.heading.map(|cells| cells as f64 / period);
    let traced_back = |(generation, phase): (usize, &Shape)| {
        let area = phase.area();
        let moved = velocity.map(|cells| (cells * generation as f64).floor() as i128);
        Rect {
            x: i128::from(area.x) - moved[0],
            y: i128::from(area.y) - moved[1],
            width: area.width.into(),
            height: area.height.into(),
        }
    };
    let boxes = cycle.phases.iter().enumerate().map(traced_back);
    let body = boxes.reduce(Rect::union).expect("a cycle has a phase");
    Course {
        reach: body.grown(1),
        velocity,
    }
}

impl Identifier {
    pub fn new(rule: TwoStateRule) -> Self {
        Self(Catalogue::new(rule, MAX_CACHED_SHAPES, Progress::default()))
    }

    /// Returns the objects in `cells`, if those alone repeat in place within `longest` generations
    /// and meanwhile bring exactly the cells of `envelope` to life.
    pub fn stationary_objects(
        &self,
        cells: &[u64],
        envelope: &[u64],
        longest: usize,
    ) -> Option<Vec<Arc<Kind>>> {
        let (shape, mut reader) = (shape_of(cells), self.0.reader());
        let cycle = Cycle::of(&shape, longest, reader.stepper)?;
        let is_alike = cycle.heading == [0, 0] && cycle.envelope() == shape_of(envelope);
        is_alike.then(|| kinds_in(shape, &mut reader))?
    }

    /// Returns the spaceships in `cells` and their common course, if `cells` alone is one spaceship
    /// or several that fly together.
    pub fn spaceships(&self, cells: &[u64]) -> Option<(Vec<Arc<Kind>>, Course)> {
        let (shape, mut reader) = (shape_of(cells), self.0.reader());
        let cycle = Cycle::of(&shape, MAX_SPACESHIP_PERIOD, reader.stepper)?;
        let kinds = (cycle.heading != [0, 0]).then(|| kinds_in(shape, &mut reader))??;
        Some((kinds, course_of(&cycle)))
    }

    /// Returns every phase of a spaceship under each of the rule's symmetries. Each has its top left
    /// at 0, 0, and those over 64 cells wide are left out.
    pub fn appearances(&self, cells: &[u64]) -> Vec<Vec<u64>> {
        let stepper = self.0.reader().stepper;
        let cycle = Cycle::of(&shape_of(cells), MAX_SPACESHIP_PERIOD, stepper);
        let phases = cycle.iter().flat_map(|cycle| &cycle.phases);
        let turned = phases.flat_map(|phase| {
            let symmetries = stepper.symmetries.iter();
            symmetries.map(|&symmetry| phase.turned(symmetry))
        });
        turned
            .filter(|shape| shape.area().width <= 64)
            .map(|shape| (0..shape.area().height).map(|y| shape.word(0, y)).collect())
            .collect()
    }
}
