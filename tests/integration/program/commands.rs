//! Tests the everyday use of the `soupglass` program: the output of `run`, `compare`, `adapters`,
//! `bench` and `completions`, and the messages and exit statuses for bad usage.

use super::runner::{Ran, Sandbox};
use crate::support::has_gpu;
use serde_json::json;

/// A barrier-death puzzle as a programming contest gives it: the numbers of rows and columns, and
/// then the rows, in which `X` is a barrier.
const PUZZLE: &str = "3 4\nXXXX\nXXXX\nXXXX\n";

#[test]
fn a_puzzle_on_standard_input_prints_what_the_judge_expects() {
    assert_eq!(
        Sandbox::new().pipe("run", PUZZLE).ok().stdout,
        "XXXX\nX..X\nXXXX\n"
    );
}

#[test]
fn the_output_format_is_the_option_then_the_extension_then_the_input() {
    let sandbox = Sandbox::new();
    sandbox.write("in.json", "[[1,1],[1,0]]");
    assert_eq!(sandbox.run("run in.json").ok().stdout, "[[1,1],[1,1]]\n");
    assert_eq!(sandbox.run("run in.json -o out.tsv").ok().stdout, "");
    assert_eq!(sandbox.read("out.tsv"), "1\t1\n1\t1\n");
    assert_eq!(
        sandbox
            .run("run in.json -o out.tsv --format cells --json")
            .ok()
            .json()["population"],
        4
    );
    assert_eq!(sandbox.read("out.tsv"), "!Rule: B3/S23:P2,2\nOO\nOO\n");
    sandbox.run("run in.json -o in.json").ok();
    assert_eq!(sandbox.read("in.json"), "[[1,1],[1,1]]\n");
    sandbox.run("run in.json -o packed.rle.gz").ok();
    assert!(
        std::fs::read(sandbox.path("packed.rle.gz"))
            .unwrap()
            .starts_with(&[0x1f, 0x8b])
    );
    assert_eq!(
        sandbox.run("run packed.rle.gz --format rows").ok().stdout,
        "**\n**\n"
    );
    assert!(
        sandbox
            .run("run --size 8 --seed 3")
            .ok()
            .stdout
            .contains("population")
    );
}

#[test]
fn a_drawn_seed_is_shown_and_gives_the_same_board_on_every_engine_and_thread_count() {
    let sandbox = Sandbox::new();
    let first = sandbox
        .run("run --size 2100x1100 --generations 2 --json")
        .ok();
    let (seed, hash) = (&first.json()["seed"], &first.json()["hash"]);
    assert!(first.stderr.contains(&format!("seed {seed}")));
    for options in ["--engine reference", "--threads 1", "--threads 5"]
        .into_iter()
        .chain(has_gpu().then_some("--engine gpu --fuse 2"))
    {
        assert_eq!(
            &sandbox
                .run(&format!(
                    "run --size 2100x1100 --generations 2 --json --seed {seed} {options}"
                ))
                .ok()
                .json()["hash"],
            hash
        );
    }
}

#[test]
fn barrier_json_says_whether_turns_were_counted_and_whether_it_is_stable() {
    let run = |options: &str| {
        let report = Sandbox::new()
            .run(&format!(
                "run --size 21 --fill serpentine --rule barrier --json {options}"
            ))
            .ok()
            .json();
        json!([report["generation"], report["stable"], report["population"]])
    };
    assert_eq!(run("--engine reference"), json!([220, true, 0]));
    assert_eq!(run("--engine cpu"), json!([null, true, 0]));
    assert_eq!(
        run("--engine cpu --generations 219"),
        json!([219, false, 1])
    );
    assert_eq!(run("--engine cpu --generations 220"), json!([220, true, 0]));
    assert_eq!(
        run("--engine cpu --generations 999 --until-stable"),
        json!([220, true, 0])
    );
}

#[test]
fn counts_beyond_64_bits_stay_exact() {
    let printed = Sandbox::new()
        .pipe(
            "run --generations 2^100 --json",
            "#CXRLE Gen=5\nx = 2, y = 2\n2o$2o!",
        )
        .ok()
        .stdout;
    assert!(
        printed.contains(
            r#""width":null,"height":null,"seed":null,"generation":1267650600228229401496703205381,"population":4"#
        ),
        "{printed}"
    );
}

