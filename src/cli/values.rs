//! Parses the values of command-line options, for use as clap's `value_parser`s. When a parser
//! refuses a value, its message says what was expected.

use crate::engine::EngineSpec;
use crate::error::refuse;
use crate::render::image::FRAME_RATES;
use crate::{Error, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::str::FromStr;

/// Returns a parser that accepts the `name` of any value in `all`. The help and the shell
/// completions list those names.
pub(super) fn choice<T>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Copy + Send + Sync,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|text| text.parse())
}

/// Checks an engine with its settings, such as `gpu:fuse=auto`. The value stays text, because other
/// options supply the settings that it leaves out.
pub(super) fn engine_with_settings(text: &str) -> Result<String> {
    EngineSpec::default()
        .amended(text)
        .map(|_| text.to_ascii_lowercase())
}

/// Parses a number of frames a second that a GIF can hold.
pub(super) fn frame_rate(text: &str) -> Result<f64> {
    match text.parse() {
        Ok(rate) if FRAME_RATES.contains(&rate) => Ok(rate),
        _ => refuse!(
            "expected {} to {} frames a second, which is what a GIF can hold",
            FRAME_RATES.start(),
            FRAME_RATES.end()
        ),
    }
}

/// Parses a probability, such as `0.35` or `35%`.
pub(super) fn chance(text: &str) -> Result<f64> {
    let (number, whole) = text
        .strip_suffix('%')
        .map_or((text, 1.0), |percent| (percent, 100.0));
    match number.trim().parse::<f64>().map(|number| number / whole) {
        Ok(chance) if (0.0..=1.0).contains(&chance) => Ok(chance),
        _ => refuse!("expected a chance from 0 to 1, such as 0.35 or 35%"),
    }
}

/// Parses an amount of memory, such as `512M` or `2GiB`. A bare number counts MiB, as in Golly.
pub(super) fn bytes(text: &str) -> Result<u64> {
    let text = text.to_ascii_lowercase();
    let (number, unit) = text.split_at(
        text.find(|c: char| c.is_ascii_alphabetic())
            .unwrap_or(text.len()),
    );
    let shift = match unit.trim_end_matches("ib").trim_end_matches('b') {
        "" if !unit.is_empty() => 0,
        "k" => 10,
        "" | "m" => 20,
        "g" => 30,
        "t" => 40,
        _ => refuse!("expected a size such as 512M or 2G"),
    };
    match number.trim().parse::<f64>() {
        Ok(number) if number > 0.0 => Ok((number * (1u64 << shift) as f64) as u64),
        _ => refuse!("expected a size such as 512M or 2G"),
    }
}

/// Parses a number of seconds, which may have a fraction.
pub(super) fn seconds(text: &str) -> Result<std::time::Duration> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| std::time::Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| Error::input("expected a number of seconds, such as 5 or 0.5"))
}
