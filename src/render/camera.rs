//! Maps between cells on the plane and pixels in a viewport, for the renderer, the window and
//! exported pictures. Positions keep whole cells in integers, so no precision is lost far from the
//! origin.
//!
//! A hexagonal board is stored as a square grid. Up close, the camera shears it, so that each cell
//! can be drawn as a hexagon.

use crate::board::Rect;
use crate::plane::MAX_LEVEL;

/// A point on the plane, as a cell and an offset within that cell from 0 to 1 on each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Position {
    pub cell: [i128; 2],
    within: [f64; 2],
}

impl Position {
    /// Returns the top-left corner of the cell at `x`, `y`.
    pub fn corner(x: i128, y: i128) -> Self {
        Self {
            cell: [x, y],
            within: [0.0; 2],
        }
    }

    pub fn middle_of(area: Rect) -> Self {
        let (corner, odd) = (
            Self::corner(area.x + area.width / 2, area.y + area.height / 2),
            [area.width % 2, area.height % 2],
        );
        corner.moved(odd.map(|odd| odd as f64 / 2.0))
    }

    /// Returns this position moved by a distance in cells, and clamped so that the difference of
    /// two positions cannot overflow.
    pub fn moved(mut self, cells: [f64; 2]) -> Self {
        const REACH: i128 = 1 << (MAX_LEVEL + 1);
        for ((cell, within), by) in self.cell.iter_mut().zip(&mut self.within).zip(cells) {
            let sum = *within + by;
            (*cell, *within) = (
                cell.saturating_add(sum.floor() as i128)
                    .clamp(-REACH, REACH),
                sum - sum.floor(),
            );
        }
        self
    }

    /// Returns the vector from `other` to this position, in cells.
    pub fn since(self, other: Self) -> [f64; 2] {
        [0, 1].map(|axis| {
            (self.cell[axis] - other.cell[axis]) as f64 + self.within[axis] - other.within[axis]
        })
    }
}

/// The cells that a camera sees, and how far to downsample them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VisibleArea {
    pub area: Rect,
    /// The level of the blocks that come closest to the size of a pixel. A block is 2^`level` cells
    /// on a side.
    pub level: u32,
    /// Whether a cell is several pixels wide, so that it has room for a pattern.
    pub is_up_close: bool,
}

/// A view of the plane. Its methods measure pixels from the middle of the viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub centre: Position,
    /// The width of a cell in pixels.
    pub scale: f64,
    /// Whether the board is hexagonal. Up close, each row then lies half a cell west of the one
    /// above, so that a cell touches six others.
    pub is_hexagonal: bool,
}

/// The scales, in pixels per cell, between which the shear of a hexagonal board grows from none
/// (squares) to full (regular hexagons).
const SHEAR_SCALES: [f64; 2] = [2.0, 4.0];

/// The scale, in pixels per cell, from which a cell has room for a pattern.
const UP_CLOSE_SCALE: f64 = 6.0;

impl Camera {
    pub fn new(centre: Position, scale: f64) -> Self {
        Self {
            centre,
            scale,
            is_hexagonal: false,
        }
    }

    /// Returns the camera that shows all of `area`, as large as fits a viewport of this many
    /// pixels.
    pub fn fitting(area: Rect, viewport: [f64; 2]) -> Self {
        Self::new(
            Position::middle_of(area),
            (viewport[0] / area.width as f64).min(viewport[1] / area.height as f64),
        )
    }

    /// Returns the camera that fits `area` into the viewport on a square or a hexagonal board. It
    /// leaves room for the extra width of a sheared board.
    pub fn fitting_on(is_hexagonal: bool, area: Rect, viewport: [f64; 2]) -> Self {
        let square = Self::fitting(area, viewport);
        let leaning =
            (viewport[0] / (area.width as f64 + area.height as f64 / 2.0)).max(SHEAR_SCALES[0]);
        Self {
            scale: if is_hexagonal {
                square.scale.min(leaning)
            } else {
                square.scale
            },
            is_hexagonal,
            ..square
        }
    }

    /// Returns whether the board is hexagonal and close enough to be sheared and drawn as hexagons.
    pub fn is_sheared(self) -> bool {
        self.is_hexagonal && self.scale > SHEAR_SCALES[0]
    }

    /// Returns how far west of the row above a row lies, and how far below it, in cell widths.
    fn row_step(self) -> [f64; 2] {
        let [upright, leaning] = SHEAR_SCALES;
        let lean = if self.is_sheared() {
            ((self.scale - upright) / (leaning - upright)).min(1.0)
        } else {
            0.0
        };
        [lean / 2.0, 1.0 - lean * (1.0 - 3f64.sqrt() / 2.0)]
    }

    pub fn position_at(self, [x, y]: [f64; 2]) -> Position {
        let [west, down] = self.row_step();
        let rows = y / self.scale / down;
        self.centre.moved([x / self.scale + west * rows, rows])
    }

    pub fn pixel_of(self, position: Position) -> [f64; 2] {
        let ([columns, rows], [west, down]) = (position.since(self.centre), self.row_step());
        [
            (columns - west * rows) * self.scale,
            rows * down * self.scale,
        ]
    }

