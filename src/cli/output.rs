//! Prints results on standard output and messages on standard error, for all commands. It also
//! builds the `Report`, which holds the keys that the commands' `--json` objects have in common.

use crate::count::rounded;
use crate::engine::{Work, cpu};
use crate::error::Cause;
use crate::rule::Dynamics;
use crate::{EngineKind, Error, Recipe, Result, Rule, Simulation, World};
use serde_json::{Map, Value, json};
use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

/// Prints a line on standard output. Unlike `println!`, it does not panic on a closed pipe.
pub(super) fn print(line: impl Display) -> Result<()> {
    writeln!(std::io::stdout(), "{line}").map_err(Error::from_write)
}

/// Ignores the error of a closed pipe. It is for commands that have more to do than print, and must
/// go on when their reader has gone.
pub(super) fn unless_reader_is_gone(written: Result<()>) -> Result<()> {
    match written {
        Err(error) if error.typed_cause() == Cause::ReaderGone => Ok(()),
        written => written,
    }
}

/// Prints a message on standard error, after the program's name.
pub(super) fn notify(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "soupglass: {}", escape_controls(message));
}

/// Escapes control characters, line separators and changes of text direction, so that a file's name
/// stays on its line and cannot send commands to the terminal.
pub(super) fn escape_controls(text: impl Display) -> String {
    let spell = |character: char| match character {
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => character.escape_default().to_string(),
        _ if character.is_control() => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    text.to_string().chars().map(spell).collect()
}

/// The facts about how a result was computed, for a [`Report`].
pub(super) struct Run {
    /// The recipe from which the board was generated, or `None` if it was read.
    pub recipe: Option<Recipe>,
    pub engine: EngineKind,
    pub adapter: Option<String>,
    pub time: Duration,
    /// Whether the world's generation is the true one. It is not if an engine solved barrier death
    /// without counting turns.
    pub knows_generation: bool,
    /// The number of passes over the board that barrier death took.
    pub passes: u64,
    /// The tally of how much of the board was computed and how much was skipped.
    pub work: Work,
}

impl Run {
    /// Describes what `simulation` has run so far, assuming that its generation is known.
    pub fn of(simulation: &Simulation, recipe: Option<Recipe>, time: Duration) -> Self {
        let adapter = simulation.adapter().map(str::to_owned);
        Self {
            recipe,
            engine: simulation.engine(),
            adapter,
            time,
            knows_generation: true,
            passes: simulation.flood().passes,
            work: simulation.work(),
        }
    }
}

/// The keys and values that a command prints at its end, as JSON or as a summary.
pub(super) struct Report(Map<String, Value>);

impl Report {
    /// Creates a report with the keys that all commands share.
    pub fn new(world: &World, run: &Run) -> Result<Self> {
        let (mut report, size) = (Self(Map::new()), world.cells.size());
        report.set("rule", world.rule.to_string());
        report.set("edges", world.edges.name());
        report.set("width", size.map(|size| size.width));
        report.set("height", size.map(|size| size.height));
        report.set("seed", run.recipe.map(|recipe| recipe.seed));
        report.set(
            "generation",
            json!(run.knows_generation.then_some(world.generation)),
        );
        report.set("population", json!(world.cells.population()?));
        report.set("hash", format!("{:016x}", world.cells.hash()));
        report.set("engine", run.engine.name());
        report.set("adapter", run.adapter.clone());
        report.set("seconds", run.time.as_secs_f64());
        // HashLife, which runs the unbounded plane, and barrier death do not compute one cell
        // update after another, so they have no share to report.
        let is_counted = size.is_some() && world.rule.dynamics() == Dynamics::Stepping;
        report.set(
            "computed_share",
            is_counted.then(|| run.work.computed_share()),
        );
        if let (Rule::Barrier(rule), Some(board)) = (world.rule, world.cells.board()) {
            report.set("barriers", board.barrier_count());
            report.set("stable", cpu::is_settled(board, rule));
            report.set("passes", run.passes);
        }
        Ok(report)
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.into(), value.into());
    }

    pub fn print_json(self) -> Result<()> {
        print(Value::Object(self.0))
    }

    /// Prints the report for people to read, with a line for each key that has a value.
    pub fn print_summary(self) -> Result<()> {
        self.0.iter().try_for_each(|(key, value)| match value {
            Value::Null => Ok(()),
            Value::String(text) => print(format_args!("{key:<11} {text}")),
            Value::Number(number) if key == "computed_share" => print(format_args!(
                "{:<11} {}% of the cell updates",
                "computed",
                rounded(100.0 * number.as_f64().unwrap_or(0.0))
            )),
            Value::Number(number) if key == "seconds" => print(format_args!(
                "{key:<11} {:.3}",
                number.as_f64().unwrap_or(0.0)
            )),
            value => print(format_args!("{key:<11} {value}")),
        })
    }
}
