//! Recognises and writes the address of a soup on Catagolue, which ends in
//! `hashsoup/SYMMETRY/NAME/RULE`. The address alone decides the cells, so nothing is ever fetched.

use crate::Symmetry;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::borrow::Cow;

const MARKER: &str = "hashsoup/";
/// The characters of a name that are escaped in an address.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_');

/// The parts of an address, with their escapes decoded.
pub(crate) struct SoupAddress<'a> {
    pub symmetry: Cow<'a, str>,
    pub name: Cow<'a, str>,
    pub rule: Option<Cow<'a, str>>,
}

/// Returns the first address on a line, which may stand among other words.
pub(crate) fn find(line: &[u8]) -> Option<SoupAddress<'_>> {
    let start = memchr::memmem::find(line, MARKER.as_bytes())? + MARKER.len();
    let ends_address = |letter: char| letter.is_whitespace() || "?#\"'`<>)]".contains(letter);
    let path = str::from_utf8(&line[start..])
        .ok()?
        .split(ends_address)
        .next()?;
    // A full stop or a comma at the end belongs to the sentence around the address.
    let parts = path
        .trim_end_matches(['.', ','])
        .split('/')
        .filter(|part| !part.is_empty());
    let mut parts = parts.map(|part| percent_decode_str(part).decode_utf8_lossy());
    Some(SoupAddress {
        symmetry: parts.next()?,
        name: parts.next()?,
        rule: parts.next(),
    })
}

/// Returns the end of a soup's address, without a rule. The name must not be empty.
pub(crate) fn written(name: &str, symmetry: Symmetry) -> String {
    format!("{MARKER}{symmetry}/{}", utf8_percent_encode(name, ESCAPED))
}
