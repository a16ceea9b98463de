//! Ctrl+C.

use crate::progress::Progress;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Once, PoisonError};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(super) fn was_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// A `Progress` that the next Ctrl+C cancels. A second one before the next call ends the program.
pub(super) fn interruptible() -> Progress {
    static CURRENT: Mutex<Option<Progress>> = Mutex::new(None);
    static INSTALL: Once = Once::new();
    let current = || CURRENT.lock().unwrap_or_else(PoisonError::into_inner);
    let progress = current().insert(Progress::default()).clone();
    INSTALL.call_once(|| {
        // Without the handler, Ctrl+C still ends the program.
        let _ = ctrlc::set_handler(move || {
            INTERRUPTED.store(true, Relaxed);
            current()
                .take()
                .map_or_else(|| std::process::exit(super::Outcome::Interrupted as i32), |progress| progress.cancel());
        });
    });
    progress
}
