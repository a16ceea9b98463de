//! `soupglass render`: a PNG or a GIF from the window's own renderer, with no display.

use super::Outcome;
use super::board::{BoardArguments, Start};
use super::output::tell;
use super::progress_bar::ProgressBar;
use super::signals;
use super::window::LookArguments;
use crate::board::Rect;
use crate::error::refuse;
use crate::format::atomic;
use crate::playback::{ImageExport, Origin, Session, Setup, save_image};
use crate::progress::Progress;
use crate::render::{Camera, View, image};
use crate::{Result, Simulation, Size, count};
use std::path::PathBuf;

/// Without `--image-size`, the longer side of a picture is at most this, and a cell at most that.
const LONGER_SIDE: f64 = 1024.0;
const LARGEST_CELL: f64 = 16.0;
const GIF_FRAMES: u32 = 60;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  soupglass render --size 4096 --generations 2000 --view activity -o soup.png
  soupglass render --rule barrier --view death-time -o flood.png
  soupglass render --rule barrier --view pass --generations 4 -o passes.png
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
    /// Frames in a GIF [default: 60]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Generations from one frame to the next
    #[arg(long, value_name = "K", default_value = "1", value_parser = count::parse)]
    every: u128,
    #[command(flatten)]
    look: LookArguments,
    #[command(flatten)]
    board: BoardArguments,
}

/// Whole pixels for each cell if the area is small enough, else a picture of the area's shape.
fn natural_size(area: Rect) -> Result<Size> {
    let fitting = LONGER_SIDE / area.width.max(area.height) as f64;
    let scale = if fitting >= 1.0 { fitting.floor().min(LARGEST_CELL) } else { fitting };
    let [width, height] = [area.width, area.height].map(|cells| ((cells as f64 * scale).round() as u32).max(1));
    Size::new(width, height)
}

pub(super) fn main(arguments: &Arguments) -> Result<Outcome> {
    let is_gif = image::Kind::of(&arguments.output)? == image::Kind::Gif;
    let frames = arguments.frames.unwrap_or(if is_gif { GIF_FRAMES } else { 1 });
    if frames > 1 && !is_gif {
        refuse!("a PNG has one frame; for --frames {frames}, name the output .gif");
    }
    let Some(length) = arguments.every.checked_mul((frames - 1).into()).filter(|_| arguments.every > 0) else {
        refuse!("--every must be at least 1, and the recording shorter than 2^128 generations");
    };
    arguments.image_size.map(image::check_size).transpose()?;
    atomic::check_writable(&arguments.output)?;
    arguments.board.start_threads()?;
    let options = arguments.board.engine_options();
    let Start { world, .. } = arguments.board.load(|_| Size::square(1024), std::slice::from_ref(&options))?;
    let rule = world.rule;
    let view = arguments.look.view(rule)?.unwrap_or(View::Density);

    // Death times are counted from the first board, which history keeps.
    let history_cap = if view.times_a_flood() { 4 * world.cells.bytes() + 4096 } else { 0 };
    let mut session =
        Session::new(Origin::World(world), Setup::new(options.clone(), history_cap), view, &Progress::default())?;
    let progress = signals::interruptible();
    let running = progress.uncounted();
    let bar = ProgressBar::show("running", rule.step_name(), arguments.generations, &running);
    match arguments.generations {
        None if rule.has_fixed_point() && !is_gif => {
            session.timeline_mut().solve(&running)?;
        }
        generations => session.advance(generations.unwrap_or(0), &running)?,
    }
    drop(bar);

    let timeline = session.timeline_mut();
    let mut area = timeline.store().extent();
    if timeline.simulation().size.is_none() {
        // One camera must hold all the frames, so look ahead at a few of them.
        let mut ahead = Simulation::new(timeline.snapshot(timeline.now(), &running)?.world, &options)?;
        let looks = u128::from(frames - 1).min(32);
        for look in 0..looks {
            ahead.advance_with_progress(length / looks + u128::from(look < length % looks), &running)?;
            area = area.union(ahead.store().extent());
        }
        area = area.grown(2 + area.width.max(area.height) / 50);
    }
    let size = arguments.image_size.map_or_else(|| natural_size(area), Ok)?;
    let camera = Camera::fitting(area, [size.width.into(), size.height.into()]);
    let bar = ProgressBar::show("drawing", "frame", Some(frames.into()), &progress);
    save_image(
        &mut session,
        &ImageExport {
            path: arguments.output.clone(),
            camera,
            size,
            palette: arguments.look.palette,
            frames,
            every: arguments.every,
        },
        &progress,
    )?;
    drop(bar);
    tell(format_args!(
        "wrote {} ({size}), computed on {}",
        arguments.output.display(),
        session.timeline().simulation().describe_engine()
    ));
    Ok(Outcome::Done)
}
