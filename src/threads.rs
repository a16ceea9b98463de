//! Starts named threads, and reports a machine that has none to spare as an error.

use crate::{Error, Result};
use std::thread::{Builder, JoinHandle};

/// Starts a thread. Its name appears in the log of a crash.
pub(crate) fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>> {
    let started = Builder::new().name(name.into()).spawn(work);
    started.map_err(|error| Error::machine(format!("cannot start a thread: {error}")))
}
