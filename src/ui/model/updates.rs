//! Applies the reports of the *worker*, which is the thread that runs the board, to the window's
//! state. A report can hold a new `Status` (facts about the board), a `Frame` (pictures of it), and
//! events such as the end of a request.

use super::Model;
use super::census::is_census;
use super::dialogs::{LossyRead, Question};
use super::requests::{DeferredAction, Intent, Pending};
use super::viewport::Viewport;
use crate::Error;
use crate::board::{Rect, State};
use crate::error::Cause;
use crate::playback::{Command, Event, Frame, Outcome, Reply, RequestId, Status, WorkerUpdate};
use crate::ui::action::{Effect, Tab};
use crate::ui::advice::with_advice;

impl Model {
    /// Applies one report of the worker. A frame of any board but the present one is dropped.
    pub fn handle_update(
        &mut self,
        WorkerUpdate {
            status,
            frame,
            events,
            task,
        }: WorkerUpdate,
    ) {
        self.requests.shows_task &= task.is_some();
        self.requests.task = task;
        let has_news = status.is_some();
        if let Some(status) = status {
            self.handle_status(status);
        }
        if let Some(frame) = frame.filter(|frame| frame.board == self.status.board) {
            self.frame = frame;
        }
        if has_news {
            let body = self.frame.body.unwrap_or(self.status.extent);
            self.viewport.keep_in_sight(body, self.status.is_running);
        }
        self.census_actions().keep_following();
        self.search_actions().fly_to_sighting();
        for event in events {
            match event {
                Event::Finished(id, outcome) => self.finish_request(id, outcome),
                Event::OpenAgain(path) => self.requests.send(Command::Open(path)),
                Event::Searched(report) => self.search.note_report(report),
                Event::Notice(text) => self.messages.notify(text),
                Event::Failed(error) => self.messages.show_error(with_advice(error)),
            }
        }
        self.yield_to_dialog();
    }

    /// Stores a new status and reacts to what has changed. A new board resets the camera, the
    /// census and the selection.
    fn handle_status(&mut self, status: Status) {
        let old = std::mem::replace(&mut self.status, status);
        let status = &self.status;
        if status.board != old.board {
            self.viewport = Viewport::new(status.extent, status.size.is_some(), self.viewport.size);
            // If the new board has the same size, the old picture shows until a new one comes.
            let Frame {
                board, mut panes, ..
            } = std::mem::take(&mut self.frame);
            panes.retain(|_| status.size.is_some() && status.size == old.size);
            (self.frame.board, self.frame.panes) = (board, panes);
            self.requests.board = status.board;
            self.requests.cancel(is_census);
            self.census.replace(None);
            self.tools.selection = None;
            self.tools.cancel_gesture();
            self.messages.0.retain(|message| !message.is_error);
        }
        if let Some((path, _)) = status.file.as_ref().filter(|_| status.file != old.file) {
            self.preferences.note_file(path);
        }
        if status.compare.kind() != old.compare.kind() {
            self.compare.difference_index = 0;
        }
        if status.compare.race().is_some() && old.compare.race().is_none() {
            self.layout.tab = Tab::Compare;
        }
        if !status.rule.has_state(self.tools.paint) {
            self.tools.paint = State::Alive;
        }
        if let (Some(mismatch), None) = (&status.mismatch, &old.mismatch) {
            let first = mismatch.finding.excerpts.difference;
            self.viewport.fly_to(Rect::cell(first.x, first.y));
        }
    }

    fn finish_request(&mut self, id: RequestId, outcome: Outcome) {
        let Pending {
            intent, progress, ..
        } = self.requests.finish(id);
        if let (Command::Rearrange { area, .. }, Outcome::Failed(_) | Outcome::Cancelled) =
            (&intent.command, &outcome)
        {
            // The cells have stayed where they were, so the selection goes back to them.
            self.tools.selection = self.tools.selection.map(|_| *area);
        }
        match outcome {
            // A census can finish just before it is cancelled, and may then be of another board.
            Outcome::Done(Reply::Census(_)) if progress.is_cancelled() => {}
            Outcome::Done(reply) => self.handle_reply(intent, reply),
            Outcome::Failed(error) => self.handle_failure(intent, error),
            Outcome::Cancelled if matches!(intent.command, Command::Save(_)) => {
                self.messages.notify("the board was not saved")
            }
            Outcome::Cancelled => {}
        }
    }

    /// Uses the result of a request that has succeeded, and starts any action that waited for it.
    fn handle_reply(&mut self, intent: Intent, reply: Reply) {
        if let Command::OpenSoup(_, soup, goal) = &intent.command {
            let sighting = match &reply {
                Reply::Sighting(sighting) => Some(sighting.clone()),
                _ => None,
            };
            self.search_actions()
                .note_open_soup(soup.clone(), goal.clone(), sighting);
        }
        match reply {
            Reply::Nothing | Reply::Sighting(_) => {}
            Reply::Copied(text) => {
                let cut = match intent.command {
                    Command::Copy { cut, .. } => cut,
                    _ => None,
                };
                self.requests.effects.push(Effect::SetClipboard(text, cut));
            }
            Reply::Fit(area) => {
                self.preferences.has_zoomed = true;
                self.viewport.fit(area);
            }
            Reply::Preview(picture) => self.export.preview = Some(picture),
            Reply::FlyTo(area) => self.viewport.fly_to(area),
            // The selection shrinks to the cells, unless the user has already done more with it.
            Reply::Stepped(bounds) => {
                let is_last = self
                    .requests
                    .progress_of(|command| matches!(command, Command::Rearrange { .. }))
                    .is_none();
                if is_last
                    && self
                        .tools
                        .selection
                        .is_some_and(|area| area.contains(bounds))
                {
                    self.tools.selection = Some(bounds);
                }
            }
            Reply::Motion(regions) => {
                if let Some(ambient) = &mut self.ambient {
                    ambient.note_motion(regions);
                }
            }
            Reply::Census(census) => self.census.replace(Some(census)),
            Reply::Swept(scaling) => {
                self.compare.scaling = Some(scaling);
                // The chart must not replace an open question, which may be about losing work. The
                // side panel still offers the chart.
                self.dialogs.question.get_or_insert(Question::Chart);
            }
        }
        if let Command::Recover(backup) = &intent.command {
            self.dialogs.backups.retain(|offered| offered != backup);
        }
        if let Some(deferred) = intent.then {
            self.files().run_deferred(*deferred);
        }
    }

    /// Shows the error or, if the worker has only refused to lose something, asks for consent.
    fn handle_failure(&mut self, intent: Intent, error: Error) {
        let reason = error.to_string();
        self.dialogs.question = Some(match error.typed_cause() {
            Cause::WouldDropEdits => Question::SaveFirst(DeferredAction::Retry(intent)),
            Cause::WouldDropLongRun => Question::DropRun(reason, intent),
            Cause::WouldReplaceFile => Question::ReplaceFile(reason, intent),
            Cause::WouldLeaveOut => Question::LeaveOut(reason, LossyRead::Open(intent)),
            _ => return self.messages.show_error(with_advice(error)),
        });
    }
}
