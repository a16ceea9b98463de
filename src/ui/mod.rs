//! The window's mind, without the window. Keys, pointer and panels make [`Action`]s; the [`Model`]
//! applies them and asks for [`Effect`]s, and does no I/O itself.

mod action;
mod advice;
mod bindings;
mod files;
mod form;
mod model;
mod requests;
mod stamps;
mod survey;
#[cfg(test)]
mod tests;
mod tools;
mod viewport;
mod widgets;

pub(crate) use action::{Action, Effect, Purpose};
pub(crate) use model::{Machine, Model, Settings};
pub(crate) use widgets::{Scene, show, show_start, style};
