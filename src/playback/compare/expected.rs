//! Compares the window's board with an *expected* board from a file, such as another program's
//! result. The comparison is made again whenever the window's board has changed, and the window
//! highlights the cells that differ.

use super::differences::Differences;
use crate::board::Rect;
use crate::format::{Expected, ReadOptions, Reading};
use crate::playback::timeline::Timeline;
use crate::progress::Progress;
use crate::{Difference, Result};
use std::path::Path;

/// On the unbounded plane, only differences within this many cells of the first are highlighted.
const HIGHLIGHTED_REACH: i128 = 4096;

/// The file's name and generation, for display.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ExpectedFile {
    pub name: String,
    /// The generation that the file states, if that is above 0.
    pub generation: Option<u128>,
}

/// The board from the file, with the result of the last comparison.
pub(crate) struct ExpectedBoard {
    pub file: ExpectedFile,
    expected: Expected,
    /// The result of the last comparison, with the [`Timeline::version`] for which it holds.
    outcome: Option<(u64, Option<Differences>)>,
}

impl ExpectedBoard {
    /// Reads the file at `path` for comparison with the board of `timeline`. Also returns the
    /// reader's messages for the user. If `lossy` is set, a file that is cut short or holds more than
    /// a board is read as far as it can be.
    pub fn open(
        path: &Path,
        timeline: &Timeline,
        lossy: bool,
        progress: &Progress,
    ) -> Result<(Self, Vec<String>)> {
        let (simulation, mut notices) = (timeline.simulation(), Vec::new());
        let expected = Expected::read(
            path,
            (simulation.rule, simulation.edges, simulation.size),
            |options| {
                let reading = Reading::of_file(
                    path,
                    &ReadOptions {
                        progress: progress.clone(),
                        lossy,
                        ..options
                    },
                )?;
                notices.extend(reading.notices.iter().map(ToString::to_string));
                Ok(reading)
            },
        )?;
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let file = ExpectedFile {
            name,
            generation: Some(expected.generation).filter(|&generation| generation > 0),
        };
        Ok((
            Self {
                file,
                expected,
                outcome: None,
            },
            notices,
        ))
    }

    /// Returns the cells that differ, or `None` if every cell is as expected.
    pub fn differences(&mut self, timeline: &mut Timeline) -> Result<Option<&Differences>> {
        if self
            .outcome
            .as_ref()
            .is_none_or(|(version, _)| *version != timeline.version())
        {
            self.outcome = Some((timeline.version(), self.compare(timeline)?));
        }
        Ok(self
            .outcome
            .as_ref()
            .and_then(|(_, differences)| differences.as_ref()))
    }

    fn compare(&self, timeline: &mut Timeline) -> Result<Option<Differences>> {
        let actual = timeline.store().cells(&Progress::default())?;
        // The file's cells get the board's own coordinates. Only finite cells have a `board()`.
        let expected = self.expected.placed_on(&actual)?;
        if let (Some(expected), Some(actual)) = (expected.board(), actual.board()) {
            return Ok(Differences::between(expected, actual, actual.size().rect()));
        }
        let Some(summary @ Difference { x, y, .. }) = expected.difference(&actual)? else {
            return Ok(None);
        };
        let near = Rect::cell(x, y).grown(HIGHLIGHTED_REACH);
        let area = expected
            .extent()
            .union(actual.extent())
            .intersection(near)
            .unwrap_or(near);
        let mut differences =
            Differences::between(&expected.crop(area)?, &actual.crop(area)?, area);
        if let Some(differences) = &mut differences {
            differences.summary = summary;
        }
        Ok(differences)
    }
}
