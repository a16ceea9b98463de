//! Tests Soupglass against Golly, the best-known Life program. The tests run `bgolly`, which is
//! Golly's command line, and read the pattern collection that Debian's `golly` package installs.

use crate::skip::{or_skip, seeded};
use crate::support::{advanced, has_program, map_rule, recipe, rows};
use proptest::prelude::*;
use soupglass::format::{self, Format, ReadOptions};
use soupglass::{Edges, EngineKind, Rule, World};
use std::path::{Path, PathBuf};

/// Runs `file` in `bgolly` up to generation `until`, and saves the result if there is an `output`.
/// Returns the last population that `bgolly` prints.
pub fn bgolly(rule: Rule, file: &Path, until: u128, output: Option<&Path>) -> u128 {
    let mut command = std::process::Command::new("timeout");
    command.args(["10m", "bgolly"]);
    let is_tree = [Some(file), output]
        .into_iter()
        .flatten()
        .any(|path| Format::from_path(path) == Some(Format::Macrocell));
    let algorithm = match rule {
        Rule::Generations(_) => "Generations",
        Rule::LargerThanLife(_) => "Larger than Life",
        _ if is_tree => "HashLife",
        _ => "QuickLife",
    };
    command.args(["-a", algorithm, "-m", &until.to_string()]);
    command
        .args(output.into_iter().flat_map(|path| [Path::new("-o"), path]))
        .arg(file);
    let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let population = printed.lines().rev().find_map(|line| {
        line.split_once(": ")?
            .1
            .replace(',', "")
            .trim()
            .parse()
            .ok()
    });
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
            // Golly's macrocell files keep the position, but its RLE files keep only the shape.
            let [tree, runs] = ["golly.mc", "golly.rle"].map(|name| folder.path().join(name));
            bgolly(world.rule(), &path, until, Some(&tree));
            let theirs = format::open(&tree, &ReadOptions::default()).unwrap().world;
            assert_eq!(
                (
                    theirs.cells(),
                    theirs.rule(),
                    theirs.edges(),
                    theirs.generation
                ),
                (ours.cells(), ours.rule(), edges, until),
                "{name} {edges}"
            );
            bgolly(world.rule(), &path, until, Some(&runs));
            let theirs = format::open(&runs, &ReadOptions::default()).unwrap().world;
            assert_eq!(
                rows(&theirs).trim_matches(['.', ' ']),
                rows(&ours).trim_matches(['.', ' '])
            );
        }
    }
}

/// Returns `world` after Golly has run it for `generations`, and the rule as Golly spells it.
fn as_golly_runs(world: &World, generations: u128) -> (World, String) {
    let folder = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours.rle", "golly.mc"].map(|name| folder.path().join(name));
    format::save(world, Format::Rle, &ours).unwrap();
    bgolly(world.rule(), &ours, generations, Some(&theirs));
    let text = std::fs::read_to_string(&theirs).unwrap();
    let rule = text
        .lines()
        .find_map(|line| line.strip_prefix("#R "))
        .unwrap()
        .split(':')
        .next()
        .unwrap();
    (
        format::open(&theirs, &ReadOptions::default())
            .unwrap()
            .world,
        rule.into(),
    )
}

#[test]
fn golly_runs_our_macrocell_files_of_dying_states() {
    let folder = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours.mc", "golly.mc"].map(|name| folder.path().join(name));
    for (rule, age) in [("Brian's Brain", 0), ("Star Wars", 7), ("Faders", 30)] {
        let soup = recipe((70, 45), rule, Edges::Unbounded, 1)
            .generate()
            .unwrap();
        let world = advanced(&soup, &EngineKind::Cpu.into(), age);
        format::save(&world, Format::Macrocell, &ours).unwrap();
        assert_eq!(
            format::open(&ours, &ReadOptions::default()).unwrap().world,
            world
        );
        if has_program("bgolly") {
            bgolly(world.rule(), &ours, age + 9, Some(&theirs));
            let theirs = format::open(&theirs, &ReadOptions::default())
                .unwrap()
                .world;
            assert!(
                theirs.cells() == advanced(&world, &EngineKind::Cpu.into(), 9).cells(),
                "{rule}"
            );
        }
    }
}

