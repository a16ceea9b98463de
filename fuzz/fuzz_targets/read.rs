//! Fuzzes the readers with libFuzzer. Any input must either be refused, or give a world that
//! survives being saved and opened again.
//!
//! The environment variable `FUZZ_FORMAT` sends all inputs to one format's reader. Without it they
//! go through detection and gzip, which is also the way to reach the formats that cannot be
//! written. Under `--cfg fuzzing`, the PNG decoder ignores checksums.
#![no_main]

use soupglass::format::{self, Format, ReadOptions};
use std::sync::LazyLock;

static FORMAT: LazyLock<Option<Format>> = LazyLock::new(|| {
    std::env::var("FUZZ_FORMAT")
        .ok()
        .map(|name| name.parse().expect("a format's name"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Sizes and run counts of 5 to 11 digits are skipped, because they are valid and only make
    // fuzzing slow. Longer numbers are left in, to test that they are refused outright.
    let numbers = bytes.split(|byte| {
        !byte.is_ascii_digit() && !matches!(byte, 0 | 9..=13 | 0x1a | b' ' | 0xa0 | 0xc2)
    });
    let is_rle_like = FORMAT.is_none_or(|format| format == Format::Rle);
    let digits = |number: &[u8]| number.iter().filter(|byte| byte.is_ascii_digit()).count();
    if is_rle_like && numbers.map(digits).any(|digits| (5..12).contains(&digits)) {
        return;
    }
    let mut options = ReadOptions::default();
    options.format = *FORMAT;
    options.lossy = bytes.len().is_multiple_of(2);
    options.size = bytes
        .len()
        .is_multiple_of(3)
        .then(|| "70x40".parse().expect("a size"));
    options.rule = bytes
        .len()
        .is_multiple_of(5)
        .then(|| "barrier".parse().expect("a rule"));
    let Ok(loaded) = format::read(bytes, &options) else {
        return;
    };
    let format = match loaded.world.cells().board() {
        Some(board) if board.size().area() > 1 << 16 => return,
        Some(_) => Format::Pbm,
        None => Format::Macrocell,
    };
    let mut saved = Vec::new();
    format::write(&loaded.world, format, &mut saved).expect("what opened can be saved");
    assert_eq!(
        format::read(&saved[..], &ReadOptions::default())
            .expect("what was saved opens")
            .world,
        loaded.world
    );
});
