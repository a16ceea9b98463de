//! A test that lacks something fails in CI, and elsewhere says so where it will be seen.

use std::io::Write;

/// Returns `found`. If that is an error, the caller skips its test.
pub fn or_skip<T>(what: &str, found: Result<T, impl std::fmt::Display>) -> Option<T> {
    found
        .inspect_err(|why| {
            let is_strict = ["CI", "SOUPGLASS_STRICT_TESTS"]
                .iter()
                .any(|name| std::env::var_os(name).is_some());
            assert!(!is_strict, "this test needs {what}: {why}");
            // The harness hides `eprintln!`, but not this.
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            let _ = writeln!(
                std::io::stderr(),
                "\nSKIPPED (in whole or in part) {test}: it needs {what}: {why}"
            );
        })
        .ok()
}

/// The instruction set that a run under an emulator is there to test. Such a run has no GPU, and wants none.
pub fn emulated_simd() -> Option<String> {
    std::env::var("SOUPGLASS_TEST_SIMD").ok()
}

/// The same cases on every run, and few enough to be quick.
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
