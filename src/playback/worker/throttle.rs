//! Side jobs that are redone when the board changes, but within a share of the time while it runs.

use std::time::Instant;

#[derive(Default)]
pub(super) struct Throttle {
    /// The timeline's version when the job was last begun.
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

    /// Must be called before the job, so that one which fails is not tried again until the board changes.
    pub fn begin(&mut self, version: u64, now: Instant) {
        self.give_up(version);
        self.started = Some(now);
    }

    /// Leaves the job undone until the board changes.
    pub fn give_up(&mut self, version: u64) {
        self.version = Some(version);
    }

    /// Unless it is to rest for longer already.
    pub fn rest_until(&mut self, time: Instant) {
        self.rests_until = self.rests_until.max(Some(time));
    }

    /// Rests `rest_per_work` times as long as the job took.
    pub fn finish(&mut self, now: Instant, rest_per_work: u32) {
        self.rests_until = self
            .started
            .map(|started| now + (now - started) * rest_per_work);
    }
}
