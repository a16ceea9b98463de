//! Tests the file readers on the small model-written files in `tests/cases`. Each file shows a kind
//! of fault that other Life programs have had. `expected.tsv` gives the live cells of each file, or
//! the cause that its refusal must name.

use crate::support::{cropped, in_project, options, rows};
use soupglass::{ErrorKind, format};

#[test]
fn every_case_gives_its_expected_result() {
    let table = std::fs::read_to_string(in_project("tests/cases/expected.tsv")).unwrap();
    let cases: Vec<Vec<&str>> = table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    assert_eq!(
        cases.len() + 1,
        std::fs::read_dir(in_project("tests/cases"))
            .unwrap()
            .count()
    );
    for case in cases {
        let [file, arguments, verdict, rule, wanted, top_left, ..] = case[..] else {
            panic!("{case:?}")
        };
        let loaded = format::open(
            in_project("tests/cases").join(file),
            &options(None, arguments.strip_prefix("--size "), None),
        );
        if verdict == "refuse" {
            let error = loaded.unwrap_err();
            let message = error.to_string().replace('"', "");
            let names_cause = wanted
                .split(['(', ')', ';'])
                .all(|part| message.contains(part.trim()));
            assert!(
                error.kind() == ErrorKind::Input && message.contains(file) && names_cause,
                "{message}"
            );
            continue;
        }
        let world = loaded.unwrap().world;
        let letter = if world.edges() == soupglass::Edges::Wrap {
            'T'
        } else {
            'P'
        };
        let grid = world.cells().board().map(|board| {
            format!(
                ":{letter}{},{}",
                board.size().width(),
                board.size().height()
            )
        });
        assert_eq!(
            format!("{}{}", world.rule(), grid.unwrap_or_default()),
            rule,
            "{file}"
        );
        let (cells, corner) = cropped(&rows(&world));
        assert_eq!(cells, wanted, "{file}");
        assert!(
            top_left.is_empty() || corner == top_left,
            "{file}: {corner}"
        );
    }
}
