//! Implements the command line: parses the arguments, runs a command, and sets the exit status.
//!
//! Each command has a module of its name, with an `Arguments` struct and a `main` function.
//! `window` runs if no command is given, and `job` does the computing for `run`. The commands share
//! the other modules: `board`, `region` and `values` for options, `paths` for files, `output`,
//! `advice`, `shell` and `progress_bar` for what is printed, `signals` for Ctrl+C, and `desktop` for a
//! double click.

mod adapters;
mod advice;
mod bench;
mod board;
mod census;
mod compare;
mod desktop;
mod doctor;
mod job;
mod output;
mod paths;
mod progress_bar;
mod region;
mod render;
mod run;
mod search;
mod shell;
mod signals;
mod stability;
mod values;
mod window;

use crate::error::Cause;
use crate::{Error, ErrorKind, Result, crash};
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  soupglass                                  a running 8192 x 8192 soup
  soupglass --rule barrier                   a flood spreading through barriers
  soupglass gun.rle                          a pattern on the unbounded plane
  soupglass run puzzle.txt                   solve a barrier death puzzle
  soupglass run gun.rle --generations 1e12 --json
  soupglass compare                          check the GPU against the reference
  soupglass census --size 8192               what grows in a soup
  soupglass render --size 512 --seed 1 -o soup.gif

Exit status: 0 done, 1 compare or doctor found a difference, 2 bad usage or input, 3 the machine cannot,
130 interrupted.";

/// Conway's Life and barrier death on the GPU, checked cell for cell against the CPU.
///
/// Without a command it opens the window.
#[derive(Parser)]
#[command(name = "soupglass", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Compute without a window, and print or save the board
    Run(run::Arguments),
    /// Run several engines on one board and compare them cell for cell
    Compare(compare::Arguments),
    /// Count the still lifes, oscillators and spaceships on a board, and say where they are
    Census(census::Arguments),
    /// Run many small soups until they settle, and count the objects that they leave
    Search(search::Arguments),
    /// Draw a PNG or a looping GIF, with no display
    Render(render::Arguments),
    /// Measure every engine on this machine, in about a minute
    Bench(bench::Arguments),
    /// Check every adapter and instruction set of this machine, and print a report
    Doctor(doctor::Arguments),
    /// List the GPU adapters, the best first
    Adapters(adapters::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder, for scripts/package
    #[command(hide = true)]
    ManualPages { folder: PathBuf },
}

/// The way in which a command ended, if it did not fail. Each value is the exit status.
#[derive(Clone, Copy)]
enum Outcome {
    Done = 0,
    /// `compare` or `doctor` found boards that differ.
    Different = 1,
    /// A signal stopped the command. Shells report the same status for Ctrl+C.
    Interrupted = 130,
}

/// Returns the program's arguments, with the command first. Options may also stand before their command, as
/// in `soupglass --engine cpu run`, where clap would take the command for the window's FILE.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let cli = Cli::command().ignore_errors(true);
    // A word is the command if the window would take it for a file, and there is no such file.
    let is_command = |&index: &usize| {
        let word = PathBuf::from(&arguments[index]);
        cli.find_subcommand(&word).is_some()
            && !word.is_file()
            && (cli.clone().try_get_matches_from(&arguments[..=index]))
                .is_ok_and(|matches| matches.get_one("file") == Some(&word))
    };
    if let Some(index) = (2..arguments.len()).find(is_command) {
        arguments[1..=index].rotate_right(1);
    }
    arguments
}

fn dispatch(cli: Cli) -> Result<Outcome> {
    match cli.command {
        None => window::main(&cli.window),
        Some(Command::Render(arguments)) => render::main(&arguments),
        Some(Command::Run(arguments)) => run::main(&arguments),
        Some(Command::Compare(arguments)) => compare::main(&arguments),
        Some(Command::Census(arguments)) => census::main(&arguments),
        Some(Command::Search(arguments)) => search::main(&arguments),
        Some(Command::Bench(arguments)) => bench::main(&arguments),
        Some(Command::Doctor(arguments)) => doctor::main(&arguments),
        Some(Command::Adapters(arguments)) => adapters::main(&arguments),
        Some(Command::ManualPages { folder }) => clap_mangen::generate_to(Cli::command(), folder)
            .map(|()| Outcome::Done)
            .map_err(Error::from_write),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "soupglass", &mut script);
            output::print(String::from_utf8_lossy(&script).trim_end()).map(|()| Outcome::Done)
        }
    }
}

/// Runs the program and returns its exit status. A failure gives 2 if the input or the usage is at
/// fault, and 3 if the machine is.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("off")).init();
    crash::log_panics();
    crate::gpu::panics::silence_caught_panics();
    signals::survive_file_size_limit();
    let cli = Cli::parse_from(arguments());
    let shows_dialogs = cli.command.is_none() && (desktop::detach() || cli.window.error_dialog);
    let result = catch_unwind(AssertUnwindSafe(|| dispatch(cli))).unwrap_or_else(|panic| {
        if shows_dialogs {
            desktop::show_failure(crash::with_place_of_log("Soupglass has crashed"));
        }
        resume_unwind(panic)
    });
    ExitCode::from(match result {
        Ok(outcome) => outcome as u8,
        // A closed pipe, as after `| head`, only means that the reader has seen enough.
        Err(error) if error.typed_cause() == Cause::ReaderGone && !signals::was_interrupted() => {
            Outcome::Done as u8
        }
        Err(error) if error.kind() == ErrorKind::Cancelled => Outcome::Interrupted as u8,
        Err(error) => {
            let status = if error.kind() == ErrorKind::Input {
                2
            } else {
                3
            };
            let message = advice::with_advice(error);
            output::notify(&message);
            if shows_dialogs {
                desktop::show_failure(message);
            }
            status
        }
    })
}
