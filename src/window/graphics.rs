//! Draws the window's frames with wgpu: the board first, and then egui's interface over it. The
//! board comes as a `Scene`, which lists the pictures of it to draw. With reduced flicker, each
//! scene is blended into a texture of the earlier ones, so that changes fade in.

use super::screen::WindowSurface;
use crate::gpu::adapter::{self, Adapter, Adapters};
use crate::gpu::{Gpu, last_line};
use crate::playback::BoardId;
use crate::render::{Palette, Recency, Renderer, Shading};
use crate::ui::Scene;
use crate::{Error, Result};
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

/// The time constant of the fade with reduced flicker. A change takes about this long to show,
/// which is slower than three flashes a second.
const FADE: Duration = Duration::from_millis(400);

/// The settings that decide how the board is drawn.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub palette: Palette,
    /// Whether each frame is blended into the earlier ones.
    pub blends_frames: bool,
}

/// Everything that the window keeps on the GPU. It is replaced as a whole after a failure.
pub(super) struct Graphics {
    screen: WindowSurface,
    pub gpu: Gpu,
    /// Whether the window is on the adapter that was chosen, so that the engine can share its
    /// device. The chosen adapter may be unable to draw on this screen.
    pub is_chosen_adapter: bool,
    /// The names of the adapters found so far that have compute shaders.
    pub adapters: Vec<String>,
    board: Renderer,
    /// The record for the age and trails views, with the board that it is of.
    recency: (Recency, BoardId),
    interface: egui_wgpu::Renderer,
    /// The state of the fade, while flicker is reduced.
    fade: Option<FadeTexture>,
}

/// A texture in which the board's recent frames are blended.
struct FadeTexture {
    picture: wgpu::TextureView,
    blitter: wgpu::util::TextureBlitter,
    /// The scene that was drawn last.
    scene: Scene,
    palette: Palette,
    /// The time of the last frame.
    drawn: Instant,
    /// The time at which the scene or the palette last changed.
    changed: Instant,
}

