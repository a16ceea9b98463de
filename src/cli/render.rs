//! Implements `soupglass render`, which draws a board as a PNG or a looping GIF and needs no
//! display. It uses the same `Session` (a simulation with its history) and the same renderer as the
//! window, so its pictures look the same.

use super::board::{BoardArguments, Start};
use super::output::notify;
use super::progress_bar::ProgressBar;
use super::window::LookArguments;
use super::{Outcome, paths, region, signals, values};
use crate::board::Rect;
use crate::error::refuse;
use crate::playback::{
    ImageExport, ImageLayout, ImageSpec, Origin, Recording, Session, Setup, area_of_all_frames,
    save_image,
};
use crate::progress::Progress;
use crate::render::{Camera, REMEMBERED_GENERATIONS, View, image};
use crate::rule::Dynamics;
use crate::{Goal, Result, Size, count};
use std::path::PathBuf;

/// The number of frames in a GIF if `--frames` is not given.
const GIF_FRAMES: u32 = 60;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  soupglass render --size 4096 --generations 2000 --view activity -o soup.png
  soupglass render --size 256 --generations 1000 --view trails -o trails.gif
  soupglass render --rule barrier --view death-time -o flood.png
  soupglass render --rule barrier --view pass --generations 4 -o passes.png
  soupglass render glider.rle --view pass --legend --frames 8 -o textures.gif
  soupglass render gun.rle --frames 30 -o gun.gif")]
pub(super) struct Arguments {
    /// The picture to write: a .png, or a .gif that loops
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// The generation of the picture, or of a GIF's first frame
    /// [default: 0; for a PNG of barrier death, the fixed point]
    #[arg(long, value_name = "N", value_parser = count::parse, allow_negative_numbers = true)]
    generations: Option<u128>,
    /// In pixels [default: the board's shape, up to 1024 a side]
    #[arg(long, value_name = "WxH")]
    image_size: Option<Size>,
    /// Frames in a GIF, unless a flood ends sooner [default: 60]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Generations from one frame to the next
    #[arg(long, value_name = "K", default_value = "1", value_parser = count::parse)]
    every: u128,
    /// A GIF's frames a second, from 0.1 to 50
    #[arg(long, visible_alias = "fps", value_name = "N", default_value_t = image::USUAL_FRAME_RATE, value_parser = values::frame_rate)]
    frame_rate: f64,
    /// Draw these cells only: the column and row of their top left, and their size
    #[arg(long, value_name = "X,Y,WxH", value_parser = region::parse, allow_hyphen_values = true)]
    region: Option<Rect>,
    /// Add the legend and the generation or pass, and label cells that are 16 pixels wide or more
    #[arg(long)]
    legend: bool,
    /// In the pass view of a flood, also draw the turns of the breadth-first search
    #[arg(long)]
    side_by_side: bool,
    #[command(flatten)]
    look: LookArguments,
    #[command(flatten)]
    board: BoardArguments,
}

