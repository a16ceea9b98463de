//! Implements `soupglass search`, which runs many small soups and counts the objects that they leave.
//! `crate::search` does the searching. This file checks the options, saves the result as it grows,
//! and prints it at the end or after Ctrl+C.

use super::output::{escape_controls, notify, print};
use super::progress_bar::ProgressBar;
use super::values::choice;
use super::{Outcome, board, paths, signals};
use crate::count::{self, grouped};
use crate::engine::Listener;
use crate::error::refuse;
use crate::format::atomic;
use crate::progress::Progress;
use crate::search::{self, FileFormat, Record, Run, Search};
use crate::{EngineKind, EngineOptions, ErrorKind, Result, Rule, Symmetry};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The least time between two saves of a running search.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// The time between two looks at whether Ctrl+C has been pressed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  soupglass search --soups 10000
  soupglass search --symmetry D8_1 -o haul.json
  soupglass search --resume haul.json")]
pub(super) struct Arguments {
    /// A two-state rule, such as B36/S23 or HighLife [default: B3/S23]
    #[arg(long)]
    rule: Option<Rule>,
    /// The symmetry of the soups [default: C1, which is none]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice(Symmetry::ALL, Symmetry::name))]
    symmetry: Option<Symmetry>,
    /// The soups are named by this text and a number from 0 [default: drawn and shown]
    #[arg(long, value_name = "TEXT")]
    root: Option<String>,
    /// Stop after this many soups in all, such as 5000 or 1e6 [default: run until Ctrl+C]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    soups: Option<u128>,
    /// Save the result here as it grows, as JSON or as CSV
    #[arg(short, long, value_name = "FILE.json|FILE.csv")]
    output: Option<PathBuf>,
    /// Go on with the search in this file, and keep saving to it
    #[arg(long, value_name = "FILE.json")]
    resume: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The engine. hashlife and reference give each soup a full census, which is slow
    #[arg(long, ignore_case = true, default_value = "auto", value_parser = choice(EngineKind::ALL, EngineKind::name))]
    engine: EngineKind,
    /// Part of the GPU adapter's name, as `soupglass adapters` lists it
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// CPU threads [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Arguments {
    /// Returns the search that the options describe, with what `--resume` has found so far.
    fn record(&self) -> Result<Record> {
        let with_options = |search: &Search| Search {
            rule: self.rule.unwrap_or(search.rule),
            symmetry: self.symmetry.unwrap_or(search.symmetry),
            root: self.root.clone().unwrap_or(search.root.clone()),
        };
        let Some(path) = &self.resume else {
            let usual = Search {
                rule: Rule::CONWAY,
                symmetry: Symmetry::C1,
                root: Search::fresh_root(),
            };
            return Ok(Record::new(with_options(&usual)));
        };
        let record = search::read(path)?;
        let (
            Search {
                rule,
                symmetry,
                root,
            },
            done,
        ) = (&record.search, record.haul.soups);
        let path = path.display();
        if with_options(&record.search) != record.search {
            refuse!(
                "{path} is a search of {rule} in {symmetry} with the root {root:?}, and the options ask for another"
            );
        }
        if let Some(soups) = self.soups.filter(|&soups| soups < done.into()) {
            refuse!("{path} already has {done} soups, which is more than --soups {soups}");
        }
        Ok(record)
    }

    fn engine_options(&self) -> EngineOptions {
        EngineOptions {
            adapter: self.adapter.clone(),
            listener: Listener::new(|notice| notify(notice)),
            ..self.engine.into()
        }
    }

    /// Returns the file of `-o`, unless it is the one that is resumed. It fails if that file cannot
    /// be written, or holds another search.
    fn other_output(&self) -> Result<Option<&Path>> {
        let (output, resume) = (self.output.as_deref(), self.resume.as_deref());
        let output = output
            .filter(|output| resume.is_none_or(|resume| !atomic::is_same_file(output, resume)));
        if let Some(path) = output {
            FileFormat::of(path)?;
            if search::is_saved_in(path) {
                refuse!(
                    "{} already holds a search; give --resume to go on with it, or choose another name",
                    path.display()
                );
            }
        }
        paths::check_outputs(&[("-o", output), ("--resume", resume)])?;
        Ok(output)
    }
}

