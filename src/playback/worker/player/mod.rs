//! The worker's mind: it serves requests in order, and between them runs the board and draws it.
//!
//! It has no thread and reads no clock of its own, so a test can drive it step by step.

mod background;
mod backups;
mod boards;
mod census;
mod commands;
mod comparing;
mod frames;
mod recovery;
mod throttle;

use super::mailbox::{Mailbox, WorkerUpdate};
use super::pacing::{Pacer, Speed};
use super::protocol::{AtEnd, BoardId, Class, Command, Consent, Event, Outcome, Reply, Request, Status, Task};
use crate::engine::{Completion, EngineSpec, Listener};
use crate::error::{Cause, refuse};
use crate::gpu::Gpu;
use crate::playback::analysis::Ending;
use crate::playback::compare::lockstep::LockstepReport;
use crate::playback::compare::race::{Race, RaceReport};
use crate::playback::document::replaced::ReplacedBoards;
use crate::playback::document::saving::{BoardFile, Document, Files};
use crate::playback::session::Session;
use crate::playback::timeline::bookmark::Bookmark;
use crate::playback::timeline::clock::Clock;
use crate::playback::timeline::setup::Setup;
use crate::playback::timeline::{Origin, Timeline};
use crate::progress::Progress;
use crate::render::View;
use crate::{EngineKind, Result, Skip};
use backups::Backups;
use comparing::RaceOrigin;
use frames::Frames;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;
use throttle::Throttle;

/// Replaced boards may take one part in this many of the memory for history.
const HISTORY_PARTS: u128 = 4;
/// The most of a pattern's name and of its comments that is shown.
const NAME_CHARACTERS: usize = 120;
const COMMENT_CHARACTERS: usize = 4000;

/// How the first board is checked.
pub(crate) enum Check {
    Lockstep,
    Race([EngineSpec; 2]),
    Against(PathBuf),
}

/// The first board, and how it starts.
pub(crate) struct StartupOptions {
    pub origin: Origin,
    pub file: Option<BoardFile>,
    pub notices: Vec<String>,
    /// A file that the window opens once it is up, so that it can ask about what would be left out.
    pub file_to_ask_about: Option<PathBuf>,
    /// Whether reading the file of a [`Check::Against`] may leave something out.
    pub is_lossy: bool,
    pub view: View,
    pub speed: Speed,
    pub is_running: bool,
    pub check: Option<Check>,
    /// Where unsaved edits are kept in case the window is ended.
    pub backup_folder: Option<PathBuf>,
}

/// What becomes of unsaved edits when the window closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CloseMode {
    /// The user has chosen to close.
    DropEdits,
    KeepEdits,
}

/// What a closed window leaves.
pub(crate) struct Summary {
    pub timeline: Timeline,
    pub verification: Option<LockstepReport>,
    pub race: Option<RaceReport>,
    /// On any board that the window has shown.
    pub has_found_mismatch: bool,
    /// Where unsaved edits have been kept, if there were any to keep.
    pub backup: Option<Result<PathBuf>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Playback {
    Running,
    Paused,
    /// Paused only because the flood has settled, so opening a wall sets it going again.
    Resting,
}

/// A gallery item's view and speed suit that item alone.
#[derive(Clone, Copy)]
struct Preset {
    title: &'static str,
    /// The next board goes back to this speed, unless the user has chosen another since.
    speed_before: Speed,
}

pub(crate) struct Player {
    board: BoardId,
    session: Session,
    document: Document,
    files: Files,
    /// The gallery item that is showing.
    preset: Option<Preset>,
    replaced: ReplacedBoards,
    history_cap: u128,
    backups: Backups,
    has_found_mismatch: bool,
    /// While there is one, it is what runs and what is drawn.
    race: Option<(RaceOrigin, Race)>,
    /// Grows whenever a race's boards may have changed.
    race_steps: u64,

    playback: Playback,
    pacer: Pacer,
    /// Work is left queued on the GPU only while more is due at once. Otherwise waiting for it costs nothing.
    completion: Completion,
    at_end: AtEnd,
    /// The ending that has been acted on, so that running on past it is possible.
    known_ending: Option<Ending>,
    /// When the board took the window's place.
    shown_since: Instant,
    /// Whether the board has ended, and waits to be replaced by one with a new seed.
    is_reseed_due: bool,
    counting: Throttle,
    frames: Frames,
    /// The window's device.
    display: Option<Gpu>,
    /// The engine that was asked for when a device was lost, until the window has another.
    displaced_engine: Option<EngineKind>,

