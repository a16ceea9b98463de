//! `soupglass` without a command: the window.

use super::Outcome;
use super::board::BoardArguments;
use super::output::{Report, Run};
use super::values::{self, choice};
use crate::error::refuse;
use crate::playback::{Origin, Speed};
use crate::render::{Palette, View};
use crate::ui::Settings;
use crate::window::{self, Launch};
use crate::{Fill, Result, Rule, Size, memory};
use std::path::Path;
use std::time::Duration;

const HISTORY_CAP: u64 = 1 << 30;

/// How a board is coloured, in the window and in pictures.
#[derive(clap::Args)]
pub(super) struct LookArguments {
    /// What colour means [default: activity for a soup in the window, else density]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice(View::ALL, View::name))]
    view: Option<View>,
    /// The colour scheme
    #[arg(long, value_name = "NAME", default_value = "ember", ignore_case = true, value_parser = choice(Palette::ALL, Palette::name))]
    pub palette: Palette,
}

impl LookArguments {
    pub fn view(&self, rule: Rule) -> Result<Option<View>> {
        match self.view {
            Some(view) if !view.suits(rule) => refuse!(
                "the {view} view is for {}, and the rule is {rule}",
                if view == View::Activity { "Life" } else { "barrier death" }
            ),
            view => Ok(view),
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Generations a second
    #[arg(long, value_name = "N|max", default_value = "60", allow_negative_numbers = true)]
    speed: Speed,
    /// The window's size in pixels [default: 1280x800]
    #[arg(long, value_name = "WxH")]
    window: Option<Size>,
    #[command(flatten)]
    look: LookArguments,
    /// Check the GPU against the CPU as it runs
    #[arg(long)]
    compare: bool,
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
    /// Print one JSON object on closing
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardArguments,
}

pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let board = &arguments.board;
    board.start_threads()?;
    if let Some(size) = arguments.window.filter(|size| size.width.max(size.height) > 8192) {
        refuse!("a {size} window is too large; a side can be at most 8192");
    }
    let (origin, rule, file, notices) = match &board.file {
        Some(path) => {
            let loaded = board.read(path).map_err(|error| {
                if path.exists() || path.extension().is_some() {
                    error
                } else {
                    error.advise("for the commands, see --help")
                }
            })?;
            let (rule, file) = (loaded.world.rule, (path != Path::new("-")).then(|| (path.clone(), loaded.format)));
            (Origin::World(loaded.world), rule, file, loaded.notices)
        }
        None => {
            let is_unbounded = board.read_options().edges == Some(crate::Edges::Unbounded);
            let recipe = board.recipe(|rule| match rule {
                Rule::Life(_) if is_unbounded => Size::square(512),
                Rule::Life(_) => Size::square(8192),
                Rule::Barrier(_) => Size::square(2048),
            })?;
            (Origin::Recipe(recipe), recipe.rule, None, Vec::new())
        }
    };
    let is_soup = matches!(origin, Origin::Recipe(recipe) if recipe.fill == Fill::Random && View::Activity.suits(rule));
    let (session, times) = window::run(Launch {
        origin,
        file,
        notices,
        engine: board.engine_options(),
        view: arguments.look.view(rule)?.unwrap_or(if is_soup { View::Activity } else { View::Density }),
        history_cap: arguments.history.unwrap_or_else(|| HISTORY_CAP.min(memory::available() / 4)),
        compares: arguments.compare,
        is_running: !arguments.paused,
        settings: Settings {
            speed: arguments.speed,
            palette: arguments.look.palette,
            shows_plot: arguments.plot,
            reduces_flicker: arguments.reduced_flicker,
        },
        size: arguments.window,
        quit_after: arguments.quit_after,
    })?;
    if arguments.json {
        let (knows_generation, verification) = (!session.was_solved(), session.verification().cloned());
        let run = Run { knows_generation, ..Run::of(&session.simulation, session.recipe, session.time) };
        let mut report = Report::new(&session.simulation.into_world()?, &run)?;
        report.set("frames", times.count);
        report.set("frame_ms_p50", times.percentile(50));
        report.set("frame_ms_p99", times.percentile(99));
        if let Some(verification) = verification {
            report.set("match", verification.mismatch.is_none());
            report.set("verified_through", serde_json::json!(verification.through));
            report.set("sampled", verification.has_sampled);
        }
        report.print_json()?;
    }
    Ok(Outcome::Done)
}
