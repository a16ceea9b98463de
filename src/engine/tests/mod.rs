//! Tests of the engine internals that the public conformance suite cannot reach: SIMD levels,
//! stores, lookbacks (the cells of two generations ago) and cycle detection.

mod skipping;

use super::compare::compare_with;
use super::cpu::simd::InstructionSet;
use super::cycle::Cycle;
use super::{EngineKind, EngineOptions, Simulation, cycle};
use crate::Goal;
use crate::board::Rect;
use crate::board::downsample::{AGE, ALIVE, BARRIERS, Blocks, CHANGED, share_byte};
use crate::progress::Progress;
use crate::rule::Dynamics;
use crate::testing::{expected, gpu, seeded, soup, start_wrong};
use crate::{Board, Cell, Cells, Edges, ErrorKind, LifeRule, Rule, World};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn conformance_of_every_simd_level(
        width in prop::sample::select(vec![1, 15, 64, 223, 224, 225, 239, 448, 449, 1024, 1793, 9000]),
        height in prop::sample::select(vec![1, 2, 17, 70, 131, 600]),
        rule in prop_oneof![
            Just("Life".to_owned()),
            (0..512u16, 0..512u16).prop_map(|(birth, survival)| LifeRule { birth, survival }.to_string()),
            Just(crate::testing::RANDOM_MAP.to_owned()),
            Just("345/2/6".to_owned()),
            Just("R3,C3,M1,S12..25,B14..22,NC".to_owned()),
        ],
        edges in prop::sample::select(vec![Edges::Wrap, Edges::Dead]),
        generations in 1..40u128,
    ) {
        let world = soup(width, height.min(600_000 / width), &rule, edges);
        let expected = expected(&world, generations);
        prop_assert!(crate::testing::emulated_simd().is_none_or(|name| name == InstructionSet::best().name()));
        for level in InstructionSet::available() {
            let mut engine = Simulation::new(world.clone(), &EngineOptions { simd: Some(level), ..EngineKind::Cpu.into() }).unwrap();
            engine.advance(generations).unwrap();
            prop_assert_eq!(engine.store().cells(&Progress::default()).unwrap().difference(&expected), Ok(None), "{}", level.name());
        }
    }
}

/// Returns the engines that run finite boards. They include `gpu` only if there is an adapter.
fn finite_engines() -> Vec<EngineOptions> {
    [EngineKind::Reference, EngineKind::Cpu]
        .into_iter()
        .chain(gpu().map(|_| EngineKind::Gpu))
        .map(Into::into)
        .collect()
}

/// Checks downsampling against counting cells one by one. The `cells` callback returns the cells of
/// an area now and two generations earlier, and `whole` is the rectangle to which blocks are
/// clipped.
fn assert_downsample(
    simulation: &mut Simulation,
    blocks: Blocks,
    whole: Rect,
    cells: impl Fn(Rect) -> [Board; 2],
) {
    let shares = simulation
        .store()
        .downsample(blocks)
        .unwrap()
        .into_shares()
        .unwrap();
    let side = 1 << blocks.level;
    for (index, share) in (0..).zip(shares) {
        let (column, row) = (
            index % i128::from(blocks.columns),
            index / i128::from(blocks.columns),
        );
        let [now, earlier] = cells(
            Rect::square(blocks.x + column * side, blocks.y + row * side, side)
                .intersection(whole)
                .unwrap(),
        );
        let counts = [
            (ALIVE, now.alive().count()),
            (
                BARRIERS,
                now.barrier_count() + now.population() - now.alive().count(),
            ),
            (CHANGED, now.differing_cells(&earlier).count()),
            (
                AGE,
                (0..)
                    .zip(now.ages())
                    .map(|(bit, plane)| plane.count() << bit)
                    .sum(),
            ),
        ];
        let oldest = ((1 << simulation.rule.requirements().states.age_planes()) - 1).max(1);
        for (channel, count) in counts {
            let wanted = share_byte(
                count as f32 / (now.size().area() * if channel == AGE { oldest } else { 1 }) as f32,
            );
            assert!(
                share[channel].abs_diff(wanted) <= u8::from(count > 0),
                "{simulation:?}, {blocks:?}, block {index}: {share:?}, not {wanted} in {channel}"
            );
        }
    }
}

