//! Progress and cancellation, shared between long work and whoever waits for it.

use crate::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Clones share their state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    cancelled: Arc<AtomicBool>,
    counts: Arc<Counts>,
}

/// The bits of two `f64`: generations can pass 2^64, and a progress bar needs no more precision.
#[derive(Debug, Default)]
struct Counts {
    done: AtomicU64,
    /// 0 while it is not known.
    total: AtomicU64,
}

impl Progress {
    /// A `Progress` that is cancelled with this one, for work that counts in other units.
    pub fn uncounted(&self) -> Self {
        Self { cancelled: self.cancelled.clone(), counts: Arc::default() }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Starts to count a stage of `total` units; 0 if that is not known.
    pub fn begin(&self, total: u128) {
        self.counts.done.store(0, Relaxed);
        self.counts.total.store((total as f64).to_bits(), Relaxed);
    }

    /// Counts finished units of work, such as generations or bytes.
    pub fn add(&self, units: u128) {
        self.counts.done.update(Relaxed, Relaxed, |bits| (f64::from_bits(bits) + units as f64).to_bits());
    }

    pub fn done(&self) -> f64 {
        f64::from_bits(self.counts.done.load(Relaxed))
    }

    /// How much of the stage is done, from 0 to 1, if its total is known.
    pub fn share(&self) -> Option<f64> {
        let total = f64::from_bits(self.counts.total.load(Relaxed));
        (total > 0.0).then(|| (self.done() / total).min(1.0))
    }
}

/// Equal to its clones only.
impl PartialEq for Progress {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cancelled, &other.cancelled)
    }
}
