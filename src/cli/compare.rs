//! Implements `soupglass compare`, which runs several engines on one board and compares every cell.
//!
//! `crate::engine::compare` runs the engines. This file chooses them, decides how far they run,
//! compares the result with the file of `--expect`, and prints the verdict. Barrier death runs by
//! default to its *fixed point*, the board that no further turn changes.

use super::board::{BoardArguments, Start};
use super::output::{Report, Run, escape_controls, notify, print, unless_reader_is_gone};
use super::progress_bar::ProgressBar;
use super::{Outcome, board, paths, values};
use crate::engine::compare::compare_with;
use crate::engine::{Excerpts, Finding};
use crate::error::refuse;
use crate::format::{Expected, ReadOptions};
use crate::progress::Progress;
use crate::report::{self, Attachment, Page, Times, Verdict};
use crate::rule::Dynamics;
use crate::timing::EngineRun;
use crate::{
    Comparison, Difference, Edges, EngineKind, EngineOptions, Goal, Result, Rule, Simulation, Size,
    Timing, World, count,
};
use serde_json::json;
use std::path::{Path, PathBuf};

/// The number of generations that Life runs for if nothing says otherwise.
const LIFE_GENERATIONS: u128 = 100;
/// The most differing cells that are printed with their states.
const LISTED_CELLS: usize = 10;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  soupglass compare
  soupglass compare --rule barrier --fill maze --engines gpu,cpu,reference
  soupglass compare soup.rle --generations 500 --expect from-golly.rle
  soupglass compare --engines gpu,cpu --report report.html")]
pub(super) struct Arguments {
    /// Of gpu, cpu, reference and hashlife, each with any settings, such as gpu:fuse=auto or cpu:skip=off
    /// [default: gpu,reference, or hashlife,reference on the unbounded plane]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = values::engine_with_settings)]
    engines: Vec<String>,
    /// Also compare the result with a board that another program saved
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    /// How far to run [default: to the generation of --expect, else 100 for Life and the fixed point
    /// for barrier death]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    generations: Option<u128>,
    /// Write a web page with the verdict, the times, the board and the machine
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArguments,
}

impl Arguments {
    /// Returns the settings of each engine to compare. Without `--engines`, the engines are the
    /// reference and either `--engine` or the fastest engine for this rule and these edges.
    fn engine_options(&self, rule: Rule, edges: Edges) -> Result<Vec<EngineOptions>> {
        let options = self.board.engine_options();
        if self.engines.is_empty() {
            let first = self
                .board
                .engine
                .unwrap_or(EngineKind::fastest(rule, edges));
            return Ok([first, EngineKind::Reference]
                .map(|kind| options.with_kind(kind))
                .into());
        }
        self.engines
            .iter()
            .map(|text| Ok(options.with_spec(options.spec().amended(text)?)))
            .collect()
    }

    /// Returns the name under which the engine at `index` is reported. The name is the engine that
    /// really ran, followed by any settings that `--engines` gave it.
    fn name(&self, index: usize, timing: &Timing) -> String {
        match self
            .engines
            .get(index)
            .and_then(|text| text.split_once(':'))
        {
            Some((_, settings)) => format!("{}:{settings}", timing.engine),
            None => timing.engine.to_string(),
        }
    }
}

