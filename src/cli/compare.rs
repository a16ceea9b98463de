//! `soupglass compare`: several engines on one board, cell for cell.

use super::Outcome;
use super::board::{self, BoardArguments};
use super::output::{Report, Run, print, unless_reader_is_gone};
use super::progress_bar::ProgressBar;
use super::values::choice;
use crate::engine::compare::compare_with;
use crate::error::refuse;
use crate::format::{Loaded, ReadOptions};
use crate::progress::Progress;
use crate::{
    Cells, Comparison, Difference, Edges, EngineKind, Goal, Pattern, Result, Simulation, Size, World, count, world,
};
use serde_json::json;
use std::path::{Path, PathBuf};

const LIFE_GENERATIONS: u128 = 100;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  soupglass compare
  soupglass compare --rule barrier --fill maze --engines gpu,cpu,reference
  soupglass compare soup.rle --generations 500 --expect from-golly.rle")]
pub(super) struct Arguments {
    /// The engines [default: gpu,reference, or hashlife,reference on the unbounded plane]
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true, value_parser = choice(EngineKind::ALL, EngineKind::name))]
    engines: Vec<EngineKind>,
    /// Also compare the result with a board that another program saved
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    /// How far to run [default: 100 for Life, the fixed point for barrier death]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    generations: Option<u128>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArguments,
}

/// Two things that disagree.
struct Finding {
    between: [String; 2],
    generation: Option<u128>,
    difference: Difference,
}

pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let board = &arguments.board;
    if arguments.engines.len() == 1 && arguments.expect.is_none() {
        refuse!("there is nothing to compare {} with; name a second engine, or give --expect", arguments.engines[0]);
    }
    board.start_threads()?;
    let engines_for = |edges: Option<Edges>| {
        let fastest = EngineKind::fastest(edges.unwrap_or(Edges::Wrap));
        let default = [board.engine.unwrap_or(fastest), EngineKind::Reference];
        let kinds = if arguments.engines.is_empty() { &default[..] } else { &arguments.engines };
        kinds.iter().map(|&kind| board.engine_options().with_kind(kind)).collect::<Vec<_>>()
    };
    let start = board.load(|_| Size::square(2048), &engines_for(board.read_options().edges))?;
    let (world, engines) = (&start.world, engines_for(Some(start.world.edges)));
    let expected = arguments
        .expect
        .as_deref()
        .map(|path| Ok::<_, crate::Error>((path, read_expected(path, world)?)))
        .transpose()?;

    let generations = arguments.generations.or((!world.rule.has_fixed_point()).then_some(LIFE_GENERATIONS));
    let progress = Progress::default();
    let bar = ProgressBar::show(
        "comparing",
        "generation",
        generations.map(|count| count.saturating_mul(engines.len() as u128)),
        &progress,
    );
    let goal = generations.map_or(Goal::FixedPoint, Goal::Generations);
    let comparison =
        compare_with(world, engines.len(), goal, &progress, |engine, world| Simulation::new(world, &engines[engine]))?;
    drop(bar);

    let name = |engine: usize| comparison.timings[engine].engine.to_string();
    let mut finding = comparison.mismatch.map(|found| Finding {
        between: [name(0), name(found.engine)],
        generation: found.generation,
        difference: found.difference,
    });
    if let (None, Some((path, expected))) = (&finding, expected) {
        let difference =
            difference_from(&comparison.world.cells, expected).map_err(|error| error.within(path.display()))?;
        let generation = generations.map(|_| comparison.world.generation);
        finding = difference.map(|difference| Finding {
            between: [name(0), path.display().to_string()],
            generation,
            difference,
        });
    }
    // The exit status is the verdict, whoever reads the rest.
    unless_reader_is_gone(if arguments.json {
        print_json(&comparison, start.recipe, generations.is_some(), finding.as_ref())
    } else {
        print_text(&comparison, generations, arguments.expect.as_deref(), finding.as_ref())
    })?;
    Ok(if finding.is_some() { Outcome::Different } else { Outcome::Done })
}

/// Reads a board to compare with `world`'s future, on `world`'s grid unless it has its own.
fn read_expected(path: &Path, world: &World) -> Result<Loaded> {
    let options = ReadOptions {
        rule: Some(world.rule),
        edges: Some(world.edges),
        default_size: world.cells.size(),
        ..Default::default()
    };
    let loaded = board::read(path, &options)?;
    if loaded.world.cells.size() != world.cells.size() {
        refuse!(
            "{}: it holds {}, and the result is {}",
            path.display(),
            world::describe(loaded.world.cells.size()),
            world::describe(world.cells.size())
        );
    }
    Ok(loaded)
}

fn difference_from(result: &Cells, expected: Loaded) -> Result<Option<Difference>> {
    let cells = &expected.world.cells;
    if expected.is_positioned || result.board().is_some() {
        return result.difference(cells);
    }
    // The file does not say where on the plane it lies, so put its box on the result's.
    let place = result.extent();
    result.difference(&Cells::Unbounded(Pattern::from_board(&cells.crop(cells.extent())?, place.x, place.y)?))
}

fn speed_ups(comparison: &Comparison) -> impl Iterator<Item = f64> {
    let slowest = comparison.timings.iter().map(|timing| timing.time).max().unwrap_or_default();
    comparison.timings.iter().map(move |timing| slowest.as_secs_f64().max(1e-9) / timing.time.as_secs_f64().max(1e-9))
}

fn print_json(
    comparison: &Comparison,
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
    let timings = comparison.timings.iter().zip(speed_ups(comparison));
    let timings = timings.map(|(timing, speed_up)| json!({ "engine": timing.engine.name(), "adapter": timing.adapter, "seconds": timing.time.as_secs_f64(), "speed_up": speed_up }));
    report.set("engines", timings.collect::<Vec<_>>());
    report.set("match", finding.is_none());
    if let Some(Finding { between, generation, difference }) = finding {
        report.set("between", between.to_vec());
        report.set("differing_cells", json!(difference.cells));
        report.set("first_difference", json!({ "x": difference.x, "y": difference.y, "generation": generation }));
    }
    report.print_json()
}

fn print_text(
    comparison: &Comparison,
    generations: Option<u128>,
    expected: Option<&Path>,
    finding: Option<&Finding>,
) -> Result<()> {
    let World { cells, rule, edges, .. } = &comparison.world;
    let goal = generations.map_or("to the fixed point".into(), |count| format!("for {count} {}s", rule.step_name()));
    let edges = cells.size().map_or(String::new(), |_| format!(" with {edges} edges"));
    print(format_args!("{rule} on {}{edges}, {goal}", world::describe(cells.size())))?;
    for (timing, speed_up) in comparison.timings.iter().zip(speed_ups(comparison)) {
        let line = format!(
            "  {:<10} {:>9.4} s {speed_up:>9.1}x  {}",
            timing.engine,
            timing.time.as_secs_f64(),
            timing.adapter.as_deref().unwrap_or("")
        );
        print(line.trim_end())?;
    }
    let Some(Finding { between: [a, b], generation, difference: Difference { cells: count, x, y } }) = finding else {
        let also = expected.map_or(String::new(), |path| format!(", also in {}", path.display()));
        return print(format_args!(
            "match: every cell is the same{also} (population {}, hash {:016x})",
            cells.population()?,
            cells.hash()
        ));
    };
    let when = generation.map_or("the fixed point".into(), |generation| format!("generation {generation}"));
    let cells = if *count == 1 { "cell" } else { "cells" };
    print(format_args!("DIFFERENT: {a} and {b} differ at {when} in {count} {cells}; the first is at x = {x}, y = {y}"))
}