#[test]
fn an_mcell_pattern_lies_on_its_board_where_golly_puts_it() {
    let folder = tempfile::tempdir().unwrap();
    let [file, theirs] = ["ours.mcl", "golly.mc"].map(|name| folder.path().join(name));
    for (board, wrap, runs) in [
        ("10x8", 0, "$$..AA$..AA.A"),
        ("11x9", 1, "A$$..C"),
        ("12x9", 0, ".aB$2cX"),
    ] {
        let text = format!(
            "#MCell 4.20\n#GAME Generations\n#RULE 2/3/99\n#BOARD {board}\n#WRAP {wrap}\n#L {runs}\n"
        );
        std::fs::write(&file, text).unwrap();
        let ours = format::open(&file, &ReadOptions::default()).unwrap().world;
        if has_program("bgolly") {
            bgolly(ours.rule(), &file, 0, Some(&theirs));
            assert_eq!(
                ours,
                format::open(&theirs, &ReadOptions::default())
                    .unwrap()
                    .world,
                "{runs}"
            );
        }
    }
}

#[test]
fn each_of_hensel_s_letters_is_golly_s() {
    if !has_program("bgolly") {
        return;
    }
    let conditions = (1..8).flat_map(|count| {
        "aceijknqrtwyz"
            .chars()
            .map(move |letter| format!("B{count}{letter}/S"))
    });
    let rules: Vec<String> = conditions
        .filter(|rule| rule.parse::<Rule>().is_ok())
        .collect();
    assert_eq!(rules.len(), 49);
    for rule in rules {
        let world = recipe((64, 64), &rule, Edges::Unbounded, 1)
            .generate()
            .unwrap();
        assert!(
            as_golly_runs(&world, 1).0.cells()
                == advanced(&world, &EngineKind::Reference.into(), 1).cells(),
            "{rule}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn golly_runs_and_spells_random_map_rules_as_we_do(kind: u8, bits: [u8; 86], edges in proptest::sample::select(Edges::ALL)) {
        let world = recipe((41, 30), &map_rule(kind, &bits, false), edges, 1).generate().unwrap();
        if has_program("bgolly") && matches!(world.rule(), Rule::Map(_)) {
            let (theirs, spelling) = as_golly_runs(&world, 9);
            prop_assert_eq!(spelling, world.rule().to_string());
            prop_assert!(theirs.cells() == advanced(&world, &EngineKind::Auto.into(), 9).cells(), "{}", world.rule());
        }
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn every_pattern_in_the_collection_has_gollys_population_64_generations_on() {
    let collection = Path::new("/usr/share/golly/Patterns");
    if !has_program("bgolly")
        || or_skip("Golly's pattern collection", std::fs::metadata(collection)).is_none()
    {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (plain, mut checked) = (folder.path().join("plain.rle"), 0);
    let is_pattern = |path: &PathBuf| {
        Format::from_path(path).is_some() || path.extension() == Some("mcl".as_ref())
    };
    for path in files_under(collection).into_iter().filter(is_pattern) {
        match format::open(&path, &ReadOptions::default()) {
            Ok(loaded) => {
                let ours = advanced(&loaded.world, &EngineKind::Auto.into(), 64);
                // `bgolly` counts LifeHistory's marked cells as population, so it is given such a
                // file as Soupglass saves it, without the marks.
                let is_history = loaded
                    .notices
                    .iter()
                    .any(|notice| notice.contains("LifeHistory"));
                if is_history {
                    format::save(&loaded.world, Format::Rle, &plain).unwrap();
                }
                let theirs = bgolly(
                    ours.rule(),
                    if is_history { &plain } else { &path },
                    ours.generation,
                    None,
                );
                assert_eq!(ours.cells().population(), Ok(theirs), "{}", path.display());
                checked += 1;
            }
            Err(error) => assert!(
                [
                    "unsupported rule family",
                    "unknown rule",
                    "unsupported topology",
                    "B0 rule"
                ]
                .iter()
                .any(|cause| error.to_string().contains(cause)),
                "{error}"
            ),
        }
    }
    assert!(checked >= 232, "{checked}");
}
