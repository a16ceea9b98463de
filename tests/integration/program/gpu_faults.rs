//! Tests that the program survives or reports what real GPU drivers do wrong, and never prints a
//! wrong board. Mesa's Vulkan and GL drivers serve as two adapters.
//!
//! Faults are injected through `SOUPGLASS_FAULT`. There, `name@text:N` makes a fault occur the Nth
//! time that it could, at places whose description contains the text. `pass-for-hardware` makes a
//! software driver count as a real GPU.

use super::runner::{Ran, Sandbox};
use crate::skip::or_skip;
use crate::support::has_gpu;

const SOUP: &str = "--size 300x200 --seed 1 --density 0.05 --generations 100";
/// The options of a board on which the engine soon skips most tiles, while a few gliders keep some
/// tiles active.
pub const SPARSE: &str = "--size 2048 --seed 1 --density 0.03 --generations 3200";
const MAZE: &str = "--size 301 --seed 1 --rule barrier --fill maze";

/// Returns whether both a Vulkan and a GL adapter are present. If not, the test is reported as
/// skipped.
pub fn has_two_adapters() -> bool {
    let listed = Sandbox::new().run("adapters").stdout;
    let are_listed = listed.contains("on Vulkan") && listed.contains("on Gl");
    or_skip(
        "Vulkan and GL adapters",
        if are_listed { Ok(()) } else { Err(listed) },
    )
    .is_some()
}

/// Runs the program with `fault` injected. Standard error says "injected" if the fault occurred.
fn with_fault(fault: &str, arguments: &str) -> Ran {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(arguments);
    command
        .env("SOUPGLASS_FAULT", fault)
        .env("RUST_LOG", "soupglass::injection=warn")
        .output()
        .unwrap()
        .into()
}

/// Returns the hash that the reference engine computes for the options in `board`.
fn right_hash(board: &str) -> serde_json::Value {
    Sandbox::new()
        .run(&format!("run {board} --engine reference --json"))
        .ok()
        .json()["hash"]
        .clone()
}

#[test]
fn a_lost_device_exits_with_3_and_writes_no_board() {
    let sandbox = Sandbox::new();
    for submission in [1, 4, 6].into_iter().filter(|_| has_gpu()) {
        let script = format!(
            "SOUPGLASS_FAULT=device-lost:{submission} soupglass run --size 512 --seed 1 --engine gpu --generations 900 -o out.rle"
        );
        sandbox.shell(&script).fails(3, &["GPU"]);
        assert_eq!(sandbox.files(), [""; 0]);
    }
}

#[test]
fn whichever_submission_is_dropped_no_board_is_shown() {
    for board in [SOUP, MAZE].into_iter().filter(|_| has_gpu()) {
        for submission in 1.. {
            let ran = with_fault(
                &format!("work-dropped:{submission}"),
                &format!("run {board} --engine gpu --json"),
            );
            if !ran.stderr.contains("injected") {
                assert!(submission > 6 && ran.ok().json()["hash"] == right_hash(board));
                break;
            }
            ran.fails(3, &["did not do work that it reported as done"]);
            assert_eq!(ran.stdout, "");
        }
    }
}

#[test]
fn a_pass_that_is_cut_short_is_caught() {
    for kernel in ["life", "life-wake", "dispatch-sizes"]
        .into_iter()
        .filter(|_| has_gpu())
    {
        let ran = with_fault(
            &format!("workgroup-dropped@{kernel}:2"),
            &format!("run {SPARSE} --engine gpu --json"),
        );
        ran.fails(3, &["did not do work that it reported as done"]);
    }
}

