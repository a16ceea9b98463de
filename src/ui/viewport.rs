//! The camera as the user steers it: it glides to where it is sent, and never loses the board.

use crate::board::Rect;
use crate::playback::Track;
use crate::render::{Camera, Position};

/// Pixels a cell.
const MAX_SCALE: f64 = 128.0;
const MAX_FITTED_PATTERN_SCALE: f64 = 16.0;
const MIN_UNBOUNDED_SCALE: f64 = 1.0 / (1u128 << 112) as f64;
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
}

impl Viewport {
    pub fn new(extent: Rect, is_finite: bool, size: [f64; 2]) -> Self {
        let camera = Camera::fitting(extent, size);
        let mut viewport =
            Self { camera, goal: camera, size, board: is_finite.then_some(extent), fitted: None, following: None };
        viewport.fit(extent);
        Self { camera: viewport.goal, ..viewport }
    }

    pub fn resize(&mut self, size: [f64; 2]) {
        if let (true, Some(area)) = (std::mem::replace(&mut self.size, size) != size, self.fitted) {
            self.fit(area);
            self.camera = self.goal;
        }
    }

    pub fn fit(&mut self, area: Rect) {
        self.following = None;
        let (share, largest) = if self.board.is_some() { (0.97, MAX_SCALE) } else { (0.8, MAX_FITTED_PATTERN_SCALE) };
        let camera = Camera::fitting(area, self.size.map(|pixels| pixels * share));
        (self.goal, self.fitted) = (Camera { scale: self.allowed(camera.scale.min(largest)), ..camera }, Some(area));
    }

    /// Glides to `area`, close enough to see single cells if it is small.
    pub fn fly_to(&mut self, area: Rect) {
        let camera = Camera::fitting(area.grown(16), self.size);
        self.steer(Camera { scale: self.allowed(camera.scale), ..camera });
    }

    fn allowed(&self, scale: f64) -> f64 {
        let least =
            self.board.map_or(MIN_UNBOUNDED_SCALE, |board| (Camera::fitting(board, self.size).scale / 2.0).min(1.0));
        scale.clamp(least, MAX_SCALE)
    }

    /// The camera keeps pace with the spaceship at once, and glides the rest of the way.
    pub fn follow(&mut self, track: Track, position: Position) {
        if let Some((_, before)) = self.following.filter(|(followed, _)| *followed == track) {
            self.camera.centre = self.camera.centre.moved(position.since(before));
        }
        self.steer(Camera { centre: position, ..self.goal });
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
        (self.goal, self.fitted) = (self.board.map_or(goal, |board| goal.kept_within(board)), None);
    }

    pub fn zoom(&mut self, factor: f64, pixel: Option<[f64; 2]>) {
        let anchor = pixel.map_or(self.goal.centre, |pixel| self.camera.position_at(pixel));
        let following = self.following;
        self.steer(Camera::holding(anchor, pixel.unwrap_or_default(), self.allowed(self.goal.scale * factor)));
        self.following = following;
    }

    pub fn pan(&mut self, share: [f64; 2]) {
        self.steer(self.goal.dragged([share[0] * self.size[0], share[1] * self.size[1]]));
    }

    /// Follows the hand at once.
    pub fn drag(&mut self, pixels: [f64; 2]) {
        self.steer(self.camera.dragged(pixels));
        self.camera = self.goal;
    }

    pub fn centre_on(&mut self, [x, y]: [i128; 2]) {
        self.steer(Camera { centre: Position::corner(x, y), ..self.goal });
    }

    pub fn is_gliding(&self) -> bool {
        self.camera != self.goal
    }

    pub fn glide(&mut self, seconds: f64) {
        self.camera = self.camera.towards(self.goal, (-seconds / GLIDE).exp());
    }
}
