//! Moves the camera through which the window shows the board, and keeps it from straying off a
//! finite board. The *pane* is the part of the window that the camera fills.
//!
//! Most movements only set a *goal*, towards which the camera then *glides* over a few frames. The
//! goal can also move by itself, either to *follow* a spaceship or, with *auto-fit*, to keep a
//! whole pattern in sight. A *scale* is in pixels per cell, unless it is said to be in points.

use crate::board::Rect;
use crate::plane::MAX_LEVEL;
use crate::playback::Track;
use crate::render::{Camera, Position};

/// The largest scale to which the user can zoom.
const MAX_SCALE: f64 = 128.0;
/// The largest scale at which a pattern on the unbounded plane is fitted.
const MAX_FITTED_PATTERN_SCALE: f64 = 16.0;
const MIN_UNBOUNDED_SCALE: f64 = 1.0 / (1u128 << 112) as f64;
/// The scale, in points per cell, at which a soup opens if it is too large to show its cells when
/// fitted.
const OPENING_SCALE: f64 = 4.0;
/// The zoom at which a large empty board opens, in points per cell.
const DRAWING_SCALE: f64 = 10.0;
/// The most that a board's proportions may differ from the pane's, as a share, for it to fill the pane.
const SAME_SHAPE: f64 = 0.012;
/// The time in seconds in which a glide covers all but 1/e of its way.
const GLIDE: f64 = 0.07;

pub(crate) struct Viewport {
    /// The camera as it is in this frame.
    pub camera: Camera,
    goal: Camera,
    /// The width and height of the pane, in pixels.
    pub size: [f64; 2],
    /// The whole of a finite board, or `None` on the unbounded plane.
    board: Option<Rect>,
    /// The area that is fitted again whenever the pane changes size, until the user moves the
    /// camera.
    fitted: Option<Rect>,
    /// The spaceship that is kept in the middle until the user pans, and its last position.
    following: Option<(Track, Position)>,
    /// The pattern's last bounding box while auto-fit is on, or `None` while it is off.
    auto_fit_extent: Option<Rect>,
    /// Whether the board has been replaced since the last frame was laid out.
    pub is_new: bool,
}

impl Viewport {
    /// Creates a viewport that fits `extent`. Auto-fit starts on for the unbounded plane.
    pub fn new(extent: Rect, is_finite: bool, size: [f64; 2]) -> Self {
        let camera = Camera::fitting(extent, size);
        let mut viewport = Self {
            camera,
            goal: camera,
            size,
            board: is_finite.then_some(extent),
            fitted: None,
            following: None,
            auto_fit_extent: None,
            is_new: true,
        };
        viewport.fit(extent);
        Self {
            camera: viewport.goal,
            auto_fit_extent: (!is_finite).then_some(extent),
            ..viewport
        }
    }

    pub fn set_hexagonal(&mut self, is_hexagonal: bool) {
        if std::mem::replace(&mut self.goal.is_hexagonal, is_hexagonal) != is_hexagonal {
            self.goal = self.fitted.map_or(self.goal, |area| self.fitting(area));
            self.camera = self.goal;
        }
    }

    /// Jumps to `camera`, without gliding, so that a board opens there instead of fitted.
    pub fn open_at(&mut self, camera: Camera) {
        self.set_goal(Camera {
            centre: camera.centre,
            scale: camera.scale.clamp(MIN_UNBOUNDED_SCALE, MAX_SCALE),
            ..self.goal
        });
        self.camera = self.goal;
    }

    /// Jumps to a close-up if a finite board's cells are less than half a point wide.
    pub fn open_up_close(&mut self, pixels_per_point: f32) {
        let point = f64::from(pixels_per_point);
        if self.board.is_some() && self.goal.scale < point / 2.0 {
            self.open_at(Camera {
                scale: (OPENING_SCALE * point).round(),
                ..self.goal
            });
        }
    }

    /// Jumps to a close-up if a finite board's cells are too small to draw one by one.
    pub fn open_for_drawing(&mut self, pixels_per_point: f32) {
        let scale = (DRAWING_SCALE * f64::from(pixels_per_point)).round();
        if self.board.is_some() && self.goal.scale < scale / 2.0 {
            self.open_at(Camera { scale, ..self.goal });
        }
    }

