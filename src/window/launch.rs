//! Defines what other code hands to the window: the `Launch` that starts it, and the `Wake` events
//! that other threads send to its event loop.

use crate::playback::{Setup, StartupOptions};
use crate::progress::Progress;
use crate::ui::{Action, Layout, Preferences};
use crate::{Result, Size};
use std::path::PathBuf;
use std::time::Duration;

/// What to show, and how.
pub(crate) struct Launch {
    /// Called on the worker's thread, since reading a file may take long.
    pub open: Open,
    pub setup: Setup,
    pub layout: Layout,
    pub preferences: Preferences,
    /// Where changes to them are kept, if they are.
    pub preferences_path: Option<PathBuf>,
    /// Where windows that were ended have left their unsaved edits.
    pub backup_folder: Option<PathBuf>,
    /// In pixels.
    pub size: Option<Size>,
    pub quit_after: Option<Duration>,
}

pub(crate) type Open = Box<dyn FnOnce(&Progress) -> Result<StartupOptions> + Send>;

/// What other threads tell the event loop.
pub(super) enum Wake {
    Update,
    Act(Action),
    End,
}
