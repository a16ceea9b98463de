//! Progress and cancellation, shared between long work and whoever waits for it.

use crate::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Clones share their state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watch(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    /// The bits of an `f64`: generations can pass 2^64, and a progress bar needs no more precision.
    done: AtomicU64,
}

impl Watch {
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Counts finished units of work: generations or bytes. Only the working thread calls this.
    pub fn add(&self, units: u128) {
        self.0.done.store((self.done() + units as f64).to_bits(), Relaxed);
    }

    pub fn done(&self) -> f64 {
        f64::from_bits(self.0.done.load(Relaxed))
    }
}
