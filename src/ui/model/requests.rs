//! The model's way out: requests to the worker, and effects for the window to carry out.
//!
//! A request is remembered until the worker reports its end, so that the model knows what the
//! status does not show yet, and what has to follow.

use crate::playback::{BoardId, Class, Command, Consent, Request, RequestId, Task};
use crate::progress::Progress;
use crate::ui::action::Effect;

/// Something that ends the board which is showing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DeferredAction {
    Quit,
    Retry(Intent),
}

/// A request before it is sent, or after it has been refused and waits for an answer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Intent {
    pub board: BoardId,
    pub command: Command,
    pub consent: Consent,
    /// What follows if it is done. If it fails or is cancelled, nothing does.
    pub then: Option<Box<DeferredAction>>,
}

impl Intent {
    pub fn losing_work(self) -> Self {
        Self {
            consent: Consent {
                to_lose_work: true,
                ..self.consent
            },
            ..self
        }
    }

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

pub(crate) struct Pending {
    id: RequestId,
    pub progress: Progress,
    pub intent: Intent,
}

#[derive(Default)]
pub(crate) struct Requests {
    /// In the order in which they are served.
    pending: Vec<Pending>,
    last_id: RequestId,
    /// The board that is showing, which new requests name.
    pub board: BoardId,
    /// The effects that the window has not carried out yet.
    pub effects: Vec<Effect>,
    /// What the worker is doing now.
    pub task: Option<Task>,
    /// Whether the task has gone on for long enough to be shown.
    pub shows_task: bool,
}

fn is_save(command: &Command) -> bool {
    matches!(command, Command::Save(_))
}

fn may_change_edits(command: &Command) -> bool {
    matches!(command.class(), Class::Change | Class::UndoOrRedo)
}

impl Requests {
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

    /// Cancels all but saves, and with `keeps_edits` edits, because the window is closing.
    pub fn cancel_for_closing(&self, keeps_edits: bool) {
        self.cancel(|command| !(is_save(command) || keeps_edits && may_change_edits(command)));
    }

    pub fn may_change_edits(&self) -> bool {
        self.pending
            .iter()
            .any(|pending| may_change_edits(&pending.intent.command))
    }

    /// Returns what `pick` finds in the last pending command in which it finds anything. A toggle
    /// must start from that, because the status does not show it yet.
    pub fn latest<T>(&self, pick: impl Fn(&Command) -> Option<T>) -> Option<T> {
        let mut live = self
            .pending
            .iter()
            .rev()
            .filter(|pending| !pending.progress.is_cancelled());
        live.find_map(|pending| pick(&pending.intent.command))
    }

    /// Returns the progress of the last pending command that `is_chosen`, unless that is cancelled.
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

    pub fn is_saving(&self) -> bool {
        self.pending
            .iter()
            .any(|pending| is_save(&pending.intent.command))
    }

    /// Has `deferred` follow the last save, if no edit comes after that. Otherwise, hands it back.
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

    /// Returns whether there were any to cancel.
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
