//! Saves the results that the window offers beside the board and its pictures: reports, charts,
//! tables, and the board that shows a *mismatch*, which is a disagreement between two engines. A
//! *sweep* times the engines on boards of several sizes.

use super::session::Session;
use super::view::passes::Passes;
use crate::error::refuse;
use crate::format::{self, Format, atomic};
use crate::progress::Progress;
use crate::search::{FileFormat, Record};
use crate::timing::sweep::Scaling;
use crate::{EngineKind, Result, report, table};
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
    /// The points of the population plot, as CSV.
    Population,
    /// The number of cells that each GPU pass kills in the board's flood, as CSV.
    Kills,
    /// The result of a soup search, as JSON or as CSV.
    Search(Arc<Record>),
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
            Self::Population => {
                let names = [session.timeline.simulation().rule.step_name(), "population"];
                let points = session.analysis.plot().into_iter().flatten();
                let rows = points.map(|point| point.map(|number| format!("{number:.0}")));
                atomic::replace(path, |file| table::write_csv(file, names, rows))
            }
            Self::Search(record) => {
                let format = FileFormat::of(path)?;
                atomic::replace(path, |file| record.write(format, file))
            }
            Self::Kills => {
                let timeline = &mut session.timeline;
                if !timeline.simulation().rule.has_barriers() {
                    refuse!("only barrier death is solved in passes that kill cells");
                }
                let start = timeline.snapshot(timeline.flood_start(), progress)?.world;
                let mut passes = Passes::new(
                    &start,
                    &timeline.setup().for_second_engine(EngineKind::Gpu),
                    progress,
                )?;
                passes.run_to(u32::MAX, progress)?;
                atomic::replace(path, |file| passes.write_csv(file))
            }
        }
    }
}
