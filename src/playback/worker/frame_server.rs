//! Answers the window's latest [`FrameRequest`] on the worker thread. A [`Frame`] holds the
//! pictures for the main panes, the minimap and the magnifier, and facts about the cells under the
//! pointer. Only the parts that are out of date are made again. A `version` is a number that grows
//! whenever the board's picture may have changed. While the board runs, a picture *rests* after it
//! is made, so that drawing leaves time for running.

use super::pacing::Speed;
use super::protocol::{Frame, FrameRequest};
use super::throttle::Throttle;
use super::transport::Transport;
use crate::Result;
use crate::gpu::Gpu;
use crate::playback::document::BoardId;
use crate::playback::session::Session;
use crate::playback::view::body::body;
use std::sync::Arc;
use std::time::Duration;

/// The time that the main panes rest, as a multiple of the time that drawing them took.
const RUNNING_PER_DRAWING: u32 = 1;
/// The time that the minimap rests, as a multiple of the time that drawing it took.
const RUNNING_PER_MINIMAP: u32 = 20;
/// The time that the search for a pattern's body rests, as a multiple of the time that it took.
const RUNNING_PER_BODY: u32 = 8;
/// The least time between frames at full speed if a software driver draws them, because it uses the
/// same cores that run the board.
const SOFTWARE_FRAME: Duration = Duration::from_millis(200);
/// The least time that the minimap rests while work is left queued on the GPU, because a picture
/// that is only queued seems to take no time.
const QUEUED_MINIMAP: Duration = Duration::from_millis(200);

/// The window's pending frame request, and the last frame, whose parts are reused.
#[derive(Default)]
pub(super) struct FrameServer {
    /// The window's latest request, if it is waiting for an answer.
    wanted: Option<FrameRequest>,
    /// The last request that was answered.
    shown: FrameRequest,
    /// The answer to `shown`.
    frame: Frame,
    main: Throttle,
    minimap: Throttle,
    body: Throttle,
    /// The window's device. If the engine runs on it too, pictures need not leave the GPU.
    pub display: Option<Gpu>,
}

impl FrameServer {
    /// Drops the last frame, so that every picture is made again.
    pub fn forget(&mut self) {
        *self = Self {
            wanted: self.wanted,
            display: self.display.take(),
            ..Self::default()
        };
    }

    /// Stops trying to draw a board that cannot be drawn, until it changes from `version`.
    pub fn give_up(&mut self, version: u64) {
        self.main.give_up(version);
        self.minimap.give_up(version);
        if let Some(wanted) = self.wanted {
            self.shown = wanted;
        }
    }

    /// Returns whether a request is waiting and the main picture is older than `version`.
    pub fn is_behind(&self, version: u64) -> bool {
        self.wanted.is_some() && self.main.is_stale(version)
    }

    pub fn request(&mut self, request: FrameRequest) {
        self.wanted = Some(request);
    }

    /// Returns whether a request for `board` is waiting. A request for another board is dropped,
    /// because it comes from a camera that is about to be replaced.
    pub fn has_request_for(&mut self, board: BoardId) -> bool {
        self.wanted.take_if(|wanted| wanted.board != board);
        self.wanted.is_some()
    }

