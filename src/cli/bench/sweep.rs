//! Implements the *sweep* of `soupglass bench`, which times each engine on boards of several sizes.
//! `crate::timing::sweep` does the measuring. This file turns the options into a `Sweep`, and
//! prints or saves the results.

use crate::cli::board::calibration_folder;
use crate::cli::output::{notify, print, unless_reader_is_gone};
use crate::cli::paths;
use crate::count::rounded;
use crate::error::refuse;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::timing::sweep::{BenchEngine, Measurement, Scaling, Sweep};
use crate::{EngineOptions, Result, Rule, Size, count, report};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(id = "sweep")]
#[command(
    next_help_heading = "Sweep (any of these measures how the engines scale, in place of the usual table)"
)]
pub(super) struct Arguments {
    /// The boards' sizes, each N or WxH [default: 64,256,1024,4096]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    sizes: Vec<Size>,
    /// The engines, each with any settings, such as gpu:fuse=auto or cpu:skip=on [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = BenchEngine::named)]
    engines: Vec<BenchEngine>,
    /// A Life-like rule, or a barrier rule to solve [default: B3/S23]
    #[arg(long)]
    rule: Option<Rule>,
    /// Write a row for each measurement
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw a log-log chart
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// Write a web page with the chart, the figures and the machine
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Arguments {
    /// Returns whether any option of the sweep was given.
    pub fn is_given(&self) -> bool {
        let has_output = self.csv.is_some() || self.chart.is_some() || self.report.is_some();
        has_output || !self.sizes.is_empty() || !self.engines.is_empty() || self.rule.is_some()
    }

    /// Checks the output paths, so that a mistake in one comes to light before the measuring.
    fn check_outputs(&self, json: bool) -> Result<()> {
        if let Some(chart) = &self.chart
            && chart
                .extension()
                .is_none_or(|ending| !ending.eq_ignore_ascii_case("svg"))
        {
            refuse!(
                "{}: the chart is an SVG picture, so name it .svg",
                chart.display()
            );
        }
        self.report.as_deref().map(report::check_name).transpose()?;
        paths::check_outputs(&[
            paths::json_output(json),
            ("--csv", self.csv.as_deref()),
            ("--chart", self.chart.as_deref()),
            ("--report", self.report.as_deref()),
        ])
    }
}

/// Runs the sweep, printing each row as it is measured, and then writes the files asked for.
pub(super) fn main(bench: &super::Arguments) -> Result<()> {
    let arguments = &bench.sweep;
    arguments.check_outputs(bench.json)?;
    let options = EngineOptions {
        adapter: bench.adapter.clone(),
        calibration_folder: calibration_folder(),
        ..Default::default()
    };
    // An adapter that was named must open. Otherwise the sweep would just leave out the GPU.
    if options.adapter.is_some() {
        options.device()?;
    }
    let mut sweep = Sweep::default_for(arguments.rule.unwrap_or(Rule::CONWAY), &options);
    if !arguments.sizes.is_empty() {
        sweep.sizes.clone_from(&arguments.sizes);
    } else if bench.quick {
        sweep.sizes.truncate(2);
    }
    if !arguments.engines.is_empty() {
        sweep.engines.clone_from(&arguments.engines);
    }

    let width = sweep
        .engines
        .iter()
        .map(|engine| engine.label.len())
        .fold("engine".len(), usize::max);
    let mut heading = Some(format!(
        "{:<15}{:<width$}{:>12}{:>8}{:>10}  of",
        "board", "engine", "median ms", "spread", "cells/s"
    ));
    let prints_csv = arguments.csv.as_deref().is_some_and(paths::is_dash);
    let scaling = sweep.run(&Progress::default(), |measurement| {
        if bench.json || prints_csv {
            return Ok(());
        }
        let lines = heading
            .take()
            .into_iter()
            .chain([row(measurement, sweep.rule, width)]);
        unless_reader_is_gone(print(lines.collect::<Vec<_>>().join("\n")))
    })?;
    scaling.left_out.iter().for_each(notify);
    if let Some(path) = &arguments.csv {
        paths::write(path, |file| scaling.write_csv(file))?;
    }
    if let Some(path) = &arguments.chart {
        scaling.save_chart(path)?;
    }
    if let Some(path) = &arguments.report {
        report::save_sweep(&scaling, path)?;
    }
    match () {
        _ if bench.json => print_json(&scaling),
        _ if prints_csv => Ok(()),
        _ => print_machine(&scaling),
    }
}

/// Formats one line of the table. `width` is the width of the column of engine names.
fn row(measurement: &Measurement, rule: Rule, width: usize) -> String {
    let work = match (rule.dynamics(), measurement.passes, measurement.turns) {
        (Dynamics::Stepping, ..) => {
            count::of(measurement.rounds.generations, "generation", "generations")
        }
        (_, Some(passes), _) => count::of(passes, "pass", "passes"),
        (_, _, Some(turns)) => count::of(turns, "turn", "turns"),
        _ => "the whole flood".into(),
    };
    format!(
        "{:<15}{:<width$}{:>12.3}{:>7.0}%{:>10}  {work}",
        measurement.size.to_string(),
        measurement.engine,
        measurement.rounds.median_seconds() * 1e3,
        measurement.rounds.spread() * 100.0,
        rounded(measurement.rate()),
    )
}

/// Prints the lines below the table, which describe the GPU and the CPU.
fn print_machine(scaling: &Scaling) -> Result<()> {
    let adapter = scaling
        .adapter
        .as_ref()
        .map(|adapter| (adapter.name.as_str(), adapter.is_software));
    print(format_args!(
        "\n{}Every result was checked by its hash.",
        super::machine(adapter)
    ))
}

fn print_json(scaling: &Scaling) -> Result<()> {
    let results = scaling.measurements.iter().map(|measurement| {
        json!({
            "board": scaling.rule.to_string(), "width": measurement.size.width, "height": measurement.size.height,
            "path": measurement.engine, "generations": measurement.rounds.generations,
            "seconds": measurement.rounds.median_seconds(), "spread": measurement.rounds.spread(), "cells_per_second": measurement.rate(),
            "passes": measurement.passes, "turns": measurement.turns,
        })
    });
    let (adapter, software) = scaling
        .adapter
        .as_ref()
        .map(|adapter| (&adapter.name, adapter.is_software))
        .unzip();
    print(json!({
        "adapter": adapter, "software": software, "simd": scaling.simd, "threads": scaling.threads,
        "results": results.collect::<Vec<_>>(),
    }))
}
