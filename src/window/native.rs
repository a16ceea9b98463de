//! Opens the operating system's window, and asks the desktop about its size and monitor.
//! As in winit, a *physical* size counts pixels, and a *logical* size is that divided by the
//! monitor's scale factor.

use super::icon;
use super::launch::Wake;
use crate::{Error, Result, ui};
use egui_system_font_provider::SystemFontProvider;
use std::sync::Arc;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Fullscreen, UserAttentionType, Window};

const USUAL_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 800);
const LEAST_SIZE: PhysicalSize<u32> = PhysicalSize::new(480, 320);
/// The part of a screen that a window's frame, a task bar and a menu bar or dock take up.
const DESKTOP_MARGIN: LogicalSize<u32> = LogicalSize::new(40, 120);

/// Shrinks `wanted` to fit on `screen`, unless the screen's size is unknown or implausibly small.
fn fitted(wanted: LogicalSize<u32>, screen: Option<LogicalSize<u32>>) -> LogicalSize<u32> {
    match screen.filter(|screen| {
        screen.width > DESKTOP_MARGIN.width && screen.height > DESKTOP_MARGIN.height
    }) {
        Some(screen) => LogicalSize::new(
            wanted.width.min(screen.width - DESKTOP_MARGIN.width),
            wanted.height.min(screen.height - DESKTOP_MARGIN.height),
        ),
        None => wanted,
    }
}

/// Brings a minimised window back, because it has something to ask. Wayland allows only a request for
/// attention.
pub(super) fn restore(window: &Window) {
    if window.is_minimized() != Some(false) {
        window.set_minimized(false);
        window.focus_window();
        window.request_user_attention(Some(UserAttentionType::Informational));
    }
}

/// Creates a new egui context, with the state that translates the window's events for it, and shows the
/// window. Screen readers can be connected only to a window that has not been shown yet.
pub(super) fn show_with_egui(
    event_loop: &ActiveEventLoop,
    window: &Window,
    proxy: &EventLoopProxy<Wake>,
) -> egui_winit::State {
    let context = egui::Context::default();
    ui::apply_style(&context);
    // File names and comments may be in any script.
    context.add_font_provider(Arc::new(SystemFontProvider::new()));
    let scale = Some(window.scale_factor() as f32);
    let mut input =
        egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None);
    input.init_accesskit(event_loop, window, proxy.clone());
    window.set_visible(true);
    input
}

/// Opens a hidden window of `size` pixels. Without a `size`, the window gets the logical size `last_size`
/// or else the usual size, as far as the screen has room.
pub(super) fn open_window(
    event_loop: &ActiveEventLoop,
    size: Option<PhysicalSize<u32>>,
    last_size: Option<[u32; 2]>,
) -> Result<Arc<Window>> {
    let attributes = Window::default_attributes()
        .with_visible(false)
        .with_title("Soupglass")
        .with_window_icon(icon::icon());
    // Desktops find the program's entry and icon by this name.
    #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
        attributes,
        "soupglass",
        "soupglass",
    );
    let screen = event_loop
        .primary_monitor()
        .map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
    let attributes = match size {
        Some(size) => attributes.with_inner_size(size),
        None => attributes.with_inner_size(fitted(
            last_size.map_or(USUAL_SIZE, LogicalSize::from),
            screen,
        )),
    };
    // The minimum gives way to a size that was asked for, however small that is.
    let least = size.map_or(LEAST_SIZE, |size| {
        PhysicalSize::new(
            size.width.min(LEAST_SIZE.width),
            size.height.min(LEAST_SIZE.height),
        )
    });
    event_loop
        .create_window(attributes.with_min_inner_size(least))
        .map(Arc::new)
        .map_err(|error| Error::machine(format!("cannot open a window: {error}")))
}

/// Makes the window fill the monitor that it is on, or gives it its frame and size back.
pub(super) fn fill_screen(window: &Window, is_on: bool) {
    window.set_fullscreen(is_on.then_some(Fullscreen::Borderless(None)));
}

/// Returns the logical size to remember for the next start. It is `None` while the window fills the
/// screen or has no area.
pub(super) fn chosen_size(window: &Window) -> Option<[u32; 2]> {
    let size = window.inner_size().to_logical::<u32>(window.scale_factor());
    (window.fullscreen().is_none() && !window.is_maximized() && size.width > 0 && size.height > 0)
        .then(|| size.into())
}

/// Returns the refresh rate of the window's monitor in millihertz, if the desktop tells it.
pub(super) fn refresh_rate(window: &Window) -> Option<u32> {
    window.current_monitor()?.refresh_rate_millihertz()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_window_fits_on_the_screen_with_its_frame() {
        let on = |width: u32, height: u32, scale: f64| {
            fitted(
                USUAL_SIZE,
                Some(PhysicalSize::new(width, height).to_logical(scale)),
            )
        };
        assert_eq!(on(1920, 1080, 1.5), LogicalSize::new(1240, 600));
        assert_eq!(
            [on(1920, 1080, 1.0), on(0, 0, 1.0), fitted(USUAL_SIZE, None)],
            [USUAL_SIZE; 3]
        );
    }
}
