//! Implements `soupglass bench`, which times every engine beside a baseline and checks each result.
//!
//! This file prints the table, to which `life.rs`, `flood.rs` (barrier death), `census.rs` and
//! `views.rs` add rows. If any option of `sweep.rs` is given, that file instead measures how speed changes with
//! the size of the board. The timing itself is done by `crate::timing`.

mod census;
mod flood;
mod life;
mod sweep;
mod views;

use super::Outcome;
use super::output::{notify, print};
use crate::count::rounded;
use crate::engine::cpu::simd::InstructionSet;
use crate::gpu::Gpu;
use crate::timing::Rounds;
use crate::{Result, Size};
use serde_json::json;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  soupglass bench
  soupglass bench --sizes 256,1024,4096 --engines gpu,gpu:fuse=auto,cpu --csv life.csv --chart life.svg
  soupglass bench --rule barrier --chart flood.svg")]
pub(super) struct Arguments {
    /// Part of the GPU adapter's name
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Use small boards only: a check that everything runs, in a few seconds
    #[arg(long)]
    quick: bool,
    /// Print one JSON object in place of the table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sweep: sweep::Arguments,
}

/// One measurement, which is one line of the table.
struct Row {
    /// The name of the board. In the rows for Life, the name is the rule.
    board: String,
    size: Size,
    /// The name of the code that was timed, such as `cpu`, `gpu fused` or `gpu copy`.
    path: String,
    rounds: Rounds,
    /// The `path` of the row with which this one is compared. It is empty if there is none.
    baseline: &'static str,
    /// A remark for the end of the line, such as the kernel's settings.
    note: String,
}

impl Row {
    /// Creates a row with no baseline and no note.
    fn new(board: impl ToString, size: Size, path: &str, rounds: Rounds) -> Self {
        Self {
            board: board.to_string(),
            size,
            path: path.into(),
            rounds,
            baseline: "",
            note: String::new(),
        }
    }

    /// Returns the cell updates a second.
    fn rate(&self) -> f64 {
        self.rounds.rate(self.size.area())
    }
}

/// A benchmark in progress, with the rows that it has measured so far.
struct Bench {
    /// The GPU to measure, if there is one that has compute shaders.
    gpu: Option<Gpu>,
    is_quick: bool,
    is_json: bool,
    rows: Vec<Row>,
}

impl Bench {
    /// Returns whether the GPU is a real one, and not a software driver.
    fn has_hardware(&self) -> bool {
        self.gpu.as_ref().is_some_and(|gpu| !gpu.is_software())
    }

    /// Returns the speed of `row` as a multiple of the speed of its baseline, which is the latest
    /// row of that name and the same size.
    fn ratio(&self, row: &Row) -> Option<f64> {
        let mut same_size = self
            .rows
            .iter()
            .rev()
            .filter(|other| other.size == row.size);
        same_size
            .find(|other| other.path == row.baseline)
            .map(|baseline| row.rate() / baseline.rate())
    }

    /// Keeps `row`, and prints it at once unless the output is JSON.
    fn add(&mut self, row: Row) -> Result<()> {
        if !self.is_json {
            let ratio = self.ratio(&row).map_or(String::new(), |ratio| {
                format!("{ratio:.2} x {}", row.baseline)
            });
            let (size, millis, spread) = (
                row.size.width,
                row.rounds.median_seconds() * 1e3 / row.rounds.generations as f64,
                row.rounds.spread() * 100.0,
            );
            let busy = row
                .rounds
                .busy_share()
                .map_or(String::new(), |share| format!("{:.0}%", 100.0 * share));
            let line = format!(
                "{:<20}{size:>6}  {:<12}{millis:>10.3}{spread:>6.0}%{:>10}{busy:>10}  {ratio:<22}{}",
                row.board,
                row.path,
                rounded(row.rate()),
                row.note
            );
            print(line.trim_end())?;
        }
        self.rows.push(row);
        Ok(())
    }
}

/// Describes the GPU and the CPU in a line each. `adapter` is the adapter's name and whether it is
/// a software driver.
fn machine(adapter: Option<(&str, bool)>) -> String {
    let gpu = match adapter {
        Some((name, true)) => {
            format!("{name} (a software driver: its figures say nothing of real GPUs)")
        }
        Some((name, false)) => name.into(),
        None => "none".into(),
    };
    format!(
        "gpu: {gpu}\ncpu: {}, {} threads\n",
        InstructionSet::best().name(),
        rayon::current_num_threads()
    )
}

/// Runs the benchmark. Without a usable GPU it measures only the CPU, unless `--adapter` names an
/// adapter that cannot be opened, which is an error.
pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    if arguments.sweep.is_given() {
        return sweep::main(arguments).map(|()| Outcome::Done);
    }
    let gpu = match Gpu::headless(arguments.adapter.as_deref()) {
        Err(error) if arguments.adapter.is_some() => return Err(error),
        opened => opened
            .inspect_err(|error| notify(error))
            .ok()
            .filter(|gpu| gpu.can_compute),
    };
    if let Some(gpu) = &gpu {
        gpu.start_timing();
    }
    let mut bench = Bench {
        gpu,
        is_quick: arguments.quick,
        is_json: arguments.json,
        rows: Vec::new(),
    };
    let (adapter, is_software) = (
        bench.gpu.as_ref().map(Gpu::name),
        bench.gpu.as_ref().map(Gpu::is_software),
    );
    let (simd, threads) = (InstructionSet::best().name(), rayon::current_num_threads());
    if !arguments.json {
        print(machine(adapter.as_deref().zip(is_software)))?;
        print(format_args!(
            "{:<20}{:>6}  {:<12}{:>10}{:>7}{:>10}{:>10}  against",
            "board", "side", "path", "median ms", "spread", "cells/s", "GPU busy"
        ))?;
    }
    life::measure(&mut bench)?;
    flood::measure(&mut bench)?;
    census::measure(&mut bench)?;
    views::measure(&mut bench)?;
    if arguments.json {
        let results = bench.rows.iter().map(|row| {
            json!({
                "board": row.board, "width": row.size.width, "height": row.size.height, "path": row.path,
                "generations": row.rounds.generations, "seconds": row.rounds.median_seconds(), "spread": row.rounds.spread(),
                "cells_per_second": row.rate(), "gpu_busy_share": row.rounds.busy_share(), "note": row.note,
            })
        });
        print(
            json!({ "adapter": adapter, "software": is_software, "simd": simd, "threads": threads, "results": results.collect::<Vec<_>>() }),
        )?;
    } else {
        print(
            "\nTimes are for one generation, with nothing skipped, for one frame, or for a whole flood or census.\nEvery engine's result was checked by its hash.",
        )?;
    }
    Ok(Outcome::Done)
}