#[test]
fn a_listed_pass_that_is_dropped_is_caught_and_the_generation_is_one_that_was_confirmed() {
    let cases = [
        ("life", "", ""),
        ("life-wake", "", ""),
        ("life-fused", "--fuse 3", ",pass-for-hardware"),
    ];
    for (kernel, options, posing) in cases.into_iter().filter(|_| has_gpu()) {
        let fault = format!("indirect-dispatch-dropped@{kernel}:5{posing}");
        let ran = with_fault(
            &fault,
            &format!("run {SPARSE} {options} --engine gpu --json"),
        );
        ran.fails(
            3,
            &[
                "injected the fault indirect",
                "did not do work that it reported as done",
            ],
        );
        let generation = ran
            .stderr
            .split("at generation ")
            .nth(1)
            .and_then(|rest| rest.split(':').next());
        // Passes run from a list of active tiles only once a count of those tiles has arrived, and
        // at most eight submissions are ever in flight.
        assert!(
            (32..3000).contains(&generation.unwrap().parse().unwrap()),
            "{ran:?}"
        );
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn a_failure_in_the_first_submission_counts_no_generation() {
    if has_gpu() {
        // The first dispatch only warms the kernel up.
        let ran = with_fault(
            "workgroup-dropped:2",
            &format!("run {SOUP} --engine gpu --skip off --json"),
        );
        ran.fails(3, &["did not do work"]);
        assert!(!ran.stderr.contains("at generation"), "{ran:?}");
    }
}

#[test]
fn a_kernel_that_does_not_compile_leads_to_the_next_adapter() {
    if !has_two_adapters() {
        return;
    }
    // On Vulkan, each kernel that is refused costs the device. `count` is compiled in the middle of
    // the run, and the other kernels at its start.
    for (board, kernel) in [
        (SOUP, "life"),
        (SOUP, "life-wake"),
        (SOUP, "count"),
        (MAZE, "flood-relax"),
        (MAZE, "regions-merge"),
    ] {
        let stats = if kernel == "count" {
            "--stats /dev/null"
        } else {
            ""
        };
        let run = format!("run {board} {stats} --json --threads 1 --engine gpu");
        let (fault, refusal) = (
            format!("shader-refused@{kernel} on"),
            format!("cannot compile the {kernel} kernel"),
        );

        let ran = with_fault(&format!("{fault}:1"), &run).ok();
        assert!(
            ran.stderr.contains(&refusal) && ran.json()["adapter"].to_string().contains("on Gl"),
            "{ran:?}"
        );
        assert_eq!(ran.json()["hash"], right_hash(board), "{kernel}");

        with_fault(&fault, &run).fails(3, &[&refusal, "--engine cpu"]);
    }
}

#[test]
fn auto_picks_the_gpu_only_for_long_work_and_goes_to_the_cpu_if_that_fails() {
    if !has_gpu() {
        return;
    }
    // Nearly all of this board dies at once, so the run is quick although its estimate is long.
    let long = "run --size 4096 --seed 1 --rule HighLife --density 0.002 --generations 1e6 --threads 1 --json";
    let on_gpu = with_fault("pass-for-hardware", long).ok().json();
    assert_eq!(on_gpu["engine"], "gpu");

    let short = with_fault(
        "pass-for-hardware",
        "run --size 1024 --seed 1 --generations 1000 --json",
    )
    .ok();
    assert!(
        short.json()["engine"] == "cpu" && short.stderr.is_empty(),
        "no driver is started: {short:?}"
    );

    for (fault, reason) in [
        ("out-of-memory@board", "of GPU memory"),
        ("shader-refused@life-wake", "life-wake kernel"),
    ] {
        let ran = with_fault(&format!("{fault},pass-for-hardware"), long).ok();
        assert!(
            ran.stderr
                .contains(&format!("{reason}; going on with the cpu engine")),
            "{ran:?}"
        );
        assert_eq!(
            (&ran.json()["engine"], &ran.json()["hash"]),
            (&"cpu".into(), &on_gpu["hash"])
        );
    }
}

#[test]
fn doctor_passes_what_is_right_and_names_what_is_wrong() {
    if !has_two_adapters() {
        return;
    }
    let ran = with_fault("wrong-cell@on Gl", "doctor --json");
    assert!(
        ran.status == Some(1) && ran.json()["match"] == false,
        "{ran:?}"
    );
    for result in ran.json()["results"].as_array().unwrap() {
        let is_spoilt = result["name"].as_str().unwrap().ends_with("on Gl");
        assert_eq!(
            result["verdict"],
            if is_spoilt { "different" } else { "ok" },
            "{result}"
        );
        assert!(
            result["life_cells_per_second"].as_f64() > Some(0.0),
            "{result}"
        );
    }

    let ran = with_fault("shader-refused", "doctor --adapter Vulkan");
    ran.fails(3, &["could not be checked"]);
    assert!(
        ran.stdout.contains("failed: 0 of 14") && ran.stdout.contains("cannot compile"),
        "{ran:?}"
    );

    let report = Sandbox::new()
        .shell("WGPU_BACKEND=dx12 soupglass doctor")
        .ok()
        .stdout;
    assert!(
        report.contains("no GPU adapter") && report.contains("ok: 14 of 14"),
        "{report}"
    );
}

#[test]
fn gl_is_started_only_without_better_hardware_and_its_panic_spares_the_other_backends() {
    if !has_two_adapters() {
        return;
    }
    let run = format!("run {SOUP} --engine gpu --json");
    let ran = with_fault("backend-panic@(GL),pass-for-hardware", &run).ok();
    assert!(!ran.stderr.contains("backend-panic"), "{ran:?}");

    let ran = with_fault("backend-panic@(GL)", &run).ok();
    assert!(
        ran.stderr.contains("injected") && !ran.stderr.contains("panicked"),
        "{ran:?}"
    );
    assert_eq!(ran.json()["hash"], right_hash(SOUP));
}

#[test]
fn doctor_skips_a_gl_context_that_is_too_old_for_compute_shaders() {
    if has_two_adapters() {
        let script = "MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 soupglass doctor --adapter Gl";
        let report = Sandbox::new().shell(script).ok().stdout;
        assert!(
            report.contains("skipped: it has no compute shaders"),
            "{report}"
        );
    }
}
