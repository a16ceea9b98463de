//! Holds the fast paths of the search to the slow one, which gives each soup a full census on the
//! unbounded plane. `tests/integration/program/search.rs` holds all of them to lifelib.

use super::worker::Context;
use super::{Haul, Record, Run, Search, exact};
use crate::engine::cpu::simd::InstructionSet;
use crate::progress::Progress;
use crate::{Board, Edges, EngineKind, EngineOptions, Size, Symmetry, World, testing};
use std::ops::Range;
use std::time::Duration;

fn search(rule: &str, symmetry: Symmetry, root: &str) -> Search {
    Search {
        rule: rule.parse().unwrap(),
        symmetry,
        root: root.into(),
    }
}

fn run(search: &Search, soups: Range<u64>, options: &EngineOptions) -> Record {
    let mut record = Record::new(search.clone());
    record.haul.soups = soups.start;
    let mut run = Run::start(&record, soups.end, options).unwrap();
    while !run.is_finished() {
        run.wait(Duration::from_secs(1)).unwrap();
    }
    run.record().unwrap().clone()
}

fn haul(search: &Search, soups: Range<u64>, engine: EngineKind) -> Haul {
    run(search, soups, &engine.into()).haul
}

fn on_gpu() -> Option<EngineOptions> {
    testing::gpu().map(|gpu| EngineOptions {
        gpu: Some(gpu),
        ..EngineKind::Gpu.into()
    })
}

/// These rules take each kind of circuit. The last has a spaceship whose period does not divide an epoch.
const RULES: [&str; 4] = ["Life", "HighLife", "B2/S34H", "B3/S2-i34q"];

#[test]
fn the_cpu_search_equals_the_slow_path_with_every_instruction_set() {
    for rule in RULES {
        let search = search(rule, Symmetry::C1, "k_rules");
        let expected = haul(&search, 0..30, EngineKind::Hashlife);
        for simd in InstructionSet::available() {
            let options = EngineOptions {
                simd: Some(simd),
                ..EngineKind::Cpu.into()
            };
            let record = run(&search, 0..30, &options);
            assert_eq!(record.haul, expected, "{rule} with {simd:?}");
            assert!(
                record.reruns < 20,
                "{rule} takes the slow path {} times",
                record.reruns
            );
        }
    }
}

#[test]
fn conformance_of_the_gpu_search() {
    let Some(options) = on_gpu() else { return };
    let search = search("Life", Symmetry::C1, "k_conformance");
    let record = run(&search, 0..60, &options);
    assert_eq!(record.haul, haul(&search, 0..60, EngineKind::Cpu));
    assert!(record.reruns <= 1);
}

#[test]
fn the_gpu_search_runs_other_rules() {
    let Some(options) = on_gpu() else { return };
    for rule in [RULES[1], RULES[3]] {
        let search = search(rule, Symmetry::C1, "k_rules");
        assert_eq!(
            run(&search, 0..12, &options).haul,
            haul(&search, 0..12, EngineKind::Cpu),
            "{rule}"
        );
    }
}

#[test]
fn the_gpu_makes_the_soups_of_every_symmetry_root_and_number() {
    let Some(options) = on_gpu() else { return };
    // The names end on both sides of the places where SHA-256 needs another block.
    let roots = [
        0, 1, 44, 45, 46, 53, 54, 55, 62, 63, 64, 65, 117, 118, 128, 300,
    ];
    let firsts = [0, 999_999_998, 8, 4_294_967_294, 123_456_789_000_000_000];
    for ((&symmetry, bytes), first) in Symmetry::ALL
        .iter()
        .zip(roots)
        .zip(firsts.into_iter().cycle())
    {
        let root = "é".repeat(bytes / 2) + &"k".repeat(bytes % 2);
        // Soups of this rule settle at once, and what they leave tells them apart.
        let search = search("B/S234", symmetry, &root);
        let record = run(&search, first..first + 4, &options);
        assert_eq!(
            record.haul,
            haul(&search, first..first + 4, EngineKind::Cpu),
            "{symmetry}"
        );
        assert!(
            record.reruns < 4,
            "the GPU has handed back every soup of {symmetry}"
        );
    }
}

/// Returns a board with pieces of RLE at these columns and rows.
fn board_with(pieces: &[(&str, i128, i128)]) -> Board {
    let mut board = Board::new(Size::new(64, 64).unwrap()).unwrap();
    for &(runs, x, y) in pieces {
        let cells = testing::read(&format!("x = 0, y = 0\n{runs}!")).cells;
        board
            .paste(&cells.crop(cells.extent()).unwrap(), x, y)
            .unwrap();
    }
    board
}

