//! Against the real `bgolly`, and the pattern collection that Debian's `golly` package installs.

use crate::skip::or_skip;
use crate::support::{advanced, has_program, recipe, rows};
use soupglass::format::{self, Format, ReadOptions};
use soupglass::{Edges, EngineKind};
use std::path::{Path, PathBuf};

/// Runs `bgolly`, and returns the last population that it prints.
fn bgolly(file: &Path, until: u128, output: Option<&Path>) -> u128 {
    let mut command = std::process::Command::new("bgolly");
    let is_tree =
        [Some(file), output].into_iter().flatten().any(|path| Format::from_path(path) == Some(Format::Macrocell));
    command.args(["-a", if is_tree { "HashLife" } else { "QuickLife" }, "-m", &until.to_string()]);
    command.args(output.into_iter().flat_map(|path| [Path::new("-o"), path])).arg(file);
    let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let population =
        printed.lines().rev().find_map(|line| line.split_once(": ")?.1.replace(',', "").trim().parse().ok());
    population.unwrap_or_else(|| panic!("{}: {printed}", file.display()))
}

#[test]
fn golly_runs_what_we_save_to_the_same_cells_and_we_read_what_it_writes() {
    if !has_program("bgolly") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let boards = [
        ((33, 20), "B3/S23", Edges::Wrap),
        ((40, 27), "B36/S23", Edges::Dead),
        ((64, 64), "B3/S23", Edges::Wrap),
        ((25, 31), "B3/S23", Edges::Unbounded),
    ];
    for (size, rule, edges) in boards {
        let mut world = recipe(size, rule, edges, 4).generate().unwrap();
        (world.generation, world.notes.name) = (7, Some("A soup".into()));
        let ours = advanced(&world, &EngineKind::Reference.into(), 30);
        for name in ["ours.rle", "ours.mc", "ours.rle.gz", "ours.lif"] {
            let path = folder.path().join(name);
            format::save(&world, Format::from_path(&path).unwrap(), &path).unwrap();
            let until = if name.ends_with("lif") { 30 } else { 37 };
            // Its macrocell files keep the position; its RLE files keep only the shape.
            let [tree, runs] = ["golly.mc", "golly.rle"].map(|name| folder.path().join(name));
            bgolly(&path, until, Some(&tree));
            let theirs = format::open(&tree, &ReadOptions::default()).unwrap().world;
            assert_eq!(
                (theirs.cells(), theirs.rule(), theirs.edges(), theirs.generation),
                (ours.cells(), ours.rule(), edges, until),
                "{name} {edges}"
            );
            bgolly(&path, until, Some(&runs));
            let theirs = format::open(&runs, &ReadOptions::default()).unwrap().world;
            assert_eq!(rows(&theirs).trim_matches(['.', ' ']), rows(&ours).trim_matches(['.', ' ']));
        }
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn every_life_like_pattern_in_the_collection_has_gollys_population_64_generations_on() {
    let collection = Path::new("/usr/share/golly/Patterns");
    if !has_program("bgolly") || or_skip("Golly's pattern collection", std::fs::metadata(collection)).is_none() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (plain, mut checked) = (folder.path().join("plain.rle"), 0);
    for path in files_under(collection).into_iter().filter(|path| Format::from_path(path).is_some()) {
        match format::open(&path, &ReadOptions::default()) {
            Ok(loaded) => {
                let ours = advanced(&loaded.world, &EngineKind::Auto.into(), 64);
                // bgolly counts LifeHistory's marks as population, so it gets that file as we save it.
                let is_history = loaded.notices.iter().any(|notice| notice.contains("LifeHistory"));
                if is_history {
                    format::save(&loaded.world, Format::Rle, &plain).unwrap();
                }
                let theirs = bgolly(if is_history { &plain } else { &path }, ours.generation, None);
                assert_eq!(ours.cells().population(), Ok(theirs), "{}", path.display());
                checked += 1;
            }
            Err(error) => assert!(
                ["unsupported rule family", "unknown rule", "unsupported topology", "B0 rule"]
                    .iter()
                    .any(|cause| error.to_string().contains(cause)),
                "{error}"
            ),
        }
    }
    assert!(checked >= 183, "{checked}");
}
