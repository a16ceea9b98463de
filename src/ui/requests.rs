//! The requests that the worker has not yet finished, and what follows when it does.

use super::action::Effect;
use super::advice::with_advice;
use super::files::{DeferredAction, LossyRead, Question};
use super::model::Model;
use crate::Error;
use crate::error::Cause;
use crate::playback::{BoardId, Class, Command, Consent, Outcome, Reply, Request, RequestId};
use crate::progress::Progress;

/// A request before it is sent, or after it has been refused and waits for an answer.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Intent {
    pub board: BoardId,
    pub command: Command,
    pub consent: Consent,
    /// What follows if it is done. If it fails or is cancelled, nothing does.
    pub then: Option<Box<DeferredAction>>,
}

impl Intent {
    pub fn losing_work(self) -> Self {
        Self { consent: Consent { to_lose_work: true, ..self.consent }, ..self }
    }

    pub fn leaving_out(self) -> Self {
        Self { consent: Consent { to_leave_out: true, ..self.consent }, ..self }
    }
}

struct Pending {
    id: RequestId,
    progress: Progress,
    intent: Intent,
}

#[derive(Default)]
pub(super) struct Requests {
    /// In the order in which they are served.
    pending: Vec<Pending>,
    last_id: RequestId,
}

fn is_save(command: &Command) -> bool {
    matches!(command, Command::Save(_))
}

fn may_change_edits(command: &Command) -> bool {
    matches!(command.class(), Class::Change | Class::UndoOrRedo)
}

impl Requests {
    pub fn may_change_edits(&self) -> bool {
        self.pending.iter().any(|pending| may_change_edits(&pending.intent.command))
    }

    /// Returns what `pick` finds in the last pending command in which it finds anything. A toggle
    /// must start from that, because the status does not show it yet.
    pub fn latest<T>(&self, pick: impl Fn(&Command) -> Option<T>) -> Option<T> {
        let mut live = self.pending.iter().rev().filter(|pending| !pending.progress.is_cancelled());
        live.find_map(|pending| pick(&pending.intent.command))
    }

    pub fn is_previewing(&self) -> bool {
        self.pending.iter().any(|pending| matches!(pending.intent.command, Command::Preview(_)))
    }

    pub fn is_saving(&self) -> bool {
        self.pending.iter().any(|pending| is_save(&pending.intent.command))
    }

    /// Has `deferred` follow the last save, if no edit comes after that. Otherwise, hands it back.
    pub fn follow_last_save(&mut self, deferred: DeferredAction) -> Option<DeferredAction> {
        let is_relevant =
            |pending: &&mut Pending| is_save(&pending.intent.command) || may_change_edits(&pending.intent.command);
        match self.pending.iter_mut().rfind(is_relevant) {
            Some(pending) if is_save(&pending.intent.command) => {
                pending.intent.then = Some(Box::new(deferred));
                None
            }
            _ => Some(deferred),
        }
    }

    /// Returns whether there were any to cancel.
    pub fn cancel(&self, is_chosen: impl Fn(&Command) -> bool) -> bool {
        let mut has_cancelled = false;
        for pending in self.pending.iter().filter(|pending| is_chosen(&pending.intent.command)) {
            has_cancelled |= !pending.progress.is_cancelled();
            pending.progress.cancel();
        }
        has_cancelled
    }
}

impl Model {
    pub(super) fn intent(&self, command: Command) -> Intent {
        Intent { board: self.status.board, command, consent: Consent::default(), then: None }
    }

    /// Asks the worker to do something to the board that is showing.
    pub(super) fn send(&mut self, command: Command) {
        self.submit(self.intent(command));
    }

    pub(super) fn submit(&mut self, intent: Intent) {
        let id = RequestId(self.requests.last_id.0 + 1);
        self.requests.last_id = id;
        let (Intent { board, command, consent, .. }, progress) = (intent.clone(), Progress::default());
        self.effects.push(Effect::Request(Request { id, board, command, consent, progress: progress.clone() }));
        self.requests.pending.push(Pending { id, progress, intent });
    }

    /// The window is closing: only saves still matter, and with `keeps_edits`, edits.
    pub fn cancel_for_closing(&self, keeps_edits: bool) {
        self.requests.cancel(|command| !(is_save(command) || keeps_edits && may_change_edits(command)));
    }

    pub(super) fn finish_request(&mut self, id: RequestId, outcome: Outcome) {
        let Pending { id: oldest, intent, .. } = self.requests.pending.remove(0);
        assert_eq!(id, oldest, "requests end in order, and once");
        if let (Command::Census(counting), Outcome::Failed(_) | Outcome::Cancelled) = (&intent.command, &outcome) {
            self.hear_census(counting, Err(Error::cancelled()));
        }
        if let (Command::Rearrange { area, .. }, Outcome::Failed(_) | Outcome::Cancelled) = (&intent.command, &outcome)
        {
            // The cells have stayed where they were, so the selection goes back to them.
            self.tools.selection = self.tools.selection.map(|_| *area);
        }
        match outcome {
            Outcome::Done(reply) => self.succeed(intent, reply),
            Outcome::Failed(error) => self.fail(intent, error),
            Outcome::Cancelled if is_save(&intent.command) => self.notify("the board was not saved", false),
            Outcome::Cancelled => {}
        }
    }

    fn succeed(&mut self, intent: Intent, reply: Reply) {
        match reply {
            Reply::Nothing => {}
            Reply::Copied(text) => self.effects.push(Effect::SetClipboard(text)),
            Reply::Fit(area) => {
                self.preferences.has_zoomed = true;
                self.viewport.fit(area);
            }
            Reply::Preview(picture) => self.export.preview = Some(picture),
            Reply::FlyTo(area) => self.viewport.fly_to(area),
            Reply::Swept(scaling) => {
                self.scaling = Some(scaling);
                // A question about work at stake comes first; the panel offers the chart.
                if self.question.is_none() {
                    self.ask(Question::Chart);
                }
            }
        }
        if let Command::Recover(backup) = &intent.command {
            self.backups.retain(|offered| offered != backup);
        }
        if let Some(deferred) = intent.then {
            self.leave(*deferred);
        }
    }

    fn fail(&mut self, intent: Intent, error: Error) {
        let reason = error.to_string();
        match error.typed_cause() {
            Cause::WouldDropEdits => self.ask(Question::SaveFirst(DeferredAction::Retry(intent))),
            Cause::WouldDropLongRun => self.ask(Question::DropRun(reason, intent)),
            Cause::WouldReplaceFile => self.ask(Question::ReplaceFile(reason, intent)),
            Cause::WouldLeaveOut => self.ask(Question::LeaveOut(reason, LossyRead::Open(intent))),
            _ => self.notify(with_advice(error), true),
        }
    }
}
