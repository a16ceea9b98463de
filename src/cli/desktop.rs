//! Handles a start from the desktop, such as by a double click. Nobody reads standard error then, so a
//! failure is shown in a dialog.

use std::fmt::Display;

/// Returns whether the desktop has started the program, as far as the system tells. On Windows it also
/// closes the console that such a start may have opened.
///
/// Linux has no sure sign, so the desktop entry gives `--error-dialog` instead.
#[cfg(not(windows))]
pub(super) fn detach() -> bool {
    // macOS names the app that it has launched. In a terminal, that is the terminal.
    let launched = std::env::var_os("__CFBundleIdentifier");
    launched.is_some_and(|app| app == "org.soupglass.Soupglass")
}

/// The program is a console program, so that a terminal waits for it and gets its output. Before Windows 11
/// 24H2, a double click therefore opens a console, which no other process shares. Later versions open none,
/// as `assets/soupglass.manifest` asks.
#[cfg(windows)]
pub(super) fn detach() -> bool {
    use std::io::{IsTerminal, stderr};
    use std::os::windows::io::AsRawHandle;
    use win32console::console::{HandleType, WinConsole};
    use win32console::structs::handle::Handle;
    // The list is padded with zeros.
    let processes = WinConsole::get_process_list().unwrap_or_default();
    if stderr().is_terminal() && processes.iter().filter(|&&id| id != 0).count() == 1 {
        // Closing the console frees its handles, whose numbers a file could get next.
        let streams = [
            (HandleType::Input, std::io::stdin().is_terminal()),
            (HandleType::Output, std::io::stdout().is_terminal()),
            (HandleType::Error, true),
        ];
        for (stream, _) in streams.into_iter().filter(|&(_, is_console)| is_console) {
            let _ = WinConsole::set_std_handle(stream, Handle::new(std::ptr::null_mut()));
        }
        let _ = WinConsole::free_console();
    }
    stderr().as_raw_handle().is_null()
}

/// Shows a failure in the system's own dialog, and waits until that is closed.
pub(super) fn show_failure(message: impl Display) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Soupglass")
        .set_description(crate::ui::as_sentence(&super::output::escape_controls(
            message,
        )))
        .show();
}