    /// Returns the camera that the user has chosen, or `None` if the camera just fits the board or
    /// the pattern, and so need not be saved.
    pub fn chosen_camera(&self) -> Option<Camera> {
        self.fitted.is_none().then_some(self.goal)
    }

    pub fn is_auto_fitting(&self) -> bool {
        self.auto_fit_extent.is_some()
    }

    /// Fits `extent`, and turns auto-fit on.
    pub fn auto_fit(&mut self, extent: Rect) {
        self.fit(extent);
        self.auto_fit_extent = Some(extent);
    }

    /// Turns auto-fit off.
    pub fn stop_auto_fit(&mut self) {
        self.auto_fit_extent = None;
    }

    /// Fits the pattern again if auto-fit is on and the pattern is about to leave the view, or has
    /// become small in it. `extent` is the pattern's bounding box.
    pub fn keep_in_sight(&mut self, extent: Rect, is_running: bool) {
        let Some(before) = self
            .auto_fit_extent
            .filter(|&before| before != extent || !is_running)
        else {
            return;
        };
        let edges = |area: Rect| [area.x, area.y, area.right(), area.bottom()];
        let pace = edges(before)
            .into_iter()
            .zip(edges(extent))
            .map(|(from, to)| (to - from).abs())
            .max()
            .unwrap_or(0);
        // A running pattern will move about as far again by the next frame, so it gets a margin.
        let wanted = extent.grown(if is_running {
            pace.saturating_mul(3).min(1 << MAX_LEVEL)
        } else {
            0
        });
        let is_in_sight = self
            .goal
            .visible(self.size.map(|pixels| 0.94 * pixels))
            .area
            .contains(wanted);
        let is_small = 3.0 * self.goal.scale < self.fitting(wanted).scale;
        if !is_in_sight || is_small {
            self.fit(wanted);
        }
        // The camera jumps if the pattern is so fast that a glide would never catch up with it.
        if !self
            .camera
            .visible(self.size)
            .area
            .contains(extent.grown(pace))
        {
            self.camera = self.goal;
        }
        self.auto_fit_extent = Some(extent);
    }

    /// Returns the part of `area` that is on the board.
    pub fn clipped(&self, area: Rect) -> Option<Rect> {
        area.intersection(self.board.unwrap_or(area))
    }

    /// Returns `area` moved by the least distance that puts it on the board, or `None` if it is
    /// larger than the board.
    pub fn pushed_inside(&self, area: Rect) -> Option<Rect> {
        let Some(board) = self.board else {
            return Some(area);
        };
        let (x, y) = (
            area.x.min(board.width - area.width).max(0),
            area.y.min(board.height - area.height).max(0),
        );
        Some(Rect { x, y, ..area }).filter(|&moved| board.contains(moved))
    }

    pub fn resize(&mut self, size: [f64; 2]) {
        if let (true, Some(area)) = (std::mem::replace(&mut self.size, size) != size, self.fitted) {
            self.fit(area);
            self.camera = self.goal;
        }
    }

    /// Glides until all of `area` is in view.
    pub fn fit(&mut self, area: Rect) {
        self.following = None;
        (self.goal, self.fitted) = (self.fitting(area), Some(area));
    }

    /// Returns the camera that shows all of `area` with a margin. A board that has the shape of the
    /// pane fills it instead.
    fn fitting(&self, area: Rect) -> Camera {
        let shape = (area.width as f64 / area.height as f64) / (self.size[0] / self.size[1]);
        if self.board == Some(area) && !self.goal.is_hexagonal && (shape - 1.0).abs() < SAME_SHAPE {
            return self.covering(Camera::fitting(area, self.size));
        }
        let (share, largest) = if self.board.is_some() {
            (0.97, MAX_SCALE)
        } else {
            (0.8, MAX_FITTED_PATTERN_SCALE)
        };
        let camera = Camera::fitting_on(
            self.goal.is_hexagonal,
            area,
            self.size.map(|pixels| pixels * share),
        );
        Camera {
            scale: self.clamped_scale(camera.scale.min(largest)),
            ..camera
        }
    }

    /// Glides to `area`, close enough to see single cells if it is small.
    pub fn fly_to(&mut self, area: Rect) {
        let camera = Camera::fitting_on(self.goal.is_hexagonal, area.grown(16), self.size);
        self.set_goal(Camera {
            scale: self.clamped_scale(camera.scale),
            ..camera
        });
    }

