//! Tests `soupglass census`, which counts the objects on a board by their *apgcodes*, such as
//! `xs4_33` for the block. Its counts are compared with those of lifelib, an independent Life
//! library.

use super::runner::Sandbox;
use crate::skip::or_skip;
use crate::support::in_project;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Two blocks and a glider.
const PATTERN: &str = "#CXRLE Pos=-3,10\nx = 0, y = 0, rule = B3/S23\n2ob2o6bo$2ob2o7bo$10b3o!";

fn objects(report: &Value) -> impl Iterator<Item = &Value> {
    report["objects"].as_array().unwrap().iter()
}

#[test]
fn a_file_is_counted_as_it_stands_in_every_form_of_output() {
    let sandbox = Sandbox::new();
    sandbox.write("few.rle", PATTERN);
    let report = sandbox.run("census few.rle --json -o few.csv").ok().json();
    let wanted = json!([
        { "apgcode": "xs4_33", "name": "block", "count": 2, "period": 1, "speed": null, "cells": 8, "at": [[-3, 10], [0, 10]] },
        { "apgcode": "xq4_153", "name": "glider", "count": 1, "period": 4, "speed": "c/4 diagonal", "cells": 5, "at": [[7, 10]] },
    ]);
    assert_eq!(
        (
            &report["objects"],
            &report["generation"],
            &report["unsettled_cells"]
        ),
        (&wanted, &json!(0), &json!(0))
    );
    assert_eq!(
        sandbox.read("few.csv"),
        "apgcode,name,count,period,speed,cells\nxs4_33,block,2,1,,8\nxq4_153,glider,1,4,c/4 diagonal,5\n"
    );
    assert!(
        sandbox
            .pipe("census", PATTERN)
            .ok()
            .stdout
            .ends_with("In generation 0: 3 objects of 2 kinds.\n")
    );

    // `xq4_163` is the code of the glider in another of its phases.
    for glider in ["Glider", "xq4_163"] {
        assert_eq!(
            sandbox
                .run(&format!("census few.rle --generations 8 --find {glider}"))
                .ok()
                .stdout,
            "9 12\n"
        );
    }
    assert_eq!(sandbox.run("census few.rle --find pulsar").ok().stdout, "");
}

#[test]
fn what_cannot_be_counted_or_found_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("board.csv", "1,1\n1,1\n");
    sandbox
        .run("census --size 64 --find pulser")
        .fails(2, &["\"pulsar\""]);
    sandbox
        .run("census --size 64 --find xs1_1")
        .fails(2, &["does not repeat"]);
    sandbox
        .run("census --size 64 --rule B03/S23")
        .fails(2, &["no separate objects"]);
    sandbox
        .run("census --size 64 -o ash.rle")
        .fails(2, &[".csv"]);
    sandbox
        .run("census board.csv -o ./board.csv")
        .fails(2, &["of its own"]);
    assert_eq!(sandbox.read("board.csv"), "1,1\n1,1\n");
}

#[test]
fn a_generated_board_runs_until_it_is_quiet_and_every_cell_is_accounted_for() {
    for board in [
        "--size 300",
        "--size 300 --generations 100",
        "--size 40 --edges unbounded",
        "--size 300 --rule barrier",
    ] {
        let report = Sandbox::new()
            .run(&format!("census {board} --seed 1 --json"))
            .ok()
            .json();
        let counted: u64 = objects(&report)
            .map(|entry| entry["cells"].as_u64().unwrap())
            .sum();
        let unsettled = report["unsettled_cells"].as_u64().unwrap();
        assert!(
            counted > 0 && report["population"] == counted + unsettled,
            "{report}"
        );
        assert_eq!(unsettled > 0, board.contains("--generations"), "{board}");
        assert!(objects(&report).all(|entry| entry["at"].as_array().unwrap().len() <= 100));
    }
}

