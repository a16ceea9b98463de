//! What the worker leaves for the window.

use super::protocol::{Event, Frame, Status, Task};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// All that has happened since the last time of asking.
#[derive(Default)]
pub(crate) struct WorkerUpdate {
    pub status: Option<Status>,
    pub frame: Option<Frame>,
    pub events: Vec<Event>,
    pub task: Option<Task>,
}

pub(crate) struct Mailbox {
    update: Mutex<WorkerUpdate>,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Mailbox {
    /// `wake` is called whenever there is news.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            update: Mutex::default(),
            wake: Box::new(wake),
        }
    }

    fn lock(&self) -> MutexGuard<'_, WorkerUpdate> {
        self.update.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The task stays, since it is still under way.
    pub fn take(&self) -> WorkerUpdate {
        let mut update = self.lock();
        let task = update.task.clone();
        std::mem::replace(
            &mut update,
            WorkerUpdate {
                task,
                ..WorkerUpdate::default()
            },
        )
    }

    pub(crate) fn post(&self, add: impl FnOnce(&mut WorkerUpdate)) {
        add(&mut self.lock());
        (self.wake)();
    }

    /// For work that is nearly always brief. The window sees it if it looks while that is under way.
    pub(crate) fn set_task_quietly(&self, task: Option<Task>) {
        self.lock().task = task;
    }
}
