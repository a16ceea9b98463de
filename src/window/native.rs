//! The window as the desktop knows it.

use super::icon;
use crate::{Error, Result, ui};
use std::sync::Arc;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

pub(super) fn new_input(window: &Window) -> egui_winit::State {
    let context = egui::Context::default();
    ui::style(&context);
    egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(window.scale_factor() as f32), None, None)
}

/// `size` is in pixels.
pub(super) fn open_window(event_loop: &ActiveEventLoop, size: Option<PhysicalSize<u32>>) -> Result<Arc<Window>> {
    let attributes = Window::default_attributes().with_title("Soupglass").with_window_icon(icon::icon());
    // Desktops find the program's entry and icon by this name.
    #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
    let attributes =
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "soupglass", "soupglass");
    let screen = event_loop.primary_monitor().map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
    let usual = screen
        .filter(|screen| screen.width > 0)
        .map_or(LogicalSize::new(1280, 800), |screen| LogicalSize::new(screen.width.min(1280), screen.height.min(800)));
    let attributes = match size {
        Some(size) => attributes.with_inner_size(size),
        None => attributes.with_inner_size(usual),
    };
    event_loop
        .create_window(attributes)
        .map(Arc::new)
        .map_err(|error| Error::machine(format!("cannot open a window: {error}")))
}

/// The most text that other programs can take from this desktop's clipboard.
pub(super) fn clipboard_bytes(window: &Window) -> usize {
    // The clipboard crate hands X11 the text in one request, which servers cap at 16 MiB with its header.
    const X11_BYTES: usize = 15 << 20;
    match window.display_handle().map(|handle| handle.as_raw()) {
        Ok(RawDisplayHandle::Xlib(_) | RawDisplayHandle::Xcb(_)) => X11_BYTES,
        _ => usize::MAX,
    }
}
