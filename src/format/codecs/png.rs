//! Reads PNG pictures, which patterns are never saved as. The `png` crate decodes the rows, and
//! `content::picture` turns their lightness into cells.

use crate::board::Size;
use crate::error::refuse;
use crate::format::content::metadata::{Content, Metadata};
use crate::format::content::picture::{Picture, lightness};
use crate::format::io::bytes::{Bytes, read_error};
use crate::format::notice::Loss;
use crate::{Error, Result, memory};
use png::{Decoder, DecodingError, Transformations};
use std::io::{self, BufReader, Read, Seek, SeekFrom};

/// The most pixels that an interlaced picture may have. Such a picture cannot be read a row at a
/// time, so all its pixels are held at once.
const MAX_INTERLACED_PIXELS: u64 = 1 << 26;

pub(in crate::format) fn read(bytes: Bytes<'_>, metadata: &mut Metadata) -> Result<Content> {
    let mut decoder = Decoder::new(BufReader::with_capacity(1 << 16, Unseekable(bytes)));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(decoding_error)?;
    let (size, is_interlaced) = (Size::new(header.width, header.height)?, header.interlaced);
    let mut picture = Picture::new(size, metadata)?;
    if is_interlaced && size.area() > MAX_INTERLACED_PIXELS {
        refuse!("a {size} picture is too large to be interlaced; the limit is 2^26 pixels");
    }

    let mut reader = decoder.read_info().map_err(decoding_error)?;
    let samples = reader.output_color_type().0.samples();
    let mut add_row =
        |row: &[u8]| picture.add_row(row.chunks_exact(samples).map(lightness_on_white));
    if is_interlaced {
        let mut pixels = memory::zeroed(u128::from(size.area()) * samples as u128, "the picture")?;
        let row_bytes = reader
            .next_frame(&mut pixels)
            .map_err(decoding_error)?
            .line_size;
        pixels.chunks_exact(row_bytes).try_for_each(add_row)?;
    } else {
        while let Some(row) = reader.next_row().map_err(decoding_error)? {
            add_row(row.data())?;
        }
    }
    if reader.info().is_animated() {
        metadata.lose(Loss::OtherPictures);
    }
    picture.finish(metadata)
}

/// Returns the lightness of a pixel of one to four samples, blended over a white background.
fn lightness_on_white(pixel: &[u8]) -> u8 {
    let (grey, opacity) = match *pixel {
        [red, green, blue, opacity] => (lightness([red, green, blue]), opacity),
        [red, green, blue] => return lightness([red, green, blue]),
        [grey, opacity] => (grey, opacity),
        _ => return pixel[0],
    };
    255 - ((u32::from(255 - grey) * u32::from(opacity) + 127) / 255) as u8
}

/// Converts the decoder's error into a message for the user.
fn decoding_error(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Error::input("the PNG data is truncated")
        }
        DecodingError::IoError(error) => read_error(error),
        DecodingError::LimitsExceeded => Error::input("the PNG has a chunk that is too large"),
        error => Error::input(format!(
            "the PNG data is damaged: {}",
            crate::format::io::text::sanitise(&error.to_string())
        )),
    }
}

/// A stream whose `seek` always fails. The decoder requires `Seek` but never calls it, and the
/// input may be a pipe.
struct Unseekable<'a>(Bytes<'a>);

impl Read for Unseekable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Unseekable<'_> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
