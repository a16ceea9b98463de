//! A sweep's files.

use super::Scaling;
use crate::error::refuse;
use crate::format::atomic;
use crate::{Error, Result};
use std::path::Path;

const COLUMNS: &str =
    "rule,engine,adapter,software,width,height,generations,seconds,spread,cells_per_second,passes,turns";

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn save_text(text: &str, path: &Path) -> Result<()> {
    atomic::replace(path, |out| out.write_all(text.as_bytes()).map_err(Error::from_write))
}

impl Scaling {
    fn csv(&self) -> String {
        let mut text = format!("{COLUMNS}\n");
        for measurement in &self.measurements {
            let adapter = self.adapter.as_ref().filter(|_| measurement.is_on_adapter);
            let fields = [
                self.rule.to_string(),
                measurement.engine.clone(),
                or_blank(adapter.map(|adapter| quoted(&adapter.name))),
                or_blank(adapter.map(|adapter| adapter.is_software)),
                measurement.size.width.to_string(),
                measurement.size.height.to_string(),
                or_blank(measurement.generations),
                format!("{:.9}", measurement.seconds),
                format!("{:.3}", measurement.spread),
                format!("{:.0}", measurement.rate()),
                or_blank(measurement.passes),
                or_blank(measurement.turns),
            ];
            text += &(fields.join(",") + "\n");
        }
        text
    }

    pub fn save_table(&self, path: &Path) -> Result<()> {
        save_text(&self.csv(), path)
    }

    pub fn save_chart(&self, path: &Path) -> Result<()> {
        save_text(&self.svg()?, path)
    }

    /// The chart or the table, by the name's ending.
    pub fn save(&self, path: &Path) -> Result<()> {
        match path.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "svg" => self.save_chart(path),
            Some(ending) if ending == "csv" => self.save_table(path),
            _ => refuse!("{}: name it .svg for the chart, or .csv for its figures", path.display()),
        }
    }
}
