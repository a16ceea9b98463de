//! The worker's loop: obey commands, run what is due, and answer the window's last look.

mod commands;
mod frames;

use super::pacing::Pacer;
use super::shared::{News, Shared};
use super::{AtEnd, Command, Ending, Event, Frame, FrameRequest, Origin, Session, Speed, Status};
use crate::board::Rect;
use crate::format::Format;
use crate::progress::Progress;
use crate::{EngineKind, ErrorKind, Recipe, Result};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A side job that is redone when the board changes, but within a share of the time while it runs.
struct Throttle {
    version: Option<u64>,
    rests_until: Instant,
}

impl Throttle {
    fn new() -> Self {
        Self { version: None, rests_until: Instant::now() }
    }

    fn is_due(&self, version: u64, is_hurried: bool) -> bool {
        self.version != Some(version) && (is_hurried || Instant::now() >= self.rests_until)
    }

    /// Notes a turn that began at `started`, and rests `rest` times as long as it took.
    fn done(&mut self, version: u64, started: Instant, rest: u32) {
        *self = Self { version: Some(version), rests_until: Instant::now() + started.elapsed() * rest };
    }
}

pub(super) struct Player {
    session: Session,
    shared: Arc<Shared>,
    pacer: Pacer,
    is_running: bool,
    /// Paused only because the flood settled, so an edit may set it going again.
    is_resting: bool,
    at_end: AtEnd,
    /// The ending that has been acted on, so that running on past it is possible.
    known_ending: Option<Ending>,
    display: Option<crate::gpu::Gpu>,
    edits_seen: u64,
    extent: Rect,
    /// Events wait for the status that they belong with.
    events: Vec<Event>,
    /// The window's latest look if it is waiting for an answer, and the last one answered.
    wanted: Option<FrameRequest>,
    shown: FrameRequest,
    frame: Frame,
    posted: Option<Status>,
    counts: Throttle,
    drawing: Throttle,
    minimap: Throttle,
}

impl Player {
    pub fn new(mut session: Session, speed: Speed, is_running: bool, shared: Arc<Shared>) -> Result<Self> {
        session.take_counts()?;
        Ok(Self {
            display: session.factory.options.gpu.clone(),
            extent: session.simulation.store().extent(),
            session,
            shared,
            pacer: Pacer::new(speed, Instant::now()),
            is_running,
            is_resting: false,
            at_end: AtEnd::default(),
            known_ending: None,
            edits_seen: 0,
            events: Vec::new(),
            wanted: None,
            shown: FrameRequest::default(),
            frame: Frame::default(),
            posted: None,
            counts: Throttle::new(),
            drawing: Throttle::new(),
            minimap: Throttle::new(),
        })
    }

    pub fn serve(mut self, inbox: &Receiver<Command>) -> Session {
        let mut wait = Duration::ZERO;
        loop {
            let first = inbox.recv_timeout(wait);
            if matches!(first, Err(RecvTimeoutError::Disconnected)) {
                return self.session;
            }
            let progress = Progress::default();
            *self.shared.slice() = progress.clone();
            let commands: Vec<Command> = first.into_iter().chain(inbox.try_iter()).collect();
            for (index, command) in commands.iter().enumerate() {
                // Dragging the slider asks for far more generations than there is time to visit.
                let is_outdated = matches!(command, Command::Seek(_))
                    && matches!(
                        commands[index + 1..].iter().find(|later| !matches!(later, Command::FrameRequest(_))),
                        Some(Command::Seek(_))
                    );
                if !is_outdated {
                    self.attempt(|player| player.obey(command.clone()));
                }
            }
            if self.shared.is_closing() {
                continue;
            }
            wait = Duration::from_secs(3600);
            self.attempt(|player| player.run_due(&progress).map(|until_next| wait = wait.min(until_next)));
            self.attempt(|player| player.count(&progress));
            self.attempt(Self::draw);
            if self.counts.version != Some(self.session.version)
                || self.wanted.is_some() && self.drawing.version != Some(self.session.version)
            {
                wait = wait.min(Duration::from_millis(5));
            }
            self.post();
        }
    }

