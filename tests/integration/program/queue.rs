//! Tests that the CPU keeps the GPU's queue filled. The queue *drains* whenever the CPU waits for
//! its newest submission, and the GPU then idles. wgpu's trace log shows those waits on any driver.

use super::gpu_faults::SPARSE;
use super::runner::{Ran, Sandbox};
use crate::support::has_gpu;
use std::collections::HashSet;

/// Runs the `gpu` engine, and returns the JSON report and the number of times that the queue
/// drained.
fn run_and_count_drains(arguments: &str) -> (serde_json::Value, usize) {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("run {arguments} --engine gpu --json"));
    let ran = Ran::from(command.env("RUST_LOG", "wgpu_core=trace").output().unwrap()).ok();
    let (mut newest, mut drained) = (None, HashSet::new());
    for line in ran.stderr.lines() {
        let index_after = |words: &str| line.split_once(words).map(|(_, index)| index);
        newest = index_after("returned submit index ").or(newest);
        drained.extend(
            index_after("waiting for submission index ").filter(|&index| Some(index) == newest),
        );
    }
    assert!(newest.is_some(), "wgpu's trace has changed");
    (ran.json(), drained.len())
}

#[test]
fn a_run_that_skips_tiles_drains_the_queue_only_at_its_start_and_its_end() {
    for options in ["", "--fuse auto"].into_iter().filter(|_| has_gpu()) {
        let (report, drains) = run_and_count_drains(&format!("{SPARSE} {options}"));
        assert!(
            drains <= 3 && report["computed_share"].as_f64() < Some(0.8),
            "{drains} drains: {report}"
        );
    }
}

#[test]
fn neither_a_flood_nor_a_count_of_every_generation_drains_the_queue_on_the_way() {
    let works = [
        "--size 2048 --seed 1 --rule barrier --fill maze",
        "--size 512 --seed 1 --rule barrier --fill spiral --union-find off",
        "--size 512 --seed 1 --generations 100 --stats /dev/null",
    ];
    for work in works.into_iter().filter(|_| has_gpu()) {
        let (report, drains) = run_and_count_drains(work);
        assert!(drains <= 3, "{drains} drains: {report}");
    }
}
