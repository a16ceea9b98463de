//! Saves the results that the window offers beside the board and its pictures: reports, charts,
//! tables, and the board that shows a *mismatch*, which is a disagreement between two engines. A
//! *sweep* times the engines on boards of several sizes.

use super::session::Session;
use crate::error::refuse;
use crate::format::{self, Format};
use crate::progress::Progress;
use crate::timing::sweep::Scaling;
use crate::{Result, report};
use std::path::Path;
use std::sync::Arc;

/// A result that can be saved to a file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Output {
    /// The small board that shows the mismatch that has been found.
    Mismatch,
    /// The HTML report of the race or the lockstep check that is on.
    Report,
    /// A sweep's chart as SVG, or its figures as CSV.
    SweepChart(Arc<Scaling>),
    SweepReport(Arc<Scaling>),
}

impl Output {
    pub fn save(&self, session: &mut Session, path: &Path, progress: &Progress) -> Result<()> {
        match self {
            Self::Mismatch => {
                let Some(mismatch) = &session.comparer.mismatch else {
                    refuse!("no mismatch has been found")
                };
                format::save(
                    &mismatch.example,
                    Format::from_path(path).unwrap_or(Format::Pbm),
                    path,
                )
            }
            Self::Report => {
                report::check_name(path)?;
                session
                    .comparer
                    .save_report(&mut session.timeline, path, progress)
            }
            Self::SweepChart(scaling) => scaling.save(path),
            Self::SweepReport(scaling) => {
                report::check_name(path)?;
                report::save_sweep(scaling, path)
            }
        }
    }
}
