//! Limits how often the worker thread repeats a side job, such as counting or drawing the board. A
//! job is *stale* when the board has changed since the job last began, which is told by a *version*
//! number that grows with each change. After each run, the job *rests* for a multiple of the time
//! that it took, so that it takes only a fixed share of the time from a running board.

use std::time::Instant;

/// The schedule of one side job.
#[derive(Default)]
pub(super) struct Throttle {
    /// The board's version when the job was last begun or given up.
    version: Option<u64>,
    started: Option<Instant>,
    rests_until: Option<Instant>,
}

impl Throttle {
    pub fn is_stale(&self, version: u64) -> bool {
        self.version != Some(version)
    }

    pub fn is_rested(&self, now: Instant) -> bool {
        self.rests_until.is_none_or(|time| now >= time)
    }

    /// Notes that the job is starting. Call this before the job, so that a job that fails is not
    /// tried again until the board changes.
    pub fn begin(&mut self, version: u64, now: Instant) {
        self.give_up(version);
        self.started = Some(now);
    }

    /// Leaves the job undone until the board changes.
    pub fn give_up(&mut self, version: u64) {
        self.version = Some(version);
    }

    /// Makes the job rest until `time`, unless it is already to rest for longer.
    pub fn rest_until(&mut self, time: Instant) {
        self.rests_until = self.rests_until.max(Some(time));
    }

    /// Notes that the job has ended, and makes it rest `rest_per_work` times as long as it took.
    pub fn finish(&mut self, now: Instant, rest_per_work: u32) {
        self.rests_until = self
            .started
            .map(|started| now + (now - started) * rest_per_work);
    }
}
