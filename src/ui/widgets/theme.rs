//! Sets up egui's fonts and style from the values in `tokens.rs`. Text is set in Inter, and icons
//! come from the Lucide font.

use super::tokens::{
    ACCENT, BODY_TYPE, BOLD, BRIGHT, CONTROL, CONTROL_HEIGHT, CONTROL_RADIUS, FAINT, GAP,
    HEADING_TYPE, HOVERED, LINE, OUTLINE, PANEL, RAISED, SELECTED, SMALL_GAP, SMALL_TYPE, SUNKEN,
    SURFACE_RADIUS, TEXT, WARNING,
};
use crate::render::{Colour, rgb};
use egui::{
    Color32, FontData, FontDefinitions, FontFamily, FontId, RichText, Shadow, Stroke, Style,
    TextStyle, vec2,
};

/// Returns the font family that has the icons.
pub(super) fn icon_family() -> FontFamily {
    FontFamily::Name("icons".into())
}

/// Converts one of the board's colours for egui.
pub(crate) fn colour(colour: Colour) -> Color32 {
    let [red, green, blue] = rgb(colour);
    Color32::from_rgb(red, green, blue)
}

/// Returns `text` as a title in bright, bold type of this size.
pub(crate) fn bold(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text)
        .size(size)
        .variation("wght", BOLD)
        .color(BRIGHT)
}

pub(crate) fn apply_style(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    // The model handles the keys that scale the interface, so that the scale can be remembered.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        set_colours(style);
        set_sizes(style);
    });
}

/// Returns the fonts. egui's own stay behind Inter, for the characters that it lacks.
fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    for (name, bytes) in [
        ("Inter", damascene_fonts_inter::INTER_VARIABLE),
        ("Lucide", lucide_icons::LUCIDE_FONT_BYTES),
    ] {
        fonts
            .font_data
            .insert(name.into(), FontData::from_static(bytes).into());
    }
    fonts
        .families
        .entry(FontFamily::Proportional)
        .or_default()
        .insert(0, "Inter".into());
    fonts
        .families
        .insert(icon_family(), vec!["Lucide".into(), "Inter".into()]);
    fonts
}

fn set_colours(style: &mut Style) {
    let visuals = &mut style.visuals;
    (
        visuals.panel_fill,
        visuals.window_fill,
        visuals.extreme_bg_color,
    ) = (PANEL, RAISED, SUNKEN);
    (
        visuals.window_stroke,
        visuals.window_shadow,
        visuals.popup_shadow,
    ) = (Stroke::new(1.0, HOVERED), Shadow::NONE, Shadow::NONE);
    (visuals.window_corner_radius, visuals.menu_corner_radius) =
        (SURFACE_RADIUS.into(), SURFACE_RADIUS.into());
    (visuals.weak_text_color, visuals.warn_fg_color) = (Some(FAINT), WARNING);
    (visuals.selection.bg_fill, visuals.selection.stroke.color) = (SELECTED, BRIGHT);
    (visuals.slider_trailing_fill, visuals.handle_shape) = (true, egui::style::HandleShape::Circle);
    // A blinking cursor would make an idle window redraw.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (state, fill, ink, frame) in [
        (
            &mut widgets.noninteractive,
            PANEL,
            TEXT,
            Stroke::new(1.0, LINE),
        ),
        (&mut widgets.inactive, CONTROL, BRIGHT, Stroke::NONE),
        (
            &mut widgets.hovered,
            HOVERED,
            BRIGHT,
            Stroke::new(1.0, OUTLINE),
        ),
        (
            &mut widgets.active,
            HOVERED,
            BRIGHT,
            Stroke::new(1.0, ACCENT),
        ),
        (&mut widgets.open, HOVERED, BRIGHT, Stroke::NONE),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (fill, fill, frame);
        (state.fg_stroke, state.corner_radius, state.expansion) =
            (Stroke::new(1.2, ink), CONTROL_RADIUS.into(), 0.0);
    }
}

fn set_sizes(style: &mut Style) {
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(GAP, GAP), vec2(GAP + 2.0, SMALL_GAP));
    (
        spacing.interact_size.y,
        spacing.slider_rail_height,
        spacing.icon_spacing,
    ) = (CONTROL_HEIGHT, 4.0, GAP);
    style.interaction.selectable_labels = false;
    for (text_style, size) in [
        (TextStyle::Small, SMALL_TYPE),
        (TextStyle::Body, BODY_TYPE),
        (TextStyle::Button, BODY_TYPE),
        (TextStyle::Heading, HEADING_TYPE),
    ] {
        style
            .text_styles
            .insert(text_style, FontId::proportional(size));
    }
}
