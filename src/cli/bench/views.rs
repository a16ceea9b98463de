//! Adds the rows of `soupglass bench` that time whole frames, in the plain view and with age and
//! trails. A frame runs one generation, downsamples what a window would show, and draws it.

use super::{Bench, Row};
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
/// The number of frames that are not timed, because they compile kernels and make textures.
const WARM_UP_FRAMES: u128 = 2;
/// The views that are timed. The first is the baseline of the others.
const VIEWS: [View; 3] = [View::Density, View::Age, View::Trails];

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
        ..Harness::FIXED
    };
    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        for &scale in scales {
            let camera = Camera::new(Position::middle_of(recipe.size.rect()), scale);
            // The harness takes one round to warm up, and then its timed ones.
            let round = |_| time_round(&gpu, (recipe, kind), camera, frames);
            let rounds: Vec<_> = (0..=harness.rounds).map(round).collect::<Result<_>>()?;
            for (index, view) in VIEWS.into_iter().enumerate() {
                let mut own = rounds.iter().map(|round| round[index]);
                let next = |_| Ok(own.next().expect("every round has been run"));
                let rounds = harness.measure(view.name(), next, |_| Ok(Some(rounds[0][0].1)))?;
                bench.add(Row {
                    baseline: if index == 0 { "" } else { VIEWS[0].name() },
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
    }
    Ok(())
}

/// Draws `frames` frames of a fresh soup in each view, and returns each view's time and its board's
/// hash. The views take turns frame by frame, so that a busy machine slows them all alike.
fn time_round(
    gpu: &Gpu,
    (recipe, kind): (Recipe, EngineKind),
    camera: Camera,
    frames: u128,
) -> Result<Vec<(Duration, u64)>> {
    let mut renderer = Renderer::new(gpu);
    let target = renderer.target(FRAME, wgpu::TextureFormat::Rgba8Unorm)?;
    let (options, progress) = (
        EngineOptions {
            gpu: Some(gpu.clone()),
            ..kind.into()
        },
        Progress::default(),
    );
    let start = |view: View| {
        let session = Session::new(
            Origin::Recipe(recipe),
            Setup::new(options.clone(), 0),
            view,
            &progress,
        )?;
        Ok((session, Recency::new(gpu)?, Duration::ZERO))
    };
    let mut views: Vec<_> = VIEWS.into_iter().map(start).collect::<Result<_>>()?;
    for frame in 0..WARM_UP_FRAMES + frames {
        for (session, recency, total) in &mut views {
            let time = timing::time(|| {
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
            })?;
            *total += if frame < WARM_UP_FRAMES {
                Duration::ZERO
            } else {
                time
            };
        }
    }
    let result = |(session, _, total): (Session, Recency, Duration)| {
        Ok((
            total,
            session
                .timeline
                .into_simulation()
                .into_world()?
                .cells
                .hash(),
        ))
    };
    views.into_iter().map(result).collect()
}
