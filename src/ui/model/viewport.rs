//! The camera as the user steers it: it glides to where it is sent, and never loses the board.

use crate::board::Rect;
use crate::plane::MAX_LEVEL;
use crate::playback::Track;
use crate::render::{Camera, Position};

/// Pixels a cell.
const MAX_SCALE: f64 = 128.0;
const MAX_FITTED_PATTERN_SCALE: f64 = 16.0;
const MIN_UNBOUNDED_SCALE: f64 = 1.0 / (1u128 << 112) as f64;
/// A soup opens up close, at this many points a cell, if fitting it would make its cells smaller than points.
const OPENING_SCALE: f64 = 4.0;
/// Seconds in which a glide covers all but 1/e of its way.
const GLIDE: f64 = 0.07;

pub(crate) struct Viewport {
    pub camera: Camera,
    goal: Camera,
    /// The pane, in pixels.
    pub size: [f64; 2],
    /// `None` on the unbounded plane.
    board: Option<Rect>,
    /// What to keep fitting as the pane changes size, until the user moves.
    fitted: Option<Rect>,
    /// A spaceship to keep in the middle until the user moves, and where it last was.
    following: Option<(Track, Position)>,
    /// While the camera keeps a pattern on the plane in sight by itself: the box in which that was last seen.
    watched: Option<Rect>,
    /// Whether the board has come since the last frame was laid out.
    pub is_new: bool,
}

impl Viewport {
    pub fn new(extent: Rect, is_finite: bool, size: [f64; 2]) -> Self {
        let camera = Camera::fitting(extent, size);
        let mut viewport = Self {
            camera,
            goal: camera,
            size,
            board: is_finite.then_some(extent),
            fitted: None,
            following: None,
            watched: None,
            is_new: true,
        };
        viewport.fit(extent);
        Self {
            camera: viewport.goal,
            watched: (!is_finite).then_some(extent),
            ..viewport
        }
    }

    pub fn set_hexagonal(&mut self, is_hexagonal: bool) {
        if std::mem::replace(&mut self.goal.is_hexagonal, is_hexagonal) != is_hexagonal {
            self.goal = self.fitted.map_or(self.goal, |area| self.fitting(area));
            self.camera = self.goal;
        }
    }

    /// Starts at a camera other than the one that fits.
    pub fn open_at(&mut self, camera: Camera) {
        self.steer(Camera {
            centre: camera.centre,
            scale: camera.scale.clamp(MIN_UNBOUNDED_SCALE, MAX_SCALE),
            ..self.goal
        });
        self.camera = self.goal;
    }

    pub fn open_up_close(&mut self, pixels_per_point: f32) {
        let point = f64::from(pixels_per_point);
        if self.board.is_some() && self.goal.scale < point / 2.0 {
            self.open_at(Camera {
                scale: (OPENING_SCALE * point).round(),
                ..self.goal
            });
        }
    }

    /// `None` if it is fitting the board or the pattern, which needs no remembering.
    pub fn chosen_camera(&self) -> Option<Camera> {
        self.fitted.is_none().then_some(self.goal)
    }

    pub fn is_auto_fitting(&self) -> bool {
        self.watched.is_some()
    }

    pub fn auto_fit(&mut self, extent: Rect) {
        self.fit(extent);
        self.watched = Some(extent);
    }

    /// Stops moving by itself.
    pub fn hold_still(&mut self) {
        self.watched = None;
    }

    /// With auto-fit on, frames the pattern anew once it is about to leave the view, or has become small in it.
    pub fn keep_in_sight(&mut self, extent: Rect, is_running: bool) {
        let Some(before) = self
            .watched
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
        // By the next frame it will have come about as far again.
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
        // A glide would never catch up with something this fast.
        if !self
            .camera
            .visible(self.size)
            .area
            .contains(extent.grown(pace))
        {
            self.camera = self.goal;
        }
        self.watched = Some(extent);
    }

    /// The part of `area` that is on the board.
    pub fn clipped(&self, area: Rect) -> Option<Rect> {
        area.intersection(self.board.unwrap_or(area))
    }

    /// `area`, moved as little as puts it on the board. `None` if it is too large for that.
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

    pub fn fit(&mut self, area: Rect) {
        self.following = None;
        (self.goal, self.fitted) = (self.fitting(area), Some(area));
    }

    fn fitting(&self, area: Rect) -> Camera {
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
            scale: self.allowed(camera.scale.min(largest)),
            ..camera
        }
    }

    /// Glides to `area`, close enough to see single cells if it is small.
    pub fn fly_to(&mut self, area: Rect) {
        let camera = Camera::fitting_on(self.goal.is_hexagonal, area.grown(16), self.size);
        self.steer(Camera {
            scale: self.allowed(camera.scale),
            ..camera
        });
    }

    fn allowed(&self, scale: f64) -> f64 {
        let least = self.board.map_or(MIN_UNBOUNDED_SCALE, |board| {
            (Camera::fitting(board, self.size).scale / 2.0).min(1.0)
        });
        scale.clamp(least, MAX_SCALE)
    }

    /// The camera keeps pace with the spaceship at once, and glides the rest of the way.
    pub fn follow(&mut self, track: Track, position: Position) {
        if let Some((_, before)) = self.following.filter(|(followed, _)| *followed == track) {
            self.camera.centre = self.camera.centre.moved(position.since(before));
        }
        self.steer(Camera {
            centre: position,
            ..self.goal
        });
        self.following = Some((track, position));
    }

    pub fn followed(&self) -> Option<Track> {
        self.following.map(|(track, _)| track)
    }

    /// Returns whether it was following.
    pub fn stop_following(&mut self) -> bool {
        self.following.take().is_some()
    }

    fn steer(&mut self, goal: Camera) {
        self.following = None;
        self.watched = None;
        (self.goal, self.fitted) = (
            self.board.map_or(goal, |board| goal.kept_within(board)),
            None,
        );
    }

    pub fn zoom(&mut self, factor: f64, pixel: Option<[f64; 2]>) {
        let anchor = pixel.map_or(self.goal.centre, |pixel| self.camera.position_at(pixel));
        let following = self.following;
        self.steer(self.goal.holding(
            anchor,
            pixel.unwrap_or_default(),
            self.allowed(self.goal.scale * factor),
        ));
        self.following = following;
    }

    pub fn pan(&mut self, share: [f64; 2]) {
        self.steer(
            self.goal
                .dragged([share[0] * self.size[0], share[1] * self.size[1]]),
        );
    }

    /// Follows the hand at once.
    pub fn drag(&mut self, pixels: [f64; 2]) {
        self.steer(self.camera.dragged(pixels));
        self.camera = self.goal;
    }

    pub fn centre_on(&mut self, [x, y]: [i128; 2]) {
        self.steer(Camera {
            centre: Position::corner(x, y),
            ..self.goal
        });
    }

    /// The same, and no further off than shows single cells.
    pub fn go_to(&mut self, [x, y]: [i128; 2]) {
        let scale = self.goal.scale.max(2.0 * OPENING_SCALE);
        self.steer(Camera {
            centre: Position::middle_of(Rect::cell(x, y)),
            scale,
            ..self.goal
        });
    }

    pub fn is_gliding(&self) -> bool {
        self.camera != self.goal
    }

    pub fn glide(&mut self, seconds: f64) {
        self.camera = self.camera.towards(self.goal, (-seconds / GLIDE).exp());
    }
}
