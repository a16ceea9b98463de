//! The thread that a player runs on, so that the window never waits for an engine.

use super::mailbox::{Mailbox, WorkerUpdate};
use super::player::{CloseMode, Player, StartupOptions, Summary};
use super::protocol::{FrameRequest, Request, Task};
use crate::playback::timeline::setup::Setup;
use crate::progress::Progress;
use crate::{Error, Result};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

enum Message {
    Request(Request),
    Frame(Box<FrameRequest>),
    Close(CloseMode),
}

/// Cancels the work that no request asked for, so that a long step holds none up.
#[derive(Clone, Default)]
struct Interruption(Arc<Mutex<Progress>>);

impl Interruption {
    fn current(&self) -> MutexGuard<'_, Progress> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn renew(&self) -> Progress {
        let progress = Progress::default();
        *self.current() = progress.clone();
        progress
    }
}

pub(crate) struct Worker {
    messages: mpsc::Sender<Message>,
    mailbox: Arc<Mailbox>,
    interruption: Interruption,
    thread: JoinHandle<Result<Summary>>,
}

impl Worker {
    /// The first status says that the board which `open` gives is ready. `wake` is called whenever there is news.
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
        let thread = std::thread::Builder::new()
            .name("worker".into())
            .spawn(work);
        let thread =
            thread.map_err(|error| Error::machine(format!("cannot start a thread: {error}")))?;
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

    pub fn ask_for_frame(&self, request: Box<FrameRequest>) {
        let _ = self.messages.send(Message::Frame(request));
    }

    fn send_urgently(&self, message: Message) {
        let _ = self.messages.send(message);
        self.interruption.current().cancel();
    }

    pub fn take_update(&self) -> WorkerUpdate {
        self.mailbox.take()
    }

    /// Before it is closed, that happens only if the first board cannot be made.
    pub fn has_stopped(&self) -> bool {
        self.thread.is_finished()
    }

    /// Stops, once the requests that have not been cancelled are served.
    pub fn close(self, close_mode: CloseMode) -> Result<Summary> {
        self.send_urgently(Message::Close(close_mode));
        self.thread
            .join()
            .map_err(|_| Error::machine("the worker thread failed"))?
    }
}

fn serve(mut player: Player, inbox: &Receiver<Message>, interruption: &Interruption) -> Summary {
    let mut wait = Duration::ZERO;
    loop {
        let first = match inbox.recv_timeout(wait) {
            Ok(message) => Some(message),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Message::Close(CloseMode::KeepEdits)),
        };
        // Before the inbox is emptied, so that any message which is missed now cancels this.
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
