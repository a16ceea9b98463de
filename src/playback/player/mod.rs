//! The worker's loop: obey commands, run what is due, and answer the window's last look.

mod commands;
mod frames;

use super::pacing::Pacer;
use super::shared::{News, Shared};
use super::{AtEnd, Command, Ending, Event, Frame, Look, Origin, Session, Speed, Status};
use crate::board::Rect;
use crate::format::Format;
use crate::watch::Watch;
use crate::{EngineKind, ErrorKind, Recipe, Result};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A side job that is redone when the board changes, but within a share of the time while it runs.
struct Chore {
    version: Option<u64>,
    rests_until: Instant,
}

impl Chore {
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
    wanted: Option<Look>,
    shown: Look,
    frame: Frame,
    posted: Option<Status>,
    census: Chore,
    drawing: Chore,
    minimap: Chore,
}

impl Player {
    pub fn new(mut session: Session, speed: Speed, is_running: bool, shared: Arc<Shared>) -> Result<Self> {
        session.take_census()?;
        Ok(Self {
            display: session.workshop.options.gpu.clone(),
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
            shown: Look::default(),
            frame: Frame::default(),
            posted: None,
            census: Chore::new(),
            drawing: Chore::new(),
            minimap: Chore::new(),
        })
    }

    pub fn serve(mut self, inbox: &Receiver<Command>) -> Session {
        let mut wait = Duration::ZERO;
        loop {
            let first = inbox.recv_timeout(wait);
            if matches!(first, Err(RecvTimeoutError::Disconnected)) {
                return self.session;
            }
            let watch = Watch::default();
            *self.shared.slice() = watch.clone();
            let commands: Vec<Command> = first.into_iter().chain(inbox.try_iter()).collect();
            for (index, command) in commands.iter().enumerate() {
                // Dragging the slider asks for far more generations than there is time to visit.
                let is_outdated = matches!(command, Command::Seek(_))
                    && matches!(
                        commands[index + 1..].iter().find(|later| !matches!(later, Command::Look(_))),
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
            self.attempt(|player| player.run_due(&watch).map(|until_next| wait = wait.min(until_next)));
            self.attempt(|player| player.count(&watch));
            self.attempt(Self::draw);
            if self.census.version != Some(self.session.version)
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
            self.session.workshop.options.gpu.take_if(|gpu| gpu.check().is_err());
            match self.shared.task("Recovering", None, |watch| self.session.rebuild(watch)) {
                Ok(()) => {
                    let generation = self.session.simulation.generation;
                    return self.events.push(Event::Notice(format!(
                        "the GPU device was lost; recovered generation {generation} from the last checkpoint"
                    )));
                }
                Err(failure) => error = error.advise(format_args!("it could not be recovered: {failure}")),
            }
            // Nothing can be counted or drawn from a dead engine, so stop trying.
            (self.census.version, self.drawing.version, self.frame) =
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
        (self.census, self.drawing, self.minimap) = (Chore::new(), Chore::new(), Chore::new());
        self.session.take_census()
    }

    /// Runs a slice if one is due, and returns how long to wait before the next.
    fn run_due(&mut self, watch: &Watch) -> Result<Duration> {
        if !self.is_running {
            return Ok(Duration::MAX);
        }
        let (started, before) = (Instant::now(), self.session.simulation.generation);
        let in_powers = self.session.simulation.engine() == EngineKind::Hashlife;
        let generations = match self.pacer.due(started, in_powers) {
            Ok(generations) => generations,
            Err(wait) => return Ok(wait),
        };
        let ran = self.session.advance(generations, watch);
        self.pacer.ran(self.session.simulation.generation - before, started, Instant::now(), in_powers);
        let is_lost = self.session.simulation.has_lost_its_device();
        self.is_resting = self.session.chronicle.ending == Some(Ending::Settled);
        self.is_running = self.session.fault().is_none() && !self.is_resting;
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
        let may = self.session.fault().is_none() && !self.session.has_unsaved_edits();
        let Some(recipe) = self.session.recipe.filter(|_| may) else { return Ok(()) };
        self.is_running = true;
        self.load(
            Origin::Recipe(Recipe { seed: Recipe::fresh_seed(), rule: self.session.simulation.rule, ..recipe }),
            None,
        )
    }

    fn count(&mut self, watch: &Watch) -> Result<()> {
        if !self.census.is_due(self.session.version, false) {
            return Ok(());
        }
        let started = Instant::now();
        let counted = self.session.take_census();
        self.extent = self.session.simulation.store().extent();
        self.census.done(self.session.version, started, if self.is_running { 12 } else { 1 });
        let counted = counted.and_then(|()| self.session.look_for_cycle(watch));
        let ending = self.session.chronicle.ending;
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
        let Session { simulation, history, chronicle, census, workshop, .. } = &self.session;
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
            population: census.population,
            barriers: census.barriers,
            plot: chronicle.plot.clone(),
            ending: chronicle.ending,
            is_running: self.is_running,
            rate: if self.is_running { self.pacer.achieved() } else { 0.0 },
            engine: simulation.engine(),
            adapter: simulation.adapter().map(str::to_owned),
            asked_engine: workshop.options.kind,
            asked_adapter: workshop.options.adapter.clone(),
            fuse: workshop.options.fuse,
            view: workshop.view,
            verification: self.session.verification().cloned(),
            can_undo: !history.entries.is_empty(),
            can_redo: !history.undone.is_empty(),
            has_unsaved_edits: self.session.has_unsaved_edits(),
            edits_seen: self.edits_seen,
        }
    }
}
