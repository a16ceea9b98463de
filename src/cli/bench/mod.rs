//! `soupglass bench`: every engine beside two baselines, with each result checked.

mod census;
mod flood;
mod life;
mod sweep;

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

struct Row {
    /// The rule, or which flood.
    board: String,
    size: Size,
    path: String,
    rounds: Rounds,
    /// The path that this one is measured against.
    baseline: &'static str,
    note: String,
}

impl Row {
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

    fn rate(&self) -> f64 {
        self.rounds.rate(self.size.area())
    }
}

struct Bench {
    gpu: Option<Gpu>,
    is_quick: bool,
    is_json: bool,
    rows: Vec<Row>,
}

impl Bench {
    fn has_hardware(&self) -> bool {
        self.gpu.as_ref().is_some_and(|gpu| !gpu.is_software())
    }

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

/// A line each for the adapter, given as its name and whether it is software, and for the processor.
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
            "\nTimes are for one generation, with nothing skipped, or for a whole flood or census.\nEvery engine's result was checked by its hash.",
        )?;
    }
    Ok(Outcome::Done)
}