#[test]
fn until_stable_finds_the_start_and_the_period_and_stats_list_each_generation() {
    let sandbox = Sandbox::new();
    let run = |options: &str, pattern: &str| {
        let report = sandbox
            .pipe(&format!("run --until-stable --json {options}"), pattern)
            .ok()
            .json();
        json!([report["generation"], report["period"]])
    };
    assert_eq!(run("", "6bo$2o$bo3b3o!"), json!([130, 1]));
    assert_eq!(
        run("--generations 100", "6bo$2o$bo3b3o!"),
        json!([100, null])
    );
    assert_eq!(
        run("", "x = 3, y = 3, rule = B3/S23:T8,6\nbo$2bo$3o!"),
        json!([0, 96])
    );
    sandbox
        .pipe("run --generations 3 --stats out.csv", "b2o$2o$bo!")
        .ok();
    assert_eq!(
        sandbox.read("out.csv"),
        "generation,population\n0,5\n1,6\n2,7\n3,9\n"
    );
}

#[test]
fn compare_passes_for_both_automata_and_on_the_plane() {
    let finite = [
        "--size 300x200",
        "--size 300x200 --rule barrier --engines gpu,cpu,reference",
    ]
    .into_iter()
    .filter(|_| has_gpu());
    for options in finite.chain(["--size 40 --edges unbounded"]) {
        let printed = Sandbox::new()
            .run(&format!("compare {options}"))
            .ok()
            .stdout;
        assert!(
            printed.contains("reference") && printed.contains("match: every cell"),
            "{printed}"
        );
    }
}

#[test]
fn compare_finds_one_flipped_cell() {
    let sandbox = Sandbox::new();
    let board = "--size 130x70 --seed 2 --generations 9";
    let mut cells = sandbox
        .run(&format!("run {board} --format cells"))
        .ok()
        .stdout
        .into_bytes();
    let compare = format!("compare {board} --engines cpu,reference --expect other.cells --json");
    sandbox.write("other.cells", &cells);
    assert_eq!(sandbox.run(&compare).ok().json()["match"], true);

    let last_cell = cells.len() - 2;
    cells[last_cell] ^= b'.' ^ b'O';
    sandbox.write("other.cells", &cells);
    let ran = sandbox.run(&compare);
    let report = ran.json();
    assert_eq!(
        (ran.status, &report["match"], &report["differing_cells"]),
        (Some(1), &json!(false), &json!(1))
    );
    assert_eq!(
        report["first_difference"],
        json!({ "x": 129, "y": 69, "generation": 9 })
    );

    // An expected board is never moved to make it fit.
    sandbox.write("far.lif", "#Life 1.06\n100 100\n");
    sandbox
        .pipe(
            "compare - --generations 0 --engines cpu --expect far.lif",
            "[[1]]",
        )
        .fails(2, &["does not fit"]);
}

#[test]
fn bad_usage_exits_with_2_and_says_why() {
    let sandbox = Sandbox::new();
    sandbox.write("puzzle.txt", PUZZLE);
    sandbox.write("bad.txt", "2 2\n**\n*?\n");
    let mistakes = [
        ("run bad.txt", "bad.txt: line 3"),
        ("run missing.rle", "missing.rle"),
        ("run", "file is empty"),
        ("run --size 0", "at least 1"),
        ("run --size 8 --density 2", "0 to 1"),
        ("run --size 8 --generations -1", "whole number"),
        ("run --size 8 --fuse 17", "1 to 16"),
        ("run --size 8 --barriers 0.5", "--rule barrier"),
        ("run --size 8 --engine hashlife", "unbounded"),
        ("run --size 8 --rule B0/S --edges unbounded", "B0"),
        ("run puzzle.txt --edges wrap", "finite"),
        ("run puzzle.txt --rule life", "barriers"),
        ("run puzzle.txt -o out.rle", "lose the board's barriers"),
        ("run puzzle.txt --seed 1", "generated"),
        ("render -o out.jpg", ".png or .gif"),
        ("render --view death-time -o out.png", "barrier death"),
        ("--speed 0", "above 0"),
    ];
    for (arguments, words) in mistakes {
        sandbox.run(arguments).fails(2, &[words]);
    }
    assert_eq!(sandbox.files(), ["bad.txt", "puzzle.txt"]);
}

