//! Tells text formats apart by their first lines.

use super::text::{after, is_space, number_pair, quote, trim};
use super::{Format, matrix, rle};
use crate::Result;
use crate::error::refuse;

pub(super) fn format(head: &[u8]) -> Result<Format> {
    let start = &head[..head.len().min(4096)];
    let controls = start.iter().filter(|&&byte| byte < b' ' && !is_space(byte) && byte != 0x1b).count();
    if controls > 4 && controls * 20 > start.len() || start.starts_with(b"\0") || start.starts_with(b"\x89PNG") {
        refuse!("not a pattern file (binary data)");
    }
    let lines = || head.split(|&byte| byte == b'\n').map(trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let Some((first, first_number)) = lines().next() else { refuse!("file is empty") };
    if after(first, "#MCell").is_some() {
        refuse!("line {first_number}: MCell files are not supported; save the pattern as RLE");
    }
    let is_comment = |line: &[u8]| matches!(line[0], b'#' | b'!');
    let mut data = lines().filter(|(line, _)| !is_comment(line));
    for (line, _) in lines().take_while(|(line, _)| is_comment(line)).chain(data.clone().take(1)) {
        let signatures =
            [("[M2]", Format::Macrocell), ("#Life 1.05", Format::Life105), ("#Life 1.06", Format::Life106)];
        if let Some(&(_, format)) = signatures.iter().find(|(signature, _)| after(line, signature).is_some()) {
            return Ok(format);
        }
    }
    if data.clone().any(|(line, _)| rle::is_header(line)) {
        return Ok(Format::Rle);
    }
    let Some((line, number)) = data.clone().next() else {
        // Comments alone: an empty plaintext pattern, or more of them than detection sees.
        return Ok(if first[0] == b'!' { Format::Cells } else { Format::Rle });
    };
    let has_blocks = || lines().any(|(line, _)| after(line, "#P").is_some_and(|rest| number_pair(rest).is_some()));
    if is_picture(line) && !data.clone().take(1000).any(|(line, _)| is_rle_body(line)) {
        return Ok(if has_blocks() { Format::Life105 } else { Format::Cells });
    }
    if number_pair(line).is_some()
        && data.clone().nth(1).is_some_and(|(next, _)| is_picture(&next[..1]) && !matrix::is_data(next))
    {
        return Ok(Format::Contest);
    }
    let from_data = &head[line.as_ptr().addr() - head.as_ptr().addr()..];
    if opens_nested_array(from_data) || line[0] == b'[' && !line.get(1).is_some_and(u8::is_ascii_alphabetic) {
        return Ok(Format::Json);
    }
    // Text may stand above the data: the first line that looks like data decides.
    let is_wrapped_rle =
        |line: &[u8]| line.len() > 20 && line.iter().all(|byte| b"0123456789bo".contains(byte)) && line.contains(&b'o');
    let found = data.find_map(|(line, _)| match () {
        _ if is_rle_body(line) || is_wrapped_rle(line) => Some(Format::Rle),
        _ if matrix::is_data(line) => Some(Format::Matrix),
        _ => None,
    });
    match found {
        Some(format) => Ok(format),
        None if matches!(line[0], b'.' | b'*' | b'O' | b'X')
            && line.iter().filter(|&&byte| is_picture(&[byte])).count() * 2 >= line.len() =>
        {
            Ok(Format::Cells)
        }
        None => refuse!(
            "line {number}: not a pattern file: no format has a line like {}; if it is one, name it with --input-format",
            quote(line)
        ),
    }
}

fn is_picture(line: &[u8]) -> bool {
    line.iter().all(|&byte| is_space(byte) || b".*oOxX".contains(&byte))
}

pub(super) fn is_rle_body(line: &[u8]) -> bool {
    let line = rle::unquoted(line);
    let body = line.split(|&byte| byte == b'!').next().unwrap_or(line);
    let is_marked = body.len() < line.len() || body.contains(&b'$');
    let has_cells = body.iter().any(|byte| b"boBOA".contains(byte));
    is_marked && has_cells && body.iter().all(|&byte| is_space(byte) || b"0123456789$.*boxyzBOXYZACDEF".contains(&byte))
}

/// Whether the first `[` is followed by a second, with at most a name or a key before them.
fn opens_nested_array(text: &[u8]) -> bool {
    let start = memchr::memchr(b'[', text).filter(|&start| start < 200);
    start.is_some_and(|start| text[start + 1..].iter().find(|&&byte| !is_space(byte)) == Some(&b'['))
}
