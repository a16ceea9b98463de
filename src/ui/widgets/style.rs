//! Defines the colours of the interface, and sets up egui's theme and spacing. The board's own
//! colours are in `render/palette.rs`.

use crate::render::{Colour, rgb};
use egui::{Color32, TextStyle};

pub(crate) const ACCENT: Color32 = Color32::from_rgb(0x4f, 0xc3, 0xf7);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xff, 0x9f, 0x43);
/// The colours that stand for the left and right panes of a comparison.
pub(crate) const SIDE_COLOURS: [Color32; 2] = [ACCENT, Color32::from_rgb(0xff, 0xd5, 0x4f)];
/// The background colour of the panels.
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x1b, 0x1e, 0x26);

/// Converts one of the board's colours for egui.
pub(crate) fn colour(colour: Colour) -> Color32 {
    let [red, green, blue] = rgb(colour);
    Color32::from_rgb(red, green, blue)
}

pub(crate) fn apply_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // The model handles the keys that scale the interface, so that the scale can be remembered.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        let visuals = &mut style.visuals;
        (
            visuals.panel_fill,
            visuals.window_fill,
            visuals.extreme_bg_color,
        ) = (PANEL, PANEL, Color32::from_rgb(0x0e, 0x10, 0x15));
        visuals.selection.bg_fill = Color32::from_rgb(0x17, 0x5d, 0x8c);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        // A blinking cursor would make an idle window redraw.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(0xb4);
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(0x32, 0x37, 0x44);
        widgets.inactive.fg_stroke.color = Color32::from_gray(0xdc);
        for (state, fill) in [(&mut widgets.inactive, 0x2e), (&mut widgets.hovered, 0x3c)] {
            state.bg_fill = Color32::from_rgb(fill, fill + 6, fill + 20);
            state.weak_bg_fill = state.bg_fill;
        }
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.interact_size.y = 20.0;
        style.interaction.selectable_labels = false;
        style
            .text_styles
            .insert(TextStyle::Small, egui::FontId::proportional(11.0));
    });
}
