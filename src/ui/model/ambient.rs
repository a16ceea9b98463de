//! Runs *ambient mode*, in which the window shows nothing but the board and nobody is at the keys.
//!
//! Every two seconds, a *survey* by the worker thread finds the regions in which something moves.
//! The camera makes one *shot* after another. Most shots are close-ups of the busiest place nearby,
//! and every fourth pulls back to show the whole board. A board that has gone quiet fades into a new
//! soup. All times are in seconds on egui's clock.

use super::requests::Requests;
use super::viewport::Viewport;
use crate::Size;
use crate::board::Rect;
use crate::playback::{BoardId, Command, Region, Status};
use crate::render::{Camera, Position};

/// The size of the soup that follows a board which was not generated.
pub(crate) const SOUP_SIZE: Size = Size::wide(2304);
const SURVEY_SECONDS: f64 = 2.0;
const SHOT_SECONDS: f64 = 16.0;
/// The time after which a shot is cut short if nothing moves in it any more.
const SHORTEST_SHOT_SECONDS: f64 = 4.0;
/// The number of cells across the screen in each shot of a round, where `None` is the whole board.
const SHOT_WIDTHS: [Option<f64>; 4] = [Some(380.0), Some(240.0), Some(560.0), None];
/// The most cells that a pixel covers when the camera pulls back from a huge board.
const MOST_CELLS_PER_PIXEL: f64 = 4.0;
/// The time in which each of the camera's two stages covers all but 1/e of its way.
const DRIFT_SECONDS: f64 = 1.8;
/// The number of the busiest regions that a close-up is chosen from.
const CANDIDATES: usize = 64;
/// The number of changing cells below which a board or a shot is still. It is that of a few gliders.
const STILL_CELLS: f64 = 24.0;
/// The number of surveys in a row that must find a soup still, before it is replaced.
const STILL_SURVEYS: u32 = 2;
/// The time for which frames are blended once a new soup has been asked for, or has come. A board is
/// also shown for at least this long.
const FADE_SECONDS: f64 = 2.5;

/// The state of ambient mode.
pub(crate) struct Ambient {
    /// The camera as it is now, the point that it is moving towards, and the goal of that point. The
    /// two stages make every movement start gently, as well as end gently.
    stages: [Camera; 3],
    /// The number of shots so far, and the time at which the last one began.
    shot: (usize, f64),
    /// The regions that moved at the last survey, with the busiest first.
    motion: Vec<Region>,
    still_surveys: u32,
    surveyed_at: f64,
    board: BoardId,
    /// The time until which frames are blended.
    fades_until: f64,
    now: f64,
}

/// Returns the number of cells that change in `area`.
fn change_in(motion: &[Region], area: Rect) -> f64 {
    let inside = motion
        .iter()
        .filter(|region| region.area.intersection(area).is_some());
    inside.map(|region| region.changed).sum()
}

impl Ambient {
    pub fn new(camera: Camera, board: BoardId) -> Self {
        Self {
            stages: [camera; 3],
            shot: (0, f64::NEG_INFINITY),
            motion: Vec::new(),
            still_surveys: 0,
            surveyed_at: f64::NEG_INFINITY,
            board,
            fades_until: f64::NEG_INFINITY,
            now: 0.0,
        }
    }

    /// Returns whether the window should blend its frames, so that one board fades into the next.
    pub fn is_fading(&self) -> bool {
        self.now < self.fades_until
    }

    /// Takes the result of a survey.
    pub fn note_motion(&mut self, motion: Vec<Region>) {
        let is_still = motion.iter().map(|region| region.changed).sum::<f64>() < STILL_CELLS;
        self.still_surveys = if is_still { self.still_surveys + 1 } else { 0 };
        self.motion = motion;
    }

    /// Does what is due at the time `now`, and moves the camera for a frame of `seconds`.
    pub fn advance(
        &mut self,
        [now, seconds]: [f64; 2],
        status: &Status,
        viewport: &mut Viewport,
        requests: &mut Requests,
    ) {
        self.now = now;
        if self.board != status.board {
            *self = Self {
                stages: self.stages,
                fades_until: now + FADE_SECONDS,
                now,
                ..Self::new(self.stages[0], status.board)
            };
        }
        // A pattern that the user has opened may be meant to oscillate, so only its end replaces it.
        let is_quiet = status.ending.is_some()
            || status.recipe.is_some() && self.still_surveys >= STILL_SURVEYS;
        if is_quiet && !self.is_fading() && !status.has_unsaved_edits {
            self.fades_until = now + FADE_SECONDS;
            requests.send(Command::NextSoup(SOUP_SIZE));
        }
        let is_surveying = requests
            .progress_of(|command| *command == Command::FindMotion)
            .is_some();
        if now - self.surveyed_at >= SURVEY_SECONDS && !is_surveying {
            self.surveyed_at = now;
            requests.send(Command::FindMotion);
        }

        let in_shot = change_in(&self.motion, self.stages[2].visible(viewport.size).area);
        let length = if in_shot < STILL_CELLS && !self.motion.is_empty() {
            SHORTEST_SHOT_SECONDS
        } else {
            SHOT_SECONDS
        };
        if now - self.shot.1 >= length {
            self.stages[2] = self.next_shot(status, viewport);
            self.shot = (self.shot.0 + 1, now);
        }
        let rest = (-seconds / DRIFT_SECONDS).exp();
        self.stages[1] = self.stages[1].towards(self.stages[2], rest);
        self.stages[0] = viewport.covering(self.stages[0].towards(self.stages[1], rest));
        viewport.open_at(self.stages[0]);
    }

    /// Returns the camera that the next shot drifts to.
    fn next_shot(&self, status: &Status, viewport: &Viewport) -> Camera {
        let (present, size) = (self.stages[0], viewport.size);
        let Some(width) = SHOT_WIDTHS[self.shot.0 % SHOT_WIDTHS.len()] else {
            let whole = Camera::fitting(status.extent.grown(32), size);
            let centre = if whole.scale * MOST_CELLS_PER_PIXEL < 1.0 {
                present.centre
            } else {
                whole.centre
            };
            return viewport.covering(Camera {
                centre,
                scale: whole.scale.max(1.0 / MOST_CELLS_PER_PIXEL),
                ..present
            });
        };
        let at = |centre: Position| {
            viewport.covering(Camera {
                centre,
                scale: size[0] / width,
                ..present
            })
        };
        // A place counts for less the more screens away it is, so that the camera need not rush.
        let appeal = |centre: &Position| {
            let [across, down] = centre.since(present.centre);
            let screens = across.hypot(down) * present.scale / size[0];
            let middle_of_shot = Camera {
                centre: *centre,
                ..at(*centre)
            }
            .visible(size.map(|pixels| 0.6 * pixels));
            change_in(&self.motion, middle_of_shot.area) / (1.0 + screens * screens)
        };
        let centres = self
            .motion
            .iter()
            .take(CANDIDATES)
            .map(|region| Position::middle_of(region.area));
        let best = centres
            .map(|centre| (appeal(&centre), centre))
            .max_by(|one, other| one.0.total_cmp(&other.0));
        at(best.map_or(present.centre, |(_, centre)| centre))
    }
}
