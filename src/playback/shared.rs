//! What the worker leaves for the window, and how the window interrupts it.

use super::{Event, Frame, Status, Task};
use crate::Result;
use crate::progress::Progress;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// All that has happened since the last time of asking.
#[derive(Default)]
pub(crate) struct News {
    pub status: Option<Status>,
    pub frame: Option<Frame>,
    pub events: Vec<Event>,
    /// What is being worked on now.
    pub task: Option<Task>,
}

/// The one task that closing the window does not cancel.
pub(super) const SAVING: &str = "Saving";

pub(super) struct Shared {
    news: Mutex<News>,
    /// Cancelled by any command, so that a long step does not hold it up.
    slice: Mutex<Progress>,
    is_closing: AtomicBool,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Shared {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { news: Mutex::default(), slice: Mutex::default(), is_closing: false.into(), wake: Box::new(wake) }
    }

    pub fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn slice(&self) -> MutexGuard<'_, Progress> {
        self.slice.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn close(&self) {
        self.is_closing.store(true, SeqCst);
        self.slice().cancel();
        self.news().task.iter().filter(|task| task.name != SAVING).for_each(|task| task.progress.cancel());
    }

    pub fn is_closing(&self) -> bool {
        self.is_closing.load(SeqCst)
    }

    pub fn post(&self, update: impl FnOnce(&mut News)) {
        update(&mut self.news());
        (self.wake)();
    }

    /// Runs `work` as a task that the window can show and cancel.
    pub fn task<T>(
        &self,
        name: &'static str,
        total: Option<f64>,
        work: impl FnOnce(&Progress) -> Result<T>,
    ) -> Result<T> {
        let progress = Progress::default();
        self.post(|news| news.task = Some(Task { name, progress: progress.clone(), total, started: Instant::now() }));
        if self.is_closing() && name != SAVING {
            progress.cancel();
        }
        let result = work(&progress);
        self.post(|news| news.task = None);
        result
    }
}
