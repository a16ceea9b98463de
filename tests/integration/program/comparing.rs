//! Tests the commands that compare the engines' work. For barrier death, `compare` reports the
//! GPU's passes over the board and the reference engine's turns. The *sweep* of `bench` times
//! engines on boards of several sizes.

use super::runner::Sandbox;
use crate::support::has_gpu;
use serde_json::Value;

#[test]
fn compare_gives_the_passes_and_turns_of_the_engines_that_count_them() {
    if !has_gpu() {
        return;
    }
    let command = "compare --rule barrier --fill spiral --size 200 --engines gpu,gpu:union-find=off,cpu,reference";
    let report = Sandbox::new().run(&format!("{command} --json")).ok().json();
    let counts = |key: &str| {
        report["engines"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry[key].clone())
            .collect::<Vec<_>>()
    };
    let (passes, turns) = (counts("passes"), counts("turns"));
    assert!(
        passes[0] == 11 && passes[1].as_u64() > Some(100) && passes[2..].iter().all(Value::is_null),
        "{report}"
    );
    assert!(
        turns[..3].iter().all(Value::is_null) && turns[3].as_u64() > Some(13_000),
        "{report}"
    );
    let text = Sandbox::new().run(command).ok().stdout;
    assert!(
        ["11 passes", " turns\n", "  gpu:union-find=off "]
            .iter()
            .all(|words| text.contains(words)),
        "{text}"
    );
}

#[test]
fn a_sweep_writes_a_row_for_each_measurement_and_a_labelled_chart() {
    if !has_gpu() {
        return;
    }
    for (rule, measure) in [
        ("HighLife", "Cell updates a second"),
        ("barrier", "Cells solved a second"),
    ] {
        let sandbox = Sandbox::new();
        let command = format!(
            "bench --rule {rule} --sizes 96x64,32 --engines gpu,cpu --csv a.csv --chart a.svg --json"
        );
        let report = sandbox.run(&command).ok().json();
        let table = sandbox.read("a.csv");
        let rows: Vec<Vec<&str>> = table
            .lines()
            .skip(1)
            .map(|row| row.rsplit(',').collect())
            .collect();
        assert_eq!(
            rows.iter().map(|row| (row[7], row[6])).collect::<Vec<_>>(),
            [("32", "32"), ("32", "32"), ("96", "64"), ("96", "64")]
        );
        for (row, result) in rows.iter().zip(report["results"].as_array().unwrap()) {
            let [rate, seconds, generations] =
                [2, 4, 5].map(|column| row[column].parse().unwrap_or(1.0));
            let cells = result["width"].as_f64().unwrap() * result["height"].as_f64().unwrap();
            assert!(
                (cells * generations / seconds / rate - 1.0).abs() < 0.01,
                "{table}"
            );
        }
        let chart = sandbox.read("a.svg");
        for words in [measure, "32²", "96×64", report["adapter"].as_str().unwrap()] {
            assert!(chart.contains(words), "{words} is not in {chart}");
        }
        assert_eq!(
            chart.contains("software driver"),
            report["software"] == true
        );
    }
}

#[test]
fn a_sweep_that_cannot_be_made_is_refused_before_it_starts() {
    let sandbox = Sandbox::new();
    sandbox.run("bench --chart a.png").fails(2, &[".svg"]);
    sandbox.run("bench --engines cpu,CPU").fails(2, &["twice"]);
    sandbox
        .run("bench --engines hashlife")
        .fails(2, &["finite boards"]);
    sandbox
        .run("bench --engines cpu:fast")
        .fails(2, &["skip=off"]);
    sandbox
        .run("bench --engines cpu --sizes 1000000000 --csv a.csv")
        .fails(3, &["nothing could be measured"]);
    sandbox
        .run("--race --engines cpu")
        .fails(2, &["two engines"]);
    assert!(!sandbox.path("a.csv").exists());
}

#[test]
fn a_bad_distance_is_refused_before_the_window_opens() {
    let sandbox = Sandbox::new();
    sandbox
        .run("--race --distance 0")
        .fails(2, &["--distance", "at least 1"]);
    sandbox
        .run("--race --distance -5")
        .fails(2, &["whole number"]);
    sandbox.run("--distance 100").fails(2, &["--race"]);
    sandbox.write("old.rle", "#CXRLE Gen=5\nx = 1, y = 1\no!");
    sandbox
        .run(&format!("old.rle --race --distance {}", u128::MAX))
        .fails(2, &["2^128"]);
}
