//! The thread that owns a session, so that the window never waits for an engine.

use super::player::Player;
use super::shared::{News, Shared};
use super::{Command, Session, Speed, Status};
use crate::{Error, Result};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

pub(crate) struct Worker {
    commands: mpsc::Sender<Command>,
    shared: Arc<Shared>,
    thread: JoinHandle<Session>,
}

impl Worker {
    /// `wake` is called from the thread whenever there is news.
    pub fn spawn(
        session: Session,
        speed: Speed,
        is_running: bool,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<(Self, Status)> {
        let shared = Arc::new(Shared::new(wake));
        let player = Player::new(session, speed, is_running, shared.clone())?;
        let (status, (commands, inbox)) = (player.status(), mpsc::channel());
        let thread = std::thread::Builder::new().name("worker".into()).spawn(move || player.serve(&inbox));
        Ok((
            Self {
                commands,
                shared,
                thread: thread.map_err(|error| Error::machine(format!("cannot start a thread: {error}")))?,
            },
            status,
        ))
    }

    pub fn send(&self, command: Command) {
        let is_urgent = !matches!(command, Command::FrameRequest(_));
        let _ = self.commands.send(command);
        if is_urgent {
            self.shared.slice().cancel();
        }
    }

    pub fn news(&self) -> News {
        let mut news = self.shared.news();
        let task = news.task.clone();
        std::mem::replace(&mut news, News { task, ..News::default() })
    }

    /// Stops, and hands back the session. Saves that were asked for are finished first.
    pub fn finish(self) -> Result<Session> {
        drop(self.commands);
        self.shared.close();
        self.thread.join().map_err(|_| Error::machine("the worker thread failed"))
    }
}
