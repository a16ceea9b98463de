//! Parses RLE's header line, such as `x = 3, y = 3, rule = B3/S23`, for the RLE reader. It
//! tolerates words before the header, the keys of other programs, and runs on the same line.

use crate::Result;
use crate::error::refuse;
use crate::format::content::metadata::Metadata;
use crate::format::io::text::{
    self, MAX_COORDINATE, has_any, is_space, quote, split_number, trim, trim_start,
};
use crate::format::notice::Loss;
use crate::format::syntax::line::header_in;

/// The number of bytes of a value that are searched for the next key. No key's value is longer.
const MAX_VALUE: usize = 256;

/// Reads the header in line `number`. Returns the width and height, and the rest of the line, which
/// holds the first runs if pasting has joined them to the header.
pub(super) fn read<'a>(
    whole: &'a [u8],
    number: u64,
    metadata: &mut Metadata,
) -> Result<((i128, i128), &'a [u8])> {
    let mut line = header_in(whole).unwrap_or(whole);
    if let Some(rule) = text::stated_rule(&whole[..whole.len() - line.len()]) {
        metadata.set_rule(rule, number)?;
    }
    if line.len() < whole.len() {
        metadata.note_extra("other text");
    }
    metadata.header_line = number;
    let mut size = [0; 2];
    while let Some((key, value)) = split_key(line) {
        line = match &key.to_ascii_lowercase()[..] {
            b"x" => read_side(value, &mut size[0])?,
            b"y" => read_side(value, &mut size[1])?,
            b"rule" | b"rules" => {
                let (rule, rest) = split_value(value);
                metadata.set_rule(rule, number)?;
                rest
            }
            // Other programs add their view, speed and colours.
            _ => {
                let (ignored, rest) = split_value(value);
                let is_rule = ignored.contains(&b'/')
                    && matches!(ignored, [b'B' | b'b' | b'S' | b's', b'0'..=b'9', ..]);
                if is_rule && metadata.options.rule.is_none() {
                    metadata.lose(Loss::MisspelledRuleKey {
                        line: number,
                        field: quote(&line[..line.len() - rest.len()]),
                    });
                }
                metadata.note_extra("the settings of another program");
                rest
            }
        };
    }
    Ok((size.into(), line))
}

/// Splits `key = value...` into the key and what follows the `=`. Only `rule` may have a colon
/// instead.
fn split_key(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = trim_start(text);
    text.first().filter(|first| first.is_ascii_alphabetic())?;
    let length = text
        .iter()
        .take_while(|&&byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        .count();
    let (key, rest) = text.split_at(length);
    match trim_start(rest) {
        [b'=', value @ ..] => Some((key, trim_start(value))),
        [b':', value @ ..] if key.eq_ignore_ascii_case(b"rule") => Some((key, trim_start(value))),
        _ => None,
    }
}

/// Splits text into the value at its start and the rest. A value ends at the next key, at runs that
/// are joined to the line, or with the line. A rule may have commas and spaces of its own.
fn split_value(text: &[u8]) -> (&[u8], &[u8]) {
    let is_separator = |byte: u8| byte == b',' || byte == b';' || is_space(byte);
    let start = &text[..text.len().min(MAX_VALUE)];
    let before_runs = start
        .split(|byte| b"$!".contains(byte))
        .next()
        .unwrap_or(start);
    let next_key = (0..before_runs.len())
        .find(|&at| is_separator(text[at]) && split_key(&before_runs[at + 1..]).is_some());
    if let Some(at) = next_key {
        return (&text[..at], &text[at + 1..]);
    }
    let first_word = text.split(|&byte| is_space(byte)).next().unwrap_or(text);
    let has_runs = has_any(&text[first_word.len()..], b"$!");
    if has_runs {
        text.split_at(first_word.len())
    } else {
        (trim(text), &[])
    }
}

/// Parses a width or a height into `side`, and returns the text after it.
fn read_side<'a>(value: &'a [u8], side: &mut i128) -> Result<&'a [u8]> {
    let (digits, rest) = split_number(value);
    // Some programs write a size negative when their selection was dragged backwards.
    match text::decode(digits).parse().map(i128::saturating_abs) {
        Ok(number) if number <= 2 * MAX_COORDINATE => *side = number,
        _ => refuse!(
            "the header's size {} is not a whole number in the coordinate range",
            quote(digits)
        ),
    }
    Ok(rest)
}
