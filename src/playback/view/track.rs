//! Predicts where an object that was identified at one generation is at another. The window uses
//! this to keep a spaceship's label on it and to follow it with the camera. The worker thread uses
//! it to notice that the spaceship is no longer there.

use crate::board::Rect;
use crate::census::{Find, Kind};
use crate::render::Position;
use crate::{Edges, Size};

/// The path of one object, which is assumed to keep its speed and direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Track {
    /// The object's bounding box when it was seen, and the cells that it moves in one period.
    find: Find,
    period: usize,
    /// The generation at which the object was seen.
    generation: u128,
}

/// The most cells by which a predicted position may lie outside the object's bounding box. The box
/// changes from phase to phase, so its middle strays from a straight line.
const POSITION_TOLERANCE: i128 = 4;

impl Track {
    pub fn new(kind: &Kind, find: Find, generation: u128) -> Self {
        Self {
            find,
            period: kind.period,
            generation,
        }
    }

    pub fn is_moving(self) -> bool {
        self.find.heading != [0, 0]
    }

    /// Returns the middle of the object at `generation`, assuming that nothing has stopped it.
    pub fn position(self, generation: u128, size: Option<Size>, edges: Edges) -> Position {
        let (elapsed, period) = (
            generation.wrapping_sub(self.generation) as i128,
            self.period as i128,
        );
        let [across, down] = self
            .find
            .heading
            .map(|cells| (elapsed / period).saturating_mul(cells.into()));
        let within_lap = self
            .find
            .heading
            .map(|cells| f64::from(cells) * (elapsed % period) as f64 / period as f64);
        let mut position = Position::middle_of(self.find.area).moved(within_lap);
        position.cell = [
            position.cell[0].saturating_add(across),
            position.cell[1].saturating_add(down),
        ];
        if let (Some(Size { width, height }), Edges::Wrap) = (size, edges) {
            position.cell = [
                position.cell[0].rem_euclid(width.into()),
                position.cell[1].rem_euclid(height.into()),
            ];
        }
        // Moving by zero clamps the position to the limits of the plane.
        position.moved([0.0; 2])
    }

    /// Returns the object's bounding box at `generation`, with the size that it had when it was
    /// seen.
    pub fn area(self, generation: u128, size: Option<Size>, edges: Edges) -> Rect {
        let ([x, y], area) = (self.position(generation, size, edges).cell, self.find.area);
        if self.is_moving() {
            Rect {
                x: x - area.width / 2,
                y: y - area.height / 2,
                ..area
            }
        } else {
            area
        }
    }

    /// Returns whether `find` is this object, given the cell at which the object should be.
    pub(crate) fn is_found_in(self, find: &Find, [x, y]: [i128; 2]) -> bool {
        find.heading == self.find.heading
            && find
                .area
                .grown(POSITION_TOLERANCE)
                .contains(Rect::cell(x, y))
    }
}
