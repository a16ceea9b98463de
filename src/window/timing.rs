//! How long frames take.

use std::collections::VecDeque;
use std::time::Instant;

/// The percentiles are of this many frames, the latest.
const KEPT: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct FrameTimes {
    pub count: u64,
    milliseconds: VecDeque<f32>,
    /// When the last frame ended, if the board was running then.
    previous: Option<Instant>,
}

impl FrameTimes {
    /// While the board runs, a frame lasts from the end of the one before. Rests between frames of
    /// a paused board do not count.
    pub(super) fn record(&mut self, started: Instant, is_running: bool) {
        let now = Instant::now();
        let since =
            std::mem::replace(&mut self.previous, is_running.then_some(now)).unwrap_or(started);
        self.milliseconds.truncate(KEPT - 1);
        self.milliseconds
            .push_front((now - since).as_secs_f32() * 1e3);
        self.count += 1;
    }

    pub fn percentile(&self, percent: usize) -> Option<f64> {
        let mut sorted = Vec::from(self.milliseconds.clone());
        sorted.sort_by(f32::total_cmp);
        sorted
            .get(sorted.len() * percent / 100)
            .map(|&milliseconds| (f64::from(milliseconds) * 1e3).round() / 1e3)
    }
}
