//! Manages the window's wgpu surface, which supplies the textures that frames are drawn into. The
//! surface is configured again when the window is resized, and created again when it is lost. A
//! *refusal* is a failure to configure the surface or a loss of it. If refusals go on for too long,
//! `WindowSurface::check` fails and the window moves to another adapter.

use crate::gpu::adapter::Adapter;
use crate::gpu::{Gpu, panics};
use crate::{Error, Result};
use std::sync::Arc;
use std::time::{Duration, Instant};
use wgpu::{CurrentSurfaceTexture as Acquired, PresentMode};
use winit::window::Window;

/// The time after which an adapter that keeps refusing is given up. A window that is being resized
/// can refuse for a moment.
const TIMEOUT: Duration = Duration::from_secs(2);
/// The number of attempts to configure a new surface.
const FIRST_TRIES: u32 = 3;

/// A window's surface, with the device that draws on it.
pub(super) struct WindowSurface {
    /// The surface, or `None` if it has to be created again.
    surface: Option<wgpu::Surface<'static>>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    window: Arc<Window>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    refusal: Option<Refusal>,
}

/// An unbroken series of refusals, with the times of the first and the last, and the last reason.
struct Refusal {
    first: Instant,
    last: Instant,
    reason: String,
}

fn create_surface(
    instance: &wgpu::Instance,
    window: &Arc<Window>,
) -> Result<wgpu::Surface<'static>> {
    instance
        .create_surface(window.clone())
        .map_err(|error| Error::machine(error.to_string()))
}

/// Chooses `Mailbox` if it is offered, because that mode never waits. While wgpu presents, it holds
/// the lock that submissions need, so a driver that waits for vsync there would starve the engine.
fn present_mode(offered: &[PresentMode]) -> PresentMode {
    if offered.contains(&PresentMode::Mailbox) {
        PresentMode::Mailbox
    } else {
        PresentMode::AutoVsync
    }
}

impl WindowSurface {
    /// Opens `adapter` and configures a surface for the window on it. Laptops with two GPUs offer
    /// adapters that fail only at that last step.
    pub fn new(window: &Arc<Window>, adapter: &Adapter) -> Result<Self> {
        let surface = create_surface(&adapter.instance, window)?;
        let Some(mut configuration) = surface.get_default_config(&adapter.raw, 1, 1) else {
            return Err(Error::machine("it does not reach this screen"));
        };
        // The palettes and egui both produce sRGB values, so the format must not convert them
        // again.
        let plain = [
            wgpu::TextureFormat::Bgra8Unorm,
            wgpu::TextureFormat::Rgba8Unorm,
        ];
        let wgpu::SurfaceCapabilities {
            formats,
            present_modes,
            ..
        } = surface.get_capabilities(&adapter.raw);
        configuration.format = formats
            .into_iter()
            .find(|format| plain.contains(format))
            .unwrap_or(configuration.format);
        configuration.present_mode = present_mode(&present_modes);
        let mut screen = Self {
            surface: Some(surface),
            gpu: Gpu::open(adapter)?,
            instance: adapter.instance.clone(),
            window: window.clone(),
            configuration,
            is_configured: false,
            refusal: None,
        };
        for _ in 0..FIRST_TRIES {
            if screen.prepare()? {
                return Ok(screen);
            }
        }
        Err(Error::machine(
            &screen.refusal.as_ref().expect("it has just refused").reason,
        ))
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// Returns an error if the device is lost or the surface has been refusing for too long.
    pub fn check(&self) -> Result<()> {
        self.gpu.check()?;
        match self
            .refusal
            .as_ref()
            .filter(|refusal| refusal.last - refusal.first > TIMEOUT)
        {
            Some(Refusal { reason, .. }) => Err(Error::machine(format!(
                "{} cannot draw in the window: {reason}",
                self.gpu.name()
            ))),
            None => Ok(()),
        }
    }

    fn note_refusal(&mut self, reason: String) {
        let now = Instant::now();
        // After a pause, as when the window was hidden, a new series starts.
        let recent = self
            .refusal
            .take()
            .filter(|refusal| now - refusal.last < TIMEOUT);
        self.refusal = Some(Refusal {
            first: recent.map_or(now, |refusal| refusal.first),
            last: now,
            reason,
        });
    }

    /// Creates and configures the surface for the window's size, where that is needed. Returns
    /// whether the surface can be drawn on.
    pub fn prepare(&mut self) -> Result<bool> {
        let (size, largest) = (
            self.window.inner_size(),
            self.gpu.device.limits().max_texture_dimension_2d,
        );
        let [width, height] = [size.width, size.height].map(|side| side.clamp(1, largest));
        if self.is_configured
            && (width, height) == (self.configuration.width, self.configuration.height)
        {
            return Ok(true);
        }
        self.configuration.width = width;
        self.configuration.height = height;
        let surface = self
            .surface
            .take()
            .map_or_else(|| create_surface(&self.instance, &self.window), Ok)?;
        let refusal = self
            .gpu
            .configure(self.surface.insert(surface), &self.configuration)?;
        self.is_configured = refusal.is_none();
        if let Some(reason) = refusal {
            self.surface = None;
            self.note_refusal(reason);
        }
        Ok(self.is_configured)
    }

    /// Returns the texture for the next frame, or `None` if there is nothing to draw on just now.
    pub fn acquire(&mut self) -> Option<wgpu::SurfaceTexture> {
        let acquired = if crate::injection::should_inject_at("surface-lost", &self.gpu.name()) {
            Acquired::Lost
        } else {
            self.surface.as_ref()?.get_current_texture()
        };
        self.is_configured = matches!(
            acquired,
            Acquired::Success(_) | Acquired::Timeout | Acquired::Occluded
        );
        match acquired {
            Acquired::Success(texture) | Acquired::Suboptimal(texture) => {
                self.refusal = None;
                return Some(texture);
            }
            Acquired::Lost => {
                self.surface = None;
                self.note_refusal("its surface is lost".into());
            }
            _ => {}
        }
        None
    }

    pub fn present(&self, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
    }
}

impl Drop for WindowSurface {
    fn drop(&mut self) {
        // wgpu panics on dropping a surface whose frame was under way when the device was lost.
        panics::catch_quietly(|| drop(self.surface.take()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mailbox_is_preferred_and_tearing_is_never_chosen() {
        assert_eq!(
            present_mode(&[PresentMode::Fifo, PresentMode::Mailbox]),
            PresentMode::Mailbox
        );
        assert_eq!(
            present_mode(&[PresentMode::Immediate, PresentMode::Fifo]),
            PresentMode::AutoVsync
        );
    }
}
