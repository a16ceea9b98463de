//! Keeps the notices and errors that are shown over the board for a few seconds. The other parts of
//! the model add them, and `widgets/overlays.rs` draws them.

use crate::ui::words::as_sentence;

const MAX_MESSAGES: usize = 3;
const MAX_CHARACTERS: usize = 600;
const NOTICE_SECONDS: f64 = 5.0;
const ERROR_SECONDS: f64 = 14.0;

pub(crate) struct Message {
    pub text: String,
    pub is_error: bool,
    /// The time on egui's clock at which the message is removed. It is set when the message is
    /// first shown.
    expires: Option<f64>,
}

/// The messages that are showing, with the oldest first.
#[derive(Default)]
pub(crate) struct Messages(pub Vec<Message>);

impl Messages {
    pub fn notify(&mut self, text: impl ToString) {
        self.push(&text.to_string(), false);
    }

    pub fn show_error(&mut self, text: impl ToString) {
        self.push(&text.to_string(), true);
    }

    /// Adds a message, which replaces any with the same text. The oldest goes if there are too
    /// many.
    fn push(&mut self, text: &str, is_error: bool) {
        let text = as_sentence(&text.chars().take(MAX_CHARACTERS).collect::<String>());
        self.0.retain(|message| message.text != text);
        self.0
            .drain(..self.0.len().saturating_sub(MAX_MESSAGES - 1));
        self.0.push(Message {
            text,
            is_error,
            expires: None,
        });
    }

    /// Removes the messages whose time is up, and returns the seconds until the next one expires.
    pub fn expire(&mut self, now: f64) -> Option<f64> {
        let lifetime = |is_error: bool| {
            if is_error {
                ERROR_SECONDS
            } else {
                NOTICE_SECONDS
            }
        };
        self.0.retain_mut(|message| {
            *message
                .expires
                .get_or_insert(now + lifetime(message.is_error))
                > now
        });
        self.0
            .iter()
            .filter_map(|message| Some(message.expires? - now))
            .reduce(f64::min)
    }
}