    /// Clamps `scale` to the range of the zoom. A finite board can shrink to half of its fitted
    /// size, or to one pixel per cell if that is smaller.
    fn clamped_scale(&self, scale: f64) -> f64 {
        let least = self.board.map_or(MIN_UNBOUNDED_SCALE, |board| {
            (Camera::fitting(board, self.size).scale / 2.0).min(1.0)
        });
        scale.clamp(least, MAX_SCALE)
    }

    /// Returns `camera`, zoomed in and moved by as little as lets a finite board fill the pane.
    pub fn covering(&self, camera: Camera) -> Camera {
        let Some(board) = self.board else {
            return camera;
        };
        let sides = [board.width as f64, board.height as f64];
        let scale = camera
            .scale
            .max(self.size[0] / sides[0])
            .max(self.size[1] / sides[1])
            .min(MAX_SCALE);
        let (middle, offset) = (
            Position::middle_of(board),
            camera.centre.since(Position::middle_of(board)),
        );
        let room = [0, 1].map(|axis| (sides[axis] - self.size[axis] / scale).max(0.0) / 2.0);
        Camera {
            centre: middle.moved([0, 1].map(|axis| offset[axis].clamp(-room[axis], room[axis]))),
            scale,
            ..camera
        }
    }

    /// Follows a spaceship that is now at `position`. The camera moves at once by as much as the
    /// spaceship has moved, and glides over any distance that remains.
    pub fn follow(&mut self, track: Track, position: Position) {
        if let Some((_, before)) = self.following.filter(|(followed, _)| *followed == track) {
            self.camera.centre = self.camera.centre.moved(position.since(before));
        }
        self.set_goal(Camera {
            centre: position,
            ..self.goal
        });
        self.following = Some((track, position));
    }

    pub fn followed(&self) -> Option<Track> {
        self.following.map(|(track, _)| track)
    }

    /// Stops following a spaceship, and returns whether one was being followed.
    pub fn stop_following(&mut self) -> bool {
        self.following.take().is_some()
    }

    /// Sets the goal, with its centre kept on the board, and ends all following and fitting.
    fn set_goal(&mut self, goal: Camera) {
        self.following = None;
        self.auto_fit_extent = None;
        (self.goal, self.fitted) = (
            self.board.map_or(goal, |board| goal.kept_within(board)),
            None,
        );
    }

    /// Zooms by `factor` around a pixel, which is measured from the middle of the pane. A spaceship
    /// that is being followed stays followed.
    pub fn zoom(&mut self, factor: f64, pixel: Option<[f64; 2]>) {
        let anchor = pixel.map_or(self.goal.centre, |pixel| self.camera.position_at(pixel));
        let following = self.following;
        self.set_goal(self.goal.holding(
            anchor,
            pixel.unwrap_or_default(),
            self.clamped_scale(self.goal.scale * factor),
        ));
        self.following = following;
    }

    /// Moves the board right and down by these shares of the pane's width and height.
    pub fn pan(&mut self, share: [f64; 2]) {
        self.set_goal(
            self.goal
                .dragged([share[0] * self.size[0], share[1] * self.size[1]]),
        );
    }

    /// Moves the board by `pixels` without gliding, so that it stays under the pointer.
    pub fn drag(&mut self, pixels: [f64; 2]) {
        self.set_goal(self.camera.dragged(pixels));
        self.camera = self.goal;
    }

    pub fn centre_on(&mut self, [x, y]: [i128; 2]) {
        self.set_goal(Camera {
            centre: Position::corner(x, y),
            ..self.goal
        });
    }

    /// Centres a cell, and zooms in if single cells are too small to see.
    pub fn go_to(&mut self, [x, y]: [i128; 2]) {
        let scale = self.goal.scale.max(2.0 * OPENING_SCALE);
        self.set_goal(Camera {
            centre: Position::middle_of(Rect::cell(x, y)),
            scale,
            ..self.goal
        });
    }

    pub fn is_gliding(&self) -> bool {
        self.camera != self.goal
    }

    /// Moves the camera towards its goal by as far as it glides in `seconds`.
    pub fn glide(&mut self, seconds: f64) {
        self.camera = self.camera.towards(self.goal, (-seconds / GLIDE).exp());
    }
}
