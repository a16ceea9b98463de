//! Shows the gallery dialog, which is a grid of thumbnails that each open an example board. The
//! examples are listed in `ui/gallery.rs`.

use super::controls::Actions;
use super::tokens::{ACCENT, BODY_TYPE, BRIGHT, CONTROL_RADIUS, LARGE_GAP, SMALL_TYPE};
use crate::ui::action::Action;
use crate::ui::gallery::{ITEMS, Item};
use egui::{
    Align2, Color32, ColorImage, FontId, Rect, Sense, Stroke, TextureHandle, Ui, WidgetInfo, vec2,
};

/// The least and greatest width of a thumbnail in points. The window's size decides between them.
const WIDTHS: [f32; 2] = [168.0, 240.0];
/// The ratio of a thumbnail's height to its width.
const ASPECT_RATIO: f32 = 0.6;
const CAPTION_HEIGHT: f32 = 38.0;
/// The room that is left in the window for the dialog's frame, heading and button.
const DIALOG_MARGIN: egui::Vec2 = vec2(80.0, 130.0);

pub(super) fn show(ui: &mut Ui, actions: &mut Actions) {
    let room = ui.ctx().content_rect().size() - DIALOG_MARGIN;
    let columns = (((room.x + LARGE_GAP) / (WIDTHS[0] + LARGE_GAP)) as usize).clamp(1, 4);
    let rows = ITEMS.len().div_ceil(columns) as f32;
    let width_that_fits = ((room.x + LARGE_GAP) / columns as f32 - LARGE_GAP)
        .min(((room.y + LARGE_GAP) / rows - LARGE_GAP - CAPTION_HEIGHT) / ASPECT_RATIO);
    let width = width_that_fits.clamp(WIDTHS[0], WIDTHS[1]).floor();
    super::controls::heading(ui, "Things worth seeing");
    // A solid scroll bar shows without hovering, and so tells that there are more examples.
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    egui::ScrollArea::vertical()
        .max_height(room.y)
        .min_scrolled_height(room.y)
        .show(ui, |ui| {
            egui::Grid::new("gallery")
                .spacing([LARGE_GAP; 2])
                .show(ui, |ui| {
                    for (index, item) in ITEMS.iter().enumerate() {
                        if tile(ui, item, width) {
                            actions.push(Action::OpenPreset(index));
                        }
                        if (index + 1) % columns == 0 {
                            ui.end_row();
                        }
                    }
                });
        });
    actions.button(ui, "Close", Action::Escape);
}

/// Shows one example's thumbnail, title and caption, and returns whether it was clicked.
fn tile(ui: &mut Ui, item: &Item, width: f32) -> bool {
    let (place, response) = ui.allocate_exact_size(
        vec2(width, width * ASPECT_RATIO + CAPTION_HEIGHT),
        Sense::click(),
    );
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, item.title));
    let picture = Rect::from_min_size(place.min, vec2(width, width * ASPECT_RATIO));
    egui::Image::new(&texture(ui.ctx(), item))
        .corner_radius(CONTROL_RADIUS)
        .paint_at(ui, picture);
    let is_highlighted = response.hovered() || response.has_focus();
    let rim = if is_highlighted {
        Stroke::new(2.0, ACCENT)
    } else {
        ui.visuals().widgets.noninteractive.bg_stroke
    };
    let painter = ui.painter();
    painter.rect_stroke(picture, CONTROL_RADIUS, rim, egui::StrokeKind::Inside);
    let write = |below: f32, text: &str, size: f32, colour: Color32| {
        painter.text(
            picture.left_bottom() + vec2(1.0, below),
            Align2::LEFT_TOP,
            text,
            FontId::proportional(size),
            colour,
        )
    };
    write(4.0, item.title, BODY_TYPE, BRIGHT);
    write(21.0, item.caption, SMALL_TYPE, ui.visuals().text_color());
    response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
}

/// Returns the texture of an example's thumbnail, which is decoded once and then cached.
fn texture(context: &egui::Context, item: &Item) -> TextureHandle {
    let id = egui::Id::unique(("gallery", item.title));
    context.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let image = decode(item.picture).expect("the gallery's pictures are built in");
        let texture = context.load_texture(item.title, image, egui::TextureOptions::LINEAR);
        context.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}

/// Decodes a PNG, which must be in colour and have no transparency.
fn decode(png: &[u8]) -> Result<ColorImage, png::DecodingError> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut bytes)?;
    Ok(ColorImage::from_rgb(
        [frame.width as usize, frame.height as usize],
        &bytes,
    ))
}