    clock: Clock,
    requests: VecDeque<Request>,
    mailbox: Arc<Mailbox>,
    /// Events wait for the status that they belong with.
    events: Vec<Event>,
    posted: Option<Status>,
}

impl Player {
    pub fn new(startup: StartupOptions, mut setup: Setup, mailbox: Arc<Mailbox>, progress: &Progress) -> Result<Self> {
        let (terminal, window) = (setup.options.listener.clone(), mailbox.clone());
        setup.options.listener = Listener::new(move |notice| {
            terminal.notify(notice);
            window.post(|update| update.events.push(Event::Notice(notice.into())));
        });
        let session = Session::new(startup.origin, setup.clone(), startup.view, progress)?;
        let mut files = Files::default();
        let mut player = Self {
            board: BoardId::default(),
            session,
            document: files.open(startup.file),
            files,
            preset: None,
            replaced: ReplacedBoards::new(setup.history_cap / HISTORY_PARTS),
            history_cap: setup.history_cap,
            backups: Backups::new(startup.backup_folder),
            has_found_mismatch: false,
            race: None,
            race_steps: 0,
            playback: if startup.is_running { Playback::Running } else { Playback::Paused },
            pacer: Pacer::new(startup.speed, setup.clock.now()),
            completion: Completion::Wait,
            at_end: AtEnd::default(),
            known_ending: None,
            is_reseed_due: false,
            shown_since: setup.clock.now(),
            counting: Throttle::default(),
            frames: Frames::default(),
            display: setup.options.gpu,
            displaced_engine: None,
            clock: setup.clock,
            requests: VecDeque::new(),
            mailbox,
            events: startup
                .notices
                .into_iter()
                .map(Event::Notice)
                .chain(startup.file_to_ask_about.map(Event::OpenAgain))
                .collect(),
            posted: None,
        };
        match startup.check {
            Some(Check::Lockstep) => player.set_compare(true, progress)?,
            Some(Check::Race(engines)) => player.start_race(engines, progress)?,
            Some(Check::Against(path)) => player.expect(Some(&path), startup.is_lossy, progress)?,
            None => {}
        }
        player.post(|update| update.task = None);
        Ok(player)
    }

    pub fn receive(&mut self, request: Request) {
        // Dragging the slider asks for far more generations than there is time to visit.
        if let Some(last) = self.requests.back()
            && matches!((&last.command, &request.command), (Command::Seek(_), Command::Seek(_)))
        {
            last.progress.cancel();
        }
        self.requests.push_back(request);
    }

    /// Serves the oldest request, and reports how it ended. Returns false if there is none.
    pub fn serve_next(&mut self) -> bool {
        let Some(request) = self.requests.pop_front() else { return false };
        self.run_background_job(|player| player.set_completion(Completion::Wait));
        let task = self.task(request.command.activity(), &request.progress, false);
        self.mailbox.post(|update| update.task = Some(task));
        let outcome = match self.attempt(|player| player.serve(&request)) {
            Ok(reply) => Outcome::Done(reply),
            Err(error) if error.typed_cause() == Cause::Cancelled => Outcome::Cancelled,
            Err(error) => Outcome::Failed(error),
        };
        self.follow_board_with_race(&request.progress);
        self.events.push(Event::Finished(request.id, outcome));
        self.post(|update| update.task = None);
        true
    }

    fn serve(&mut self, request: &Request) -> Result<Reply> {
        let class = request.command.class();
        if class != Class::Setting {
            request.progress.check()?;
        }
        let is_current = request.board == self.board;
        if !is_current && matches!(class, Class::Change | Class::Output) {
            refuse!(
                "{} did not happen, because another board had just taken this one's place",
                request.command.activity()
            );
        }
        self.execute(&request.command, if is_current { request.consent } else { Consent::default() }, &request.progress)
    }

