//! Reads Netpbm's grey and colour pictures, PGM and PPM. Soupglass does not write them. Each comes
//! in a plain (decimal) and a raw (binary) form. `netpbm` reads the header, and `content::picture`
//! turns the pixels' lightness into cells.

use crate::Result;
use crate::board::Size;
use crate::error::refuse;
use crate::format::codecs::netpbm::{self, Reader, truncated};
use crate::format::content::metadata::{Content, Metadata};
use crate::format::content::picture::{Picture, lightness};
use crate::format::io::bytes::Bytes;
use crate::format::notice::Loss;

pub(in crate::format) fn read(bytes: Bytes<'_>, metadata: &mut Metadata) -> Result<Content> {
    netpbm::read_with(bytes, |reader| read_picture(reader, metadata))?.finish(metadata)
}

fn read_picture(reader: &mut Reader<'_>, metadata: &mut Metadata) -> Result<Picture> {
    let magic = reader.magic(metadata)?;
    let (is_raw, is_colour) = (
        matches!(&magic[..], b"P5" | b"P6"),
        matches!(&magic[..], b"P3" | b"P6"),
    );
    let size = reader.size(metadata)?;
    let Some(white @ 1..=0xffff) = reader.number(metadata)? else {
        refuse!("expected the value of white, from 1 to 65535");
    };
    let white = white as u32;
    let mut picture = Picture::new(size, metadata)?;
    if is_raw {
        reader.end_header()?;
    }
    let count = size.width as usize * if is_colour { 3 } else { 1 };
    for y in 0..size.height {
        let samples = if is_raw {
            raw_row(reader, count, white, size)?
        } else {
            plain_row(reader, count, y, size, metadata)?
        };
        if let Some(sample) = samples.iter().find(|&&sample| sample > white) {
            refuse!("a pixel of row {} is {sample}, and white is {white}", y + 1);
        }
        let scaled = |sample: u32| ((sample * 255 + white / 2) / white) as u8;
        if is_colour {
            picture.add_row(
                samples
                    .as_chunks()
                    .0
                    .iter()
                    .map(|colour: &[u32; 3]| lightness(colour.map(scaled))),
            )?;
        } else {
            picture.add_row(samples.into_iter().map(scaled))?;
        }
    }
    // Anything that follows, white space and comments aside, is taken for another picture.
    if reader.skip_gap(metadata)?.is_some() {
        metadata.lose(Loss::OtherPictures);
    }
    Ok(picture)
}

/// Reads the `count` binary samples of a row. A sample is two big-endian bytes if `white` is
/// above 255, and one byte otherwise.
fn raw_row(reader: &mut Reader<'_>, count: usize, white: u32, size: Size) -> Result<Vec<u32>> {
    let sample_bytes = if white > 255 { 2 } else { 1 };
    let mut bytes = vec![0; count * sample_bytes];
    reader.raw_rows(&mut bytes, size)?;
    let sample = |bytes: &[u8]| {
        bytes
            .iter()
            .fold(0, |sample, &byte| sample << 8 | u32::from(byte))
    };
    Ok(bytes.chunks_exact(sample_bytes).map(sample).collect())
}

/// Reads the `count` decimal samples of row `y`.
fn plain_row(
    reader: &mut Reader<'_>,
    count: usize,
    y: u32,
    size: Size,
    metadata: &mut Metadata,
) -> Result<Vec<u32>> {
    let sample = |_| match reader.number(metadata)?.map(u32::try_from) {
        Some(Ok(sample)) => Ok(sample),
        None if reader.peek()?.is_none() => Err(truncated(size)),
        _ => refuse!("a pixel of row {} is not a whole number up to 65535", y + 1),
    };
    (0..count).map(sample).collect()
}