/// Runs the search, and prints what it has found.
pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let mut record = arguments.record()?;
    record.search.check_rule()?;
    let output = arguments.other_output()?;
    board::start_threads(arguments.threads)?;
    let progress = signals::interruptible();
    record.search.check_soups_settle(&progress)?;
    if arguments.root.is_none() && arguments.resume.is_none() {
        notify(format_args!("root {}", record.search.root));
    }
    let save = |record: &Record| {
        let write = |path, format| paths::write(path, |file| record.write(format, file));
        (arguments.resume.as_deref()).map_or(Ok(()), |path| write(path, FileFormat::Json))?;
        output.map_or(Ok(()), |path| write(path, FileFormat::of(path)?))
    };
    let is_saved = output.is_some() || arguments.resume.is_some();
    let end = (arguments.soups).map_or(u64::MAX, |soups| soups.try_into().unwrap_or(u64::MAX));
    let run = Run::start(&record, end, &arguments.engine_options())?;
    let left = (arguments.soups).map(|soups| soups - u128::from(record.haul.soups));
    let bar = ProgressBar::show("searching", "soup", left, &progress);
    let ran = follow(run, &mut record, &progress, is_saved.then_some(&save));
    drop(bar);
    // The result is printed even if it cannot be saved, so that the work is not lost.
    let saved = save(&record);
    let printed = if arguments.json {
        print(record.to_json())
    } else {
        print_table(&record)
    };
    match saved.and(ran) {
        Err(error) if error.kind() == ErrorKind::Cancelled && signals::was_interrupted() => {
            Ok(Outcome::Interrupted)
        }
        ran => ran.and(printed).map(|()| Outcome::Done),
    }
}

/// Waits for a run to end, and calls `save` every now and then. Even if this fails, `record` is no older
/// than the last save.
fn follow(
    mut run: Run,
    record: &mut Record,
    progress: &Progress,
    save: Option<impl Fn(&Record) -> Result<()>>,
) -> Result<()> {
    let (mut saved_at, mut ran) = (Instant::now(), Ok(()));
    while ran.is_ok() && !run.is_finished() {
        let soups_before = run.soups();
        ran = run.wait(POLL_INTERVAL).and(progress.check());
        progress.add((run.soups() - soups_before).into());
        if let Some(save) = &save
            && saved_at.elapsed() >= SAVE_INTERVAL
        {
            *record = run.record()?.clone();
            ran = ran.and(save(record));
            saved_at = Instant::now();
        }
    }
    run.stop();
    *record = run.record()?.clone();
    ran
}

/// Prints a row for each kind of object, with the rarest last, and then the notable soups.
fn print_table(record: &Record) -> Result<()> {
    let Record { search, haul, .. } = record;
    let names = haul
        .objects
        .iter()
        .filter_map(|object| object.name.as_ref());
    let name_width = names.map(String::len).fold(4, usize::max);
    let soup_width = search.soup_name(haul.soups).chars().count().max(10);
    let row = |count: &str, name: &str, soup: &str, code: &str| {
        print(format_args!(
            "{count:>11}  {name:<name_width$}  {:<soup_width$}  {code}",
            escape_controls(soup)
        ))
    };
    if !haul.objects.is_empty() {
        row("count", "name", "first soup", "apgcode")?;
    }
    for object in &haul.objects {
        let [name, soup] = [object.name.as_ref(), object.soups.first()]
            .map(|text| text.map_or("", String::as_str));
        row(&grouped(object.count), name, soup, &object.apgcode)?;
    }
    if let Some(longest) = haul.longest_lived.first() {
        print(format_args!(
            "Longest-lived: {}, for {} generations.",
            escape_controls(&longest.soup),
            grouped(longest.generations)
        ))?;
    }
    if !haul.unsettled.is_empty() {
        print(format_args!(
            "Unsettled: {}.",
            escape_controls(haul.unsettled.join(", "))
        ))?;
    }
    print(format_args!(
        "Searched {} of {} in {}, at {:.0} a second. To see one: soupglass --rule {1} --symmetry {2} --soup NAME",
        count::of(haul.soups, "soup", "soups"),
        search.rule,
        search.symmetry,
        record.soups_per_second(),
    ))
}