#[test]
fn conformance_of_downsampling_to_the_cells_and_their_change_over_two_generations() {
    for options in finite_engines() {
        for world in [
            soup(700, 301, "B3/S23", Edges::Wrap),
            soup(700, 301, "barrier", Edges::Dead),
        ] {
            let mut simulation = Simulation::new(world.clone(), &options).unwrap();
            simulation
                .keep_lookback(world.rule.dynamics() == Dynamics::Stepping)
                .unwrap();
            [20, 1]
                .into_iter()
                .for_each(|generations| simulation.advance(generations).unwrap());
            let now = expected(&world, 21);
            let earlier = match world.rule.dynamics() {
                Dynamics::Stepping => expected(&world, 19),
                Dynamics::Flooding => now.clone(),
            };
            for level in 0..10 {
                let area = if level < 3 {
                    Rect {
                        x: 600,
                        y: 290,
                        width: 100,
                        height: 11,
                    }
                } else {
                    now.extent()
                };
                assert_downsample(
                    &mut simulation,
                    Blocks::covering(area, level),
                    now.extent(),
                    |block| [&now, &earlier].map(|cells| cells.crop(block).unwrap()),
                );
            }
        }
    }
}

#[test]
fn conformance_of_downsampling_to_blocks_too_large_for_one_invocation() {
    for options in finite_engines()
        .into_iter()
        .filter(|options| options.kind != EngineKind::Reference)
    {
        for world in [
            soup(4500, 2100, "B3/S23", Edges::Wrap),
            soup(4500, 2100, "barrier", Edges::Dead),
        ] {
            let mut simulation = Simulation::new(world, &options).unwrap();
            simulation.keep_lookback(true).unwrap();
            let before = simulation.world().unwrap().cells;
            simulation.advance(2).unwrap();
            let now = simulation.world().unwrap().cells;
            let earlier = match simulation.rule.dynamics() {
                Dynamics::Stepping => &before,
                Dynamics::Flooding => &now,
            };
            for (level, area) in [
                (11, now.extent()),
                (11, Rect::cell(4200, 2050)),
                (12, now.extent()),
            ] {
                assert_downsample(
                    &mut simulation,
                    Blocks::covering(area, level),
                    now.extent(),
                    |block| [&now, earlier].map(|cells| cells.crop(block).unwrap()),
                );
            }
        }
    }
}

#[test]
fn conformance_of_downsampling_dying_cells() {
    for (options, edges) in finite_engines()
        .into_iter()
        .flat_map(|it| [(it.clone(), Edges::Wrap), (it, Edges::Unbounded)])
    {
        let mut simulation = Simulation::new(soup(2100, 61, "345/2/7", edges), &options).unwrap();
        simulation.advance(9).unwrap();
        let now = simulation.world().unwrap().cells;
        assert_eq!(simulation.population(), now.population());
        let whole = if edges == Edges::Wrap {
            now.extent()
        } else {
            Rect::square(-9999, -9999, 20_000)
        };
        for level in [0, 1, 4, 7, 9, 11] {
            let area = if level < 3 {
                Rect {
                    x: 600,
                    y: 20,
                    width: 100,
                    height: 11,
                }
            } else {
                now.extent()
            };
            assert_downsample(
                &mut simulation,
                Blocks::covering(area, level),
                whole,
                |block| [&now, &now].map(|cells| cells.crop(block).unwrap()),
            );
        }
    }
}

#[test]
fn conformance_of_writing_on_a_board_that_grows() {
    let ship = crate::testing::read("x = 2, y = 2, rule = /2/3\nBA$BA!");
    let patch = ship.cells.crop(ship.cells.extent()).unwrap();
    for options in finite_engines() {
        let mut simulation = Simulation::new(ship.clone(), &options).unwrap();
        // The first write lands on the inner board, and the second beyond it. The third is of dead
        // cells that are too far away for any board.
        simulation.write(&patch, 0, 20).unwrap();
        simulation.advance(3).unwrap();
        simulation.write(&patch, 3, -500).unwrap();
        simulation
            .write(&Board::new(patch.size()).unwrap(), 1 << 80, 0)
            .unwrap();
        simulation.advance(70).unwrap();
        assert_eq!(simulation.population(), Ok(12));
        for y in [0, 20, -500] {
            assert_eq!(
                simulation.store().read(patch.size().at(73, y)).unwrap(),
                patch
            );
        }
    }
}

