//! Queues the model's output: requests to the *worker*, which is the thread that runs the board,
//! and other `Effect`s for the window to carry out.
//!
//! A request is *pending* until the worker reports its end. The model remembers it until then, so
//! that it knows what the worker's status does not show yet, and what must follow the request.

use crate::playback::{BoardId, Class, Command, Consent, Request, RequestId, Task};
use crate::progress::Progress;
use crate::ui::action::Effect;

/// An action that leaves the present board, and so may have to wait until that is saved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DeferredAction {
    Quit,
    /// Sends again a request that the worker refused because it would lose work.
    Retry(Intent),
}

/// A request that has no id yet, in the form in which it can be sent, or sent again after the
/// worker has refused it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Intent {
    /// The board that the user saw when asking.
    pub board: BoardId,
    pub command: Command,
    /// The losses that the user has agreed to.
    pub consent: Consent,
    /// The action that follows if the request succeeds. It is dropped if the request fails or is
    /// cancelled.
    pub then: Option<Box<DeferredAction>>,
}

impl Intent {
    /// Adds the user's consent to lose edits, a long run or a file's contents.
    pub fn losing_work(self) -> Self {
        Self {
            consent: Consent {
                to_lose_work: true,
                ..self.consent
            },
            ..self
        }
    }

    /// Adds the user's consent to leave out part of a pattern that is being read.
    pub fn leaving_out(self) -> Self {
        Self {
            consent: Consent {
                to_leave_out: true,
                ..self.consent
            },
            ..self
        }
    }
}

/// A request that has been sent and has not ended yet.
pub(crate) struct Pending {
    id: RequestId,
    pub progress: Progress,
    pub intent: Intent,
}

#[derive(Default)]
pub(crate) struct Requests {
    /// The pending requests, in the order in which the worker serves them.
    pending: Vec<Pending>,
    last_id: RequestId,
    /// The board that is showing, which new requests name.
    pub board: BoardId,
    /// The effects that the window has not carried out yet.
    pub effects: Vec<Effect>,
    /// The task that the worker is busy with.
    pub task: Option<Task>,
    /// Whether the task has gone on for long enough to show a progress bar.
    pub shows_task: bool,
}

fn is_save(command: &Command) -> bool {
    matches!(command, Command::Save(_))
}

fn may_change_edits(command: &Command) -> bool {
    matches!(command.class(), Class::Change | Class::UndoOrRedo)
}

impl Requests {
    /// Returns an intent for the board that is showing, with no consent and nothing to follow.
    pub fn intent(&self, command: Command) -> Intent {
        Intent {
            board: self.board,
            command,
            consent: Consent::default(),
            then: None,
        }
    }

    /// Asks the worker to do something to the board that is showing.
    pub fn send(&mut self, command: Command) {
        self.submit(self.intent(command));
    }

    /// Queues `intent` as a request, and remembers it as pending.
    pub fn submit(&mut self, intent: Intent) {
        self.last_id.0 += 1;
        let (id, progress) = (self.last_id, Progress::default());
        let Intent {
            board,
            command,
            consent,
            ..
        } = intent.clone();
        self.effects.push(Effect::Request(Request {
            id,
            board,
            command,
            consent,
            progress: progress.clone(),
        }));
        self.pending.push(Pending {
            id,
            progress,
            intent,
        });
    }

    /// Forgets a request whose end the worker has reported, and returns it.
    pub fn finish(&mut self, id: RequestId) -> Pending {
        let index = self.pending.iter().position(|pending| pending.id == id);
        self.pending.remove(index.expect("each request ends once"))
    }

    /// Cancels the pending requests because the window is closing. Saves are spared, and so are
    /// edits if `keeps_edits` is set.
    pub fn cancel_for_closing(&self, keeps_edits: bool) {
        self.cancel(|command| !(is_save(command) || keeps_edits && may_change_edits(command)));
    }

    /// Returns whether a pending request may make, undo or redo an edit.
    pub fn may_change_edits(&self) -> bool {
        self.is_pending(may_change_edits)
    }

    /// Returns the first value that `pick` finds in the pending commands, searching from the newest
    /// and skipping cancelled ones. A toggle must start from that value, because the worker's
    /// status does not show it yet.
    pub fn latest<T>(&self, pick: impl Fn(&Command) -> Option<T>) -> Option<T> {
        let mut live = self
            .pending
            .iter()
            .rev()
            .filter(|pending| !pending.progress.is_cancelled());
        live.find_map(|pending| pick(&pending.intent.command))
    }

    /// Returns the progress of the newest pending request that `is_chosen` accepts and that has not
    /// been cancelled.
    pub fn progress_of(&self, is_chosen: impl Fn(&Command) -> bool) -> Option<&Progress> {
        let chosen = self
            .pending
            .iter()
            .rev()
            .filter(|pending| is_chosen(&pending.intent.command));
        chosen
            .map(|pending| &pending.progress)
            .find(|progress| !progress.is_cancelled())
    }

    /// Returns whether a request that `is_chosen` accepts has not ended, even if it has been cancelled.
    pub fn is_pending(&self, is_chosen: impl Fn(&Command) -> bool) -> bool {
        (self.pending.iter()).any(|pending| is_chosen(&pending.intent.command))
    }

    pub fn is_saving(&self) -> bool {
        self.is_pending(is_save)
    }

    /// Makes `deferred` follow the last pending save. It returns `deferred` instead if no save is
    /// pending, or if an edit comes after that save.
    pub fn follow_last_save(&mut self, deferred: DeferredAction) -> Option<DeferredAction> {
        let is_relevant = |pending: &&mut Pending| {
            is_save(&pending.intent.command) || may_change_edits(&pending.intent.command)
        };
        match self.pending.iter_mut().rfind(is_relevant) {
            Some(pending) if is_save(&pending.intent.command) => {
                pending.intent.then = Some(Box::new(deferred));
                None
            }
            _ => Some(deferred),
        }
    }

    /// Cancels the pending requests that `is_chosen` accepts. Returns whether any of them was not
    /// cancelled already.
    pub fn cancel(&self, is_chosen: impl Fn(&Command) -> bool) -> bool {
        let mut has_cancelled = false;
        for pending in self
            .pending
            .iter()
            .filter(|pending| is_chosen(&pending.intent.command))
        {
            has_cancelled |= !pending.progress.is_cancelled();
            pending.progress.cancel();
        }
        has_cancelled
    }
}