    /// Returns a frame if a request is waiting and anything that it asks for has changed.
    pub fn draw(&mut self, session: &mut Session, transport: &Transport) -> Result<Option<Frame>> {
        let Some(wanted) = self.wanted else {
            return Ok(None);
        };
        let (version, started, shown) =
            (session.picture_version(), transport.clock.now(), self.shown);
        let is_due = |job: &Throttle| {
            job.is_stale(version) && (!transport.is_running() || job.is_rested(started))
        };
        let is_minimap_due = wanted.minimap.is_some() && is_due(&self.minimap);
        let is_racing = session.comparer.race().is_some();
        let wants_body = wanted.wants_body && !is_racing;
        let is_body_due = wants_body && is_due(&self.body);
        if !is_due(&self.main) && !is_minimap_due && !is_body_due && wanted == shown {
            return Ok(None);
        }
        // A frame is posted with the status, so its picture must be of the current generation, even
        // if the main panes are resting.
        let is_stale = self.main.is_stale(version);
        self.wanted = None;
        self.shown = wanted;
        self.frame.board = wanted.board;

        let panes_of =
            |request: FrameRequest| (request.main, request.is_split, request.label_palette);
        if is_stale || panes_of(wanted) != panes_of(shown) {
            self.main.begin(version, started);
            self.draw_panes(session, wanted)?;
            self.main.finish(transport.clock.now(), RUNNING_PER_DRAWING);
            let is_flat_out = transport.speed() == Speed::MAX || is_racing;
            if is_flat_out && self.display.as_ref().is_some_and(Gpu::is_software) {
                self.main.rest_until(started + SOFTWARE_FRAME);
            }
        }
        let display = self.display.as_ref();
        if is_stale || wanted.magnifier != shown.magnifier {
            self.frame.magnifier = wanted
                .magnifier
                .map(|visible| session.inset_layer(visible, display))
                .transpose()?;
        }
        if is_stale || wanted.probe != shown.probe {
            self.frame.probe = match wanted.probe.filter(|_| !is_racing) {
                Some(place) => session
                    .presenter
                    .probe(&mut session.timeline, place)?
                    .map(|(cell, outcome)| (place, cell, outcome)),
                None => None,
            };
            let region = self
                .frame
                .probe
                .and_then(|(place, ..)| session.presenter.sealed_region(&session.timeline, place));
            self.frame.sealed_region = region.map(Arc::new);
        }
        if is_minimap_due || wanted.minimap != shown.minimap {
            let started = transport.clock.now();
            self.minimap.begin(version, started);
            self.frame.minimap = wanted
                .minimap
                .map(|visible| session.inset_layer(visible, display))
                .transpose()?;
            self.minimap
                .finish(transport.clock.now(), RUNNING_PER_MINIMAP);
            if transport.leaves_work_queued() {
                self.minimap.rest_until(started + QUEUED_MINIMAP);
            }
        }
        if !wants_body {
            (self.frame.body, self.body) = (None, Throttle::default());
        } else if is_body_due {
            self.body.begin(version, transport.clock.now());
            let found = body(&mut session.timeline)?;
            // A pattern that is all body is followed by its extent, which is more up to date.
            self.frame.body =
                Some(found).filter(|&found| found != session.timeline.store().extent());
            self.body.finish(transport.clock.now(), RUNNING_PER_BODY);
        }
        if is_racing {
            self.frame.objects.clear();
        } else if is_stale
            || (wanted.places_to_name, wanted.followed) != (shown.places_to_name, shown.followed)
        {
            self.name_objects(session, wanted)?;
        }
        Ok(Some(self.frame.clone()))
    }

    /// Makes the pictures for the main pane and any second pane, and the facts that go with them.
    fn draw_panes(&mut self, session: &mut Session, wanted: FrameRequest) -> Result<()> {
        let Some(visible) = wanted.main else {
            return Ok(());
        };
        let (frame, display) = (&mut self.frame, self.display.as_ref());
        frame.panes = session.panes(visible, wanted.is_split, wanted.label_palette, display)?;
        let differences = session.comparer.differences(&mut session.timeline)?;
        frame.difference = differences.map(|found| found.summary);
        frame.differing_cells = differences
            .map(|found| found.listed.clone())
            .unwrap_or_default();
        frame.expected = session.comparer.expected_file().cloned();
        frame.pass_captions = session.pass_captions();
        Ok(())
    }

    /// Identifies the objects at the requested places, and checks that a followed spaceship is
    /// still where it should be.
    fn name_objects(&mut self, session: &mut Session, wanted: FrameRequest) -> Result<()> {
        let (timeline, frame) = (&mut session.timeline, &mut self.frame);
        frame.objects.clear();
        for cell in wanted.places_to_name.into_iter().flatten() {
            let mut objects = timeline.objects_near(cell)?;
            objects.retain(|object| !frame.objects.contains(object));
            frame.objects.extend(objects);
        }
        frame.lost = None;
        if let Some(track) = wanted.followed {
            let simulation = timeline.simulation();
            let cell = track
                .position(simulation.generation, simulation.size, simulation.edges)
                .cell;
            if !timeline
                .objects_near(cell)?
                .iter()
                .any(|(_, find)| track.is_found_in(find, cell))
            {
                frame.lost = Some(track);
            }
        }
        Ok(())
    }
}
