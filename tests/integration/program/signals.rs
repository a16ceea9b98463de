//! Tests how commands without a window react to Ctrl+C, SIGTERM and SIGHUP. They must stop promptly
//! with status 130, save what they have computed, and leave no temporary file.

use super::runner::{Ran, Sandbox, eventually, signal};
use crate::support::has_gpu;
use std::process::{Child, Command};

const SIGNALS: [&str; 3] = ["INT", "TERM", "HUP"];

/// Starts a command, and waits until it handles signals. The thread of the Ctrl+C handler is the
/// last to start, just before the work does.
fn start(mut command: Command) -> Child {
    let child = command.spawn().unwrap();
    let thread_names = || {
        std::fs::read_dir(format!("/proc/{}/task", child.id()))
            .unwrap()
            .flat_map(|task| std::fs::read_to_string(task?.path().join("comm")))
    };
    eventually("the run to start", || {
        thread_names().find(|name| name.starts_with("ctrl-c"))
    });
    child
}

/// Sends `child` the signal of this name, and waits for it to exit.
fn interrupt(child: Child, name: &str) -> Ran {
    signal(&child, name);
    child.wait_with_output().unwrap().into()
}

/// Waits until the program has begun to write an output file.
fn wait_for_temporary_file(sandbox: &Sandbox) {
    eventually("a temporary file", || {
        sandbox
            .files()
            .into_iter()
            .find(|name| name.starts_with(".soupglass"))
    });
}

#[test]
fn each_signal_saves_a_partial_result_and_says_how_to_go_on() {
    for name in SIGNALS {
        let sandbox = Sandbox::new();
        sandbox.write("out.rle", "o!");
        let board = "--size 256 --seed 1 --rule Seeds";
        let ran = interrupt(
            start(sandbox.command(&format!(
                "run {board} --engine cpu --generations 1e12 -o out.rle"
            ))),
            name,
        );

        let partial = &sandbox.files()[0];
        let reached: u64 = partial
            .strip_prefix("out.partial-")
            .and_then(|rest| rest.strip_suffix(".rle"))
            .unwrap()
            .parse()
            .unwrap();
        let left = format!("--generations {}", 1_000_000_000_000 - reached);
        ran.fails(130, &[&format!("soupglass run '{partial}'"), &left]);
        assert_eq!(sandbox.read("out.rle"), "o!");
        let hash = |arguments: String| sandbox.run(&arguments).ok().json()["hash"].clone();
        assert_eq!(
            hash(format!("run {partial} --generations 5 --json")),
            hash(format!("run {board} --generations {} --json", reached + 5))
        );
    }
}

#[test]
fn the_printed_command_finishes_a_run_with_a_region_statistics_and_an_odd_name() {
    let sandbox = Sandbox::new();
    let run = "run --size 512 --seed 1 --rule Seeds --engine cpu --region 0,0,20x20";
    let child = start(sandbox.command(&format!(
        "{run} --generations 1e12 --stats part.csv --output=-o's.cells"
    )));
    wait_for_temporary_file(&sandbox);
    let message = interrupt(child, "INT").stderr;
    let (before, after) = message
        .split_once("to go on: ")
        .unwrap()
        .1
        .split_once("--generations ")
        .unwrap();
    let (left, after) = after.split_once(' ').unwrap();
    let total = 1_000_000_000_000 - left.parse::<u64>().unwrap() + 5;
    sandbox
        .shell(&format!("{before} --generations 5 {after}"))
        .ok();
    sandbox
        .run(&format!(
            "{run} --generations {total} --stats whole.csv -o whole.cells"
        ))
        .ok();
    assert_eq!(sandbox.read("-o's.cells"), sandbox.read("whole.cells"));
    assert_eq!(sandbox.read("part.csv"), sandbox.read("whole.csv"));
}

#[test]
fn a_signal_cuts_a_long_generation_short() {
    let sandbox = Sandbox::new();
    let rule = "R500,C0,M1,S1..9999,B1..9999,NC";
    let child = start(sandbox.command(&format!(
        "run --size 4096 --rule {rule} --engine cpu --generations 9"
    )));
    std::thread::sleep(std::time::Duration::from_millis(100));
    interrupt(child, "INT").fails(130, &["interrupted at generation 0"]);
}

#[test]
fn no_signal_leaves_a_temporary_file() {
    for name in SIGNALS {
        let sandbox = Sandbox::new();
        let child = start(
            sandbox
                .command("run --size 256 --seed 1 --rule Seeds --generations 1e12 --stats out.csv"),
        );
        wait_for_temporary_file(&sandbox);
        interrupt(child, name).fails(130, &["interrupted"]);
        assert_eq!(sandbox.files(), ["out.csv"]);

        if has_gpu() {
            let child =
                start(sandbox.command("render --size 64 --seed 1 --frames 1000000 -o out.gif"));
            wait_for_temporary_file(&sandbox);
            assert_eq!(interrupt(child, name).status, Some(130));
            assert_eq!(sandbox.files(), ["out.csv"]);
        }
    }
}

#[test]
fn nohup_still_outlives_a_hang_up() {
    let sandbox = Sandbox::new();
    let child = start(
        sandbox
            .script("exec nohup soupglass run --size 256 --seed 1 --rule Seeds --generations 1e12"),
    );
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    interrupt(child, "TERM").fails(130, &["interrupted"]);
    let ignored = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))
        .unwrap();
    assert_eq!(u64::from_str_radix(ignored.trim(), 16).unwrap() & 1, 1);
}

#[test]
fn an_interrupted_solve_is_an_interruption_and_not_bad_usage() {
    let sandbox = Sandbox::new();
    let child =
        start(sandbox.command(
            "render --rule barrier --fill spiral --size 8001 --engine reference -o out.png",
        ));
    let ran = interrupt(child, "INT");
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(130), ""));
}

#[test]
fn an_interrupted_search_prints_and_saves_its_result_so_far() {
    let sandbox = Sandbox::new();
    let child = start(sandbox.command("search --root k_test --symmetry D8_1 -o haul.json --json"));
    eventually("the first save", || {
        sandbox.path("haul.json").exists().then_some(())
    });
    let ran = interrupt(child, "INT");
    let saved: serde_json::Value = serde_json::from_str(&sandbox.read("haul.json")).unwrap();
    assert_eq!((ran.status, ran.json()), (Some(130), saved));
    assert!(ran.json()["soups"].as_u64() > Some(0));
    assert_eq!(sandbox.files(), ["haul.json"]);
}
