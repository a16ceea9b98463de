//! Answers the window's last frame request, remaking only the pictures that are out of date.

use super::throttle::Throttle;
use super::{Playback, Player};
use crate::engine::Completion;
use crate::gpu::Gpu;
use crate::playback::worker::pacing::Speed;
use crate::playback::worker::protocol::{Frame, FrameRequest};
use crate::progress::Progress;
use crate::render::{Layer, View, VisibleArea};
use crate::{ErrorKind, Result};
use std::sync::Arc;
use std::time::Duration;

/// A running board gets this many times as long as drawing it takes, and as drawing its minimap does.
const RUNNING_PER_DRAWING: u32 = 1;
const RUNNING_PER_MINIMAP: u32 = 20;
/// At full speed, the time between frames where a software driver draws them on the cores that run the board.
const SOFTWARE_FRAME: Duration = Duration::from_millis(200);
/// A picture that is only queued seems to take no time, so the minimap then rests for at least this long.
const QUEUED_MINIMAP: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Frames {
    /// The window's latest request if it is waiting for an answer.
    wanted: Option<FrameRequest>,
    /// The last one answered, and its answer.
    shown: FrameRequest,
    frame: Frame,
    main: Throttle,
    minimap: Throttle,
}

impl Frames {
    /// Makes every picture out of date.
    pub fn forget(&mut self) {
        *self = Self { wanted: self.wanted, ..Self::default() };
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
}

impl Player {
    pub fn ask_for_frame(&mut self, request: FrameRequest) {
        self.frames.wanted = Some(request);
    }

    /// The board, or in a race that of its first side.
    fn layer(&mut self, visible: Option<VisibleArea>) -> Result<Option<Arc<Layer>>> {
        visible.map(|visible| self.layer_of_side(0, visible)).transpose()
    }

    fn layer_of_side(&mut self, side: usize, visible: VisibleArea) -> Result<Arc<Layer>> {
        let Some((_, race)) = &mut self.race else { return self.session.layer(visible, self.display.as_ref()) };
        match self.session.turns_layer(visible, race.flood_generation(side)) {
            Some(layer) => Ok(layer),
            None => race.layer(side, visible, self.display.as_ref()),
        }
    }

    pub(super) fn draw(&mut self, progress: &Progress) -> Result<()> {
        // A request for another board comes from a camera that is about to be replaced.
        self.frames.wanted.take_if(|wanted| wanted.board != self.board);
        let Some(wanted) = self.frames.wanted else { return Ok(()) };
        self.find_death_times(progress)?;

        let (version, started, shown) = (self.picture_version(), self.clock.now(), self.frames.shown);
        let is_due =
            |job: &Throttle| job.is_stale(version) && (self.playback != Playback::Running || job.is_rested(started));
        let is_main_due = is_due(&self.frames.main);
        let is_minimap_due = wanted.minimap.is_some() && is_due(&self.frames.minimap);
        if !is_main_due && !is_minimap_due && wanted == shown {
            return Ok(());
        }
        // A frame goes out with the status, so its picture must be of that generation.
        let is_stale = self.frames.main.is_stale(version);
        self.frames.wanted = None;
        self.frames.shown = wanted;
        self.frames.frame.board = self.board;

        if is_stale || (wanted.main, wanted.is_split) != (shown.main, shown.is_split) {
            self.frames.main.begin(version, started);
            self.draw_main(wanted)?;
            self.frames.main.finish(self.clock.now(), RUNNING_PER_DRAWING);
            let is_flat_out = self.pacer.speed == Speed::MAX || self.race.is_some();
            if is_flat_out && self.display.as_ref().is_some_and(Gpu::is_software) {
                self.frames.main.rest_until(started + SOFTWARE_FRAME);
            }
        }
        if is_stale || wanted.magnifier != shown.magnifier {
            self.frames.frame.magnifier = self.layer(wanted.magnifier)?;
        }
        if is_stale || wanted.probe != shown.probe {
            self.frames.frame.probe = match wanted.probe.filter(|_| self.race.is_none()) {
                Some(place) => self.session.probe(place)?.map(|(cell, outcome)| (place, cell, outcome)),
                None => None,
            };
        }
        if is_stale || (wanted.named, wanted.followed) != (shown.named, shown.followed) {
            self.name_objects(wanted)?;
        }
        if is_minimap_due || wanted.minimap != shown.minimap {
            let started = self.clock.now();
            self.frames.minimap.begin(version, started);
            self.frames.frame.minimap = self.layer(wanted.minimap)?;
            self.frames.minimap.finish(self.clock.now(), RUNNING_PER_MINIMAP);
            if self.completion == Completion::LeaveQueued {
                self.frames.minimap.rest_until(started + QUEUED_MINIMAP);
            }
        }
        let frame = self.frames.frame.clone();
        self.post(|update| update.frame = Some(frame));
        Ok(())
    }

    fn draw_main(&mut self, wanted: FrameRequest) -> Result<()> {
        let Some(visible) = wanted.main else { return Ok(()) };
        let main = self.layer_of_side(0, visible)?;
        let beside = match (wanted.is_split, self.race.is_some()) {
            (false, _) => None,
            (true, true) => Some(self.layer_of_side(1, visible)?),
            (true, false) => self.session.layer_beside(&main, visible)?,
        };
        let frame = &mut self.frames.frame;
        (frame.difference, frame.differences) = self.session.differences(visible)?.unzip();
        frame.answer = self.session.answer_file().cloned();
        frame.passes = self.session.pass_report();
        (frame.main, frame.beside) = (Some(main), beside);
        Ok(())
    }

    fn name_objects(&mut self, wanted: FrameRequest) -> Result<()> {
        let (timeline, frame) = (self.session.timeline_mut(), &mut self.frames.frame);
        frame.objects.clear();
        if self.race.is_some() {
            return Ok(());
        }
        for cell in wanted.named.into_iter().flatten() {
            let mut objects = timeline.objects_near(cell)?;
            objects.retain(|object| !frame.objects.contains(object));
            frame.objects.extend(objects);
        }
        frame.lost = None;
        if let Some(track) = wanted.followed {
            let simulation = timeline.simulation();
            let cell = track.position(simulation.generation, simulation.size, simulation.edges).cell;
            if !timeline.objects_near(cell)?.iter().any(|(_, find)| track.is_found_in(find, cell)) {
                frame.lost = Some(track);
            }
        }
        Ok(())
    }

    fn find_death_times(&mut self, progress: &Progress) -> Result<()> {
        if !self.session.needs_death_times() {
            return Ok(());
        }
        self.announce("Timing the flood", progress);
        let found = super::recovery::catching(|| self.session.find_death_times(progress));
        if found.as_ref().is_err_and(|error| error.kind() != ErrorKind::Cancelled) {
            self.session.set_view(View::Density);
        }
        found
    }
}
