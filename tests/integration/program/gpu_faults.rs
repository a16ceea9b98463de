//! What real drivers do wrong, injected. Mesa's Vulkan and GL drivers stand for two adapters.

use super::runner::{Ran, Sandbox};
use crate::skip::or_skip;
use crate::support::has_gpu;

const SOUP: &str = "--size 300x200 --seed 1 --density 0.05 --generations 100";
const MAZE: &str = "--size 301 --seed 1 --rule barrier --fill maze";

pub fn has_two_adapters() -> bool {
    let listed = Sandbox::new().run("adapters").stdout;
    let are_listed = listed.contains("on Vulkan") && listed.contains("on Gl");
    or_skip("Vulkan and GL adapters", if are_listed { Ok(()) } else { Err(listed) }).is_some()
}

fn with_fault(fault: &str, arguments: &str) -> Ran {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(arguments);
    command.env("SOUPGLASS_FAULT", fault).env("RUST_LOG", "soupglass::injection=warn").output().unwrap().into()
}

fn right_hash(board: &str) -> serde_json::Value {
    Sandbox::new().run(&format!("run {board} --engine reference --json")).ok().json()["hash"].clone()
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
            let ran = with_fault(&format!("work-dropped:{submission}"), &format!("run {board} --engine gpu --json"));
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
    if has_gpu() {
        let ran = with_fault("workgroup-dropped:3", "run --size 2048 --seed 1 --engine gpu --generations 50 --json");
        ran.fails(3, &["did not do work that it reported as done"]);
    }
}

#[test]
fn a_kernel_that_does_not_compile_leads_to_the_next_adapter_or_under_auto_to_the_cpu() {
    if !has_two_adapters() {
        return;
    }
    // The first of each is compiled at the start, and the others in mid-run.
    for (board, kernel) in
        [(SOUP, "life"), (SOUP, "life-wake"), (SOUP, "count"), (MAZE, "flood-relax"), (MAZE, "regions-merge")]
    {
        let stats = if kernel == "count" { "--stats /dev/null" } else { "" };
        let (run, fault) = (format!("run {board} {stats} --json"), format!("shader-refused@{kernel} on"));
        let refusal = format!("cannot compile the {kernel} kernel");

        let ran = with_fault(&format!("{fault}:1"), &format!("{run} --engine gpu")).ok();
        assert!(ran.stderr.contains(&refusal) && ran.json()["adapter"].to_string().contains("on Gl"), "{ran:?}");
        assert_eq!(ran.json()["hash"], right_hash(board), "{kernel}");

        let ran = with_fault(&format!("{fault},pass-for-hardware"), &run).ok();
        assert!(ran.stderr.contains("going on with the cpu engine") && ran.json()["engine"] == "cpu", "{ran:?}");
        assert_eq!(ran.json()["hash"], right_hash(board), "{kernel}");

        with_fault(&fault, &format!("{run} --engine gpu")).fails(3, &[&refusal, "--engine cpu"]);
    }
}

#[test]
fn a_board_that_the_gpu_has_no_memory_for_goes_to_the_cpu_under_auto() {
    if has_gpu() {
        let ran = with_fault("out-of-memory@board,pass-for-hardware", &format!("run {SOUP} --json")).ok();
        assert!(ran.stderr.contains("of GPU memory; going on with the cpu engine"), "{ran:?}");
        assert_eq!(ran.json()["hash"], right_hash(SOUP));
    }
}

#[test]
fn doctor_passes_what_is_right_and_names_what_is_wrong() {
    if !has_two_adapters() {
        return;
    }
    let ran = with_fault("wrong-cell@on Gl", "doctor --json");
    assert!(ran.status == Some(1) && ran.json()["match"] == false, "{ran:?}");
    for result in ran.json()["results"].as_array().unwrap() {
        let is_spoilt = result["name"].as_str().unwrap().ends_with("on Gl");
        assert_eq!(result["verdict"], if is_spoilt { "different" } else { "ok" }, "{result}");
        assert!(result["life_cells_per_second"].as_f64() > Some(0.0), "{result}");
    }

    let ran = with_fault("shader-refused", "doctor --adapter Vulkan");
    ran.fails(3, &["could not be checked"]);
    assert!(ran.stdout.contains("failed: 0 of 14") && ran.stdout.contains("cannot compile"), "{ran:?}");

    let report = Sandbox::new().shell("WGPU_BACKEND=dx12 soupglass doctor").ok().stdout;
    assert!(report.contains("no GPU adapter") && report.contains("ok: 14 of 14"), "{report}");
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
    assert!(ran.stderr.contains("injected") && !ran.stderr.contains("panicked"), "{ran:?}");
    assert_eq!(ran.json()["hash"], right_hash(SOUP));
}

#[test]
fn doctor_skips_a_gl_context_that_is_too_old_for_compute_shaders() {
    if has_two_adapters() {
        let script = "MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 soupglass doctor --adapter Gl";
        let report = Sandbox::new().shell(script).ok().stdout;
        assert!(report.contains("skipped: it has no compute shaders"), "{report}");
    }
}