/// Runs the comparison and prints the verdict.
pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let board = &arguments.board;
    if arguments.engines.len() == 1 && arguments.expect.is_none() {
        refuse!(
            "there is nothing to compare {} with; name a second engine, or give --expect",
            arguments.engines[0]
        );
    }
    if let Some(path) = arguments.report.as_deref() {
        report::check_name(path)?;
        for input in [&board.file, &arguments.expect] {
            paths::check_output_is_not_input(input.as_deref(), "--report", Some(path))?;
        }
        paths::check_outputs(&[("--report", Some(path))])?;
    }
    board.start_threads()?;
    let given = board.read_options();
    let if_generated = arguments.engine_options(
        given.rule.unwrap_or(Rule::CONWAY),
        given.edges.unwrap_or(Edges::Wrap),
    )?;
    let start = board.load(|_| Size::square(2048), &if_generated)?;
    let (world, engines) = (
        &start.world,
        arguments.engine_options(start.world.rule, start.world.edges)?,
    );
    let read_expected = |path| {
        Expected::read(
            path,
            (world.rule, world.edges, world.cells.size()),
            |options| {
                board::read(
                    path,
                    &ReadOptions {
                        lossy: board.lossy,
                        ..options
                    },
                )
            },
        )
    };
    let expected = arguments.expect.as_deref().map(read_expected).transpose()?;

    let generations = match (arguments.generations, &expected) {
        (Some(generations), _) => Some(generations),
        (None, Some(expected)) => generations_to(expected, world)?,
        (None, None) => match world.rule.dynamics() {
            Dynamics::Stepping => Some(LIFE_GENERATIONS),
            Dynamics::Flooding => None,
        },
    };
    let progress = Progress::default();
    let bar = ProgressBar::show(
        "comparing",
        "generation",
        generations.map(|count| count.saturating_mul(engines.len() as u128)),
        &progress,
    );
    let goal = generations.map_or(Goal::FixedPoint, Goal::Generations);
    let comparison = compare_with(world, engines.len(), goal, &progress, |engine, world| {
        Simulation::new(world, &engines[engine].with_goal(goal))
    })?;
    drop(bar);

    let names: Vec<String> = comparison
        .timings
        .iter()
        .enumerate()
        .map(|(index, timing)| arguments.name(index, timing))
        .collect();
    let name = |engine: usize| names[engine].clone();
    let found = comparison.mismatch.zip(comparison.excerpts.clone());
    let mut finding = found.map(|(mismatch, excerpts)| Finding {
        between: [name(0), name(mismatch.engine)],
        generation: mismatch.generation,
        excerpts,
    });
    if let (None, Some((path, expected))) = (&finding, arguments.expect.as_ref().zip(expected)) {
        let result = &comparison.world.cells;
        let excerpts = expected
            .placed_on(result)
            .and_then(|expected| Excerpts::between(result, &expected));
        let excerpts = excerpts.map_err(|error| error.within(path.display()))?;
        let generation = generations.map(|_| comparison.world.generation);
        if excerpts.is_some()
            && generation.is_some_and(|generation| generation != expected.generation)
        {
            notify(match expected.generation {
                0 => format!(
                    "{} does not say which generation it holds; --generations sets it",
                    path.display()
                ),
                held => format!("{} holds generation {held}", path.display()),
            });
        }
        finding = excerpts.map(|excerpts| Finding {
            between: [name(0), path.display().to_string()],
            generation,
            excerpts,
        });
    }
    // The exit status is the verdict, so a closed pipe must not change it.
    unless_reader_is_gone(if arguments.json {
        print_json(
            &comparison,
            &names,
            &engines,
            start.recipe,
            generations.is_some(),
            finding.as_ref(),
        )
    } else {
        print_text(
            &comparison,
            &names,
            generations,
            arguments.expect.as_deref(),
            finding.as_ref(),
        )
    })?;
    if let Some(path) = &arguments.report {
        let timings = engines.iter().zip(&comparison.timings);
        let runs: Vec<_> = timings
            .map(|(options, timing)| EngineRun::new(options.spec(), timing.clone()))
            .collect();
        let moment =
            report::describe_moment(world.rule, generations.map(|_| comparison.world.generation));
        let also = arguments
            .expect
            .as_ref()
            .map_or(String::new(), |path| format!(", and in {}", path.display()));
        let agreement = format!(
            "At {moment}, every cell is the same on {}{also}.",
            names.join(", ")
        );
        let page = Page {
            kind: "Comparison",
            length: report::describe_length(world.rule, generations),
            verdict: finding
                .as_ref()
                .map_or(Verdict::Match(agreement), Verdict::Different),
            board: &comparison.world,
            board_caption: format!("The board at {moment}, as {} computed it", names[0]),
            times: Times::Runs(&runs),
            command: repeating_command(board, &start),
            attachment: start
                .recipe
                .is_none()
                .then(|| Attachment::of(world))
                .transpose()?,
        };
        page.save(path)?;
        notify(format_args!("wrote {}", path.display()));
    }
    Ok(if finding.is_some() {
        Outcome::Different
    } else {
        Outcome::Done
    })
}

/// Returns the command line of this run without `--report`, and with the seed if that was drawn.
fn repeating_command(board: &BoardArguments, start: &Start) -> String {
    let drawn = start
        .recipe
        .filter(|recipe| recipe.uses_seed() && board.seed.is_none());
    let mut words = vec!["soupglass compare".to_owned()];
    words.extend(drawn.map(|recipe| format!("--seed {}", recipe.seed)));
    let mut arguments = super::arguments().into_iter().skip(2);
    while let Some(argument) = arguments.next() {
        if argument == "--report" {
            arguments.next();
        } else if !argument.as_encoded_bytes().starts_with(b"--report=") {
            words.push(super::shell::quoted_if_needed(&argument));
        }
    }
    words.join(" ")
}

/// Returns how many generations `world` must run to reach the generation of the expected board, or
/// `None` if it must run to the fixed point.
fn generations_to(expected: &Expected, world: &World) -> Result<Option<u128>> {
    match expected.generation.checked_sub(world.generation) {
        _ if expected.generation == 0 && world.rule.dynamics() == Dynamics::Flooding => Ok(None),
        _ if expected.generation == 0 => {
            // The file does not give its generation. It may hold the single generation that
            // `soupglass run` computes by default, so that is tried first.
            let mut once = Simulation::new(
                world.try_clone()?,
                &EngineOptions::default().with_goal(Goal::Generations(1)),
            )?;
            once.advance(1)?;
            let once = once.into_world()?.cells;
            Ok(Some(if *expected.placed_on(&once)? == once {
                1
            } else {
                LIFE_GENERATIONS
            }))
        }
        // An engine may solve barrier death without counting turns, so a solved board can carry the
        // generation that it started from.
        Some(0) if world.rule.dynamics() == Dynamics::Flooding => Ok(None),
        Some(generations) => Ok(Some(generations)),
        None => refuse!(
            "the expected board is of generation {}, and this one is already at {}; give --generations",
            expected.generation,
            world.generation
        ),
    }
}

