//! Tests the census against its definition of an object, using the reference engine, and against
//! known objects and their apgcodes.

use super::shape::Shape;
use super::{Census, Kind, apgcode, names, objects_near};
use crate::progress::Progress;
use crate::testing::{expected, read, recipe, solved, soup};
use crate::{Board, Cell, Cells, Edges, EngineKind, Recipe, Rule, Simulation, Size, World};
use std::collections::BTreeMap;

const BLOCK: &str = "2o$2o!";
const GLIDER: &str = "bo$2bo$3o!";
const PENTADECATHLON: &str = "2bo4bo$2ob4ob2o$2bo4bo!";
const FIGURE_EIGHT: &str = "3o$3o$3o$3b3o$3b3o$3b3o!";

fn plane(rle: &str) -> World {
    read(&format!("x=0,y=0\n{rle}"))
}

/// Builds a Life board from objects, each given as an apgcode or as RLE with its column and row.
/// Cells that reach over an edge come back on the other side.
fn board_with(side: u32, edges: Edges, objects: &[(&str, i128, i128)]) -> World {
    let mut board = Board::new(Size::square(side)).unwrap();
    for &(text, left, top) in objects {
        let cells: Vec<[i128; 2]> = match apgcode::decode(text) {
            Some(shape) => shape.cells().map(|cell| cell.map(i128::from)).collect(),
            None => live_cells(&plane(text).cells),
        };
        for [x, y] in cells {
            let [x, y] = [left + x, top + y].map(|at| at.rem_euclid(side.into()) as u32);
            board.set(x, y, Cell::Alive).unwrap();
        }
    }
    World::new(board, Rule::CONWAY, edges).unwrap()
}

/// Lists the live cells, counted from the top left of the board or of the pattern's bounding box.
fn live_cells(cells: &Cells) -> Vec<[i128; 2]> {
    let board = cells.crop(cells.extent()).unwrap();
    let places =
        (0..board.size().height).flat_map(|y| (0..board.size().width).map(move |x| [x, y]));
    places
        .filter(|&[x, y]| board.get(x, y) == Cell::Alive)
        .map(|cell| cell.map(i128::from))
        .collect()
}

fn later(world: &World, generations: u128) -> World {
    World {
        cells: expected(world, generations),
        ..world.clone()
    }
}

fn take(world: &World) -> Census {
    Census::take(world, &Progress::default()).unwrap()
}

fn summary(world: &World) -> String {
    let census = take(world);
    let mut parts: Vec<String> = census
        .entries
        .iter()
        .map(|entry| format!("{} {}", entry.count(), entry.kind.title()))
        .collect();
    parts.sort();
    parts.extend(
        (census.unsettled_cells > 0).then(|| format!("{} unsettled", census.unsettled_cells)),
    );
    parts.extend(
        (census.unidentified_cells > 0)
            .then(|| format!("{} unidentified", census.unidentified_cells)),
    );
    parts.join(", ")
}

/// Runs a world on the fast engine.
fn advanced(world: &World, generations: usize) -> World {
    let mut simulation = Simulation::new(world.clone(), &EngineKind::Auto.into()).unwrap();
    simulation.advance(generations as u128).unwrap();
    simulation.into_world().unwrap()
}

#[test]
fn every_named_object_is_found_as_itself_across_a_seam_in_several_phases() {
    assert!(names::all().count() >= 280);
    for (code, name) in names::all() {
        assert_eq!(
            Kind::key_for(&name.to_uppercase(), Rule::CONWAY).as_deref(),
            Ok(code)
        );
        let world = board_with(150, Edges::Wrap, &[(code, 140, 55)]);
        let period = take(&world)
            .entries
            .first()
            .map_or(1, |entry| entry.kind.period);
        for generation in (0..period).step_by(period.div_ceil(4)) {
            assert_eq!(
                summary(&advanced(&world, generation)),
                format!("1 {name}"),
                "{code} in generation {generation}"
            );
        }
    }
}

