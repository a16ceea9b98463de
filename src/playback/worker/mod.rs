//! The thread that serves the window's requests, so that the window never waits for an engine.

pub(super) mod mailbox;
pub(super) mod pacing;
pub(super) mod player;
pub(super) mod protocol;
pub(super) mod thread;
