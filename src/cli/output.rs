//! Standard output, standard error, and the JSON keys that all commands share.

use crate::count::rounded;
use crate::engine::{Work, cpu};
use crate::error::Cause;
use crate::rule::Dynamics;
use crate::{EngineKind, Error, Recipe, Result, Rule, Simulation, World};
use serde_json::{Map, Value, json};
use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

/// A line on standard output. Unlike `println!`, this does not panic on a closed pipe.
pub(super) fn print(line: impl Display) -> Result<()> {
    writeln!(std::io::stdout(), "{line}").map_err(Error::from_write)
}

/// For output that is not all there is to a command: its reader may go away, and the command goes on.
pub(super) fn unless_reader_is_gone(written: Result<()>) -> Result<()> {
    match written {
        Err(error) if error.typed_cause() == Cause::ReaderGone => Ok(()),
        written => written,
    }
}

/// A message on standard error.
pub(super) fn notify(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "soupglass: {}", inert(message));
}

/// Spells out control characters, so that a file's name stays on its line and sends nothing to the
/// terminal.
pub(super) fn inert(text: impl Display) -> String {
    let spell = |character: char| match character {
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => character.escape_default().to_string(),
        _ if character.is_control() => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    text.to_string().chars().map(spell).collect()
}

/// How a result came about.
pub(super) struct Run {
    pub recipe: Option<Recipe>,
    pub engine: EngineKind,
    pub adapter: Option<String>,
    pub time: Duration,
    /// False where an engine solved barrier death without counting turns.
    pub knows_generation: bool,
    pub passes: u64,
    pub work: Work,
}

impl Run {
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

/// The keys of `--json`.
pub(super) struct Report(Map<String, Value>);

impl Report {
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
        // HashLife and the floods do not go cell update by cell update.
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

    /// The same keys for people, a line each.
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
