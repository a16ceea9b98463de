//! Implements the [`Player`]'s *background work*, which is what the worker thread does between the
//! window's requests. Each round runs the board for a moment, counts its population, replaces it if
//! it has ended and a new seed is wanted, draws it, and backs up unsaved edits. A new request
//! cancels the round through its [`Progress`].

use super::Player;
use crate::crash::catching;
use crate::engine::Completion;
use crate::error::Cause;
use crate::playback::worker::protocol::Event;
use crate::playback::worker::transport::RunState;
use crate::progress::Progress;
use crate::render::View;
use crate::{ErrorKind, Result};
use std::time::Duration;

/// The time after which a job that had to be put off is looked at again.
const RETRY: Duration = Duration::from_millis(5);
/// The time between counts of a running board, as a multiple of the time that a count takes.
const RUNNING_PER_COUNTING: u32 = 12;

impl Player {
    /// Does one round of the work that is due, unless `progress` is cancelled. Returns how long to
    /// wait before the next call.
    pub fn work_in_background(&mut self, progress: &Progress) -> Duration {
        let run = |player: &mut Self| {
            player
                .transport
                .run_due(&mut player.document.session, &player.outbox, progress)
        };
        let until_step = self.run_background_job(run).unwrap_or(Duration::ZERO);
        if !until_step.is_zero() {
            self.wait_for_engine();
        }
        self.run_background_job(|player| player.count(progress));
        self.transport.react_to_ending(&self.document.session);
        let until_reseed = self.transport.take_reseed_wait();
        if until_reseed == Some(Duration::ZERO) {
            self.run_background_job(|player| player.reseed(progress));
        }
        self.run_background_job(|player| player.draw(progress));
        // A backup that fails is no reason to pause the board.
        let now = self.transport.clock.now();
        let until_backup = self
            .attempt(|player| player.document.back_up_if_due(now, progress))
            .unwrap_or_else(|error| {
                self.outbox.events.push(Event::Failed(error));
                Some(RETRY)
            });

        let (status, session) = (self.status(), &self.document.session);
        if self.outbox.has_news(&status) {
            self.outbox.post(status, None);
        }
        let is_behind = self.counting.is_stale(session.timeline.version())
            || self.frames.is_behind(session.picture_version());
        [until_backup, until_reseed, is_behind.then_some(RETRY)]
            .into_iter()
            .flatten()
            .fold(until_step, Duration::min)
    }

    /// Runs one job, and returns `None` if it fails or is cancelled. A failure is reported to the
    /// window, and pauses the board so that it does not recur at once.
    fn run_background_job<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let mut has_lost_device = false;
        let result = self.attempt(|player| {
            work(player).inspect_err(|_| {
                has_lost_device = player
                    .document
                    .session
                    .timeline
                    .simulation()
                    .has_lost_its_device()
            })
        });
        self.outbox.mailbox.set_task_quietly(None);
        match result {
            Ok(value) => return Some(value),
            // A lost device needs no report here, because the repair has already made one.
            Err(error) if error.typed_cause() == Cause::Cancelled || has_lost_device => {}
            Err(error) => {
                self.transport.set_state(RunState::Paused);
                self.outbox.events.push(Event::Failed(error));
            }
        }
        None
    }

    /// Waits for any work that is still queued on the GPU.
    pub(super) fn wait_for_engine(&mut self) {
        self.run_background_job(|player| {
            player
                .transport
                .set_completion(&mut player.document.session, Completion::Wait)
        });
    }

    /// Tells the window of a job that may take long, so that it can show a progress bar.
    fn announce(&self, activity: &'static str, progress: &Progress) {
        progress.begin(0);
        self.outbox.announce(activity, progress, true);
    }

    /// Counts the population when that is due, and confirms an ending that the counts suggest.
    fn count(&mut self, progress: &Progress) -> Result<()> {
        let (session, clock) = (&mut self.document.session, &self.transport.clock);
        let (version, now) = (session.timeline.version(), clock.now());
        if !session.analysis.is_counting(&session.timeline)
            && self.counting.is_stale(version)
            && self.counting.is_rested(now)
        {
            self.counting.begin(version, now);
            session.analysis.request_count(&mut session.timeline)?;
        }
        if !session.analysis.take_count(&session.timeline) {
            return Ok(());
        }
        self.counting.finish(
            clock.now(),
            if self.transport.is_running() {
                RUNNING_PER_COUNTING
            } else {
                1
            },
        );
        if session.timeline.is_wrong() {
            return Ok(());
        }
        if session.analysis.suspects_cycle(&session.timeline) {
            self.announce("Confirming a repeat", progress);
            let session = &mut self.document.session;
            session
                .analysis
                .confirm_cycle(&session.timeline, progress)?;
        } else if session.analysis.suspects_escape(&session.timeline) {
            self.announce("Finding the lifespan", progress);
            let session = &mut self.document.session;
            session
                .analysis
                .look_for_escape(&mut session.timeline, progress)?;
        }
        Ok(())
    }

    /// Generates the board again with a new seed, unless that would lose work, and runs it.
    fn reseed(&mut self, progress: &Progress) -> Result<()> {
        self.announce("Generating", progress);
        let old_board = self.document.id;
        self.replace_board(|document| document.reseed(progress))?;
        if self.document.id != old_board {
            self.transport.set_state(RunState::Running);
        }
        Ok(())
    }

    /// Posts a frame if the window is waiting for one. If the view needs a run of its own, that is
    /// brought up to date first, and the view changes to density if that fails.
    fn draw(&mut self, progress: &Progress) -> Result<()> {
        if !self.frames.has_request_for(self.document.id) {
            return Ok(());
        }
        if self.document.session.is_view_behind() {
            self.announce("Preparing the view", progress);
            let session = &mut self.document.session;
            let found = catching(|| session.prepare_view(progress));
            if found
                .as_ref()
                .is_err_and(|error| error.kind() != ErrorKind::Cancelled)
            {
                session.set_view(View::Density);
            }
            found?;
        }
        if let Some(frame) = self
            .frames
            .draw(&mut self.document.session, &self.transport)?
        {
            self.outbox.post(self.status(), Some(frame));
        }
        Ok(())
    }
}