    /// Returns the cell that is drawn at a pixel.
    pub fn cell_at(self, pixel: [f64; 2]) -> [i128; 2] {
        let position = self.position_at(pixel);
        if !self.is_sheared() {
            return position.cell;
        }
        // Of the four cells whose centres surround the point, this picks the nearest, as
        // `view/colour.wgsl` does.
        let Position {
            cell: [x, y],
            within,
        } = position.moved([-0.5; 2]);
        let distance = |step: &[i128; 2]| {
            let [across, down] = [0, 1].map(|axis| within[axis] - step[axis] as f64);
            across * across + down * down - across * down
        };
        let steps = [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter();
        let [east, south] = steps
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .expect("there are four");
        [x + east, y + south]
    }

    /// Returns the pixels at the corners of `area`, clockwise from the top left.
    pub fn corners_of(self, area: Rect) -> [[f64; 2]; 4] {
        let corners = [
            [area.x, area.y],
            [area.right(), area.y],
            [area.right(), area.bottom()],
            [area.x, area.bottom()],
        ];
        corners.map(|[x, y]| self.pixel_of(Position::corner(x, y)))
    }

    /// Returns the camera after the board has been dragged by `pixels`.
    pub fn dragged(self, pixels: [f64; 2]) -> Self {
        Self {
            centre: self.position_at(pixels.map(|pixels| -pixels)),
            ..self
        }
    }

    /// Returns a camera at `scale` that shows `anchor` at `pixel`.
    pub fn holding(self, anchor: Position, pixel: [f64; 2], scale: f64) -> Self {
        Self {
            centre: anchor,
            scale,
            ..self
        }
        .dragged(pixel)
    }

    /// Returns this camera with its centre clamped to `area`.
    pub fn kept_within(mut self, area: Rect) -> Self {
        for (axis, (low, high)) in [(area.x, area.right()), (area.y, area.bottom())]
            .into_iter()
            .enumerate()
        {
            if !(low..high).contains(&self.centre.cell[axis]) {
                (self.centre.cell[axis], self.centre.within[axis]) =
                    (self.centre.cell[axis].clamp(low, high), 0.0);
            }
        }
        self
    }

    /// Returns the camera after an animation step towards `goal` that leaves the fraction `rest` of
    /// the way. A point that both cameras show at the same pixel stays there, and the goal is
    /// reached exactly once it is close.
    pub fn towards(self, goal: Self, rest: f64) -> Self {
        let (zoom, way) = (self.scale / goal.scale, self.centre.since(goal.centre));
        if zoom.ln().abs() < 0.004 && way[0].hypot(way[1]) * goal.scale < 0.5 {
            return goal;
        }
        let scale = goal.scale * zoom.powf(rest);
        let share = if zoom.ln().abs() < 1e-6 {
            rest
        } else {
            (goal.scale / scale - 1.0) / (1.0 / zoom - 1.0)
        };
        Self {
            centre: goal.centre.moved(way.map(|cells| cells * share)),
            scale,
            ..goal
        }
    }

    /// Returns the cells that show in a viewport of this many pixels, with a small margin.
    pub fn visible(self, viewport: [f64; 2]) -> VisibleArea {
        // A hexagon reaches a little beyond its cell.
        let margin = if self.is_sheared() {
            4.0 + self.scale
        } else {
            4.0
        };
        let [[x, y], [right, bottom]] = [-0.5, 0.5].map(|half| {
            self.position_at(viewport.map(|pixels| (pixels + margin) * half))
                .cell
        });
        let level = (-self.scale.log2()).round().clamp(0.0, MAX_LEVEL.into()) as u32;
        VisibleArea {
            is_up_close: self.scale >= UP_CLOSE_SCALE,
            area: Rect {
                x,
                y,
                width: right + 1 - x,
                height: bottom + 1 - y,
            },
            level,
        }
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
        assert_eq!(
            camera.dragged([10.0, 0.0]).position_at([-45.0, 45.0]).cell,
            [far - 1, 9 - far]
        );
    }

    #[test]
    fn a_hexagonal_cell_has_six_others_at_one_distance() {
        let camera = Camera {
            is_hexagonal: true,
            ..Camera::new(Position::middle_of(Rect::cell(5, 5)), 20.0)
        };
        let around = |distance: f64| {
            let angles = (0..6).map(|sixth| f64::from(sixth) * std::f64::consts::FRAC_PI_3);
            angles
                .map(|angle| camera.cell_at([distance * angle.cos(), distance * angle.sin()]))
                .collect::<Vec<_>>()
        };
        assert_eq!(around(9.9), [[5, 5]; 6]);
        assert_eq!(
            around(10.1),
            [[6, 5], [6, 6], [5, 6], [4, 5], [4, 4], [5, 4]]
        );
    }

    #[test]
    fn the_point_under_the_cursor_stays_there_all_through_a_zoom() {
        let (mut camera, cursor) = (
            Camera::fitting(Rect::square(0, 0, 8192), [800.0; 2]),
            [123.0, -77.0],
        );
        let anchor = camera.position_at(cursor);
        let goal = camera.holding(anchor, cursor, 20.0);
        for _ in 0..40 {
            camera = camera.towards(goal, 0.7);
            let [x, y] = camera.pixel_of(anchor);
            assert!((x - cursor[0]).hypot(y - cursor[1]) < 0.01);
        }
        assert_eq!(camera, goal);
    }
}
