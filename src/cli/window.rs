//! Implements `soupglass` without a command, which opens the window. This file turns the options
//! into a `Launch` for `crate::window`, and prints the report of `--json` once the window closes.
//! It also defines the colour options, which `soupglass render` shares.

use super::board::BoardArguments;
use super::output::{Report, Run, notify};
use super::values::choice;
use super::{Outcome, paths, signals, values};
use crate::error::{Cause, refuse};
use crate::playback::{
    Backup, BoardFile, Check, Origin, RaceReport, RaceSpec, Setup, Speed, StartupOptions, Summary,
};
use crate::progress::Progress;
use crate::render::{Palette, View};
use crate::rule::{Dynamics, Family};
use crate::ui::{AMBIENT_SOUP_SIZE, Layout, Preferences};
use crate::window::{FrameTimes, Launch, Open};
use crate::{Edges, Fill, Recipe, Result, Rule, Size, memory, window};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The most bytes that rewinding and undo use by default.
const HISTORY_CAP: u64 = 1 << 30;
/// The longest side, in pixels, that `--window` accepts.
const MAX_WINDOW_SIDE: u32 = 8192;
/// The size from which a file is read after the window opens. A smaller file is read first, so that
/// a mistake in it is reported without a window appearing.
const LARGE_FILE_BYTES: u64 = 1 << 20;

/// How a board is coloured, in the window and in pictures.
#[derive(Clone, clap::Args)]
pub(super) struct LookArguments {
    /// What colour means [default: density; in the window, activity for a soup and death-time for a flood]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice(View::ALL, View::name))]
    view: Option<View>,
    /// The colour scheme [default: ember, or in the window the last one chosen]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice(Palette::ALL, Palette::name))]
    pub palette: Option<Palette>,
}

impl LookArguments {
    /// Returns the view that `--view` asks for, and refuses one that cannot show `rule`.
    pub fn view(&self, rule: Rule) -> Result<Option<View>> {
        match self.view {
            Some(view) if !view.suits(rule) => refuse!(
                "the {view} view is for {}, and the rule is {rule}",
                match view {
                    View::Activity => "Life",
                    View::Age | View::Trails => "rules that run in generations",
                    _ => "barrier death",
                }
            ),
            view => Ok(view),
        }
    }
}

#[derive(Clone, clap::Args)]
pub(super) struct Arguments {
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Generations a second
    #[arg(
        long,
        value_name = "N|max",
        default_value = "60",
        allow_negative_numbers = true
    )]
    speed: Speed,
    /// The window's size in pixels [default: as it last was, or 1280x800]
    #[arg(long, value_name = "WxH")]
    window: Option<Size>,
    /// Fill the screen, as F11 does
    #[arg(long)]
    fullscreen: bool,
    /// Fill the screen with the board alone: the camera drifts to what moves, and a quiet soup gives way to a new one
    #[arg(long, conflicts_with_all = ["paused", "compare", "race", "expect"])]
    ambient: bool,
    #[command(flatten)]
    look: LookArguments,
    /// Check the GPU against the CPU as it runs
    #[arg(long)]
    compare: bool,
    /// Race two engines over the same distance, each as fast as it can
    #[arg(long, conflicts_with_all = ["compare", "expect"])]
    race: bool,
    /// The two that race, each with any settings, such as gpu:fuse=auto or cpu:skip=off
    /// [default: gpu,cpu, or hashlife,reference on the unbounded plane]
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "race", value_parser = values::engine_with_settings)]
    engines: Vec<String>,
    /// The generations that a race runs [default: as many as take the slower side some seconds]
    #[arg(long, value_name = "N", requires = "race", value_parser = RaceSpec::parse_distance, allow_negative_numbers = true)]
    distance: Option<u128>,
    /// Highlight where the board differs from the one in this file
    #[arg(long, value_name = "FILE", conflicts_with = "compare")]
    expect: Option<PathBuf>,
    /// Show the population plot
    #[arg(long)]
    plot: bool,
    /// Fade each generation into the next, for photosensitive viewers
    #[arg(long)]
    reduced_flicker: bool,
    /// The most memory for rewinding and undo [default: 1G, or a quarter of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    history: Option<u64>,
    /// Close by itself, without asking about edits
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, allow_negative_numbers = true)]
    quit_after: Option<Duration>,
    /// Show a failure in a dialog too, as after a double click
    #[arg(long)]
    pub error_dialog: bool,
    /// Print one JSON object on closing
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArguments,
}

