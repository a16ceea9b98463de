//! Implements `soupglass run`, which computes a board without a window and prints or saves it.
//!
//! This file checks the options, chooses the output's `Encoding` (a file format with the details of
//! how it is written), and writes the results. `job.rs` does the computing. A run that is
//! interrupted, or fails part of the way, saves what it has reached beside its output file.

use super::board::{BoardArguments, Start};
use super::job::{Job, Plan};
use super::output::{Report, Run, notify};
use super::progress_bar::ProgressBar;
use super::stability::SEARCH_LIMIT;
use super::values::choice;
use super::{Outcome, paths, region, signals};
use crate::board::Rect;
use crate::error::{Cause, refuse};
use crate::format::{Encoding, Format, atomic};
use crate::render::image;
use crate::rule::Dynamics;
use crate::{
    EngineKind, EngineOptions, Error, ErrorKind, Result, Simulation, Size, World, count, memory,
};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  soupglass run puzzle.txt
  soupglass run --size 4096 --seed 1 --generations 1000 -o soup.rle
  soupglass run glider.rle --generations 0 --format cells")]
pub(super) struct Arguments {
    /// Exactly this many generations or turns, such as 100, 1e9 or "2^40"; 0 only converts
    /// [default: 1 for Life, the fixed point for barrier death]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    generations: Option<u128>,
    /// Stop where the board starts to repeat, escaping spaceships aside; searches up to --generations, or 1e6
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
    /// Write the population of each generation to a CSV file; with -, print that in place of the board
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Add to the --stats file of a run that stopped at this board's generation
    #[arg(long, requires = "stats")]
    append_stats: bool,
    /// Print one JSON object in place of the board
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArguments,
}

impl Arguments {
    /// Returns the file that the board is saved to, unless that is standard output.
    fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !paths::is_dash(path))
    }

    /// Returns whether the statistics go to standard output.
    fn prints_stats(&self) -> bool {
        self.stats.as_deref().is_some_and(paths::is_dash)
    }

    /// Returns how the board is written, or `None` if it is not written. The format comes from
    /// `--format`, or else from the output's extension, the input or the rule, in that order.
    fn encoding(&self, start: &Start) -> Option<Encoding> {
        let (input, rule) = (start.file.map(|file| file.encoding), start.world.rule);
        let input_format = input.map(|input| input.format);
        let of_path = self.path().and_then(Format::from_path);
        // Life 1.05 and Life 1.06 share the extension `.lif`, so a 1.06 input stays 1.06.
        let of_path = of_path
            .filter(|&format| (format, input_format) != (Format::Life105, Some(Format::Life106)));
        let of_input = input_format.map(|format| match format {
            _ if format.check_holds_states(rule).is_err() => Format::Rle,
            // The answer to a contest's puzzle is its rows, without the line that gives the size.
            Format::Contest if self.path().is_none() => Format::Rows,
            format => format,
        });
        let fallback = self.output.as_ref().map(|_| Format::usual_for(rule));
        let is_written = self.path().is_some() || !self.json && !self.prints_stats();
        let format = self
            .format
            .or(of_path)
            .or(of_input)
            .or(fallback)
            .filter(|_| is_written)?;
        Some(input.map_or(format.into(), |input| input.converted_to(format)))
    }

    /// Refuses to save over the input, unless everything that the input holds is written back. With
    /// `--lossy`, it only prints what will be lost.
    fn check_keeps_input(&self, input: Option<&Path>, start: &Start, format: Format) -> Result<()> {
        let (Some(input), Some(output), Some(file)) = (input, self.path(), start.file) else {
            return Ok(());
        };
        if !paths::is_input(input, output) {
            return Ok(());
        }
        let kept = match self.region {
            Some(_) => Err(Error::new(
                Cause::WouldReplaceFile,
                format!("{} would keep only the region", output.display()),
            )),
            None => file.check_is_kept_by(format, output),
        };
        match kept {
            Err(loss) if self.board.lossy => notify(loss),
            kept => kept?,
        }
        Ok(())
    }
}

