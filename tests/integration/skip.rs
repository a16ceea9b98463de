//! Lets a test skip itself when the machine lacks something, such as a GPU or a program. In CI, or
//! with `SOUPGLASS_STRICT_TESTS` set, the test fails instead. This file also configures proptest,
//! and the library's unit tests include it through `src/testing.rs`.

use std::io::Write;

/// Returns the value in `found`. If `found` is an error, this reports that the test needs `what`
/// and returns `None`, and the caller skips its test.
pub fn or_skip<T>(what: &str, found: Result<T, impl std::fmt::Display>) -> Option<T> {
    found
        .inspect_err(|why| {
            let is_strict = ["CI", "SOUPGLASS_STRICT_TESTS"]
                .iter()
                .any(|name| std::env::var_os(name).is_some());
            assert!(!is_strict, "this test needs {what}: {why}");
            // The test harness captures `eprintln!`, but not a direct write to standard error.
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            let _ = writeln!(
                std::io::stderr(),
                "\nSKIPPED (in whole or in part) {test}: it needs {what}: {why}"
            );
        })
        .ok()
}

/// Returns the name of the instruction set that a run under an emulator is meant to test. Such a
/// run has no GPU and needs none.
pub fn emulated_simd() -> Option<String> {
    std::env::var("SOUPGLASS_TEST_SIMD").ok()
}

/// Returns a proptest configuration that tries the same `cases` cases on every run, and shrinks a
/// failure only briefly.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2026);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Default::default()
    }
}