/// Returns the speed of each engine as a multiple of the speed of the slowest.
fn speed_ups(comparison: &Comparison) -> impl Iterator<Item = f64> {
    let slowest = comparison
        .timings
        .iter()
        .map(|timing| timing.time)
        .max()
        .unwrap_or_default();
    comparison
        .timings
        .iter()
        .map(move |timing| slowest.as_secs_f64().max(1e-9) / timing.time.as_secs_f64().max(1e-9))
}

/// Prints the result as one JSON object. `counted` says whether the engines ran a given number of
/// generations, and not to the fixed point.
fn print_json(
    comparison: &Comparison,
    names: &[String],
    engines: &[EngineOptions],
    recipe: Option<crate::Recipe>,
    counted: bool,
    finding: Option<&Finding>,
) -> Result<()> {
    let first = &comparison.timings[0];
    let knows_generation = counted || first.engine == EngineKind::Reference;
    let run = Run {
        recipe,
        engine: first.engine,
        adapter: first.adapter.clone(),
        time: first.time,
        knows_generation,
        passes: first.passes,
        work: first.work,
    };
    let mut report = Report::new(&comparison.world, &run)?;
    let timings = comparison
        .timings
        .iter()
        .zip(speed_ups(comparison))
        .zip(names.iter().zip(engines));
    let timings = timings.map(|((timing, speed_up), (name, options))| {
        let mut entry = json!({
            "engine": timing.engine.name(), "name": name, "adapter": timing.adapter,
            "settings": {
                "fuse": options.fuse.to_string(), "skip": options.skip.name(), "union_find": options.union_find.name(),
            },
            "seconds": timing.time.as_secs_f64(), "speed_up": speed_up,
        });
        if comparison.world.rule.dynamics() == Dynamics::Flooding {
            entry["passes"] = json!(timing.flood_passes());
            entry["turns"] = json!(timing.turns);
        }
        entry
    });
    report.set("engines", timings.collect::<Vec<_>>());
    report.set("match", finding.is_none());
    if let Some(Finding {
        between,
        generation,
        excerpts: Excerpts { difference, .. },
    }) = finding
    {
        report.set("between", between.to_vec());
        report.set("differing_cells", json!(difference.cells));
        report.set(
            "first_difference",
            json!({ "x": difference.x, "y": difference.y, "generation": generation }),
        );
    }
    report.print_json()
}

/// Prints a heading, a line for each engine, and the verdict.
fn print_text(
    comparison: &Comparison,
    names: &[String],
    generations: Option<u128>,
    expected: Option<&Path>,
    finding: Option<&Finding>,
) -> Result<()> {
    let World { cells, rule, .. } = &comparison.world;
    let goal = generations.map_or("to the fixed point".into(), |count| {
        format!("for {count} {}s", rule.step_name())
    });
    print(format_args!(
        "{}, {goal}",
        report::describe_world(&comparison.world)
    ))?;
    let width = names.iter().map(String::len).fold(10, usize::max);
    for ((timing, speed_up), name) in comparison
        .timings
        .iter()
        .zip(speed_ups(comparison))
        .zip(names)
    {
        let notes = [
            timing
                .flood_passes()
                .map(|passes| count::of(passes, "pass", "passes")),
            timing.turns.map(|turns| count::of(turns, "turn", "turns")),
            timing.adapter.clone(),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let line = format!(
            "  {name:<width$} {:>9.4} s {speed_up:>9.1}x  {notes}",
            timing.time.as_secs_f64()
        );
        print(line.trim_end())?;
    }
    let Some(Finding {
        between: [a, b],
        generation,
        excerpts,
    }) = finding
    else {
        let also = expected.map_or(String::new(), |path| {
            format!(", also in {}", escape_controls(path.display()))
        });
        return print(format_args!(
            "match: every cell is the same{also} (population {}, hash {:016x})",
            cells.population()?,
            cells.hash()
        ));
    };
    let when = generation.map_or("the fixed point".into(), |generation| {
        format!("generation {generation}")
    });
    let Difference { cells: count, x, y } = excerpts.difference;
    let cells = if count == 1 { "cell" } else { "cells" };
    let b = escape_controls(b);
    print(format_args!(
        "DIFFERENT: {a} and {b} differ at {when} in {count} {cells}; the first is at x = {x}, y = {y}"
    ))?;
    for cell in excerpts.differing_cells().take(LISTED_CELLS) {
        let (x, y, [on_a, on_b]) = (cell.x, cell.y, cell.states);
        print(format_args!(
            "  x = {x}, y = {y}: {on_a} in {a}, {on_b} in {b}"
        ))?;
    }
    Ok(())
}
