//! Holds the window's state and its egui interface. The event loop is in `crate::window`, and the
//! *worker* thread, which runs the board, is in `crate::playback`.
//!
//! ```text
//!   keys, pointer --> input ---+                  +--> Effect: a request to the worker, the
//!                              +--> Action --> Model         clipboard, a file dialog, quitting
//!   clicks --------> widgets --+                  |
//!                       ^------- reads -----------+<-- WorkerUpdate
//! ```
//!
//! Widgets only read the [`Model`], and append [`Action`]s to a list. The model applies those and
//! queues [`Effect`]s, which the window carries out. All of this can therefore be tested without a
//! display.
//!
//! `interface` lays out each frame from `widgets`, and `input` looks keys up in `bindings`. `form`
//! holds the dialogs' fields, and `preferences` holds the settings that outlast a run. `gallery`
//! and `stamps` list built-in patterns, and `words` and `advice` supply text.

mod action;
mod advice;
mod bindings;
mod form;
mod gallery;
mod input;
mod interface;
mod model;
mod preferences;
mod stamps;
#[cfg(test)]
mod tests;
mod widgets;
mod words;

pub(crate) use action::{Action, Effect, Purpose};
pub(crate) use interface::{Interface, show_start};
pub(crate) use model::ambient::SOUP_SIZE as AMBIENT_SOUP_SIZE;
pub(crate) use model::layout::Layout;
pub(crate) use model::{Machine, Model};
pub(crate) use preferences::Preferences;
pub(crate) use widgets::camera_view::Scene;
pub(crate) use widgets::theme::apply_style;
pub(crate) use words::as_sentence;
