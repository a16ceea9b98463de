//! The thread that serves the window's requests, so that the window never waits for an engine.
//!
//! ```text
//!   window --- Request ---> thread ---> Player --+--> Document     the board, its file and history
//!     ^                                   |      +--> Transport    running, pausing and speed
//!     |                                   v      +--> FrameServer  the pictures that the window wants
//!     +---- WorkerUpdate <-- Mailbox <-- Outbox
//! ```

mod frame_server;
pub(super) mod mailbox;
mod outbox;
pub(super) mod pacing;
pub(super) mod player;
pub(super) mod protocol;
pub(super) mod thread;
mod throttle;
mod transport;
