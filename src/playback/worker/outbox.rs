//! Collects the worker thread's events, and posts them to the window together with the status that
//! they belong to. The window thus never hears that a request has ended before it can see the
//! result. The player (the worker's main object) owns the [`Outbox`], which posts to the
//! [`Mailbox`] that both threads share. A *task* is work that the window shows in a progress bar.

use super::mailbox::Mailbox;
use super::protocol::{Event, Frame, Status, Task};
use crate::playback::timeline::clock::Clock;
use crate::progress::Progress;
use std::sync::Arc;

pub(super) struct Outbox {
    pub mailbox: Arc<Mailbox>,
    /// The events that have not been posted yet.
    pub events: Vec<Event>,
    /// The status that was posted last.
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

    /// Queues a message for the user.
    pub fn notify(&mut self, notice: impl Into<String>) {
        self.events.push(Event::Notice(notice.into()));
    }

    /// Tells the window of work that may take long, so that it can show and cancel that work.
    /// `is_background` says that no request asked for the work.
    pub fn announce(&self, activity: &'static str, progress: &Progress, is_background: bool) {
        self.begin_task(activity, progress, is_background);
        self.mailbox.post(|_| {});
    }

    /// Records a task without waking the window, which sees it only if it looks in the meantime.
    pub fn begin_task(&self, activity: &'static str, progress: &Progress, is_background: bool) {
        let task = Task {
            activity,
            progress: progress.clone(),
            started: self.clock.now(),
            is_background,
        };
        self.mailbox.set_task_quietly(Some(task));
    }

    /// Returns whether there are events to post, or `status` has changed. A change does not count
    /// while the same board keeps running, because the next frame soon carries the status.
    pub fn has_news(&self, status: &Status) -> bool {
        let is_known = |posted: &Status| {
            posted == status
                || posted.is_running && status.is_running && posted.board == status.board
        };
        !self.events.is_empty() || !self.posted.as_ref().is_some_and(is_known)
    }

    /// Posts the status, the queued events and any frame, and clears the current task.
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