/// Checks the outputs, and then reads or generates the board. Returns the board and how it will be
/// written.
fn prepare(arguments: &Arguments, options: &EngineOptions) -> Result<(Start, Option<Encoding>)> {
    if arguments.format.is_none()
        && arguments
            .path()
            .is_some_and(|path| image::Kind::of(path).is_ok())
    {
        refuse!("`run` saves boards; for a picture, use `soupglass render`");
    }
    let (output, stats) = (arguments.output.as_deref(), arguments.stats.as_deref());
    paths::check_outputs(&[
        paths::json_output(arguments.json),
        ("-o", output),
        ("--stats", stats),
    ])?;
    let mut board = arguments.board.clone();
    board.start_threads()?;
    if board.input().is_none() && board.read_options().size.is_none() {
        if std::io::stdin().is_terminal() {
            notify(format_args!(
                "reading the board from standard input; end it with {}, or give a FILE or --size",
                super::shell::END_OF_INPUT
            ));
        }
        board.file = Some("-".into());
    }
    paths::check_output_is_not_input(board.file.as_deref(), "--stats", stats)?;
    // There is a file or a size by now, so the default size is never used.
    let default_size = |_| Size::square(1);
    let start = board.load(default_size, std::slice::from_ref(options))?;
    region::check(arguments.region, &start.world)?;
    if let Some(region) = arguments.region {
        memory::require(
            region.size()?.packed_bytes() * u128::from(start.world.rule.requirements().planes()),
            "the region",
        )?;
    }
    let encoding = arguments.encoding(&start);
    if let Some(Encoding { format, .. }) = encoding {
        format.check_holds(&start.world)?;
        if arguments.generations != Some(0) {
            format.check_holds_states(start.world.rule)?;
        }
        arguments.check_keeps_input(board.file.as_deref(), &start, format)?;
    }
    Ok((start, encoding))
}

/// Runs the board, and then writes the result and any report.
pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let options = arguments.board.engine_options();
    let (start, encoding) = prepare(arguments, &options)?;
    let Start { world, recipe, .. } = start;
    let (first_generation, rule) = (world.generation, world.rule);
    let limit = match arguments.generations {
        Some(generations) => Some(generations),
        None if rule.dynamics() == Dynamics::Flooding => None,
        None if arguments.until_stable => Some(SEARCH_LIMIT),
        None => Some(1),
    };
    let plan = Plan {
        limit,
        until_stable: arguments.until_stable,
        stats: arguments.stats.as_deref(),
        appends_stats: arguments.append_stats,
        // Statistics on standard output take the place of the printed board or report.
        has_output_besides_stats: arguments.path().is_some()
            || !arguments.prints_stats()
                && arguments.stats.as_deref() != Some(Path::new("/dev/stdout")),
    };
    let mut job = Job::new(world, &options, plan)?;
    let progress = signals::interruptible();
    if options.kind == EngineKind::Auto && !arguments.json && encoding.is_some() {
        notify(format_args!("engine {}", job.simulation.describe_engine()));
    }
    let bar = ProgressBar::show("running", rule.step_name(), limit, &progress);
    let started = Instant::now();
    let ran = job.run(&progress);
    let time = started.elapsed();
    drop(bar);

    // The generation is unknown only if an engine has solved barrier death without counting turns.
    let knows_generation = job.knows_generation;
    let run = Run {
        knows_generation,
        ..Run::of(&job.simulation, recipe, time)
    };
    if let Err(error) = ran {
        let simulation = job.simulation;
        let (step, generation) = (rule.step_name(), simulation.generation);
        let left = limit.map(|limit| limit.saturating_sub(generation - first_generation));
        if error.kind() == ErrorKind::Cancelled && signals::was_interrupted() {
            notify(format_args!("interrupted at generation {generation}"));
            return save_partial(arguments, simulation, encoding, left)
                .map(|()| Outcome::Interrupted);
        }
        if generation == first_generation || error.kind() == ErrorKind::Cancelled {
            return Err(error);
        }
        save_partial(arguments, simulation, encoding, left).unwrap_or_else(notify);
        return Err(error.within(format_args!("at {step} {generation}")));
    }
    let (mut world, stability) = job.finish()?;
    if let Some(region) = arguments.region {
        world = region::cut_out(region, world)?;
    }
    if let Some(encoding) = encoding {
        match arguments.path() {
            Some(path) => save(&world, encoding, path)?,
            None => encoding.write(&world, &mut std::io::stdout().lock())?,
        }
        // A board that is printed without `--format` is in its input's format or in one that holds
        // everything, so it needs no warning.
        if arguments.path().is_some() || arguments.format.is_some() {
            encoding.omission(&world).into_iter().for_each(notify);
            encoding.incompatibility(rule).into_iter().for_each(notify);
        }
    }
    if arguments.until_stable && !arguments.json && knows_generation {
        notify(stability.describe(&world));
    }
    if arguments.json || encoding.is_none() && !arguments.prints_stats() {
        let mut report = Report::new(&world, &run)?;
        if arguments.until_stable {
            stability.add_to(&mut report, &world);
        }
        if arguments.json {
            report.print_json()?
        } else {
            report.print_summary()?
        }
    }
    Ok(Outcome::Done)
}