/// The files hold objects whose parts interact without touching, and objects of a hexagonal rule.
#[test]
fn hard_objects_get_the_apgcodes_of_lifelib_in_every_phase() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/census");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let world = read(&std::fs::read_to_string(folder.join(rows[0][0])).unwrap());
        let wanted: BTreeMap<String, String> = rows
            .iter()
            .map(|row| (row[1].into(), row[2].into()))
            .collect();
        for generation in 0..take(&world)
            .entries
            .iter()
            .map(|entry| entry.kind.period)
            .max()
            .unwrap()
        {
            let census = take(&advanced(&world, generation));
            let found = census
                .entries
                .iter()
                .map(|entry| (entry.kind.key().into(), entry.count().to_string()));
            assert_eq!(
                (found.collect(), census.unsettled_cells),
                (wanted.clone(), 0),
                "generation {generation}"
            );
        }
    }
}

/// Returns `copies` x `copies` of an object, `pitch` cells from corner to corner.
fn grid_of(object: &str, copies: i128, pitch: [i128; 2], side: u32, edges: Edges) -> World {
    let places = (0..copies * copies).map(|index| {
        (
            object,
            1 + index % copies * pitch[0],
            1 + index / copies * pitch[1],
        )
    });
    board_with(side, edges, &places.collect::<Vec<_>>())
}

#[test]
fn an_object_s_answer_does_not_depend_on_the_rest_of_the_board() {
    let shuttles = grid_of("xp30_w33z8kqrqk8zzzw33", 60, [22, 37], 2300, Edges::Wrap);
    assert_eq!(summary(&shuttles), "3600 cis-queen bee shuttle");

    let mut board = later(&soup(900, 900, "Life", Edges::Wrap), 20)
        .cells
        .board()
        .unwrap()
        .clone();
    let alone = board_with(
        200,
        Edges::Dead,
        &[(names::code_of("p130 shuttle").unwrap(), 80, 80)],
    );
    board.paste(alone.cells.board().unwrap(), 300, 300).unwrap();
    assert!(
        summary(&World::new(board, Rule::CONWAY, Edges::Wrap).unwrap()).contains("1 p130 shuttle")
    );
}

#[test]
fn a_field_of_blocks_is_blocks_at_any_size_and_round_a_torus() {
    assert_eq!(
        summary(&grid_of("xs4_33", 120, [3, 3], 400, Edges::Dead)),
        "14400 block"
    );
    assert_eq!(
        summary(&grid_of("xs4_33", 200, [3, 3], 700, Edges::Dead)),
        "40000 block"
    );
    assert_eq!(
        summary(&grid_of("xs4_33", 4, [3, 3], 12, Edges::Wrap)),
        "16 block"
    );
}

#[test]
fn what_repeats_but_is_too_large_to_identify_is_not_called_unsettled() {
    let lines: String = (0..6000)
        .map(|at| format!("{} {at}\n{at} {}\n", at + 1, at + 1))
        .collect();
    assert_eq!(
        summary(&read(&format!("#Life 1.06\n{lines}-9 0\n-9 1\n-9 2\n"))),
        "1 blinker, 12000 unidentified"
    );
}

#[test]
fn a_frozen_mass_is_mostly_objects_or_unidentified_at_any_size() {
    for side in [300, 900] {
        let world = advanced(&soup(side, side, "B5/S0123", Edges::Dead), 100);
        let census = take(&world);
        let population = world.cells.population().unwrap();
        assert!(
            census.objects() as u128 > population / 10 && census.unsettled_cells < population / 50,
            "{}",
            census.summary()
        );
    }
}

#[test]
fn a_cancelled_census_stops() {
    let progress = Progress::default();
    progress.cancel();
    let error = Census::take(&soup(300, 300, "B5/S0123", Edges::Dead), &progress).unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::Cancelled);
}

