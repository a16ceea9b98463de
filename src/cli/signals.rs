//! Handles Ctrl+C, and the other requests to end that act like it: SIGTERM and SIGHUP, or on Windows
//! the closing of the console and the end of the session. A command registers one reaction
//! at a time, usually to cancel its work so that it can save what it has. A Ctrl+C that finds no
//! reaction registered removes any temporary files and ends the program at once.

use super::Outcome;
use crate::format::atomic;
use crate::progress::Progress;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, Once, PoisonError};

type Reaction = Box<dyn FnOnce() + Send>;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// The reaction to the next signal, which that signal uses up.
static REACTION: Mutex<Option<Reaction>> = Mutex::new(None);

/// Returns whether any of the signals has arrived.
pub(super) fn was_interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// Arranges for the next signal to call `reaction`. A second Ctrl+C ends the program, unless
/// another reaction has been registered by then.
pub(super) fn on_interruption(reaction: impl FnOnce() + Send + 'static) {
    static INSTALL: Once = Once::new();
    *REACTION.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(reaction));
    INSTALL.call_once(|| {
        // Errors are ignored, because a signal without a handler still ends the program.
        // Windows asks the last handler first, and that of `ctrlc` would take every event.
        let _ = ctrlc::set_handler(interrupt);
        let _ = termination::install();
    });
}

/// Returns a `Progress` that the next signal cancels.
pub(super) fn interruptible() -> Progress {
    let progress = Progress::default();
    let cancelled = progress.clone();
    on_interruption(move || cancelled.cancel());
    progress
}

/// Makes a write beyond the limit of `ulimit -f` fail like any other write. By default, SIGXFSZ
/// would end the program and leave a temporary file behind.
pub(super) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(AtomicBool::new(false)),
    );
}

/// Runs the registered reaction, or ends the program if there is none.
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

/// Acts like a first Ctrl+C, however often it is called. `timeout` and a closing terminal each send two
/// signals, and the second must not cut the saving short.
fn terminate() {
    if !was_interrupted() {
        interrupt();
    }
}

/// Windows ends a process as soon as it has answered that its console is closing or its session is ending.
/// So neither is ever answered, which leaves the program the few seconds that it needs to save and exit.
#[cfg(windows)]
mod termination {
    use std::{io, thread};
    use winmsg_executor::util::{Window, WindowType};
    use winmsg_executor::{FilterResult, MessageLoop};

    const WM_ENDSESSION: u32 = 0x16;

    pub(super) fn install() -> io::Result<()> {
        // tokio's handler is one that never answers.
        let mut closings = tokio::signal::windows::ctrl_close()?;
        thread::Builder::new()
            .name("console".into())
            .spawn(move || {
                while pollster::block_on(closings.recv()).is_some() {
                    super::terminate();
                }
            })?;
        thread::Builder::new()
            .name("session".into())
            .spawn(watch_session)?;
        Ok(())
    }

    /// Keeps a hidden window, because only a window is told that the session is ending.
    fn watch_session() {
        let window = Window::new(WindowType::TopLevel, (), |_, message| {
            if message.msg == WM_ENDSESSION && message.wparam != 0 {
                super::terminate();
                loop {
                    thread::park();
                }
            }
            None
        });
        if window.is_ok() {
            MessageLoop::run(|_, _| FilterResult::Forward);
        }
    }
}

#[cfg(unix)]
mod termination {
    use signal_hook::consts::{SIGHUP, SIGTERM};
    use std::io::{self, IsTerminal};

    /// Starts a thread that treats SIGTERM and SIGHUP like a first Ctrl+C. Under `nohup`, SIGHUP
    /// stays ignored.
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
                    super::terminate();
                }
            })?;
        Ok(())
    }

    /// Returns whether the program was started with SIGHUP ignored. Linux reports that directly.
    /// Elsewhere, the sign of `nohup` is that neither output stream is a terminal.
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
