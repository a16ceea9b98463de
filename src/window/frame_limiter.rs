//! Holds the window's frame rate to the monitor's refresh rate. The window sleeps until a frame is
//! due, so that presenting the frame need not wait for vsync.

use std::time::{Duration, Instant};

/// The refresh rate that is assumed where the monitor does not report one.
const USUAL_MILLIHERTZ: u32 = 60_000;

/// A schedule that spaces frames one refresh of the monitor apart.
pub(super) struct FrameLimiter {
    interval: Duration,
    next_frame: Instant,
}

impl FrameLimiter {
    pub fn new(now: Instant) -> Self {
        Self {
            interval: interval_at(None),
            next_frame: now,
        }
    }

    pub fn set_refresh_rate(&mut self, millihertz: Option<u32>) {
        self.interval = interval_at(millihertz);
    }

    /// Returns the earliest time at which the next frame should start.
    pub fn next_frame(&self) -> Instant {
        self.next_frame
    }

    /// Notes that a frame starts at `now`, and schedules the next. A frame that starts a little
    /// late does not delay the next one, so a coarse timer does not lower the rate.
    pub fn begin_frame(&mut self, now: Instant) {
        self.next_frame =
            (self.next_frame + self.interval).clamp(now + self.interval / 2, now + self.interval);
    }
}

/// Returns the time between two refreshes. A rate of zero counts as unknown.
fn interval_at(millihertz: Option<u32>) -> Duration {
    Duration::from_secs(1000)
        / millihertz
            .filter(|&rate| rate > 0)
            .unwrap_or(USUAL_MILLIHERTZ)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_keep_the_refresh_rate_although_the_timer_is_late() {
        for (millihertz, frames_in_ten_seconds) in
            [(Some(144_000), 1440), (Some(0), 600), (None, 600)]
        {
            let start = Instant::now();
            let (mut limiter, mut frames) = (FrameLimiter::new(start), 0u32);
            limiter.set_refresh_rate(millihertz);
            while limiter.next_frame() < start + Duration::from_secs(10) {
                limiter.begin_frame(limiter.next_frame() + Duration::from_millis(2));
                frames += 1;
            }
            assert!(
                frames.abs_diff(frames_in_ten_seconds) <= 1,
                "{frames} frames at {millihertz:?}"
            );
        }
    }
}