#[test]
fn conformance_of_a_narrow_board_that_runs_on_its_side() {
    for options in finite_engines() {
        for world in [
            soup(5, 1300, "B3/S23", Edges::Wrap),
            soup(70, 1300, "barrier", Edges::Dead),
        ] {
            let mut simulation = Simulation::new(world.clone(), &options).unwrap();
            let area = Rect {
                x: 1,
                y: 700,
                width: 3,
                height: 90,
            };
            let patch = simulation.store().read(area).unwrap();
            assert_eq!(patch, world.cells.crop(area).unwrap());

            simulation.write(&patch, 2, 1250).unwrap();
            let mut board = world.cells.board().unwrap().clone();
            board.paste(&patch, 2, 1250).unwrap();
            simulation.advance(9).unwrap();
            let now = expected(&World::new(board, world.rule, world.edges).unwrap(), 9);
            for level in [0, 2, 8] {
                assert_downsample(
                    &mut simulation,
                    Blocks::covering(area, level),
                    now.extent(),
                    |block| [&now, &now].map(|cells| cells.crop(block).unwrap()),
                );
            }
            assert_eq!(simulation.into_world().unwrap().cells, now);
        }
    }
}

#[test]
fn a_column_costs_the_engine_what_a_row_does() {
    // The digest is of the engine's own layout, so it is the same only if the column lies as a row.
    let column = soup(1, 5000, "B3/S23", Edges::Wrap);
    let row = World::new(
        column.cells.board().unwrap().transposed().unwrap(),
        column.rule,
        column.edges,
    )
    .unwrap();
    let counts = |world: World| {
        Simulation::new(world, &EngineKind::Cpu.into())
            .unwrap()
            .store()
            .counts()
    };
    assert_eq!(counts(column), counts(row));
}

#[test]
fn the_plane_is_downsampled_from_its_tree() {
    let world = soup(100, 80, "B3/S23", Edges::Unbounded);
    let mut simulation = Simulation::new(world.clone(), &EngineKind::Hashlife.into()).unwrap();
    simulation.keep_lookback(true).unwrap();
    simulation.advance(64).unwrap();
    let (now, earlier) = (expected(&world, 64), expected(&world, 62));
    for level in 0..8 {
        // Large blocks follow the tree's squares, which lie a row lower.
        let cells = |block: Rect| {
            [&now, &earlier].map(|cells| cells.crop(block.shifted(0, (level > 4).into())).unwrap())
        };
        assert_downsample(
            &mut simulation,
            Blocks::covering(Rect::square(-40, -30, 70), level),
            Rect::square(-999, -999, 2000),
            cells,
        );
    }
}

#[test]
fn conformance_of_reading_writing_and_counting() {
    let patch = soup(150, 9, "barrier", Edges::Dead)
        .cells
        .board()
        .unwrap()
        .clone();
    for options in finite_engines() {
        let world = soup(333, 70, "barrier", Edges::Dead);
        let (mut model, mut simulation) = (
            world.cells.board().unwrap().clone(),
            Simulation::new(world, &options).unwrap(),
        );
        for (x, y) in [(0, 0), (100, 30), (250, 65), (-70, -4), (400, 0)] {
            simulation.write(&patch, x, y).unwrap();
            for (column, row) in (0..150).flat_map(|column| (0..9).map(move |row| (column, row))) {
                let (to_x, to_y) = (x + i128::from(column), y + i128::from(row));
                if model.size().rect().contains(Rect::cell(to_x, to_y)) {
                    model
                        .set(to_x as u32, to_y as u32, patch.get(column, row))
                        .unwrap();
                }
            }
            let (area, counts) = (
                Rect {
                    x: x - 3,
                    y: y - 3,
                    width: 200,
                    height: 20,
                },
                simulation.store().counts().unwrap(),
            );
            assert_eq!(simulation.store().read(area), model.crop(area));
            assert_eq!(
                (counts.population, counts.barriers),
                (model.population().into(), model.barrier_count())
            );
        }
        assert_eq!(simulation.into_world().unwrap().cells, Cells::Finite(model));
    }
}

