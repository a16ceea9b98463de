//! A window's surface on one adapter, kept fit to draw on.

use crate::gpu::adapter::Adapter;
use crate::gpu::{Gpu, panics};
use crate::{Error, Result};
use std::sync::Arc;
use std::time::{Duration, Instant};
use wgpu::{CurrentSurfaceTexture as Acquired, PresentMode};
use winit::window::Window;

/// A window that is being resized can refuse for a moment. An adapter that refuses for this long is given up.
const TIMEOUT: Duration = Duration::from_secs(2);
const FIRST_TRIES: u32 = 3;

pub(super) struct Screen {
    surface: Option<wgpu::Surface<'static>>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    window: Arc<Window>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    refusal: Option<Refusal>,
}

/// Tries in a row that have failed.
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

/// wgpu holds the lock that submissions need while it presents, and some drivers wait for vsync in there, which would
/// starve the engine. `Mailbox` never waits.
fn present_mode(offered: &[PresentMode]) -> PresentMode {
    if offered.contains(&PresentMode::Mailbox) {
        PresentMode::Mailbox
    } else {
        PresentMode::AutoVsync
    }
}

impl Screen {
    /// Hybrid laptops offer adapters that fail only when the surface is configured, so this goes that far.
    pub fn new(window: &Arc<Window>, adapter: &Adapter) -> Result<Self> {
        let surface = create_surface(&adapter.instance, window)?;
        let Some(mut configuration) = surface.get_default_config(&adapter.raw, 1, 1) else {
            return Err(Error::machine("it does not reach this screen"));
        };
        // Both the palettes and egui work in sRGB numbers, which the surface must take as they are.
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
        // After a rest, as when the window was hidden, the count starts again.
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

    /// Returns whether the surface can be drawn on.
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

    /// `None` if there is nothing to draw on just now.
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

impl Drop for Screen {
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
