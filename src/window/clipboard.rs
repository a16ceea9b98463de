//! Makes up for what egui-winit does not report about the clipboard: a copy that fails, and a paste that
//! finds no text.

use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode};
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

/// Returns the most bytes of text that other programs can take from this desktop's clipboard.
pub(super) fn most_bytes(window: &Window) -> usize {
    // The clipboard crate hands X11 the text in one request, which servers cap at 16 MiB including
    // its header.
    const X11_BYTES: usize = 15 << 20;
    match window.display_handle().map(|handle| handle.as_raw()) {
        Ok(RawDisplayHandle::Xlib(_) | RawDisplayHandle::Xcb(_)) => X11_BYTES,
        _ => usize::MAX,
    }
}

/// Puts `text` on the clipboard, and returns whether it can be read back from there.
pub(super) fn set_text(input: &mut egui_winit::State, window: &Window, text: String) -> bool {
    input.set_clipboard_text(text.clone());
    // Under Wayland the text arrives some time later, so there is nothing to check yet.
    let display = window.display_handle().map(|handle| handle.as_raw());
    matches!(display, Ok(RawDisplayHandle::Wayland(_))) || input.clipboard_text() == Some(text)
}

fn is_press_of_v(event: &WindowEvent) -> bool {
    let WindowEvent::KeyboardInput {
        event,
        is_synthetic: false,
        ..
    } = event
    else {
        return false;
    };
    let KeyEvent {
        state,
        logical_key,
        physical_key,
        ..
    } = event;
    let types_v = matches!(logical_key, Key::Character(text) if text.eq_ignore_ascii_case("v"));
    state.is_pressed() && (types_v || *physical_key == KeyCode::KeyV)
}

/// Passes an event to egui, and returns whether it needs a new frame. egui-winit drops a Ctrl+V that finds
/// no text, so this adds an empty paste in its place.
pub(super) fn pass_event(
    input: &mut egui_winit::State,
    window: &Window,
    event: &WindowEvent,
) -> bool {
    let known_events = input.egui_input().events.len();
    let needs_frame = input.on_window_event(window, event).repaint;
    let events = &mut input.egui_input_mut().events;
    let is_used = |event: &egui::Event| {
        use egui::Event::{Copy, Cut, Key, Paste, Text};
        matches!(event, Key { .. } | Text(_) | Paste(_) | Copy | Cut)
    };
    if is_press_of_v(event) && !events[known_events..].iter().any(is_used) {
        events.push(egui::Event::Paste(String::new()));
    }
    needs_frame
}
