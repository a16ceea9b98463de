//! Saves the results of a sweep, which times engines on boards of several sizes. The figures go
//! into a CSV table, and the chart that `chart.rs` draws goes into an SVG file.

use super::Scaling;
use crate::error::refuse;
use crate::format::atomic;
use crate::rule::Dynamics;
use crate::table::or_blank;
use crate::{Error, Result, table};
use std::io::Write;
use std::path::Path;

const COLUMNS: [&str; 12] = [
    "rule",
    "engine",
    "adapter",
    "software",
    "width",
    "height",
    "generations",
    "seconds",
    "spread",
    "cells_per_second",
    "passes",
    "turns",
];

impl Scaling {
    /// Writes a header and a row for each measurement. A field that does not apply is blank.
    pub fn write_csv(&self, output: &mut dyn Write) -> Result<()> {
        let rows = self.measurements.iter().map(|measurement| {
            let adapter = self.adapter.as_ref().filter(|_| measurement.is_on_adapter);
            [
                self.rule.to_string(),
                measurement.engine.clone(),
                or_blank(adapter.map(|adapter| &adapter.name)),
                or_blank(adapter.map(|adapter| adapter.is_software)),
                measurement.size.width.to_string(),
                measurement.size.height.to_string(),
                or_blank(
                    (self.rule.dynamics() == Dynamics::Stepping)
                        .then_some(measurement.rounds.generations),
                ),
                format!("{:.9}", measurement.rounds.median_seconds()),
                format!("{:.3}", measurement.rounds.spread()),
                format!("{:.0}", measurement.rate()),
                or_blank(measurement.passes),
                or_blank(measurement.turns),
            ]
        });
        table::write_csv(output, COLUMNS, rows)
    }

    /// Saves the chart as an SVG file, which replaces any file at `path` atomically.
    pub fn save_chart(&self, path: &Path) -> Result<()> {
        let svg = self.svg()?;
        atomic::replace(path, |file| {
            file.write_all(svg.as_bytes()).map_err(Error::from_write)
        })
    }

    /// Saves the chart if `path` ends in `.svg`, or the table if it ends in `.csv`.
    pub fn save(&self, path: &Path) -> Result<()> {
        match path.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "svg" => self.save_chart(path),
            Some(ending) if ending == "csv" => atomic::replace(path, |file| self.write_csv(file)),
            _ => refuse!(
                "{}: name it .svg for the chart, or .csv for its figures",
                path.display()
            ),
        }
    }
}
