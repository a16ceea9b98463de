//! Defines the [`Player`], the worker thread's main object. It serves the window's requests in
//! order, and between them runs the board and draws it. It only coordinates its parts, each of
//! which owns its state. It has no thread or clock of its own, so a test can drive it step by step.
//!
//! `commands` carries out each request, and `background` does the work between requests. `recovery`
//! repairs the board after a failure, and `status` describes it for the window. `searching` starts soup
//! searches, and opens their soups.

mod background;
mod commands;
mod recovery;
mod searching;
mod status;

use super::frame_server::FrameServer;
use super::mailbox::Mailbox;
use super::outbox::Outbox;
use super::pacing::Speed;
use super::protocol::{Class, Command, Event, FrameRequest, Reply, Request};
use super::throttle::Throttle;
use super::transport::Transport;
use crate::census::{self, Census};
use crate::engine::Listener;
use crate::error::refuse;
use crate::playback::compare::comparer::CompareMode;
use crate::playback::compare::race::RaceSpec;
use crate::playback::document::saving::BoardFile;
use crate::playback::document::{Consent, Document};
use crate::playback::session::Session;
use crate::playback::timeline::setup::Setup;
use crate::playback::timeline::{Origin, Timeline};
use crate::progress::Progress;
use crate::render::View;
use crate::{EngineKind, Error, Result};
use searching::SearchThread;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

/// The check that starts with the first board.
pub(crate) enum Check {
    /// A second engine repeats each step, and the cells are compared.
    Lockstep,
    /// Two engines run copies of the board as fast as they can.
    Race(RaceSpec),
    /// The board is compared with the one in this file.
    Against(PathBuf),
}

/// The first board, and the settings that it starts with.
pub(crate) struct StartupOptions {
    pub origin: Origin,
    /// The file that the board was read from, if it can be saved there.
    pub file: Option<BoardFile>,
    /// The messages for the user from reading the board.
    pub notices: Vec<String>,
    /// A file that cannot be read without leaving something out. The window opens it once it has
    /// started, so that it can ask the user first.
    pub file_to_ask_about: Option<PathBuf>,
    /// Whether reading the file of a [`Check::Against`] may leave something out.
    pub is_lossy: bool,
    pub view: View,
    pub speed: Speed,
    pub is_running: bool,
    pub check: Option<Check>,
    /// The folder in which unsaved edits are backed up, in case the program crashes or is killed.
    pub backup_folder: Option<PathBuf>,
}

/// The fate of unsaved edits when the window closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CloseMode {
    /// The edits are dropped, because the user has chosen to close the window.
    DropEdits,
    /// The edits are kept in a backup, because the user could not be asked.
    KeepEdits,
}

/// The final state of a window that has closed, for the command line to report.
pub(crate) struct Summary {
    pub timeline: Timeline,
    pub compare: CompareMode,
    /// Whether two engines have disagreed on any board that the window has shown.
    pub has_found_mismatch: bool,
    /// The path of the backup of unsaved edits, or the error from writing it, if one was needed.
    pub backup: Option<Result<PathBuf>>,
}

/// The owner of the board on the worker thread.
pub(crate) struct Player {
    document: Document,
    /// The part that runs and pauses the board.
    transport: Transport,
    frames: FrameServer,
    outbox: Outbox,
    /// The requests that are waiting, oldest first.
    requests: VecDeque<Request>,
    /// The limit on the share of the time that is spent counting the population.
    counting: Throttle,
    /// The engine that was chosen when the GPU device was lost. The board moves back to it when the
    /// window has a new device.
    displaced_engine: Option<EngineKind>,
    /// The thread of the last soup search.
    search: Option<SearchThread>,
}

impl Player {
    pub fn new(
        startup: StartupOptions,
        mut setup: Setup,
        mailbox: Arc<Mailbox>,
        progress: &Progress,
    ) -> Result<Self> {
        let (terminal, window) = (setup.options.listener.clone(), mailbox.clone());
        setup.options.listener = Listener::new(move |notice| {
            terminal.notify(notice);
            window.post(|update| update.events.push(Event::Notice(notice.into())));
        });
        let (session, displaced_engine) =
            recovery::first_session(startup.origin, &mut setup, startup.view, progress)?;
        let mut player = Self {
            document: Document::new(session, startup.file, startup.backup_folder),
            transport: Transport::new(startup.is_running, startup.speed, setup.clock.clone()),
            frames: FrameServer::default(),
            outbox: Outbox::new(mailbox, setup.clock),
            requests: VecDeque::new(),
            counting: Throttle::default(),
            displaced_engine,
            search: None,
        };
        player.frames.display = setup.options.gpu;
        player.document.notices = startup.notices;
        player.attempt(|player| match startup.check {
            Some(Check::Lockstep) => player
                .execute(&Command::Lockstep(true), Consent::default(), progress)
                .map(drop),
            Some(Check::Race(spec)) => player.start_race(spec, player.transport.state(), progress),
            Some(Check::Against(path)) => player.expect(&path, startup.is_lossy, progress),
            None => Ok(()),
        })?;
        player
            .outbox
            .events
            .extend(startup.file_to_ask_about.map(Event::OpenAgain));
        player.outbox.post(player.status(), None);
        Ok(player)
    }