impl Arguments {
    /// Returns the comparison that `--expect`, `--compare` or `--race` asks the window to start.
    fn check(&self, origin: &Origin) -> Result<Option<Check>> {
        if !self.race {
            return Ok(self
                .expect
                .clone()
                .map(Check::Against)
                .or(self.compare.then_some(Check::Lockstep)));
        }
        let (usual, rule) = (self.board.engine_options().spec(), origin.rule());
        let engines = match &self.engines[..] {
            [] => usual.race_engines(rule, origin.edges()),
            [left, right] => [usual.amended(left)?, usual.amended(right)?],
            _ => refuse!("a race is between two engines, such as --engines gpu,cpu"),
        };
        if self.distance.is_some() && rule.dynamics() == Dynamics::Flooding {
            notify("a flood races to its fixed point, so --distance is not used");
        }
        let spec = RaceSpec {
            engines,
            distance: self.distance,
        };
        if let Origin::World(world) = origin {
            spec.check(world.generation)?;
        }
        Ok(Some(Check::Race(spec)))
    }

    /// Returns whether the command asks for no more than File > Open would do with `path`. If so,
    /// and reading the file would leave something out, the window can ask instead of failing.
    fn only_opens(&self, path: &Path) -> bool {
        let options = self.board.read_options();
        let overrides_file = options.size.is_some()
            || options.rule.is_some()
            || options.edges.is_some()
            || options.format.is_some();
        let has_task =
            self.quit_after.is_some() || self.race || self.compare || self.expect.is_some();
        path.is_file() && !overrides_file && !has_task
    }

    /// Reads the first board or makes its recipe, and decides how the window first shows it.
    fn startup(&self, progress: &Progress) -> Result<StartupOptions> {
        let mut file_to_ask_about = None;
        let (origin, file, notices) = match &self.board.input() {
            Some(path) => match self.board.read(path, progress) {
                Ok(mut reading) => {
                    let file = (!paths::is_dash(path))
                        .then(|| BoardFile::opened(path.clone(), &mut reading))
                        .flatten();
                    (
                        Origin::World(reading.world),
                        file,
                        reading.notices.iter().map(ToString::to_string).collect(),
                    )
                }
                Err(error)
                    if error.typed_cause() == Cause::WouldLeaveOut && self.only_opens(path) =>
                {
                    file_to_ask_about = Some(path.clone());
                    let empty = Recipe {
                        fill: Fill::Empty,
                        edges: Some(Edges::Unbounded),
                        ..Recipe::new(Size::square(64), Rule::CONWAY, 0)
                    };
                    (Origin::Recipe(empty), None, Vec::new())
                }
                Err(error)
                    if !path.exists() && path.extension().is_none() && !paths::is_dash(path) =>
                {
                    return Err(error.advise("for the commands, see --help"));
                }
                Err(error) => return Err(error),
            },
            None => {
                let is_unbounded = self.board.read_options().edges == Some(Edges::Unbounded);
                let recipe = self.board.recipe(|rule| match rule.family() {
                    _ if is_unbounded => Size::square(512),
                    Family::Life if self.ambient => AMBIENT_SOUP_SIZE,
                    _ if self.ambient => Size::wide(1080),
                    Family::Life => Size::square(8192),
                    // On a larger board, the spaceships of these rules are too small to see.
                    Family::Generations | Family::LargerThanLife => Size::square(1024),
                    Family::Barrier => Size::square(2048),
                })?;
                (Origin::Recipe(recipe), None, Vec::new())
            }
        };
        let rule = origin.rule();
        if self.ambient && self.look.view == Some(View::Pass) {
            refuse!("the pass view has two panes, and ambient mode has one; choose another --view");
        }
        // Some boards open paused. A puzzle should be seen before it is solved, an empty board is
        // there to be drawn on, and the board of `--expect` matches only one generation.
        let waits_for_user = match &origin {
            Origin::Recipe(recipe) => recipe.fill == Fill::Empty,
            Origin::World(_) => rule.dynamics() == Dynamics::Flooding,
        };
        let waits_for_user = waits_for_user || self.expect.is_some();
        let ambient_view = Some(View::Trails).filter(|view| self.ambient && view.suits(rule));
        let usual_view = ambient_view
            .or(origin.saved_view())
            .unwrap_or(origin.usual_view());
        Ok(StartupOptions {
            check: self.check(&origin)?,
            origin,
            file,
            notices,
            file_to_ask_about,
            is_lossy: self.board.lossy,
            view: self.look.view(rule)?.unwrap_or(usual_view),
            speed: self.speed,
            is_running: !self.paused
                && (!waits_for_user || self.race || self.ambient || self.quit_after.is_some()),
            backup_folder: Backup::usual_folder(),
        })
    }
}

