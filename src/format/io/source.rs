//! Opens a file's bytes as a PBM bitmap, a picture or text, according to its first bytes. This is
//! the first step of `reading`. It unpacks gzip, decodes text that has a byte-order mark, and skips
//! any terminal escape codes at the start.

use crate::Result;
use crate::error::refuse;
use crate::format::ReadOptions;
use crate::format::io::bytes::{Bytes, Tracked, is_bitmap, netpbm_kind, peek, read_error};
use crate::format::io::gzip;
use crate::format::io::text::Text;
use std::io::Read;

/// An opened file, sorted by the kind of reader that it needs.
pub(in crate::format) enum Source<'a> {
    /// A PBM image.
    Bitmap(Bytes<'a>),
    /// A PGM or PPM picture.
    Pgm(Bytes<'a>),
    Png(Bytes<'a>),
    Text(Text<'a>),
}

/// Unpacks and classifies `input`. Refuses zip archives, and pictures in formats that are not read.
pub(in crate::format) fn open<'a>(
    input: impl Read + 'a,
    options: &ReadOptions,
) -> Result<Source<'a>> {
    let (start, mut bytes) = peek(Box::new(Tracked::new(input, &options.progress)))?;
    if start.starts_with(&[0x1f, 0x8b]) {
        bytes = gzip::decompress(bytes)?;
    }
    // Without a byte-order mark, the bytes pass as they are.
    let mut decoding = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let (mut start, mut bytes) = peek(Box::new(
        decoding.utf8_passthru(true).strip_bom(true).build(bytes),
    ))?;
    // What a program has printed often starts with the codes that clear the terminal.
    while let [0x1b, b'[', code @ ..] = start.trim_ascii_start()
        && let Some(last) = code.iter().position(u8::is_ascii_alphabetic)
    {
        let end = start.len() - code.len() + last;
        bytes.read_exact(&mut start[..=end]).map_err(read_error)?;
        (start, bytes) = peek(bytes)?;
    }
    match start[..] {
        _ if is_bitmap(&start)
            && options
                .format
                .is_none_or(|format| format == crate::format::Format::Pbm) =>
        {
            Ok(Source::Bitmap(bytes))
        }
        [0x89, b'P', b'N', b'G', ..] => Ok(Source::Png(bytes)),
        // `P2` and `P3` could also be the title of an oscillator or the name of a problem, so the
        // numbers of a header must follow.
        _ if matches!(netpbm_kind(&start), Some(2 | 3 | 5 | 6))
            && options.format.is_none()
            && has_pgm_header(&start) =>
        {
            Ok(Source::Pgm(bytes))
        }
        _ if let Some(kind) = other_picture(&start) => {
            refuse!("a {kind} picture, which is not read; save it as PNG")
        }
        [b'P', b'K', 3, 4, ..] => {
            refuse!(
                "not a pattern file (binary data: a zip archive or a spreadsheet); unpack it, or export it as CSV"
            )
        }
        _ => Text::new(bytes).map(Source::Text),
    }
}

/// Returns whether the words after a Netpbm magic number, as far as `start` shows them, can be a
/// width, a height and a value for white.
fn has_pgm_header(start: &[u8]) -> bool {
    let lines = start.trim_ascii_start()[2..].split(|&byte| byte == b'\n' || byte == b'\r');
    let uncommented = lines.filter_map(|line| line.split(|&byte| byte == b'#').next());
    let words = uncommented
        .flat_map(|line| line.split(u8::is_ascii_whitespace))
        .filter(|word| !word.is_empty());
    words
        .take(3)
        .all(|word| word[0] != b'0' && word.iter().all(u8::is_ascii_digit))
}

/// Returns the name of the picture format that `start` belongs to, if it is one that is not read.
fn other_picture(start: &[u8]) -> Option<&'static str> {
    Some(match start {
        [0xff, 0xd8, 0xff, ..] => "JPEG",
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "GIF",
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => "BMP",
        [
            b'R',
            b'I',
            b'F',
            b'F',
            _,
            _,
            _,
            _,
            b'W',
            b'E',
            b'B',
            b'P',
            ..,
        ] => "WebP",
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => "TIFF",
        [b'P', b'7', b'\n', b'W', b'I', b'D', b'T', b'H', ..] => "PAM",
        _ => return None,
    })
}
