//! Lets long-running work report its progress, and lets the thread that waits for it cancel it. The
//! work polls for cancellation by calling `Progress::check`.

use crate::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// A handle to a cancellation flag and a progress counter. Clones share both.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    cancelled: Arc<AtomicBool>,
    counts: Arc<Counts>,
}

/// The units of work that are done and that are expected, each stored as the bits of an `f64`.
/// Generations can pass 2^64, and a progress bar needs no more precision.
#[derive(Debug, Default)]
struct Counts {
    done: AtomicU64,
    /// The units in the whole stage, or 0 if that is not known.
    total: AtomicU64,
}

impl Progress {
    /// Returns a handle that shares this one's cancellation flag but has its own counter. It is for
    /// nested work that counts in other units.
    pub fn uncounted(&self) -> Self {
        Self {
            cancelled: self.cancelled.clone(),
            counts: Arc::default(),
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Returns an error if the work has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::cancelled())
        } else {
            Ok(())
        }
    }

    /// Starts to count a stage of `total` units. A `total` of 0 means that it is not known.
    pub fn begin(&self, total: u128) {
        self.counts.done.store(0, Relaxed);
        self.counts.total.store((total as f64).to_bits(), Relaxed);
    }

    /// Counts finished units of work, such as generations or bytes.
    pub fn add(&self, units: u128) {
        self.counts.done.update(Relaxed, Relaxed, |bits| {
            (f64::from_bits(bits) + units as f64).to_bits()
        });
    }

    pub fn done(&self) -> f64 {
        f64::from_bits(self.counts.done.load(Relaxed))
    }

    /// Returns the fraction of the stage that is done, from 0 to 1, if its total is known.
    pub fn share(&self) -> Option<f64> {
        let total = f64::from_bits(self.counts.total.load(Relaxed));
        (total > 0.0).then(|| (self.done() / total).min(1.0))
    }
}

/// Two handles are equal if they share a cancellation flag.
impl PartialEq for Progress {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cancelled, &other.cancelled)
    }
}