#[test]
fn an_errors_cause_becomes_advice_about_flags() {
    let glider = "bo$2bo$3o!";
    let mistakes = [
        ("run --engine cpu", glider, 2, "such as --size 256"),
        ("run - --size 2", glider, 2, "give a larger --size"),
        ("run - --size 9 --edges unbounded", glider, 2, "not both"),
        (
            "run --rule B0/S",
            glider,
            2,
            "give a finite board with --size",
        ),
        (
            "run",
            "x = 1, y = 1, rule = B3/S23:T0,9\no!",
            2,
            "give --size and --edges",
        ),
        ("run", "what is this", 2, "--input-format"),
        (
            "run --size 600 --seed 1 --edges unbounded --memory 50K",
            "",
            3,
            "raise --memory",
        ),
    ];
    for (arguments, input, status, advice) in mistakes {
        Sandbox::new()
            .pipe(arguments, input)
            .fails(status, &[advice]);
    }
}

#[test]
fn notices_go_to_standard_error() {
    let ran = Sandbox::new()
        .pipe(
            "run --format rows --generations 0",
            "x = 1, y = 1, rule = B0/S:T2,1\no!",
        )
        .ok();
    assert!(
        ran.stdout == ".*\n" && ran.stderr.contains("complemented"),
        "{ran:?}"
    );
}

#[test]
fn adapters_are_listed_and_chosen_by_name() {
    let sandbox = Sandbox::new();
    if has_gpu() {
        let name = sandbox.run("adapters --json").ok().json()["adapters"][0]["name"].clone();
        let chosen = sandbox
            .command("run --size 8 --engine gpu --json --adapter")
            .arg(name.as_str().unwrap().to_uppercase())
            .output()
            .unwrap();
        assert_eq!(
            super::runner::Ran::from(chosen).ok().json()["adapter"],
            name
        );
    }
    sandbox
        .run("run --size 8 --adapter abacus")
        .fails(3, &["adapter"]);
}

#[test]
fn the_benchmark_measures_every_path() {
    let report = Sandbox::new().run("bench --quick --json").ok().json();
    let results = report["results"].as_array().unwrap();
    let on_gpu = ["gpu copy", "gpu", "gpu fused"]
        .into_iter()
        .filter(|_| has_gpu());
    for path in on_gpu.chain(["cpu copy", "reference", "cpu"]) {
        assert!(
            results
                .iter()
                .any(|row| row["path"] == path && row["cells_per_second"].as_f64() > Some(0.0)),
            "{path}"
        );
    }
}

#[test]
fn completions_know_the_options() {
    assert!(
        Sandbox::new()
            .run("completions bash")
            .ok()
            .stdout
            .contains("--until-stable")
    );
}

#[test]
fn the_log_tells_which_adapter_driver_and_kernel_were_chosen() {
    if !has_gpu() {
        return;
    }
    let sandbox = Sandbox::new();
    let logged = Ran::from(
        sandbox
            .command("run --size 256 --generations 2 --engine gpu --json")
            .env("RUST_LOG", "info")
            .output()
            .unwrap(),
    )
    .ok();
    let adapter = logged.json()["adapter"].as_str().unwrap().to_owned();
    for words in [&adapter, "with the driver", "the kernel is", "chosen by"] {
        assert!(logged.stderr.contains(words), "{words}: {logged:?}");
    }
}

#[test]
fn a_generated_flood_without_a_dead_cell_says_why_nothing_happens() {
    let run = |density: &str| {
        Sandbox::new()
            .run(&format!(
                "run --rule barrier --size 10 --seed 1 --barriers 0.2 --density {density}"
            ))
            .ok()
    };
    assert!(run("1").stderr.contains("no dead cell") && run("0.5").stderr.is_empty());
}