impl Graphics {
    /// Sets up drawing on the first adapter that can really draw in the window. It tries the best
    /// adapter that matches `name` first, and skips those in `excluded`. Each adapter that fails
    /// adds a line to `notices`.
    pub fn new(
        event_loop: &ActiveEventLoop,
        window: &Arc<Window>,
        name: Option<&str>,
        excluded: &[String],
        notices: &mut Vec<String>,
    ) -> Result<Self> {
        let display = event_loop.owned_display_handle();
        let all = Adapters::new(move || {
            wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.clone()))
        });
        let chosen = all.best(name)?;

        let mut failures = Vec::new();
        let candidates =
            std::iter::once(chosen).chain(all.iter().filter(|other| !std::ptr::eq(*other, chosen)));
        for candidate in candidates.filter(|candidate| !excluded.contains(&candidate.name())) {
            match WindowSurface::new(window, candidate).and_then(Self::on) {
                Ok(graphics) => {
                    let moved = |failure: String| {
                        format!("{failure}; drawing with {}", graphics.gpu.name())
                    };
                    notices.extend(failures.into_iter().map(moved));
                    let adapters = all
                        .found_so_far()
                        .filter(|found| found.can_compute())
                        .map(Adapter::name)
                        .collect();
                    return Ok(Self {
                        is_chosen_adapter: std::ptr::eq(candidate, chosen),
                        adapters,
                        ..graphics
                    });
                }
                Err(error) => failures.push(format!(
                    "{} cannot draw in the window: {error}",
                    candidate.name()
                )),
            }
        }
        failures.push(format!(
            "no GPU adapter can draw in the window; {}",
            adapter::DRIVER_ADVICE
        ));
        Err(Error::machine(failures.join("; ")))
    }

    /// Creates the renderers of the board and of egui for `screen`.
    fn on(screen: WindowSurface) -> Result<Self> {
        let (gpu, format) = (screen.gpu.clone(), screen.format());
        let ((board, interface), error) = gpu.catch_errors(|device| {
            let mut board = Renderer::new(&gpu);
            board.prepare(format);
            let options = egui_wgpu::RendererOptions {
                dithering: false,
                ..Default::default()
            };
            (board, egui_wgpu::Renderer::new(device, format, options))
        })?;
        if let Some(error) = error {
            return Err(Error::machine(last_line(&error)));
        }
        Ok(Self {
            recency: (Recency::new(&gpu)?, BoardId::default()),
            screen,
            gpu,
            is_chosen_adapter: false,
            adapters: Vec::new(),
            board,
            interface,
            fade: None,
        })
    }

    /// Returns an error if these graphics will never draw again.
    pub fn check(&self) -> Result<()> {
        self.screen.check()
    }

    /// Draws and presents one frame. Returns whether the frame is final. If it is not, because the
    /// surface was not ready or a fade is under way, another should follow soon.
    pub fn draw(
        &mut self,
        context: &egui::Context,
        mut output: egui::FullOutput,
        scene: &Scene,
        look: Look,
    ) -> Result<bool> {
        let (gpu, textures) = (self.gpu.clone(), &mut output.textures_delta);
        let (changed, freed) = (
            std::mem::take(&mut textures.set),
            std::mem::take(&mut textures.free),
        );
        gpu.guarded(|| {
            for (id, deltas) in changed {
                for delta in &deltas {
                    self.interface
                        .update_texture(&gpu.device, &gpu.queue, id, delta);
                }
            }
        })?;
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let draw_and_present = |graphics: &mut Self| {
            let Some(frame) = graphics.screen.acquire() else {
                return Ok(false);
            };
            let painted = graphics.paint(
                &frame.texture.create_view(&Default::default()),
                &shapes,
                output.pixels_per_point,
                scene,
                look,
            );
            graphics.screen.present(frame);
            painted
        };
        let is_final = self.screen.prepare()? && gpu.guarded(|| draw_and_present(self))??;
        for id in &freed {
            self.interface.free_texture(id);
        }
        Ok(is_final)
    }

    /// Draws the board and the interface into `target`, and submits the commands. Returns whether
    /// any fade has finished.
    fn paint(
        &mut self,
        target: &wgpu::TextureView,
        shapes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
        scene: &Scene,
        look: Look,
    ) -> Result<bool> {
        let (gpu, mut is_final) = (self.gpu.clone(), true);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.texture().width(), target.texture().height()],
            pixels_per_point,
        };
        let mut encoder = gpu.encoder("frame");
        self.interface
            .update_buffers(&gpu.device, &gpu.queue, &mut encoder, shapes, &screen);
        let scene = &self.with_recency(&mut encoder, scene)?;
        let mut pass = if look.blends_frames {
            is_final = self.paint_fade(&mut encoder, target, scene, look)?;
            Renderer::begin(&mut encoder, target, wgpu::LoadOp::Load)
        } else {
            self.fade = None;
            self.board
                .draw(&mut encoder, target, &scene.panes, look.palette, 1.0)?
        };
        self.interface.render(&mut pass, shapes, &screen);
        drop(pass);
        gpu.submit(encoder).map(|_| is_final)
    }

    /// Adds a picture in the age or trails view to the record, and returns the scene that shows the
    /// record in its place.
    fn with_recency(&mut self, encoder: &mut wgpu::CommandEncoder, scene: &Scene) -> Result<Scene> {
        let ((recency, board), mut scene) = (&mut self.recency, scene.clone());
        let Some(main) = scene.panes.first_mut() else {
            return Ok(scene);
        };
        let is_recorded = matches!(
            main.layer.shading,
            Shading::Age { .. } | Shading::Trails { .. }
        );
        if std::mem::replace(board, scene.board) != scene.board || !is_recorded {
            recency.clear();
        }
        main.layer = recency.update(&mut self.board, encoder, &main.layer)?;
        Ok(scene)
    }

    /// Blends `scene` into the earlier frames, and copies the blend to `target`. Returns whether
    /// the earlier frames have faded completely.
    fn paint_fade(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        scene: &Scene,
        look: Look,
    ) -> Result<bool> {
        let (now, size) = (Instant::now(), target.texture().size());
        let glow = match self
            .fade
            .take()
            .filter(|glow| glow.picture.texture().size() == size)
        {
            Some(glow) => glow,
            None => FadeTexture {
                // With eight bits a channel, rounding would bring a slow fade to a standstill.
                picture: self
                    .board
                    .target([size.width, size.height], wgpu::TextureFormat::Rgba16Float)?,
                blitter: wgpu::util::TextureBlitter::new(&self.gpu.device, self.screen.format()),
                scene: Scene::default(),
                palette: look.palette,
                drawn: now,
                changed: now,
            },
        };
        let glow = self.fade.insert(glow);
        if glow.scene.panes != scene.panes || glow.palette != look.palette {
            glow.changed = now;
            glow.palette = look.palette;
        }
        // The new scene's share grows with the time since the last frame. That time is capped, so
        // that the first change after a pause also fades in.
        let share = 1.0 - (-(now - glow.drawn).min(FADE / 4).div_duration_f32(FADE)).exp();
        let is_first = glow.scene.panes.is_empty();
        drop(self.board.draw(
            encoder,
            &glow.picture,
            &scene.panes,
            look.palette,
            if is_first { 1.0 } else { share },
        )?);
        glow.blitter
            .copy(&self.gpu.device, encoder, &glow.picture, target);
        glow.scene = scene.clone();
        glow.drawn = now;
        Ok(now - glow.changed > 6 * FADE)
    }
}
