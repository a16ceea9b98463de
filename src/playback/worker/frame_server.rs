//! Answers the window's latest frame request, and remakes only the pictures that are out of date.

use super::pacing::Speed;
use super::protocol::{Frame, FrameRequest};
use super::throttle::Throttle;
use super::transport::Transport;
use crate::Result;
use crate::gpu::Gpu;
use crate::playback::document::BoardId;
use crate::playback::session::Session;
use std::time::Duration;

/// A running board gets this many times as long as drawing it takes, and as drawing its minimap does.
const RUNNING_PER_DRAWING: u32 = 1;
const RUNNING_PER_MINIMAP: u32 = 20;
/// At full speed, the time between frames where a software driver draws them on the cores that run the board.
const SOFTWARE_FRAME: Duration = Duration::from_millis(200);
/// A picture that is only queued seems to take no time, so the minimap then rests for at least this long.
const QUEUED_MINIMAP: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct FrameServer {
    /// The window's latest request if it is waiting for an answer.
    wanted: Option<FrameRequest>,
    /// The last one answered, and its answer.
    shown: FrameRequest,
    frame: Frame,
    main: Throttle,
    minimap: Throttle,
    /// The window's device, on which pictures can stay if the engine runs there too.
    pub display: Option<Gpu>,
}

impl FrameServer {
    /// Makes every picture out of date.
    pub fn forget(&mut self) {
        *self = Self {
            wanted: self.wanted,
            display: self.display.take(),
            ..Self::default()
        };
    }

    /// For a board that cannot be drawn: waits for it to change.
    pub fn give_up(&mut self, version: u64) {
        self.main.give_up(version);
        self.minimap.give_up(version);
        if let Some(wanted) = self.wanted {
            self.shown = wanted;
        }
    }

    pub fn is_behind(&self, version: u64) -> bool {
        self.wanted.is_some() && self.main.is_stale(version)
    }

    pub fn request(&mut self, request: FrameRequest) {
        self.wanted = Some(request);
    }

    /// Whether a request for `board` is waiting. One for another board comes from a camera that is
    /// about to be replaced, and is dropped.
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
        if !is_due(&self.main) && !is_minimap_due && wanted == shown {
            return Ok(None);
        }
        // A frame goes out with the status, so its picture must be of that generation.
        let (is_stale, is_racing) = (
            self.main.is_stale(version),
            session.comparer.race().is_some(),
        );
        self.wanted = None;
        self.shown = wanted;
        self.frame.board = wanted.board;

        if is_stale || (wanted.main, wanted.is_split) != (shown.main, shown.is_split) {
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
                .map(|visible| session.layer(visible, display))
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
        }
        if is_minimap_due || wanted.minimap != shown.minimap {
            let started = transport.clock.now();
            self.minimap.begin(version, started);
            self.frame.minimap = wanted
                .minimap
                .map(|visible| session.layer(visible, display))
                .transpose()?;
            self.minimap
                .finish(transport.clock.now(), RUNNING_PER_MINIMAP);
            if transport.leaves_work_queued() {
                self.minimap.rest_until(started + QUEUED_MINIMAP);
            }
        }
        if is_racing {
            self.frame.objects.clear();
        } else if is_stale || (wanted.named, wanted.followed) != (shown.named, shown.followed) {
            self.name_objects(session, wanted)?;
        }
        Ok(Some(self.frame.clone()))
    }

    fn draw_panes(&mut self, session: &mut Session, wanted: FrameRequest) -> Result<()> {
        let Some(visible) = wanted.main else {
            return Ok(());
        };
        let (frame, display) = (&mut self.frame, self.display.as_ref());
        let main = session.layer(visible, display)?;
        let beside = if wanted.is_split {
            session.layer_beside(&main, visible, display)?
        } else {
            None
        };
        let differences = session.comparer.differences(&mut session.timeline)?;
        (frame.difference, frame.differences) = differences
            .map(|found| (found.summary, found.layer(visible)))
            .unzip();
        frame.expected = session.comparer.expected_file().cloned();
        frame.passes = session.presenter.pass_report(&session.timeline);
        (frame.main, frame.beside) = (Some(main), beside);
        Ok(())
    }

    /// Names the objects at the requested places, and checks that a followed spaceship is still there.
    fn name_objects(&mut self, session: &mut Session, wanted: FrameRequest) -> Result<()> {
        let (timeline, frame) = (&mut session.timeline, &mut self.frame);
        frame.objects.clear();
        for cell in wanted.named.into_iter().flatten() {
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