    /// Turns a failure into a message, and a lost device into a recovery.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        let Some(mut error) = work(self).err().filter(|error| error.kind() != ErrorKind::Cancelled) else { return };
        if self.session.simulation.has_lost_its_device() {
            self.session.factory.options.gpu.take_if(|gpu| gpu.check().is_err());
            match self.shared.task("Recovering", None, |progress| self.session.rebuild(progress)) {
                Ok(()) => {
                    let generation = self.session.simulation.generation;
                    return self.events.push(Event::Notice(format!(
                        "the GPU device was lost; recovered generation {generation} from the last checkpoint"
                    )));
                }
                Err(failure) => error = error.advise(format_args!("it could not be recovered: {failure}")),
            }
            // Nothing can be counted or drawn from a dead engine, so stop trying.
            (self.counts.version, self.drawing.version, self.frame) =
                (Some(self.session.version), Some(self.session.version), Frame::default());
        }
        self.events.push(Event::Failed(error.to_string()));
    }

    fn play(&mut self, is_running: bool) {
        (self.is_running, self.is_resting) = (is_running, false);
        self.pacer = Pacer::new(self.pacer.speed, Instant::now());
    }

    fn load(&mut self, origin: Origin, file: Option<(PathBuf, Format)>) -> Result<()> {
        self.session.load(origin)?;
        self.play((self.is_running || self.is_resting) && file.is_none());
        self.extent = self.session.simulation.store().extent();
        self.events.push(Event::Loaded(file));
        (self.counts, self.drawing, self.minimap) = (Throttle::new(), Throttle::new(), Throttle::new());
        self.session.take_counts()
    }

    /// Runs a slice if one is due, and returns how long to wait before the next.
    fn run_due(&mut self, progress: &Progress) -> Result<Duration> {
        if !self.is_running {
            return Ok(Duration::MAX);
        }
        let (started, before) = (Instant::now(), self.session.simulation.generation);
        let in_powers = self.session.simulation.engine() == EngineKind::Hashlife;
        let generations = match self.pacer.due(started, in_powers) {
            Ok(generations) => generations,
            Err(wait) => return Ok(wait),
        };
        let ran = self.session.advance(generations, progress);
        self.pacer.ran(self.session.simulation.generation - before, started, Instant::now(), in_powers);
        let is_lost = self.session.simulation.has_lost_its_device();
        self.is_resting = self.session.log.ending == Some(Ending::Settled);
        self.is_running = self.session.mismatch().is_none() && !self.is_resting;
        match ran {
            Err(error) if error.kind() != ErrorKind::Cancelled => {
                self.is_running &= is_lost && self.session.history.earliest().is_some();
                Err(error)
            }
            _ if !self.is_running && self.at_end == AtEnd::Reseed => self.reseed().map(|()| Duration::ZERO),
            _ => Ok(Duration::ZERO),
        }
    }

    fn reseed(&mut self) -> Result<()> {
        let may = self.session.mismatch().is_none() && !self.session.has_unsaved_edits();
        let Some(recipe) = self.session.recipe.filter(|_| may) else { return Ok(()) };
        self.is_running = true;
        self.load(
            Origin::Recipe(Recipe { seed: Recipe::fresh_seed(), rule: self.session.simulation.rule, ..recipe }),
            None,
        )
    }

    fn count(&mut self, progress: &Progress) -> Result<()> {
        if !self.counts.is_due(self.session.version, false) {
            return Ok(());
        }
        let started = Instant::now();
        let counted = self.session.take_counts();
        self.extent = self.session.simulation.store().extent();
        self.counts.done(self.session.version, started, if self.is_running { 12 } else { 1 });
        let counted = counted.and_then(|()| self.session.look_for_cycle(progress));
        let ending = self.session.log.ending;
        if std::mem::replace(&mut self.known_ending, ending) != ending && ending.is_some() && self.is_running {
            self.is_running = self.at_end == AtEnd::Continue;
            if self.at_end == AtEnd::Reseed {
                self.reseed()?;
            }
        }
        counted
    }

    /// Posts a status that no frame has carried. While the board runs, the next frame soon will.
    fn post(&mut self) {
        let status = self.status();
        if self.events.is_empty()
            && self.posted.as_ref().is_some_and(|posted| *posted == status || posted.is_running && status.is_running)
        {
            return;
        }
        self.posted = Some(status.clone());
        self.post_with(|news| news.status = Some(status));
    }

    fn post_with(&mut self, update: impl FnOnce(&mut News)) {
        self.shared.post(|news| {
            update(news);
            news.events.append(&mut self.events);
        });
    }

    pub fn status(&self) -> Status {
        let Session { simulation, history, log, counts, factory, .. } = &self.session;
        Status {
            rule: simulation.rule,
            edges: simulation.edges,
            size: simulation.size,
            extent: self.extent,
            name: simulation.notes.name.clone(),
            recipe: self.session.recipe,
            follows_recipe: self.session.follows_recipe(),
            generation: simulation.generation,
            was_solved: self.session.was_solved(),
            span: [history.earliest().unwrap_or(simulation.generation), history.furthest],
            population: counts.population,
            barriers: counts.barriers,
            plot: log.plot.clone(),
            ending: log.ending,
            is_running: self.is_running,
            rate: if self.is_running { self.pacer.achieved() } else { 0.0 },
            engine: simulation.engine(),
            adapter: simulation.adapter().map(str::to_owned),
            asked_engine: factory.options.kind,
            asked_adapter: factory.options.adapter.clone(),
            fuse: factory.options.fuse,
            view: factory.view,
            verification: self.session.verification().cloned(),
            can_undo: !history.entries.is_empty(),
            can_redo: !history.undone.is_empty(),
            has_unsaved_edits: self.session.has_unsaved_edits(),
            edits_seen: self.edits_seen,
        }
    }
}