    pub fn close(mut self, close_mode: CloseMode) -> Summary {
        self.run_background_job(|player| player.set_completion(Completion::Wait));
        let backup = match close_mode {
            CloseMode::KeepEdits => self.attempt(Self::back_up_for_good).transpose(),
            CloseMode::DropEdits => {
                self.backups.remove();
                None
            }
        };
        Summary {
            verification: self.session.verification(),
            race: self.race().map(Race::report),
            has_found_mismatch: self.has_found_mismatch || self.session.mismatch().is_some(),
            timeline: self.session.into_timeline(),
            backup,
        }
    }

    fn task(&self, activity: &'static str, progress: &Progress, is_background: bool) -> Task {
        Task { activity, progress: progress.clone(), started: self.clock.now(), is_background }
    }

    fn set_playback(&mut self, playback: Playback) {
        self.playback = playback;
        self.is_reseed_due = false;
        self.pacer = Pacer::new(self.pacer.speed, self.clock.now());
    }

    fn notify(&mut self, notice: impl Into<String>) {
        self.events.push(Event::Notice(notice.into()));
    }

    fn race(&self) -> Option<&Race> {
        self.race.as_ref().map(|(_, race)| race)
    }

    /// Grows whenever what is drawn may have changed.
    fn picture_version(&self) -> u64 {
        self.session.timeline().version() + self.race_steps
    }

    fn has_unsaved_edits(&self) -> bool {
        self.files.is_unsaved(&self.document, self.session.timeline())
    }

    /// Posts the status and the events so far, together with whatever `update` adds.
    fn post(&mut self, add: impl FnOnce(&mut WorkerUpdate)) {
        let status = self.status();
        self.posted = Some(status.clone());
        self.mailbox.post(|update| {
            update.status = Some(status);
            update.events.append(&mut self.events);
            add(update);
        });
    }

    fn status(&self) -> Status {
        let (timeline, analysis) = (self.session.timeline(), self.session.analysis());
        let (simulation, options) = (timeline.simulation(), &timeline.setup().options);
        let is_running = self.playback == Playback::Running;
        let (notes, start_of) = (&simulation.notes, |text: &str| text.chars().take(NAME_CHARACTERS).collect());
        let comments = Bookmark::other_comments(notes).iter().flat_map(|line| line.chars().chain(['\n']));
        Status {
            board: self.board,
            file: self.document.file.as_ref().map(|file| (file.path.clone(), file.encoding.format)),
            rule: simulation.rule,
            edges: simulation.edges,
            size: simulation.size,
            extent: self.race().map_or(analysis.extent(), Race::extent),
            name: notes.name.as_deref().or(self.preset.map(|preset| preset.title)).map(start_of),
            author: notes.author.as_deref().map(start_of),
            comments: comments.take(COMMENT_CHARACTERS).collect(),
            seed: timeline.seed(),
            saved_camera: Bookmark::of(notes).camera,
            recipe: timeline.recipe(),
            follows_recipe: timeline.follows_recipe(),
            generation: simulation.generation,
            solved_at: timeline.solved_at(),
            span: timeline.span(),
            population: analysis.counts().population,
            plot: analysis.plot(),
            ending: self.session.ending(),
            is_running,
            speed: self.pacer.speed,
            rate: if is_running { self.pacer.achieved() } else { 0.0 },
            awake_share: (options.skip == Skip::On && simulation.engine().can_skip(simulation.rule))
                .then(|| simulation.work().awake_share()),
            engine: simulation.engine(),
            adapter: simulation.adapter().map(str::to_owned),
            asked: options.spec(),
            asked_adapter: options.adapter.clone(),
            view: self.session.view(),
            verification: self.session.verification(),
            race: self.race().map(Race::report),
            solve_timings: self.race().map_or_else(|| self.session.solve_timings(), Race::solve_timings),
            answer: self.session.answer_file().cloned(),
            mismatch: self.session.mismatch().cloned(),
            can_undo: timeline.can_undo() || self.has_board_to_undo_to(),
            can_redo: timeline.can_redo() || self.has_board_to_redo_to(),
            has_unsaved_edits: self.has_unsaved_edits(),
        }
    }

    #[cfg(test)]
    pub fn timeline(&mut self) -> &mut Timeline {
        self.session.timeline_mut()
    }
}
