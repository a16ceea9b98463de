//! The window's state and interface, without the window itself.
//!
//! ```text
//!   keys, pointer --> input ---+                  +--> Effect: a request to the worker, the
//!                              +--> Action --> Model         clipboard, a file dialog, quitting
//!   clicks --------> widgets --+                  |
//!                       ^------- reads -----------+<-- WorkerUpdate
//! ```
//!
//! Widgets only read the [`Model`], and append [`Action`]s to a list. The model applies those and
//! asks for [`Effect`]s, which the window carries out. So all of this is tested without a display.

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
pub(crate) use model::layout::Layout;
pub(crate) use model::{Machine, Model};
pub(crate) use preferences::Preferences;
pub(crate) use widgets::camera_view::Scene;
pub(crate) use widgets::style::apply_style;