/// Returns the path of a program that prints lifelib's census, if this machine can build it. The
/// tests share one build, because lifelib writes into its own folder when it first loads a rule.
fn lifelib_peer() -> Option<&'static PathBuf> {
    static PEER: OnceLock<Option<PathBuf>> = OnceLock::new();
    let build = || {
        let source = in_project("scripts/lifelib_census.cpp");
        let peer = Path::new(env!("CARGO_TARGET_TMPDIR")).join("lifelib_census");
        let locate = "import lifelib; lifelib.load_rules('b3s23'); print(lifelib.__path__[0])";
        let headers = format!("\"$(python3 -c \"{locate}\" | tail -1)\"");
        let built = Sandbox::new().shell(&format!(
            "g++ -std=c++11 -O1 -march=native -I {headers} {source:?} -o {peer:?}"
        ));
        or_skip(
            "python-lifelib and g++",
            if built.status == Some(0) {
                Ok(peer)
            } else {
                Err(built.stderr)
            },
        )
    };
    PEER.get_or_init(build).as_ref()
}

/// Parses lifelib's census, in which each apgcode is followed by its count.
fn read_counts(printed: &str) -> BTreeMap<&str, u64> {
    let words: Vec<&str> = printed.split_whitespace().collect();
    words
        .chunks(2)
        .map(|pair| (pair[0], pair[1].parse().unwrap()))
        .collect()
}

/// Returns the count of each apgcode in Soupglass's JSON report.
fn counts_of(report: &Value) -> BTreeMap<&str, u64> {
    objects(report)
        .map(|entry| {
            (
                entry["apgcode"].as_str().unwrap(),
                entry["count"].as_u64().unwrap(),
            )
        })
        .collect()
}

/// Returns, as the body of an RLE file, each two-state diagram in the Life Lexicon that Golly's
/// package installs.
fn lexicon_patterns() -> Option<Vec<String>> {
    let pages =
        std::fs::read_dir("/usr/share/golly/Help/Lexicon").map_err(|error| error.to_string());
    let mut patterns = Vec::new();
    for page in or_skip("Golly's Life Lexicon", pages)? {
        let page = std::fs::read(page.unwrap().path()).unwrap();
        for link in String::from_utf8_lossy(&page).split("lexpatt:\">").skip(1) {
            let rows = link.split('<').next().unwrap().trim();
            if rows.chars().all(|symbol| ".O\n".contains(symbol)) {
                patterns.push(rows.replace('.', "b").replace('O', "o").replace('\n', "$") + "!");
            }
        }
    }
    Some(patterns)
}

#[test]
fn every_object_of_the_life_lexicon_has_the_apgcodes_of_lifelib() {
    let sandbox = Sandbox::new();
    let Some((patterns, peer)) = lexicon_patterns().zip(lifelib_peer()) else {
        return;
    };
    sandbox.write("patterns", patterns.join("\n"));
    let printed = sandbox
        .shell(&format!("{peer:?} --periodic < patterns"))
        .ok()
        .stdout;
    let answers: Vec<&str> = printed
        .lines()
        .filter_map(|line| line.strip_prefix("census:"))
        .collect();
    assert!(
        answers.len() == patterns.len()
            && answers.iter().filter(|answer| !answer.is_empty()).count() > 350
    );
    for (runs, answer) in patterns
        .iter()
        .zip(answers)
        .filter(|(_, answer)| !answer.is_empty())
    {
        for generations in [0, 1, 7] {
            let command = format!("census --generations {generations} --json");
            let report = sandbox
                .pipe(&command, &format!("x = 0, y = 0\n{runs}"))
                .ok()
                .json();
            assert_eq!(
                (counts_of(&report), &report["unsettled_cells"]),
                (read_counts(answer), &json!(0)),
                "{runs}"
            );
        }
    }
}

#[test]
fn the_counts_of_large_soups_are_those_of_lifelib() {
    let sandbox = Sandbox::new();
    let Some(peer) = lifelib_peer() else { return };
    for seed in [1, 2] {
        // lifelib counts on the unbounded plane, so the torus is cut open. The objects that the cut
        // breaks are then given time to settle.
        let script = format!(
            "soupglass run --size 2048 --seed {seed} --engine cpu --generations 20000 -o torus.cells
             soupglass run torus.cells --edges unbounded --generations 30000 -o ash.rle; grep -v '^[#x]' ash.rle | {peer:?}"
        );
        let printed = sandbox.shell(&script).ok().stdout;
        let theirs = read_counts(
            printed
                .lines()
                .find_map(|line| line.strip_prefix("census:"))
                .unwrap(),
        );
        let report = sandbox.run("census ash.rle --json").ok().json();
        assert!(
            theirs.len() > 20 && report["unsettled_cells"] == 0,
            "{printed}"
        );
        assert_eq!(counts_of(&report), theirs);
    }
}
