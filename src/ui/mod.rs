//! The window's mind, without the window. Keys, pointer and panels make [`Action`]s; the [`Model`]
//! applies them and asks for [`Effect`]s, and does no I/O itself.

mod action;
mod advice;
mod bindings;
mod census;
mod comparing;
mod editing;
mod export;
mod files;
mod form;
mod gallery;
mod model;
mod preferences;
mod requests;
mod stamps;
#[cfg(test)]
mod tests;
mod tools;
mod viewport;
mod widgets;
mod words;

pub(crate) use action::{Action, Effect, Purpose};
pub(crate) use model::{Machine, Model, Settings};
pub(crate) use preferences::Preferences;
pub(crate) use widgets::{Scene, show, show_start, style};
