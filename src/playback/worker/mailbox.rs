//! Passes results from the worker thread, which runs the board, to the window. The worker adds to
//! one shared [`WorkerUpdate`], and the window takes it when it next looks. Events accumulate
//! there, while a newer status or frame replaces an older one.

use super::protocol::{Event, Frame, Status, Task};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Everything that the worker has posted since the window last took an update.
#[derive(Default)]
pub(crate) struct WorkerUpdate {
    pub status: Option<Status>,
    pub frame: Option<Frame>,
    pub events: Vec<Event>,
    /// The work that is under way, for the progress bar.
    pub task: Option<Task>,
}

/// The update that is waiting for the window, with the function that wakes the window.
pub(crate) struct Mailbox {
    update: Mutex<WorkerUpdate>,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Mailbox {
    /// Creates an empty mailbox, which calls `wake` after each post.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            update: Mutex::default(),
            wake: Box::new(wake),
        }
    }

    fn lock(&self) -> MutexGuard<'_, WorkerUpdate> {
        self.update.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the waiting update. Its task is also left in the mailbox, since it is still under way.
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

    /// Lets `add` change the waiting update, and then wakes the window.
    pub(crate) fn post(&self, add: impl FnOnce(&mut WorkerUpdate)) {
        add(&mut self.lock());
        (self.wake)();
    }

    /// Sets the task without waking the window, for work that is nearly always brief. The window
    /// sees the task only if it takes an update while the work is under way.
    pub(crate) fn set_task_quietly(&self, task: Option<Task>) {
        self.lock().task = task;
    }
}
