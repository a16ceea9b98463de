//! Tests `soupglass search`. `tests/hauls.tsv` has the counts that lifelib 2.5.6, an independent Life
//! library, gives for some searches.

use super::runner::{Sandbox, eventually};
use crate::support::in_project;
use serde_json::{Value, json};
use soupglass::Symmetry;
use std::collections::BTreeMap;

/// Returns the part of a search's JSON that must not depend on how it was run.
fn result(report: &Value) -> Value {
    json!(
        [
            "rule",
            "symmetry",
            "root",
            "soups",
            "objects",
            "longest_lived",
            "unsettled"
        ]
        .map(|key| &report[key])
    )
}

fn search(sandbox: &Sandbox, options: &str) -> Value {
    sandbox.run(&format!("search --json {options}")).ok().json()
}

#[test]
fn a_search_on_the_cpu_counts_what_lifelib_counts() {
    assert_counts_of_lifelib(Symmetry::ALL.len(), "cpu");
}

#[test]
fn a_search_on_the_gpu_counts_what_lifelib_counts() {
    if crate::support::has_gpu() {
        assert_counts_of_lifelib(4, "gpu");
    }
}

/// Runs the first `count` searches of the table on an engine.
fn assert_counts_of_lifelib(count: usize, engine: &str) {
    let table = std::fs::read_to_string(in_project("tests/hauls.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    let hauls: Vec<_> = rows.chunk_by(|one, other| one[..3] == other[..3]).collect();
    for haul in &hauls[..count] {
        let options = format!(
            "--root {} --symmetry {} --soups {} --engine {engine}",
            haul[0][0], haul[0][1], haul[0][2]
        );
        let report = search(&Sandbox::new(), &options);
        assert_eq!(report["engine"], engine);
        if haul[0][1] == "C1" {
            // The fast path must give up on at most one soup in 200.
            assert!(200 * report["reruns"].as_u64().unwrap() <= report["soups"].as_u64().unwrap());
        }
        let objects = report["objects"].as_array().unwrap().iter();
        let counts: BTreeMap<_, _> = objects
            .map(|object| {
                (
                    object["apgcode"].as_str().unwrap(),
                    object["count"].to_string(),
                )
            })
            .collect();
        assert_eq!(
            counts,
            haul.iter().map(|row| (row[3], row[4].into())).collect(),
            "{options}"
        );
    }
}

#[test]
fn the_soups_that_a_search_names_hold_what_it_says() {
    let sandbox = Sandbox::new();
    let report = search(&sandbox, "--root k_test --soups 16");
    let census = |number: usize| {
        sandbox
            .run(&format!("census --soup k_test{number} --json"))
            .ok()
            .json()
    };
    let censuses: Vec<Value> = (0..16).map(census).collect();
    let mut lifespans: Vec<Value> = (0..16).map(|number| json!({"soup": format!("k_test{number}"), "generations": censuses[number]["lifespan"]})).collect();
    lifespans.sort_by_key(|soup| -soup["generations"].as_i64().unwrap());
    assert_eq!(report["longest_lived"], json!(lifespans[..10]));
    for object in report["objects"].as_array().unwrap() {
        let holds = |&number: &usize| {
            censuses[number]["objects"]
                .as_array()
                .unwrap()
                .iter()
                .any(|own| own["apgcode"] == object["apgcode"])
        };
        let soups: Vec<String> = (0..16)
            .filter(holds)
            .take(10)
            .map(|number| format!("k_test{number}"))
            .collect();
        assert_eq!(object["soups"], json!(soups));
    }
}

#[test]
fn a_search_that_is_killed_resumes_to_the_result_of_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let options = "--root k_kill --symmetry D8_4";
    let mut child = sandbox
        .command(&format!("search {options} --threads 1 -o haul.json"))
        .spawn()
        .unwrap();
    eventually("the first save", || {
        sandbox.path("haul.json").exists().then_some(())
    });
    child.kill().unwrap();
    child.wait().unwrap();
    let saved: Value = serde_json::from_str(&sandbox.read("haul.json")).unwrap();
    let soups = saved["soups"].as_u64().unwrap() + 40;
    let resumed = search(&sandbox, &format!("--resume haul.json --soups {soups}"));
    let unbroken = search(&sandbox, &format!("{options} --soups {soups} --threads 3"));
    assert_eq!(result(&resumed), result(&unbroken));
    assert_eq!(
        result(&serde_json::from_str(&sandbox.read("haul.json")).unwrap()),
        result(&unbroken)
    );
}

#[test]
fn a_saved_search_of_version_1_resumes_and_a_damaged_or_mismatched_one_is_left_alone() {
    let sandbox = Sandbox::new();
    let pinned = std::fs::read_to_string(in_project("tests/search-1.json")).unwrap();
    for (text, options, reason) in [
        (
            &pinned[..pinned.len() / 2],
            "--resume haul.json",
            "it is damaged",
        ),
        (
            &pinned.replacen("\"count\": ", "\"count\": 1", 1),
            "--resume haul.json",
            "checksum",
        ),
        (
            &pinned.replace("\"version\": 1", "\"version\": 2"),
            "--resume haul.json",
            "version 2",
        ),
        (
            &pinned,
            "--resume haul.json --root other",
            "ask for another",
        ),
        (
            &pinned,
            "--resume haul.json --rule HighLife",
            "ask for another",
        ),
        (
            &pinned,
            "--resume haul.json --soups 1",
            "already has 2 soups",
        ),
        (&pinned, "--soups 1 -o haul.json", "give --resume"),
        (
            &pinned[..pinned.len() / 2],
            "--soups 1 -o haul.json",
            "already holds a search",
        ),
    ] {
        sandbox.write("haul.json", text);
        sandbox
            .run(&format!("search {options}"))
            .fails(2, &[reason]);
        assert_eq!(sandbox.read("haul.json"), text);
    }
    sandbox.write(
        "haul.json",
        format!("\u{feff}{}", pinned.replace('\n', "\r\n")),
    );
    let resumed = search(&sandbox, "--resume haul.json --soups 5");
    assert_eq!(
        result(&resumed),
        result(&search(&sandbox, "--root k_test --soups 5"))
    );
}

#[test]
fn a_search_that_cannot_start_saves_nothing() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("search --soups 1 --engine gpu --adapter no-such-adapter -o haul.json");
    assert!(ran.status != Some(0) && ran.stdout.is_empty(), "{ran:?}");
    assert!(!sandbox.path("haul.json").exists());
}

#[test]
fn a_root_stays_text_in_the_csv() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("search --soups 1 -o haul.csv");
    assert!(
        command
            .arg("--root==1+1,\"x\"")
            .output()
            .unwrap()
            .status
            .success()
    );
    let table = sandbox.read("haul.csv");
    assert!(table.starts_with("apgcode,name,count,period,speed,first_soup\nx"));
    assert!(
        table
            .lines()
            .skip(1)
            .all(|row| row.ends_with(",\"'=1+1,\"\"x\"\"0\"")),
        "{table}"
    );
}

#[test]
fn a_rule_that_cannot_be_searched_is_refused_with_the_reason() {
    for (rule, reason) in [
        ("Seeds", "explode"),
        ("B3/S012345678", "explode"),
        ("345/2/4", "two-state"),
        ("B03/S23", "empty space"),
        ("barrier", "no soups"),
    ] {
        Sandbox::new()
            .run(&format!("search --soups 10 --rule {rule}"))
            .fails(2, &[reason]);
    }
}