#[test]
fn spaceships_that_would_collide_beyond_the_fence_are_never_counted_as_escaping() {
    // The lightweight spaceship flies north, and crosses the glider's path far from where both start.
    const GLIDER_TO_NORTH_EAST: &str = "3o$2bo$bo";
    const LIGHTWEIGHT_TO_NORTH: &str = "3o$o2bo$o$o$bobo";
    let search = search("Life", Symmetry::C1, "");
    let context = Context::new(&search, &EngineOptions::default()).unwrap();
    let (mut runner, mut collisions) = (context.runner(), 0);
    for row in 44..59 {
        let board = board_with(&[
            (GLIDER_TO_NORTH_EAST, 0, 0),
            (LIGHTWEIGHT_TO_NORTH, 56, row),
        ]);
        let world = World::new(board.clone(), search.rule, Edges::Unbounded).unwrap();
        let ash = exact::settle(world, &context.exact_options, &Progress::default());
        let entries = ash.unwrap().unwrap().census.entries;
        let mut expected: Vec<&str> = (entries.iter())
            .flat_map(|entry| std::iter::repeat_n(entry.kind.key(), entry.count()))
            .collect();
        assert!(runner.count(&board));
        let mut found: Vec<&str> = runner.found.iter().map(|kind| kind.key()).collect();
        expected.sort_unstable();
        found.sort_unstable();
        assert_eq!(found, expected, "from row {row}");
        collisions += usize::from(expected != ["xq4_153", "xq4_6frc"]);
    }
    assert!(collisions >= 3);
}

#[test]
fn the_quick_test_of_a_lifespan_is_never_too_low_and_sees_through_spaceships() {
    for rule in ["Life", "B36/S125", "B/S"] {
        let search = search(rule, Symmetry::C1, "k_short");
        let context = Context::new(&search, &EngineOptions::default()).unwrap();
        let (mut runner, mut recognised) = (context.runner(), 0);
        for number in 0..20 {
            let (world, progress) = (search.world(number).unwrap(), Progress::default());
            let ash = exact::settle(world.clone(), &context.exact_options, &progress)
                .unwrap()
                .unwrap();
            let lifespan = ash
                .first_settled(world, &context.exact_options, &progress)
                .unwrap()
                .generation as u64;
            let soup = search.soup(number).unwrap();
            assert!(
                !runner.has_settled_by(&soup, lifespan - 1),
                "{rule}, soup {number}"
            );
            let wait = if ash.spaceships() == 0 { 0 } else { 150 };
            recognised += usize::from(runner.has_settled_by(&soup, lifespan + wait));
        }
        assert!(recognised >= 15, "{rule}: {recognised}");
    }
}

#[test]
fn the_earliest_soups_win_a_tie_of_lifespans() {
    let longest = haul(&search("B/S", Symmetry::C1, "k"), 0..3000, EngineKind::Cpu).longest_lived;
    let soups: Vec<_> = longest
        .iter()
        .map(|soup| (soup.soup.clone(), soup.generations))
        .collect();
    assert_eq!(
        soups,
        Vec::from_iter((0..10).map(|number| (format!("k{number}"), 1)))
    );
}

#[test]
fn a_sighting_is_the_first_period_in_which_the_object_is_there() {
    let (search, progress) = (search("Life", Symmetry::C1, "k_test"), Progress::default());
    for apgcode in ["xs4_33", "xp2_7", "xq4_153"] {
        let sighting = search.sighting("k_test13", apgcode, &progress).unwrap();
        let cells_at = |periods: i128| {
            let generation = sighting.generation as i128 + periods * sighting.kind.period as i128;
            let [east, south] = sighting
                .find
                .heading
                .map(|cells| i128::from(cells) * periods);
            let mut simulation =
                crate::Simulation::new(search.world(13).unwrap(), &Default::default()).unwrap();
            simulation.advance(generation as u128).unwrap();
            simulation
                .store()
                .read(sighting.find.area.shifted(east, south))
                .unwrap()
        };
        assert_eq!(cells_at(0), cells_at(5000), "{apgcode}");
        assert_ne!(cells_at(-1), cells_at(0), "{apgcode}");
    }
    assert!(
        search
            .sighting("k_test13", "xp15_4r4z4r4", &progress)
            .is_err()
    );
}
