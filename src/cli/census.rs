//! Implements `soupglass census`, which runs a board and then lists the objects on it.
//!
//! `crate::census` does the counting. In Life the objects are still lifes, oscillators and
//! spaceships, each identified by its *apgcode*, such as `xs4_33` for the block. In barrier death
//! they are the regions of live cells. By default a generated board first runs until it is *quiet*,
//! which means that its population has stopped changing.

use super::board::{BoardArguments, Start};
use super::job::{Job, Plan};
use super::output::{Report, Run, notify, print};
use super::progress_bar::ProgressBar;
use super::stability::{SEARCH_LIMIT, Stability};
use super::{Outcome, paths, signals};
use crate::census::{Census, Entry, Kind};
use crate::count::grouped;
use crate::error::refuse;
use crate::format::Format;
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::table::or_blank;
use crate::{
    Edges, EngineOptions, Error, Goal, Recipe, Result, Simulation, Size, World, census, count,
    table,
};
use serde_json::{Value, json};
use std::io::{BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// The number of equal population counts in a row after which a board is quiet.
const QUIET_COUNTS: usize = 4;
/// The number of generations between two population counts. All common periods divide it.
const QUIET_STRIDE: u128 = 840;
/// The generation at which the command stops waiting for a board to become quiet.
const QUIET_BOUND: u128 = 120 * QUIET_STRIDE;
/// The most positions that the JSON lists for one kind of object, except under `--find`.
const JSON_PLACES: usize = 100;
/// The number of commonest sizes, and also of largest sizes, that a table of regions prints.
const REGION_ROWS: usize = 10;
/// The rough number of generations after which a large random board is quiet. It tells the choice
/// of engine how long the run will be.
const USUAL_LIFESPAN: u128 = 20_000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  soupglass census --size 8192
  soupglass census --size 8192 --seed 1 --find pulsar
  soupglass census ash.rle -o ash.csv
  soupglass census acorn.rle --until-stable
  soupglass census --size 2048 --rule barrier")]
pub(super) struct Arguments {
    /// Run exactly this many generations first
    /// [default: 0 for a file; a generated board runs until it is quiet, for at most 100,800]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    generations: Option<u128>,
    /// First run until the board repeats, escaping spaceships aside; searches up to --generations, or 1e6
    /// [default with --soup]
    #[arg(long)]
    until_stable: bool,
    /// List where the objects of one kind are; for barrier death, the regions of this many cells
    #[arg(long, value_name = "APGCODE|NAME")]
    find: Option<String>,
    /// Save the table, or what --find lists, as CSV
    #[arg(short, long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArguments,
}

/// Runs the board, takes its census, and prints or saves the result.
pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let output = arguments.output.as_deref();
    if let Some(path) =
        output.filter(|path| Format::from_path(path).is_some_and(|format| format != Format::Matrix))
    {
        refuse!(
            "{}: a census is a table, not a board; give it a .csv file of its own",
            path.display()
        );
    }
    paths::check_outputs(&[paths::json_output(arguments.json), ("-o", output)])?;
    let Start { world, recipe, .. } = load(&arguments.board, output)?;
    census::check_rule(world.rule)?;
    let wanted = arguments
        .find
        .as_deref()
        .map(|text| Kind::key_for(text, world.rule))
        .transpose()?;

    let is_named_soup = arguments.board.soup.is_some() && arguments.generations.is_none();
    let until_stable =
        (arguments.until_stable || is_named_soup) && world.rule.dynamics() == Dynamics::Stepping;
    let (options, progress) = (arguments.board.engine_options(), signals::interruptible());
    let (world, run, stability) = if until_stable {
        let limit = arguments.generations.unwrap_or(SEARCH_LIMIT);
        let (world, run, stability) = run_until_stable(world, recipe, limit, &options, &progress)?;
        if !arguments.json {
            notify(stability.describe(&world));
        }
        (world, run, Some(stability))
    } else {
        let is_as_read = recipe.is_none() && !arguments.until_stable;
        let generations = arguments.generations.or(is_as_read.then_some(0));
        let (world, run) = run_first(world, recipe, generations, &options, &progress)?;
        (world, run, None)
    };

    let (bar, counting) = (
        ProgressBar::show_share("counting", &progress),
        Instant::now(),
    );
    let census = Census::take(&world, &progress)?;
    let counting = counting.elapsed();
    drop(bar);

    let found = wanted
        .as_ref()
        .map(|key| census.entries.iter().find(|entry| entry.kind.key() == key));
    let write_csv = |file: &mut dyn Write| write_csv(file, &census, found);
    if let Some(path) = output {
        paths::write(path, write_csv)?;
    }
    if output.is_some_and(paths::is_dash) {
        return Ok(Outcome::Done);
    }
    if arguments.json {
        let mut report = Report::new(
            &world,
            &Run {
                time: run.time + counting,
                ..run
            },
        )?;
        if let Some(stability) = stability {
            stability.add_to(&mut report, &world);
        }
        report.set("census_seconds", counting.as_secs_f64());
        report.set("unsettled_cells", json!(census.unsettled_cells));
        report.set("unidentified_cells", json!(census.unidentified_cells));
        report.set(
            "objects",
            census
                .entries
                .iter()
                .map(|entry| entry_json(entry, JSON_PLACES))
                .collect::<Vec<_>>(),
        );
        if world.rule.dynamics() == Dynamics::Flooding {
            report.set("regions", census.objects());
        }
        if let Some(found) = found {
            report.set("found", found.map(|entry| entry_json(entry, usize::MAX)));
        }
        report.print_json()?;
    } else if let Some((found, text)) = found.zip(arguments.find.as_ref()) {
        print_finds(found, text)?;
    } else {
        print_table(&census, run.knows_generation)?;
    }
    Ok(Outcome::Done)
}

