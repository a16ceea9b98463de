//! Shows the desktop's own file dialogs. A thread waits for each answer and sends it to the event
//! loop as an `Action`, so that the window keeps drawing while a dialog is open.

use super::launch::Wake;
use crate::ui::{Action, Purpose};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

/// The time within which a dialog that closes is taken to have failed. A dialog that cannot open
/// looks just like one that was cancelled, but nobody cancels this fast.
const TOO_QUICK: Duration = Duration::from_millis(500);

/// Returns a canonical folder in a form that rfd passes on whole. On Windows, it would cut a network
/// folder's `\\?\UNC\server\share` down to `UNC\server\share`.
fn for_dialog(folder: PathBuf) -> PathBuf {
    match folder
        .to_str()
        .and_then(|text| text.strip_prefix(r"\\?\UNC\"))
    {
        Some(rest) => format!(r"\\{rest}").into(),
        None => folder,
    }
}

/// Opens a dialog for `purpose`, and returns at once. `suggestion` is the folder to start in when
/// opening a file, and the proposed path when saving one. If no dialog can open, the window asks
/// for a typed path instead.
pub(super) fn ask(
    window: &Window,
    purpose: Purpose,
    suggestion: &Path,
    proxy: EventLoopProxy<Wake>,
) {
    let mut dialog = rfd::AsyncFileDialog::new()
        .set_parent(window)
        .set_title(purpose.title());
    let folder = if purpose.is_to_read() {
        Some(suggestion)
    } else {
        suggestion.parent()
    };
    if let Some(folder) = folder.and_then(|folder| Path::new(".").join(folder).canonicalize().ok())
    {
        dialog = dialog.set_directory(for_dialog(folder));
    }
    // Windows and macOS give a name without an extension the first one of the first filter.
    let mut extensions = purpose.extensions().to_vec();
    extensions.sort_by_key(|&extension| suggestion.extension() != Some(extension.as_ref()));
    if !extensions.is_empty() && !cfg!(target_os = "linux") {
        dialog = dialog.add_filter(extensions.join(", "), &extensions);
    }
    let started = Instant::now();
    // macOS requires the dialog to be made on this thread, although any thread may wait for it.
    let answer: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> =
        if purpose.is_to_read() {
            Box::pin(dialog.pick_file())
        } else {
            Box::pin(
                dialog
                    .set_file_name(suggestion.file_name().unwrap_or_default().to_string_lossy())
                    .save_file(),
            )
        };
    std::thread::spawn(move || {
        let action = match pollster::block_on(answer) {
            Some(file) => Action::Chose(purpose, file.path().into()),
            None if started.elapsed() < TOO_QUICK => Action::AskForPath(purpose),
            None => Action::CloseDialog,
        };
        let _ = proxy.send_event(Wake::Act(action));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_folder_keeps_its_server() {
        assert_eq!(
            for_dialog(r"\\?\UNC\nas\life".into()),
            Path::new(r"\\nas\life")
        );
        assert_eq!(for_dialog("/home/life".into()), Path::new("/home/life"));
    }
}