#[test]
fn compare_names_the_generation_and_the_one_cell_that_an_engine_flips() {
    let start = |engine: usize, world: World| {
        if engine == 2 {
            start_wrong(world, &EngineKind::Cpu.into(), &Progress::default())
        } else {
            Simulation::new(world, &EngineKind::Cpu.into())
        }
    };
    let comparison = compare_with(
        &soup(128, 128, "B1357/S1357", Edges::Wrap),
        3,
        Goal::Generations(50),
        &Progress::default(),
        start,
    )
    .unwrap();
    let mismatch = comparison.mismatch.unwrap();
    assert_eq!((mismatch.engine, mismatch.generation), (2, Some(13)));
    assert_eq!(
        (
            mismatch.difference.cells,
            mismatch.difference.x,
            mismatch.difference.y
        ),
        (1, 70, 40)
    );
}

#[test]
fn a_cancelled_run_holds_a_whole_generation() {
    let finite = finite_engines()
        .into_iter()
        .map(|options| (options, Edges::Wrap));
    for (options, edges) in finite.chain([(EngineKind::Hashlife.into(), Edges::Unbounded)]) {
        // Life would soon settle on a torus, and the rest of the run would take no time.
        let world = soup(
            64,
            64,
            if edges == Edges::Wrap {
                "B2/S"
            } else {
                "B3/S23"
            },
            edges,
        );
        let (mut simulation, progress) = (
            Simulation::new(world.clone(), &options).unwrap(),
            Progress::default(),
        );
        let error = std::thread::scope(|scope| {
            let running = scope.spawn(|| simulation.advance_with_progress(1 << 125, &progress));
            while progress.done() == 0.0 && !running.is_finished() {
                std::thread::yield_now();
            }
            progress.cancel();
            running.join().unwrap().unwrap_err()
        });
        assert!(
            error.kind() == ErrorKind::Cancelled || edges == Edges::Unbounded,
            "{error}"
        );
        let mut again = Simulation::new(world, &EngineKind::Auto.into()).unwrap();
        again.advance(simulation.generation).unwrap();
        assert!(
            simulation.generation > 0
                && again.store().cells(&Progress::default())
                    == simulation.store().cells(&Progress::default())
        );
    }
}

#[test]
fn a_run_that_fails_says_how_far_it_came() {
    let world = crate::format::read(
        "x=2,y=4,rule=B2/S\n2o$2o$o$3o!".as_bytes(),
        &Default::default(),
    )
    .unwrap()
    .world;
    let tight = EngineOptions {
        memory: Some(100_000),
        ..EngineKind::Hashlife.into()
    };
    let mut simulation = Simulation::new(world.clone(), &tight).unwrap();
    assert_eq!(
        simulation.advance(100_000).unwrap_err().kind(),
        ErrorKind::Machine
    );
    let reached = simulation.into_world().unwrap();
    assert!(reached.generation > 0);
    assert_eq!(reached.cells, expected(&world, reached.generation));
}

#[test]
fn conformance_of_the_turn_in_which_a_flood_settles() {
    let serpentine = crate::Recipe {
        fill: crate::Fill::Serpentine,
        ..crate::testing::recipe(21, 21, "barrier")
    };
    for options in finite_engines() {
        for stride in [1, 7, 64, 220, 1000] {
            let mut simulation = Simulation::new(serpentine.generate().unwrap(), &options).unwrap();
            while !simulation.flood().is_settled {
                simulation
                    .advance_until_settled(stride, &Progress::default())
                    .unwrap();
            }
            assert_eq!(simulation.generation, 220, "{} by {stride}", options.kind);
        }
    }
}

#[test]
fn a_cycle_is_narrowed_to_its_true_start_and_period_or_rejected() {
    // The board has a blinker and a lone cell, so it repeats once the lone cell has died.
    let mut board = Board::new("9".parse().unwrap()).unwrap();
    [(0, 0), (3, 4), (4, 4), (5, 4)]
        .into_iter()
        .for_each(|(x, y)| board.set(x, y, Cell::Alive).unwrap());
    let replay = |generation: u128| {
        let mut simulation = Simulation::new(
            World::new(board.clone(), Rule::CONWAY, Edges::Dead)?,
            &EngineKind::Cpu.into(),
        )?;
        simulation.advance(generation).map(|()| simulation)
    };
    assert_eq!(
        cycle::confirm(0, 500, 860, &Progress::default(), replay),
        Ok(Some(Cycle {
            start: 1,
            period: 2
        }))
    );
    assert_eq!(
        cycle::confirm(0, 500, 507, &Progress::default(), replay),
        Ok(None)
    );
}
