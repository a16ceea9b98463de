//! Tells text formats apart by their first lines.

use super::text::{after, is_fence, is_space, number_pair, quote, rule_comment, trim};
use super::{Format, matrix, rle};
use crate::Result;
use crate::error::refuse;

pub(super) fn format(head: &[u8]) -> Result<Format> {
    let start = &head[..head.len().min(4096)];
    let controls = start.iter().filter(|&&byte| byte < b' ' && !is_space(byte) && byte != 0x1b).count();
    if controls > 4 && controls * 20 > start.len() || start.starts_with(b"\0") || start.starts_with(b"\x89PNG") {
        refuse!("not a pattern file (binary data)");
    }
    let lines =
        || head.split(|&byte| byte == b'\n').map(trim).zip(1..).filter(|(line, _)| !line.is_empty() && !is_fence(line));
    let Some((first, _)) = lines().next() else { refuse!("file is empty") };
    let is_comment = |line: &[u8]| matches!(line[0], b'#' | b'!');
    let mut data = lines().filter(|(line, _)| !is_comment(line));
    let mut opening = lines().take_while(|(line, _)| is_comment(line)).chain(data.clone().take(1));
    if let Some(format) = opening.find_map(|(line, _)| signature(line)) {
        return Ok(format);
    }
    if data.clone().any(|(line, _)| rle::is_header(line)) {
        return Ok(Format::Rle);
    }
    let Some((line, number)) = data.clone().next() else {
        // Comments alone: an empty plaintext pattern, or more of them than detection sees.
        return Ok(if first[0] == b'!' { Format::Cells } else { Format::Rle });
    };
    let has_blocks =
        || lines().any(|(line, _)| after(line, "#P").and_then(number_pair).is_some() || rule_comment(line).is_some());
    if is_cell_row(line) && !data.clone().take(1000).any(|(line, _)| rle::is_body(line)) {
        return Ok(if has_blocks() { Format::Life105 } else { Format::Cells });
    }
    let mut below_title = data.clone().skip_while(|(line, _)| !matrix::is_data(line) && !is_cell_row(line));
    if let (Some((size, _)), Some((row, _))) = (below_title.next(), below_title.next())
        && number_pair(size).is_some()
        && is_cell_row(&row[..1])
        && !matrix::is_data(row)
    {
        return Ok(Format::Contest);
    }
    let from_data = &head[line.as_ptr().addr() - head.as_ptr().addr()..];
    if opens_nested_array(from_data) || line[0] == b'[' && !line.get(1).is_some_and(u8::is_ascii_alphabetic) {
        return Ok(Format::Json);
    }
    // Text may stand above the data: the first line that looks like data decides.
    let is_wrapped_rle = |line: &[u8]| {
        line.iter().any(|byte| !b"01o".contains(byte))
            && line.iter().all(|byte| b"0123456789bo".contains(byte))
            && line.contains(&b'o')
    };
    let found = data.find_map(|(line, _)| match () {
        _ if rle::is_body(line) || is_wrapped_rle(line) => Some(Format::Rle),
        _ if matrix::is_data(line) => Some(Format::Matrix),
        _ => None,
    });
    match found {
        Some(format) => Ok(format),
        None if matches!(line[0], b'.' | b'*' | b'O' | b'X')
            && line.iter().filter(|&&byte| is_cell_row(&[byte])).count() * 2 >= line.len() =>
        {
            Ok(Format::Cells)
        }
        None => refuse!(
            UnknownFormat: "line {number}: not a pattern file: no format has a line like {}",
            quote(line)
        ),
    }
}

pub(super) fn is_mcell(head: &[u8]) -> bool {
    after(trim(head), "#MCell").is_some()
}

/// The format that a line such as `#Life 1.06` announces, however it is spaced.
pub(super) fn signature(line: &[u8]) -> Option<Format> {
    let compact: Vec<u8> = line.iter().copied().filter(|&byte| !is_space(byte)).take(10).collect();
    let signatures = [("[M2]", Format::Macrocell), ("#Life1.05", Format::Life105), ("#Life1.06", Format::Life106)];
    signatures.into_iter().find(|(signature, _)| after(&compact, signature).is_some()).map(|(_, format)| format)
}

fn is_cell_row(line: &[u8]) -> bool {
    line.iter().all(|&byte| is_space(byte) || b".*oOxX".contains(&byte))
}

/// Whether the first `[` is followed by a second, with at most a name or a key before them.
fn opens_nested_array(text: &[u8]) -> bool {
    let start = memchr::memchr(b'[', text).filter(|&start| start < 200);
    start.is_some_and(|start| text[start + 1..].iter().find(|&&byte| !is_space(byte)) == Some(&b'['))
}
