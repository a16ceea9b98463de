//! Saves a picture of a board as a PNG file, or a recording of it as an animated GIF. It serves the
//! window's export dialog and `soupglass render`. The board comes from a [`Session`], and is drawn
//! by the same renderer as in the window. A picture is drawn in *tiles*, so that it can be larger
//! than a texture, and a row of tiles is a *strip*.

use super::session::Session;
use super::timeline::Timeline;
use crate::board::Rect;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::render::image::Pixels;
use crate::render::{Camera, Palette, Pane, Renderer, image};
use crate::{Result, Simulation, Size};
use std::path::PathBuf;

/// The width and height of a tile in pixels. This size fits the textures of any adapter.
const TILE: [u32; 2] = [4096, 1024];

/// The content and the size of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ImageSpec {
    pub camera: Camera,
    /// The size of the picture in pixels.
    pub size: Size,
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

struct ImageRenderer {
    gpu: Gpu,
    renderer: Renderer,
    spec: ImageSpec,
}

impl ImageRenderer {
    fn new(session: &Session, spec: ImageSpec) -> Result<Self> {
        image::check_size(spec.size)?;
        let options = &session.timeline.setup().options;
        let gpu = options
            .device()
            .map_err(|error| error.within("pictures are drawn with wgpu"))?;
        Ok(Self {
            renderer: Renderer::new(&gpu),
            gpu,
            spec,
        })
    }

    /// Returns the top pixel row of each strip.
    fn strip_tops(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.spec.size.height).step_by(TILE[1] as usize)
    }

    /// Draws the strip whose top pixel row is `top`.
    fn strip(&mut self, session: &mut Session, top: u32, progress: &Progress) -> Result<Pixels> {
        let ImageSpec {
            camera,
            size,
            palette,
            region,
        } = self.spec;
        session
            .presenter
            .find_death_times(&mut session.timeline, &progress.uncounted())?;
        let height = TILE[1].min(size.height - top);
        let mut strip = vec![[0; 4]; size.width as usize * height as usize];
        for left in (0..size.width).step_by(TILE[0] as usize) {
            progress.check()?;
            let width = TILE[0].min(size.width - left);
            let from_middle = |start: u32, length: u32, whole: u32| {
                f64::from(start) + (f64::from(length) - f64::from(whole)) / 2.0
            };
            let centre = camera.position_at([
                from_middle(left, width, size.width),
                from_middle(top, height, size.height),
            ]);
            let camera = Camera { centre, ..camera };
            let mut layer = session.layer(
                camera.visible([width.into(), height.into()]),
                Some(&self.gpu),
            )?;
            if let Some(region) = region {
                layer = layer.clipped_to(region);
            }
            let tile = self.renderer.pixels(
                Pane {
                    layer,
                    camera,
                    viewport: [0, 0, width, height],
                },
                palette,
            )?;
            for (row, drawn) in strip
                .chunks_mut(size.width as usize)
                .zip(tile.chunks(width as usize))
            {
                row[left as usize..][..drawn.len()].copy_from_slice(drawn);
            }
        }
        Ok(strip)
    }

    /// Draws the whole picture.
    fn whole(&mut self, session: &mut Session, progress: &Progress) -> Result<Pixels> {
        let mut pixels = Vec::with_capacity(self.spec.size.area() as usize);
        for top in self.strip_tops() {
            pixels.extend(self.strip(session, top, progress)?);
        }
        Ok(pixels)
    }
}

/// Draws a picture into memory, for the preview in the export dialog.
pub(super) fn preview(
    session: &mut Session,
    spec: ImageSpec,
    progress: &Progress,
) -> Result<Pixels> {
    ImageRenderer::new(session, spec)?.whole(session, progress)
}

/// Saves a PNG or a GIF. Recording a GIF advances the session's board. `progress` counts the strips
/// of a PNG, or the frames of a GIF.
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
        spec.camera = Camera::fitting_on(
            spec.camera.is_hexagonal,
            area,
            [spec.size.width.into(), spec.size.height.into()],
        );
    }
    let mut renderer = ImageRenderer::new(session, spec)?;
    if image::Kind::of(path)? == image::Kind::Png {
        progress.begin(spec.size.height.div_ceil(TILE[1]).into());
        let tops = renderer.strip_tops();
        let strips = tops.map(|top| {
            renderer
                .strip(session, top, progress)
                .inspect(|_| progress.add(1))
        });
        return image::save_png(path, spec.size, strips);
    }
    progress.begin(recording.frames.into());
    let first = session.timeline.store().counts()?;
    let mut frame = |index: u32| {
        if index > 0 {
            session.advance(recording.every, &progress.uncounted())?;
            if recording.ends_at_repeat && session.timeline.store().counts()? == first {
                return Ok(None);
            }
        }
        progress.add(1);
        renderer.whole(session, progress).map(Some)
    };
    image::save_gif(
        path,
        spec.size,
        recording.frame_rate,
        (0..recording.frames).map_while(|index| frame(index).transpose()),
    )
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
