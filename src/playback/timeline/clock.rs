//! Provides the time from a source that a test can replace. The code in `playback` times its work
//! and paces the board with a [`Clock`], so that tests can check that without waiting.

use std::sync::Arc;
use std::time::{Duration, Instant};

/// A function that returns the current time. Outside tests, it is [`Instant::now`].
#[derive(Clone)]
pub(crate) struct Clock(Arc<dyn Fn() -> Instant + Send + Sync>);

impl Clock {
    pub fn new(now: impl Fn() -> Instant + Send + Sync + 'static) -> Self {
        Self(Arc::new(now))
    }

    pub fn now(&self) -> Instant {
        (self.0)()
    }

    pub fn since(&self, earlier: Instant) -> Duration {
        self.now() - earlier
    }
}
