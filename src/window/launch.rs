//! Defines what other code hands to the window: the `Launch` that starts it, and the `Wake` events
//! that other threads send to its event loop.

use crate::playback::{Setup, StartupOptions};
use crate::progress::Progress;
use crate::ui::{Action, Layout, Preferences};
use crate::{Result, Size};
use std::path::PathBuf;
use std::time::Duration;

/// The description of what a new window shows, and how.
pub(crate) struct Launch {
    /// The function that supplies the first board. It is called on the worker thread, because
    /// reading a file may take long.
    pub open: Open,
    /// The settings of the engine and of the history.
    pub setup: Setup,
    /// The panels and display modes that the window starts with.
    pub layout: Layout,
    pub preferences: Preferences,
    /// The file in which changes to the preferences are saved, if they are saved.
    pub preferences_path: Option<PathBuf>,
    /// The folder in which windows that were ended without asking have left their unsaved edits.
    pub backup_folder: Option<PathBuf>,
    /// The size of the window in pixels, or `None` for the size that it last had.
    pub size: Option<Size>,
    /// The time after which the window closes by itself.
    pub quit_after: Option<Duration>,
}

/// A function that returns the window's first board and how to show it.
pub(crate) type Open = Box<dyn FnOnce(&Progress) -> Result<StartupOptions> + Send>;

/// A message from another thread to the event loop.
#[derive(derive_more::From)]
pub(super) enum Wake {
    /// The worker thread has an update for the window.
    Update,
    /// An action is to be applied, such as the answer to a file dialog.
    Act(Action),
    /// The window is to close without asking, and keep its unsaved edits.
    End,
    /// A screen reader wants something of the window.
    #[from]
    ScreenReader(egui_winit::accesskit_winit::Event),
}
