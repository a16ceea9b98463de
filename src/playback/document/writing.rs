//! Adds the methods that write files for a [`Document`]: saving the board, and exporting other
//! things such as pictures. Unless `is_confirmed` says that the user has agreed, each method
//! refuses to replace a file if that would lose anything. A saved board may get a *bookmark*, which
//! is a comment that records its seed, view and camera.

use super::Document;
use super::saving::check_is_free;
use crate::Result;
use crate::error::refuse;
use crate::format::Format;
use crate::playback::session::Session;
use crate::playback::timeline::bookmark::Bookmark;
use crate::progress::Progress;
use crate::render::{Camera, View};
use std::path::{Path, PathBuf};

/// A request to save the board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Save {
    pub path: PathBuf,
    pub format: Format,
    /// Whether a board that is rewound to before its last edit is saved as of that edit.
    pub includes_later_edits: bool,
    /// The camera to record in the file, or `None` if it is set to fit the board in the window.
    pub camera: Option<Camera>,
}

impl Document {
    /// Saves the board. If the file cannot state the board's rule or edges, it counts only as an
    /// export, and does not become the board's own file.
    pub fn save(&mut self, save: &Save, is_confirmed: bool, progress: &Progress) -> Result<()> {
        let (
            &Save {
                ref path,
                format,
                includes_later_edits,
                camera,
            },
            view,
        ) = (save, self.session.view());
        let timeline = &mut self.session.timeline;
        let moment = if includes_later_edits {
            timeline.moment_with_all_edits()
        } else {
            timeline.now()
        };
        if !is_confirmed {
            self.files
                .check_may_replace(&self.save_state, path, format, timeline, moment)?;
        }
        let mut snapshot = timeline.snapshot(moment, progress)?;
        let (rule, size) = (snapshot.world.rule, snapshot.world.cells.size());
        let view =
            Some(view).filter(|&view| view.suits(rule) && view != View::usual(rule, size, false));
        let bookmark = if Bookmark::suits(format) {
            Bookmark {
                seed: timeline.seed(),
                view,
                camera,
            }
        } else {
            Bookmark::default()
        };
        bookmark.write_into(&mut snapshot.world.notes);
        let own = self.save_state.file.as_ref();
        let encoding = own.map_or(format.into(), |own| own.encoding.converted_to(format));
        let omission = encoding.omission(&snapshot.world);
        if let Some(omission) = omission
            .as_ref()
            .filter(|_| !is_confirmed && path.is_file())
        {
            refuse!(WouldReplaceFile: "{omission}");
        }
        self.files
            .save(&mut self.save_state, &snapshot, path, encoding, progress)?;
        if let Some(omission) = omission {
            self.notify(format!("exported {}; {omission}", path.display()));
            return Ok(());
        }
        // The backup names the old file. Its edits have just been saved, or will be backed up
        // again.
        self.backups.remove();

        self.notify(format!("saved {}", path.display()));
        if self.has_unsaved_edits() {
            self.notify("the later edits are not in the file");
        }
        if let Some(incompatibility) = encoding.incompatibility(rule) {
            self.notify(incompatibility);
        }
        Ok(())
    }

    /// Calls `write` to make a file that is not the board's own, such as a picture.
    pub fn export(
        &mut self,
        path: &Path,
        is_confirmed: bool,
        write: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<()> {
        if !is_confirmed {
            check_is_free(path)?;
        }
        write(&mut self.session)?;
        self.files.forget(path);
        self.notify(format!("saved {}", path.display()));
        Ok(())
    }
}
