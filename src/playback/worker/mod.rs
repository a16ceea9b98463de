//! Implements the *worker*, which is the thread that serves the window's requests, so that the
//! window never waits for an engine. `protocol` defines the messages between the two.
//!
//! ```text
//!   window --- Request ---> thread ---> Player --+--> Document     the board, its file and history
//!     ^                                   |      +--> Transport    running, pausing and speed
//!     |                                   v      +--> FrameServer  the pictures for the window
//!     +---- WorkerUpdate <-- Mailbox <-- Outbox
//! ```
//!
//! `thread` passes each request to the `player`, whose results go back through `outbox` and
//! `mailbox`. `transport` runs the board at the rate that `pacing` sets. `frame_server` draws it,
//! and `throttle` limits the time that drawing and counting take from running.

mod frame_server;
pub(super) mod mailbox;
mod outbox;
pub(super) mod pacing;
pub(super) mod player;
pub(super) mod protocol;
pub(super) mod thread;
mod throttle;
mod transport;
