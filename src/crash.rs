//! Writes each panic to a log file, because a window that was opened by a double click has no terminal
//! on which anyone could read it. It also turns the panics of threads that can go on into errors.

use crate::error::Cause;
use crate::{Error, Result};
use std::backtrace::Backtrace;
use std::fs::File;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The log, once the first panic of this process has tried to create it.
static LOG: OnceLock<Option<(PathBuf, File)>> = OnceLock::new();

/// Returns the folder for what Soupglass keeps between runs, other than its settings and its cache.
pub(crate) fn state_folder() -> Option<PathBuf> {
    Some(
        dirs::state_dir()
            .or_else(dirs::data_local_dir)?
            .join("soupglass"),
    )
}

/// Replaces the log of any earlier process with an empty one.
fn create_log() -> Option<(PathBuf, File)> {
    let folder = state_folder()?;
    std::fs::create_dir_all(&folder).ok()?;
    let path = folder.join("crash.log");
    Some((path.clone(), File::create(path).ok()?))
}

/// Makes every panic add to the log, and say on standard error where that is.
pub(crate) fn log_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print(panic);
        let Some((path, file)) = LOG.get_or_init(create_log) else {
            return;
        };
        let entry = format!(
            "Soupglass {} on {} {}\nThread {} {panic}\n{}\n",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::OS,
            std::env::consts::ARCH,
            std::thread::current().name().unwrap_or("without a name"),
            Backtrace::force_capture(),
        );
        if (&*file).write_all(entry.as_bytes()).is_ok() {
            let _ = writeln!(std::io::stderr(), "soupglass: {}", advice_for(path));
        }
    }));
}

fn advice_for(log: &Path) -> String {
    format!("the details are in {}", log.display())
}

/// Returns `message`, followed by the place of the log if a panic has written one.
pub(crate) fn with_place_of_log(message: &str) -> String {
    match LOG.get() {
        Some(Some((path, _))) => format!("{message}; {}", advice_for(path)),
        _ => message.into(),
    }
}

/// Runs `work`, and turns a panic into an error. The caller must be able to tell what `work` has left half
/// done, as a board's timeline can.
pub(crate) fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = (payload.downcast_ref::<String>().map(String::as_str))
            .or(payload.downcast_ref::<&str>().copied());
        let message = format!("internal error: {}", text.unwrap_or("a thread panicked"));
        Err(Error::new(Cause::Panic, with_place_of_log(&message)))
    })
}