    /// Queues a request. A seek cancels a seek that is waiting directly before it.
    pub fn receive(&mut self, request: Request) {
        // Dragging the timeline's slider asks for far more generations than there is time to visit.
        if let Some(last) = self.requests.back()
            && matches!(
                (&last.command, &request.command),
                (Command::Seek(_), Command::Seek(_))
            )
        {
            last.progress.cancel();
        }
        self.requests.push_back(request);
    }

    pub fn ask_for_frame(&mut self, request: FrameRequest) {
        self.frames.request(request);
    }

    /// Serves the oldest request, and reports how it ended. Returns false if there is none.
    pub fn serve_next(&mut self) -> bool {
        let Some(request) = self.requests.pop_front() else {
            return false;
        };
        self.wait_for_engine();
        self.outbox
            .announce(request.command.activity(), &request.progress, false);
        let result = self.attempt(|player| player.serve(&request));
        self.restart_stale_race(&request.progress);
        self.outbox.events.extend(
            result
                .transpose()
                .map(|result| Event::Finished(request.id, result.into())),
        );
        self.outbox.post(self.status(), None);
        true
    }

    /// Checks that a request may be carried out, and carries it out. Returns `None` for a census or a
    /// search, which continues on other threads and reports its own end.
    fn serve(&mut self, request: &Request) -> Result<Option<Reply>> {
        let Request {
            command, progress, ..
        } = request;
        if command.class() != Class::Setting {
            progress.check()?;
        }
        let is_current = request.board == self.document.id;
        if !is_current && matches!(command.class(), Class::Change | Class::Output) {
            refuse!(
                "{} did not happen, because another board had just taken this one's place",
                command.activity()
            );
        }
        if command.is_refused_in_race() && self.document.session.comparer.race().is_some() {
            refuse!(BoardIsRacing: "a race runs on copies, while the board itself waits");
        }
        if *command == Command::Census {
            return self.start_census(request).map(|()| None);
        }
        if let Command::Search(record, engine) = command {
            return self.start_search(request, record, *engine).map(|()| None);
        }
        self.execute(
            command,
            if is_current {
                request.consent
            } else {
                Consent::default()
            },
            progress,
        )
        .map(Some)
    }

    /// Starts a census (a count of the objects) of a copy of the board. It runs on other threads,
    /// so that the board can keep running.
    fn start_census(&mut self, request: &Request) -> Result<()> {
        let (timeline, id, progress) = (
            &mut self.document.session.timeline,
            request.id,
            request.progress.clone(),
        );
        census::check_rule(timeline.simulation().rule)?;
        let (world, mailbox) = (
            timeline.snapshot(timeline.now(), &progress)?.world,
            self.outbox.mailbox.clone(),
        );
        // The census gets a pool of its own, because in the global pool the CPU engine's passes
        // would queue behind it.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
        let pool = pool
            .build()
            .map_err(|error| Error::machine(format!("cannot start threads: {error}")))?;
        pool.spawn(move || {
            let result = crate::crash::catching(|| Census::take(&world, &progress))
                .map(|census| Reply::Census(Arc::new(census)));
            mailbox.post(|update| update.events.push(Event::Finished(id, result.into())));
        });
        Ok(())
    }

    /// Waits for the engine, writes or removes the backup, and returns the final state.
    pub fn close(mut self, close_mode: CloseMode) -> Summary {
        self.wait_for_engine();
        let backup = self
            .attempt(|player| {
                player
                    .document
                    .finish_backup(close_mode == CloseMode::KeepEdits)
            })
            .transpose();
        let has_found_mismatch = self.document.has_found_mismatch();
        let Session {
            timeline, comparer, ..
        } = self.document.session;
        Summary {
            compare: comparer.mode(&timeline),
            timeline,
            has_found_mismatch,
            backup,
        }
    }

    #[cfg(test)]
    pub fn put_down_piece(&mut self) {
        self.document.put_down_piece();
    }

    #[cfg(test)]
    pub fn session(&mut self) -> &mut Session {
        &mut self.document.session
    }

    #[cfg(test)]
    pub fn timeline(&mut self) -> &mut Timeline {
        &mut self.document.session.timeline
    }
}
