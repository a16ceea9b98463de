//! Saves a picture of a board as a PNG file, or a recording of it as an animated GIF. It serves the
//! window's export dialog and `soupglass render`. The board comes from a [`Session`]. `layout` places
//! the parts of a picture, and `drawing` draws them. A *flood* is a run of barrier death, and in a
//! *race* two engines run copies of the board.

mod drawing;
mod layout;

pub(crate) use layout::ImageLayout;

use super::session::Session;
use super::timeline::Timeline;
use crate::board::Rect;
use crate::progress::Progress;
use crate::render::image::Pixels;
use crate::render::{Camera, Palette, image};
use crate::{Result, Simulation, Size};
use drawing::ImageRenderer;
use std::path::PathBuf;
use std::time::Duration;

/// The content and the size of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ImageSpec {
    /// The camera of each pane.
    pub camera: Camera,
    /// The size of the whole picture in pixels.
    pub size: Size,
    pub layout: ImageLayout,
    pub palette: Palette,
    /// The area of cells to show. Outside it, the picture looks as if the board had ended.
    pub region: Option<Rect>,
}

/// The length and the pace of an animated GIF.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recording {
    pub frames: u32,
    /// The number of generations from one frame to the next.
    pub every: u128,
    /// The number of frames a second at which the GIF plays.
    pub frame_rate: f64,
    /// Whether the recording ends early when the board is the same as in its first frame. The GIF
    /// loops, so the animation continues without a break.
    pub ends_at_repeat: bool,
}

/// A picture or a recording to be saved. The extension of `path` chooses between PNG and GIF, and a
/// PNG ignores `recording`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImageExport {
    pub path: PathBuf,
    pub spec: ImageSpec,
    pub recording: Recording,
    /// Whether the camera is first zoomed out, so that a pattern that moves or grows stays in
    /// sight.
    pub holds_every_frame: bool,
}

/// Draws a picture into memory, for the preview in the export dialog.
pub(super) fn preview(
    session: &mut Session,
    spec: ImageSpec,
    progress: &Progress,
) -> Result<Pixels> {
    ImageRenderer::new(session, spec, progress)?.whole(session, progress)
}

/// Saves a PNG or a GIF. Recording a GIF advances the session's board. The recording of a flood
/// or a race ends when that does. `progress` counts the strips of a PNG, or the frames of a GIF.
pub(crate) fn save_image(
    session: &mut Session,
    export: &ImageExport,
    progress: &Progress,
) -> Result<()> {
    let &ImageExport {
        ref path,
        mut spec,
        recording,
        holds_every_frame,
    } = export;
    if holds_every_frame {
        let area = area_of_all_frames(&mut session.timeline, recording, &progress.uncounted())?;
        let pane = spec.layout.pane_size(spec.size)?;
        spec.camera = Camera::fitting_on(
            spec.camera.is_hexagonal,
            area,
            [pane.width.into(), pane.height.into()],
        );
    }
    let mut renderer = ImageRenderer::new(session, spec, progress)?;
    if image::Kind::of(path)? == image::Kind::Png {
        let strips = renderer.strips();
        progress.begin(strips.len() as u128);
        let draw = |strip| {
            renderer
                .draw_strip(session, strip, progress)
                .inspect(|_| progress.add(1))
        };
        return image::save_png(path, spec.size, strips.into_iter().map(draw));
    }
    progress.begin(recording.frames.into());
    let first = session.timeline.store().counts()?;
    let mut previous = None;
    let mut frame = |index: u32| {
        if index > 0 {
            if has_ended(session, spec.layout) {
                return Ok(None);
            }
            match session.comparer.race() {
                Some(_) => run_race(session, recording.frame_rate, &progress.uncounted())?,
                None => renderer.advance(session, recording.every, &progress.uncounted())?,
            }
            let can_repeat = session.comparer.race().is_none()
                && !session.timeline.simulation().rule.has_barriers();
            // The GPU's textures swap at each generation, so only an even period brings them back.
            let has_swapped =
                session.shows_textures() && index % 2 == 1 && recording.every % 2 == 1;
            if recording.ends_at_repeat
                && can_repeat
                && !has_swapped
                && session.timeline.store().counts()? == first
            {
                return Ok(None);
            }
        }
        progress.add(1);
        let pixels = renderer.whole(session, progress)?;
        // A flood is only known to be over after a step in which nothing has died.
        let is_needless = has_ended(session, spec.layout) && previous.as_ref() == Some(&pixels);
        previous = session
            .timeline
            .simulation()
            .rule
            .has_barriers()
            .then(|| pixels.clone());
        Ok((!is_needless).then_some(pixels))
    };
    image::save_gif(
        path,
        spec.size,
        recording.frame_rate,
        (0..recording.frames).map_while(|index| frame(index).transpose()),
    )
}

/// Runs the race for as long as one frame of a recording is shown.
fn run_race(session: &mut Session, frame_rate: f64, progress: &Progress) -> Result<()> {
    let clock = session.timeline.setup().clock.clone();
    let (started, frame_time) = (clock.now(), Duration::from_secs_f64(1.0 / frame_rate));
    session.comparer.drive_race(|race| {
        while !race.is_over() && clock.since(started) < frame_time {
            race.step(&clock, progress)?;
        }
        Ok(())
    })
}

/// Returns whether the picture shows the end of a flood or a race, after which nothing changes.
fn has_ended(session: &Session, layout: ImageLayout) -> bool {
    match (
        session.comparer.race(),
        session.presenter.pass_report(&session.timeline),
    ) {
        (Some(race), _) => race.is_over(),
        (None, Some(passes)) if passes.is_gpu_done && !layout.is_split => true,
        (None, _) => session.timeline.is_settled(),
    }
}

/// Returns an area that holds the cells in every frame of `recording`, since one camera must serve
/// them all. That is the whole of a finite board. On the unbounded plane, this runs a copy of the
/// pattern ahead, measures it at up to 32 generations, and adds a margin.
pub(crate) fn area_of_all_frames(
    timeline: &mut Timeline,
    recording: Recording,
    progress: &Progress,
) -> Result<Rect> {
    let mut area = timeline.store().extent();
    if timeline.simulation().size.is_some() {
        return Ok(area);
    }
    let mut ahead = Simulation::new(
        timeline.snapshot(timeline.now(), progress)?.world,
        &timeline.setup().options,
    )?;
    let steps = u128::from(recording.frames - 1);
    let (looks, length) = (steps.min(32), steps.saturating_mul(recording.every));
    for look in 0..looks {
        ahead
            .advance_with_progress(length / looks + u128::from(look < length % looks), progress)?;
        area = area.union(ahead.store().extent());
    }
    Ok(area.grown(2 + area.width.max(area.height) / 50))
}
