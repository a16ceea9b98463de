//! Reads and writes gzip, with a guard against gzip bombs: small files that expand to a huge amount
//! of text. `source` calls `decompress`, and `writing` calls `compress`. Both apply the same limit,
//! so that every file that is saved can be opened again.

use crate::format::io::bytes::{self, Bytes, Tracked};
use crate::progress::Progress;
use crate::{Error, Result};
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::rc::Rc;

/// The number of uncompressed bytes that is allowed whatever the compressed size.
const FREE_BYTES: u64 = 128 << 20;
/// The number of further uncompressed bytes that each compressed byte allows.
const MAX_RATIO: u64 = 100;

/// Returns whether `plain` uncompressed bytes are too many for `packed` compressed ones. Callers
/// exempt PBM bitmaps, because their header states their size, which is checked against memory.
fn is_bomb(plain: u64, packed: &Progress) -> bool {
    plain > FREE_BYTES + (packed.done() as u64).saturating_mul(MAX_RATIO)
}

/// A gzip reader that fails once its output counts as a bomb.
struct Decoder<'a> {
    /// The decoder of the current member. A file is one or more members, each a whole gzip stream.
    member: Option<GzDecoder<BufReader<Tracked<Bytes<'a>>>>>,
    /// The number of compressed bytes read so far.
    packed: Progress,
    /// The number of uncompressed bytes returned so far.
    plain: u64,
    /// Whether the content is a PBM bitmap. `decompress` sets this once it has seen the first
    /// bytes.
    exempt: Rc<Cell<bool>>,
}

impl Decoder<'_> {
    /// Reads from the current member, and moves on to the next when it ends. As with `gzip -d`, a
    /// zero byte after a member is padding, and ends the file.
    fn read_members(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = member
                .get_mut()
                .fill_buf()?
                .first()
                .is_some_and(|&byte| byte != 0);
            self.member = self
                .member
                .take()
                .filter(|_| has_more)
                .map(|ended| GzDecoder::new(ended.into_inner()));
        }
        Ok(0)
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self
            .read_members(buffer)
            .map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => Error::input("gzip data truncated").into(),
                io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                    Error::input(format!("gzip data damaged: {error}")).into()
                }
                _ => error,
            })?;
        self.plain += count as u64;
        if !self.exempt.get() && is_bomb(self.plain, &self.packed) {
            return Err(Error::input(format!(
                "gzip data too large: it expands past {} MiB plus {MAX_RATIO} times its own size; if that is meant, unpack it first",
                FREE_BYTES >> 20
            ))
            .into());
        }
        Ok(count)
    }
}

/// Returns a stream of the uncompressed content of `bytes`.
pub(in crate::format) fn decompress(bytes: Bytes<'_>) -> Result<Bytes<'_>> {
    let (exempt, packed) = (Rc::new(Cell::new(false)), Progress::default());
    let member = Some(GzDecoder::new(BufReader::new(Tracked::new(bytes, &packed))));
    let (start, plain) = bytes::peek(Box::new(Decoder {
        member,
        packed,
        plain: 0,
        exempt: exempt.clone(),
    }))?;
    exempt.set(bytes::is_bitmap(&start));
    Ok(plain)
}

/// A gzip writer that fails before its output would count as a bomb.
struct Encoder<'a> {
    inner: GzEncoder<Tracked<&'a mut dyn Write>>,
    /// The number of compressed bytes written so far.
    packed: Progress,
    plain: u64,
    exempt: bool,
}

impl Write for Encoder<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A saved file must open again. The reader checks its limit a piece at a time, so the
        // writer keeps a margin of 4 MiB.
        if !self.exempt && is_bomb(self.plain + (4 << 20), &self.packed) {
            let advice = "save it as .rle, .pbm or .pbm.gz, or without .gz";
            return Err(Error::input(format!(
                "the text is so large and repetitive that it would open as a gzip bomb; {advice}"
            ))
            .into());
        }
        self.inner
            .write(&bytes[..bytes.len().min(1 << 20)])
            .inspect(|&count| self.plain += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// Calls `write` with a writer that gzips into `output`. `is_bitmap` lifts the limit on expansion.
pub(in crate::format) fn compress(
    output: &mut dyn Write,
    is_bitmap: bool,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let packed = Progress::default();
    let inner = GzEncoder::new(Tracked::new(output, &packed), flate2::Compression::new(3));
    let mut encoder = Encoder {
        inner,
        packed,
        plain: 0,
        exempt: is_bitmap,
    };
    write(&mut encoder)?;
    encoder.inner.try_finish().map_err(Error::from_write)
}