/// Saves `world` with a progress bar. A signal cancels the saving.
fn save(world: &World, encoding: Encoding, path: &Path) -> Result<()> {
    let progress = signals::interruptible();
    let _bar = ProgressBar::show("saving", "byte", None, &progress);
    encoding.save(world, path, &progress)
}

/// Saves the whole board of a run that has stopped early, and prints the command that finishes the
/// run. The board goes beside the output file, in a format that loses nothing. `left` is the number
/// of generations still to run. If the output is not a regular file, nothing is saved.
fn save_partial(
    arguments: &Arguments,
    simulation: Simulation,
    encoding: Option<Encoding>,
    left: Option<u128>,
) -> Result<()> {
    let (Some(path), Some(encoding)) = (
        arguments.path().filter(|path| !atomic::is_stream(path)),
        encoding,
    ) else {
        return Ok(());
    };
    let world = simulation.into_world()?;
    let is_named_for_format =
        encoding.format.is_complete() && Format::from_path(path) == Some(encoding.format);
    let (format, extension) = if is_named_for_format {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        (
            encoding.format,
            name[name.find('.').unwrap_or(0)..].to_owned(),
        )
    } else if world.cells.board().is_some() {
        // A PBM file holds barriers and dying states as further images.
        (Format::Pbm, ".pbm".into())
    } else {
        (Format::Macrocell, ".mc".into())
    };
    let mut name = path.file_prefix().unwrap_or_default().to_owned();
    name.push(format!(".partial-{}{extension}", world.generation));
    let partial = path.with_file_name(name);
    save(&world, format.into(), &partial)?;

    let options = [
        left.map(|left| format!("--generations {left}")),
        arguments.until_stable.then(|| "--until-stable".into()),
        (!is_named_for_format).then(|| format!("--format {}", encoding.format)),
        arguments
            .region
            .map(|region| format!("--region {}", region::written(region))),
        arguments
            .stats
            .as_deref()
            .map(|stats| format!("--stats {} --append-stats", paths::for_shell(stats))),
        arguments.json.then(|| "--json".into()),
    ];
    let words: Vec<String> = options
        .into_iter()
        .flatten()
        .chain(arguments.board.engine_words())
        .collect();
    let [partial, path] = [&partial, path].map(paths::for_shell);
    notify(format_args!(
        "saved the partial result; to go on: soupglass run {partial} {} -o {path}",
        words.join(" ")
    ));
    Ok(())
}
