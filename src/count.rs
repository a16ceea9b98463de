//! Parses and formats large numbers, such as generations and populations, for the command line and
//! the window.

use crate::{Error, Result};
use std::time::Duration;

/// The SI prefix for each power of 1000, with the space that goes before it.
const PREFIXES: [&str; 6] = ["", " k", " M", " G", " T", " P"];

/// Parses a whole number written as `1000`, `1,000`, `1e9`, `2.5e6` or `2^40`.
pub(crate) fn parse(text: &str) -> Result<u128> {
    let is_grouped = |mark: char| {
        text.trim()
            .split(mark)
            .skip(1)
            .all(|group| group.len() == 3)
    };
    let plain = text
        .trim()
        .to_ascii_lowercase()
        .replace(|mark| mark == '_' || mark == ',' && is_grouped(mark), "");
    let count = || {
        if let Some((base, exponent)) = plain.split_once('^') {
            return base
                .parse::<u128>()
                .ok()?
                .checked_pow(exponent.parse().ok()?);
        }
        let Some((mantissa, exponent)) = plain.split_once('e') else {
            return plain.parse().ok();
        };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let zeros = exponent
            .parse::<u32>()
            .ok()?
            .checked_sub(fraction.len() as u32)?;
        format!("{whole}{fraction}")
            .parse::<u128>()
            .ok()?
            .checked_mul(10u128.checked_pow(zeros)?)
    };
    count().ok_or_else(|| {
        Error::input(format!(
            "{text:?} is not a whole number from 0 to 2^128 - 1, such as 1000, 1e9 or \"2^40\""
        ))
    })
}

/// Formats a count with commas between the thousands, as in `1,234,567`.
pub(crate) fn grouped(count: impl Into<u128>) -> String {
    let digits = count.into().to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

/// Formats a count followed by its noun, as in `1 pass` or `1,200 passes`.
pub(crate) fn of(count: impl Into<u128>, singular: &str, plural: &str) -> String {
    let count = count.into();
    format!(
        "{} {}",
        grouped(count),
        if count == 1 { singular } else { plural }
    )
}

/// Formats 10^`exponent` as a label for a chart's axis, as in `0.1` or `10 G`.
pub(crate) fn decade(exponent: i32) -> String {
    match PREFIXES.get(exponent.max(0) as usize / 3) {
        _ if exponent < 0 => format!("{:.*}", -exponent as usize, 10f64.powi(exponent)),
        Some(prefix) => format!("{}{prefix}", 10u32.pow(exponent as u32 % 3)),
        None => format!("1e{exponent}"),
    }
}

/// Formats a value with three figures and an SI prefix, as in `59.9` or `4.03 G`.
pub(crate) fn rounded(value: f64) -> String {
    // The factor makes a value that rounds up to a power of ten take that power's format.
    let magnitude = (value * 1.0005).max(1.0).log10() as usize;
    let thousands = magnitude / 3;
    let Some(prefix) = PREFIXES.get(thousands) else {
        return format!("{value:.2e}");
    };
    let scaled = value / 1000f64.powi(thousands as i32);
    let decimals = if scaled == 0.0 { 0 } else { 2 - magnitude % 3 };
    format!("{scaled:.decimals$}{prefix}")
}

/// Formats a share as a percentage. Only a share of exactly zero reads as "0%".
pub(crate) fn percentage(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0%".into(),
        ..0.01 => "under 0.01%".into(),
        percent @ ..0.095 => format!("{percent:.2}%"),
        percent @ ..9.95 => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}

/// Formats a time with three figures, as in `4.03 s` or `12.5 ms`.
pub(crate) fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1000.0.. => format!("{} s", grouped(seconds.round() as u64)),
        seconds @ 0.9995.. => format!("{} s", rounded(seconds.max(1.0))),
        seconds @ 0.001.. => format!("{} ms", rounded(seconds * 1e3)),
        seconds => format!("{:.0} µs", seconds * 1e6),
    }
}

/// Formats how many times faster one engine is than another, as in `2.4` or `1,300`.
pub(crate) fn ratio(times: f64) -> String {
    if times < 99.95 {
        format!("{times:.1}")
    } else {
        grouped(times.round() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_up_keeps_three_figures() {
        assert_eq!(
            [999.4, 999.6e6, 9.9996, 0.5].map(rounded),
            ["999", "1.00 G", "10.0", "0.50"]
        );
    }

    #[test]
    fn times_and_ratios_have_sensible_units() {
        let times = [40, 12_500, 999_900, 4_030_000].map(Duration::from_micros);
        assert_eq!(
            times.map(duration),
            ["40 µs", "12.5 ms", "1.00 s", "4.03 s"]
        );
        assert_eq!([2.44, 99.96, 1300.2].map(ratio), ["2.4", "100", "1,300"]);
    }

    #[test]
    fn counts_are_exact_or_refused() {
        for (text, count) in [
            ("0", 0),
            ("1,000", 1000),
            ("1e9", 1_000_000_000),
            ("2.50E3", 2500),
            ("2^40", 1 << 40),
        ] {
            assert_eq!(parse(text), Ok(count));
        }
        assert_eq!(parse("1e30"), Ok(10u128.pow(30)));
        for text in ["", "-1", "1.5", "1,5", "1.25e1", "2^128", "1e39", "ten"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn counts_read_easily() {
        assert_eq!(grouped(1_234_567u32), "1,234,567");
        assert_eq!(
            [0.0, 0.25, 59.94, 4.03e9].map(rounded),
            ["0", "0.25", "59.9", "4.03 G"]
        );
    }
}
