//! Saves rendered pixels as PNG and GIF files, and holds the limits and defaults for their size and
//! frame rate. Exports from the window and the command line use it. Files are replaced atomically.

use crate::board::Rect;
use crate::error::refuse;
use crate::format::atomic;
use crate::{Error, Result, Size, memory};
use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::Path;

/// The largest width or height of a picture, in pixels.
pub(crate) const MAX_SIDE: u32 = 16384;
/// The allowed frame rates, in frames per second. A GIF counts delays in hundredths of a second,
/// and browsers slow down one that asks for less than two.
pub(crate) const FRAME_RATES: RangeInclusive<f64> = 0.1..=50.0;
pub(crate) const USUAL_FRAME_RATE: f64 = 20.0;
/// The most pixels on the longer side of a picture for which no size is given.
const USUAL_LONGER_SIDE: f64 = 1024.0;
/// The most pixels across a cell in a picture for which no size is given.
const USUAL_LARGEST_CELL: f64 = 16.0;

/// The RGBA pixels of one or more whole rows, in reading order.
pub(crate) type Pixels = Vec<[u8; 4]>;

/// The file format of a picture, which its extension selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Png,
    Gif,
}

impl Kind {
    pub fn of(path: &Path) -> Result<Self> {
        match path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .to_str()
        {
            Some("png") => Ok(Self::Png),
            Some("gif") => Ok(Self::Gif),
            _ => refuse!(
                "{}: a picture's name must end in .png or .gif",
                path.display()
            ),
        }
    }
}

pub(crate) fn check_size(size: Size) -> Result<Size> {
    if size.width.max(size.height) > MAX_SIDE {
        refuse!("a {size} image is too large; a side can be at most {MAX_SIDE}");
    }
    Ok(size)
}

/// Returns the default size of a picture of `area`. Each cell gets a whole number of pixels if the
/// area is small enough, and a larger area is scaled down in proportion.
pub(crate) fn natural_size(area: Rect) -> Result<Size> {
    let fitting = USUAL_LONGER_SIDE / area.width.max(area.height) as f64;
    let scale = if fitting >= 1.0 {
        fitting.floor().min(USUAL_LARGEST_CELL)
    } else {
        fitting
    };
    let [width, height] =
        [area.width, area.height].map(|cells| ((cells as f64 * scale).round() as u32).max(1));
    Size::new(width, height)
}

fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    atomic::replace(path, |file| {
        let mut file = BufWriter::new(file);
        write(&mut file)
            .and_then(|()| file.flush())
            .map_err(Error::from_write)
    })
}

/// Saves a PNG. Each of the `strips` holds whole rows, from the top down, so that a large picture
/// is never in memory all at once.
pub(crate) fn save_png(
    path: &Path,
    size: Size,
    strips: impl Iterator<Item = Result<Pixels>>,
) -> Result<()> {
    save(path, |file| write_png(file, size, strips))
}

/// Writes a PNG to `output`, from strips as [`save_png`] takes them.
pub(crate) fn write_png(
    output: &mut dyn Write,
    size: Size,
    strips: impl Iterator<Item = Result<Pixels>>,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(output, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer_with_size(1 << 16)?;
    for strip in strips {
        let channels = strip?
            .into_iter()
            .flat_map(|[red, green, blue, _]| [red, green, blue]);
        rows.write_all(&channels.collect::<Vec<u8>>())?;
    }
    rows.finish()?;
    Ok(writer.finish()?)
}

/// Saves `frames` as a GIF that loops for ever, at `frame_rate` frames per second.
pub(crate) fn save_gif(
    path: &Path,
    size: Size,
    frame_rate: f64,
    frames: impl Iterator<Item = Result<Pixels>>,
) -> Result<()> {
    // This allows for one frame as pixels, as palette indices and compressed, and for the strip
    // that is being added to it.
    memory::require(8 * u128::from(size.area()), format_args!("a {size} GIF"))?;
    let (width, height) = (size.width as u16, size.height as u16);
    // Each frame ends at the hundredth of a second nearest to its exact time, so that the rate is
    // right on average.
    let start_of = |frame: u32| (100.0 * f64::from(frame) / frame_rate).round();
    save(path, |file| {
        let mut encoder = gif::Encoder::new(file, width, height, &[]).map_err(io::Error::other)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(io::Error::other)?;
        for (index, pixels) in (0..).zip(frames) {
            // A frame of at most 256 colours keeps them exactly.
            let frame = gif::Frame::from_rgba_speed(width, height, pixels?.as_flattened_mut(), 10);
            let delay = (start_of(index + 1) - start_of(index)) as u16;
            encoder
                .write_frame(&gif::Frame { delay, ..frame })
                .map_err(io::Error::other)?;
        }
        encoder.into_inner().map(drop).map_err(io::Error::other)
    })
}
