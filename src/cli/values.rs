//! Parsers for option values.

use crate::engine::EngineSpec;
use crate::error::refuse;
use crate::render::image::FRAME_RATES;
use crate::{Error, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::str::FromStr;

/// One of a named enum's choices, which help and completions then list.
pub(super) fn choice<T>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Copy + Send + Sync,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|text| text.parse())
}

/// `gpu:fuse=auto`. It stays text, because other options give the settings that it leaves out.
pub(super) fn engine_with_settings(text: &str) -> Result<String> {
    EngineSpec::default()
        .amended(text)
        .map(|_| text.to_ascii_lowercase())
}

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

/// `0.35` or `35%`.
pub(super) fn chance(text: &str) -> Result<f64> {
    let (number, whole) = text
        .strip_suffix('%')
        .map_or((text, 1.0), |percent| (percent, 100.0));
    match number.trim().parse::<f64>().map(|number| number / whole) {
        Ok(chance) if (0.0..=1.0).contains(&chance) => Ok(chance),
        _ => refuse!("expected a chance from 0 to 1, such as 0.35 or 35%"),
    }
}

/// `512M`, `2GiB`, or a bare number of MiB as in Golly.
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

pub(super) fn seconds(text: &str) -> Result<std::time::Duration> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| std::time::Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| Error::input("expected a number of seconds, such as 5 or 0.5"))
}