/// Shows the window until it closes, and then says where any unsaved edits were kept.
pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let board = &arguments.board;
    board.start_threads()?;
    if let Some(size) = arguments
        .window
        .filter(|size| size.width.max(size.height) > MAX_WINDOW_SIDE)
    {
        refuse!("a {size} window is too large; a side can be at most {MAX_WINDOW_SIDE}");
    }
    let file_bytes = board
        .file
        .as_ref()
        .and_then(|path| path.metadata().ok())
        .map_or(0, |metadata| metadata.len());
    let open: Open = if file_bytes < LARGE_FILE_BYTES {
        let startup = arguments.startup(&Progress::default())?;
        Box::new(|_| Ok(startup))
    } else {
        let arguments = arguments.clone();
        Box::new(move |progress| arguments.startup(progress))
    };
    let history_cap = arguments
        .history
        .unwrap_or_else(|| HISTORY_CAP.min(memory::available() / 4));
    // A run that closes by itself is a measurement or a test, so it must neither read the saved
    // preferences nor change them.
    let preferences_path = Preferences::usual_path().filter(|_| arguments.quit_after.is_none());
    let mut preferences = preferences_path
        .as_deref()
        .map(Preferences::read)
        .unwrap_or_default();
    preferences.palette = arguments.look.palette.unwrap_or(preferences.palette);
    let launch = Launch {
        open,
        setup: Setup::new(board.engine_options(), history_cap.into()),
        layout: Layout {
            is_fullscreen: arguments.fullscreen,
            starts_ambient: arguments.ambient,
            ..Layout::new(arguments.plot, arguments.reduced_flicker)
        },
        preferences,
        preferences_path,
        backup_folder: Backup::usual_folder(),
        size: arguments.window,
        quit_after: arguments.quit_after,
    };
    let (mut summary, times) = window::run(launch, |shutdown| {
        signals::on_interruption(move || shutdown.end())
    })?;
    if let Some(backup) = summary.backup.take() {
        let path = backup.map_err(|error| error.within("the unsaved edits could not be kept"))?;
        notify(format_args!(
            "the unsaved edits will be offered at the next start; they are in {}",
            path.display()
        ));
    }
    if arguments.json {
        report(summary, &times)?.print_json()?;
    }
    Ok(if signals::was_interrupted() {
        Outcome::Interrupted
    } else {
        Outcome::Done
    })
}

/// Builds the report of `--json` from the last board, the frame times and any comparison.
fn report(summary: Summary, times: &FrameTimes) -> Result<Report> {
    let Summary {
        timeline,
        compare,
        has_found_mismatch,
        ..
    } = summary;
    let (lockstep, race) = (compare.lockstep(), compare.race());
    let knows_generation = timeline.solved_at().is_none();
    let run = Run {
        knows_generation,
        ..Run::of(timeline.simulation(), timeline.recipe(), timeline.time())
    };
    let mut report = Report::new(&timeline.into_simulation().into_world()?, &run)?;
    report.set("frames", times.count);
    report.set("frame_ms_p50", times.percentile(50));
    report.set("frame_ms_p99", times.percentile(99));
    if lockstep.is_some() || has_found_mismatch {
        report.set("match", !has_found_mismatch);
        report.set(
            "verified_through",
            json!(lockstep.and_then(|state| state.through)),
        );
        report.set("sampled", lockstep.is_some_and(|state| state.has_sampled));
    }
    if let Some(race) = race {
        report.set("match", !has_found_mismatch);
        report.set("race", race_report(race));
    }
    Ok(report)
}

/// Describes a race, in which two engines ran copies of the board as fast as they could.
fn race_report(race: &RaceReport) -> serde_json::Value {
    let sides = race.sides.iter().map(|side| {
        let timing = &side.run.timing;
        json!({
            "engine": side.run.spec.to_string(), "adapter": timing.adapter, "software": timing.is_software,
            "generation": side.generation, "seconds": timing.time.as_secs_f64(),
            "computed_share": timing.computed_share,
        })
    });
    json!({
        "distance": race.distance, "finished": race.is_finished(),
        "sides": sides.collect::<Vec<_>>(), "takes_turns": race.takes_turns, "checks": race.checks,
        "leader": race.lead.map(|lead| lead.side), "times_faster": race.lead.map(|lead| lead.times_faster),
    })
}
