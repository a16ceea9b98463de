//! Native file dialogs, which must not hold up the event loop.

use super::launch::Wake;
use crate::ui::{Action, Purpose};
use std::path::Path;
use std::pin::Pin;
use std::time::{Duration, Instant};
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

/// A dialog that cannot open looks just like one that was cancelled, but nobody cancels this fast.
const TOO_QUICK: Duration = Duration::from_millis(500);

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
        dialog = dialog.set_directory(folder);
    }
    let started = Instant::now();
    // macOS wants the dialog made on this thread, though any may wait for it.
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
            None => Action::Abandon,
        };
        let _ = proxy.send_event(Wake::Act(action));
    });
}
