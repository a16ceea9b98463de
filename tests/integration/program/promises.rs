//! Pins what must never change: the boards of seeds, hashes, JSON keys, and the meaning of saved
//! files. A failure here is a broken promise to users, so fix the code and not the expected value.

use super::runner::Sandbox;
use crate::support::in_project;

/// Returns the hash of the board that `arguments` generate.
fn hash(arguments: &str) -> String {
    Sandbox::new()
        .run(&format!("run {arguments} --generations 0 --json"))
        .ok()
        .json()["hash"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn seeds_keep_their_boards_and_boards_their_hashes() {
    let pinned = [
        ("--size 100x60 --seed 1", "89f79772d86ef734"),
        (
            "--size 3000x900 --seed 18446744073709551615 --density 0.0001",
            "935ef28c21d1a698",
        ),
        (
            "--size 100x60 --seed 1 --density 0.3 --edges unbounded",
            "91ae7a9e325ebec0",
        ),
        ("--size 200 --seed 2 --rule barrier", "1399a57241e779dc"),
        (
            "--size 200 --seed 2 --rule barrier --barriers 0.3 --density 0.9",
            "8d8ceed4fb136f05",
        ),
        (
            "--size 1100x600 --seed 3 --rule barrier --fill maze",
            "b3c404f158691dbf",
        ),
        (
            "--size 71x50 --rule barrier --fill spiral",
            "81aacd60618701f4",
        ),
        ("--size 71x50 --fill serpentine", "063ac82c95031435"),
        ("--size 5 --fill empty", "df0d9efd31f30ead"),
    ];
    for (options, pinned) in pinned {
        assert_eq!(hash(options), pinned, "{options}");
    }
}

#[test]
fn saved_files_keep_opening() {
    let pinned = [
        ("torus.rle", "B36/S23 wrap 3 7b9046f92db39c7e"),
        ("torus.mc", "B36/S23 wrap 3 7b9046f92db39c7e"),
        ("torus.pbm", "B36/S23 wrap 3 7b9046f92db39c7e"),
        ("torus.lif", "B36/S23 wrap 0 7b9046f92db39c7e"),
        ("plane.rle.gz", "B36/S23 unbounded 3 59a8a92f330b4aae"),
        ("plane.pbm", "B36/S23 unbounded 3 59a8a92f330b4aae"),
        ("plane-106.lif", "B3/S23 unbounded 0 59a8a92f330b4aae"),
        ("board.cells", "B3/S23 unbounded 0 77ba5c14057d2bf8"),
        ("board.json", "B3/S23 dead 0 7b9046f92db39c7e"),
        ("board.csv", "B3/S23 dead 0 7b9046f92db39c7e"),
        ("flood.txt", "barrier dead 0 cd234a2f39a8fa3c"),
        ("flood-rows.txt", "barrier dead 0 cd234a2f39a8fa3c"),
        ("flood.pbm", "barrier-smother dead 3 cd234a2f39a8fa3c"),
    ];
    assert_eq!(
        pinned.len(),
        std::fs::read_dir(in_project("tests/saved"))
            .unwrap()
            .count()
    );
    for (name, pinned) in pinned {
        let report = Sandbox::new()
            .command("run --generations 0 --json")
            .arg(in_project("tests/saved").join(name))
            .output()
            .unwrap();
        let report = super::runner::Ran::from(report).ok().json();
        let found = ["rule", "edges", "generation", "hash"]
            .map(|key| report[key].to_string().replace('"', ""));
        assert_eq!(found.join(" "), pinned, "{name}");
    }
}

#[test]
fn json_keys_stay() {
    let common = "rule edges width height seed generation population hash engine adapter seconds computed_share";
    let commands = [
        ("run --size 8", ""),
        ("run --size 8 --until-stable", "period"),
        ("run --size 8 --rule barrier", "barriers stable passes"),
        ("compare --size 8 --engines cpu,reference", "engines match"),
    ];
    for (command, more) in commands {
        let report = Sandbox::new().run(&format!("{command} --json")).ok().json();
        assert!(
            common
                .split(' ')
                .chain(more.split_whitespace())
                .all(|key| report.get(key).is_some()),
            "{report}"
        );
    }
}