#[test]
fn pseudo_objects_are_split_and_true_ones_are_not() {
    let cases = [
        ("2ob2o$2ob2o!", "2 block"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "4 blinker"),
        ("2o$obo$b2o$3b2o$3bobo$4b2o!", "1 ship-tie"),
        ("2o$o$3bo$2b2o!", "1 beacon"),
        // Neither table is stable without the other.
        ("o2bo$4o2$4o$o2bo!", "1 table on table"),
        ("o2bo$4o2$2o$2o2$2o$2o!", "1 block, 1 block on table"),
    ];
    for (rle, wanted) in cases {
        assert_eq!(summary(&plane(rle)), wanted);
    }
}

#[test]
fn a_spaceship_that_passes_close_to_ash_is_itself_all_the_way() {
    // The test uses the nearest lane on which the spaceship misses the obstacle.
    for (ship, name, obstacle) in [
        (GLIDER, "glider", BLOCK),
        ("o2bo$4bo$o3bo$b4o!", "lightweight spaceship", "3o!"),
    ] {
        let start = |lane: i128| board_with(70, Edges::Dead, &[(ship, 8, 8), (obstacle, 18, lane)]);
        let populations = |world: World| {
            let worlds = std::iter::successors(Some(world), |world| Some(later(world, 1)));
            worlds
                .take(70)
                .map(|world| world.cells.population().unwrap())
        };
        let [ship_alone, obstacle_alone] =
            [ship, obstacle].map(|rle| board_with(70, Edges::Dead, &[(rle, 8, 8)]));
        let apart: Vec<u128> = populations(ship_alone)
            .zip(populations(obstacle_alone))
            .map(|(a, b)| a + b)
            .collect();
        let misses = |world: &World| populations(world.clone()).eq(apart.iter().copied());
        let first_hit = (0..40).find(|&lane| !misses(&start(lane))).unwrap();
        let mut world = start((first_hit..).find(|&lane| misses(&start(lane))).unwrap());
        for generation in 0..70 {
            let other = if obstacle == BLOCK {
                "block"
            } else {
                "blinker"
            };
            assert_eq!(
                summary(&world),
                format!("1 {other}, 1 {name}"),
                "in generation {generation}"
            );
            world = later(&world, 1);
        }
    }
}

#[test]
fn oscillators_whose_sparks_meet_are_one_of_period_120() {
    let alone =
        [PENTADECATHLON, FIGURE_EIGHT].map(|rle| board_with(48, Edges::Dead, &[(rle, 20, 20)]));
    let apart = alone.iter().map(|world| {
        (0..120)
            .map(|at| expected(world, at).population().unwrap())
            .sum::<u128>()
    });
    let (apart, mut joined) = (apart.sum::<u128>(), 0);
    for (x, y) in [22, 23, 24, 25]
        .into_iter()
        .flat_map(|x| (14..30).map(move |y| (x, y)))
    {
        let mut world = board_with(
            48,
            Edges::Dead,
            &[(PENTADECATHLON, 8, 20), (FIGURE_EIGHT, x, y)],
        );
        let (start, mut together) = (world.clone(), 0);
        for _ in 0..120 {
            together += world.cells.population().unwrap();
            world = later(&world, 1);
        }
        if world.cells != start.cells {
            continue;
        }
        let census = take(&world);
        if together == apart {
            assert_eq!(
                summary(&world),
                "1 figure eight, 1 pentadecathlon",
                "{x}, {y}"
            );
        } else {
            let found = (
                census.objects(),
                census.entries[0].kind.period,
                census.unsettled_cells,
            );
            assert_eq!(found, (1, 120, 0), "{x}, {y}");
            joined += 1;
        }
    }
    assert!(joined > 0);
}