/// Checks the options, runs the board to the first frame, and saves the picture.
pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let is_gif = image::Kind::of(&arguments.output)? == image::Kind::Gif;
    let frames = arguments
        .frames
        .unwrap_or(if is_gif { GIF_FRAMES } else { 1 });
    if frames > 1 && !is_gif {
        refuse!("a PNG has one frame; for --frames {frames}, name the output .gif");
    }
    if arguments.every == 0 || arguments.every.checked_mul((frames - 1).into()).is_none() {
        refuse!("--every must be at least 1, and the recording shorter than 2^128 generations");
    }
    let recording = Recording {
        frames,
        every: arguments.every,
        frame_rate: arguments.frame_rate,
        ends_at_repeat: false,
    };
    arguments.image_size.map(image::check_size).transpose()?;
    paths::check_output_is_not_input(
        arguments.board.file.as_deref(),
        "-o",
        Some(&arguments.output),
    )?;
    paths::check_outputs(&[("-o", Some(&arguments.output))])?;
    arguments.board.start_threads()?;
    let options = arguments.board.engine_options();
    let Start { world, .. } = arguments
        .board
        .load(|_| Size::square(1024), std::slice::from_ref(&options))?;
    region::check(arguments.region, &world)?;
    let rule = world.rule;
    let view = arguments.look.view(rule)?.unwrap_or(View::Density);
    if arguments.side_by_side && view != View::Pass {
        refuse!("--side-by-side is for --view pass, which is the only view with two panes");
    }
    let layout = ImageLayout {
        is_split: arguments.side_by_side || view.shows_textures(rule),
        has_legend: arguments.legend,
    };
    arguments
        .image_size
        .map(|size| layout.pane_size(size))
        .transpose()?;

    let goal = match arguments.generations {
        None if rule.dynamics() == Dynamics::Flooding && !is_gif => Goal::FixedPoint,
        first => Goal::Generations(
            first
                .unwrap_or(0)
                .saturating_add(arguments.every * u128::from(frames - 1)),
        ),
    };
    let options = options.with_goal(goal);
    // The times at which cells die in barrier death are counted from the first board, and some views
    // replay the last generations. The history then needs room for a board or two.
    let replays = view.shows_recency(rule) || view.shows_textures(rule);
    let history_cap =
        if replays || view.shows_flood_times(rule) || rule.has_barriers() && arguments.legend {
            4 * world.cells.bytes() + 4096
        } else {
            0
        };
    let mut session = Session::new(
        Origin::World(world),
        Setup::new(options.clone(), history_cap),
        view,
        &Progress::default(),
    )?;
    let progress = signals::interruptible();
    let running = progress.uncounted();
    let bar = ProgressBar::show("running", rule.step_name(), arguments.generations, &running);
    if goal == Goal::FixedPoint {
        session.timeline.solve(&running)?;
    } else {
        let generations = arguments.generations.unwrap_or(0);
        let replayed = if replays {
            generations.min(REMEMBERED_GENERATIONS)
        } else {
            0
        };
        session.advance(generations - replayed, &running)?;
        if replays && generations > replayed {
            // The replay starts from here, and a pattern on the plane may have grown on the way.
            let reached = session
                .timeline
                .snapshot(session.timeline.now(), &running)?
                .world;
            let setup = Setup::new(options, 4 * reached.cells.bytes() + 4096);
            drop(session);
            session = Session::new(Origin::World(reached), setup, view, &running)?;
        }
        session.advance(replayed, &running)?;
    }
    drop(bar);

    let area = match arguments.region {
        Some(region) => region,
        None => area_of_all_frames(&mut session.timeline, recording, &running)?,
    };
    // The texture that a pass writes is a generation ahead, and may reach further.
    let is_ahead = view.shows_textures(rule)
        && arguments.region.is_none()
        && session.timeline.simulation().size.is_none();
    let area = if is_ahead {
        area.grown(rule.requirements().range.into())
    } else {
        area
    };
    let size = arguments
        .image_size
        .map_or_else(|| layout.natural_size(area), Ok)?;
    let pane = layout.pane_size(size)?;
    let camera = Camera::fitting_on(
        rule.is_hexagonal(),
        area,
        [pane.width.into(), pane.height.into()],
    );
    let export = ImageExport {
        path: arguments.output.clone(),
        spec: ImageSpec {
            camera,
            size,
            layout,
            palette: arguments.look.palette.unwrap_or_default(),
            region: arguments.region,
        },
        recording,
        holds_every_frame: false,
    };
    let bar = ProgressBar::show_share("drawing", &progress);
    save_image(&mut session, &export, &progress)?;
    drop(bar);
    notify(format_args!(
        "wrote {} ({size}), computed on {}",
        arguments.output.display(),
        session.timeline.simulation().describe_engine()
    ));
    Ok(Outcome::Done)
}
