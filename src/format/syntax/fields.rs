//! Splits a line into fields and reads each as a cell, in the ways that spreadsheets and programs
//! write them. The line classifier and the matrix and array readers use it.

use crate::format::io::text::{has_any, has_only, is_space, trim};

/// Splits a line into fields, without their quotes and without the empty fields at either end.
pub(in crate::format) fn split(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    // The comma is tried last because it is also a decimal mark.
    let separator = [b';', b'\t', b'|', b',']
        .into_iter()
        .find(|&separator| memchr::memchr(separator, trim(line)).is_some());
    let is_padding =
        move |byte: u8| is_space(byte) || byte == b'"' || byte == b'\'' || Some(byte) == separator;
    let start = line.iter().take_while(|&&byte| is_padding(byte)).count();
    let end = line.len()
        - line[start..]
            .iter()
            .rev()
            .take_while(|&&byte| is_padding(byte))
            .count();
    let parts = line[start..end]
        .split(move |&byte| separator.map_or(is_space(byte), |separator| byte == separator));
    let unquote = |field| match trim(field) {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => trim(inner),
        [b'"' | b'\'', inner @ ..] | [inner @ .., b'"' | b'\''] | inner => inner,
    };
    parts
        .map(unquote)
        .filter(move |field| !field.is_empty() || separator.is_some() && start < end)
}

/// Returns whether a line is meant as a row of numbers, even with a mistake in it, and not as a
/// title.
pub(in crate::format) fn are_numbers(line: &[u8]) -> bool {
    let is_numeric = |field: &[u8]| {
        parse_cell(field).is_some()
            || field.iter().filter(|byte| byte.is_ascii_digit()).count() * 3 > field.len() * 2
    };
    let is_date = |field: &[u8]| {
        field.len() > 5 && has_any(&field[1..], b"-/:") && parse_cell(field).is_none()
    };
    let sample: Vec<&[u8]> = split(&line[..line.len().min(1000)])
        .filter(|field| !field.is_empty())
        .collect();
    let numbers = sample
        .iter()
        .filter(|field| is_numeric(field) && !is_date(field))
        .count();
    numbers * 2 > sample.len()
        || sample
            .first()
            .is_some_and(|first| parse_cell(first).is_some() || has_only(first, b"01"))
            && numbers * 2 == sample.len()
}

/// Returns whether a field is a live cell, as spreadsheets and programs write one: `1`, `1.0`,
/// `1.000e+00` or `TRUE`. Returns `None` if the field is neither a zero nor a one.
#[inline]
pub(in crate::format) fn parse_cell(field: &[u8]) -> Option<bool> {
    match field {
        b"0" => Some(false),
        b"1" => Some(true),
        _ if field.eq_ignore_ascii_case(b"false") => Some(false),
        _ if field.eq_ignore_ascii_case(b"true") => Some(true),
        // These patterns exclude `01` and `00`, which are two cells, or a number whose cells are
        // lost.
        [_, b'.' | b',' | b'e' | b'E', ..] | [b'+' | b'-', _] | [b'+' | b'-', _, b'.', ..] => {
            match str::from_utf8(field)
                .ok()?
                .replace(',', ".")
                .parse::<f64>()
                .ok()?
            {
                0.0 => Some(false),
                1.0 => Some(true),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Reads a cell in a program, where a number may end in its type: `1u8`, `0.0f`, `1L`.
#[inline]
pub(in crate::format) fn parse_cell_literal(word: &[u8]) -> Option<bool> {
    parse_cell(word).or_else(|| parse_cell(word.split(|byte| b"_uUiIlLfF".contains(byte)).next()?))
}
