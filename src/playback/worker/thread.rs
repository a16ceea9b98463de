//! Starts and runs the worker thread, so that the window never waits for an engine. The window
//! holds a [`Worker`], through which it sends requests and collects results. The thread passes the
//! requests to a [`Player`], which owns the board. Between requests, the player does *background
//! work*, such as running and drawing the board, which any new request interrupts.

use super::mailbox::{Mailbox, WorkerUpdate};
use super::player::{CloseMode, Player, StartupOptions, Summary};
use super::protocol::{FrameRequest, Request, Task};
use crate::playback::timeline::setup::Setup;
use crate::progress::Progress;
use crate::{Error, Result, threads};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

enum Message {
    Request(Request),
    Frame(Box<FrameRequest>),
    Close(CloseMode),
}

/// A shared handle to the [`Progress`] of the current background work. The window's thread cancels
/// that work through it, so that a long step does not hold up a request.
#[derive(Clone, Default)]
struct Interruption(Arc<Mutex<Progress>>);

impl Interruption {
    fn current(&self) -> MutexGuard<'_, Progress> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns a new progress handle for the next background work, and makes it the current one.
    fn renew(&self) -> Progress {
        let progress = Progress::default();
        *self.current() = progress.clone();
        progress
    }
}

/// The window's handle to the worker thread.
pub(crate) struct Worker {
    messages: mpsc::Sender<Message>,
    mailbox: Arc<Mailbox>,
    interruption: Interruption,
    thread: JoinHandle<Result<Summary>>,
}

impl Worker {
    /// Starts the thread, which calls `open` to get the first board. The first status that it posts
    /// means that this board is ready. `wake` is called whenever there is an update to take.
    pub fn spawn(
        open: impl FnOnce(&Progress) -> Result<StartupOptions> + Send + 'static,
        setup: Setup,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self> {
        let (mailbox, interruption) = (Arc::new(Mailbox::new(wake)), Interruption::default());
        let (messages, inbox) = mpsc::channel();
        let progress = interruption.renew();
        let task = Task {
            activity: "Starting",
            progress: progress.clone(),
            started: Instant::now(),
            is_background: true,
        };
        mailbox.set_task_quietly(Some(task));
        let work = {
            let (mailbox, interruption) = (mailbox.clone(), interruption.clone());
            move || {
                let player = Player::new(open(&progress)?, setup, mailbox, &progress)?;
                Ok(serve(player, &inbox, &interruption))
            }
        };
        let thread = threads::spawn("worker", work)?;
        Ok(Self {
            messages,
            mailbox,
            interruption,
            thread,
        })
    }

    pub fn send(&self, request: Request) {
        self.send_urgently(Message::Request(request));
    }

    /// Asks for a frame. Unlike a request, this does not interrupt background work.
    pub fn ask_for_frame(&self, request: Box<FrameRequest>) {
        let _ = self.messages.send(Message::Frame(request));
    }

    /// Sends a message, and interrupts any background work.
    fn send_urgently(&self, message: Message) {
        let _ = self.messages.send(message);
        self.interruption.current().cancel();
    }

    /// Returns all that the worker has posted since the last call.
    pub fn take_update(&self) -> WorkerUpdate {
        self.mailbox.take()
    }

    /// Returns whether the thread has ended. Before [`Self::close`], that happens only if the first
    /// board cannot be made.
    pub fn has_stopped(&self) -> bool {
        self.thread.is_finished()
    }

    /// Stops the thread once it has served the requests that are not cancelled, and waits for it.
    pub fn close(self, close_mode: CloseMode) -> Result<Summary> {
        self.send_urgently(Message::Close(close_mode));
        self.thread
            .join()
            .map_err(|_| Error::machine("the worker thread failed"))?
    }
}

/// Runs the thread's loop, which alternates between requests and background work until it is
/// closed.
fn serve(mut player: Player, inbox: &Receiver<Message>, interruption: &Interruption) -> Summary {
    let mut wait = Duration::ZERO;
    loop {
        let first = match inbox.recv_timeout(wait) {
            Ok(message) => Some(message),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Message::Close(CloseMode::KeepEdits)),
        };
        // The handle is renewed before the inbox is emptied, so that any request which arrives too
        // late for this round cancels the background work below.
        let background = interruption.renew();
        let mut close_mode = None;
        for message in first.into_iter().chain(inbox.try_iter()) {
            match message {
                Message::Request(request) => player.receive(request),
                Message::Frame(request) => player.ask_for_frame(*request),
                Message::Close(chosen) => close_mode = Some(chosen),
            }
        }
        while player.serve_next() {}
        if let Some(close_mode) = close_mode {
            return player.close(close_mode);
        }
        wait = player.work_in_background(&background);
    }
}
