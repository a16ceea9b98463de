//! Ctrl+C, and the signals that act like it: SIGTERM and SIGHUP.

use super::Outcome;
use crate::format::atomic;
use crate::progress::Progress;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, Once, PoisonError};

type Reaction = Box<dyn FnOnce() + Send>;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static REACTION: Mutex<Option<Reaction>> = Mutex::new(None);

pub(super) fn was_interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// Has the next signal call `reaction`. A second Ctrl+C before the next call ends the program.
pub(super) fn on_interruption(reaction: impl FnOnce() + Send + 'static) {
    static INSTALL: Once = Once::new();
    *REACTION.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(reaction));
    INSTALL.call_once(|| {
        // Without their handlers, signals still end the program.
        #[cfg(unix)]
        let _ = termination::install();
        let _ = ctrlc::set_handler(interrupt);
    });
}

/// A `Progress` that the next signal cancels.
pub(super) fn interruptible() -> Progress {
    let progress = Progress::default();
    let cancelled = progress.clone();
    on_interruption(move || cancelled.cancel());
    progress
}

/// Makes a write past `ulimit -f` fail like any other, where it would end the program and leave a
/// temporary file.
pub(super) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(AtomicBool::new(false)),
    );
}

fn interrupt() {
    INTERRUPTED.store(true, SeqCst);
    let reaction = REACTION
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .take();
    match reaction {
        Some(reaction) => reaction(),
        None => atomic::abandon_saves_and_exit(Outcome::Interrupted as i32),
    }
}

#[cfg(unix)]
mod termination {
    use signal_hook::consts::{SIGHUP, SIGTERM};
    use std::io::{self, IsTerminal};

    pub(super) fn install() -> io::Result<()> {
        let handled = if is_under_nohup() {
            &[SIGTERM][..]
        } else {
            &[SIGTERM, SIGHUP]
        };
        let mut signals = signal_hook::iterator::Signals::new(handled)?;
        std::thread::Builder::new()
            .name("signals".into())
            .spawn(move || {
                for _ in signals.forever() {
                    // `timeout` and a closing terminal each send two, and the second must not cut the saving short.
                    if !super::was_interrupted() {
                        super::interrupt();
                    }
                }
            })?;
        Ok(())
    }

    /// Linux says which signals are ignored. Elsewhere, `nohup` shows in that it leaves no terminal to write to.
    fn is_under_nohup() -> bool {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let ignored = status
            .lines()
            .find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
        match ignored {
            Some(ignored) => ignored >> (SIGHUP - 1) & 1 == 1,
            None => !io::stdout().is_terminal() && !io::stderr().is_terminal(),
        }
    }
}
