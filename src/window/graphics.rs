//! The surface, and drawing a frame on it: the board first, then egui over that.

use crate::gpu::{Gpu, adapter, panics};
use crate::render::{Palette, Renderer};
use crate::ui::{Scene, Settings};
use crate::{Error, Result};
use std::sync::Arc;
use std::time::{Duration, Instant};
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

/// With reduced flicker, a change takes about this long to show: slower than three flashes a second.
const FADE: Duration = Duration::from_millis(400);

pub(super) struct Graphics {
    surface: Option<wgpu::Surface<'static>>,
    pub gpu: Gpu,
    /// Whether this is the adapter that the engine should use too; that one may not reach the screen.
    pub is_chosen_adapter: bool,
    pub adapters: Vec<String>,
    instance: wgpu::Instance,
    window: Arc<Window>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    board: Renderer,
    interface: egui_wgpu::Renderer,
    afterglow: Option<Afterglow>,
}

/// The board's recent frames, blended.
struct Afterglow {
    picture: wgpu::TextureView,
    blitter: wgpu::util::TextureBlitter,
    scene: Scene,
    palette: Palette,
    drawn: Instant,
    changed: Instant,
}

fn no_driver() -> Error {
    Error::machine(format!("no GPU adapter can draw in the window; {}", adapter::DRIVER_ADVICE))
}

