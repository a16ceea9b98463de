//! Writes text and fills rectangles in the pixels of an exported picture. It uses the window's own
//! font, and ab_glyph rasterises it.

use super::image::Pixels;
use super::{Colour, blend, rgb};
use ab_glyph::{Font, FontRef, ScaleFont, point};
use std::sync::LazyLock;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(damascene_fonts_inter::INTER_VARIABLE)
        .expect("the built-in font is valid")
});

/// The distance from the middle of a digit to the baseline, as a share of the font's size.
const BASELINE: f32 = 0.3;

/// Returns the width in pixels of `text` in a font that is `size` pixels high.
pub(crate) fn width_of(text: &str, size: f32) -> f32 {
    let font = FONT.as_scaled(size);
    text.chars()
        .map(|character| font.h_advance(font.glyph_id(character)))
        .sum()
}

/// A picture in memory that can be drawn on. Whatever falls outside it is dropped.
pub(crate) struct Canvas {
    pub pixels: Pixels,
    pub width: u32,
}

impl Canvas {
    pub fn filled(width: u32, height: u32, colour: Colour) -> Self {
        let [red, green, blue] = rgb(colour);
        Self {
            pixels: vec![[red, green, blue, 255]; width as usize * height as usize],
            width,
        }
    }

    /// Blends `colour` into one pixel, of which it covers `share`.
    fn cover(&mut self, x: i64, y: i64, colour: Colour, share: f32) {
        let width = i64::from(self.width);
        if (0..width).contains(&x)
            && let Ok(index) = usize::try_from(y * width + x)
            && let Some([red, green, blue, _]) = self.pixels.get_mut(index)
        {
            let below = Colour::from_be_bytes([0, *red, *green, *blue]);
            [*red, *green, *blue] = rgb(blend(below, colour, share.min(1.0)));
        }
    }

    /// Fills the rectangle with this left, top, width and height.
    pub fn fill(&mut self, [left, top, width, height]: [f32; 4], colour: Colour) {
        for y in top.round() as i64..(top + height).round() as i64 {
            for x in left.round() as i64..(left + width).round() as i64 {
                self.cover(x, y, colour, 1.0);
            }
        }
    }

    /// Copies `source` so that its top left is at `left` in the top row. It must fit.
    pub fn paste(&mut self, source: &Self, left: u32) {
        let rows = self.pixels.chunks_mut(self.width as usize);
        for (row, part) in rows.zip(source.pixels.chunks(source.width as usize)) {
            row[left as usize..][..part.len()].copy_from_slice(part);
        }
    }

    /// Writes one line of text that starts at `left`, and whose digits are centred on `middle`.
    pub fn write(&mut self, text: &str, [mut left, middle]: [f32; 2], size: f32, colour: Colour) {
        let (font, baseline) = (FONT.as_scaled(size), (middle + BASELINE * size).round());
        for character in text.chars() {
            let id = font.glyph_id(character);
            if let Some(outline) =
                font.outline_glyph(id.with_scale_and_position(size, point(left, baseline)))
            {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, share| {
                    self.cover(
                        corner.x as i64 + i64::from(x),
                        corner.y as i64 + i64::from(y),
                        colour,
                        share,
                    );
                });
            }
            left += font.h_advance(id);
        }
    }
}
