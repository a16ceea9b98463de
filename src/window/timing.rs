//! Records how long the window's frames take. `soupglass --json` reports the number of frames and
//! percentiles of their times when the window closes.

use std::collections::VecDeque;
use std::time::Instant;

/// The number of latest frames that the percentiles cover.
const KEPT: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct FrameTimes {
    /// The number of frames drawn since the first board appeared.
    pub count: u64,
    /// The durations of the latest frames, the newest first.
    milliseconds: VecDeque<f32>,
    /// The time at which the last frame ended, if the board was running then.
    previous: Option<Instant>,
}

impl FrameTimes {
    /// Records a frame that began at `started` and ends now. While the board runs, a frame is timed
    /// from the end of the one before. The idle time between frames of a paused board does not
    /// count.
    pub(super) fn record(&mut self, started: Instant, is_running: bool) {
        let now = Instant::now();
        let since =
            std::mem::replace(&mut self.previous, is_running.then_some(now)).unwrap_or(started);
        self.milliseconds.truncate(KEPT - 1);
        self.milliseconds
            .push_front((now - since).as_secs_f32() * 1e3);
        self.count += 1;
    }

    /// Returns a percentile, below 100, of the frame times in milliseconds, or `None` if there has
    /// been no frame.
    pub fn percentile(&self, percent: usize) -> Option<f64> {
        let mut sorted = Vec::from(self.milliseconds.clone());
        sorted.sort_by(f32::total_cmp);
        sorted
            .get(sorted.len() * percent / 100)
            .map(|&milliseconds| (f64::from(milliseconds) * 1e3).round() / 1e3)
    }
}
