//! Tests every engine against known answers, and against the plain `reference` engine on random
//! boards. The test scripts repeat this *conformance* suite on other drivers and processors.
//!
//! In barrier death, a *flood* of death spreads from dead cells (`.`) to live ones (`*`), one
//! *turn* at a time, until barriers (`X`) stop it. The board that no turn changes is the *fixed
//! point*.

use crate::skip::seeded;
use crate::support::{
    advanced, engines, has_gpu, options, read, recipe, rows, rule_text, solved, text,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use soupglass::format::{self, Format};
use soupglass::{
    Cell, Cells, Edges, EngineKind, EngineOptions, ErrorKind, Fill, Fuse, Goal, Simulation, World,
    compare,
};

const BARRIER_RULES: [&str; 3] = ["barrier", "barrier-porous", "barrier-smother"];

#[test]
fn life_examples() {
    for (before, after) in [
        (
            "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]",
            "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n",
        ),
        ("[[1,1],[1,0]]", "[[1,1],[1,1]]\n"),
    ] {
        for engine in engines() {
            assert_eq!(
                text(&advanced(&read(before), &engine, 1), Format::Json),
                after,
                "{}",
                engine.kind
            );
        }
    }
}

#[test]
fn barrier_examples() {
    let porous = ".....X .....X ...... ...... ...... XXX...";
    let (first, second) = (
        "*****X ****XX **XXX. **X.X. **XXX. XXX...",
        ".....X ....XX ..XXX. ..XXX. ..XX.. XXX...",
    );
    let examples = [
        (
            "*****X ****XX **XXX. **XXX. **XXX. XXX..*",
            [first, porous, first],
        ),
        (
            "*****X *.**XX **XXX. **XXX. **XX.. XXX...",
            [second, porous, second],
        ),
        ("XXXX XXXX XXXX", ["XXXX X..X XXXX"; 3]),
        ("X", ["X"; 3]),
        ("*", ["*"; 3]),
        ("*** *** ***", ["*** *** ***"; 3]),
        (".* ..", [".. .."; 3]),
        ("XXX X*X XXX", ["XXX X*X XXX", "XXX X*X XXX", "XXX X.X XXX"]),
    ];
    for (input, answers) in examples {
        for (rule, answer) in BARRIER_RULES.into_iter().zip(answers) {
            let world = format::read(
                input.replace(' ', "\n").as_bytes(),
                &options(Some(rule), None, None),
            )
            .unwrap()
            .world;
            for engine in engines() {
                assert_eq!(
                    rows(&solved(&world, &engine).0),
                    answer,
                    "{input} under {rule} on {}",
                    engine.kind
                );
                assert_eq!(rows(&advanced(&world, &engine, 1 << 60)), answer);
            }
        }
    }
}

/// Generates sizes that are tiny, or lie at and beside the boundaries of words and tiles.
fn awkward_size() -> impl Strategy<Value = (u32, u32)> {
    let side = || {
        select(vec![
            1, 2, 3, 15, 31, 32, 33, 63, 64, 65, 127, 128, 129, 143, 257,
        ])
    };
    (side(), side())
}

/// Generates Life-like rules, a third of which are Conway's Life or an extreme case.
fn any_rule() -> impl Strategy<Value = String> {
    let extremes = select(vec![
        "B3/S23",
        "B/S",
        "B0/S",
        "B012345678/S012345678",
        "B8/S8",
    ])
    .prop_map(String::from);
    prop_oneof![1 => extremes, 2 => (0..512u16, 0..512u16).prop_map(|(birth, survival)| rule_text(birth, survival))]
}

/// Returns the `gpu` engine with a setting for how many generations it computes in one pass.
fn with_fuse(fuse: Fuse) -> EngineOptions {
    let mut options = EngineOptions::from(EngineKind::Gpu);
    options.fuse = fuse;
    options
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn life_agrees(size in awkward_size(), rule in any_rule(), edges in select(vec![Edges::Wrap, Edges::Dead]), generations in 1..24u128, seed: u64) {
        let world = recipe(size, &rule, edges, seed).generate().unwrap();
        let mismatch = compare(&world, &engines(), Goal::Generations(generations)).unwrap().mismatch;
        prop_assert!(mismatch.is_none(), "{mismatch:?}");
    }

    #[test]
    fn the_search_agrees_with_playing_turn_by_turn(size in (1..40u32, 1..40u32), rule in select(&BARRIER_RULES[..]), barriers in 0.0..1.0, dead in 0.0..0.1, seed: u64) {
        let mut recipe = recipe(size, rule, Edges::Dead, seed);
        (recipe.barriers, recipe.density) = (Some(barriers), Some(1.0 - dead));
        let (world, reference) = (recipe.generate().unwrap(), EngineKind::Reference.into());
        let (fixed, turns) = solved(&world, &reference);
        let turns = turns.unwrap();
        prop_assert_eq!(rows(&advanced(&world, &reference, turns + 1)), rows(&fixed));
        prop_assert_eq!(rows(&advanced(&world, &reference, turns)), rows(&fixed));
        prop_assert!(turns == 0 || rows(&advanced(&world, &reference, turns - 1)) != rows(&fixed));
    }

    #[test]
    fn hashlife_agrees_also_when_memory_is_tight(size in (1..50u32, 1..50u32), birth in 0..256u16, survival in 0..512u16, is_conway: bool, generations in 0..90u128, seed: u64) {
        let rule = if is_conway { "B3/S23".into() } else { rule_text(birth << 1, survival) };
        let mut tight = EngineOptions::from(EngineKind::Hashlife);
        tight.memory = Some(200_000);
        let engines = [EngineKind::Reference.into(), EngineKind::Hashlife.into(), tight];
        let generations = Goal::Generations(if is_conway { generations * 5 } else { generations });
        let mismatch = compare(&recipe(size, &rule, Edges::Unbounded, seed).generate().unwrap(), &engines, generations).unwrap().mismatch;
        prop_assert!(mismatch.is_none(), "{mismatch:?}");
    }

    #[test]
    fn the_in_place_step_agrees(size in (1..20u32, 1..20u32), seed: u64) {
        let world = recipe(size, "Life", Edges::Dead, seed).generate().unwrap();
        let matrix = |world: &World| rows(world).split(' ').map(|row| row.bytes().map(|cell| u8::from(cell == b'*')).collect()).collect::<Vec<Vec<u8>>>();
        let mut board = matrix(&world);
        soupglass::step_in_place(&mut board).unwrap();
        prop_assert_eq!(board, matrix(&advanced(&world, &EngineKind::Reference.into(), 1)));
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn fusing_is_exact_for_any_count(size in awkward_size(), rule in any_rule(), edges in select(vec![Edges::Wrap, Edges::Dead]), depth in 1..=16u32, generations in 1..50u128) {
        let engines = [EngineKind::Reference.into(), with_fuse(if depth == 1 { Fuse::Auto } else { Fuse::Depth(depth) })];
        if has_gpu() {
            let mismatch = compare(&recipe(size, &rule, edges, 1).generate().unwrap(), &engines, Goal::Generations(generations)).unwrap().mismatch;
            prop_assert!(mismatch.is_none(), "{mismatch:?}");
        }
    }

    #[test]
    fn barrier_death_agrees(size in awkward_size(), rule in select(&BARRIER_RULES[..]), barriers in select(vec![0.0, 0.3, 0.58, 0.85, 1.0]), turns in 1..12u128, seed: u64) {
        let mut recipe = recipe(size, rule, Edges::Dead, seed);
        (recipe.barriers, recipe.density) = (Some(barriers), Some(0.99));
        for goal in [Goal::FixedPoint, Goal::Generations(turns)] {
            let mismatch = compare(&recipe.generate().unwrap(), &engines(), goal).unwrap().mismatch;
            prop_assert!(mismatch.is_none(), "{mismatch:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_flood_agrees_where_rows_repeat(scale in (1..4u32, 1..70u32), rule in select(&BARRIER_RULES[..]), barriers in 0.3..0.8, dead in vec((0..150u32, 0..400u32), 0..4), seed: u64) {
        let mut recipe = recipe((150, 400), rule, Edges::Dead, seed);
        (recipe.barriers, recipe.density) = (Some(barriers), Some(1.0));
        let small = recipe.generate().unwrap().cells().board().unwrap().clone();
        let mut board = small.clone();
        for (x, y) in (0..400).flat_map(|y| (0..150).map(move |x| (x, y))) {
            let cell = if dead.contains(&(x, y)) { Cell::Dead } else { small.get(x / scale.0, y / scale.1) };
            board.set(x, y, cell).unwrap();
        }
        let (world, engines) = (World::new(board, recipe.rule, Edges::Dead).unwrap(), [EngineKind::Reference.into(), EngineKind::Cpu.into()]);
        let mismatch = compare(&world, &engines, Goal::FixedPoint).unwrap().mismatch;
        prop_assert!(mismatch.is_none(), "{mismatch:?}");
    }
}

#[test]
fn winding_floods_reach_every_cell() {
    for (fill, size) in [Fill::Serpentine, Fill::Spiral, Fill::Maze]
        .into_iter()
        .flat_map(|fill| [(fill, (21, 21)), (fill, (1100, 530))])
    {
        let mut recipe = recipe(size, "barrier", Edges::Dead, 3);
        recipe.fill = fill;
        let world = recipe.generate().unwrap();
        assert!(world.cells().population().unwrap() > u128::from(size.0 * size.1) * 2 / 5);
        for engine in engines() {
            let (fixed, turns) = solved(&world, &engine);
            assert_eq!(
                fixed.cells().population(),
                Ok(0),
                "{fill} on {}",
                engine.kind
            );
            assert!(
                turns.is_none_or(
                    |turns| (fill, size) != (Fill::Serpentine, (21, 21)) || turns == 220
                )
            );
        }
    }
}

#[test]
fn a_flood_runs_the_length_of_a_million_cells() {
    for size in [(1, 1_000_000), (1_000_000, 1)] {
        let mut recipe = recipe(size, "barrier", Edges::Dead, 0);
        (recipe.barriers, recipe.density) = (Some(0.0), Some(1.0));
        let mut board = recipe.generate().unwrap().cells().board().unwrap().clone();
        board.set(size.0 - 1, size.1 - 1, Cell::Dead).unwrap();
        board
            .set(7.min(size.0 - 1), 7.min(size.1 - 1), Cell::Barrier)
            .unwrap();
        let world = World::new(board, recipe.rule, Edges::Dead).unwrap();
        for engine in engines() {
            assert_eq!(
                solved(&world, &engine).0.cells().population(),
                Ok(7),
                "{}",
                engine.kind
            );
        }
    }
}

#[test]
fn density_is_exact_enough_and_a_maze_is_a_tree() {
    let mut sparse = recipe((8192, 4096), "Life", Edges::Wrap, 5);
    sparse.density = Some(0.0001);
    // The expected population is 3355, with a standard deviation of 58.
    assert!(
        sparse
            .generate()
            .unwrap()
            .cells()
            .population()
            .unwrap()
            .abs_diff(3355)
            < 200
    );

    let mut maze = recipe((1201, 601), "barrier", Edges::Dead, 5);
    maze.fill = Fill::Maze;
    // A tree has one passage fewer than rooms, and the first room is dead.
    assert_eq!(
        maze.generate().unwrap().cells().population(),
        Ok(2 * 601 * 301 - 2)
    );
}

#[test]
fn long_jumps_are_exact() {
    let hashlife = EngineKind::Hashlife.into();
    for (pattern, generations, population) in [
        ("b2o$2o$bo!", 1103, 116),
        ("bo$3bo$2o2b3o!", 5206, 633),
        ("2o$2o!", u128::MAX, 4),
    ] {
        assert_eq!(
            advanced(&read(pattern), &hashlife, generations)
                .cells()
                .population(),
            Ok(population)
        );
    }
    // A glider moves a cell down and right every four generations.
    let far = 10i128.pow(30) + 7;
    let Cells::Unbounded(glider) = advanced(&read("bo$2bo$3o!"), &hashlife, 4 * far as u128)
        .cells()
        .clone()
    else {
        unreachable!()
    };
    assert!(
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
            .iter()
            .all(|(x, y)| glider.is_alive(far + x, far + y))
    );
    assert_eq!(glider.population(), Ok(5));
}

#[test]
fn hashlife_says_what_it_cannot_do() {
    let failure = |world: World, options: &EngineOptions| {
        Simulation::new(world, options)
            .and_then(|mut simulation| simulation.advance(u128::MAX))
            .unwrap_err()
    };
    assert!(
        failure(read("bo$2bo$3o!"), &EngineKind::Hashlife.into())
            .to_string()
            .contains("coordinate range")
    );
    assert!(
        failure(read("bo$2bo$3o!"), &EngineKind::Gpu.into())
            .to_string()
            .contains("needs a finite board")
    );

    let mut tiny = EngineOptions::from(EngineKind::Hashlife);
    tiny.memory = Some(50_000);
    let error = failure(
        recipe((600, 600), "Life", Edges::Unbounded, 1)
            .generate()
            .unwrap(),
        &tiny,
    );
    assert!(
        error.kind() == ErrorKind::Machine && error.to_string().contains("does not fit in memory"),
        "{error}"
    );
}

proptest! {
    #![proptest_config(seeded(18))]

    #[test]
    fn map_rules_agree(size in awkward_size(), kind: u8, bits: [u8; 86], edges in select(Edges::ALL), generations in 1..40u128, seed: u64) {
        let rule = crate::support::map_rule(kind, &bits, edges != Edges::Unbounded);
        let engines = match edges {
            Edges::Unbounded => vec![EngineKind::Reference.into(), EngineKind::Hashlife.into()],
            _ => engines(),
        };
        let world = recipe(size, &rule, edges, seed).generate().unwrap();
        let mismatch = compare(&world, &engines, Goal::Generations(generations)).unwrap().mismatch;
        prop_assert!(mismatch.is_none(), "{rule}: {mismatch:?}");
    }
}

#[test]
fn map_rules_agree_on_ash_and_on_a_board_that_is_worth_transposing() {
    // The last rule moves every cell one step east. An engine that transposed the board but not the
    // rule would move them south.
    for (size, rule, generations) in [
        ((300, 200), "B2/S34H", 400),
        ((300, 200), "tlife", 900),
        ((3, 9000), "MAPAP8A/w", 2),
    ] {
        let world = recipe(size, rule, Edges::Wrap, 1).generate().unwrap();
        assert!(
            compare(&world, &engines(), Goal::Generations(generations))
                .unwrap()
                .mismatch
                .is_none(),
            "{rule}"
        );
    }
}
