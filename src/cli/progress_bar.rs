//! Shows progress bars on standard error, if that is a terminal. A thread of the bar's own polls
//! the `Progress` counter that the work updates, so the work never waits for the terminal.

use crate::count::rounded;
use crate::progress::Progress;
use indicatif::ProgressStyle;
use std::io::IsTerminal;
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// A guard that shows a bar until it is dropped. The bar appears only if the work takes long enough
/// to need one. Dropping the sender tells the drawing thread to finish.
pub(super) struct ProgressBar(Option<(mpsc::Sender<()>, std::thread::JoinHandle<()>)>);

impl ProgressBar {
    /// Shows a bar with the label `doing` and a rate in `unit`s a second, where `unit` is a
    /// singular noun. Without a `total`, it shows a spinner instead.
    pub fn show(
        doing: &'static str,
        unit: &'static str,
        total: Option<u128>,
        progress: &Progress,
    ) -> Self {
        Self::spawn(doing, Some(unit), total, progress)
    }

    /// Shows a bar with only a percentage. It is for work that tells `progress` its own total, in
    /// units that mean nothing to a user.
    pub fn show_share(doing: &'static str, progress: &Progress) -> Self {
        Self::spawn(doing, None, None, progress)
    }

    fn spawn(
        doing: &'static str,
        unit: Option<&'static str>,
        total: Option<u128>,
        progress: &Progress,
    ) -> Self {
        if !std::io::stderr().is_terminal() {
            return Self(None);
        }
        let (sender, finished) = mpsc::channel();
        let (progress, started) = (progress.clone(), Instant::now());
        let is_running_after = move |millis| {
            finished.recv_timeout(Duration::from_millis(millis))
                == Err(mpsc::RecvTimeoutError::Timeout)
        };
        let thread = std::thread::spawn(move || {
            if !is_running_after(400) {
                return;
            }
            let template = if total.is_some() || unit.is_none() {
                "{prefix} {bar:30} {percent:>3}%  {msg}"
            } else {
                "{prefix} {spinner} {elapsed}  {msg}"
            };
            let style = ProgressStyle::with_template(template).expect("a fixed template");
            let bar = indicatif::ProgressBar::new(1000)
                .with_style(style)
                .with_prefix(doing);
            while is_running_after(100) {
                let (done, seconds) = (progress.done(), started.elapsed().as_secs_f64());
                let share = total.map_or(progress.share().unwrap_or(0.0), |total| {
                    (done / total as f64).min(1.0)
                });
                let left = Duration::try_from_secs_f64(seconds / share - seconds)
                    .ok()
                    .filter(|left| left.as_secs() < 1 << 32);
                let left = left.map_or(String::new(), |left| {
                    format!(", {} left", indicatif::HumanDuration(left))
                });
                bar.set_position((share * 1000.0) as u64);
                bar.set_message(match unit {
                    Some(unit) if done > 0.0 => {
                        format!("{} {unit}s/s{left}", rounded(done / seconds))
                    }
                    _ => String::new(),
                });
            }
            bar.finish_and_clear();
        });
        Self(Some((sender, thread)))
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
