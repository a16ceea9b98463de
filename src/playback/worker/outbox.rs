//! Collects the worker's events, and posts them to the window together with the status that they
//! belong to.

use super::mailbox::Mailbox;
use super::protocol::{Event, Frame, Status, Task};
use crate::playback::timeline::clock::Clock;
use crate::progress::Progress;
use std::sync::Arc;

pub(super) struct Outbox {
    pub mailbox: Arc<Mailbox>,
    /// The events that have not been posted yet.
    pub events: Vec<Event>,
    posted: Option<Status>,
    clock: Clock,
}

impl Outbox {
    pub fn new(mailbox: Arc<Mailbox>, clock: Clock) -> Self {
        Self {
            mailbox,
            events: Vec::new(),
            posted: None,
            clock,
        }
    }

    pub fn notify(&mut self, notice: impl Into<String>) {
        self.events.push(Event::Notice(notice.into()));
    }

    /// Tells the window of work that may take long, so that it can show and cancel that work.
    pub fn announce(&self, activity: &'static str, progress: &Progress, is_background: bool) {
        self.begin_task(activity, progress, is_background);
        self.mailbox.post(|_| {});
    }

    /// Records work without waking the window, which sees it only if it looks in the meantime.
    pub fn begin_task(&self, activity: &'static str, progress: &Progress, is_background: bool) {
        let task = Task {
            activity,
            progress: progress.clone(),
            started: self.clock.now(),
            is_background,
        };
        self.mailbox.set_task_quietly(Some(task));
    }

    /// Whether the window needs a post. While the board runs, the next frame soon carries the status.
    pub fn has_news(&self, status: &Status) -> bool {
        let is_known = |posted: &Status| {
            posted == status
                || posted.is_running && status.is_running && posted.board == status.board
        };
        !self.events.is_empty() || !self.posted.as_ref().is_some_and(is_known)
    }

    /// Posts the status, the events so far and any frame. No task is under way afterwards.
    pub fn post(&mut self, status: Status, frame: Option<Frame>) {
        self.posted = Some(status.clone());
        self.mailbox.post(|update| {
            update.status = Some(status);
            update.frame = frame.or(update.frame.take());
            update.events.append(&mut self.events);
            update.task = None;
        });
    }
}