#[test]
fn what_leans_on_a_dead_edge_or_meets_itself_round_a_torus_is_unsettled() {
    assert_eq!(
        summary(&board_with(
            20,
            Edges::Dead,
            &[("3o!", 5, 0), (BLOCK, 18, 18)]
        )),
        "1 block, 3 unsettled"
    );
    assert_eq!(
        summary(&board_with(20, Edges::Dead, &[("4o$o2bo!", 5, 0)])),
        "6 unsettled"
    );
    assert_eq!(
        summary(&board_with(6, Edges::Wrap, &[("6o2$6o2$6o!", 0, 0)])),
        "18 unsettled"
    );
    assert_eq!(
        summary(&board_with(8, Edges::Wrap, &[(GLIDER, 6, 6)])),
        "1 glider"
    );
}

#[test]
fn an_object_larger_than_a_tile_is_one_object() {
    let cells: Vec<(&str, i128, i128)> = (0..1000)
        .flat_map(|at| [("xs1_1", at + 1, at), ("xs1_1", at, at + 1)])
        .collect();
    let census = take(&board_with(1100, Edges::Wrap, &cells));
    assert!(
        census.objects() == 1 && census.entries[0].kind.key().starts_with("xs2000_"),
        "{census:?}"
    );
}

/// Cuts each object out where the census says that it is, and runs it and the board on the
/// reference.
#[test]
fn each_object_does_alone_what_it_does_on_the_board() {
    let boards = [
        ("B3/S23", Edges::Wrap, 1500),
        ("B3/S23", Edges::Dead, 200),
        ("B3/S23", Edges::Unbounded, 300),
        ("B36/S23", Edges::Wrap, 400),
        ("B36/S125", Edges::Dead, 150),
        ("B3/S2-i34q", Edges::Wrap, 300),
        ("B2-a/S12", Edges::Dead, 400),
        ("B2/S34H", Edges::Wrap, 200),
    ];
    for (rule, edges, age) in boards {
        let world = later(&soup(203, 131, rule, edges), age);
        let (census, life) = (take(&world), world.rule.as_two_state().unwrap());
        assert!(census.objects() > 30, "{rule}");
        let longest = census
            .entries
            .iter()
            .map(|entry| entry.kind.period)
            .max()
            .unwrap();
        let worlds = std::iter::successors(Some(world.clone()), |world| Some(later(world, 1)));
        let future: Vec<Cells> = worlds.take(longest + 1).map(|world| world.cells).collect();
        let is_alive = |generation: usize, [x, y]: [i128; 2]| match &future[generation] {
            Cells::Unbounded(pattern) => pattern.is_alive(x, y),
            Cells::Finite(board) => {
                board.get(x.rem_euclid(203) as u32, y.rem_euclid(131) as u32) == Cell::Alive
            }
        };
        for (entry, find) in census
            .entries
            .iter()
            .flat_map(|entry| entry.finds.iter().map(move |find| (entry, find)))
        {
            let (area, period) = (find.area, entry.kind.period);
            // The bounding box may hold parts of other objects, so this tries every phase and
            // orientation of the kind in that place.
            let turns = entry
                .kind
                .phases(life)
                .unwrap()
                .into_iter()
                .flat_map(|phase| {
                    let cells = live_cells(&Cells::Finite(
                        phase.crop(phase.alive().bounds().unwrap()).unwrap(),
                    ));
                    life.symmetries().into_iter().map(move |symmetry| {
                        let turned: Vec<_> = cells
                            .iter()
                            .map(|cell| symmetry.apply(cell.map(|at| at as i64)))
                            .collect();
                        let shape = Shape::from_cells(&turned).at(area.x as i64, area.y as i64);
                        shape
                            .cells()
                            .map(|cell| cell.map(i128::from))
                            .collect::<Vec<_>>()
                    })
                });
            let does_the_same = |cells: Vec<[i128; 2]>| {
                let lines: String = cells.iter().map(|[x, y]| format!("{x} {y}\n")).collect();
                let alone = || World {
                    rule: world.rule,
                    ..read(&format!("#Life 1.06\n{lines}"))
                };
                cells.iter().all(|&cell| is_alive(0, cell))
                    && (1..=period).all(|generation| {
                        let cells = expected(&alone(), generation as u128);
                        let corner = cells.extent();
                        live_cells(&cells)
                            .iter()
                            .all(|[x, y]| is_alive(generation, [corner.x + x, corner.y + y]))
                    })
            };
            assert!(
                turns.into_iter().any(does_the_same),
                "{} at {area:?} in {rule}, {edges}",
                entry.kind.title()
            );
        }
    }
}

