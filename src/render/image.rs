//! PNG and GIF files.

use crate::error::refuse;
use crate::format::atomic;
use crate::{Error, Result, Size};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The longest side of an image. With blocks of 0.7 pixels, its downsampled picture still fits any adapter's textures.
const MAX_SIDE: u32 = 5000;
/// Hundredths of a second.
const FRAME_DELAY: u16 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Png,
    Gif,
}

impl Kind {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("gif") => Ok(Self::Gif),
            _ => refuse!("{}: a picture's name must end in .png or .gif", path.display()),
        }
    }
}

pub(crate) fn check_size(size: Size) -> Result<Size> {
    if size.width.max(size.height) > MAX_SIDE {
        refuse!("a {size} image is too large; a side can be at most {MAX_SIDE}");
    }
    Ok(size)
}

/// Saves RGBA frames: the first as a PNG, or all as a looping GIF.
pub(crate) fn save(path: &Path, size: Size, frames: impl Iterator<Item = Result<Vec<[u8; 4]>>>) -> Result<()> {
    let (kind, size) = (Kind::of(path)?, check_size(size)?);
    atomic::replace(path, |file| {
        let mut file = BufWriter::new(file);
        let written = match kind {
            Kind::Png => frames.take(1).try_for_each(|pixels| write_png(&mut file, size, &pixels?)),
            Kind::Gif => write_gif(&mut file, size, frames),
        };
        written.and_then(|()| file.flush()).map_err(Error::from_write)
    })
}

fn write_png(file: impl Write, size: Size, pixels: &[[u8; 4]]) -> io::Result<()> {
    let mut encoder = png::Encoder::new(file, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer
        .write_image_data(&pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<u8>>())?;
    Ok(writer.finish()?)
}

fn write_gif(file: impl Write, size: Size, frames: impl Iterator<Item = Result<Vec<[u8; 4]>>>) -> io::Result<()> {
    let (width, height) = (size.width as u16, size.height as u16);
    let mut encoder = gif::Encoder::new(file, width, height, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    for pixels in frames {
        // A frame of at most 256 colours keeps them exactly.
        let frame = gif::Frame::from_rgba_speed(width, height, pixels?.as_flattened_mut(), 10);
        encoder.write_frame(&gif::Frame { delay: FRAME_DELAY, ..frame }).map_err(io::Error::other)?;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}
