//! Defines `Course`, the straight path of an object that is left alone, and tells whether two objects
//! ever come near each other.

use crate::board::Rect;

/// The path of an object from some generation on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    /// A box that always holds the object and its neighbours, as it moves at the object's velocity with
    /// its place rounded down to whole cells.
    pub reach: Rect,
    /// The cells that the object moves east and south per generation.
    pub velocity: [f64; 2],
}

impl Course {
    /// Returns the course from `generations` later on, with its box rounded to whole cells.
    pub fn after(self, generations: u32) -> Self {
        let moved = |velocity: f64| (velocity * f64::from(generations)).round() as i128;
        let [east, south] = self.velocity.map(moved);
        Self {
            reach: self.reach.shifted(east, south),
            ..self
        }
    }

    /// Returns whether the two boxes may ever overlap. If they do not, neither object affects the other.
    pub fn meets(self, other: Self) -> bool {
        let drift = [0, 1].map(|axis| self.velocity[axis] - other.velocity[axis]);
        let (ours, theirs) = (self.reach, other.reach);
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
            } else if gaps[0] >= 0 || gaps[1] <= 0 {
                return false;
            }
        }
        first <= last
    }
}
