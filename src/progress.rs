//! Progress and cancellation, shared between long work and whoever waits for it.

use crate::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Clones share their state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    cancelled: Arc<AtomicBool>,
    /// The bits of an `f64`: generations can pass 2^64, and a progress bar needs no more precision.
    done: Arc<AtomicU64>,
}

impl Progress {
    /// A `Progress` that is cancelled with this one, for work that counts in other units.
    pub fn uncounted(&self) -> Self {
        Self { cancelled: self.cancelled.clone(), done: Arc::default() }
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

    /// Counts finished units of work, such as generations or bytes. Only the working thread calls this.
    pub fn add(&self, units: u128) {
        self.done.store((self.done() + units as f64).to_bits(), Relaxed);
    }

    pub fn done(&self) -> f64 {
        f64::from_bits(self.done.load(Relaxed))
    }
}
