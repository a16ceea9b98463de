//! Adds the rows of `soupglass bench` that time whole frames, in the plain view and with age and
//! trails. A frame runs one generation, downsamples what a window would show, and draws it.

use super::{Bench, Row};
use crate::board::Rect;
use crate::gpu::Gpu;
use crate::playback::{Origin, Session, Setup};
use crate::progress::Progress;
use crate::render::{Camera, Palette, Pane, Position, Recency, Renderer, View};
use crate::timing::{self, Harness};
use crate::{EngineKind, EngineOptions, Recipe, Result, Rule, Size};
use std::time::Duration;

/// The size of the frames in pixels, which is that of a new window.
const FRAME: [u32; 2] = [1280, 800];
/// The zooms that are timed, in pixels per cell. The window opens a soup at the first, and at the
/// second there is a cell for every pixel to remember.
const SCALES: [f64; 2] = [4.0, 1.0];

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let Some(gpu) = bench.gpu.clone() else {
        return Ok(());
    };
    let (side, frames, scales) = if bench.is_quick {
        (256, 1, &SCALES[..1])
    } else {
        (8192, 20, &SCALES[..])
    };
    let recipe = Recipe::new(Size::square(side), Rule::CONWAY, 1);
    let harness = Harness {
        unit: frames,
        rounds: if bench.is_quick { 1 } else { 3 },
        ..Harness::FIXED
    };
    for (kind, &scale) in [EngineKind::Gpu, EngineKind::Cpu]
        .into_iter()
        .flat_map(|kind| scales.iter().map(move |scale| (kind, scale)))
    {
        let camera = Camera::new(Position::middle_of(Rect::square(0, 0, side.into())), scale);
        for view in [View::Density, View::Age, View::Trails] {
            let round = |frames| draw_frames(&gpu, (recipe, kind, view), camera, frames);
            let rounds = harness.measure(view.name(), round, |_| Ok(None))?;
            bench.add(Row {
                baseline: if view == View::Density { "" } else { "density" },
                note: format!(
                    "{:.0} frames a second",
                    frames as f64 / rounds.median_seconds()
                ),
                ..Row::new(
                    format!("frames {kind} {scale} px"),
                    recipe.size,
                    view.name(),
                    rounds,
                )
            })?;
        }
    }
    Ok(())
}

/// Draws `frames` frames of a fresh soup, and returns their time and the board's hash. Two frames
/// before them compile the kernels and make the textures.
fn draw_frames(
    gpu: &Gpu,
    (recipe, kind, view): (Recipe, EngineKind, View),
    camera: Camera,
    frames: u128,
) -> Result<(Duration, u64)> {
    let (options, progress) = (
        EngineOptions {
            gpu: Some(gpu.clone()),
            ..kind.into()
        },
        Progress::default(),
    );
    let mut session = Session::new(
        Origin::Recipe(recipe),
        Setup::new(options, 0),
        view,
        &progress,
    )?;
    let (mut renderer, mut recency) = (Renderer::new(gpu), Recency::new(gpu)?);
    let target = renderer.target(FRAME, wgpu::TextureFormat::Rgba8Unorm)?;
    let mut frame = |_| {
        session.advance(1, &progress)?;
        let picture = session.layer(0, camera.visible(FRAME.map(f64::from)), Some(gpu))?;
        let mut encoder = gpu.encoder("frame");
        let layer = recency.update(&mut renderer, &mut encoder, &picture)?;
        let pane = Pane {
            layer,
            camera,
            viewport: [0, 0, FRAME[0], FRAME[1]],
        };
        drop(renderer.draw(&mut encoder, &target, &[pane], Palette::default(), 1.0)?);
        gpu.submit_and_wait(encoder)
    };
    (0..2).try_for_each(&mut frame)?;
    let time = timing::time(|| (0..frames).try_for_each(&mut frame))?;
    Ok((
        time,
        session
            .timeline
            .into_simulation()
            .into_world()?
            .cells
            .hash(),
    ))
}