#[test]
fn a_fresh_soup_is_unsettled_and_b0_is_refused() {
    let world = soup(500, 300, "B3/S23", Edges::Wrap);
    assert_eq!(
        summary(&world),
        format!("{} unsettled", world.cells.population().unwrap())
    );
    assert!(Census::take(&soup(8, 8, "B03/S23", Edges::Wrap), &Progress::default()).is_err());
}

#[test]
fn objects_keep_their_places_far_out_on_the_plane() {
    let far = 1i128 << 70;
    let census = take(&read(&format!(
        "#Life 1.06\n{far} 0\n{far} 1\n{far} 2\n-5 -{far}\n-6 -{far}\n-7 -{far}\n"
    )));
    let places: Vec<_> = census.entries[0]
        .finds
        .iter()
        .map(|find| (find.area.x, find.area.y))
        .collect();
    assert_eq!(places, [(-7, -far), (far, 0)]);
}

#[test]
fn an_object_is_named_on_a_running_board_across_the_seam() {
    for side in [40, 600] {
        let world = board_with(side, Edges::Wrap, &[(GLIDER, -1, -2)]);
        let found = objects_near(
            &mut Simulation::new(world, &EngineKind::Cpu.into()).unwrap(),
            [0, 0],
        )
        .unwrap();
        let (kind, find) = found
            .iter()
            .find(|(_, find)| (find.area.x, find.area.y) == (-1, -2))
            .unwrap();
        assert_eq!(
            (kind.title(), kind.behaviour().as_str(), find.heading),
            ("glider", "c/4 diagonal", [1, 1])
        );
    }
}

#[test]
fn sealed_off_regions_are_those_of_a_plain_labelling() {
    for (rule, barriers) in [
        ("barrier", 0.6),
        ("barrier", 0.7),
        ("barrier-smother", 0.65),
    ] {
        let world = Recipe {
            barriers: Some(barriers),
            ..recipe(257, 190, rule)
        }
        .generate()
        .unwrap();
        let mut left: std::collections::BTreeSet<[i128; 2]> =
            live_cells(&solved(&world)).into_iter().collect();
        let (survivors, mut wanted) = (
            left.len() as u128,
            BTreeMap::<String, Vec<[i128; 2]>>::new(),
        );
        while let Some(first) = left.pop_first() {
            let (mut region, mut visited) = (vec![first], 0);
            while let Some(&[x, y]) = region.get(visited) {
                region.extend(
                    (0..9).filter_map(|near| left.take(&[x + near % 3 - 1, y + near / 3 - 1])),
                );
                visited += 1;
            }
            let corner = [0, 1].map(|axis| region.iter().map(|cell| cell[axis]).min().unwrap());
            wanted
                .entry(Kind::region(region.len() as u64).key().into())
                .or_default()
                .push(corner);
        }
        let census = take(&world);
        assert_eq!(
            census.unsettled_cells,
            world.cells.population().unwrap() - survivors
        );
        assert!(wanted.len() > 10 && census.entries.len() == wanted.len());
        for entry in &census.entries {
            let mut places: Vec<_> = entry
                .finds
                .iter()
                .map(|find| [find.area.x, find.area.y])
                .collect();
            places.sort();
            wanted.get_mut(entry.kind.key()).unwrap().sort();
            assert_eq!(places, wanted[entry.kind.key()]);
        }
    }
}