/// Reads or generates the board. If no option describes a board and standard input is not a
/// terminal, the board is read from there.
fn load(board: &BoardArguments, output: Option<&Path>) -> Result<Start> {
    let mut board = board.clone();
    board.start_threads()?;
    if board.input().is_none() && !board.describes_a_board() && !std::io::stdin().is_terminal() {
        board.file = Some("-".into());
    }
    paths::check_output_is_not_input(board.file.as_deref(), "-o", output)?;
    let side = if board.read_options().edges == Some(Edges::Unbounded) {
        256
    } else {
        2048
    };
    board.load(|_| Size::square(side), &[board.engine_options()])
}

/// Runs the board until it repeats or only spaceships escape, for at most `limit` generations.
fn run_until_stable(
    world: World,
    recipe: Option<Recipe>,
    limit: u128,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<(World, Run, Stability)> {
    let plan = Plan {
        limit: Some(limit),
        until_stable: true,
        stats: None,
        appends_stats: false,
        has_output_besides_stats: true,
    };
    let mut job = Job::new(world, options, plan)?;
    let (progress, started) = (progress.uncounted(), Instant::now());
    let _bar = ProgressBar::show("running", "generation", None, &progress);
    job.run(&progress)?;
    let run = Run::of(&job.simulation, recipe, started.elapsed());
    job.finish()
        .map(|(world, stability)| (world, run, stability))
}

/// Starts an engine, and runs `generations` generations or, if that is `None`, until the board is quiet.
fn run_first(
    world: World,
    recipe: Option<Recipe>,
    generations: Option<u128>,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<(World, Run)> {
    let start = if generations == Some(0) {
        Simulation::idle
    } else {
        Simulation::new
    };
    let until_quiet = match world.rule.dynamics() {
        Dynamics::Stepping => Goal::Generations(USUAL_LIFESPAN),
        Dynamics::Flooding => Goal::FixedPoint,
    };
    let goal = generations.map_or(until_quiet, Goal::Generations);
    let mut simulation = start(world, &options.with_goal(goal))?;
    let started = Instant::now();
    let knows_generation = run(&mut simulation, generations, &progress.uncounted())?;
    let run = Run {
        knows_generation,
        ..Run::of(&simulation, recipe, started.elapsed())
    };
    Ok((simulation.into_world()?, run))
}

/// Runs `generations` generations or, if that is `None`, until the board is quiet. Returns whether
/// the generation is known, which it is not if an engine solved barrier death without counting
/// turns.
fn run(
    simulation: &mut Simulation,
    generations: Option<u128>,
    progress: &Progress,
) -> Result<bool> {
    let _bar = ProgressBar::show(
        "running",
        simulation.rule.step_name(),
        generations,
        progress,
    );
    match (generations, simulation.rule.dynamics()) {
        (Some(generations), _) => simulation.advance_with_progress(generations, progress)?,
        (None, Dynamics::Flooding) => {
            return Ok(simulation.solve_with_progress(progress)?.is_some());
        }
        (None, Dynamics::Stepping) => {
            let mut populations = vec![simulation.population()?];
            while populations
                .iter()
                .rev()
                .take_while(|&count| Some(count) == populations.last())
                .count()
                < QUIET_COUNTS
            {
                if simulation.generation >= QUIET_BOUND {
                    notify(format_args!(
                        "the board is not quiet by generation {}",
                        grouped(QUIET_BOUND)
                    ));
                    break;
                }
                simulation.advance_with_progress(QUIET_STRIDE, progress)?;
                populations.push(simulation.population()?);
            }
        }
    }
    Ok(true)
}

/// Describes one kind of object, with the positions of at most `places` of them.
fn entry_json(entry: &Entry, places: usize) -> Value {
    let at: Vec<[i128; 2]> = entry
        .finds
        .iter()
        .take(places)
        .map(|find| [find.area.x, find.area.y])
        .collect();
    let kind = &entry.kind;
    json!({
        "apgcode": kind.apgcode, "name": kind.name, "count": entry.count(), "period": kind.period,
        "speed": kind.speed(), "cells": entry.cells, "at": at,
    })
}

/// Writes the census as CSV. If `--find` was given, `found` holds the matching entry, if any, and
/// the rows are the bounding boxes of its objects instead.
fn write_csv(file: &mut dyn Write, census: &Census, found: Option<Option<&Entry>>) -> Result<()> {
    if let Some(found) = found {
        let areas = found
            .iter()
            .flat_map(|entry| entry.finds.iter())
            .map(|find| find.area);
        let rows = areas
            .map(|area| [area.x, area.y, area.width, area.height].map(|number| number.to_string()));
        return table::write_csv(file, ["x", "y", "width", "height"], rows);
    }
    let rows = census
        .entries
        .iter()
        .map(|entry @ Entry { kind, cells, .. }| {
            let [code, name, speed] =
                [kind.apgcode.clone(), kind.name.clone(), kind.speed()].map(or_blank);
            [
                code,
                name,
                entry.count().to_string(),
                kind.period.to_string(),
                speed,
                cells.to_string(),
            ]
        });
    table::write_csv(
        file,
        ["apgcode", "name", "count", "period", "speed", "cells"],
        rows,
    )
}

/// Prints the position of each object that `--find` matched. `asked` is that option's value.
fn print_finds(found: Option<&Entry>, asked: &str) -> Result<()> {
    let Some(entry) = found else {
        notify(format_args!("{asked}: none found"));
        return Ok(());
    };
    notify(format_args!(
        "{}: {} found, at these x and y",
        entry.kind.title(),
        grouped(entry.count() as u64)
    ));
    let mut output = BufWriter::new(std::io::stdout().lock());
    let written = entry
        .finds
        .iter()
        .try_for_each(|find| writeln!(output, "{} {}", find.area.x, find.area.y));
    written
        .and_then(|()| output.flush())
        .map_err(Error::from_write)
}

/// Prints a row for each kind of object, and then a summary line.
fn print_table(census: &Census, knows_generation: bool) -> Result<()> {
    let is_flood = census.rule.dynamics() == Dynamics::Flooding;
    let mut entries: Vec<&Entry> = census.entries.iter().collect();
    if is_flood && entries.len() > 2 * REGION_ROWS {
        entries[REGION_ROWS..].sort_by_key(|entry| entry.cells / entry.count() as u64);
        entries.drain(REGION_ROWS..entries.len() - REGION_ROWS);
    }
    let width = entries
        .iter()
        .filter_map(|entry| entry.kind.name.as_ref())
        .map(String::len)
        .fold(4, usize::max);
    let row = |count: &str, name: &str, behaviour: &str, first: &str, code: &str| {
        print(format!("{count:>11}  {name:<width$}  {behaviour:<16}{first:<15} {code}").trim_end())
    };
    if !entries.is_empty() {
        row(
            "count",
            "name",
            "behaviour",
            "first at",
            if is_flood { "" } else { "apgcode" },
        )?;
    }
    for entry @ Entry { kind, finds, .. } in &entries {
        let first = finds.get(0).map_or(String::new(), |find| {
            format!("{}, {}", find.area.x, find.area.y)
        });
        let [name, code] = [&kind.name, &kind.apgcode].map(|text| text.as_deref().unwrap_or(""));
        row(
            &grouped(entry.count() as u64),
            name,
            &kind.behaviour(),
            &first,
            code,
        )?;
    }
    if entries.len() < census.entries.len() {
        print("These are the commonest sizes and the largest; -o saves them all.")?;
    }
    let when = if knows_generation {
        format!(
            "In {} {}",
            census.rule.step_name(),
            grouped(census.generation)
        )
    } else {
        "At the fixed point".into()
    };
    print(format_args!("{when}: {}.", census.summary()))
}
