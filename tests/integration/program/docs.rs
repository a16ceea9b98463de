//! Runs the `console` examples in the README and the docs. A line that starts with `$ ` is a
//! command, which must succeed. The other lines must be what the commands print, where `…` stands
//! for any text.

use super::runner::Sandbox;
use crate::support::{has_gpu, has_program, in_project};

/// Returns whether `printed` equals `pattern`, in which each `…` matches any text.
fn matches(printed: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else {
        return printed == pattern;
    };
    printed.strip_prefix(start).is_some_and(|printed| {
        (0..=printed.len())
            .filter_map(|skip| printed.get(skip..))
            .any(|tail| matches(tail, rest))
    })
}

#[test]
fn every_example_in_the_docs_runs_and_prints_what_it_shows() {
    if !has_gpu() || !has_program("bash") {
        return;
    }
    let pages = std::fs::read_dir(in_project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file());
    let mut examples = 0;
    for page in pages.chain([in_project("README.md")]) {
        let (text, sandbox) = (std::fs::read_to_string(&page).unwrap(), Sandbox::new());
        for block in text
            .split("```console\n")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap())
        {
            let (commands, shown): (Vec<&str>, Vec<&str>) =
                block.lines().partition(|line| line.starts_with("$ "));
            let printed = sandbox
                .shell(
                    &commands
                        .iter()
                        .map(|line| &line[2..])
                        .collect::<Vec<_>>()
                        .join("\n"),
                )
                .ok()
                .stdout;
            assert!(
                matches(printed.trim_end(), &shown.join("\n")),
                "{}:\n{block}\nprinted:\n{printed}",
                page.display()
            );
            examples += 1;
        }
    }
    assert!(examples >= 10);
}