fn create_surface(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>> {
    instance.create_surface(window.clone()).map_err(|_| no_driver())
}

impl Graphics {
    pub fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>, name: Option<&str>) -> Result<Self> {
        let instance = adapter::instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(
            event_loop.owned_display_handle(),
        )));
        let (surface, all) = (create_surface(&instance, window)?, adapter::list(&instance));
        let adapters = all
            .iter()
            .filter(|found| adapter::can_compute(found))
            .map(|found| adapter::describe(&found.get_info()))
            .collect();
        let chosen = adapter::matching(&all, name)?[0].clone();
        let mut candidates = std::iter::once(&chosen).chain(&all);
        let Some((showing, mut configuration)) =
            candidates.find_map(|found| Some((found, surface.get_default_config(found, 1, 1)?)))
        else {
            return Err(no_driver());
        };
        // Both the palettes and egui work in sRGB numbers, which the surface must take as they are.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        configuration.format = surface
            .get_capabilities(showing)
            .formats
            .into_iter()
            .find(|format| plain.contains(format))
            .unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let gpu = Gpu::open(showing)?;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Ok(Self {
            surface: Some(surface),
            is_chosen_adapter: *showing == chosen,
            adapters,
            window: window.clone(),
            is_configured: false,
            board: Renderer::new(&gpu),
            interface: egui_wgpu::Renderer::new(&gpu.device, configuration.format, options),
            afterglow: None,
            configuration,
            instance,
            gpu,
        })
    }

    /// Returns whether the surface can be drawn on.
    fn prepare_surface(&mut self) -> Result<bool> {
        let (size, largest) = (self.window.inner_size(), self.gpu.device.limits().max_texture_dimension_2d);
        let size = [size.width, size.height].map(|side| side.clamp(1, largest));
        let surface = self.surface.take().map_or_else(|| create_surface(&self.instance, &self.window), Ok)?;
        let surface = self.surface.insert(surface);
        if !self.is_configured || size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            self.is_configured = self.gpu.configure(surface, &self.configuration)?.is_none();
        }
        self.surface.take_if(|_| !self.is_configured);
        Ok(self.is_configured)
    }

    /// `None` if there is nothing to draw on just now.
    fn acquire(&mut self) -> Option<wgpu::SurfaceTexture> {
        let acquired = if crate::injection::strikes("surface-lost") {
            Acquired::Lost
        } else {
            self.surface.as_ref()?.get_current_texture()
        };
        self.is_configured = matches!(acquired, Acquired::Success(_) | Acquired::Timeout | Acquired::Occluded);
        self.surface.take_if(|_| matches!(acquired, Acquired::Lost));
        if let Acquired::Success(texture) | Acquired::Suboptimal(texture) = acquired { Some(texture) } else { None }
    }

    /// Returns whether the frame is final. If not, another should follow soon.
    pub fn draw(
        &mut self,
        context: &egui::Context,
        mut output: egui::FullOutput,
        scene: &Scene,
        settings: Settings,
    ) -> Result<bool> {
        let (gpu, textures) = (self.gpu.clone(), &mut output.textures_delta);
        let (changed, freed) = (std::mem::take(&mut textures.set), std::mem::take(&mut textures.free));
        gpu.guarded(|| {
            for (id, deltas) in changed {
                for delta in &deltas {
                    self.interface.update_texture(&gpu.device, &gpu.queue, id, delta);
                }
            }
        })?;
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let draw_and_present = |graphics: &mut Self| {
            let Some(frame) = graphics.acquire() else { return Ok(false) };
            let painted = graphics.paint(
                &frame.texture.create_view(&Default::default()),
                &shapes,
                output.pixels_per_point,
                scene,
                settings,
            );
            graphics.window.pre_present_notify();
            gpu.queue.present(frame);
            painted
        };
        let is_final = self.prepare_surface()? && gpu.guarded(|| draw_and_present(self))??;
        for id in &freed {
            self.interface.free_texture(id);
        }
        Ok(is_final)
    }

    fn paint(
        &mut self,
        target: &wgpu::TextureView,
        shapes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
        scene: &Scene,
        settings: Settings,
    ) -> Result<bool> {
        let (gpu, mut is_final) = (self.gpu.clone(), true);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.texture().width(), target.texture().height()],
            pixels_per_point,
        };
        let mut encoder = gpu.encoder("frame");
        self.interface.update_buffers(&gpu.device, &gpu.queue, &mut encoder, shapes, &screen);
        let mut pass = if settings.reduces_flicker {
            is_final = self.paint_afterglow(&mut encoder, target, scene, settings)?;
            Renderer::begin(&mut encoder, target, wgpu::LoadOp::Load)
        } else {
            self.afterglow = None;
            self.board.draw(&mut encoder, target, &scene.panes, settings.palette, 1.0)?
        };
        self.interface.render(&mut pass, shapes, &screen);
        drop(pass);
        gpu.submit(encoder).map(|_| is_final)
    }

    /// Blends the scene into what went before. Returns whether that has faded completely.
    fn paint_afterglow(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        scene: &Scene,
        settings: Settings,
    ) -> Result<bool> {
        let (now, size) = (Instant::now(), target.texture().size());
        let glow = match self.afterglow.take().filter(|glow| glow.picture.texture().size() == size) {
            Some(glow) => glow,
            None => Afterglow {
                // Eight bits would round a slow fade to a standstill.
                picture: self.board.target([size.width, size.height], wgpu::TextureFormat::Rgba16Float)?,
                blitter: wgpu::util::TextureBlitter::new(&self.gpu.device, self.configuration.format),
                scene: Scene::default(),
                palette: settings.palette,
                drawn: now,
                changed: now,
            },
        };
        let glow = self.afterglow.insert(glow);
        if glow.scene.panes != scene.panes || glow.palette != settings.palette {
            glow.changed = now;
            glow.palette = settings.palette;
        }
        let share = 1.0 - (-(now - glow.drawn).min(FADE / 4).div_duration_f32(FADE)).exp();
        let is_first = glow.scene.panes.is_empty();
        drop(self.board.draw(
            encoder,
            &glow.picture,
            &scene.panes,
            settings.palette,
            if is_first { 1.0 } else { share },
        )?);
        glow.blitter.copy(&self.gpu.device, encoder, &glow.picture, target);
        glow.scene = scene.clone();
        glow.drawn = now;
        Ok(now - glow.changed > 6 * FADE)
    }
}

impl Drop for Graphics {
    fn drop(&mut self) {
        // wgpu panics on dropping a surface whose frame was under way when the device was lost.
        panics::catch_quietly(|| drop(self.surface.take()));
    }
}
