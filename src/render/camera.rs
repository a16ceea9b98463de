//! Where the viewer is. Positions keep whole cells in integers, so no cell is lost far from the origin.

use crate::board::Rect;
use crate::plane::MAX_LEVEL;

/// A point on the plane: a cell, and a place within it from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Position {
    pub cell: [i128; 2],
    within: [f64; 2],
}

impl Position {
    pub fn corner(x: i128, y: i128) -> Self {
        Self { cell: [x, y], within: [0.0; 2] }
    }

    pub fn middle_of(area: Rect) -> Self {
        let (corner, odd) =
            (Self::corner(area.x + area.width / 2, area.y + area.height / 2), [area.width % 2, area.height % 2]);
        corner.moved(odd.map(|odd| odd as f64 / 2.0))
    }

    pub fn moved(mut self, cells: [f64; 2]) -> Self {
        const REACH: i128 = 1 << (MAX_LEVEL + 1);
        for ((cell, within), by) in self.cell.iter_mut().zip(&mut self.within).zip(cells) {
            let sum = *within + by;
            (*cell, *within) = (cell.saturating_add(sum.floor() as i128).clamp(-REACH, REACH), sum - sum.floor());
        }
        self
    }

    /// The way from `other` to here, in cells.
    pub fn since(self, other: Self) -> [f64; 2] {
        [0, 1].map(|axis| (self.cell[axis] - other.cell[axis]) as f64 + self.within[axis] - other.within[axis])
    }
}

/// The cells that a camera sees, and the level of the blocks that come closest to its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VisibleArea {
    pub area: Rect,
    pub level: u32,
}

/// Pixels are measured from the middle of the viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub centre: Position,
    /// Pixels a cell.
    pub scale: f64,
}

impl Camera {
    pub fn fitting(area: Rect, viewport: [f64; 2]) -> Self {
        Self {
            centre: Position::middle_of(area),
            scale: (viewport[0] / area.width as f64).min(viewport[1] / area.height as f64),
        }
    }

    pub fn position_at(self, pixel: [f64; 2]) -> Position {
        self.centre.moved(pixel.map(|pixels| pixels / self.scale))
    }

    pub fn pixel_of(self, position: Position) -> [f64; 2] {
        position.since(self.centre).map(|cells| cells * self.scale)
    }

    /// The pixels of the top-left and bottom-right corners of some cells.
    pub fn corners_of(self, area: Rect) -> [[f64; 2]; 2] {
        [Position::corner(area.x, area.y), Position::corner(area.right(), area.bottom())]
            .map(|corner| self.pixel_of(corner))
    }

    /// With the board dragged by some pixels.
    pub fn dragged(self, pixels: [f64; 2]) -> Self {
        Self { centre: self.position_at(pixels.map(|pixels| -pixels)), ..self }
    }

    /// At another scale, with `anchor` under `pixel`.
    pub fn holding(anchor: Position, pixel: [f64; 2], scale: f64) -> Self {
        Self { centre: anchor, scale }.dragged(pixel)
    }

    /// With its centre inside `area`.
    pub fn kept_within(mut self, area: Rect) -> Self {
        for (axis, (low, high)) in [(area.x, area.right()), (area.y, area.bottom())].into_iter().enumerate() {
            if !(low..high).contains(&self.centre.cell[axis]) {
                (self.centre.cell[axis], self.centre.within[axis]) = (self.centre.cell[axis].clamp(low, high), 0.0);
            }
        }
        self
    }

    /// A step towards `goal` that leaves the share `rest` of the way. A point that both cameras
    /// show at one pixel stays there, and the goal is reached exactly once it is close.
    pub fn towards(self, goal: Self, rest: f64) -> Self {
        let (zoom, way) = (self.scale / goal.scale, self.centre.since(goal.centre));
        if zoom.ln().abs() < 0.004 && way[0].hypot(way[1]) * goal.scale < 0.5 {
            return goal;
        }
        let scale = goal.scale * zoom.powf(rest);
        let share = if zoom.ln().abs() < 1e-6 { rest } else { (goal.scale / scale - 1.0) / (1.0 / zoom - 1.0) };
        Self { centre: goal.centre.moved(way.map(|cells| cells * share)), scale }
    }

    pub fn visible(self, viewport: [f64; 2]) -> VisibleArea {
        let [[x, y], [right, bottom]] =
            [-0.5, 0.5].map(|half| self.position_at(viewport.map(|pixels| (pixels + 4.0) * half)).cell);
        let level = (-self.scale.log2()).round().clamp(0.0, MAX_LEVEL.into()) as u32;
        VisibleArea { area: Rect { x, y, width: right + 1 - x, height: bottom + 1 - y }, level }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn single_cells_stay_apart_far_from_the_origin() {
        let far = 1 << 100;
        let camera = Camera::fitting(Rect::square(far, -far, 10), [100.0; 2]);
        assert_eq!(camera.position_at([-45.0, 45.0]).cell, [far, 9 - far]);
        assert_eq!(camera.dragged([10.0, 0.0]).position_at([-45.0, 45.0]).cell, [far - 1, 9 - far]);
    }

    #[test]
    fn the_point_under_the_cursor_stays_there_all_through_a_zoom() {
        let (mut camera, cursor) = (Camera::fitting(Rect::square(0, 0, 8192), [800.0; 2]), [123.0, -77.0]);
        let anchor = camera.position_at(cursor);
        let goal = Camera::holding(anchor, cursor, 20.0);
        for _ in 0..40 {
            camera = camera.towards(goal, 0.7);
            let [x, y] = camera.pixel_of(anchor);
            assert!((x - cursor[0]).hypot(y - cursor[1]) < 0.01);
        }
        assert_eq!(camera, goal);
    }
}
