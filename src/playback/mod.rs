//! A running board without a window: history, edits, live comparison, pacing, and the thread they run on.

mod death;
mod edit;
mod ending;
mod history;
mod looking;
mod pacing;
mod player;
mod protocol;
mod session;
mod shared;
#[cfg(test)]
mod tests;
mod verify;
mod worker;

pub(crate) use death::{Fate, LEGEND as DEATH_LEGEND};
pub(crate) use edit::{Edit, MAX_CLIPBOARD_CELLS};
pub(crate) use ending::Ending;
pub(crate) use history::Origin;
pub(crate) use looking::ImageExport;
pub(crate) use pacing::Speed;
pub(crate) use protocol::{AtEnd, Command, Event, Frame, FrameRequest, Status, Task};
pub(crate) use session::Session;
pub(crate) use shared::News;
pub(crate) use verify::{LiveMismatch, Verification};
pub(crate) use worker::Worker;
