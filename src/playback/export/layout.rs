//! Lays out an exported picture. It has one *pane* that shows the board, or two side by side, and
//! may have a band of captions above them and the legend below:
//!
//! ```text
//!   +-------------+-------------+
//!   | caption     | caption     |
//!   +-------------+-------------+
//!   | pane        | pane        |
//!   +-------------+-------------+
//!   | legend                    |
//!   +---------------------------+
//! ```
//!
//! The heights of the bands depend only on the picture's width, so that every frame of a GIF has
//! the same layout. Their text shrinks if it would not fit.

use crate::board::Rect;
use crate::error::refuse;
use crate::playback::view::caption::Caption;
use crate::playback::view::legend::Meaning;
use crate::render::text::{Canvas, width_of};
use crate::render::{Palette, blend, image, ink_on};
use crate::{Result, Size};

/// The width in pixels of the gap between two panes.
const GAP: u32 = 4;
/// The least width in pixels that a pane needs for its caption to be easy to read.
const READABLE_PANE: u32 = 360;
/// The height of each band, in pixels at the smallest scale.
const BAND: u32 = 46;
/// The picture's width in pixels for each step by which the bands are scaled up.
const WIDTH_PER_SCALE: u32 = 1400;
/// The margin around the text of a band, in pixels at the smallest scale.
const MARGIN: f32 = 8.0;

/// The parts that an exported picture has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ImageLayout {
    /// Whether there are two panes.
    pub is_split: bool,
    /// Whether there are bands for the captions and the legend.
    pub has_legend: bool,
}

/// Returns the factor by which the bands of a picture of this width are scaled up.
fn scale(width: u32) -> u32 {
    width.div_ceil(WIDTH_PER_SCALE)
}

impl ImageLayout {
    /// Returns the default size of a picture of `area`. With a legend, a small board is enlarged by a
    /// whole factor, so that the text has room.
    pub fn natural_size(self, area: Rect) -> Result<Size> {
        let Size {
            mut width,
            mut height,
        } = image::natural_size(area)?;
        if self.has_legend {
            let factor = READABLE_PANE
                .div_ceil(width)
                .min((3 * READABLE_PANE / height).max(1));
            (width, height) = ((factor * width).max(READABLE_PANE), factor * height);
        }
        self.whole_size(self.whole_width(width), height)
    }

    fn band_height(self, width: u32) -> u32 {
        if self.has_legend {
            BAND * scale(width)
        } else {
            0
        }
    }

    /// Returns the width of each pane in a picture that is `width` pixels wide.
    pub fn pane_width(self, width: u32) -> u32 {
        if self.is_split {
            width.saturating_sub(GAP) / 2
        } else {
            width
        }
    }

    /// Returns the width of a picture whose panes are each `pane` pixels wide.
    pub fn whole_width(self, pane: u32) -> u32 {
        if self.is_split { 2 * pane + GAP } else { pane }
    }

    /// Returns the size of a picture that is `width` pixels wide, and whose panes are `pane` high.
    pub fn whole_size(self, width: u32, pane: u32) -> Result<Size> {
        Size::new(width, pane.saturating_add(2 * self.band_height(width)))
    }

    /// Returns the size of each pane in a picture of `size`, or refuses if that leaves no room.
    pub fn pane_size(self, size: Size) -> Result<Size> {
        let height = size.height.saturating_sub(2 * self.band_height(size.width));
        match Size::new(self.pane_width(size.width), height) {
            Ok(pane) => Ok(pane),
            Err(_) => refuse!("a {size} picture has no room for the board"),
        }
    }

    /// Returns the left edge of the pane on `side`, in a picture that is `width` pixels wide.
    pub fn pane_left(self, side: usize, width: u32) -> u32 {
        side as u32 * (width - self.pane_width(width))
    }

    /// Draws the band that has a caption above each pane.
    pub(super) fn captions(self, width: u32, captions: &[Caption], palette: Palette) -> Canvas {
        let (paper, unit) = (palette.colours().outside, scale(width) as f32);
        let mut band = Canvas::filled(width, self.band_height(width), paper);
        let room = self.pane_width(width) as f32 - 2.0 * MARGIN * unit;
        for (side, Caption { title, lines }) in captions.iter().enumerate() {
            let left = self.pane_left(side, width) as f32 + MARGIN * unit;
            let mut write = |text: &str, middle: f32, size: f32, strength: f32| {
                let size = (size * unit).min(room / width_of(text, 1.0)).max(1.0);
                band.write(
                    text,
                    [left, middle * unit],
                    size,
                    blend(paper, ink_on(paper), strength),
                );
            };
            write(title, 14.0, 18.0, 1.0);
            write(&lines.join(", "), 34.0, 14.5, 0.8);
        }
        band
    }

    /// Draws the band of the legend, which has one or two rows.
    pub(super) fn legend(self, width: u32, meanings: &[Meaning], palette: Palette) -> Canvas {
        let (paper, unit) = (palette.colours().outside, scale(width) as f32);
        let mut band = Canvas::filled(width, self.band_height(width), paper);
        let room = width as f32 - 2.0 * MARGIN * unit;
        // Widths are measured in multiples of the font's size.
        let swatches = |meaning: &Meaning| 0.8 * meaning.colours.len() as f32;
        let entry = |meaning: &Meaning| swatches(meaning) + width_of(meaning.label, 1.0) + 1.3;
        let length = |row: &[Meaning]| row.iter().map(entry).sum::<f32>();
        let largest = 14.5 * unit;
        let per_row = if length(meanings) * largest <= room {
            meanings.len()
        } else {
            meanings.len().div_ceil(2)
        };
        let rows: Vec<&[Meaning]> = meanings.chunks(per_row).collect();
        let size = rows
            .iter()
            .map(|row| room / length(row))
            .fold(largest, f32::min)
            .max(1.0);
        for (index, row) in rows.iter().enumerate() {
            let middle =
                unit * (BAND as f32 / 2.0 + 19.0 * (index as f32 - (rows.len() - 1) as f32 / 2.0));
            let (mut left, side) = (MARGIN * unit, 0.8 * size);
            for meaning in *row {
                let (top, strip) = (middle - side / 2.0, swatches(meaning) * size);
                band.fill(
                    [left - 1.0, top - 1.0, strip + 2.0, side + 2.0],
                    blend(paper, ink_on(paper), 0.35),
                );
                for (place, &colour) in meaning.colours.iter().enumerate() {
                    band.fill([left + side * place as f32, top, side, side], colour);
                }
                band.write(
                    meaning.label,
                    [left + strip + 0.4 * size, middle],
                    size,
                    blend(paper, ink_on(paper), 0.8),
                );
                left += entry(meaning) * size;
            }
        }
        band
    }
}
