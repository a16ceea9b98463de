//! What the worker leaves for the window.

use super::protocol::{Event, Frame, Status, Task};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// All that has happened since the last time of asking.
#[derive(Default)]
pub(crate) struct News {
    pub status: Option<Status>,
    pub frame: Option<Frame>,
    pub events: Vec<Event>,
    pub task: Option<Task>,
}

pub(crate) struct Mailbox {
    news: Mutex<News>,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Mailbox {
    /// `wake` is called whenever there is news.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { news: Mutex::default(), wake: Box::new(wake) }
    }

    fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The task stays, since it is still under way.
    pub fn take(&self) -> News {
        let mut news = self.news();
        let task = news.task.clone();
        std::mem::replace(&mut news, News { task, ..News::default() })
    }

    pub(crate) fn post(&self, update: impl FnOnce(&mut News)) {
        update(&mut self.news());
        (self.wake)();
    }

    /// For work that is nearly always brief. The window sees it if it looks while that is under way.
    pub(crate) fn set_task_quietly(&self, task: Option<Task>) {
        self.news().task = task;
    }
}
