//! `soupglass run`: compute without a window.

use super::board::{BoardArguments, Start};
use super::job::{Job, Plan};
use super::output::{Report, Run, tell};
use super::progress_bar::ProgressBar;
use super::values::choice;
use super::{Outcome, region, signals};
use crate::board::Rect;
use crate::engine::cycle::Cycle;
use crate::error::refuse;
use crate::format::{self, Format, atomic};
use crate::render::image;
use crate::{EngineKind, EngineOptions, ErrorKind, Result, Simulation, Size, World, count, memory};
use serde_json::json;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// How far `--until-stable` looks if `--generations` does not say.
const SEARCH_LIMIT: u128 = 1_000_000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  soupglass run < puzzle.txt
  soupglass run --size 4096 --seed 1 --generations 1000 -o soup.rle
  soupglass run glider.rle --generations 0 --format cells")]
pub(super) struct Arguments {
    /// Exactly this many generations or turns, such as 100, 1e9 or 2^40; 0 only converts
    /// [default: 1 for Life, the fixed point for barrier death]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    generations: Option<u128>,
    /// Stop where the board starts to repeat, within --generations [default: 1e6], and give the period
    #[arg(long)]
    until_stable: bool,
    /// Save the board here
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The format to write [default: that of -o's extension, else the input's]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice(Format::ALL, Format::name))]
    format: Option<Format>,
    /// Compute the whole board, and write these cells only: the column and row of their top left, and their size
    #[arg(long, value_name = "X,Y,WxH", value_parser = region::parse, allow_hyphen_values = true)]
    region: Option<Rect>,
    /// Write the population of each generation to a CSV file
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Print one JSON object in place of the board
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArguments,
}

impl Arguments {
    /// The file to save to. `-` is standard output.
    fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }

    /// The format of the board that is written, if one is.
    fn output_format(&self, start: &Start) -> Option<Format> {
        let of_path = self.path().and_then(Format::from_path);
        // Both kinds of .lif share an extension.
        let of_path = of_path.filter(|&format| (format, start.format) != (Format::Life105, Some(Format::Life106)));
        let of_input = start
            .format
            .map(|format| if format == Format::Contest && self.path().is_none() { Format::Rows } else { format });
        let of_input = of_input
            .map(|format| if format.check_holds_states(start.world.rule).is_ok() { format } else { Format::Rle });
        let fallback = self.output.as_ref().map(|_| Format::usual_for(start.world.rule));
        self.format.or(of_path).or(of_input).or(fallback).filter(|_| !self.json || self.path().is_some())
    }
}

fn load(arguments: &Arguments, options: &EngineOptions) -> Result<Start> {
    let mut board = arguments.board.clone();
    board.start_threads()?;
    if board.file.is_none() && board.read_options().size.is_none() {
        if std::io::stdin().is_terminal() {
            tell("reading the board from standard input; end it with Ctrl+D, or give a FILE or --size");
        }
        board.file = Some("-".into());
    }
    board.load(|_| Size::square(1), std::slice::from_ref(options))
}

pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    if arguments.json && arguments.output.is_some() && arguments.path().is_none() {
        refuse!("--json and -o - would both write to standard output");
    }
    if arguments.format.is_none() && arguments.path().is_some_and(|path| image::Kind::of(path).is_ok()) {
        refuse!("`run` saves boards; for a picture, use `soupglass render`");
    }
    let options = arguments.board.engine_options();
    for path in [arguments.path(), arguments.stats.as_deref()].into_iter().flatten() {
        atomic::check_writable(path)?;
    }
    let start = load(arguments, &options)?;
    region::check(arguments.region, &start.world)?;
    if let Some(region) = arguments.region {
        memory::require(region.size()?.packed_bytes() * u128::from(start.world.rule.needs().planes()), "the region")?;
    }
    let format = arguments.output_format(&start);
    if let Some(format) = format {
        format.check_holds(&start.world)?;
        if arguments.generations != Some(0) {
            format.check_holds_states(start.world.rule)?;
        }
    }

    let Start { world, recipe, .. } = start;
    let (first_generation, rule) = (world.generation, world.rule);
    let limit = match arguments.generations {
        Some(generations) => Some(generations),
        None if rule.has_fixed_point() => None,
        None if arguments.until_stable => Some(SEARCH_LIMIT),
        None => Some(1),
    };
    let plan = Plan {
        limit,
        until_stable: arguments.until_stable,
        stats: arguments.stats.as_deref(),
        has_other_output: arguments.path().is_some() || arguments.stats.as_deref() != Some(Path::new("/dev/stdout")),
    };
    let mut job = Job::new(world, &options, plan)?;
    let progress = signals::interruptible();
    if options.kind == EngineKind::Auto && !arguments.json && format.is_some() {
        tell(format_args!("engine {}", job.simulation.describe_engine()));
    }
    let bar = ProgressBar::show("running", rule.step_name(), limit, &progress);
    let started = Instant::now();
    let ran = job.run(&progress);
    let time = started.elapsed();
    drop(bar);

    let Job { simulation, knows_generation, cycle, .. } = job;
    let run = Run { knows_generation, ..Run::of(&simulation, recipe, time) };
    if ran.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled) && signals::was_interrupted() {
        let left = limit.map(|limit| limit - (simulation.generation - first_generation));
        return save_partial(arguments, simulation, format, left).map(|()| Outcome::Interrupted);
    }
    if let Err(error) = ran {
        let has_moved = simulation.generation > first_generation;
        return Err(if has_moved {
            error.within(format_args!("at {} {}", rule.step_name(), simulation.generation))
        } else {
            error
        });
    }
    let mut world = simulation.into_world()?;
    if let Some(cycle) = cycle {
        world.generation = cycle.start;
    }
    if let Some(region) = arguments.region {
        world = region::cut_out(region, world)?;
    }
    match (format, arguments.path()) {
        (Some(format), Some(path)) => save(&world, format, path)?,
        (Some(format), None) => format::write(&world, format, std::io::stdout().lock())?,
        (None, _) => {}
    }
    if arguments.until_stable && !arguments.json && knows_generation {
        let found =
            cycle.map(|Cycle { start, period }| format!("repeats from generation {start} with period {period}"));
        tell(found.unwrap_or_else(|| format!("no repeat was found by generation {}", world.generation)));
    }
    if arguments.json || format.is_none() {
        let mut report = Report::new(&world, &run)?;
        if arguments.until_stable {
            report.set("period", json!(cycle.map(|cycle| cycle.period)));
        }
        if arguments.json { report.print_json()? } else { report.print_summary()? }
    }
    Ok(Outcome::Done)
}

fn save(world: &World, format: Format, path: &Path) -> Result<()> {
    let progress = signals::interruptible();
    let bar = ProgressBar::show("saving", "byte", None, &progress);
    format::save_with_progress(world, format, path, &progress)?;
    drop(bar);
    if format.loses_rule(world.rule) {
        tell(format_args!("the {format} format holds no rule; open the file with --rule {}", world.rule));
    }
    Ok(())
}

/// Saves what an interrupted run reached beside where it was going, and says how to go on.
fn save_partial(
    arguments: &Arguments,
    simulation: Simulation,
    format: Option<Format>,
    left: Option<u128>,
) -> Result<()> {
    tell(format_args!("interrupted at generation {}", simulation.generation));
    let (Some(path), Some(format)) = (arguments.path().filter(|path| !atomic::is_stream(path)), format) else {
        return Ok(());
    };
    let world = simulation.into_world()?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
    let partial = path.with_file_name(format!("{stem}.partial-{}{extension}", world.generation));
    save(&world, format, &partial)?;

    let mut options = format!("--rule {} --edges {}", world.rule, world.edges);
    if let Some(size) = world.cells.size() {
        options += &format!(" --size {}x{}", size.width, size.height);
    }
    if let Some(left) = left {
        options += &format!(" --generations {left}");
    }
    if arguments.until_stable {
        options += " --until-stable";
    }
    if let Some(format) = arguments.format {
        options += &format!(" --format {format}");
    }
    if let Some(region) = arguments.region {
        options += &format!(" --region {}", region::written(region));
    }
    let quoted = |path: &Path| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
    tell(format_args!(
        "saved the partial result; to go on: soupglass run {} {options} -o {}",
        quoted(&partial),
        quoted(path)
    ));
    Ok(())
}
