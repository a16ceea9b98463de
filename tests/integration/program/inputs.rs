//! Tests `soupglass run` on the kinds of text that people paste. `tests/inputs` holds small
//! model-written files, and its `expected.tsv` gives the verdict, the rule, the cells and the
//! message that each must produce.

use super::runner::Sandbox;
use crate::support::{cropped, in_project, options, rows};

#[test]
fn every_input_gives_its_expected_result() {
    let sandbox = Sandbox::new();
    let table = std::fs::read_to_string(in_project("tests/inputs/expected.tsv")).unwrap();
    for line in table.lines().skip(1) {
        let [file, arguments, verdict, rule, cells, message] =
            line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        sandbox.write(
            file,
            std::fs::read(in_project("tests/inputs").join(file)).unwrap(),
        );
        let ran = sandbox.run(&format!("run {file} {arguments} --engine reference"));
        let says_why = regex::Regex::new(message)
            .unwrap()
            .is_match(&format!("{}{}", ran.stderr, ran.stdout));
        assert!(
            says_why
                && (ran.stderr.is_empty() || !message.is_empty())
                && (verdict == "ok" || !ran.stderr.is_empty()),
            "{file}: {ran:?}"
        );
        assert_eq!(
            ran.status,
            Some(if verdict == "refuse" { 2 } else { 0 }),
            "{file}"
        );
        if verdict == "refuse" {
            continue;
        }
        assert_eq!(
            sandbox
                .run(&format!("run {file} {arguments} --engine reference --json"))
                .json()["rule"],
            rule
        );
        if cells.is_empty() {
            continue;
        }
        let printed =
            soupglass::format::read(ran.stdout.as_bytes(), &options(Some(rule), None, None))
                .unwrap()
                .world;
        assert!(cropped(&rows(&printed)).0 == cells, "{file}: {ran:?}");
    }
}

#[test]
fn a_guess_is_one_line_on_standard_error_and_a_contest_input_has_none() {
    let sandbox = Sandbox::new();
    let guessed = sandbox.pipe("run --engine cpu", "2 2\n**\n*.\n").ok();
    assert_eq!(
        (guessed.stdout.as_str(), guessed.stderr.lines().count()),
        ("..\n..\n", 1)
    );
    assert!(
        guessed.stderr.contains("barrier death") && guessed.stderr.contains("--rule life"),
        "{guessed:?}"
    );
    assert_eq!(
        sandbox.pipe("run --rule life", "2 2\n**\n*.\n").ok().stdout,
        "**\n**\n"
    );
    for (arguments, input) in [
        ("run", "2 2\n*X\n*.\n"),
        ("run --rule barrier", "2 2\n**\n*.\n"),
    ] {
        assert_eq!(
            sandbox
                .pipe(&format!("{arguments} --engine cpu"), input)
                .ok()
                .stderr,
            ""
        );
    }
}

#[test]
fn an_apgcode_stands_for_a_file_unless_there_is_one_of_that_name() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .run("run xq4_153 --generations 400 --json")
            .ok()
            .json()["population"],
        5
    );
    assert_eq!(
        sandbox.run("run xs4_33/b36s23 --json").ok().json()["rule"],
        "B36/S23"
    );
    sandbox.write("xq4_153", "3o!");
    assert_eq!(
        sandbox.run("run xq4_153 --json").ok().json()["population"],
        3
    );
}
